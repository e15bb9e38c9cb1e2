package linear

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Mat is a 4×4 matrix, column by column.
type Mat [16]float32

// Identity changes nothing.
var Identity = Mat{0: 1, 5: 1, 10: 1, 15: 1}

// Column returns column i, from 0.
func (m *Mat) Column(i int) Vec { return Vec{m[4*i], m[4*i+1], m[4*i+2], m[4*i+3]} }

// Row returns row i, from 0.
func (m *Mat) Row(i int) Vec { return Vec{m[i], m[i+4], m[i+8], m[i+12]} }

// SetColumn replaces column i.
func (m *Mat) SetColumn(i int, v Vec) { m[4*i], m[4*i+1], m[4*i+2], m[4*i+3] = v.X, v.Y, v.Z, v.W }

func (m *Mat) setRow(i int, v Vec) { m[i], m[i+4], m[i+8], m[i+12] = v.X, v.Y, v.Z, v.W }

// Compose sets m to scale, then rotate, then translate. The rotation is not normalized first.
func (m *Mat) Compose(scale Vec, rotation Quat, translation Vec) {
	x, y, z, w := rotation.X, rotation.Y, rotation.Z, rotation.W
	m[0], m[1], m[2], m[3] = (1-2*(y*y+z*z))*scale.X, 2*(x*y+w*z)*scale.X, 2*(x*z-w*y)*scale.X, 0
	m[4], m[5], m[6], m[7] = 2*(x*y-w*z)*scale.Y, (1-2*(x*x+z*z))*scale.Y, 2*(y*z+w*x)*scale.Y, 0
	m[8], m[9], m[10], m[11] = 2*(x*z+w*y)*scale.Z, 2*(y*z-w*x)*scale.Z, (1-2*(x*x+y*y))*scale.Z, 0
	m[12], m[13], m[14], m[15] = translation.X, translation.Y, translation.Z, 1
}

// Scale returns the lengths of the first three columns, all negated if m mirrors.
func (m *Mat) Scale() Vec {
	x, y, z := m.Column(0), m.Column(1), m.Column(2)
	if x.Cross(y).Dot(z) < 0 {
		return Vec{X: -x.Length(), Y: -y.Length(), Z: -z.Length()}
	}
	return Vec{X: x.Length(), Y: y.Length(), Z: z.Length()}
}

// Rotation returns what is left of m without its scale and translation.
func (m *Mat) Rotation() Quat {
	scale := m.Scale()
	if scale.X != 0 && scale.Y != 0 && scale.Z != 0 {
		return fromColumns(m.Column(0).Div(scale.X), m.Column(1).Div(scale.Y), m.Column(2).Div(scale.Z))
	}
	// An axis that was scaled to nothing follows from the other two. With one left, any turn to it fits.
	axes := [3]Vec{m.Column(0).Normalize(), m.Column(1).Normalize(), m.Column(2).Normalize()}
	turn := NoRotation
	for i, unturned := range [3]Vec{Right, Up, Forward} {
		if axes[i].Length() != 0 {
			turn = Between(unturned, axes[i])
		} else if axes[i] = axes[(i+1)%3].Cross(axes[(i+2)%3]).Normalize(); axes[i].Length() != 0 {
			return fromColumns(axes[0], axes[1], axes[2])
		}
	}
	return turn
}

// Transform returns m·v.
func (m *Mat) Transform(v Vec) Vec {
	return Vec{
		m[0]*v.X + m[4]*v.Y + m[8]*v.Z + m[12]*v.W,
		m[1]*v.X + m[5]*v.Y + m[9]*v.Z + m[13]*v.W,
		m[2]*v.X + m[6]*v.Y + m[10]*v.Z + m[14]*v.W,
		m[3]*v.X + m[7]*v.Y + m[11]*v.Z + m[15]*v.W,
	}
}

// Project transforms a point and divides by the magnitude of its w, unless that is 0.
func (m *Mat) Project(point Vec) Vec {
	p := m.Transform(point.WithW(1))
	if p.W == 0 {
		return p
	}
	return p.Div(abs(p.W)).WithW(1)
}

// TransformPoint transforms a point and divides by its w.
func (m *Mat) TransformPoint(point Vec) Vec {
	p := m.Transform(point.WithW(1))
	return p.Div(p.W)
}

// Mul sets m to a·b. It must not be a.
func (m *Mat) Mul(a, b *Mat) {
	m.SetColumn(0, a.Transform(b.Column(0)))
	m.SetColumn(1, a.Transform(b.Column(1)))
	m.SetColumn(2, a.Transform(b.Column(2)))
	m.SetColumn(3, a.Transform(b.Column(3)))
}

// Transpose returns m with rows for columns.
func (m *Mat) Transpose() Mat { return Mat(mgl32.Mat4(*m).Transpose()) }

// Wide returns m in float64.
func (m *Mat) Wide() (wide mgl64.Mat4) {
	for i, element := range m {
		wide[i] = float64(element)
	}
	return wide
}

// Round returns the nearest matrix of float32.
func Round(wide *mgl64.Mat4) (m Mat) {
	for i := range wide {
		m[i] = float32(wide[i])
	}
	return m
}

// Invert replaces m by its general inverse, and reports whether there is one. It works in float64, since the
// determinant of a matrix that is merely small, or of a projection with distant planes, is lost in float32.
func Invert(m *mgl64.Mat4) (regular bool) {
	// Each row of the adjugate is perpendicular to the three other columns.
	a, b, c, d := (*[4]float64)(m[0:]), (*[4]float64)(m[4:]), (*[4]float64)(m[8:]), (*[4]float64)(m[12:])
	rows := [4][4]float64{perpendicular(b, c, d), perpendicular(c, a, d), perpendicular(a, b, d), perpendicular(b, a, c)}
	determinant := rows[0][0]*a[0] + rows[0][1]*a[1] + rows[0][2]*a[2] + rows[0][3]*a[3]
	scale := 1 / determinant
	for i := range m {
		m[i] = rows[i%4][i/4] * scale
	}
	return determinant != 0
}

// perpendicular returns the p for which p·x is the determinant of the columns x, u, v, w.
func perpendicular(u, v, w *[4]float64) [4]float64 {
	xy, xz, xw := v[0]*w[1]-v[1]*w[0], v[0]*w[2]-v[2]*w[0], v[0]*w[3]-v[3]*w[0]
	yz, yw, zw := v[1]*w[2]-v[2]*w[1], v[1]*w[3]-v[3]*w[1], v[2]*w[3]-v[3]*w[2]
	return [4]float64{
		u[1]*zw - u[2]*yw + u[3]*yz,
		u[2]*xw - u[0]*zw - u[3]*xz,
		u[0]*yw - u[1]*xw + u[3]*xy,
		u[1]*xz - u[0]*yz - u[2]*xy,
	}
}

// RigidInverse inverts a matrix that only rotates and translates.
func (m *Mat) RigidInverse() Mat {
	return intoFrame(m.Column(0), m.Column(1), m.Column(2), m.Column(3))
}

// intoFrame returns the matrix that gives coordinates along three orthonormal axes at an origin.
func intoFrame(x, y, z, origin Vec) (m Mat) {
	m.setRow(0, x.WithW(-x.Dot(origin)))
	m.setRow(1, y.WithW(-y.Dot(origin)))
	m.setRow(2, z.WithW(-z.Dot(origin)))
	m[15] = 1
	return m
}

// LookTo returns the view matrix of a camera at eye. With no direction it looks along z, and with
// an up that lies along the direction it has the frame of [BaseAxes].
func LookTo(eye, direction, up Vec) Mat {
	forward := Forward
	if direction.Length() != 0 {
		forward = direction.Normalize()
	}
	side := up.Cross(forward)
	switch sine := side.Length() / up.Length(); {
	case sine < 1e-6 || up.Length() == 0:
		if abs(forward.X)+abs(forward.Z) < 1e-6 { // vertical but for rounding, which must not choose the frame
			forward = Vec{Y: forward.Y}
		}
		_, side = BaseAxes(forward)
	case sine < 1e-2: // rounding has left it short of perpendicular
		side = forward.Cross(side).Cross(forward)
	}
	side = side.Normalize()
	return intoFrame(side, forward.Cross(side), forward, eye)
}
