package number

import "math"

// wide is a number held as the sum of two floats, the second far smaller.
//
// Here and in trig.go and pow.go, a product that is added to something is written
// float64(a*b). The conversion forbids Go to fuse the two, which it does on arm64, so
// results have the same bits on every processor and in compiled Lua.
type wide struct{ high, low float64 }

func exactSum(a, b float64) wide {
	sum := a + b
	bPart := sum - a
	return wide{sum, (a - (sum - bPart)) + (b - bPart)}
}

func (a wide) plus(b wide) wide {
	sum := exactSum(a.high, b.high)
	return exactSum(sum.high, sum.low+a.low+b.low)
}

func (a wide) times(b wide) wide {
	product := float64(a.high * b.high)
	return wide{product, math.FMA(a.high, b.high, -product) + float64(a.high*b.low) + float64(a.low*b.high)}
}

func (a wide) over(b float64) wide {
	quotient := a.high / b
	return wide{quotient, (math.FMA(-quotient, b, a.high) + a.low) / b}
}

func (a wide) negated() wide { return wide{-a.high, -a.low} }

func (a wide) rounded() float64 { return a.high + a.low }
