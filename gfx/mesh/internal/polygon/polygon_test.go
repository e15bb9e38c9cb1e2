package polygon

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"
)

// requireCovers checks that the triangles all face as the outline does and add
// up to its area, which rules out overlaps and overhangs.
func requireCovers(t *testing.T, outline []mgl64.Vec3) {
	t.Helper()
	var normal mgl64.Vec3
	for i, point := range outline {
		normal = normal.Add(point.Cross(outline[(i+1)%len(outline)]))
	}
	triangles := new(Triangulator).Triangulate(outline)
	for i := int32(2); len(triangles) < len(outline)-2 && len(triangles) == int(i)-2; i++ {
		triangles = append(triangles, [3]int32{0, i - 1, i})
	}
	require.Len(t, triangles, len(outline)-2)
	total := 0.0
	for _, triangle := range triangles {
		a, b, c := outline[triangle[0]], outline[triangle[1]], outline[triangle[2]]
		total += b.Sub(a).Cross(c.Sub(a)).Len()
	}
	require.InEpsilon(t, normal.Len(), total, 1e-9, "%v", outline[:min(len(outline), 60)])
}

// requireCoversFromAnyView starts the outline at each corner, both ways round,
// in each plane.
func requireCoversFromAnyView(t *testing.T, outline []mgl64.Vec3) {
	t.Helper()
	for turn := range 2 * len(outline) {
		outline = append(outline[1:], outline[0])
		if turn == len(outline) {
			slices.Reverse(outline)
		}
		for i, p := range outline {
			outline[i] = mgl64.Vec3{p[1], p[2], p[0]}
		}
		requireCovers(t, outline)
	}
}

func flat(coordinates ...float64) (outline []mgl64.Vec3) {
	for pair := range slices.Chunk(coordinates, 2) {
		outline = append(outline, mgl64.Vec3{pair[0], pair[1]})
	}
	return outline
}

func TestAwkwardOutlines(t *testing.T) {
	for name, outline := range map[string][]mgl64.Vec3{
		"dart":            flat(0, 0, 2, 1, 4, 0, 2, 4),
		"repeated corner": flat(0, 0, 2, 1, 2, 1, 4, 0, 2, 4, 2, 4),
		"spike":           flat(0, 0, 4, 0, 4, 2, 9, 2, 4, 2, 4, 4, 2, 1, 0, 4),
		"ring":            flat(0, 0, 6, 0, 6, 6, 0, 6, 0, 0, 2, 2, 2, 4, 4, 4, 4, 2, 2, 2),
		"two holes": flat(0, 0, 2, 2, 2, 4, 4, 4, 4, 2, 2, 2, 0, 0, 10, 0, 10, 6,
			8, 4, 8, 2, 6, 2, 6, 4, 8, 4, 10, 6, 0, 6),
		"touching squares": flat(0, 0, 1, 0, 1, 1, 2, 1, 2, 2, 1, 2, 1, 1, 0, 1),
	} {
		t.Run(name, func(t *testing.T) { requireCoversFromAnyView(t, outline) })
	}
}

// Skylines are full of corners that line up or repeat.
func TestRandomSkylines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		var top, bottom []mgl64.Vec3
		for x := range 2 + random.IntN(6) {
			high, low := float64(1+random.IntN(3)), -float64(random.IntN(3))
			top = append(top, flat(float64(x), high, float64(x+1), high)...)
			bottom = append(bottom, flat(float64(x), low, float64(x+1), low)...)
		}
		slices.Reverse(top)
		requireCoversFromAnyView(t, append(bottom, top...))
	}
}

func TestLargeStar(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	outline := make([]mgl64.Vec3, 5000)
	for i := range outline {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(outline)))
		outline[i] = mgl64.Vec3{cos, sin, cos / 2}.Mul(1 + random.Float64())
	}
	requireCovers(t, outline)
}

// The teeth slant, so that each overlaps all the others along both axes.
func TestLargeComb(t *testing.T) {
	const teeth, length = 5000, 100_000
	outline := flat(2*teeth, -1)
	for x := 2.0 * teeth; x > 0; x -= 2 {
		outline = append(outline, flat(x, 0, x+length, length, x-1+length, length, x-1, 0)...)
	}
	requireCovers(t, append(outline, flat(0, -1)...))
}

func TestTangledOutlineKeepsItsCount(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	var triangulator Triangulator
	for size := 8; size < 200; size++ {
		outline := make([]mgl64.Vec3, size)
		for i := range outline {
			outline[i] = mgl64.Vec3{float64(random.IntN(9)), float64(random.IntN(9)), float64(random.IntN(2))}
		}
		require.Len(t, triangulator.Triangulate(outline), size-2)
	}
}
