package polygon

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// leafSize is the number of points below which looking at each is quicker.
const leafSize = 16

// A dent is a corner that was not convex at the start. Only dents can lie inside
// an ear.
type dent struct {
	mgl64.Vec2
	corner int32
	// low and high, in the middle dent of a subtree, are the box around it.
	low, high mgl64.Vec2
}

// A dentTree is a k-d tree in a slice: the halves of a subtree are its children.
// It keeps the search of an ear from visiting every dent, which would take
// quadratic time on a coastline or a comb.
type dentTree []dent

// halves splits a subtree around its middle dent.
func (tree dentTree) halves() (before dentTree, middle *dent, after dentTree) {
	half := len(tree) / 2
	return tree[:half], &tree[half], tree[half+1:]
}

func (tree dentTree) build(axis int) {
	if len(tree) <= leafSize {
		return
	}
	slices.SortFunc(tree, func(a, b dent) int { return cmp.Compare(a.Vec2[axis], b.Vec2[axis]) })
	before, middle, after := tree.halves()
	middle.low, middle.high = middle.Vec2, middle.Vec2
	for _, each := range tree {
		for i, value := range each.Vec2 {
			middle.low[i], middle.high[i] = min(middle.low[i], value), max(middle.high[i], value)
		}
	}
	before.build(1 - axis)
	after.build(1 - axis)
}

// blocks reports whether a dent that has not been clipped lies in the ear.
func (tree dentTree) blocks(ear *triangle, corners []corner) bool {
	if len(tree) <= leafSize {
		return slices.ContainsFunc(tree, func(d dent) bool { return ear.holds(d.Vec2) && !corners[d.corner].clipped })
	}
	before, middle, after := tree.halves()
	return !ear.misses(middle.low, middle.high) && (ear.holds(middle.Vec2) && !corners[middle.corner].clipped ||
		before.blocks(ear, corners) || after.blocks(ear, corners))
}

// A triangle runs anticlockwise.
type triangle [3]mgl64.Vec2

// holds counts the edges, but not the corners: a ring cut open along a doubled
// edge passes through those points twice.
func (t *triangle) holds(p mgl64.Vec2) bool {
	return side(t[0], t[1], p) >= 0 && side(t[1], t[2], p) >= 0 && side(t[2], t[0], p) >= 0 && !slices.Contains(t[:], p)
}

// misses reports whether the triangle is sure to hold no point of a box.
func (t *triangle) misses(low, high mgl64.Vec2) bool {
	if low == high {
		return !t.holds(low)
	}
	for axis := range low {
		if max(t[0][axis], t[1][axis], t[2][axis]) < low[axis] || min(t[0][axis], t[1][axis], t[2][axis]) > high[axis] {
			return true
		}
	}
	for i, from := range t {
		to, innermost := t[(i+1)%3], low
		if to[1] < from[1] {
			innermost[0] = high[0]
		}
		if to[0] > from[0] {
			innermost[1] = high[1]
		}
		if side(from, to, innermost) < 0 {
			return true
		}
	}
	return false
}
