package linear

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Quat is a quaternion, with the real part in W.
type Quat Vec

// NoRotation is the identity.
var NoRotation = Quat{W: 1}

// FromEuler returns the rotation about x, then y, then z, on fixed axes.
func FromEuler(angles Vec) Quat {
	sx, cx := sincos(angles.X / 2)
	sy, cy := sincos(angles.Y / 2)
	sz, cz := sincos(angles.Z / 2)
	return Quat{sx*cy*cz - cx*sy*sz, cx*sy*cz + sx*cy*sz, cx*cy*sz - sx*sy*cz, cx*cy*cz + sx*sy*sz}
}

// FromAxis returns the rotation about an axis. One of no length gives none.
func FromAxis(axis Vec, angle float32) Quat {
	if abs(axis.Dot(axis)-1) > 1e-5 {
		if axis.Length() == 0 {
			return NoRotation
		}
		axis = axis.Normalize()
	}
	sin, cos := sincos(angle / 2)
	return Quat(axis.Scale(sin).WithW(cos))
}

// Between returns the shortest rotation from one direction to another.
func Between(from, to Vec) Quat {
	if from.Length() == 0 || to.Length() == 0 {
		return NoRotation
	}
	from, to = from.Normalize(), to.Normalize()
	// The way through the half-way direction stays accurate where 1 + cos would cancel.
	halfway := from.Add(to)
	if halfway.Length() < 1e-6 {
		_, perpendicular := BaseAxes(from)
		return Quat(perpendicular)
	}
	return Quat(from.Cross(halfway).WithW(halfway.Dot(halfway) / 2)).Normalize()
}

// fromColumns returns the rotation that takes the axes to three orthonormal vectors. It starts
// from the largest component, which is the most accurate.
func fromColumns(x, y, z Vec) Quat {
	ww, xx, yy, zz := 1+x.X+y.Y+z.Z, 1+x.X-y.Y-z.Z, 1-x.X+y.Y-z.Z, 1-x.X-y.Y+z.Z
	largest := max(ww, xx, yy, zz)
	var scaled Vec
	switch largest {
	case ww:
		scaled = Vec{y.Z - z.Y, z.X - x.Z, x.Y - y.X, ww}
	case xx:
		scaled = Vec{xx, x.Y + y.X, z.X + x.Z, y.Z - z.Y}
	case yy:
		scaled = Vec{x.Y + y.X, yy, y.Z + z.Y, z.X - x.Z}
	default:
		scaled = Vec{z.X + x.Z, y.Z + z.Y, zz, x.Y - y.X}
	}
	return Quat(scaled.Div(2 * sqrt(largest)))
}

// Mul returns the rotation p followed by q.
func (q Quat) Mul(p Quat) Quat {
	a, b := Vec(q), Vec(p)
	return Quat(b.Scale(q.W).Add(a.Scale(p.W)).Add(a.Cross(b)).WithW(q.W*p.W - a.Dot(b)))
}

// overLength divides by a power of q's length, and takes a q of no length for the identity, as its matrix does.
func (q Quat) overLength(squared bool) Quat {
	wide := mgl64.Vec4{float64(q.X), float64(q.Y), float64(q.Z), float64(q.W)}
	divisor := wide.LenSqr()
	if divisor == 0 {
		return NoRotation
	} else if !squared {
		divisor = math.Sqrt(divisor)
	}
	wide = wide.Mul(1 / divisor)
	return Quat{float32(wide[0]), float32(wide[1]), float32(wide[2]), float32(wide[3])}
}

// Normalize scales all four components to length 1.
func (q Quat) Normalize() Quat { return q.overLength(false) }

// Inverse returns the quaternion that undoes q, whatever its length.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W}.overLength(true) }

// Rotate turns x, y and z, and keeps w.
func (q Quat) Rotate(v Vec) Vec {
	twice := Vec(q).Cross(v).Scale(2)
	return v.Add(twice.Scale(q.W)).Add(Vec(q).Cross(twice)).WithW(v.W)
}

// Slerp turns from q to p at a steady rate, along the shorter arc.
func (q Quat) Slerp(p Quat, t float32) Quat {
	from, to := Vec(q), Vec(p)
	cos := from.Dot4(to)
	if cos < 0 {
		to, cos = to.Scale(-1), -cos
	}
	if cos > 1-1e-6 {
		return Quat(from.Lerp(to, t))
	}
	angle := math.Acos(float64(cos))
	weight := func(share float32) float32 { return float32(math.Sin(float64(share)*angle) / math.Sin(angle)) }
	return Quat(from.Scale(weight(1 - t)).Add(to.Scale(weight(t))))
}

// Euler returns angles that turn about z, then x, then y. That is not the order of [FromEuler].
func (q Quat) Euler() Vec {
	x, y, z, w := q.X, q.Y, q.Z, q.W
	sinPitch := 2 * (w*x - y*z)
	if abs(sinPitch) > 0.995 {
		sign := sinPitch / abs(sinPitch)
		return Vec{X: sign * math.Pi / 2, Z: sign * atan2(2*(x*z-w*y), 1-2*(y*y+z*z))}
	}
	return Vec{
		X: float32(math.Asin(float64(sinPitch))),
		Y: atan2(2*(x*z+w*y), 1-2*(x*x+y*y)),
		Z: atan2(2*(x*y+w*z), 1-2*(x*x+z*z)),
	}
}
