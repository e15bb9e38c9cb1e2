package linear

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The reference is mathgl, in float64.

const trials = 2000

type source struct{ *rand.Rand }

func newSource() source { return source{rand.New(rand.NewPCG(3, 14))} }

func (s source) vec(reach float32) Vec {
	next := func() float32 { return (2*s.Float32() - 1) * reach }
	return Vec{next(), next(), next(), next()}
}

func (s source) mat() (m Mat) {
	for i := range 4 {
		m.SetColumn(i, s.vec(2))
	}
	return m
}

func widen(m Mat) mgl64.Mat4 { return m.Wide() }

func inverse(m Mat) Mat {
	exact := m.Wide()
	Invert(&exact)
	return Round(&exact)
}

func requireNear(t *testing.T, want mgl64.Mat4, got Mat, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(want[i]-float64(got[i])) <= tolerance*max(1, math.Abs(want[i]))) {
			t.Fatalf("element %d differs:\ngot  %v\nwant %v", i, got, want[:])
		}
	}
}

func rotationMatrix(q Quat) (m Mat) {
	m.Compose(Splat(1), q, Origin)
	return m
}

func TestSincosIsAsAccurateAsFloat32(t *testing.T) {
	random := newSource()
	angles := []float32{0, math.Pi / 2, math.Pi, -math.Pi, 1e-30, math.Pi / 256, tableRange - 1, tableRange, 1e30}
	for range 50 * trials {
		angles = append(angles, (2*random.Float32()-1)*float32(math.Pow(10, 9*random.Float64()-3)))
	}
	for _, angle := range angles {
		sin, cos := sincos(angle)
		wantSin, wantCos := math.Sincos(float64(angle))
		for _, pair := range [][2]float64{{float64(sin), wantSin}, {float64(cos), wantCos}} {
			if !(math.Abs(pair[0]-pair[1]) <= 0x1p-24*math.Abs(pair[1])+1e-10) {
				t.Fatalf("at %v: got %v, want %v", angle, pair[0], pair[1])
			}
		}
	}
	for _, angle := range []float64{math.NaN(), math.Inf(1)} {
		sin, cos := sincos(float32(angle))
		assert.True(t, math.IsNaN(float64(sin)) && math.IsNaN(float64(cos)))
	}
}

func TestProductsAndInverses(t *testing.T) {
	random := newSource()
	for range trials {
		a, b := random.mat(), random.mat()
		var product Mat
		product.Mul(&a, &b)
		requireNear(t, widen(a).Mul4(widen(b)), product, 1e-5)
		requireNear(t, widen(a).Inv(), inverse(a), 1e-6)
		requireNear(t, widen(a).Transpose(), a.Transpose(), 0)
	}
	tiny := Mat{0: 1e-20, 5: 1e-20, 10: 1e-20, 15: 1}
	requireNear(t, mgl64.Scale3D(1e20, 1e20, 1e20), inverse(tiny), 1e-6)
}

func TestComposeAndDecompose(t *testing.T) {
	random := newSource()
	for trial := range trials {
		angles, place, scale := random.vec(7), random.vec(50), random.vec(1).Add(Splat(1.5))
		if trial%2 == 1 {
			scale = scale.Scale(-1)
		}
		turn := mgl64.HomogRotate3DZ(float64(angles.Z)).Mul4(mgl64.HomogRotate3DY(float64(angles.Y))).Mul4(mgl64.HomogRotate3DX(float64(angles.X)))
		move := mgl64.Translate3D(float64(place.X), float64(place.Y), float64(place.Z))
		var m Mat
		m.Compose(scale, FromEuler(angles), place)
		requireNear(t, move.Mul4(turn).Mul4(mgl64.Scale3D(float64(scale.X), float64(scale.Y), float64(scale.Z))), m, 1e-5)
		require.Less(t, m.Scale().Sub(scale).Length(), float32(1e-5))
		requireNear(t, turn, rotationMatrix(m.Rotation()), 1e-5)

		m.Compose(Splat(1), FromEuler(angles), place)
		requireNear(t, move.Mul4(turn).Inv(), m.RigidInverse(), 1e-4)
	}
}

func TestQuaternionsActAsTheirMatrices(t *testing.T) {
	random := newSource()
	for range trials {
		p, q, v := Quat(random.vec(1)).Normalize(), Quat(random.vec(1)).Normalize(), random.vec(1)
		m := rotationMatrix(p)
		requireNear(t, widen(m).Mul4(widen(rotationMatrix(q))), rotationMatrix(p.Mul(q)), 1e-5)
		requireNear(t, widen(m).Inv(), rotationMatrix(p.Inverse()), 1e-5)
		require.Less(t, p.Rotate(v).Sub(m.Transform(v)).Length(), float32(1e-5))

		if e := p.Euler(); abs(e.X) < 1.4 {
			turn := mgl64.HomogRotate3DY(float64(e.Y)).Mul4(mgl64.HomogRotate3DX(float64(e.X))).Mul4(mgl64.HomogRotate3DZ(float64(e.Z)))
			requireNear(t, turn, m, 1e-4)
		}
	}
}

func TestBetweenReachesEvenOppositeDirections(t *testing.T) {
	random := newSource()
	for range trials {
		from := random.vec(3)
		for _, to := range []Vec{random.vec(3), from, from.Scale(-2), from.Scale(-1).Add(random.vec(1e-3)), from.Scale(-1).Add(random.vec(1e-5))} {
			require.Less(t, Between(from, to).Rotate(from.Normalize()).Sub(to.Normalize()).Length(), float32(1e-3), "%v to %v", from, to)
		}
	}
}

func TestNoRaySlipsThroughAFaceDiagonal(t *testing.T) {
	random := newSource()
	corners := Box{Splat(-1), Splat(1)}.Corners()
	for range trials {
		along := 1.8*random.Float32() - 0.9
		origin := random.vec(0.5).Add(Vec{Z: -4})
		require.NotEmpty(t, Ray{origin, Vec{X: along, Y: along, Z: -1}.Sub(origin).Scale(1.01)}.HitCorners(&corners))
	}
}

func TestRotationOfAFlattenedMatrix(t *testing.T) {
	random := newSource()
	for trial := range trials {
		scale := Vec{X: float32(trial & 1), Y: float32(trial & 2), Z: float32(trial & 4)}
		var m, again Mat
		m.Compose(scale, FromEuler(random.vec(7)), Origin)
		again.Compose(m.Scale(), m.Rotation(), Origin)
		requireNear(t, widen(m), again, 1e-3)
	}
}

func TestEveryViewIsARotation(t *testing.T) {
	random := newSource()
	for range trials {
		up := random.vec(3)
		for _, direction := range []Vec{{}, up, up.Scale(-7), up.Add(random.vec(1e-5)), up.Add(random.vec(1e-3))} {
			for _, up := range []Vec{up, {}} {
				view := LookTo(Vec{}, direction, up)
				requireNear(t, widen(view).Inv(), view.Transpose(), 1e-4)
				require.InDelta(t, direction.Length(), view.Transform(direction).Z, 1e-4)
			}
		}
	}
}
