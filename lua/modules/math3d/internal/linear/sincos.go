package linear

import "math"

// A matrix from Euler angles costs three sines and cosines, which at float64's accuracy would
// take longer than all the rest of a draw. Float32's needs only a table and a short series.

const (
	turnSteps = 64
	stepAngle = 2 * math.Pi / turnSteps
	// Up to tableRange, subtracting whole steps in float64 loses less than 1e-10.
	tableRange = 1 << 18
	// Adding roundingBias rounds a float64 to an integer, which then stands in its low bits.
	roundingBias = 3 << 51
)

// stepSines is exactly 0 and ±1 at the quarter turns, so that small results stay accurate.
var stepSines = func() (sines [turnSteps]float64) {
	for i := 1; i < turnSteps/2; i++ {
		sines[i] = math.Sin(float64(i) * stepAngle)
		sines[i+turnSteps/2] = -sines[i]
	}
	return sines
}()

func sincos(angle float32) (sin, cos float32) {
	if angle == 0 { // most rotations leave an axis out
		return angle, 1
	}
	return tableSincos(float64(angle))
}

func tableSincos(x float64) (sin, cos float32) {
	if !(math.Abs(x) < tableRange) { // NaN too
		s, c := math.Sincos(x)
		return float32(s), float32(c)
	}
	biased := x*(1/stepAngle) + roundingBias
	step := math.Float64bits(biased)
	rest := x - (biased-roundingBias)*stepAngle
	square := rest * rest
	restSin := rest + rest*square*(square*(1.0/120)-1.0/6)
	restCos := 1 + square*(square*(1.0/24)-0.5)
	s, c := stepSines[step%turnSteps], stepSines[(step+turnSteps/4)%turnSteps]
	return float32(s*restCos + c*restSin), float32(c*restCos - s*restSin)
}
