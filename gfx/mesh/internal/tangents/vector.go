package tangents

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A vector is a struct, which Go keeps in registers as it does not mathgl's
// arrays. In double precision no product of a mesh's numbers overflows or vanishes.
type vector struct{ x, y, z float64 }

func widen(v mgl32.Vec3) vector { return vector{float64(v[0]), float64(v[1]), float64(v[2])} }

func (v vector) withSign(sign float32) mgl32.Vec4 {
	return mgl32.Vec4{float32(v.x), float32(v.y), float32(v.z), sign}
}

func (v vector) plus(w vector) vector   { return vector{v.x + w.x, v.y + w.y, v.z + w.z} }
func (v vector) minus(w vector) vector  { return vector{v.x - w.x, v.y - w.y, v.z - w.z} }
func (v vector) times(n float64) vector { return vector{v.x * n, v.y * n, v.z * n} }
func (v vector) dot(w vector) float64   { return v.x*w.x + v.y*w.y + v.z*w.z }

// within returns the part of v in the plane that a unit normal stands on.
func (v vector) within(normal vector) vector { return v.minus(normal.times(v.dot(normal))) }

// directionWithin returns that of v's part in a plane, or zero if v, of about unit
// length, has no more there than rounding could leave.
func (v vector) directionWithin(normal vector) vector {
	if v = v.within(normal); v.dot(v) > 1e-16 {
		return v.unit()
	}
	return vector{}
}

// unit returns zero for a vector that has no direction, or is not finite.
func (v vector) unit() vector {
	if square := v.dot(v); square > 0 && square <= math.MaxFloat64 {
		return v.times(1 / math.Sqrt(square))
	}
	return vector{}
}

// perpendicular returns some unit vector at right angles to a unit normal.
func (v vector) perpendicular() vector {
	if math.Abs(v.x) > 0.9 {
		return vector{z: 1}.within(v).unit()
	}
	return vector{x: 1}.within(v).unit()
}
