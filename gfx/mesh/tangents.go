package mesh

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/gfx/mesh/internal/tangents"
	"github.com/luagfx/luagfx/layout"
)

// addTangents gives MikkTSpace tangents to a surface that has a normal map but none.
func (l *loader) addTangents(s *Surface) error {
	if s.Material.NormalMap == nil || s.Primitive != Triangles || s.Layout.Has(layout.Tangent) || s.IndexCount() == 0 {
		return nil
	}
	normal, _ := s.Layout.Element(layout.Normal)
	uv, hasUVs := s.Layout.Element(layout.TexCoord0 + layout.Attribute(s.Material.NormalMap.UVSet))
	if !hasUVs {
		return nil
	}
	const indexWork, vertexWork = tangents.BytesPerIndex + 4, tangents.BytesPerVertex + 36
	working := s.IndexCount()*indexWork + min(s.IndexCount(), s.VertexCount())*vertexWork
	if err := l.reserve(1, working); err != nil {
		return err
	}
	indices, sources := s.usedVertices()
	positions, normals, uvs := make([]mgl32.Vec3, len(sources)), make([]mgl32.Vec3, len(sources)), make([]mgl32.Vec2, len(sources))
	stride := s.Layout.Stride()
	for i, source := range sources {
		l.step(i)
		vertex := s.Vertices[int(source)*stride:]
		positions[i], normals[i], uvs[i] = s.Position(int(source)), mgl32.Vec4(normal.Decode(vertex)).Vec3(), mgl32.Vec4(uv.Decode(vertex)).Vec2()
	}
	var made []mgl32.Vec4
	var copies []uint32
	l.await(len(indices) > 1<<18, func() { made, copies = tangents.Generate(positions, normals, uvs, indices) })
	l.bytesMade -= working - working/8 // a part still counts, to bound the time
	for _, original := range copies {
		sources = append(sources, sources[original])
	}

	tangent := layout.Element{Attribute: layout.Tangent, Type: layout.Float, Count: 4, Offset: stride}
	wider, err := layout.NewVertex(stride+tangent.Size(), append(slices.Collect(s.Layout.Elements()), tangent)...)
	if err != nil {
		return err
	}
	if err := l.reserve(len(sources), wider.Stride()); err != nil {
		return err
	}
	table := &vertexTable{layout: wider, stride: wider.Stride(), bytes: make([]byte, len(sources)*wider.Stride())}
	for i, source := range sources {
		l.step(i)
		copy(table.record(i), s.Vertices[int(source)*stride:][:stride])
		tangent.Encode(table.record(i), made[i])
	}
	list, err := l.newIndexList(len(indices))
	if err != nil {
		return err
	}
	for i, index := range indices {
		list.set(i, index)
	}
	return l.rearrange(s, table, list, func(i int) int { return int(sources[i]) })
}

// usedVertices returns the indices, counting in a list of vertices that may leave
// unused ones out. Primitives can each use a little of a large common set.
func (g *Geometry) usedVertices() (indices, vertices []uint32) {
	indices = make([]uint32, g.IndexCount())
	for i := range indices {
		indices[i] = uint32(g.Index(i))
	}
	if len(indices) >= g.VertexCount() {
		vertices = make([]uint32, g.VertexCount())
		for i := range vertices {
			vertices[i] = uint32(i)
		}
		return indices, vertices
	}
	vertices = slices.Compact(slices.Sorted(slices.Values(indices)))
	for i, index := range indices {
		place, _ := slices.BinarySearch(vertices, index)
		indices[i] = uint32(place)
	}
	return indices, vertices
}
