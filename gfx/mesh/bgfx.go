package mesh

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh/internal/meshopt"
	"github.com/luagfx/luagfx/layout"
)

// The tags of the chunks that bgfx's geometryc writes. A group is a vertex
// chunk, an index chunk and a list of primitives.
const (
	bgfxVertices       = "VB \x01"
	bgfxPackedVertices = "VBC\x00"
	bgfxIndices        = "IB \x00"
	bgfxPackedIndices  = "IBC\x01"
	bgfxPrimitives     = "PRI\x00"

	// bgfxBoundsSize covers a sphere, a box and an oriented box.
	bgfxBoundsSize = 26 * 4
)

// A bgfxReader keeps its first error, and reads zeros after it.
type bgfxReader struct {
	*loader
	data      []byte
	offset    int
	err       *Error
	materials map[string]*Material
}

func (l *loader) readBGFX(data []byte) error {
	r := &bgfxReader{loader: l, data: data, materials: map[string]*Material{}}
	for r.err == nil && r.offset < len(data) {
		r.readGroup()
		l.parsed(r.offset, len(data))
	}
	if r.err != nil {
		return r.err
	}
	return nil
}

func (r *bgfxReader) check(offset int, err error) {
	if r.err == nil && err != nil {
		r.err = atByte(offset, err)
	}
}

func (r *bgfxReader) take(size int, what string) []byte {
	if left := len(r.data) - r.offset; size > left {
		r.check(r.offset, fmt.Errorf("the file ends early: %d bytes are left of the %d for %s", left, size, what))
	}
	if r.err != nil {
		return nil
	}
	r.offset += size
	return r.data[r.offset-size : r.offset : r.offset]
}

func (r *bgfxReader) number(size int, what string) int {
	var padded [4]byte
	copy(padded[:], r.take(size, what))
	return int(binary.LittleEndian.Uint32(padded[:]))
}

func (r *bgfxReader) text(what string) string {
	return readableName(string(r.take(r.number(2, what), what)))
}

// tag reads a chunk's tag, and reports whether it is the compressed kind.
func (r *bgfxReader) tag(what, plain, packed string) bool {
	start := r.offset
	switch tag := string(r.take(4, what)); tag {
	case plain:
	case packed:
		return true
	case "VB \x00", "IBC\x00":
		r.check(start, fmt.Errorf("the obsolete chunk %q is %w; convert the model again with geometryc", tag, ErrUnsupported))
	default:
		r.check(start, fmt.Errorf("expected %s of a bgfx mesh, not %q", what, tag))
	}
	return false
}

func (r *bgfxReader) readGroup() {
	geometry := &Geometry{}
	r.readVertices(geometry)
	indexChunk := r.offset
	r.readIndices(geometry)
	if r.err != nil {
		return
	}
	r.check(indexChunk, r.validate(geometry))
	part := Part{Geometry: geometry}
	r.readPrimitives(&part)
	if r.err == nil && !geometry.Layout.Has(layout.Normal) {
		r.check(indexChunk, r.addNormals(geometry))
	}
	if r.err == nil {
		r.check(indexChunk, r.addStill(part.Name, geometry, mgl64.Vec3{}, part.Material))
	}
}

func (r *bgfxReader) readVertices(geometry *Geometry) {
	packed := r.tag("a vertex chunk", bgfxVertices, bgfxPackedVertices)
	r.take(bgfxBoundsSize, "the bounds")
	if r.err != nil {
		return
	}
	vertexLayout, size, err := layout.DecodeVertex(r.data[r.offset:])
	if err == nil {
		if position, _ := vertexLayout.Element(layout.Position); position.Type != layout.Float || position.Count < 3 {
			err = fmt.Errorf("vertices without a position of three floats are %w", ErrUnsupported)
		}
	}
	if r.check(r.offset, err); err != nil {
		return
	}
	r.offset += size
	geometry.Layout = vertexLayout
	count, stride := r.number(2, "the vertex count"), vertexLayout.Stride()
	if !packed {
		geometry.Vertices = r.take(count*stride, "the vertices")
		return
	}
	geometry.Vertices = r.unpack("the compressed vertices", meshopt.DecodeVertices, count, stride)
}

func (r *bgfxReader) readIndices(geometry *Geometry) {
	packed := r.tag("an index chunk", bgfxIndices, bgfxPackedIndices)
	count := r.number(4, "the index count")
	if !packed {
		geometry.Indices = r.take(2*count, "the indices")
		return
	}
	geometry.Indices = r.unpack("the compressed indices", meshopt.DecodeTriangles, count, 2)
}

// A streamDecoder expands a meshopt stream to count elements of size bytes.
type streamDecoder func(stream []byte, count, size int) ([]byte, error)

func (r *bgfxReader) unpack(what string, decode streamDecoder, count, size int) []byte {
	start := r.offset
	stream := r.take(r.number(4, what), what)
	if r.check(start, r.reserve(count, size)); r.err != nil {
		return nil
	}
	decoded, err := decode(stream, count, size)
	r.check(start, err)
	return decoded
}

// readPrimitives checks the ranges of a group, which is drawn whole.
func (r *bgfxReader) readPrimitives(part *Part) {
	r.tag("a primitive chunk", bgfxPrimitives, bgfxPrimitives)
	name := r.text("the material's name")
	if r.materials[name] == nil {
		r.materials[name] = defaultMaterial(name)
	}
	part.Material = r.materials[name]
	for i, count := 0, r.number(2, "the primitive count"); i < count && r.err == nil; i++ {
		if name := r.text("a primitive's name"); i == 0 {
			part.Name = name
		}
		start := r.offset
		if r.number(4, "a primitive")+r.number(4, "a primitive") > part.IndexCount() {
			r.check(start, errors.New("a primitive reaches past the indices of its group"))
		}
		r.take(8+bgfxBoundsSize, "a primitive")
	}
}

// addNormals puts a computed normal into each vertex, after its position, and
// the whole of the file's vertex after that.
func (l *loader) addNormals(g *Geometry) error {
	const added = normalOffset + 12
	elements := []layout.Element{
		{Attribute: layout.Position, Type: layout.Float, Count: 3},
		{Attribute: layout.Normal, Type: layout.Float, Count: 3, Offset: normalOffset},
	}
	for element := range g.Layout.Elements() {
		if element.Attribute != layout.Position {
			element.Offset += added
			elements = append(elements, element)
		}
	}
	stride := g.Layout.Stride()
	wider, err := layout.NewVertex(added+stride, elements...)
	if err != nil {
		return err
	}
	if err := l.reserve(g.VertexCount(), wider.Stride()); err != nil {
		return err
	}
	table := &vertexTable{layout: wider, stride: wider.Stride(), bytes: make([]byte, g.VertexCount()*wider.Stride())}
	for i := range g.VertexCount() {
		table.positions().set(i, g.Position(i))
		copy(table.record(i)[added:], g.Vertices[i*stride:][:stride])
	}
	indices, err := l.newIndexList(g.IndexCount())
	if err != nil {
		return err
	}
	for i := range indices.count() {
		indices.set(i, uint32(g.Index(i)))
	}
	if err := l.fillNormals(table, indices, nil, nil); err != nil {
		return err
	}
	g.Layout, g.Vertices = wider, table.bytes
	g.setIndices(indices)
	return nil
}
