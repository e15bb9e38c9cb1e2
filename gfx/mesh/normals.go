package mesh

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh/internal/vec"
)

// direction normalizes a vector. Triangles without area have no normal, and any
// will do for them.
func direction(v vec.V) vec.V {
	if v = v.Unit(); v == (vec.V{}) {
		return vec.V{Y: 1}
	}
	return v
}

func unitNormal(v mgl64.Vec3) mgl32.Vec3 { return direction(vec.V{X: v[0], Y: v[1], Z: v[2]}).Narrow() }

// setFlatNormals gives each three vertices the normal of their triangle.
func (l *loader) setFlatNormals(t *vertexTable) {
	l.share(t.count()/3, shareSize, func(start, end int) {
		positions, normals := t.positions(), t.normals()
		for i := 3 * start; i < 3*end; i += 3 {
			origin := positions.wide(i)
			normal := direction(positions.wide(i + 1).Sub(origin).Cross(positions.wide(i + 2).Sub(origin)))
			for corner := range 3 {
				normals.setWide(i+corner, normal)
			}
		}
	})
}

// findTwins maps each of count vertices to the last with the same position.
// scratch gives a word that belongs to the vertex's position.
func findTwins(count int, scratch func(vertex int) *uint32) []uint32 {
	twins := make([]uint32, count)
	for vertex := range twins {
		*scratch(vertex) = uint32(vertex)
	}
	for vertex := range twins {
		twins[vertex] = *scratch(vertex)
	}
	return twins
}
