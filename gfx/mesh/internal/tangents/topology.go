package tangents

import (
	"hash/maphash"
	"math"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

func next(corner int32) int32 {
	if corner%3 == 2 {
		return corner - 2
	}
	return corner + 1
}

// weld returns, for each vertex, the first that has the same values.
func weld(positions, normals []mgl32.Vec3, uvs []mgl32.Vec2) []int32 {
	valuesOf := func(v int32) (values [8]uint32) {
		p, n, uv := &positions[v], &normals[v], &uvs[v]
		for i, value := range [...]float32{p[0], p[1], p[2], n[0], n[1], n[2], uv[0], uv[1]} {
			values[i] = math.Float32bits(value + 0) // -0 becomes 0
		}
		return values
	}
	// A table of vertex numbers takes a tenth of a map's memory.
	seed, table := maphash.MakeSeed(), slices.Repeat([]int32{none}, 2<<bits.Len(uint(len(positions))))
	firsts, mask := make([]int32, len(positions)), uint64(len(table)-1)
	for v := range int32(len(firsts)) {
		values := valuesOf(v)
		slot := maphash.Comparable(seed, values) & mask
		for table[slot] != none && valuesOf(table[slot]) != values {
			slot = (slot + 1) & mask
		}
		if table[slot] == none {
			table[slot] = v
		}
		firsts[v] = table[slot]
	}
	return firsts
}

// findNeighbours returns, for each corner, the one at the same vertex across the
// edge that leaves it, and across the edge that arrives. Where more than two
// triangles share an edge, they pair off in order.
func findNeighbours(vertexAt []int32, vertices int) [][2]int32 {
	// These link the corners of each vertex, in order.
	firstCorner, laterCorner := slices.Repeat([]int32{none}, vertices), make([]int32, len(vertexAt))
	for corner, v := range slices.Backward(vertexAt) {
		if v != none {
			firstCorner[v], laterCorner[corner] = int32(corner), firstCorner[v]
		}
	}
	// And these, for one vertex at a time, its corners by where their edge arrives from.
	firstFrom, laterFrom := slices.Repeat([]int32{none}, vertices), make([]int32, len(vertexAt))
	neighbours := slices.Repeat([][2]int32{{none, none}}, len(vertexAt))
	var fan []int32
	for _, corner := range firstCorner {
		for fan = fan[:0]; corner != none; corner = laterCorner[corner] {
			fan = append(fan, corner)
		}
		for _, corner := range slices.Backward(fan) {
			from := vertexAt[next(next(corner))]
			firstFrom[from], laterFrom[corner] = corner, firstFrom[from]
		}
		for _, corner := range fan {
			to := vertexAt[next(corner)]
			if other := firstFrom[to]; other != none {
				neighbours[corner][0], neighbours[other][1], firstFrom[to] = other, corner, laterFrom[other]
			}
		}
		for _, corner := range fan {
			firstFrom[vertexAt[next(next(corner))]] = none
		}
	}
	return neighbours
}
