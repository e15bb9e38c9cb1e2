package layout

import (
	"errors"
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
// handedness, 1 or −1; a vertex with no tangent direction gets zeros.
//
// On an error nothing is written.
func ComputeTangents(vertices []byte, layout *Vertex, indices []byte, index32 bool) error {
	output, found := layout.Element(Tangent)
	if !found {
		return errors.New("vertex layout has no TANGENT")
	}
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
		output.Encode(vertex, sum.orthogonalTo(layout.decode3(Normal, vertex)))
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
	tangent := b.tangent.Sub(normal.Mul(normal.Dot(b.tangent)))
	// In float64, so that the squares neither overflow nor vanish.
	x, y, z := float64(tangent[0]), float64(tangent[1]), float64(tangent[2])
	length := math.Sqrt(x*x + y*y + z*z)
	if length == 0 || math.IsNaN(length) || math.IsInf(length, 0) {
		return [4]float32{}
	}
	handedness := float32(1)
	if normal.Cross(b.tangent).Dot(b.bitangent) < 0 {
		handedness = -1
	}
	return [4]float32{float32(x / length), float32(y / length), float32(z / length), handedness}
}

func (v *Vertex) decode3(attribute Attribute, vertex []byte) mgl32.Vec3 {
	return mgl32.Vec4(v.elements[attribute].Decode(vertex)).Vec3()
}
