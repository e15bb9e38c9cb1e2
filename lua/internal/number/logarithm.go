package number

// Like Pow, these are nearly always correctly rounded, and so agree with glibc and
// on every processor. Package math's differ in the last place, and between processors.

import "math"

var (
	log2OfE  = wide{0x1.71547652b82fep0, math.Log2E - 0x1.71547652b82fep0}
	log10OfE = wide{0x1.bcb7b1526e50ep-2, math.Log10E - 0x1.bcb7b1526e50ep-2}
)

func (a wide) rounded() float64 { return a.high + a.low }

// Exp is e^x.
func Exp(x float64) float64 {
	switch {
	case math.IsNaN(x):
		return x
	case x > 710:
		return math.Inf(1)
	case x < -746:
		return 0
	}
	return powTables().exp(wide{high: x})
}

// Log is the natural logarithm.
func Log(x float64) float64 { return scaledLog(x, wide{high: 1}) }

// Log2 is the logarithm to base 2. It is exact for powers of 2.
func Log2(x float64) float64 { return scaledLog(x, log2OfE) }

// Log10 is the logarithm to base 10. It is exact for powers of 10.
func Log10(x float64) float64 {
	if x < 0 {
		return math.NaN() // glibc gives this one no sign
	}
	return scaledLog(x, log10OfE)
}

func scaledLog(x float64, scale wide) float64 {
	switch {
	case x > 0 && x <= math.MaxFloat64:
		return powTables().log(x).times(scale).rounded()
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return invalid()
	}
	return x
}
