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

// rawOrder compares two numbers or two strings.
func rawOrder(a, b Value, orEqual bool) (holds, ok bool) {
	x, y := int64(a.n), int64(b.n)
	switch {
	case a.IsInt() && b.IsInt():
		return x < y || orEqual && x == y, true
	case a.IsFloat() && b.IsFloat():
		return a.float() < b.float() || orEqual && a.float() == b.float(), true
	case a.IsInt() && b.IsFloat():
		return number.IntLessFloat(x, b.float()) || orEqual && number.IntLessEqualFloat(x, b.float()), true
	case a.IsFloat() && b.IsInt():
		return number.FloatLessInt(a.float(), y) || orEqual && number.FloatLessEqualInt(a.float(), y), true
	case a.IsString() && b.IsString():
		return a.text() < b.text() || orEqual && a.text() == b.text(), true
	}
	return false, false
}

func (L *State) orderHandler(a, b Value, orEqual bool) Value {
	event := eventLt
	if orEqual {
		event = eventLe
	}
	handler := L.binaryMetamethod(a, b, event)
	if handler.IsNil() {
		L.orderError(a, b)
	}
	return handler
}

func (L *State) order(a, b Value, orEqual bool) step {
	if holds, ok := rawOrder(a, b, orEqual); ok {
		L.frame.branch(holds)
		return step{}
	}
	return L.callMetamethod(thenBranch, L.orderHandler(a, b, orEqual), a, b)
}

// Less returns a < b, with metamethods.
func (L *State) Less(a, b Value) bool {
	if holds, ok := rawOrder(a, b, false); ok {
		return holds
	}
	return L.Invoke(L.orderHandler(a, b, false), a, b).Truthy()
}

// equalityHandler returns the __eq that decides a == b, or nil if none does.
func (L *State) equalityHandler(a, b Value) Value {
	if a.p != b.p && (a.is(kindTable) && b.is(kindTable) || a.is(kindUserdata) && b.is(kindUserdata)) {
		return L.binaryMetamethod(a, b, eventEq)
	}
	return Nil
}

func (L *State) equal(a, b Value) step {
	if handler := L.equalityHandler(a, b); !handler.IsNil() {
		return L.callMetamethod(thenBranch, handler, a, b)
	}
	L.frame.branch(RawEqual(a, b))
	return step{}
}

// Equal returns a == b, with metamethods.
func (L *State) Equal(a, b Value) bool {
	if handler := L.equalityHandler(a, b); !handler.IsNil() {
		return L.Invoke(handler, a, b).Truthy()
	}
	return RawEqual(a, b)
}

// measure returns an operand's length, or else the __len that gives it.
func (L *State) measure(operand *Value) (length, handler Value) {
	switch v := *operand; {
	case v.is(kindTable):
		if handler = v.table().meta.field(eventLen); handler.IsNil() {
			return Int(v.table().Len()), Nil
		}
	case v.IsString():
		return Int(int64(v.length())), Nil
	default:
		if handler = L.metamethod(v, eventLen); handler.IsNil() {
			L.typeError(operand, "get length of")
		}
	}
	return Nil, handler
}

func (L *State) length(operand *Value) step {
	length, handler := L.measure(operand)
	if !handler.IsNil() {
		return L.callMetamethod(thenStore, handler, *operand, *operand)
	}
	f := L.frame
	*f.base.at(f.pc.A) = length
	return step{}
}

// Len returns #v, with metamethods. The result must be an integer.
func (L *State) Len(v Value) int64 {
	length, handler := L.measure(&v)
	if !handler.IsNil() {
		length = L.Invoke(handler, v, v)
	}
	n, ok := length.ToInt()
	if !ok {
		L.Errorf("object length is not an integer")
	}
	return n
}
