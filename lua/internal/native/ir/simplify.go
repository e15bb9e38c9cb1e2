package ir

// Simplification looks at one instruction and those that gave its arguments. It never
// changes a bit of any result, and adds no instruction but constants.

import (
	"math"
	"math/bits"
)

// simplify rewrites in, or returns the value that it equals. A Guard that cannot
// fail equals the one that it needs.
func (f *Func) simplify(in *Inst) (same Ref, ok bool) {
	switch {
	case in.Op == Load || in.Op == Store || in.Op == Shade || in.Op == Prefetch:
		f.simplifyAddress(in)
	case in.Op == Guard || in.Op == Branch || in.Op == Select:
		holds, known := f.Decide(in.Cond, in.Args[0], in.Args[1])
		switch {
		case in.Op == Guard && known && holds:
			return in.Needs, true
		case in.Op == Select && (known && holds || in.Args[2] == in.Args[3]):
			return in.Args[2], true
		case in.Op == Select && known:
			return in.Args[3], true
		case f.Insts[in.Args[0]].Op == Const && !in.Cond.IsFloat():
			in.Cond, in.Args[0], in.Args[1] = in.Cond.mirrored(), in.Args[1], in.Args[0]
		}
	case in.Op >= FAdd && in.Op <= FromBits:
		same = f.simplifyFloat(in)
	case in.Op.isArithmetic():
		same = f.simplifyInt(in)
	}
	return same, same != 0
}

// Decide tells whether a comparison holds, if that is known without running it.
func (f *Func) Decide(c Cond, a, b Ref) (holds, known bool) {
	x, constantA := f.Constant(a)
	y, constantB := f.Constant(b)
	switch {
	case constantA && constantB:
	case a == b && c < Disjoint:
		x, y = 0, 0
	case constantB && y >= 0 && c >= Lt && c < Disjoint:
		// The comparison is settled if it comes out alike at both ends of a's range.
		most, bounded := f.upperBound(a)
		return c.Holds(0, y), bounded && c.Holds(0, y) == c.Holds(most, y)
	default:
		return false, false
	}
	return c.Holds(x, y), true
}

// upperBound returns the most that a value can be, if it cannot be negative.
func (f *Func) upperBound(ref Ref) (most int64, ok bool) {
	in := &f.Insts[ref]
	operand, constant := f.Constant(in.Args[1])
	switch {
	case in.Op == And && constant && operand >= 0:
		return operand, true
	case in.Op == Shr && constant && operand&63 != 0:
		return int64(uint64(math.MaxUint64) >> (operand & 63)), true
	case in.Op == Load && (in.Width == Uint8 || in.Width == Uint16 || in.Width == Uint32):
		return 1<<(8*in.Width.Size()) - 1, true
	case in.Op == Add && constant && operand >= 0:
		most, ok = f.upperBound(in.Args[0])
		return most + operand, ok && most+operand >= 0
	}
	return 0, false
}

// IsNatural reports whether a value is known not to be negative.
func (f *Func) IsNatural(ref Ref) bool {
	_, ok := f.upperBound(ref)
	return ok
}

// Holds compares two values, given as bits.
func (c Cond) Holds(a, b int64) bool {
	x, y := math.Float64frombits(uint64(a)), math.Float64frombits(uint64(b))
	even := [...]bool{a == b, a < b, a <= b, uint64(a) < uint64(b), uint64(a) <= uint64(b), a&b == 0, x == y, x < y, x <= y}
	return even[c/2] == (c%2 == 0)
}

// Evaluate does an arithmetic operation other than Select on bits.
func (op Op) Evaluate(a, b int64) int64 {
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case MulHigh:
		high, _ := bits.Mul64(uint64(a), uint64(b))
		return int64(high)
	case Div:
		return a / max(b, 1) // a guard keeps any other divisor from getting here
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case Shl:
		return a << (b & 63)
	case Shr:
		return int64(uint64(a) >> (b & 63))
	case Sar:
		return a >> (b & 63)
	case Bits, FromBits:
		return a
	case IntToFloat:
		return int64(math.Float64bits(float64(a)))
	}
	if op >= PAdd && op <= High {
		return op.evaluatePair(a, b)
	}
	x := math.Float64frombits(uint64(a))
	if op != FloatToInt {
		return int64(math.Float64bits(op.evaluateFloat(x, math.Float64frombits(uint64(b)))))
	}
	if math.Abs(x) < 1<<63 {
		return int64(x)
	}
	return math.MinInt64
}

// evaluatePair works in doubles, which round to the same float32.
func (op Op) evaluatePair(a, b int64) int64 {
	half := func(pair int64, i Op) float64 { return float64(math.Float32frombits(uint32(pair >> (32 * i)))) }
	first, second := math.Float64frombits(uint64(a)), math.Float64frombits(uint64(b))
	if op >= Low {
		return int64(math.Float64bits(half(a, op-Low)))
	} else if scalar := op - PAdd + FAdd; op != Pack {
		first, second = scalar.evaluateFloat(half(a, 0), half(b, 0)), scalar.evaluateFloat(half(a, 1), half(b, 1))
	}
	return int64(math.Float32bits(float32(first))) | int64(math.Float32bits(float32(second)))<<32
}

func (op Op) evaluateFloat(x, y float64) float64 {
	switch {
	case op == FAdd:
		return x + y
	case op == FSub:
		return x - y
	case op == FMul:
		return x * y
	case op == FDiv:
		return x / y
	case op == FSqrt:
		return math.Sqrt(x)
	case op == FFloor:
		return math.Floor(x)
	case op == FCeil:
		return math.Ceil(x)
	case op == FNeg:
		return -x
	case op == FAbs:
		return math.Abs(x)
	case op == FMin && x < y, op == FMax && x > y:
		return x
	}
	return y
}

func (f *Func) simplifyInt(in *Inst) Ref {
	if f.Insts[in.Args[0]].Op == Const && in.Op.Commutes() {
		in.Args[0], in.Args[1] = in.Args[1], in.Args[0]
	}
	left := f.Insts[in.Args[0]]
	k, constant := f.Constant(in.Args[1])
	switch {
	case !constant:
		return 0
	case left.Op == Const:
		return f.Const(in.Type, in.Op.Evaluate(left.Imm, k))
	case in.Op == Sub:
		in.Op, k = Add, -k
	case in.Op == Mul && k > 0 && k&(k-1) == 0:
		in.Op, k = Shl, int64(bits.TrailingZeros64(uint64(k)))
	}
	if inner, ok := f.Constant(left.Args[1]); ok && in.Op == Add && left.Op == Add {
		in.Args[0], k = left.Args[0], k+inner
	}
	in.Args[1] = f.Int(k)
	switch in.Op {
	case Add, Or, Xor, Shl, Shr, Sar:
		if k == 0 {
			return in.Args[0]
		}
	case And:
		if most, ok := f.upperBound(in.Args[0]); ok && k&(k+1) == 0 && most <= k {
			return in.Args[0]
		}
	}
	return 0
}

func (f *Func) simplifyFloat(in *Inst) Ref {
	left := f.Insts[in.Args[0]]
	k, constant := f.Constant(in.Args[1])
	switch {
	case left.Op == Const && (constant || in.Args[1] == 0):
		return f.Const(in.Type, in.Op.Evaluate(left.Imm, k))
	case in.Op == Bits && left.Op == FromBits, in.Op == FromBits && left.Op == Bits:
		return left.Args[0]
	case in.Op == FDiv && constant:
		// Only a power of two has an exact reciprocal.
		divisor := math.Float64frombits(uint64(k))
		if fraction, exponent := math.Frexp(divisor); math.Abs(fraction) == 0.5 && exponent > -1000 && exponent < 1000 {
			in.Op, in.Args[1] = FMul, f.Float(1/divisor)
		}
	}
	return 0
}

// simplifyAddress moves constant terms into the displacement.
func (f *Func) simplifyAddress(in *Inst) {
	const reach = 1 << 20
	for i, scale := range [...]uint8{0, in.Scale} {
		term := f.Insts[in.Args[i]]
		rest, k := Ref(0), term.Imm
		if term.Op == Add && f.Insts[term.Args[1]].Op == Const {
			rest, k = term.Args[0], f.Insts[term.Args[1]].Imm
		} else if term.Op != Const || i == 0 {
			continue
		}
		if -reach < k && k < reach && -reach < in.Imm && in.Imm < reach {
			in.Args[i], in.Imm = rest, in.Imm+k<<scale
		}
	}
	if in.Args[1] == 0 {
		in.Scale = 0
	}
}
