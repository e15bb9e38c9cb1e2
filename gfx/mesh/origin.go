package mesh

import (
	"bytes"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Survey and map coordinates lie millions of units out, where a float steps by
// half a unit. Such vertices are kept relative to an origin, in doubles.
const (
	// farOut is where a float's step reaches a thousandth of a unit.
	farOut = 8192
	// farSizes is the distance, in sizes of a thing, at which floats keep only 13 bits of its shape.
	farSizes = 1024
)

// origin returns the point that positions within the box should count from. It
// is zero for all but boxes that floats serve badly.
func (b *Bounds) origin() (origin mgl64.Vec3) {
	size := b.Max.Sub(b.Min)
	center, diagonal, far := b.Min.Add(size.Mul(0.5)), size.Len(), false
	for axis, at := range center {
		at = math.Abs(at)
		far = far || at > 2*size[axis] && (at >= farOut || diagonal > 0 && at > farSizes*diagonal)
	}
	if !far || !b.isFinite() {
		return origin
	}
	if diagonal == 0 {
		return center
	}
	// A round number keeps the subtraction exact for positions that are floats already.
	grid := math.Ldexp(1, math.Ilogb(diagonal))
	for axis, at := range center {
		origin[axis] = math.Round(at/grid) * grid
	}
	return origin
}

// setPositions stores the position of each of a table's vertices, and sets its origin.
func (l *loader) setPositions(table *vertexTable, position func(i int) mgl64.Vec3) {
	positions, box := table.positions(), emptyBounds()
	for i := range table.count() {
		l.step(i)
		exact := position(i)
		near := narrowVector(exact)
		if positions.set(i, near); isFinite(near) {
			box.add(exact)
		}
	}
	if table.origin = box.origin(); table.origin == (mgl64.Vec3{}) {
		return
	}
	for i := range table.count() {
		l.step(i)
		positions.set(i, narrowVector(position(i).Sub(table.origin)))
	}
}

// addStill adds a part that its file does not place. If the geometry itself lies
// far out, it is moved: floats have lost what they could not hold, but a GPU
// that transformed them would lose more.
func (l *loader) addStill(name string, g *Geometry, origin mgl64.Vec3, material *Material) error {
	if further := g.Bounds.origin(); further != (mgl64.Vec3{}) && g.IndexCount() > 0 {
		if err := l.reserve(g.VertexCount(), g.Layout.Stride()); err != nil {
			return err
		}
		g.Vertices = bytes.Clone(g.Vertices)
		positions := g.positions()
		for i := range g.VertexCount() {
			l.step(i)
			positions.set(i, narrowVector(widenVector(positions.at(i)).Sub(further)))
		}
		if err := l.validate(g); err != nil {
			return err
		}
		origin = origin.Add(further)
	}
	if err := l.addTangents(&Surface{Geometry: g, Material: material}); err != nil {
		return err
	}
	return l.addPart(Part{Name: name, Geometry: g, Transform: mgl64.Translate3D(origin.Elem()), Material: material})
}
