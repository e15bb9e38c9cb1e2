package mesh

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// exactBoundsBudget is how many vertices of rotated parts are visited for an
// exact box. A forest of instances can pass it; the rest of its parts then add
// the corners of their own boxes, which gives a slightly larger one.
const exactBoundsBudget = 1 << 27

// Bounds is a box along the axes.
type Bounds struct{ Min, Max mgl32.Vec3 }

func emptyBounds() Bounds {
	far := float32(math.Inf(1))
	return Bounds{Min: mgl32.Vec3{far, far, far}, Max: mgl32.Vec3{-far, -far, -far}}
}

// add grows the box to hold a point. A NaN spreads to the box.
func (b *Bounds) add(p mgl32.Vec3) {
	if p[0] >= b.Min[0] && p[1] >= b.Min[1] && p[2] >= b.Min[2] &&
		p[0] <= b.Max[0] && p[1] <= b.Max[1] && p[2] <= b.Max[2] {
		return
	}
	for axis := range p {
		b.Min[axis] = min(b.Min[axis], p[axis])
		b.Max[axis] = max(b.Max[axis], p[axis])
	}
}

func (b *Bounds) addTransformed(m *mgl32.Mat4, p mgl32.Vec3) {
	var moved mgl32.Vec3
	for row := range moved {
		moved[row] = float32(float64(m[row])*float64(p[0]) + float64(m[4+row])*float64(p[1]) +
			float64(m[8+row])*float64(p[2]) + float64(m[12+row]))
	}
	b.add(moved)
}

func (b *Bounds) isFinite() bool { return isFinite(b.Min) && isFinite(b.Max) }

func isFinite(v mgl32.Vec3) bool { return v[0]-v[0] == 0 && v[1]-v[1] == 0 && v[2]-v[2] == 0 }

// validate checks the indices and the positions that they name, and sets Bounds.
func (g *Geometry) validate() error {
	indices, vertices := g.IndexCount(), g.VertexCount()
	if indices%g.Primitive.corners() != 0 {
		return fmt.Errorf("%d indices do not make whole %v", indices, g.Primitive)
	}
	positions, bounds := g.positions(), emptyBounds()
	for i := range indices {
		vertex := g.Index(i)
		if vertex >= vertices {
			return errNoSuchVertex(vertex, vertices)
		}
		bounds.add(positions.at(vertex))
	}
	if indices > 0 && !bounds.isFinite() {
		return errNotFinite
	}
	g.Bounds = bounds
	return nil
}

func errNoSuchVertex(index, count int) error {
	return fmt.Errorf("index %d is outside the %d vertices", index, count)
}

// measure sets the model's counts and bounds from its parts.
func (m *Model) measure() error {
	m.Bounds = emptyBounds()
	counts := [...]*int{Triangles: &m.Triangles, Lines: &m.Lines, Points: &m.Points}
	budget := exactBoundsBudget
	for i := range m.Parts {
		part := &m.Parts[i]
		indices := part.IndexCount()
		*counts[part.Primitive] += indices / part.Primitive.corners()
		if keepsAxes(&part.Transform) || indices > budget {
			m.Bounds.addCorners(&part.Transform, part.Bounds)
		} else {
			budget -= indices
			positions := part.positions()
			for i := range indices {
				m.Bounds.addTransformed(&part.Transform, positions.at(part.Index(i)))
			}
		}
		if !m.Bounds.isFinite() {
			return fmt.Errorf("part %q: once transformed, %w", part.Name, errNotFinite)
		}
	}
	return nil
}

func (b *Bounds) addCorners(m *mgl32.Mat4, box Bounds) {
	ends := [2]mgl32.Vec3{box.Min, box.Max}
	for corner := range 8 {
		b.addTransformed(m, mgl32.Vec3{ends[corner&1][0], ends[corner>>1&1][1], ends[corner>>2][2]})
	}
}

// keepsAxes reports whether m takes a box along the axes to another.
func keepsAxes(m *mgl32.Mat4) bool {
	for row := range 3 {
		x, y, z := m[row] != 0, m[4+row] != 0, m[8+row] != 0
		if x && y || y && z || x && z {
			return false
		}
	}
	return true
}

func widen(m mgl32.Mat4) (wide mgl64.Mat4) {
	for i, value := range m {
		wide[i] = float64(value)
	}
	return wide
}

func narrow(wide mgl64.Mat4) (m mgl32.Mat4) {
	for i, value := range wide {
		m[i] = float32(value)
	}
	return m
}

func widenVector(v mgl32.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])}
}

func narrowVector(v mgl64.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])}
}
