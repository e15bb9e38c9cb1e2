package number

// An angle is split into a whole number of sectors, whose sines are in a table, and
// a rest so small that a short series will do. With about 66 bits, results are nearly
// always correctly rounded, as glibc's are. Package math's lose most of their digits
// near a multiple of π, and often the last one elsewhere.

import (
	"math"
	"math/big"
	"sync"
)

const (
	sectors = 256 // in a full turn
	quarter = sectors / 4
	// A sector's angle, in three floats.
	sectorHigh   = 0x1.921fb54442d18p-6
	sectorMiddle = 0x1.1a62633145c07p-60
	sectorLow    = 2*math.Pi/sectors - sectorHigh - sectorMiddle
	// largeAngle is where those three stop being precise enough.
	largeAngle = 1 << 40
	// tinyAngle is where an angle, its sine and its tangent round to the same float.
	tinyAngle = 0x1p-27
)

func (a wide) negated() wide { return wide{-a.high, -a.low} }

var sectorSines = sync.OnceValue(func() *[sectors]wide {
	sines := new([sectors]wide)
	for i := 1; i <= quarter; i++ {
		x := wide{sectorHigh, sectorMiddle}.times(wide{high: float64(i)})
		factor, sum := x.times(x).negated(), wide{high: 1}
		for n := 36.0; n > 0; n -= 2 {
			sum = sum.times(factor).over(n * (n + 1)).plus(wide{high: 1})
		}
		sine := sum.times(x)
		sines[i], sines[2*quarter-i] = sine, sine
		sines[2*quarter+i], sines[sectors-i] = sine.negated(), sine.negated()
	}
	return sines
})

// angle is a number of sectors, modulo a turn, and at most half a sector more or less.
type angle struct {
	sector uint8
	rest   wide
}

// splitAngle takes a finite x.
func splitAngle(x float64) angle {
	if math.Abs(x) >= largeAngle {
		return splitLargeAngle(x)
	}
	count := math.RoundToEven(x * (1 / sectorHigh))
	middle := exactProduct(count, -sectorMiddle)
	rest := exactSum(math.FMA(count, -sectorHigh, x), middle.high)
	rest.low += middle.low - count*sectorLow
	return angle{uint8(int64(count)), rest}
}

// largePrecision covers the largest float's whole part, and 256 bits after the point.
const largePrecision = 1280

// preciseSector comes from Machin's formula, π/4 = 4 atan(1/5) - atan(1/239).
var preciseSector = sync.OnceValue(func() *big.Float {
	atanOfInverse := func(n int64) *big.Int {
		sum, power := new(big.Int), new(big.Int).Lsh(big.NewInt(1), largePrecision)
		power.Quo(power, big.NewInt(n))
		for k := int64(1); power.Sign() != 0; k += 2 {
			sum.Add(sum, new(big.Int).Quo(power, big.NewInt(k)))
			power.Quo(power, big.NewInt(-n*n))
		}
		return sum
	}
	eighth := atanOfInverse(5)
	eighth.Sub(eighth.Lsh(eighth, 2), atanOfInverse(239))
	sector := new(big.Float).SetInt(eighth)
	return sector.Quo(sector.SetMantExp(sector, -largePrecision), big.NewFloat(sectors/8))
})

func splitLargeAngle(x float64) angle {
	rest := new(big.Float).SetPrec(largePrecision).Quo(big.NewFloat(x), preciseSector())
	count, _ := new(big.Float).Add(rest, big.NewFloat(math.Copysign(0.5, x))).Int(nil)
	rest.Mul(rest.Sub(rest, new(big.Float).SetInt(count)), preciseSector())
	high, _ := rest.Float64()
	low, _ := rest.Sub(rest, big.NewFloat(high)).Float64()
	return angle{uint8(count.Mod(count, big.NewInt(sectors)).Uint64()), wide{high, low}}
}

// sine uses sin(a+r) = sin a + r cos a + (cos r - 1) sin a + (sin r - r) cos a, in
// which only the first two terms need to be wide.
func (a angle) sine() wide {
	sines := sectorSines()
	sin, cos := sines[a.sector], sines[a.sector+quarter]
	r := a.rest.rounded()
	r2 := r * r
	cosineTail := r2 * (-0.5 + r2*(1.0/24-r2*(1.0/720)))
	sineTail := r * r2 * (-1.0/6 + r2*(1.0/120-r2*(1.0/5040)))
	step := cos.times(a.rest)
	sum := exactSum(sin.high, step.high)
	sum.low += step.low + sin.low + cos.high*sineTail + sin.high*cosineTail
	return sum
}

func (a angle) cosine() wide { return angle{a.sector + quarter, a.rest}.sine() }

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// notANumber returns x if it is one, and otherwise the processor's own.
func notANumber(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	return invalid()
}

// Sin is the sine.
func Sin(x float64) float64 {
	switch {
	case math.Abs(x) < tinyAngle:
		return x
	case !isFinite(x):
		return notANumber(x)
	}
	return splitAngle(x).sine().rounded()
}

// Cos is the cosine.
func Cos(x float64) float64 {
	if !isFinite(x) {
		return notANumber(x)
	}
	return splitAngle(x).cosine().rounded()
}

// Tan is the tangent.
func Tan(x float64) float64 {
	if math.Abs(x) < tinyAngle || !isFinite(x) {
		return Sin(x)
	}
	a := splitAngle(x)
	sin, cos := a.sine(), a.cosine()
	divisor := cos.rounded()
	quotient := sin.rounded() / divisor
	return quotient + sin.plus(cos.times(wide{high: -quotient})).high/divisor
}

// Atan2 is the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	switch larger := max(math.Abs(x), math.Abs(y)); {
	case math.IsNaN(larger):
		return x + y
	case larger == 0 || !isFinite(larger):
		return math.Atan2(y, x)
	case x > 0 && math.Abs(y/x) < tinyAngle:
		return y / x
	case larger > 0x1p500:
		x, y = x*0x1p-600, y*0x1p-600
	case larger < 0x1p-500:
		x, y = x*0x1p600, y*0x1p600
	}
	return angleOf(wide{high: y}, wide{high: x})
}

// angleOf turns a point back by the library's estimate of its angle, and adds what is left.
func angleOf(y, x wide) float64 {
	estimate := math.Atan2(math.Abs(y.high), x.high)
	estimate = math.Copysign(estimate, y.high)
	a := splitAngle(estimate)
	sin, cos := a.sine(), a.cosine()
	across := y.times(cos).plus(x.times(sin).negated())
	return estimate + across.high/(x.high*cos.high+y.high*sin.high)
}

// otherLeg is √(1-x²), for |x| ≤ 1.
func otherLeg(x float64) wide {
	square := exactSum(1, -x).times(exactSum(1, x))
	root := math.Sqrt(square.high)
	if root == 0 {
		return wide{}
	}
	return wide{root, (math.FMA(-root, root, square.high) + square.low) / (2 * root)}
}

// Asin is the inverse sine.
func Asin(x float64) float64 {
	switch {
	case math.Abs(x) < tinyAngle || math.IsNaN(x):
		return x
	case math.Abs(x) > 1:
		return math.NaN() // glibc gives this one no sign
	}
	return angleOf(wide{high: x}, otherLeg(x))
}

// Acos is the inverse cosine.
func Acos(x float64) float64 {
	if math.Abs(x) > 1 || math.IsNaN(x) {
		return Asin(x)
	}
	return angleOf(otherLeg(x), wide{high: x})
}
