package mesh

import (
	"encoding/json"
	"errors"
	"fmt"
)

// A gltfLoadedMesh is a mesh, and what it asks of the nodes that show it.
type gltfLoadedMesh struct {
	*Mesh
	targets, joints int
	weights         []float32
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

func (r *gltfReader) mesh(index natural) (*gltfLoadedMesh, error) {
	return loadOnce(r, r.meshes, r.Meshes, "meshes", index, func(description *gltfMesh) (*gltfLoadedMesh, error) {
		var extras struct{ TargetNames []string }
		_ = json.Unmarshal(description.Extras, &extras) // extras may be anything
		mesh := &gltfLoadedMesh{
			Mesh: &Mesh{Name: description.Name, Extras: description.Extras, TargetNames: extras.TargetNames}, weights: description.Weights,
		}
		for i := range description.Primitives {
			if err := r.loadPrimitive(&description.Primitives[i], mesh); err != nil {
				return nil, fmt.Errorf("primitive %d: %w", i, err)
			}
		}
		r.parsed(r.bytesMade, r.bytesRead)
		return mesh, nil
	})
}

// loadPrimitive adds a surface to a mesh, unless the primitive shows nothing.
func (r *gltfReader) loadPrimitive(primitive *gltfPrimitive, mesh *gltfLoadedMesh) (err error) {
	if primitive, err = r.decompressed(primitive); err != nil {
		return err
	}
	modeNumber := valueOr(primitive.Mode, gltfTriangleMode)
	if int(modeNumber) >= len(gltfModes) {
		return fmt.Errorf("mode cannot be %v", modeNumber)
	}
	mode := gltfModes[modeNumber]
	look, err := r.look(primitive.Material)
	if err != nil {
		return err
	}
	source, err := r.vertexSource(primitive, look)
	if err != nil || source.position == nil {
		return err
	}
	vertices, err := r.vertices(source)
	if err != nil {
		return err
	}
	surface := Surface{
		Geometry: &Geometry{Primitive: mode.primitive, Layout: vertices.layout, Vertices: vertices.bytes},
		Material: look.Material, Origin: vertices.origin, Influences: vertices.influences,
	}
	if surface.Targets, err = r.targets(primitive, source.position.count); err != nil {
		return err
	}
	if err := r.loadIndices(surface.Geometry, primitive.Indices, mode, source.rebuilt); err != nil {
		return err
	}
	if err := r.validate(surface.Geometry); err != nil || surface.IndexCount() == 0 {
		return err
	}
	if mode.primitive == Triangles && source.normal == nil {
		if err := r.facet(&surface, source.format()); err != nil {
			return err
		}
	}
	if err := r.addTangents(&surface); err != nil {
		return err
	}
	mesh.Surfaces = append(mesh.Surfaces, surface)
	mesh.targets, mesh.joints = max(mesh.targets, len(surface.Targets)), max(mesh.joints, vertices.joints)
	return nil
}

func (r *gltfReader) loadIndices(g *Geometry, index *natural, mode gltfMode, deforms bool) (err error) {
	// Points that deform get indices, so that leaving one out renumbers no vertex.
	if index == nil && g.Primitive == Points && !deforms {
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
		r.step(i)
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
// prescribes where a file has no normals. s is in a table's layout for format.
func (l *loader) facet(s *Surface, format vertexFormat) error {
	g := s.Geometry
	s.Flat, format.normal = true, true
	table, err := l.newVertexTable(format, g.IndexCount())
	if err != nil {
		return err
	}
	stride := g.Layout.Stride()
	for i := range table.count() {
		l.step(i)
		source, target := g.Vertices[g.Index(i)*stride:][:stride], table.record(i)
		copy(target, source[:normalOffset])
		copy(target[normalOffset+12:], source[normalOffset:])
	}
	l.setFlatNormals(table)
	indices, err := l.sequentialIndices(table.count())
	if err != nil {
		return err
	}
	return l.rearrange(s, table, indices, g.Index)
}
