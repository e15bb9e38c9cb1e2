package mesh_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/layout"
)

func TestShapes(t *testing.T) {
	made := func(g *mesh.Geometry, err error) *mesh.Geometry {
		require.NoError(t, err)
		return g
	}
	for name, want := range map[string]struct {
		*mesh.Geometry
		corner       mgl64.Vec3
		area, volume float64
	}{
		"box":      {made(mesh.Box(2, 4, 6)), mgl64.Vec3{1, 2, 3}, 88, 48},
		"plane":    {made(mesh.Plane(2, 6, 5)), mgl64.Vec3{1, 0, 3}, 12, 0},
		"sphere":   {made(mesh.Sphere(2, 64)), mgl64.Vec3{2, 2, 2}, 16 * math.Pi, 32 * math.Pi / 3},
		"cylinder": {made(mesh.Cylinder(1, 6, 64)), mgl64.Vec3{1, 3, 1}, 14 * math.Pi, 6 * math.Pi},
		"capsule":  {made(mesh.Capsule(1, 6, 64)), mgl64.Vec3{1, 3, 1}, 12 * math.Pi, 16 * math.Pi / 3},
		"prism":    {Geometry: made(mesh.Cylinder(1, 2, 3))},
		"gem":      {Geometry: made(mesh.Sphere(1, 7))},
	} {
		t.Run(name, func(t *testing.T) {
			bounds := want.Bounds
			model, err := mesh.New(mesh.Part{Geometry: want.Geometry})
			require.NoError(t, err)
			requireSound(t, model)
			assert.Equal(t, bounds, model.Bounds)
			requireFramesAgree(t, model.Parts[0])

			edges, volume := map[[2]vec3]int{}, 0.0
			for _, face := range triangles(model) {
				volume += float64(areaVector(face).Dot(face[0])) / 3
				for i := range face {
					edges[[2]vec3{face[i], face[(i+1)%3]}]++
				}
			}
			for edge, count := range edges {
				require.Equal(t, 1, count)
				require.True(t, name == "plane" || edges[[2]vec3{edge[1], edge[0]}] == 1, "the edge %v is open", edge)
			}
			if want.area > 0 {
				assert.Equal(t, mesh.Bounds{Min: want.corner.Mul(-1), Max: want.corner}, bounds)
				assert.InEpsilon(t, want.area, area(model), 0.005)
				assert.InDelta(t, want.volume, volume, 0.005*want.volume)
			}
		})
	}
}

// requireFramesAgree checks that normals face as their triangles do, that u grows
// along the tangents, and that the texture is seen upright and not mirrored.
func requireFramesAgree(t *testing.T, part mesh.Part) {
	t.Helper()
	corners, mapped, tangents := positions(part), uvs(part), attribute(part, layout.Tangent)
	for i, normal := range normals(part) {
		face, uv := triangle(corners[i/3*3:]), mapped[i/3*3:]
		first, second := uv[1].Sub(uv[0]), uv[2].Sub(uv[0])
		alongU := face[2].Sub(face[0]).Mul(first[1]).Sub(face[1].Sub(face[0]).Mul(second[1]))
		require.InDelta(t, 1, normal.Len(), 1e-6)
		require.Greater(t, areaVector(face).Normalize().Dot(normal), float32(0.45))
		require.Negative(t, first[0]*second[1]-first[1]*second[0])
		require.Greater(t, alongU.Normalize().Vec4(1).Dot(tangents[i]), float32(1.45))
	}
}

func TestShapesRefuseBadSizes(t *testing.T) {
	failure := func(_ *mesh.Geometry, err error) error { return err }
	for message, err := range map[string]error{
		"the depth must be positive and finite, not 0":       failure(mesh.Box(1, 1, 0)),
		"the radius must be positive and finite, not NaN":    failure(mesh.Sphere(math.NaN(), 8)),
		"the width must be positive and finite, not 1e+300":  failure(mesh.Plane(1e300, 1, 1)),
		"the segments must be from 3 to 1024, not 2":         failure(mesh.Cylinder(1, 1, 2)),
		"the segments must be from 1 to 1024, not 1025":      failure(mesh.Plane(1, 1, 1025)),
		"the height of 1 is less than twice the radius of 1": failure(mesh.Capsule(1, 1, 8)),
	} {
		assert.EqualError(t, err, message)
	}
}
