// Package tangents computes the tangents that normal maps are baked for, by Morten
// Mikkelsen's method, MikkTSpace, which glTF prescribes.
//
// Each triangle has the direction in which u grows. Round a vertex, triangles that
// join edge to edge and are mirrored alike in the texture share a tangent: the
// mean of their directions in the normal's plane, weighted by their angles there.
// Vertices count as one if their values are equal, so the way that a mesh is
// indexed makes no difference.
package tangents

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/gfx/mesh/internal/vec"
)

// BytesPerVertex and BytesPerIndex bound the memory that Generate takes, with its
// results.
const BytesPerVertex, BytesPerIndex = 52, 44

const none = -1

// A face is what a triangle's texture coordinates say.
type face struct {
	// alongU is zero if the triangle has no area in the texture.
	alongU vec.V
	// sign is the tangent's w. A triangle without area has 0, until it takes that
	// of a neighbour.
	sign float32
}

type generator struct {
	positions, normals []mgl32.Vec3
	// welded has, for each corner, the first vertex that equals its own, or none if
	// its triangle has two corners in one place.
	welded []int32
	faces  []face
	// neighbours has, for each corner, those at its vertex across its two edges.
	neighbours [][2]int32
	grouped    []bool

	tangents []mgl32.Vec4
	copies   []uint32
	// latest has, for each vertex, itself or its last copy.
	latest []uint32
}

// Generate returns a unit tangent for each vertex of a list of triangles. As in
// glTF, v = 0 is the top of a texture, and cross(normal, tangent) * w points there.
//
// A vertex that needs several tangents is split: the vertices that copies lists
// are to be appended to the mesh. They have tangents too, and indices is changed to
// use them.
func Generate(positions, normals []mgl32.Vec3, uvs []mgl32.Vec2, indices []uint32) (tangents []mgl32.Vec4, copies []uint32) {
	indices = indices[:len(indices)/3*3]
	g := generator{
		positions: positions, normals: normals, welded: make([]int32, len(indices)), faces: make([]face, len(indices)/3),
		grouped: make([]bool, len(indices)), tangents: make([]mgl32.Vec4, len(positions)), latest: make([]uint32, len(positions)),
	}
	firstEqual := weld(positions, normals, uvs)
	for i := range g.faces {
		a, b, c := indices[3*i], indices[3*i+1], indices[3*i+2]
		corners := [3]int32{none, none, none}
		if p, q, r := positions[a], positions[b], positions[c]; p != q && q != r && r != p {
			corners = [3]int32{firstEqual[a], firstEqual[b], firstEqual[c]}
			g.faces[i] = newFace(vec.Of(q).Sub(vec.Of(p)), vec.Of(r).Sub(vec.Of(p)), uvs[b].Sub(uvs[a]), uvs[c].Sub(uvs[a]))
		}
		*(*[3]int32)(g.welded[3*i:]) = corners
	}
	g.neighbours = findNeighbours(g.welded, len(positions))
	var group []int32
	for corner := range int32(len(indices)) {
		if !g.grouped[corner] && g.faces[corner/3].alongU != (vec.V{}) {
			group = g.gather(group[:0], corner)
			g.assign(indices, group, g.mean(group))
		}
	}
	// What is left has no direction of its own, but a shader still needs one.
	for v, first := range firstEqual {
		if g.tangents[v][3] == 0 {
			if g.tangents[v] = g.tangents[first]; g.tangents[v][3] == 0 {
				g.tangents[v] = vec.Of(normals[v]).Unit().Perpendicular().Narrow().Vec4(1)
			}
		}
	}
	return g.tangents, g.copies
}

// newFace takes two edges from one corner, in space and in the texture.
func newFace(first, second vec.V, firstUV, secondUV mgl32.Vec2) face {
	u1, v1, u2, v2 := float64(firstUV[0]), float64(firstUV[1]), float64(secondUV[0]), float64(secondUV[1])
	// In single precision, as the method has it: that decides what counts as no area.
	area := float32(u1*v2) - float32(v1*u2)
	alongU, alongV := first.Mul(v2).Sub(second.Mul(v1)).Unit(), second.Mul(u1).Sub(first.Mul(u2))
	switch {
	case alongU == vec.V{} || alongV == vec.V{}:
	case area > 0:
		return face{alongU: alongU, sign: -1}
	case area < 0:
		return face{alongU: alongU.Mul(-1), sign: 1}
	}
	return face{}
}

// gather appends the corners that share a tangent with start.
func (g *generator) gather(group []int32, start int32) []int32 {
	sign := g.faces[start/3].sign
	group, g.grouped[start] = append(group, start), true
	for way, corner := range g.neighbours[start] {
		for ; corner != none && !g.grouped[corner] && g.faces[corner/3].sign != -sign; corner = g.neighbours[corner][way] {
			group, g.grouped[corner], g.faces[corner/3].sign = append(group, corner), true, sign
		}
	}
	return group
}

func (g *generator) mean(group []int32) mgl32.Vec4 {
	v := g.welded[group[0]]
	normal, position := vec.Of(g.normals[v]).Unit(), vec.Of(g.positions[v])
	var sum vec.V
	for _, corner := range group {
		a := vec.Of(g.positions[g.welded[next(corner)]]).Sub(position).Within(normal)
		b := vec.Of(g.positions[g.welded[next(next(corner))]]).Sub(position).Within(normal)
		angle := math.Pi / 2
		if lengths := math.Sqrt(a.Dot(a) * b.Dot(b)); lengths > 0 {
			angle = math.Acos(min(max(a.Dot(b)/lengths, -1), 1))
		}
		sum = sum.Add(directionWithin(g.faces[corner/3].alongU, normal).Mul(angle))
	}
	if sum = directionWithin(sum, normal); sum == (vec.V{}) {
		sum = normal.Perpendicular()
	}
	return sum.Narrow().Vec4(g.faces[group[0]/3].sign)
}

// directionWithin returns that of v's part in a plane, or zero if v, of about unit
// length, has no more there than rounding could leave.
func directionWithin(v, normal vec.V) vec.V {
	if v = v.Within(normal); v.Dot(v) > 1e-16 {
		return v.Unit()
	}
	return vec.V{}
}

// assign gives corners a tangent, on copies of the vertices that have another.
func (g *generator) assign(indices []uint32, group []int32, tangent mgl32.Vec4) {
	for _, corner := range group {
		switch v := indices[corner]; {
		case g.tangents[v][3] == 0:
			g.tangents[v], g.latest[v] = tangent, v
		case g.tangents[v] == tangent:
		case g.tangents[g.latest[v]] != tangent:
			g.latest[v] = uint32(len(g.tangents))
			g.tangents, g.copies = append(g.tangents, tangent), append(g.copies, v)
			fallthrough
		default:
			indices[corner] = g.latest[v]
		}
	}
}
