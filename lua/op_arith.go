package lua

import (
	"math"

	"github.com/luagfx/luagfx/lua/internal/number"
)

// Operator is an arithmetic or bitwise operator.
type Operator uint8

// The operators. The binary ones are in the order of their opcodes.
const (
	OpAdd Operator = iota
	OpSub
	OpMul
	OpMod
	OpPow
	OpDiv
	OpIDiv
	OpBAnd
	OpBOr
	OpBXor
	OpShl
	OpShr
	OpNeg
	OpBNot
)

var operatorEvents = [...]Value{
	OpAdd: Intern("__add"), OpSub: Intern("__sub"), OpMul: Intern("__mul"), OpMod: Intern("__mod"),
	OpPow: Intern("__pow"), OpDiv: Intern("__div"), OpIDiv: Intern("__idiv"), OpBAnd: Intern("__band"),
	OpBOr: Intern("__bor"), OpBXor: Intern("__bxor"), OpShl: Intern("__shl"), OpShr: Intern("__shr"),
	OpNeg: Intern("__unm"), OpBNot: Intern("__bnot"),
}

// Event returns the name of the operator's metamethod, such as "__add".
func (op Operator) Event() Value { return operatorEvents[op] }

func (op Operator) isBitwise() bool { return op >= OpBAnd && op != OpNeg }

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
	case !a.IsNumber() || !b.IsNumber():
		return Nil, false
	case op.isBitwise():
		x, okX := a.AsExactInt()
		y, okY := b.AsExactInt()
		return Int(L.computeInt(op, x, y)), okX && okY
	case a.IsInt() && b.IsInt() && op != OpPow && op != OpDiv:
		return Int(L.computeInt(op, int64(a.n), int64(b.n))), true
	}
	x, _ := a.AsNumber()
	y, _ := b.AsNumber()
	return Float(computeFloat(op, x, y)), true
}

func (L *State) computeInt(op Operator, x, y int64) int64 {
	switch op {
	case OpAdd:
		return x + y
	case OpSub:
		return x - y
	case OpMul:
		return x * y
	case OpMod:
		if y == 0 {
			L.runtimeError("attempt to perform 'n%%0'")
		}
		return number.Mod(x, y)
	case OpIDiv:
		if y == 0 {
			L.runtimeError("attempt to divide by zero")
		}
		return number.FloorDiv(x, y)
	case OpBAnd:
		return x & y
	case OpBOr:
		return x | y
	case OpBXor:
		return x ^ y
	case OpShl:
		return number.ShiftLeft(x, y)
	case OpShr:
		return number.ShiftLeft(x, -y)
	case OpNeg:
		return -x
	}
	return ^x
}

func computeFloat(op Operator, x, y float64) float64 {
	switch op {
	case OpAdd:
		return x + y
	case OpSub:
		return x - y
	case OpMul:
		return x * y
	case OpMod:
		return number.FloatMod(x, y)
	case OpPow:
		return number.Pow(x, y)
	case OpDiv:
		return x / y
	case OpIDiv:
		return math.Floor(x / y)
	}
	return -x
}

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
