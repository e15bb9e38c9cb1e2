package mesh

import (
	"encoding/binary"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/mesh/internal/vec"
	"github.com/luagfx/luagfx/internal/large"
	"github.com/luagfx/luagfx/layout"
)

func floatAt(data []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(data)) }

func putFloat(data []byte, value float32) {
	binary.LittleEndian.PutUint32(data, math.Float32bits(value))
}

// A vectorColumn is three floats in each of a run of records.
type vectorColumn struct {
	bytes          []byte
	offset, stride int
}

func (c vectorColumn) at(i int) mgl32.Vec3 {
	field := (*[12]byte)(c.bytes[i*c.stride+c.offset:])
	return mgl32.Vec3{floatAt(field[0:]), floatAt(field[4:]), floatAt(field[8:])}
}

func (c vectorColumn) set(i int, v mgl32.Vec3) {
	field := (*[12]byte)(c.bytes[i*c.stride+c.offset:])
	putFloat(field[0:], v[0])
	putFloat(field[4:], v[1])
	putFloat(field[8:], v[2])
}

// wide and setWide are at and set for loops in which speed matters.
func (c vectorColumn) wide(i int) vec.V {
	return wideVectorAt((*[12]byte)(c.bytes[i*c.stride+c.offset:]))
}

func wideVectorAt(field *[12]byte) vec.V {
	return vec.V{X: float64(floatAt(field[0:])), Y: float64(floatAt(field[4:])), Z: float64(floatAt(field[8:]))}
}

func (c vectorColumn) setWide(i int, v vec.V) {
	field := (*[12]byte)(c.bytes[i*c.stride+c.offset:])
	putFloat(field[0:], float32(v.X))
	putFloat(field[4:], float32(v.Y))
	putFloat(field[8:], float32(v.Z))
}

func (c vectorColumn) isZero(i int) bool {
	return isZeroVector((*[12]byte)(c.bytes[i*c.stride+c.offset:]))
}

// isZeroVector counts -0 as 0.
func isZeroVector(field *[12]byte) bool {
	return binary.LittleEndian.Uint64(field[:])&^(1<<63|1<<31)|uint64(binary.LittleEndian.Uint32(field[8:])<<1) == 0
}

// A vertexFormat says which attributes follow the position.
type vertexFormat struct {
	normal, color, uv   bool
	floatColor, tangent bool
	// moreUVs stands for TEXCOORD1 and up.
	moreUVs [MaxUVSets - 1]bool
}

// A vertexTable is interleaved vertices under construction.
type vertexTable struct {
	layout                        *layout.Vertex
	bytes                         []byte
	stride, colorOffset, uvOffset int
	// origin is what the positions count from.
	origin mgl64.Vec3
	// bounds, if set, is the finite box of the positions, and says that the indices
	// will name each of them and no other.
	bounds *Bounds
}

const normalOffset = 12

func (f vertexFormat) layout() *layout.Vertex {
	builder := new(layout.Builder).Add(layout.Position, 3, layout.Float)
	if f.normal {
		builder.Add(layout.Normal, 3, layout.Float)
	}
	if f.floatColor {
		builder.Add(layout.Color0, 4, layout.Float)
	} else if f.color {
		builder.AddNormalized(layout.Color0, 4, layout.Uint8)
	}
	for set, present := range append([]bool{f.uv}, f.moreUVs[:]...) {
		if present {
			builder.Add(layout.TexCoord0+layout.Attribute(set), 2, layout.Float)
		}
	}
	if f.tangent {
		builder.Add(layout.Tangent, 4, layout.Float)
	}
	return builder.MustBuild()
}

func (l *loader) emptyVertexTable(format vertexFormat) *vertexTable {
	if l.layouts[format] == nil {
		l.layouts[format] = format.layout()
	}
	table := &vertexTable{layout: l.layouts[format]}
	color, _ := table.layout.Element(layout.Color0)
	uv, _ := table.layout.Element(layout.TexCoord0)
	table.stride, table.colorOffset, table.uvOffset = table.layout.Stride(), color.Offset, uv.Offset
	return table
}

// newVertexTable returns count vertices, all zeros.
func (l *loader) newVertexTable(format vertexFormat, count int) (*vertexTable, error) {
	table := l.emptyVertexTable(format)
	if err := l.reserve(count, table.stride); err != nil {
		return nil, err
	}
	table.bytes = large.Make[byte](count * table.stride)
	return table, nil
}

func (t *vertexTable) count() int { return len(t.bytes) / t.stride }

func (t *vertexTable) record(i int) []byte { return t.bytes[i*t.stride:][:t.stride] }

func (t *vertexTable) positions() vectorColumn { return vectorColumn{t.bytes, 0, t.stride} }

func (t *vertexTable) normals() vectorColumn { return vectorColumn{t.bytes, normalOffset, t.stride} }

// setNormal stores a file's normal. One that is not finite counts as missing,
// which a zero normal stands for.
func (t *vertexTable) setNormal(i int, normal mgl32.Vec3) {
	if isFinite(normal) {
		t.normals().set(i, normal)
	}
}

func (t *vertexTable) setColor(i int, color rgba) { copy(t.record(i)[t.colorOffset:], color[:]) }

func (t *vertexTable) setUV(i int, uv mgl32.Vec2) { putUV(t.record(i)[t.uvOffset:], uv) }

func putUV(field []byte, uv mgl32.Vec2) {
	putFloat(field, finiteOrZero(uv[0]))
	putFloat(field[4:], finiteOrZero(uv[1]))
}

// fromBottomUp converts texture coordinates whose v = 0 is the image's bottom.
func fromBottomUp(uv mgl32.Vec2) mgl32.Vec2 { return mgl32.Vec2{uv[0], 1 - uv[1]} }

func finiteOrZero(value float32) float32 {
	if value*0 != 0 {
		return 0
	}
	return value
}

type rgba [4]uint8

var white = rgba{255, 255, 255, 255}

// colorByte maps 0…1 to 0…255.
func colorByte(value float64) uint8 {
	if value > 0 {
		return uint8(min(value, 1)*255 + 0.5)
	}
	return 0
}

// addWhole makes a part of a table. The indices may be nil for points.
func (l *loader) addWhole(name string, table *vertexTable, primitive Primitive, indices indexList, material *Material) error {
	g := &Geometry{Primitive: primitive, Layout: table.layout, Vertices: table.bytes}
	g.setIndices(indices)
	if table.bounds != nil {
		g.Bounds = *table.bounds
	} else if err := l.validate(g); err != nil {
		return err
	}
	return l.addStill(name, g, table.origin, material)
}

// An indexList is 32-bit indices as the GPU takes them.
type indexList []byte

func (l *loader) newIndexList(count int) (indexList, error) {
	if err := l.reserve(count, 4); err != nil {
		return nil, err
	}
	return large.Make[byte](4 * count), nil
}

// sequentialIndices returns 0, 1, … count-1.
func (l *loader) sequentialIndices(count int) (indexList, error) {
	indices, err := l.newIndexList(count)
	for i := range indices.count() {
		indices.set(i, uint32(i))
	}
	return indices, err
}

func (x indexList) count() int { return len(x) / 4 }

func (x indexList) at(i int) uint32 { return binary.LittleEndian.Uint32(x[4*i:]) }

func (x indexList) set(i int, index uint32) { binary.LittleEndian.PutUint32(x[4*i:], index) }

// setIndices stores indices of existing vertices, in 16 bits where they fit.
func (g *Geometry) setIndices(indices indexList) {
	g.Indices = indices
	g.Index32 = indices != nil && g.VertexCount() > math.MaxUint16+1
	if indices != nil && !g.Index32 {
		g.Indices = indices.narrow()
	}
}

// narrow returns the indices in 16 bits.
func (x indexList) narrow() []byte {
	short := make([]byte, 2*x.count())
	for i := range x.count() {
		binary.LittleEndian.PutUint16(short[2*i:], uint16(x.at(i)))
	}
	return short
}

func (x indexList) setTriangle(number int, a, b, c uint32) {
	corners := (*[12]byte)(x[12*number:])
	binary.LittleEndian.PutUint32(corners[0:], a)
	binary.LittleEndian.PutUint32(corners[4:], b)
	binary.LittleEndian.PutUint32(corners[8:], c)
}
