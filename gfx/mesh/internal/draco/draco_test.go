package draco

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// samples has, for each file in testdata, the start of the SHA-256 of what
// draco3d 1.5 decodes: the indices in 32 bits, then each attribute. The files are
// small generated meshes, with holes, seams and handles, that draco3d compressed.
var samples = map[string]string{
	"torus-level0":    "93261200ee54ac24",
	"torus-level3":    "566adb246bf0c1ab",
	"torus-level5":    "6929bbb7a62b1841",
	"torus-level7":    "6929bbb7a62b1841",
	"torus-level10":   "6929bbb7a62b1841",
	"valence":         "ee43ddddb8668943",
	"positions-alone": "7c9e190c5b57c7e0",
	"non-manifold":    "82ca42a6bc3c8d35",
	"every-type":      "d0bafc90b8147682",
	"cube":            "cc39f2dff3eb6c27",
}

func sample(t testing.TB, name string) []byte {
	t.Helper()
	stream, err := os.ReadFile("testdata/" + name + ".drc")
	require.NoError(t, err)
	return stream
}

var errTooLarge = errors.New("too large")

func decodeWithin(stream []byte, limit int) (*Mesh, error) {
	return Decode(stream, func(bytes int) error {
		if limit -= bytes; limit < 0 {
			return errTooLarge
		}
		return nil
	})
}

func decode(t *testing.T, stream []byte) *Mesh {
	t.Helper()
	mesh, err := decodeWithin(stream, 64<<20)
	require.NoError(t, err)
	return mesh
}

func TestSamplesDecodeBitForBitAsGooglesDecoderHasThem(t *testing.T) {
	for name, want := range samples {
		mesh := decode(t, sample(t, name))
		all, err := binary.Append(nil, binary.LittleEndian, mesh.Indices)
		require.NoError(t, err)
		for _, a := range mesh.Attributes {
			all = append(all, a.Data...)
		}
		assert.Equal(t, want, fmt.Sprintf("%.8x", sha256.Sum256(all)), name)
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	for name := range samples {
		stream := sample(t, name)
		for size := range stream {
			if _, err := decodeWithin(stream[:size], 1<<20); err == nil {
				t.Fatalf("%d of the %d bytes of %s decode", size, len(stream), name)
			}
		}
	}
}

func TestAnyRefusalOfMemoryEndsTheDecoding(t *testing.T) {
	for name := range samples {
		for allowed := 0; ; allowed++ {
			calls := 0
			_, err := Decode(sample(t, name), func(int) error {
				if calls++; calls > allowed {
					return errTooLarge
				}
				return nil
			})
			if calls <= allowed {
				require.NoError(t, err)
				break
			}
			require.ErrorIs(t, err, errTooLarge, name)
			require.Equal(t, allowed+1, calls, name)
		}
	}
}

func TestRefusals(t *testing.T) {
	const huge = 1 << 28
	for want, stream := range map[string]*writer{
		`does not start with "DRACO"`:      {bytes: []byte("glTF and more")},
		"Draco data with version 1.1":      {bytes: []byte("DRACO\x01\x01\x01\x01\x00\x00")},
		"a point cloud in a k-d tree":      header(0, 1),
		"no method 2 for geometry":         header(1, 2),
		"Edgebreaker coding 1":             header(1, 1).put(1).varints(3, 1, 0, 1, 0, 0),
		"index 3 is outside the 3 points":  header(1, 0).varints(1, 3).put(1, 0, 1, 3),
		"claims 805306368 indices":         header(1, 0).varints(huge, 3).put(1, 0, 1, 2),
		"claims 268435456 steps":           header(1, 1).put(0).varints(3, huge, 0, huge, 0, 0).block([]byte{7}),
		"too large":                        header(1, 0).varints(huge, 3).put(0).direct([]uint32{0}, 1),
		"do not add up to one":             header(1, 0).varints(1, 3).put(0, 1, 1, 1, 4),
		"needs Edgebreaker's connectivity": header(0, 0).fixed(4, 1).put(1, 1, 0, byte(Uint8), 1, 0, 0, 1, 1, 1, 0, 1, 0),
	} {
		_, err := decodeWithin(stream.bytes, 1<<20)
		assert.ErrorContains(t, err, want)
	}
}

func TestIndexListsRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for points, size := range map[int]int{255: 1, 256: 2, 1<<16 - 1: 2, 1 << 16: 0, 1<<21 - 1: 0, 1 << 21: 4} {
		plain := header(1, 0).varints(20, points).put(1)
		var want []int32
		var steps []uint32
		for last := 0; len(want) < 60; {
			index := random.IntN(points)
			if plain.fixed(size, uint32(index)); size == 0 {
				plain.varints(index)
			}
			step := uint32(2 * (index - last))
			if index < last {
				step = 1 - step
			}
			want, steps, last = append(want, int32(index)), append(steps, step), index
		}
		assert.Equal(t, want, decode(t, plain.put(0).bytes).Indices)
		assert.Equal(t, want, decode(t, header(1, 0).varints(20, points).put(0).tagged(steps, 1).put(0).bytes).Indices)
	}
}

func TestIntegersRoundTripInEveryCoding(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for round := range 300 {
		points, components, width := 1+random.IntN(200), 1+random.IntN(5), 1+random.IntN(32)
		if round%3 == 0 {
			width = 1 + width/2
		}
		var want []byte
		var folded []uint32
		for range points * components {
			value := int32(random.Uint32()) >> (32 - width)
			want, folded = binary.LittleEndian.AppendUint32(want, uint32(value)), append(folded, uint32(value<<1^value>>31))
		}
		w := header(0, 0).fixed(4, uint32(points)).put(1, 1, 4, byte(Int32), byte(components), 0, 7, byte(integers), 0xfe)
		switch size := (width + 7) / 8; round % 3 {
		case 0:
			w.put(1).direct(folded, byte(1+random.IntN(18)))
		case 1:
			w.put(1).tagged(folded, components)
		default:
			w.put(0, byte(size)).fixed(size, folded...)
		}
		require.Equal(t, &Mesh{Points: points, Attributes: []Attribute{{ID: 7, Type: Int32, Components: components, Data: want}}},
			decode(t, w.bytes))
	}
}

// Steps at random make an error, or a surface that uses just the vertices they add.
func TestRandomStepsMakeSurfaces(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	surfaces := 0
	for range 20000 {
		code, steps, vertices := []bool{true, true, true}, 1+random.IntN(12), 3
		patches := 1
		for range steps - 1 {
			s := step(random.IntN(5))
			if code = append(code, s != closeFan); s != closeFan {
				code = append(code, (s-1)&1 != 0, (s-1)&2 != 0)
			}
			vertices += [...]int{bridge: -1, growLeft: 1, growRight: 1, startPatch: 3}[s]
			patches += [...]int{bridge: -1, startPatch: 1}[s]
		}
		w := header(1, 1).put(0).varints(max(vertices, 0), steps, 0, steps, steps, 0).block(packBits(code))
		mesh, err := decodeWithin(w.flags(make([]bool, steps)).put(0).bytes, 1<<20)
		if err != nil {
			continue
		}
		surfaces++
		require.Equal(t, vertices, mesh.Points)
		require.Positive(t, patches)
		used := slices.Compact(slices.Sorted(slices.Values(mesh.Indices)))
		require.Len(t, used, vertices)
		require.EqualValues(t, vertices-1, used[len(used)-1])
	}
	assert.Greater(t, surfaces, 2000)
}

func TestSquareRootRoundsDown(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 10000 {
		root := 1 + random.Uint64N(math.MaxUint32)>>random.IntN(32)
		require.Equal(t, [3]int64{int64(root) - 1, int64(root), int64(root)},
			[3]int64{squareRoot(root*root - 1), squareRoot(root * root), squareRoot(root*root + 2*root)})
	}
}

func requireMeshOrError(t *testing.T, stream []byte) {
	mesh, err := decodeWithin(stream, 8<<20)
	if err != nil {
		return
	}
	for _, index := range mesh.Indices {
		if index < 0 || int(index) >= mesh.Points {
			t.Fatalf("index %d of %d points", index, mesh.Points)
		}
	}
	for _, a := range mesh.Attributes {
		if len(a.Data) != mesh.Points*a.Components*typeSizes[a.Type] {
			t.Fatalf("attribute %d has %d bytes for %d points", a.ID, len(a.Data), mesh.Points)
		}
	}
}

func TestDamageGivesAMeshOrAnError(t *testing.T) {
	for name := range samples {
		random, stream := rand.New(rand.NewPCG(5, 5)), sample(t, name)
		for range 1500 {
			damaged := slices.Clone(stream)
			for range 1 + random.IntN(3) {
				// The connectivity, which is the subtler part, comes first.
				damaged[random.IntN(1+random.IntN(len(stream)))] ^= 1 << random.IntN(8)
			}
			requireMeshOrError(t, damaged)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for name := range samples {
		f.Add(sample(f, name))
	}
	f.Fuzz(requireMeshOrError)
}
