package number

import "math"

// intLimit is the least float above every integer; its negation is the least integer.
const intLimit = 1 << 63

// FloatToInt converts f if an integer has exactly its value.
func FloatToInt(f float64) (int64, bool) {
	i := int64(f)
	return i, float64(i) == f && f < intLimit
}

// FloorDiv is a // b, for b other than 0.
func FloorDiv(a, b int64) int64 {
	quotient := a / b
	if a^b < 0 && quotient*b != a {
		quotient--
	}
	return quotient
}

// Mod is a % b, for b other than 0. The result has the sign of b.
func Mod(a, b int64) int64 {
	remainder := a % b
	if remainder != 0 && remainder^b < 0 {
		remainder += b
	}
	return remainder
}

// ShiftLeft is a << n. A negative n shifts right, filling with zeros.
func ShiftLeft(a, n int64) int64 {
	if n < 0 {
		return int64(uint64(a) >> uint64(-n))
	}
	return a << uint64(n)
}

// FloatMod is a % b. A result other than zero has the sign of b.
func FloatMod(a, b float64) float64 {
	remainder := Fmod(a, b)
	if remainder > 0 && b < 0 || remainder < 0 && b > 0 {
		remainder += b
	}
	return remainder
}

// Fmod is C's fmod: the exact remainder, with the sign of a. It takes 52 bits of
// the quotient at a time, where [math.Mod] takes one.
func Fmod(a, b float64) float64 {
	x, y := math.Abs(a), math.Abs(b)
	switch {
	case x < y:
		return a
	case math.IsNaN(a):
		return a
	case math.IsNaN(b):
		return b
	case y == 0 || x > math.MaxFloat64:
		return invalid()
	}
	for x >= y*0x1p52 {
		_, xExponent := math.Frexp(x)
		_, yExponent := math.Frexp(y)
		x = shortRemainder(x, math.Ldexp(y, xExponent-yExponent-51))
	}
	return math.Copysign(shortRemainder(x, y), a)
}

// shortRemainder is exact for positive x and y whose quotient is at most 2^52.
// Rounding can only make that quotient one too large.
func shortRemainder(x, y float64) float64 {
	remainder := math.FMA(-math.Trunc(x/y), y, x)
	if remainder < 0 {
		remainder += y
	}
	return remainder
}

// zero is a variable so that invalid divides at run time.
var zero float64

// invalid returns the processor's own NaN, as C's library does. Its sign shows in print.
func invalid() float64 { return zero / zero }

// IntLessFloat is i < f, without rounding i.
func IntLessFloat(i int64, f float64) bool {
	if rounded := float64(i); rounded != f {
		return rounded < f
	}
	return f >= intLimit || i < int64(f)
}

// IntLessEqualFloat is i <= f, without rounding i.
func IntLessEqualFloat(i int64, f float64) bool {
	if rounded := float64(i); rounded != f {
		return rounded < f
	}
	return f >= intLimit || i <= int64(f)
}

// FloatLessInt is f < i, without rounding i.
func FloatLessInt(f float64, i int64) bool {
	if rounded := float64(i); rounded != f {
		return f < rounded
	}
	return f < intLimit && int64(f) < i
}

// FloatLessEqualInt is f <= i, without rounding i.
func FloatLessEqualInt(f float64, i int64) bool {
	if rounded := float64(i); rounded != f {
		return f < rounded
	}
	return f < intLimit && int64(f) <= i
}
