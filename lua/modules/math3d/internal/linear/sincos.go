package linear

import (
	"math"

	"github.com/luagfx/luagfx/lua/internal/number"
)

// A matrix from Euler angles costs three sines and cosines, in every draw. At float32's accuracy,
// one look into number's table and a shorter series give both of a pair.

// Up to tableRange, subtracting whole sectors in one step loses less than 1e-10.
const tableRange = 1 << 18

func sincos(angle float32) (sin, cos float32) {
	if angle == 0 { // most rotations leave an axis out
		return angle, 1
	}
	return tableSincos(float64(angle))
}

func tableSincos(x float64) (sin, cos float32) {
	if !(math.Abs(x) < tableRange) { // NaN too
		return float32(number.Sin(x)), float32(number.Cos(x))
	}
	rounded := x*number.SectorsPerRadian + number.Rounder
	sector := &number.SectorTable[uint8(math.Float64bits(rounded))]
	rest := x - (rounded-number.Rounder)*(1/number.SectorsPerRadian)
	square := rest * rest
	restSin, restCos := rest-rest*square*(1.0/6), 1+square*(square*(1.0/24)-0.5)
	return float32(sector.Sin*restCos + sector.Cos*restSin), float32(sector.Cos*restCos - sector.Sin*restSin)
}
