package number

import "math"

// Operator is an arithmetic or bitwise operator, as the VM and constant folding both apply it.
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

// IsBitwise reports whether the operands are first converted to integers.
func (op Operator) IsBitwise() bool { return op >= OpBAnd && op != OpNeg }

// KeepsIntegers reports whether two integers give an integer.
func (op Operator) KeepsIntegers() bool { return op != OpPow && op != OpDiv }

// Divides reports whether the second operand is a divisor.
func (op Operator) Divides() bool { return op == OpMod || op == OpDiv || op == OpIDiv }

// OnInts applies an operator that keeps integers. A divisor must not be 0.
func (op Operator) OnInts(x, y int64) int64 {
	switch op {
	case OpAdd:
		return x + y
	case OpSub:
		return x - y
	case OpMul:
		return x * y
	case OpMod:
		return Mod(x, y)
	case OpIDiv:
		return FloorDiv(x, y)
	case OpBAnd:
		return x & y
	case OpBOr:
		return x | y
	case OpBXor:
		return x ^ y
	case OpShl:
		return ShiftLeft(x, y)
	case OpShr:
		return ShiftLeft(x, -y)
	case OpNeg:
		return -x
	}
	return ^x
}

// OnFloats applies an operator that is not bitwise.
func (op Operator) OnFloats(x, y float64) float64 {
	switch op {
	case OpAdd:
		return x + y
	case OpSub:
		return x - y
	case OpMul:
		return x * y
	case OpMod:
		return FloatMod(x, y)
	case OpPow:
		return Pow(x, y)
	case OpDiv:
		return x / y
	case OpIDiv:
		return math.Floor(x / y)
	}
	return -x
}
