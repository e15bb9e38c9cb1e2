package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh"
)

// An affine is the top three rows of a matrix. A product of two takes 36
// multiplications, not 64, and is written in place: posing is little else.
type affine [12]float64

var identity = affine{0: 1, 5: 1, 10: 1}

func affineOf(m *mgl64.Mat4) affine {
	return affine{m[0], m[4], m[8], m[12], m[1], m[5], m[9], m[13], m[2], m[6], m[10], m[14]}
}

func translation(t mgl64.Vec3) affine { return affine{0: 1, 3: t[0], 5: 1, 7: t[1], 10: 1, 11: t[2]} }

func (m *affine) matrix() mgl64.Mat4 {
	return mgl64.Mat4{m[0], m[4], m[8], 0, m[1], m[5], m[9], 0, m[2], m[6], m[10], 0, m[3], m[7], m[11], 1}
}

// mul sets m to a·b. It may be a, but not b.
func (m *affine) mul(a, b *affine) {
	x, y, z := a[0], a[1], a[2]
	m[0], m[1], m[2], m[3] = x*b[0]+y*b[4]+z*b[8], x*b[1]+y*b[5]+z*b[9], x*b[2]+y*b[6]+z*b[10], x*b[3]+y*b[7]+z*b[11]+a[3]
	x, y, z = a[4], a[5], a[6]
	m[4], m[5], m[6], m[7] = x*b[0]+y*b[4]+z*b[8], x*b[1]+y*b[5]+z*b[9], x*b[2]+y*b[6]+z*b[10], x*b[3]+y*b[7]+z*b[11]+a[7]
	x, y, z = a[8], a[9], a[10]
	m[8], m[9], m[10], m[11] = x*b[0]+y*b[4]+z*b[8], x*b[1]+y*b[5]+z*b[9], x*b[2]+y*b[6]+z*b[10], x*b[3]+y*b[7]+z*b[11]+a[11]
}

// compose sets m to a pose, whose rotation may have any length.
func (m *affine) compose(p *mesh.Pose) {
	x, y, z, w := p.Rotation.V[0], p.Rotation.V[1], p.Rotation.V[2], p.Rotation.W
	two := 2 / (x*x + y*y + z*z + w*w + 1e-300)
	x2, y2, z2 := x*two, y*two, z*two
	xx, yy, zz, xy, xz, yz, wx, wy, wz := x*x2, y*y2, z*z2, x*y2, x*z2, y*z2, w*x2, w*y2, w*z2
	sx, sy, sz := p.Scale[0], p.Scale[1], p.Scale[2]
	m[0], m[1], m[2], m[3] = (1-yy-zz)*sx, (xy-wz)*sy, (xz+wy)*sz, p.Translation[0]
	m[4], m[5], m[6], m[7] = (xy+wz)*sx, (1-xx-zz)*sy, (yz-wx)*sz, p.Translation[1]
	m[8], m[9], m[10], m[11] = (xz-wy)*sx, (yz+wx)*sy, (1-xx-yy)*sz, p.Translation[2]
}

func (m *affine) origin() mgl64.Vec3 { return mgl64.Vec3{m[3], m[7], m[11]} }

// countFrom makes the points that m gives count from another origin.
func (m *affine) countFrom(origin *mgl64.Vec3) {
	m[3], m[7], m[11] = m[3]-origin[0], m[7]-origin[1], m[11]-origin[2]
}

func (m *affine) vector(v mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{m[0]*v[0] + m[1]*v[1] + m[2]*v[2], m[4]*v[0] + m[5]*v[1] + m[6]*v[2], m[8]*v[0] + m[9]*v[1] + m[10]*v[2]}
}

func (m *affine) point(p mgl64.Vec3) mgl64.Vec3 { return m.vector(p).Add(m.origin()) }

func (m *affine) mirrors() bool {
	return m[0]*(m[5]*m[10]-m[6]*m[9])-m[1]*(m[4]*m[10]-m[6]*m[8])+m[2]*(m[4]*m[9]-m[5]*m[8]) < 0
}

// A box lies along the axes.
type box struct{ center, half mgl64.Vec3 }

func boxOf(b mesh.Bounds) box {
	half := b.Max.Sub(b.Min).Mul(0.5)
	return box{b.Min.Add(half), half}
}

// reach returns how far the box extends from its centre along a direction, in lengths of it.
func (b *box) reach(x, y, z float64) float64 {
	return math.Abs(x)*b.half[0] + math.Abs(y)*b.half[1] + math.Abs(z)*b.half[2]
}

// transform sets b to the box around what m makes of another.
func (b *box) transform(m *affine, from *box) {
	x, y, z := from.center[0], from.center[1], from.center[2]
	b.center[0], b.center[1], b.center[2] = m[0]*x+m[1]*y+m[2]*z+m[3], m[4]*x+m[5]*y+m[6]*z+m[7], m[8]*x+m[9]*y+m[10]*z+m[11]
	b.half[0], b.half[1], b.half[2] = from.reach(m[0], m[1], m[2]), from.reach(m[4], m[5], m[6]), from.reach(m[8], m[9], m[10])
}

// A span is a box that grows.
type span mesh.Bounds

var emptySpan = span{Min: mgl64.Vec3{math.Inf(1), math.Inf(1), math.Inf(1)}, Max: mgl64.Vec3{math.Inf(-1), math.Inf(-1), math.Inf(-1)}}

func (s *span) isEmpty() bool { return !(s.Min[0] <= s.Max[0] && s.Min[1] <= s.Max[1]) }

// add ignores a NaN, which min and max would spread, at three times the cost.
func (s *span) add(b *box) {
	for axis := range 3 {
		if low := b.center[axis] - b.half[axis]; low < s.Min[axis] {
			s.Min[axis] = low
		}
		if high := b.center[axis] + b.half[axis]; high > s.Max[axis] {
			s.Max[axis] = high
		}
	}
}
