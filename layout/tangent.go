package layout

import (
	"cmp"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// TangentScratch is the memory that [ComputeTangents] needs for each vertex, in bytes.
const TangentScratch = 24

// basis is the sum of the tangents and bitangents of a vertex's triangles.
type basis struct{ tangent, bitangent mgl32.Vec3 }

// ComputeTangents overwrites the Tangent of every vertex, from the positions,
// normals and first texture coordinates of a triangle list. Indices have 32
// bits if index32 is set, and otherwise 16. The fourth component is the
// handedness, 1 or −1. A vertex whose texture coordinates give no direction gets
// any that is perpendicular to its normal. Normals and tangents of an integer type
// run from −1 to 1, as with AsInt.
//
// On an error nothing is written.
func ComputeTangents(vertices []byte, layout *Vertex, indices []byte, index32 bool) error {
	for _, needed := range []Attribute{Tangent, Position, TexCoord0} {
		if _, found := layout.Element(needed); !found {
			return fmt.Errorf("vertex layout has no %v", needed)
		}
	}
	normal, output := layout.elements[Normal], layout.elements[Tangent]
	normal.AsInt, output.AsInt = true, true
	indexSize := 2
	if index32 {
		indexSize = 4
	}
	sums, err := sumBases(vertices, layout, indices, indexSize)
	if err != nil {
		return err
	}
	for i, sum := range sums {
		vertex := vertices[i*layout.stride:]
		output.Encode(vertex, sum.orthogonalTo(mgl32.Vec4(normal.Decode(vertex)).Vec3()))
	}
	return nil
}

func sumBases(vertices []byte, layout *Vertex, indices []byte, indexSize int) ([]basis, error) {
	sums := make([]basis, len(vertices)/layout.stride)
	for first := 0; first+3 <= len(indices)/indexSize; first += 3 {
		var corners [3]uint32
		var positions, uvs [3]mgl32.Vec3
		for i := range corners {
			corners[i] = getUnsigned(indices[(first+i)*indexSize:], indexSize)
			if uint64(corners[i]) >= uint64(len(sums)) {
				return nil, fmt.Errorf("index %d, in triangle %d, is past the %d vertices", corners[i], first/3+1, len(sums))
			}
			vertex := vertices[int(corners[i])*layout.stride:]
			positions[i], uvs[i] = layout.decode3(Position, vertex), layout.decode3(TexCoord0, vertex)
		}
		edge1, edge2 := positions[1].Sub(positions[0]), positions[2].Sub(positions[0])
		uv1, uv2 := uvs[1].Sub(uvs[0]), uvs[2].Sub(uvs[0])
		// The conversions forbid fusing, which could leave a degenerate area above 0.
		inverseArea := 1 / (float32(uv1[0]*uv2[1]) - float32(uv1[1]*uv2[0]))
		if math.IsInf(float64(inverseArea), 0) {
			continue
		}
		tangent := edge1.Mul(uv2[1]).Sub(edge2.Mul(uv1[1])).Mul(inverseArea)
		bitangent := edge2.Mul(uv1[0]).Sub(edge1.Mul(uv2[0])).Mul(inverseArea)
		for _, corner := range corners {
			sum := &sums[corner]
			sum.tangent, sum.bitangent = sum.tangent.Add(tangent), sum.bitangent.Add(bitangent)
		}
	}
	return sums, nil
}

func (b basis) orthogonalTo(normal mgl32.Vec3) [4]float32 {
	normal = direction(normal)
	// A remainder is rounding error alone where the vector lies along the normal.
	across := func(v mgl32.Vec3) mgl32.Vec3 {
		if v = v.Sub(normal.Mul(normal.Dot(v))); v.LenSqr() < 1e-10 {
			return mgl32.Vec3{}
		}
		return direction(v)
	}
	tangent := across(direction(b.tangent))
	if tangent == (mgl32.Vec3{}) {
		tangent = cmp.Or(across(mgl32.Vec3{1, 0, 0}), across(mgl32.Vec3{0, 1, 0}))
	}
	if normal.Cross(tangent).Dot(b.bitangent) < 0 {
		return tangent.Vec4(-1)
	}
	return tangent.Vec4(1)
}

// direction scales v to length 1, or to 0 if it has no finite length.
func direction(v mgl32.Vec3) mgl32.Vec3 {
	// In float64, so that the squares neither overflow nor vanish.
	x, y, z := float64(v[0]), float64(v[1]), float64(v[2])
	length := math.Sqrt(x*x + y*y + z*z)
	if !(length > 0 && length <= math.MaxFloat64) {
		return mgl32.Vec3{}
	}
	return mgl32.Vec3{float32(x / length), float32(y / length), float32(z / length)}
}

// HasIndex32 tells the width of a triangle list's indices. They have 32 bits if the vertices
// need that, or if every other 16-bit word is 0, which would flatten every other triangle.
func HasIndex32(indices []byte, vertices int) bool {
	if vertices > math.MaxUint16+1 {
		return true
	}
	for i := 0; i+4 <= len(indices); i += 4 {
		if indices[i+2]|indices[i+3] != 0 {
			return false
		}
	}
	return len(indices) >= 12
}

func (v *Vertex) decode3(attribute Attribute, vertex []byte) mgl32.Vec3 {
	return mgl32.Vec4(v.elements[attribute].Decode(vertex)).Vec3()
}
