package syntax

import (
	"math"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/number"
)

// Folding decides which <const> variables exist at run time, which the debug
// library can see. So it folds what the reference folds and no more: nothing that
// raises an error, no comparisons, and no float result that is zero or NaN.

func intConstant(i int64) bytecode.Constant {
	return bytecode.Constant{Kind: bytecode.IntConstant, Bits: uint64(i)}
}

func floatConstant(f float64) bytecode.Constant {
	return bytecode.Constant{Kind: bytecode.FloatConstant, Bits: math.Float64bits(f)}
}

func stringConstant(s string) bytecode.Constant {
	return bytecode.Constant{Kind: bytecode.StringConstant, String: s}
}

// BoolConstant returns the constant true or false.
func BoolConstant(b bool) bytecode.Constant {
	if b {
		return bytecode.Constant{Kind: bytecode.TrueConstant}
	}
	return bytecode.Constant{Kind: bytecode.FalseConstant}
}

// IsTrue reports whether e is neither nil nor false.
func (e *Literal) IsTrue() bool {
	return e.Value.Kind != bytecode.NilConstant && e.Value.Kind != bytecode.FalseConstant
}

func (e *Literal) isInt() bool { return e.Value.Kind == bytecode.IntConstant }

func (e *Literal) toFloat() float64 {
	if e.isInt() {
		return float64(int64(e.Value.Bits))
	}
	return math.Float64frombits(e.Value.Bits)
}

func (e *Literal) toInt() (int64, bool) {
	if e.isInt() {
		return int64(e.Value.Bits), true
	}
	return number.FloatToInt(e.toFloat())
}

func foldUnary(operator Operator, operand Expr) (bytecode.Constant, bool) {
	literal, ok := operand.(*Literal)
	switch {
	case ok && operator == Not:
		return BoolConstant(!literal.IsTrue()), true
	case operator == Negate:
		return foldBinary(Subtract, &Literal{Value: intConstant(0)}, operand)
	case operator == BitNot:
		return foldBinary(BitXor, &Literal{Value: intConstant(-1)}, operand)
	}
	return bytecode.Constant{}, false
}

func foldBinary(operator Operator, left, right Expr) (bytecode.Constant, bool) {
	a, leftOK := left.(*Literal)
	b, rightOK := right.(*Literal)
	op := number.Operator(operator) // both are in the order of the opcodes
	switch {
	case operator > ShiftRight || !leftOK || !rightOK || !a.Value.IsNumber() || !b.Value.IsNumber():
		return bytecode.Constant{}, false
	case op.Divides() && b.toFloat() == 0:
		return bytecode.Constant{}, false
	case op.IsBitwise() || a.isInt() && b.isInt() && op.KeepsIntegers():
		x, leftOK := a.toInt()
		y, rightOK := b.toInt()
		return intConstant(op.OnInts(x, y)), leftOK && rightOK
	}
	result := op.OnFloats(a.toFloat(), b.toFloat())
	return floatConstant(result), result != 0 && !math.IsNaN(result)
}
