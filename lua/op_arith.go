package lua

import "github.com/luagfx/luagfx/lua/internal/number"

// Operator is an arithmetic or bitwise operator.
type Operator number.Operator

// The operators. The binary ones are in the order of their opcodes.
const (
	OpAdd  = Operator(number.OpAdd)
	OpSub  = Operator(number.OpSub)
	OpMul  = Operator(number.OpMul)
	OpMod  = Operator(number.OpMod)
	OpPow  = Operator(number.OpPow)
	OpDiv  = Operator(number.OpDiv)
	OpIDiv = Operator(number.OpIDiv)
	OpBAnd = Operator(number.OpBAnd)
	OpBOr  = Operator(number.OpBOr)
	OpBXor = Operator(number.OpBXor)
	OpShl  = Operator(number.OpShl)
	OpShr  = Operator(number.OpShr)
	OpNeg  = Operator(number.OpNeg)
	OpBNot = Operator(number.OpBNot)
)

var operatorEvents = [...]Value{
	OpAdd: Intern("__add"), OpSub: Intern("__sub"), OpMul: Intern("__mul"), OpMod: Intern("__mod"),
	OpPow: Intern("__pow"), OpDiv: Intern("__div"), OpIDiv: Intern("__idiv"), OpBAnd: Intern("__band"),
	OpBOr: Intern("__bor"), OpBXor: Intern("__bxor"), OpShl: Intern("__shl"), OpShr: Intern("__shr"),
	OpNeg: Intern("__unm"), OpBNot: Intern("__bnot"),
}

// Event returns the name of the operator's metamethod, such as "__add".
func (op Operator) Event() Value { return operatorEvents[op] }

func (op Operator) isBitwise() bool { return number.Operator(op).IsBitwise() }

// Arith applies an operator, with metamethods. A unary one takes its operand twice.
func (L *State) Arith(op Operator, a, b Value) Value {
	if result, ok := L.compute(op, a, b); ok {
		return result
	}
	return L.Invoke(L.operatorHandler(op, &a, &b), a, b)
}

func (L *State) arithmetic(op Operator, a, b *Value) step {
	result, ok := L.compute(op, *a, *b)
	if !ok {
		return L.callMetamethod(thenStore, L.operatorHandler(op, a, b), *a, *b)
	}
	f := L.frame
	*f.base.at(f.pc.A) = result
	return step{}
}

func (L *State) compute(op Operator, a, b Value) (Value, bool) {
	switch {
	case a.IsFloat() && b.IsFloat() && !op.isBitwise():
		return Float(computeFloat(op, a.float(), b.float())), true
	case !a.IsNumber() || !b.IsNumber():
		return L.lightArith(op, a, b)
	case op.isBitwise():
		x, okX := a.AsExactInt()
		y, okY := b.AsExactInt()
		return Int(L.computeInt(op, x, y)), okX && okY
	case a.IsInt() && b.IsInt() && number.Operator(op).KeepsIntegers():
		return Int(L.computeInt(op, int64(a.n), int64(b.n))), true
	}
	x, _ := a.AsNumber()
	y, _ := b.AsNumber()
	return Float(computeFloat(op, x, y)), true
}

func (L *State) computeInt(op Operator, x, y int64) int64 {
	switch {
	case y == 0 && op == OpMod:
		L.runtimeError("attempt to perform 'n%%0'")
	case y == 0 && op == OpIDiv:
		L.runtimeError("attempt to divide by zero")
	}
	return number.Operator(op).OnInts(x, y)
}

func computeFloat(op Operator, x, y float64) float64 { return number.Operator(op).OnFloats(x, y) }

// operatorHandler returns the metamethod for two operands, or blames one of them.
func (L *State) operatorHandler(op Operator, a, b *Value) Value {
	handler := L.binaryMetamethod(*a, *b, op.Event())
	if !handler.IsNil() {
		return handler
	}
	culprit := a
	if a.IsNumber() {
		culprit = b
	}
	switch {
	case !op.isBitwise():
		L.typeError(culprit, "perform arithmetic on")
	case !culprit.IsNumber():
		L.typeError(culprit, "perform bitwise operation on")
	}
	if _, ok := a.AsExactInt(); !ok {
		culprit = a
	}
	L.runtimeError("number%s has no integer representation", L.describeOperand(culprit))
	return Nil
}
