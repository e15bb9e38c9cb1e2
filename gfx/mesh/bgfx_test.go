package mesh_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/gfx/mesh/internal/meshopt/meshopttest"
	"github.com/luagfx/luagfx/layout"
)

var (
	bgfxBounds = make([]float32, 26)
	// The position is not first, as layouts in files may have it.
	bgfxLayout = new(layout.Builder).Add(layout.TexCoord0, 2, layout.Float).Add(layout.Position, 3, layout.Float).
			AddElement(layout.Element{Attribute: layout.Normal, Count: 4, Type: layout.Uint8, Normalized: true, AsInt: true}).MustBuild()
	bgfxVertices = pack(vec2{0, 0}, origin, "\x80\x80\xff\x00", vec2{1, 0}, unitX, "\x80\x80\xff\x00", vec2{0, 1}, unitY, "\x80\x80\xff\x00")
	plainChunks  = uncompressedChunks(bgfxLayout, 0, 1, 2)
)

func uncompressedChunks(vertexLayout *layout.Vertex, indices ...uint16) string {
	return pack("VB \x01", bgfxBounds, vertexLayout.AppendEncoded(nil), uint16(3), bgfxVertices, "IB \x00", uint32(len(indices)), indices)
}

func compressedChunks(version int) string {
	vertices := meshopttest.EncodeVertices([]byte(bgfxVertices), bgfxLayout.Stride(), version, rand.New(rand.NewPCG(1, 1)))
	indices := meshopttest.EncodeTriangles([]uint32{0, 1, 2})
	return pack("VBC\x00", bgfxBounds, bgfxLayout.AppendEncoded(nil), uint16(3), uint32(len(vertices)), vertices,
		"IBC\x01", uint32(3), uint32(len(indices)), indices)
}

func bgfxGroup(chunks string) string {
	return pack(chunks, "PRI\x00", uint16(4), "wood", uint16(1), uint16(3), "lid", []uint32{0, 3, 0, 3}, bgfxBounds)
}

func TestBGFXChunks(t *testing.T) {
	file := []byte(bgfxGroup(plainChunks) + bgfxGroup(compressedChunks(0)) + bgfxGroup(compressedChunks(1)))
	model, err := mesh.Decode("a.bin", file, mesh.Options{})
	require.NoError(t, err)
	require.Len(t, model.Parts, 3)
	for _, part := range model.Parts {
		assert.Equal(t, oneTriangle[:], positions(part))
		assert.Equal(t, []vec2{{0, 0}, {1, 0}, {0, 1}}, uvs(part))
		assert.True(t, part.PackedNormals())
		assert.Equal(t, "lid wood", part.Name+" "+part.Material.Name)
	}
	assert.True(t, isWithin(model.Parts[0].Vertices, file))
	assert.True(t, isWithin(model.Parts[0].Indices, file))
}

var bgfxWithoutNormals = bgfxGroup(uncompressedChunks(
	new(layout.Builder).Add(layout.TexCoord0, 2, layout.Float).Add(layout.Position, 3, layout.Float).Skip(4).MustBuild(), 0, 1, 2))

func TestBGFXMissingNormals(t *testing.T) {
	part := decode(t, "a.bin", bgfxWithoutNormals).Parts[0]
	assert.Equal(t, oneTriangle[:], positions(part))
	assert.Equal(t, facingZ, normals(part))
	assert.Equal(t, vec2{1, 0}, uvs(part)[1])
	assert.False(t, part.PackedNormals())
}

func TestBGFXErrors(t *testing.T) {
	for text, message := range map[string]string{
		"VSH\x0b":   `a.bin: byte 0: expected a vertex chunk of a bgfx mesh, not "VSH\v"`,
		"VB \x00":   "obsolete chunk",
		plainChunks: "a.bin: byte 226: the file ends early",
		bgfxGroup(uncompressedChunks(bgfxLayout, 0, 1, 3)):                         "a.bin: byte 212: index 3 is outside the 3 vertices",
		bgfxGroup(uncompressedChunks(bgfxLayout)):                                  "a primitive reaches past the indices",
		strings.Replace(bgfxGroup(compressedChunks(0)), "\x00\xa0", "\x00\xa7", 1): "unknown vertex codec 0xa7",
	} {
		_ = requireRefused(t, "a.bin", text, message)
	}
}
