package mesh

import (
	"fmt"
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// exactBoundsBudget is how many vertices of rotated parts are visited for an
// exact box. A forest of instances can pass it; the rest of its parts then add
// the corners of their own boxes, which gives a slightly larger one.
const exactBoundsBudget = 1 << 27

// Bounds is a box along the axes.
type Bounds struct{ Min, Max mgl64.Vec3 }

func emptyBounds() Bounds {
	far := math.Inf(1)
	return Bounds{Min: mgl64.Vec3{far, far, far}, Max: mgl64.Vec3{-far, -far, -far}}
}

func (b *Bounds) holds(x, y, z float64) bool {
	return x >= b.Min[0] && y >= b.Min[1] && z >= b.Min[2] && x <= b.Max[0] && y <= b.Max[1] && z <= b.Max[2]
}

// add grows the box to hold a point. A NaN spreads to the box.
func (b *Bounds) add(p mgl64.Vec3) {
	if b.holds(p[0], p[1], p[2]) {
		return
	}
	for axis := range p {
		b.Min[axis] = min(b.Min[axis], p[axis])
		b.Max[axis] = max(b.Max[axis], p[axis])
	}
}

// isFinite reports whether floats can hold the box.
func (b *Bounds) isFinite() bool {
	return isFinite(narrowVector(b.Min)) && isFinite(narrowVector(b.Max))
}

// isFinite does not subtract a number from itself: where Go fuses that with a product, the result is not 0.
func isFinite(v mgl32.Vec3) bool { return v[0]*0 == 0 && v[1]*0 == 0 && v[2]*0 == 0 }

// validate checks a geometry's indices, leaves out the primitives that are
// incomplete or have a position that is not finite, and sets Bounds.
func (l *loader) validate(g *Geometry) error {
	indices, vertices := g.IndexCount(), g.VertexCount()
	var results sync.Mutex
	bounds, firstStray := emptyBounds(), indices
	l.share(indices, 4*shareSize, func(start, end int) {
		box, stop := g.boundsOf(start, end)
		results.Lock()
		defer results.Unlock()
		if stop < end {
			firstStray = min(firstStray, stop)
		}
		bounds.add(box.Min)
		bounds.add(box.Max)
	})
	if firstStray < indices {
		return errNoSuchVertex(g.Index(firstStray), vertices)
	}
	if indices%g.Primitive.corners() != 0 || indices > 0 && !bounds.isFinite() {
		if err := l.keepSound(g); err != nil {
			return err
		}
		return l.validate(g)
	}
	g.Bounds = bounds
	return nil
}

// boundsOf returns the box of the vertices drawn from start to end, or to the first
// that does not exist, and where it stopped.
func (g *Geometry) boundsOf(start, end int) (box Bounds, stop int) {
	positions, vertices := g.positions(), g.VertexCount()
	box = emptyBounds()
	for i := start; i < end; i++ {
		vertex := g.Index(i)
		if vertex >= vertices {
			return box, i
		}
		if p := positions.wide(vertex); !box.holds(p.X, p.Y, p.Z) {
			box.add(mgl64.Vec3{p.X, p.Y, p.Z})
		}
	}
	return box, end
}

// keepSound gives a geometry new indices, for its sound primitives alone.
func (l *loader) keepSound(g *Geometry) error {
	corners, count := g.Primitive.corners(), g.IndexCount()
	if count%corners != 0 {
		l.flaws.add(fewCorners, func() *Error { return nowhere(fmt.Errorf("%d indices do not make whole %v", count, g.Primitive)) })
	}
	indices, err := l.newIndexList(count)
	if err != nil {
		return err
	}
	kept := 0
	for first := 0; first+corners <= count; first += corners {
		l.step(first)
		sound := true
		for corner := range corners {
			vertex := g.Index(first + corner)
			indices.set(kept+corner, uint32(vertex))
			sound = sound && isFinite(g.Position(vertex))
		}
		if sound {
			kept += corners
		} else {
			l.flaws.add(notFinite, func() *Error { return nowhere(errNotFinite) })
		}
	}
	if g.Indices != nil {
		g.setIndices(indices[:4*kept])
		return nil
	}
	// Points without indices stay so.
	if err := l.reserve(kept, g.Layout.Stride()); err != nil {
		return err
	}
	g.Vertices = gather(g.Vertices, g.Layout.Stride(), kept, func(i int) int { return int(indices.at(i)) })
	return nil
}

func errNoSuchVertex(index, count int) error {
	return fmt.Errorf("index %d is outside the %d vertices", index, count)
}

// measure sets the model's counts and bounds from its parts.
func (l *loader) measure() error {
	m := &l.model
	m.Bounds = emptyBounds()
	counts := [...]*int{Triangles: &m.Triangles, Lines: &m.Lines, Points: &m.Points}
	budget := exactBoundsBudget
	for i := range m.Parts {
		l.step(i)
		part := &m.Parts[i]
		indices := part.IndexCount()
		*counts[part.Primitive] += indices / part.Primitive.corners()
		if keepsAxes(&part.Transform) || indices > budget {
			m.Bounds.addCorners(&part.Transform, part.Bounds)
		} else {
			budget -= indices
			positions := part.positions()
			for i := range indices {
				l.step(i)
				m.Bounds.add(transformPoint(&part.Transform, widenVector(positions.at(part.Index(i)))))
			}
		}
		if !m.Bounds.isFinite() {
			return fmt.Errorf("part %q: once transformed, %w", part.Name, errNotFinite)
		}
	}
	return nil
}

func (b *Bounds) addCorners(m *mgl64.Mat4, box Bounds) {
	ends := [2]mgl64.Vec3{box.Min, box.Max}
	for corner := range 8 {
		b.add(transformPoint(m, mgl64.Vec3{ends[corner&1][0], ends[corner>>1&1][1], ends[corner>>2][2]}))
	}
}

// keepsAxes reports whether m takes a box along the axes to another.
func keepsAxes(m *mgl64.Mat4) bool {
	for row := range 3 {
		x, y, z := m[row] != 0, m[4+row] != 0, m[8+row] != 0
		if x && y || y && z || x && z {
			return false
		}
	}
	return true
}

func transformPoint(m *mgl64.Mat4, p mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{
		m[0]*p[0] + m[4]*p[1] + m[8]*p[2] + m[12],
		m[1]*p[0] + m[5]*p[1] + m[9]*p[2] + m[13],
		m[2]*p[0] + m[6]*p[1] + m[10]*p[2] + m[14],
	}
}

func widenVector(v mgl32.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])}
}

func narrowVector(v mgl64.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])}
}
