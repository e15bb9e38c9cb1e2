// Package vec has a vector for the loops that visit every triangle. It is a struct,
// which Go keeps in registers as it does not mathgl's arrays: several times faster.
// In double precision no product of a mesh's numbers overflows or vanishes.
package vec

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A V is a point or a direction.
type V struct{ X, Y, Z float64 }

// Of widens a vector.
func Of(v mgl32.Vec3) V { return V{float64(v[0]), float64(v[1]), float64(v[2])} }

// Narrow rounds to single precision.
func (v V) Narrow() mgl32.Vec3 { return mgl32.Vec3{float32(v.X), float32(v.Y), float32(v.Z)} }

// Add returns v + w.
func (v V) Add(w V) V { return V{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v V) Sub(w V) V { return V{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Mul scales v.
func (v V) Mul(n float64) V { return V{v.X * n, v.Y * n, v.Z * n} }

// Dot returns v · w.
func (v V) Dot(w V) float64 { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }

// Cross returns v × w.
func (v V) Cross(w V) V { return V{v.Y*w.Z - v.Z*w.Y, v.Z*w.X - v.X*w.Z, v.X*w.Y - v.Y*w.X} }

// Unit returns zero for a vector that has no direction, or is not finite.
func (v V) Unit() V {
	if square := v.Dot(v); square > 0 && square <= math.MaxFloat64 {
		return v.Mul(1 / math.Sqrt(square))
	}
	return V{}
}

// Within returns the part of v in the plane that a unit normal stands on.
func (v V) Within(normal V) V { return v.Sub(normal.Mul(v.Dot(normal))) }

// Perpendicular returns some unit vector at right angles to a unit v.
func (v V) Perpendicular() V {
	if math.Abs(v.X) > 0.9 {
		return V{Z: 1}.Within(v).Unit()
	}
	return V{X: 1}.Within(v).Unit()
}
