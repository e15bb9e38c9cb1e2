package number

import (
	"math"
	"sync"
)

// Pow is a ^ b. It works with about 68 bits, so that the result is nearly always
// the correctly rounded one, as glibc's is; [math.Pow] is often off by several
// units in the last place.
func Pow(a, b float64) float64 {
	switch {
	case b == 2:
		return a * a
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
	case a > 0:
		return positivePow(a, b)
	case b != math.Trunc(b):
		return invalid()
	case isOdd(b):
		return -positivePow(-a, b)
	}
	return positivePow(-a, b)
}

func isOdd(f float64) bool {
	i, ok := FloatToInt(f)
	return ok && i&1 == 1
}

func positivePow(a, b float64) float64 {
	if b == 0.5 {
		return math.Sqrt(a)
	}
	tables := powTables()
	log := tables.log(a)
	switch estimate := log.high * b; {
	case estimate > 710:
		return math.Inf(1)
	case estimate < -746:
		return 0
	}
	return tables.exp(log.times(wide{high: b}))
}

// wide is a number held as the sum of two floats, the second far smaller.
type wide struct{ high, low float64 }

var ln2 = wide{0x1.62e42fefa39efp-1, math.Ln2 - 0x1.62e42fefa39efp-1}

func exactSum(a, b float64) wide {
	sum := a + b
	bPart := sum - a
	return wide{sum, (a - (sum - bPart)) + (b - bPart)}
}

func exactProduct(a, b float64) wide {
	product := float64(a * b) // The conversion forbids fusing with a later addition.
	return wide{product, math.FMA(a, b, -product)}
}

func (a wide) plus(b wide) wide {
	sum := exactSum(a.high, b.high)
	return exactSum(sum.high, sum.low+a.low+b.low)
}

func (a wide) times(b wide) wide {
	product := exactProduct(a.high, b.high)
	product.low += a.high*b.low + a.low*b.high
	return product
}

func (a wide) over(b float64) wide {
	quotient := a.high / b
	return wide{quotient, (math.FMA(-quotient, b, a.high) + a.low) / b}
}

// steps is how many table entries cover a factor of two.
const steps = 128

// reductionTables bring arguments so near to 1 (log) or 0 (exp) that a short series will do.
type reductionTables struct {
	// For each i/steps from 0.75 to 1.5, a float near its inverse, and the
	// logarithm of that float's exact inverse.
	inverses   [steps*3/2 + 1]float64
	logarithms [steps*3/2 + 1]wide
	// powers[i] is 2^(i/steps).
	powers [steps]wide
}

var powTables = sync.OnceValue(func() *reductionTables {
	t := new(reductionTables)
	for i := steps * 3 / 4; i < len(t.inverses); i++ {
		t.inverses[i] = steps / float64(i)
		// One Newton step doubles the precision of the library's logarithm.
		guess := wide{high: -math.Log(t.inverses[i])}
		excess := seriesExp(guess).times(wide{high: t.inverses[i]}).plus(wide{high: -1})
		t.logarithms[i] = guess.plus(wide{high: -excess.high})
	}
	for i := range t.powers {
		t.powers[i] = seriesExp(ln2.times(wide{high: float64(i) / steps}))
	}
	return t
})

// seriesExp is slow, and good to about 100 bits for |x| < 1.
func seriesExp(x wide) wide {
	sum := wide{high: 1}
	for n := 28.0; n > 0; n-- {
		sum = sum.times(x).over(n).plus(wide{high: 1})
	}
	return sum
}

func (t *reductionTables) log(x float64) wide {
	fraction, exponent := math.Frexp(x)
	if fraction < 0.75 {
		fraction *= 2
		exponent--
	}
	i := int(fraction*steps + 0.5)
	scaled := exactProduct(fraction, t.inverses[i])
	rest := exactSum(scaled.high-1, scaled.low)

	// log(1+r) = r - r²/2 + r³/3 - …, where only the first two terms need to be wide.
	r := rest.high
	square := exactProduct(r, r)
	r2 := square.high
	tail := r * r2 * (1.0/3 - r/4 + r2*(1.0/5-r*(1.0/6)+r2*(1.0/7-r/8+r2*(1.0/9-r*0.1))))
	series := exactSum(r, -r2/2)
	series.low += rest.low - square.low/2 - r*rest.low + tail
	return ln2.times(wide{high: float64(exponent)}).plus(t.logarithms[i]).plus(series)
}

func (t *reductionTables) exp(x wide) float64 {
	count := math.RoundToEven(x.high * (steps / math.Ln2))
	rest := x.plus(ln2.times(wide{high: -count / steps}))
	r := rest.high
	r2 := r * r
	rest.low += r2 * (0.5 + r*(1.0/6) + r2*(1.0/24+r*(1.0/120)+r2*(1.0/720)))

	power := t.powers[int(count)&(steps-1)]
	excess := power.times(rest)
	result := exactSum(power.high, excess.high)
	result.low += excess.low + power.low

	exponent := int(math.Floor(count / steps))
	if exponent < -1021 {
		// A subnormal result has fewer bits. Adding the least normal number, in
		// the same scale, makes the one rounding fall in the right place.
		if bias := math.Ldexp(1, -1022-exponent); result.high < bias {
			return math.Ldexp(result.plus(wide{high: bias}).high-bias, exponent)
		}
	}
	return math.Ldexp(result.high+result.low, exponent)
}
