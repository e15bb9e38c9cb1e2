package mesh

import (
	"fmt"
	"math"

	"github.com/luagfx/luagfx/gfx/mesh/internal/vec"
	"github.com/luagfx/luagfx/layout"
)

// MaxSegments bounds how finely a shape is cut.
const MaxSegments = 1024

// Box returns a box, with the whole of a texture on each face.
//
// All shapes are centred on the origin, with y up, and have normals, tangents and
// texture coordinates. [New] makes a model of them.
func Box(width, height, depth float64) (*Geometry, error) {
	if err := checkShape(1, 1, shapeSize{"width", width}, shapeSize{"height", height}, shapeSize{"depth", depth}); err != nil {
		return nil, err
	}
	var s shape
	x, y, z := vec.V{X: width}, vec.V{Y: height}, vec.V{Z: depth}
	for _, side := range [...]float64{1, -1} {
		s.addRectangle(z.Mul(side/2), x.Mul(side), y, 1)
		s.addRectangle(x.Mul(side/2), z.Mul(-side), y, 1)
		s.addRectangle(y.Mul(side/2), x, z.Mul(-side), 1)
	}
	return s.geometry(), nil
}

// Plane returns a rectangle that faces up, cut into segments both ways. The top of
// a texture is towards negative z.
func Plane(width, depth float64, segments int) (*Geometry, error) {
	if err := checkShape(segments, 1, shapeSize{"width", width}, shapeSize{"depth", depth}); err != nil {
		return nil, err
	}
	var s shape
	s.addRectangle(vec.V{}, vec.V{X: width}, vec.V{Z: -depth}, segments)
	return s.geometry(), nil
}

// Sphere returns a sphere with segments round its equator. A texture wraps it as a
// map of the world does, with its middle towards positive z.
func Sphere(radius float64, segments int) (*Geometry, error) {
	return Capsule(radius, 2*radius, segments)
}

// Capsule returns a cylinder with round ends, which height includes.
func Capsule(radius, height float64, segments int) (*Geometry, error) {
	if err := checkShape(segments, 3, shapeSize{"radius", radius}, shapeSize{"height", height}); err != nil {
		return nil, err
	}
	straight := height - 2*radius
	if straight < 0 {
		return nil, fmt.Errorf("the height of %g is less than twice the radius of %g", height, radius)
	}
	var profile []ring
	rings, outline := (segments+3)/4, math.Pi*radius+straight
	for i := range 2*rings + 2 {
		// The equator comes twice, with the straight part between.
		below := i / (rings + 1)
		if i == rings && straight == 0 {
			continue
		}
		turn := float64(i-below) / float64(4*rings)
		out, up := sinCosOfTurn(turn)
		profile = append(profile, ring{
			radius: radius * out, y: radius*up + straight*(0.5-float64(below)), out: out, up: up,
			v: (2*math.Pi*radius*turn + straight*float64(below)) / outline,
		})
	}
	var s shape
	s.addLathed(profile, segments)
	return s.geometry(), nil
}

// Cylinder returns a closed cylinder. A texture wraps its side once, and each end
// shows the circle within it.
func Cylinder(radius, height float64, segments int) (*Geometry, error) {
	if err := checkShape(segments, 3, shapeSize{"radius", radius}, shapeSize{"height", height}); err != nil {
		return nil, err
	}
	var s shape
	s.addLathed([]ring{{radius: radius, y: height / 2, out: 1}, {radius: radius, y: -height / 2, out: 1, v: 1}}, segments)
	for _, up := range [...]float64{1, -1} {
		centre := uint32(len(s.vertices))
		for i := range segments + 1 {
			var x, z float64
			if i > 0 {
				x, z = sinCosOfTurn(0.5 + float64(i-1)/float64(segments))
				s.addTriangle(centre, centre+uint32(i), centre+uint32(i%segments+1), up < 0)
			}
			s.vertices = append(s.vertices, shapeVertex{
				position: vec.V{X: radius * x, Y: up * height / 2, Z: radius * z}, normal: vec.V{Y: up}, tangent: vec.V{X: 1},
				u: (1 + x) / 2, v: (1 + up*z) / 2,
			})
		}
	}
	return s.geometry(), nil
}

type shapeSize struct {
	name string
	size float64
}

func checkShape(segments, fewest int, sizes ...shapeSize) error {
	for _, m := range sizes {
		if near := float32(m.size); !(near > 0 && near <= math.MaxFloat32) {
			return fmt.Errorf("the %s must be positive and finite, not %g", m.name, m.size)
		}
	}
	if segments < fewest || segments > MaxSegments {
		return fmt.Errorf("the segments must be from %d to %d, not %d", fewest, MaxSegments, segments)
	}
	return nil
}

// sinCosOfTurn is exact at quarter turns, so that poles and seams close.
func sinCosOfTurn(turn float64) (sin, cos float64) {
	turn -= math.Floor(turn)
	if sin, cos = math.Sincos(2 * math.Pi * turn); 4*turn == math.Floor(4*turn) {
		return math.Round(sin), math.Round(cos)
	}
	return sin, cos
}

type shapeVertex struct {
	position, normal, tangent vec.V
	u, v                      float64
}

type shape struct {
	vertices []shapeVertex
	indices  []uint32
}

func (s *shape) addTriangle(a, b, c uint32, reversed bool) {
	if reversed {
		b, c = c, b
	}
	s.indices = append(s.indices, a, b, c)
}

// addGrid adds rows of cells, from the top left as they are seen from the front.
// A cell with a side of no length is one triangle.
func (s *shape) addGrid(columns, rows int, vertex func(column, row int) shapeVertex) {
	first := len(s.vertices)
	for i := range (columns + 1) * (rows + 1) {
		s.vertices = append(s.vertices, vertex(i%(columns+1), i/(columns+1)))
	}
	for cell := range columns * rows {
		above := uint32(first + cell + cell/columns)
		below := above + uint32(columns) + 1
		if s.vertices[above].position != s.vertices[above+1].position {
			s.addTriangle(above, below+1, above+1, false)
		}
		if s.vertices[below].position != s.vertices[below+1].position {
			s.addTriangle(above, below, below+1, false)
		}
	}
}

func (s *shape) addRectangle(centre, right, up vec.V, segments int) {
	s.addGrid(segments, segments, func(column, row int) shapeVertex {
		u, v := float64(column)/float64(segments), float64(row)/float64(segments)
		return shapeVertex{
			position: centre.Add(right.Mul(u - 0.5)).Add(up.Mul(0.5 - v)), normal: right.Cross(up).Unit(), tangent: right.Unit(), u: u, v: v,
		}
	})
}

// A ring is a circle round the y axis, with the two parts of its normal.
type ring struct{ radius, y, out, up, v float64 }

// addLathed joins rings, from the top down.
func (s *shape) addLathed(profile []ring, segments int) {
	s.addGrid(segments, len(profile)-1, func(column, row int) shapeVertex {
		r := profile[row]
		x, z := sinCosOfTurn(0.5 + float64(column%segments)/float64(segments))
		return shapeVertex{
			position: vec.V{X: r.radius * x, Y: r.y, Z: r.radius * z}, normal: vec.V{X: r.out * x, Y: r.up, Z: r.out * z},
			tangent: vec.V{X: z, Z: -x}, u: float64(column) / float64(segments), v: r.v,
		}
	})
}

var shapeLayout = vertexFormat{normal: true, uv: true, tangent: true}.layout()

func (s *shape) geometry() *Geometry {
	stride := shapeLayout.Stride()
	g := &Geometry{Layout: shapeLayout, Vertices: make([]byte, len(s.vertices)*stride), Bounds: emptyBounds()}
	uv, _ := shapeLayout.Element(layout.TexCoord0)
	tangent, _ := shapeLayout.Element(layout.Tangent)
	positions, normals := g.positions(), vectorColumn{g.Vertices, normalOffset, stride}
	for i, vertex := range s.vertices {
		positions.setWide(i, vertex.position)
		normals.setWide(i, vertex.normal)
		uv.Encode(g.Vertices[i*stride:], [4]float32{float32(vertex.u), float32(vertex.v)})
		tangent.Encode(g.Vertices[i*stride:], vertex.tangent.Narrow().Vec4(1))
		g.Bounds.add(widenVector(positions.at(i)))
	}
	indices := make(indexList, 4*len(s.indices))
	for i, index := range s.indices {
		indices.set(i, index)
	}
	g.setIndices(indices)
	return g
}
