package scene

import (
	"iter"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/internal/bvh"
	"github.com/luagfx/luagfx/gfx/mesh"
)

// shown yields the drawables that are not hidden, with their indices.
func (in *Instance) shown() iter.Seq2[int, *drawable] {
	return func(yield func(int, *drawable) bool) {
		for i := range in.model.drawables {
			if d := &in.model.drawables[i]; !in.hidden.inherited[d.node] && !yield(i, d) {
				return
			}
		}
	}
}

// positions returns the posed vertices of a drawable, as the vertex shader has them
// before it places them, in the memory of a list that is done with.
func (d *drawable) positions(m *Model, p *pose, reused []mgl32.Vec3) []mgl32.Vec3 {
	var joints []mgl64.Mat4
	if d.skin != nil {
		anchor := d.skin.anchor(p)
		for i := range d.skin.joints {
			var joint affine
			d.skin.joints[i].matrix(&joint, p, &anchor)
			joints = append(joints, joint.matrix())
		}
	}
	weights, positions := p.weightsOf(&m.nodes[d.node]), slices.Grow(reused[:0], d.VertexCount())
	for vertex := range d.VertexCount() {
		positions = append(positions, narrow(d.PosedPosition(vertex, weights, joints).Sub(d.Origin)))
	}
	return positions
}

// corners yields the vertices that the primitives of one kind, or of all, have in the world.
func (in *Instance) corners(trianglesOnly bool) iter.Seq[mgl64.Vec3] {
	return func(yield func(mgl64.Vec3) bool) {
		p, placement := in.posed(), in.placement()
		var positions []mgl32.Vec3
		var world affine
		for _, d := range in.shown() {
			if trianglesOnly && d.Primitive != mesh.Triangles {
				continue
			}
			positions = d.positions(in.model, p, positions)
			d.world(&world, p, &placement)
			for i := range d.IndexCount() {
				if !yield(world.point(widen(positions[d.Index(i)]))) {
					return
				}
			}
		}
	}
}

// Corners yields the three corners of each posed triangle that shows, in the world.
func (in *Instance) Corners() iter.Seq[mgl64.Vec3] { return in.corners(true) }

// CornerCount returns how many Corners yields.
func (in *Instance) CornerCount() (count int) {
	for _, d := range in.shown() {
		if d.Primitive == mesh.Triangles {
			count += d.IndexCount()
		}
	}
	return count
}

// Bounds returns the box around all that shows, in the world. It visits every vertex.
func (in *Instance) Bounds() (bounds mesh.Bounds, showsAnything bool) {
	all := emptySpan
	for corner := range in.corners(false) {
		all.add(&box{center: corner})
	}
	return mesh.Bounds(all), !all.isEmpty()
}

// A Hit is where a ray meets a triangle, in the world.
type Hit struct {
	Instance *Instance
	Node     int
	Surface  *mesh.Surface
	// Triangle counts from 0 within the surface.
	Triangle int
	Point    mgl64.Vec3
	// Normal is the triangle's, of length 1, on the side that the ray came from.
	Normal   mgl64.Vec3
	Distance float64
}

// A rayTree is the tree of a surface's triangles, for one version of a pose if they bend.
type rayTree struct {
	*bvh.Tree
	positions []mgl32.Vec3
	version   uint64
}

// Cast returns the nearest triangle that a ray meets within a distance, which may be
// infinite. The first cast builds a tree for each surface, and a new pose refits it.
func (in *Instance) Cast(origin, direction mgl64.Vec3, distance float64) (hit Hit, found bool) {
	length := direction.Len()
	if !(length > 0) || math.IsInf(length, 0) {
		return hit, false
	}
	direction = direction.Mul(1 / length)
	p, placement := in.posed(), in.placement()
	placement.countFrom(&origin)
	var world affine
	var around box
	for i, d := range in.shown() {
		if d.Primitive != mesh.Triangles {
			continue
		}
		d.world(&world, p, &placement)
		if around.transform(&world, &d.box); !d.bends() && !around.mayMeet(direction, distance) {
			continue
		}
		// Not mgl64's inverse, which takes a small determinant for none.
		x, y, z := world.matrix().Mat3().Cols()
		inverse := mgl64.Mat3FromRows(y.Cross(z), z.Cross(x), x.Cross(y))
		determinant := x.Dot(y.Cross(z))
		if determinant == 0 {
			continue
		}
		inverse = inverse.Mul(1 / determinant)
		tree := in.treeOf(i, p)
		met, ok := tree.Cast(inverse.Mul3x1(world.origin().Mul(-1)), inverse.Mul3x1(direction), distance)
		if !ok {
			continue
		}
		corner := func(k int) mgl64.Vec3 { return world.vector(widen(tree.positions[d.Index(3*met.Triangle+k)])) }
		normal := corner(1).Sub(corner(0)).Cross(corner(2).Sub(corner(0))).Normalize()
		distance, found = met.Distance, true
		hit = Hit{
			Instance: in, Node: d.node, Surface: d.Surface, Triangle: met.Triangle, Distance: distance,
			Point: origin.Add(direction.Mul(distance)), Normal: normal.Mul(-math.Copysign(1, normal.Dot(direction))),
		}
	}
	return hit, found
}

// mayMeet tests a ray from zero, along a unit direction, against the box's sphere.
func (b *box) mayMeet(direction mgl64.Vec3, distance float64) bool {
	nearest := direction.Mul(mgl64.Clamp(b.center.Dot(direction), 0, distance))
	return nearest.Sub(b.center).LenSqr() <= 1.001*b.half.LenSqr()
}

func (d *drawable) treeSize() int { return 12*d.VertexCount() + 24*d.IndexCount() }

func (d *drawable) bends() bool { return d.skin != nil || d.Targets != nil }

func (in *Instance) treeOf(index int, p *pose) *rayTree {
	d := &in.model.drawables[index]
	if d.tree == nil {
		positions, indices := make([]mgl32.Vec3, d.VertexCount()), make([]uint32, d.IndexCount())
		for i := range indices {
			vertex := d.Index(i)
			indices[i], positions[vertex] = uint32(vertex), d.Position(vertex)
		}
		d.tree = &rayTree{Tree: bvh.Build(positions, indices), positions: positions}
		in.model.treeBytes += d.treeSize()
	}
	if !d.bends() {
		return d.tree
	}
	asked := in.remembered()
	if asked.trees == nil {
		asked.trees = map[int]*rayTree{}
	}
	if asked.trees[index] == nil {
		asked.trees[index] = &rayTree{Tree: d.tree.Clone()}
		asked.treeBytes += d.treeSize()
	}
	tree := asked.trees[index]
	if tree.version != in.version {
		tree.version, tree.positions = in.version, d.positions(in.model, p, tree.positions)
		tree.Refit(tree.positions)
	}
	return tree
}
