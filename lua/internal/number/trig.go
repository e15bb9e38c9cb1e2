package number

// An angle is split into a whole number of sectors, whose sines are in a table, and
// a rest so small that a short series will do. Package math's sine and cosine take
// longer, lose digits near their zeros, and have other last bits on arm64.

import "math"

const (
	// Sectors is how many make a full turn.
	Sectors = 256
	// SectorsPerRadian turns an angle into sectors.
	SectorsPerRadian = Sectors / (2 * math.Pi)

	// A sector's angle, in three floats. The first two have 25 bits each, so that
	// their products with the count of sectors are exact below [LargeAngle].
	SectorHigh   = 0x1.921fb5p-6
	SectorMiddle = 0x1.110b46p-32
	SectorLow    = 2*math.Pi/Sectors - SectorHigh - SectorMiddle
	// LargeAngle is the magnitude from which [Sin] and [Cos] are package math's.
	LargeAngle = 1 << 22

	// Rounder, added to a float below 2^51, leaves the nearest integer in the sum's low bits.
	Rounder = 0x1.8p52
)

// Sector describes the angle at which a sector begins.
type Sector struct {
	Sin, SinLow float64 // its sine is their sum
	Cos         float64
	HalfSin     float64
}

// SectorTable is never written after the package is initialized.
var SectorTable = sectorTable()

func sectorTable() (table [Sectors]Sector) {
	const quarter = Sectors / 4
	var sines [Sectors]wide
	angle := wide{SectorHigh + SectorMiddle, SectorLow}
	sines[1] = wide{high: 1}
	for n := 12.0; n > 0; n -= 2 {
		sines[1] = sines[1].times(angle).times(angle).over(-n * (n + 1)).plus(wide{high: 1})
	}
	sines[1] = sines[1].times(angle).plus(wide{})
	twiceCos := wide{high: 2}
	for n := 14.0; n > 0; n -= 2 {
		twiceCos = twiceCos.times(angle).times(angle).over(-n * (n - 1)).plus(wide{high: 2})
	}
	for i := 2; i < quarter; i++ {
		sines[i] = sines[i-1].times(twiceCos).plus(sines[i-2].negated())
	}
	sines[quarter] = wide{high: 1}
	for i := 1; i <= quarter; i++ {
		sines[2*quarter-i], sines[2*quarter+i], sines[Sectors-i] = sines[i], sines[i].negated(), sines[i].negated()
	}
	for i, sine := range sines {
		table[i] = Sector{sine.high, sine.low, sines[(i+quarter)%Sectors].high, sine.high / 2}
	}
	// With these signs, sine gives -0 for -0 without a branch.
	table[0].Sin, table[0].SinLow = math.Copysign(0, -1), math.Copysign(0, -1)
	return table
}

// sine is the sine of x plus a number of sectors, for |x| < LargeAngle. It uses
// sin(a+r) = sin a + r cos a - (1 - cos r) sin a - (r - sin r) cos a.
// The compiler emits these same operations.
func sine(x float64, sectors uint8) float64 {
	rounded := float64(x*SectorsPerRadian) + Rounder
	a := &SectorTable[uint8(math.Float64bits(rounded))+sectors]
	count := rounded - Rounder
	r := x - float64(count*SectorHigh) - float64(count*SectorMiddle) - float64(count*SectorLow)
	r2 := r * r
	step := float64(a.Cos * r)
	cosineTail := 1 + float64(r2*(-1.0/12+float64(r2*(1.0/360))))
	sineTail := 1.0/6 + float64(r2*(-1.0/120+float64(r2*(1.0/5040))))
	tails := float64(a.HalfSin*cosineTail) + float64(step*sineTail)
	return a.Sin + (step + (a.SinLow - float64(r2*tails)))
}

// Sin is the sine.
func Sin(x float64) float64 {
	if math.Abs(x) < LargeAngle {
		return sine(x, 0)
	}
	return ofLargeAngle(math.Sin, x)
}

// Cos is the cosine.
func Cos(x float64) float64 {
	if math.Abs(x) < LargeAngle {
		return sine(x, Sectors/4)
	}
	return ofLargeAngle(math.Cos, x)
}

func ofLargeAngle(fn func(float64) float64, x float64) float64 {
	switch {
	case math.IsNaN(x):
		return x
	case math.IsInf(x, 0):
		return invalid()
	}
	return fn(x)
}

// Tan is the tangent.
func Tan(x float64) float64 { return Sin(x) / Cos(x) }

// Atan2 is the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	if math.IsNaN(x) || math.IsNaN(y) {
		return x + y
	}
	// The library gives π for -π where y/x underflows.
	return math.Copysign(math.Atan2(y, x), y)
}

// Asin is the inverse sine. Unlike [math.Asin], it keeps its digits near 1.
func Asin(x float64) float64 {
	if math.Abs(x) > 1 {
		return math.NaN() // glibc gives this one no sign
	}
	return math.Atan(x / math.Sqrt((1-x)*(1+x)))
}

// Acos is the inverse cosine. Unlike [math.Acos], it keeps its digits near 1.
func Acos(x float64) float64 {
	if math.Abs(x) > 1 {
		return math.NaN()
	}
	return 2 * math.Atan(math.Sqrt((1-x)/(1+x)))
}
