package linear

// Why each of these is not mathgl's: first the results that a script would see, then the speed.
// mathgl also has no left-handed or inverted projections, and no boxes, planes or rays.

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
)

func TestMathglLosesTheInverseOfASmallMatrix(t *testing.T) {
	nanometres := mgl64.Scale3D(1e-9, 1e-9, 1e-9)
	assert.Zero(t, nanometres.Inv())
	requireNear(t, mgl64.Scale3D(1e9, 1e9, 1e9), inverse(Round(&nanometres)), 1e-6)
}

func TestMathglMissesANearlyOppositeDirection(t *testing.T) {
	from, to := mgl32.Vec3{0, 0, 1}, mgl32.Vec3{0.04, 0, -1}.Normalize()
	assert.Greater(t, mgl32.QuatBetweenVectors(from, to).Rotate(from).Sub(to).Len(), float32(0.03))
	target := Vec{X: to[0], Z: to[2]}
	assert.Less(t, Between(Forward, target).Rotate(Forward).Sub(target).Length(), float32(1e-6))
}

func TestMathglGivesNaNs(t *testing.T) {
	assert.True(t, math.IsNaN(float64(mgl32.Vec3{}.Normalize()[0])))
	assert.Equal(t, Vec{}, Vec{}.Normalize())

	assert.True(t, math.IsNaN(float64(mgl32.LookAt(0, 10, 0, 0, 0, 0, 0, 1, 0)[0])))
	assert.Equal(t, Mat{0: 1, 6: -1, 9: 1, 14: 10, 15: 1}, LookTo(Vec{Y: 10}, Vec{Y: -10}, Up))
}

// Its vectors are arrays, which Go keeps in memory, and its matrices are passed by value.
func BenchmarkAgainstMathgl(b *testing.B) {
	random := newSource()
	m, v, q := random.mat(), random.vec(1), Quat(random.vec(1)).Normalize()
	theirM, theirV, theirQ := mgl32.Mat4(m), mgl32.Vec4(v.Array()), mgl32.Quat{W: q.W, V: mgl32.Vec3{q.X, q.Y, q.Z}}
	var (
		outM      Mat
		outV      Vec
		theirOutM mgl32.Mat4
		theirOutV mgl32.Vec4
	)
	for _, c := range []struct {
		name         string
		ours, theirs func()
	}{
		{"compose", func() { outM.Compose(v, FromEuler(v), v) }, func() {
			turn := mgl32.AnglesToQuat(v.Z, v.Y, v.X, mgl32.ZYX).Mat4()
			theirOutM = mgl32.Translate3D(v.X, v.Y, v.Z).Mul4(turn).Mul4(mgl32.Scale3D(v.X, v.Y, v.Z))
		}},
		{"product", func() { outM.Mul(&m, &m) }, func() { theirOutM = theirM.Mul4(theirM) }},
		{"transform", func() { outV = m.Transform(v) }, func() { theirOutV = theirM.Mul4x1(theirV) }},
		{"rotate", func() { outV = q.Rotate(v) }, func() { theirOutV = theirQ.Rotate(theirV.Vec3()).Vec4(1) }},
		{"vectors", func() { outV = v.Add(v.Scale(2)).Cross(v) }, func() { theirOutV = theirV.Add(theirV.Mul(2)).Vec3().Cross(theirV.Vec3()).Vec4(0) }},
	} {
		for i, fn := range []func(){c.ours, c.theirs} {
			b.Run(c.name+[]string{"/ours", "/mathgl"}[i], func(b *testing.B) {
				for b.Loop() {
					fn()
				}
			})
		}
	}
	_, _, _ = outV, theirOutM, theirOutV
}
