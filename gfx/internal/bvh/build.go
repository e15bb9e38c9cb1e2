// Package bvh finds where a ray first meets a list of triangles, through a tree of
// boxes.
//
// The tree halves space at each level, by sorting the triangles along a Morton
// curve. That builds several times faster than weighing areas, which matters
// more here than the last of a cast's few microseconds.
package bvh

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl32"
)

// A Tree is safe for any number of casts at once, but not during a Refit.
type Tree struct {
	positions []mgl32.Vec3
	// triangles is in the order of the leaves, and never changes.
	triangles []triangle
	// nodes starts with the root. Children come after their parent, side by side.
	nodes []node
}

type triangle struct {
	corners [3]uint32
	number  uint32
}

type node struct {
	box box
	// A leaf has count triangles from first. Otherwise count is 0, and first is a
	// child.
	first, count uint32
}

// A box is its lowest corner and its highest. A side that is not a number bounds
// nothing.
type box [2]mgl32.Vec3

const (
	leafSize = 4
	axisBits = 10
)

// A key has a triangle's cell on the curve in its high half, and its number in
// its low half.
type key = uint64

type builder struct {
	centres     []mgl32.Vec3
	keys, spare []key
	nodes       []node
}

// Build returns the tree of the triangles that indices make, three each. It keeps
// positions, which must have every vertex named.
func Build(positions []mgl32.Vec3, indices []uint32) *Tree {
	count := len(indices) / 3
	tree := &Tree{triangles: make([]triangle, count)}
	if count == 0 {
		return tree
	}
	b := builder{
		centres: make([]mgl32.Vec3, count), keys: make([]key, count), spare: make([]key, count),
		nodes: make([]node, 1, count*3/4+1),
	}
	for i := range b.centres {
		p, q, r := &positions[indices[3*i]], &positions[indices[3*i+1]], &positions[indices[3*i+2]]
		for axis := range p {
			// A scale changes no order, and this one lets no difference overflow.
			if centre := p[axis]/8 + q[axis]/8 + r[axis]/8; centre*0 == 0 {
				b.centres[i][axis] = centre
			}
		}
		b.keys[i] = key(i)
	}
	b.split(0, 0, count)
	for i, k := range b.keys {
		number := uint32(k)
		tree.triangles[i] = triangle{corners: [3]uint32(indices[3*int(number):]), number: number}
	}
	tree.nodes = b.nodes
	tree.Refit(positions)
	return tree
}

// split makes a node of keys[start:end].
func (b *builder) split(place, start, end int) {
	keys := b.keys[start:end]
	if len(keys) <= leafSize {
		b.nodes[place] = node{first: uint32(start), count: uint32(len(keys))}
		return
	}
	differing := func() uint64 { return (keys[0] ^ keys[len(keys)-1]) >> 32 }
	if differing() == 0 {
		// One cell gets a grid of its own, so a small detailed thing in a vast scene
		// has as good a tree as it would alone.
		b.sortByCell(keys)
	}
	half := len(keys) / 2
	if differing() != 0 {
		bit := key(1) << (31 + bits.Len64(differing()))
		half = sort.Search(len(keys), func(i int) bool { return keys[i]&bit != 0 })
	}
	first := len(b.nodes)
	b.nodes = append(b.nodes, node{}, node{})
	b.nodes[place].first = uint32(first)
	b.split(first, start, start+half)
	b.split(first+1, start+half, end)
}

// sortByCell lays a grid of cubes over some triangles' centres.
func (b *builder) sortByCell(keys []key) {
	const far = math.MaxFloat32
	bounds := box{{far, far, far}, {-far, -far, -far}}
	for _, k := range keys {
		for axis, coordinate := range &b.centres[uint32(k)] {
			bounds[0][axis], bounds[1][axis] = min(bounds[0][axis], coordinate), max(bounds[1][axis], coordinate)
		}
	}
	const lastCell = 1<<axisBits - 1
	size := bounds[1].Sub(bounds[0])
	scale := lastCell / float64(max(size[0], size[1], size[2]))
	for i, k := range keys {
		var cell key
		for axis, coordinate := range &b.centres[uint32(k)] {
			cell |= key(spread[int(float64(coordinate-bounds[0][axis])*scale)&lastCell]) << axis
		}
		keys[i] = cell<<32 | key(uint32(k))
	}
	if len(keys) < 1<<axisBits {
		slices.Sort(keys)
		return
	}
	from, to := keys, b.spare[:len(keys)]
	for shift := 32; shift < 32+3*axisBits; shift += axisBits {
		var places [lastCell + 2]int
		for _, k := range from {
			places[k>>shift&lastCell+1]++
		}
		for digit := range lastCell {
			places[digit+1] += places[digit]
		}
		for _, k := range from {
			place := &places[k>>shift&lastCell]
			to[*place] = k
			*place++
		}
		from, to = to, from
	}
	copy(keys, from)
}

// spread has each number with two zeros between its bits.
var spread = func() (table [1 << axisBits]uint32) {
	for n := range table {
		table[n] = table[n>>1]<<3 | uint32(n&1)
	}
	return table
}()

// Refit moves the vertices to new positions, which the tree keeps. It allocates
// nothing. Casts stay exact, and stay quick while neighbours stay near, as in a
// pose.
func (t *Tree) Refit(positions []mgl32.Vec3) {
	t.positions = positions
	for i := len(t.nodes) - 1; i >= 0; i-- {
		n := &t.nodes[i]
		if n.count == 0 {
			a, b := &t.nodes[n.first].box, &t.nodes[n.first+1].box
			for axis := range 3 {
				n.box[0][axis], n.box[1][axis] = min(a[0][axis], b[0][axis]), max(a[1][axis], b[1][axis])
			}
			continue
		}
		// Six variables stay in registers, which an array would not.
		triangles := t.triangles[n.first:][:n.count]
		lowX, lowY, lowZ := positions[triangles[0].corners[0]].Elem()
		highX, highY, highZ := lowX, lowY, lowZ
		for k := range triangles {
			corners := &triangles[k].corners
			p, q, r := &positions[corners[0]], &positions[corners[1]], &positions[corners[2]]
			lowX, highX = min(p[0], q[0], r[0], lowX), max(p[0], q[0], r[0], highX)
			lowY, highY = min(p[1], q[1], r[1], lowY), max(p[1], q[1], r[1], highY)
			lowZ, highZ = min(p[2], q[2], r[2], lowZ), max(p[2], q[2], r[2], highZ)
		}
		n.box = box{{lowX, lowY, lowZ}, {highX, highY, highZ}}
	}
}

// Clone returns a tree that can be refitted on its own, for another pose.
func (t *Tree) Clone() *Tree {
	return &Tree{positions: t.positions, triangles: t.triangles, nodes: slices.Clone(t.nodes)}
}
