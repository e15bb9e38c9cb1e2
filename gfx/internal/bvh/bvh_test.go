package bvh

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var anyDistance = math.Inf(1)

func wide(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func somewhere(random *rand.Rand) mgl32.Vec3 {
	return mgl32.Vec3{2*random.Float32() - 1, 2*random.Float32() - 1, 2*random.Float32() - 1}
}

// torus is closed and bumpy, with 2n² triangles, round the circle of radius 1 in
// the plane y = 0.
func torus(n int) (positions []mgl32.Vec3, indices []uint32) {
	at := func(i, j int) uint32 { return uint32(i%n*n + j%n) }
	for k := range n * n {
		i, j := k/n, k%n
		a, b := 2*math.Pi*float64(i)/float64(n), 2*math.Pi*float64(j)/float64(n)
		tube := 0.4 + 0.02*math.Sin(9*a)*math.Cos(7*b)
		ring := 1 + tube*math.Cos(b)
		positions = append(positions, mgl32.Vec3{float32(ring * math.Cos(a)), float32(tube * math.Sin(b)), float32(ring * math.Sin(a))})
		indices = append(indices, at(i, j), at(i+1, j), at(i+1, j+1), at(i, j), at(i+1, j+1), at(i, j+1))
	}
	return positions, indices
}

func soup(random *rand.Rand, count int, size float32) (positions []mgl32.Vec3, indices []uint32) {
	for range count {
		centre := somewhere(random)
		for range 3 {
			positions, indices = append(positions, centre.Add(somewhere(random).Mul(size))), append(indices, uint32(len(indices)))
		}
	}
	return positions, indices
}

// nearest tries every triangle, by Cramer's rule.
func nearest(positions []mgl32.Vec3, indices []uint32, origin, direction mgl64.Vec3) (hit Hit, found bool) {
	for i := range len(indices) / 3 {
		a, b, c := wide(positions[indices[3*i]]), wide(positions[indices[3*i+1]]), wide(positions[indices[3*i+2]])
		e, f, s := b.Sub(a), c.Sub(a), origin.Sub(a)
		volume := direction.Dot(f.Cross(e))
		u, v, distance := direction.Dot(f.Cross(s))/volume, direction.Dot(s.Cross(e))/volume, s.Dot(e.Cross(f))/volume
		if u >= 0 && v >= 0 && u+v <= 1 && distance >= 0 && (!found || distance < hit.Distance) {
			hit, found = Hit{Triangle: i, Distance: distance, U: u, V: v}, true
		}
	}
	return hit, found
}

func requireSameHits(t *testing.T, tree *Tree, positions []mgl32.Vec3, indices []uint32) {
	t.Helper()
	random, hits := rand.New(rand.NewPCG(1, 1)), 0
	for range 300 {
		origin, direction := wide(somewhere(random)), wide(somewhere(random))
		want, isHit := nearest(positions, indices, origin, direction)
		got, found := tree.Cast(origin, direction, anyDistance)
		require.Equal(t, isHit, found)
		require.Equal(t, want.Triangle, got.Triangle)
		require.InDeltaSlice(t, []float64{want.Distance, want.U, want.V}, []float64{got.Distance, got.U, got.V}, 1e-6)
		if found {
			hits++
		}
	}
	require.Greater(t, hits, 30)
}

func TestCastsFindTheNearestTriangle(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, count := range []int{5, 100, 3000} {
		positions, indices := soup(random, count, 3/float32(math.Sqrt(float64(count))))
		tree := Build(positions, indices)
		moved, _ := soup(random, count, 3/float32(math.Sqrt(float64(count))))
		posed := tree.Clone()
		posed.Refit(moved)
		requireSameHits(t, tree, positions, indices)
		requireSameHits(t, posed, moved, indices)
	}
}

func TestOddTrianglesHarmNoOthers(t *testing.T) {
	for _, odd := range []float32{1e30, -math.MaxFloat32, float32(anyDistance), float32(math.NaN())} {
		positions, indices := torus(30)
		tree := Build(append(positions, mgl32.Vec3{odd, odd, odd}), append(indices, slices.Repeat([]uint32{900}, 30)...))
		requireSameHits(t, tree, positions, indices)
	}
}

func TestNoRaySlipsThroughAnEdgeOrACorner(t *testing.T) {
	positions, indices := torus(40)
	tree, random := Build(positions, indices), rand.New(rand.NewPCG(3, 3))
	for i := 0; i < len(indices); i += 3 {
		a, b := wide(positions[indices[i]]), wide(positions[indices[i+1]])
		for _, target := range []mgl64.Vec3{a, a.Add(b).Mul(0.5), a.Add(b.Sub(a).Mul(random.Float64()))} {
			inside := mgl64.Vec3{a[0], 0, a[2]}.Normalize()
			hit, found := tree.Cast(inside, target.Sub(inside), anyDistance)
			require.True(t, found)
			require.InDelta(t, 1, hit.Distance, 1e-9)
		}
	}
}

func TestRaysAlongTheSidesOfBoxes(t *testing.T) {
	var positions []mgl32.Vec3
	var indices []uint32
	for k := range uint32(81) {
		if positions = append(positions, mgl32.Vec3{float32(k % 9), 0, float32(k / 9)}); k%9 < 8 && k < 72 {
			indices = append(indices, k, k+1, k+10, k, k+10, k+9)
		}
	}
	tree := Build(positions, indices)
	for _, p := range positions {
		for _, zero := range []float64{0, math.Copysign(0, -1)} {
			hit, found := tree.Cast(wide(p).Add(mgl64.Vec3{0, 6, 0}), mgl64.Vec3{zero, -2, zero}, 3)
			require.True(t, found)
			require.Equal(t, 3.0, hit.Distance)
		}
	}
}

func TestMisses(t *testing.T) {
	tree := Build([]mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, []uint32{0, 1, 2})
	above, down := mgl64.Vec3{0, 0, 1}, mgl64.Vec3{0, 0, -1}
	hits := func(_ Hit, found bool) bool { return found }
	assert.True(t, hits(tree.Cast(above, down, 1)))
	assert.True(t, hits(tree.Cast(down, above, 1)), "the back")
	assert.False(t, hits(tree.Cast(above, down, 0.999)), "too far")
	assert.False(t, hits(tree.Cast(above, above, anyDistance)), "behind")
	assert.False(t, hits(tree.Cast(mgl64.Vec3{}, mgl64.Vec3{}, anyDistance)), "no direction")
	assert.False(t, hits(tree.Cast(mgl64.Vec3{math.NaN(), 0, 1}, down, anyDistance)), "no origin")
	assert.False(t, hits(Build(nil, nil).Cast(above, down, anyDistance)), "no triangles")
}

func TestCastAndRefitAllocateNothing(t *testing.T) {
	positions, indices := torus(30)
	tree := Build(positions, indices)
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		tree.Refit(positions)
		tree.Cast(mgl64.Vec3{3, 0.1, 0}, mgl64.Vec3{-1, 0, 0.1}, anyDistance)
	}))
}

func BenchmarkMillionTriangles(b *testing.B) {
	random := rand.New(rand.NewPCG(4, 4))
	for name, shape := range map[string]func() ([]mgl32.Vec3, []uint32){
		"torus": func() ([]mgl32.Vec3, []uint32) { return torus(708) },
		"soup":  func() ([]mgl32.Vec3, []uint32) { return soup(random, 1e6, 0.01) },
		"torus on a plain": func() ([]mgl32.Vec3, []uint32) {
			positions, indices := torus(708)
			n := uint32(len(positions))
			return append(positions, mgl32.Vec3{-1e5, -1, -1e5}, mgl32.Vec3{9e5, -1, 0}, mgl32.Vec3{0, -1, 9e5}), append(indices, n, n+1, n+2)
		},
	} {
		positions, indices := shape()
		tree := Build(positions, indices)
		b.Run(name+"/build", func(b *testing.B) {
			for b.Loop() {
				Build(positions, indices)
			}
		})
		b.Run(name+"/refit", func(b *testing.B) {
			for b.Loop() {
				tree.Refit(positions)
			}
		})
		b.Run(name+"/cast", func(b *testing.B) {
			for b.Loop() {
				origin := wide(somewhere(random)).Normalize().Mul(3)
				tree.Cast(origin, wide(somewhere(random)).Sub(origin), anyDistance)
			}
		})
	}
}
