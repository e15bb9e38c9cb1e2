// Package mesh reads glTF 2.0 and GLB, OBJ with MTL, PLY, STL and bgfx's .bin
// into buffers that a renderer can draw as they are. It needs no renderer.
//
// Start with [Load] for a file or [Decode] for bytes. Either gives a whole
// [Model] or an [*Error], and may be called from any goroutine. [New] makes a model
// of a program's own vertices. Package gfx/scene poses and draws models.
//
// All formats come out alike: positions are three floats in the file's own
// right-handed axes, front faces wind anticlockwise, triangles have normals, and
// v = 0 is the top of a texture. The byte slices of a model may be parts of the
// input and may be shared between geometries, so treat them as read-only.
package mesh

import (
	"encoding/binary"
	"encoding/json"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/layout"
)

// A Model is what a mesh file shows.
type Model struct {
	Format Format
	// Parts is what shows at rest, ready to draw: skins and morphs are applied, and
	// hidden nodes left out. It has at least one element.
	Parts []Part
	// Nodes is the tree, each node followed by all that lie below it. A format
	// without a tree has a node for each part.
	Nodes  []Node
	Clips  []Clip
	Extras json.RawMessage
	// Triangles, Lines and Points count what the parts draw, every instance.
	Triangles, Lines, Points int
	// Bounds is the box around all parts, in world space.
	Bounds Bounds
	// LinearColors says that material and vertex colours are linear, as in
	// glTF. Otherwise they are sRGB. Textures are always sRGB.
	LinearColors bool
	// Warnings names, once each, what was missing or ignored.
	Warnings []string

	blocks blockList
}

// A Part is a geometry placed in the world with a material. Instances of one
// mesh share their Geometry.
type Part struct {
	Name string
	*Geometry
	// Node is the index of the node that shows it.
	Node int
	// Transform takes the geometry to world space. Far from zero, as on a map,
	// it holds most of each position.
	Transform mgl64.Mat4
	// Material is never nil.
	Material *Material
}

// Mirrored reports whether the transform turns the part inside out, so that its
// front faces wind clockwise.
func (p *Part) Mirrored() bool { return p.Transform.Mat3().Det() < 0 }

// A Primitive says what a geometry's indices make.
type Primitive uint8

// The primitives. Strips, fans and loops are turned into lists.
const (
	Triangles Primitive = iota
	Lines
	Points
)

func (p Primitive) String() string { return [...]string{"triangles", "lines", "points"}[p] }

// corners returns the number of vertices in one primitive.
func (p Primitive) corners() int { return 3 - int(p) }

// A Geometry is one draw call's worth of vertices and indices.
type Geometry struct {
	Primitive Primitive
	// Layout has POSITION, has NORMAL for triangles, and may have TANGENT, COLOR0
	// and TEXCOORDn. A bgfx file keeps all its attributes, and its normals may be
	// packed: see PackedNormals.
	Layout   *layout.Vertex
	Vertices []byte
	// Indices are little-endian, and all name a vertex that exists. They are
	// nil only for points that use each vertex once.
	Indices []byte
	// Index32 says that an index takes 4 bytes, not 2.
	Index32 bool
	// Bounds is the box around the vertices in use, before any transform.
	Bounds Bounds
}

// VertexCount returns the number of vertices.
func (g *Geometry) VertexCount() int { return len(g.Vertices) / g.Layout.Stride() }

// IndexCount returns the number of vertices drawn.
func (g *Geometry) IndexCount() int {
	switch {
	case g.Indices == nil:
		return g.VertexCount()
	case g.Index32:
		return len(g.Indices) / 4
	}
	return len(g.Indices) / 2
}

// Index returns the number of the i-th vertex drawn.
func (g *Geometry) Index(i int) int {
	switch {
	case g.Indices == nil:
		return i
	case g.Index32:
		return int(binary.LittleEndian.Uint32(g.Indices[4*i:]))
	}
	return int(binary.LittleEndian.Uint16(g.Indices[2*i:]))
}

// Position returns a vertex's position, before any transform.
func (g *Geometry) Position(vertex int) mgl32.Vec3 { return g.positions().at(vertex) }

// PackedNormals reports whether the normals are unsigned, as bgfx's tools write
// them. A shader then needs normal*2 - 1.
func (g *Geometry) PackedNormals() bool {
	normal, ok := g.Layout.Element(layout.Normal)
	return ok && (normal.Type == layout.Uint8 || normal.Type == layout.Uint10)
}

func (g *Geometry) positions() vectorColumn {
	position, _ := g.Layout.Element(layout.Position)
	return vectorColumn{bytes: g.Vertices, offset: position.Offset, stride: g.Layout.Stride()}
}
