package meshopt_test

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh/internal/meshopt"
	"github.com/luagfx/luagfx/gfx/mesh/internal/meshopt/meshopttest"
)

func pack(t *testing.T, values any) []byte {
	t.Helper()
	data, err := binary.Append(nil, binary.LittleEndian, values)
	require.NoError(t, err)
	return data
}

// driftingVertices change in ways that suit each width of delta.
func driftingVertices(random *rand.Rand, count, stride int) []byte {
	vertices := make([]byte, count*stride)
	for i := range vertices {
		if i < stride {
			vertices[i] = byte(random.Uint32())
		} else {
			vertices[i] = vertices[i-stride] + byte(random.IntN(1<<(i%stride%9)))
		}
	}
	return vertices
}

func TestVerticesRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for version := range 2 {
		for _, stride := range []int{4, 12, 36, 256} {
			for _, count := range []int{1, 15, 16, 17, 256, 700} {
				vertices := driftingVertices(random, count, stride)
				decoded, err := meshopt.DecodeVertices(meshopttest.EncodeVertices(vertices, stride, version, random), count, stride)
				require.NoError(t, err)
				require.True(t, slices.Equal(vertices, decoded), "version %d, %d × %d bytes", version, count, stride)
			}
		}
	}
}

func TestVertexGroupWithEscapes(t *testing.T) {
	stream := slices.Concat(
		[]byte{0xa0, 2, 0x24, 0xf1, 0, 0, 0, 0, 0, 0, 200}, // +1, +2, the escaped +100, -1
		[]byte{0, 0, 0}, make([]byte, 28), []byte{10, 20, 30, 40})
	decoded, err := meshopt.DecodeVertices(stream, 4, 4)
	require.NoError(t, err)
	assert.Equal(t, []byte{11, 20, 30, 40, 13, 20, 30, 40, 113, 20, 30, 40, 112, 20, 30, 40}, decoded)
}

var everyTriangleCode = slices.Concat(
	[]byte{0xe1, 0xf0, 0x00, 0x12, 0x0f, 0x0e, 0x0d, 0xf1, 0xff, 0xfe},
	[]byte{200, 1, 0x1f, 3, 20, 0x00},
	[]byte{0x00, 0x20}, make([]byte, 14))

func TestEveryTriangleCode(t *testing.T) {
	decoded, err := meshopt.DecodeTriangles(everyTriangleCode, 27, 2)
	require.NoError(t, err)
	assert.Equal(t, pack(t, []uint16{
		0, 1, 2, // three unused vertices
		0, 2, 3, // the newest edge, and an unused vertex
		3, 2, 1, // an older edge, and a recent vertex
		3, 1, 100, // an explicit vertex
		3, 100, 101, // one above it
		3, 101, 100, // one below that
		4, 101, 5, // from the table
		98, 5, 108, // explicit, recent, explicit
		0, 1, 2, // a restart
	}), decoded)
}

func TestIndicesRoundTrip(t *testing.T) {
	indices := []uint32{0, 70000, 3, 1 << 28, 9, 9}
	decoded, err := meshopt.DecodeSequence(meshopttest.EncodeSequence(indices), len(indices), 4)
	require.NoError(t, err)
	assert.Equal(t, pack(t, indices), decoded)
	decoded, err = meshopt.DecodeTriangles(meshopttest.EncodeTriangles(indices), len(indices), 4)
	require.NoError(t, err)
	assert.Equal(t, pack(t, indices), decoded)
}

func TestDamagedStreams(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	vertices := meshopttest.EncodeVertices(driftingVertices(random, 40, 8), 8, 0, random)
	for size := range vertices {
		_, err := meshopt.DecodeVertices(vertices[:size], 40, 8)
		require.ErrorContains(t, err, "ends early")
	}
	_, err := meshopt.DecodeVertices(append(vertices, 0), 40, 8)
	assert.ErrorContains(t, err, "goes on after")
	_, err = meshopt.DecodeVertices(vertices, 1<<40, 8)
	assert.ErrorContains(t, err, "ends early")
	_, err = meshopt.DecodeVertices([]byte{0xa2}, 1, 4)
	assert.ErrorContains(t, err, "unknown vertex codec 0xa2")
	_, err = meshopt.DecodeTriangles(append([]byte{0xe1, 0x00}, make([]byte, 16)...), 3, 2)
	assert.ErrorContains(t, err, "before the first")
	_, err = meshopt.DecodeSequence([]byte{0xd1, 0x80, 0x80, 0x80, 0x80, 0x80, 0, 0, 0, 0}, 1, 4)
	assert.ErrorContains(t, err, "more than 5 bytes")
}

func TestFilters(t *testing.T) {
	for _, test := range []struct {
		filter      string
		stride      int
		input, want any
	}{
		{"OCTAHEDRAL", 4, []int8{0, 0, 127, 5, 127, 127, 127, -1, -7, 0, 7, 0}, []int8{0, 0, 127, 5, 0, 0, -127, -1, -127, 0, 0, 0}},
		{"OCTAHEDRAL", 8, []int16{3, -4, 7, 1}, []int16{19660, -26214, 0, 1}},
		{"QUATERNION", 8, []int16{0, 0, 0, 2047, 2047, 0, 0, 2044}, []int16{0, 0, 0, 32767, 23170, 23170, 0, 0}},
		{"EXPONENTIAL", 8, []uint32{0xff000003, 0x02ffffff}, []float32{1.5, -4}},
		{"COLOR", 4, []uint8{100, 20, 0xf6, 0xff, 5, 0, 0, 0x0c}, []uint8{130, 90, 90, 255, 85, 85, 85, 136}},
		{"COLOR", 8, []uint16{1023, 0, 0, 512}, []uint16{65535, 65535, 65535, 0}},
	} {
		data := pack(t, test.input)
		require.NoError(t, meshopt.Unfilter(test.filter, data, test.stride))
		assert.Equal(t, pack(t, test.want), data, test.filter)
	}
	assert.ErrorContains(t, meshopt.Unfilter("QUATERNION", nil, 4), "cannot have elements of 4 bytes")
	assert.ErrorContains(t, meshopt.Unfilter("BLUR", nil, 4), `unknown compression filter "BLUR"`)
}

func FuzzDecode(f *testing.F) {
	random := rand.New(rand.NewPCG(5, 6))
	for version := range 2 {
		f.Add(meshopttest.EncodeVertices(driftingVertices(random, 20, 8), 8, version, random), uint16(20), uint16(8))
	}
	f.Add(everyTriangleCode, uint16(27), uint16(2))
	f.Add(meshopttest.EncodeSequence([]uint32{5, 900, 2}), uint16(3), uint16(4))
	decoders := []func([]byte, int, int) ([]byte, error){meshopt.DecodeVertices, meshopt.DecodeTriangles, meshopt.DecodeSequence}
	f.Fuzz(func(t *testing.T, stream []byte, count, size uint16) {
		for _, decode := range decoders {
			decoded, err := decode(stream, int(count), int(size))
			if err != nil {
				continue
			}
			require.Equal(t, int(count)*int(size), len(decoded))
			for _, filter := range []string{"OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"} {
				err := meshopt.Unfilter(filter, slices.Clone(decoded), int(size))
				require.True(t, err == nil || size != 8, filter)
			}
		}
	})
}
