package tangents

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh/internal/vec"
)

type mesh struct {
	positions, normals []mgl32.Vec3
	uvs                []mgl32.Vec2
	indices            []uint32
}

// corners returns the tangent at each corner, having checked that its vertex is
// the same as before or a copy of that.
func (m mesh) corners(t *testing.T) (corners []mgl32.Vec4, copies []uint32) {
	t.Helper()
	indices := slices.Clone(m.indices)
	tangents, copies := Generate(m.positions, m.normals, m.uvs, indices)
	require.Len(t, tangents, len(m.positions)+len(copies))
	for i, v := range indices {
		corners = append(corners, tangents[v])
		if int(v) >= len(m.positions) {
			v = copies[int(v)-len(m.positions)]
		}
		require.Equal(t, m.indices[i], v)
	}
	return corners, copies
}

func (m mesh) unindexed() (loose mesh) {
	for i, v := range m.indices {
		loose.positions, loose.normals = append(loose.positions, m.positions[v]), append(loose.normals, m.normals[v])
		loose.uvs, loose.indices = append(loose.uvs, m.uvs[v]), append(loose.indices, uint32(i))
	}
	return loose
}

// sheet is n by n squares that face +z, with y up.
func sheet(n uint32, uv func(x, y float32) mgl32.Vec2) (m mesh) {
	for k := range (n + 1) * (n + 1) {
		x, y := k%(n+1), k/(n+1)
		m.positions, m.normals = append(m.positions, mgl32.Vec3{float32(x), float32(y), 0}), append(m.normals, mgl32.Vec3{0, 0, 1})
		if m.uvs = append(m.uvs, uv(float32(x), float32(y))); x < n && y < n {
			m.indices = append(m.indices, k, k+1, k+n+2, k, k+n+2, k+n+1)
		}
	}
	return m
}

func TestAnUprightTextureHasPositiveSign(t *testing.T) {
	corners, copies := sheet(2, func(x, y float32) mgl32.Vec2 { return mgl32.Vec2{x, -y} }).corners(t)
	assert.Empty(t, copies)
	assert.Equal(t, slices.Repeat([]mgl32.Vec4{{1, 0, 0, 1}}, 24), corners)
}

func TestVerticesOnAMirrorLineAreSplit(t *testing.T) {
	corners, copies := sheet(2, func(x, y float32) mgl32.Vec2 { return mgl32.Vec2{min(x, 2-x), -y} }).corners(t)
	assert.ElementsMatch(t, []uint32{1, 4, 7}, copies)
	for i, tangent := range corners {
		assert.Equal(t, [...]mgl32.Vec4{{1, 0, 0, 1}, {-1, 0, 0, -1}}[i/6%2], tangent)
	}
}

func TestTrianglesCountByTheirAngles(t *testing.T) {
	// At the origin, u runs along x over 90°, and along (1, 1) over 45°.
	corners, _ := mesh{
		positions: []mgl32.Vec3{{0, 0, 0}, {5, 0, 0}, {0, 1, 0}, {-1, 1, 0}}, normals: slices.Repeat([]mgl32.Vec3{{0, 0, 2}}, 4),
		uvs: []mgl32.Vec2{{0, 0}, {5, 0}, {0, -1}, {-1, -2}}, indices: []uint32{0, 1, 2, 0, 2, 3},
	}.corners(t)
	want := mgl32.Vec3{2 + math.Sqrt2/2, math.Sqrt2 / 2, 0}.Normalize().Vec4(1)
	assert.InDeltaSlice(t, want[:], corners[0][:], 1e-6)
	assert.Equal(t, corners[0], corners[3])
}

// The few values make for every kind of degenerate triangle and shared edge.
func TestAnyMeshGetsUnitTangentsInItsNormalsPlanes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pool := []float32{0, 1, -1, 2, 1e-30, 3e38, float32(math.Inf(1)), float32(math.NaN())}
	for round := range 500 {
		pick := func() float32 { return pool[random.IntN(2+round%7)] }
		var m mesh
		for range 8 {
			m.positions, m.uvs = append(m.positions, mgl32.Vec3{pick(), pick(), pick()}), append(m.uvs, mgl32.Vec2{pick(), pick()})
			m.normals = append(m.normals, mgl32.Vec3{pick(), pick(), pick()})
		}
		for range 30 {
			m.indices = append(m.indices, random.Uint32N(8))
		}
		corners, _ := m.corners(t)
		for i, tangent := range corners {
			require.InDelta(t, 1, tangent.Vec3().Len(), 1e-6)
			require.InDelta(t, 0, vec.Of(tangent.Vec3()).Dot(vec.Of(m.normals[m.indices[i]]).Unit()), 1e-6)
			require.EqualValues(t, 1, tangent[3]*tangent[3])
		}
	}
}

func crumpled(n uint32) mesh {
	random := rand.New(rand.NewPCG(2, 2))
	m := sheet(n, func(x, y float32) mgl32.Vec2 { return mgl32.Vec2{x + 1.3*random.Float32(), y + random.Float32()} })
	for v := range m.positions {
		m.positions[v][2], m.normals[v] = random.Float32(), mgl32.Vec3{random.Float32(), random.Float32(), 2}.Normalize()
	}
	return m
}

func TestIndexingMakesNoDifference(t *testing.T) {
	indexed, copies := crumpled(20).corners(t)
	loose, _ := crumpled(20).unindexed().corners(t)
	assert.NotEmpty(t, copies)
	assert.Equal(t, indexed, loose)
}

func BenchmarkMillionTriangles(b *testing.B) {
	m := crumpled(708)
	b.ReportAllocs()
	for b.Loop() {
		Generate(m.positions, m.normals, m.uvs, slices.Clone(m.indices))
	}
}
