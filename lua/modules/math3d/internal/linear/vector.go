// Package linear is the arithmetic of the Lua module math3d, in float32.
//
// Matrices are column-major and act on column vectors. Space is left-handed: x right, y up, and
// the camera looks along z. Nothing here fails. Where a direction or an axis has no length, any
// that fits is chosen; only a singular matrix's inverse is not a number.
//
// mathgl is used where it gives the same result as fast. mathgl_test.go shows where it does not.
package linear

import "math"

// Vec is a vector. It is a struct, not an array, so that Go passes it in registers.
type Vec struct{ X, Y, Z, W float32 }

// The unit vectors.
var (
	Right   = Vec{X: 1}
	Up      = Vec{Y: 1}
	Forward = Vec{Z: 1}
	Origin  = Vec{W: 1}
)

// VecOf returns the vector of the first four floats.
func VecOf(f []float32) Vec { return Vec{f[0], f[1], f[2], f[3]} }

// Splat returns a vector of four equal components.
func Splat(f float32) Vec { return Vec{f, f, f, f} }

// Array returns the components.
func (v Vec) Array() [4]float32 { return [4]float32{v.X, v.Y, v.Z, v.W} }

// WithW returns v with another fourth component.
func (v Vec) WithW(w float32) Vec { return Vec{v.X, v.Y, v.Z, w} }

// Add adds all four components.
func (v Vec) Add(u Vec) Vec { return Vec{v.X + u.X, v.Y + u.Y, v.Z + u.Z, v.W + u.W} }

// Sub subtracts all four components.
func (v Vec) Sub(u Vec) Vec { return Vec{v.X - u.X, v.Y - u.Y, v.Z - u.Z, v.W - u.W} }

// Mul multiplies component by component.
func (v Vec) Mul(u Vec) Vec { return Vec{v.X * u.X, v.Y * u.Y, v.Z * u.Z, v.W * u.W} }

// Scale multiplies all four components.
func (v Vec) Scale(f float32) Vec { return Vec{v.X * f, v.Y * f, v.Z * f, v.W * f} }

// Div divides all four components.
func (v Vec) Div(f float32) Vec { return Vec{v.X / f, v.Y / f, v.Z / f, v.W / f} }

// Min returns the smaller of each component.
func (v Vec) Min(u Vec) Vec { return Vec{min(v.X, u.X), min(v.Y, u.Y), min(v.Z, u.Z), min(v.W, u.W)} }

// Max returns the larger of each component.
func (v Vec) Max(u Vec) Vec { return Vec{max(v.X, u.X), max(v.Y, u.Y), max(v.Z, u.Z), max(v.W, u.W)} }

// Map applies f to each component.
func (v Vec) Map(f func(float64) float64) Vec {
	return Vec{float32(f(float64(v.X))), float32(f(float64(v.Y))), float32(f(float64(v.Z))), float32(f(float64(v.W)))}
}

// Lerp returns v at t = 0 and u at t = 1.
func (v Vec) Lerp(u Vec, t float32) Vec { return v.Scale(1 - t).Add(u.Scale(t)) }

// Dot returns the dot product of x, y and z. As in Cross, the conversions keep Go from fusing
// a product with a sum, which compiled scripts never do.
func (v Vec) Dot(u Vec) float32 { return float32(v.X*u.X) + float32(v.Y*u.Y) + float32(v.Z*u.Z) }

// Dot4 returns the dot product of all four components.
func (v Vec) Dot4(u Vec) float32 { return v.Dot(u) + v.W*u.W }

// Cross returns the cross product, with w = 0.
func (v Vec) Cross(u Vec) Vec {
	return Vec{X: float32(v.Y*u.Z) - float32(v.Z*u.Y), Y: float32(v.Z*u.X) - float32(v.X*u.Z), Z: float32(v.X*u.Y) - float32(v.Y*u.X)}
}

// Length returns the length of x, y and z. Their squares need not fit a float32.
func (v Vec) Length() float32 {
	x, y, z := float64(v.X), float64(v.Y), float64(v.Z)
	return float32(math.Sqrt(x*x + y*y + z*z))
}

// Normalize scales x, y and z to length 1, unless all are 0, and keeps w.
func (v Vec) Normalize() Vec {
	if length := v.Length(); length != 0 {
		return v.Div(length).WithW(v.W)
	}
	return v
}

// BaseAxes returns the unit vectors that complete a frame looking along forward.
func BaseAxes(forward Vec) (up, right Vec) {
	if forward.X == 0 && forward.Z == 0 {
		if forward.Y == 0 {
			return Up, Right
		}
		return Vec{Z: -float32(math.Copysign(1, float64(forward.Y)))}, Right
	}
	right = Up.Cross(forward).Normalize()
	return forward.Cross(right).Normalize(), right
}

// Angles returns the rotations about x, and then y, that turn the z axis into the direction of v.
func (v Vec) Angles() (pitch, yaw float32) {
	return atan2(-v.Y, Vec{X: v.X, Z: v.Z}.Length()), atan2(v.X, v.Z)
}

func sqrt(f float32) float32     { return float32(math.Sqrt(float64(f))) }
func abs(f float32) float32      { return float32(math.Abs(float64(f))) }
func atan2(y, x float32) float32 { return float32(math.Atan2(float64(y), float64(x))) }
