package mesh

import (
	"errors"
	"fmt"
)

// A gltfMeshUse is a mesh, and the skin that poses it.
type gltfMeshUse struct {
	mesh, skin natural
	skinned    bool
}

// A gltfMode says how a run of vertices makes primitives.
type gltfMode struct {
	primitive Primitive
	// place returns the place in the run of the i-th index of the list that it
	// stands for. It is nil if the run is a list already.
	place func(i, run int) int
	// lost is how many fewer primitives than vertices such a run has.
	lost int
}

const gltfTriangleMode natural = 4

var gltfModes = [...]gltfMode{
	{primitive: Points},
	{primitive: Lines},
	{primitive: Lines, place: func(i, run int) int { return (i + 1) / 2 % run }},
	{primitive: Lines, lost: 1, place: func(i, _ int) int { return (i + 1) / 2 }},
	gltfTriangleMode: {primitive: Triangles},
	{primitive: Triangles, lost: 2, place: func(i, _ int) int { return stripTriangle(i / 3)[i%3] }},
	{primitive: Triangles, lost: 2, place: func(i, _ int) int { return [3]int{i/3 + 1, i/3 + 2, 0}[i%3] }},
}

func (r *gltfReader) meshParts(use gltfMeshUse) ([]Part, error) {
	if parts, ok := r.meshes[use]; ok {
		return parts, nil
	}
	mesh, err := element(r.Meshes, "meshes", use.mesh)
	if err != nil {
		return nil, err
	}
	var parts []Part
	for i := range mesh.Primitives {
		part, err := r.loadPrimitive(&mesh.Primitives[i], use)
		if err != nil {
			return nil, r.errorIn("meshes", use.mesh, fmt.Errorf("primitive %d: %w", i, err))
		}
		if part.Geometry != nil && part.IndexCount() > 0 {
			part.Name = mesh.Name
			parts = append(parts, part)
		}
	}
	r.meshes[use] = parts
	r.parsed(r.bytesMade, r.bytesRead)
	return parts, nil
}

// loadPrimitive returns a part without geometry if there are no positions.
func (r *gltfReader) loadPrimitive(primitive *gltfPrimitive, use gltfMeshUse) (part Part, err error) {
	if primitive, err = r.decompressed(primitive); err != nil {
		return part, err
	}
	modeNumber := gltfTriangleMode
	if primitive.Mode != nil {
		modeNumber = *primitive.Mode
	}
	if int(modeNumber) >= len(gltfModes) {
		return part, fmt.Errorf("mode cannot be %v", modeNumber)
	}
	mode := gltfModes[modeNumber]
	look, err := r.look(primitive.Material)
	if err != nil {
		return part, err
	}
	// Skins multiply the work, so even a primitive that comes to nothing counts.
	const primitiveSize = 256
	if err := r.reserve(1, primitiveSize); err != nil {
		return part, err
	}
	source, err := r.vertexSource(primitive, look, use)
	if err != nil || source.position == nil {
		return part, err
	}
	vertices, err := r.vertices(source)
	if err != nil {
		return part, err
	}
	part.Material = look.Material
	if source.skinned {
		part.Transform = narrow(r.skins[source.skin].transform) // posing the vertices loaded it
	}
	part.Geometry = &Geometry{Primitive: mode.primitive, Layout: vertices.layout, Vertices: vertices.bytes}
	if err := r.loadIndices(part.Geometry, primitive.Indices, mode); err != nil {
		return part, err
	}
	if err := part.validate(); err != nil {
		return part, err
	}
	if mode.primitive == Triangles && source.normal == nil {
		err = r.facet(part.Geometry, source.format())
	}
	return part, err
}

func (r *gltfReader) loadIndices(g *Geometry, index *natural, mode gltfMode) (err error) {
	if index == nil && g.Primitive == Points {
		return r.reserve(g.VertexCount(), 1) // for the work of checking them
	}
	run := g.VertexCount()
	var given *accessor
	if index != nil {
		if given, err = r.accessor(*index, "indices", 1); err != nil {
			return err
		}
		if !given.holdsIndices() {
			return r.errorIn("accessors", *index, errors.New("indices must be unsigned integers"))
		}
		run = given.count
		if size := given.scalar.size(); mode.place == nil && size > 1 && given.stride == size {
			g.Indices, g.Index32 = given.bytes[:run*size:run*size], size == 4
			return r.reserve(run, size)
		}
	}
	count := run
	if mode.place != nil {
		count = max(0, run-mode.lost) * g.Primitive.corners()
	}
	indices, err := r.newIndexList(count)
	if err != nil {
		return err
	}
	vertices := g.VertexCount()
	for i := range count {
		vertex := i
		if mode.place != nil {
			vertex = mode.place(i, run)
		}
		if given != nil {
			vertex = int(given.component(vertex, 0))
		}
		if vertex >= vertices {
			return errNoSuchVertex(vertex, vertices)
		}
		indices.set(i, uint32(vertex))
	}
	g.setIndices(indices)
	return nil
}

// facet gives each triangle vertices of its own and a flat normal, as glTF
// prescribes where a file has no normals. g is in a table's layout for format.
func (l *loader) facet(g *Geometry, format vertexFormat) error {
	format.normal = true
	table, err := l.newVertexTable(format, g.IndexCount())
	if err != nil {
		return err
	}
	stride := g.Layout.Stride()
	for i := range table.count() {
		source, target := g.Vertices[g.Index(i)*stride:][:stride], table.record(i)
		copy(target, source[:normalOffset])
		copy(target[normalOffset+12:], source[normalOffset:])
	}
	table.setFlatNormals()
	indices, err := l.sequentialIndices(table.count())
	if err != nil {
		return err
	}
	g.Layout, g.Vertices = table.layout, table.bytes
	g.setIndices(indices)
	return nil
}
