package number

// Powers and logarithms reduce their arguments by a table each, and sum a short series.
// They are within 0.52 of a unit in the last place, so a result that a float can hold
// is exact. Package math's are not: its Log10(1000) is below 3, and its Pow loses digits.

import "math"

const (
	// Steps is how many table entries cover a factor of two.
	Steps = 128
	// StepsPerUnit turns an exponent of e into steps.
	StepsPerUnit = Steps / math.Ln2
	// A step's logarithm, in two floats. The first has 35 bits, so that its product with any count of steps is exact.
	StepHigh = ln2High / Steps
	StepLow  = ln2Low / Steps
	// LargeExponent is the magnitude below which [Exp] needs no care for overflow or subnormal numbers.
	LargeExponent = 690

	ln2High = 0x1.62e42fef8p-1
	ln2Low  = math.Ln2 - ln2High
)

// Step describes 2^(i/Steps).
type Step struct {
	// Bits is the nearest float's, less i<<45. Adding count<<45, for a count that is
	// i modulo Steps, therefore gives the bits of 2^(count/Steps).
	Bits uint64
	// Error is what that float lacks, relative to it.
	Error float64
}

// StepTable is never written after the package is initialized.
var StepTable = func() (table [Steps]Step) {
	step, factor := exactSum(StepHigh, StepLow), wide{high: 1}
	for n := 10.0; n > 0; n-- {
		factor = factor.times(step).over(n).plus(wide{high: 1})
	}
	power := wide{high: 1}
	for i := range table {
		table[i] = Step{math.Float64bits(power.high) - uint64(i)<<45, power.low / power.high}
		power = power.times(factor).plus(wide{})
	}
	return table
}()

// expParts returns the bits of a float s, and e, such that e^(x+low) is s + s·e.
// The exponent in those bits may have wrapped. The compiler emits these same operations, less low.
func expParts(x, low float64) (scale uint64, excess float64) {
	rounded := float64(x*StepsPerUnit) + Rounder
	bits := math.Float64bits(rounded)
	step := &StepTable[bits%Steps]
	count := rounded - Rounder
	r := x - float64(count*StepHigh) - (float64(count*StepLow) - low)
	r2 := r * r
	near := 0.5 + float64(r*(1.0/6))
	far := 1.0/24 + float64(r*(1.0/120))
	return step.Bits + bits<<45, r + (step.Error + float64(r2*(near+float64(r2*far))))
}

// Exp is e^x.
func Exp(x float64) float64 { return exp(x, 0) }

func exp(x, low float64) float64 {
	bits, excess := expParts(x, low)
	switch {
	case math.Abs(x) < LargeExponent:
		scale := math.Float64frombits(bits)
		return scale + float64(scale*excess)
	case x > 710:
		return math.Inf(1)
	case x < -746:
		return 0
	case x > 0:
		scale := math.Float64frombits(bits - 64<<52)
		return (scale + float64(scale*excess)) * 0x1p64
	case x < 0:
		scale := math.Float64frombits(bits + 1022<<52)
		sum := exactSum(scale, float64(scale*excess))
		if sum.high < 1 {
			// A subnormal result has fewer bits. Adding the least normal number, in
			// the same scale, makes the one rounding fall in the right place.
			sum.high = sum.plus(wide{high: 1}).high - 1
		}
		return sum.high * 0x1p-1022
	}
	return x
}

// inverse is a float near the inverse of 1 + i/Steps, and minus its logarithm. It has 8 bits, so that
// the rest of a reduction is exact. The logarithm's high part is a multiple of 2^-35, like ln2High.
type inverse struct {
	value float64
	log   wide
}

var inverses = func() (table [Steps + 1]inverse) {
	var log wide
	next := 2.0 * Steps
	for i := range table {
		numerator := math.Round(2 * Steps * Steps / float64(Steps+i))
		for ; next > numerator; next-- {
			// log(n/(n-1)) = 2 (s + s³/3 + s⁵/5 + …), with s = 1/(2n-1).
			s := wide{high: 1}.over(2*next - 1)
			cube, s2 := s.times(s).times(s), s.high*s.high
			tail := float64(cube.high*s2) * (2.0/5 + float64(s2*(2.0/7+float64(s2*(2.0/9)))))
			log = log.plus(s).plus(s).plus(cube.over(1.5)).plus(wide{high: float64(tail)})
		}
		high := math.Floor(log.high*0x1p35) / 0x1p35
		table[i] = inverse{numerator / (2 * Steps), wide{high, log.high - high + log.low}}
	}
	table[Steps].log = wide{ln2High, ln2Low} // so that it cancels exactly just below 1
	return table
}()

// log has about 67 bits, for a positive and finite x.
func log(x float64) wide {
	exponent := -1023
	if x < 0x1p-1022 {
		x, exponent = x*0x1p52, exponent-52
	}
	bits := math.Float64bits(x)
	twos := float64(exponent + int(bits>>52))
	fraction := bits & (1<<52 - 1)
	entry := &inverses[(fraction+1<<44)>>45]
	r := math.FMA(math.Float64frombits(1023<<52|fraction), entry.value, -1)

	// log(1+r) = r - r²/2 + r³/3 - …, where only the first two terms need to be wide.
	whole := float64(twos*ln2High) + entry.log.high
	r2 := float64(r * r)
	linear := whole + r
	high := linear - r2/2
	// The sums are grouped so that few steps wait for one another.
	lost := float64(twos*ln2Low) + entry.log.low + (whole - linear + r) + (linear - high - r2/2 - math.FMA(r, r, -r2)/2)
	near := 1.0/3 - r/4 + float64(r2*(1.0/5-float64(r*(1.0/6))))
	far := 1.0/7 - r/8 + float64(r2*(1.0/9))
	r3 := r * r2
	low := lost + (float64(r3*near) + float64(r3*(r2*r2)*far))
	sum := high + low
	return wide{sum, high - sum + low}
}

// Log is the natural logarithm.
func Log(x float64) float64 {
	switch {
	case isPositive(x):
		return log(x).high
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return invalid()
	}
	return x
}

// Log2 is the logarithm to base 2.
func Log2(x float64) float64 {
	if !isPositive(x) {
		return Log(x)
	}
	return log(x).times(wide{0x1.71547652b82fep0, math.Log2E - 0x1.71547652b82fep0}).rounded()
}

// Log10 is the logarithm to base 10.
func Log10(x float64) float64 {
	switch {
	case x < 0:
		return math.NaN() // glibc gives this one no sign
	case !isPositive(x):
		return Log(x)
	}
	return log(x).times(wide{0x1.bcb7b1526e50ep-2, math.Log10E - 0x1.bcb7b1526e50ep-2}).rounded()
}

// isPositive excludes infinity.
func isPositive(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// Pow is a ^ b.
func Pow(a, b float64) float64 {
	switch {
	case b == 2:
		return a * a
	case a == 10 && b == float64(int(b)&31):
		return math.Pow10(int(b)) // 10^23 lies halfway between two floats, and must equal 1e23
	case isPositive(a) && math.Abs(b) <= math.MaxFloat64:
		if b == 0.5 {
			return math.Sqrt(a)
		}
		product := log(a).times(wide{high: b})
		return exp(product.high, product.low)
	case b == 0 || a == 1:
		return 1
	case math.IsNaN(a):
		if isOdd(b) {
			return math.Abs(a)
		}
		return a
	case math.IsNaN(b):
		return b
	case a == 0 || math.IsInf(a, 0) || math.IsInf(b, 0):
		return math.Pow(a, b)
	case b != math.Trunc(b):
		return invalid()
	case isOdd(b):
		return -Pow(-a, b)
	}
	return Pow(-a, b)
}

func isOdd(f float64) bool {
	i, ok := FloatToInt(f)
	return ok && i&1 == 1
}
