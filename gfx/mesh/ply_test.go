package mesh_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
)

const (
	plyPositions      = "property float x\nproperty float y\nproperty float z\n"
	plyOneFace        = "element face 1\nproperty list uchar int vertex_indices\n"
	plyThreeVertices  = "ply\nformat ascii 1.0\nelement vertex 3\n" + plyPositions
	plyTriangleHeader = plyThreeVertices + plyOneFace + "end_header\n"
	plyCorners        = "0 0 0\n1 0 0\n0 1 0\n"

	plyLittle, plyBig = "binary_little_endian", "binary_big_endian"
)

const plyEverything = `ply
format ascii 1.0
comment a concave quad
obj_info scanner
element camera 1
property list uchar float view
element vertex 4
property double x
property double y
property double z
property float confidence
property uchar red
property uchar green
property uchar blue
property float s
property float t
element face 1
property list uchar int vertex_index
property int flags
end_header
2 0.5 0.5
0 0 0 1 255 0 0 0 0
2 1 0 1 0 255 0 1 0
4 0 0 1 0 0 255 1 0.25
2 4 0 1 255 0 0 0 1
4 0 1 2 3 7
`

const plyPainted = "ply\nformat ascii 1.0\ncomment TextureFile a b.png\ncomment TextureFile c.png\nelement vertex 3\n" + plyPositions +
	"element face 2\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\nproperty int texnumber\n" +
	"property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n" + plyCorners +
	"3 0 1 2 6 0 0 1 0 0 1 0 255 0 0\n3 2 1 0 6 1 1 1 1 0.5 0.25 1 0 0 255\n"

func binaryPLY(encoding string) string {
	order := map[string]binary.ByteOrder{plyLittle: binary.LittleEndian, plyBig: binary.BigEndian}[encoding]
	return packAs(order,
		"ply\nformat "+encoding+" 1.0\nelement vertex 3\n"+plyPositions+"property float nx\nproperty float ny\nproperty float nz\n",
		"property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n",
		"element face 1\nproperty list ushort uint vertex_indices\nend_header\n",
		origin, unitX, "\xff\x00\x00\xff", unitX, unitY, "\x00\xff\x00\xff", unitY, unitZ, "\x00\x00\xff\xff",
		uint16(3), []uint32{0, 1, 2})
}

func TestTextPLY(t *testing.T) {
	model := decode(t, "a.ply", plyEverything)
	assert.InDelta(t, 6, area(model), 1e-6)
	part := model.Parts[0]
	at := 0
	for at < part.IndexCount() && positions(part)[at] != (vec3{4, 0, 0}) {
		at++
	}
	assert.Equal(t, blue, colors(part)[at])
	assert.Equal(t, vec2{1, 0.75}, uvs(part)[at])
	assert.Equal(t, unitZ, normals(part)[at])
}

func TestBinaryPLY(t *testing.T) {
	for _, encoding := range []string{plyLittle, plyBig} {
		file := []byte(binaryPLY(encoding))
		model, err := mesh.Decode("a.ply", file, mesh.Options{})
		require.NoError(t, err)
		part := model.Parts[0]
		assert.Equal(t, oneTriangle[:], positions(part))
		assert.Equal(t, []vec3{unitX, unitY, unitZ}, normals(part))
		assert.Equal(t, []vec4{red, green, blue}, colors(part))
		assert.Equal(t, encoding == plyLittle, isWithin(part.Vertices, file))
	}
}

func TestBinaryPLYMayStartWithALineBreak(t *testing.T) {
	header := "ply\nformat " + plyLittle + " 1.0\nelement vertex 1\nproperty uchar x\nproperty char y\nproperty uchar z\nend_header\n"
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		model := decode(t, "a.ply", strings.ReplaceAll(header, "\n", lineEnd)+"\n\xff ")
		assert.Equal(t, []vec3{{10, -1, 32}}, positions(model.Parts[0]), "%q", lineEnd)
	}
}

func TestPLYPointCloud(t *testing.T) {
	header := plyThreeVertices + "property float red\nproperty float green\nproperty float blue\nelement face 0\nend_header\n"
	for _, full := range []string{"1", "255"} {
		model := decode(t, "a.ply", header+"0 0 0 "+full+" 0 0\nnan nan nan 0 0 0\n0 0 1 0 0 "+full)
		assert.Equal(t, 2, model.Points)
		assert.Equal(t, []vec3{origin, unitZ}, positions(model.Parts[0]))
		assert.Equal(t, []vec4{red, blue}, colors(model.Parts[0]))
		assert.Equal(t, []string{"a.ply: left out: triangles, lines or points with a position that is not finite (1)"}, model.Warnings)
	}
}

func TestPLYFaceColorsAndTextures(t *testing.T) {
	model := load(t, "a.ply", map[string]string{"a.ply": plyPainted, "a b.png": "first", "c.png": "second"})
	require.Len(t, model.Parts, 2)
	assert.Equal(t, []vec2{{0, 1}, {1, 1}, {0, 0}}, uvs(model.Parts[0]))
	assert.Equal(t, []vec4{red, red, red}, colors(model.Parts[0]))
	assert.Equal(t, []vec3{unitY, unitX, origin}, positions(model.Parts[1]))
	assert.Equal(t, vec2{0.5, 0.75}, uvs(model.Parts[1])[2])
	assert.Equal(t, "second", string(model.Parts[1].Material.Texture.Image.Data))
}

const plyStrips = "ply\nformat ascii 1.0\nelement vertex 4\n" + plyPositions +
	"element tristrips 1\nproperty list int int vertex_indices\nend_header\n" + plyCorners + "1 1 0\n8 0 1 2 3 -1 0 1 2\n"

func TestPLYStrips(t *testing.T) {
	assert.Equal(t, []triangle{oneTriangle, {unitY, unitX, {1, 1, 0}}, oneTriangle}, triangles(decode(t, "a.ply", plyStrips)))
}

func TestPLYErrors(t *testing.T) {
	whole := plyTriangleHeader + plyCorners + "3 0 1 2\n"
	change := func(old, replacement string) string { return strings.Replace(whole, old, replacement, 1) }
	for text, message := range map[string]string{
		change("ply", "plywood"):                 `a.ply:1: a PLY file starts with "ply"`,
		change("ascii", "ebcdic"):                `a.ply:2: unknown format "ebcdic"`,
		change("vertex 3", "vertex 99999999999"): `a.ply:3: the file ends early: the 27 bytes that are left cannot hold 99999999999 "vertex"`,
		change("vertex 3", "vertex -3"):          `"-3" is not a count`,
		change("float z", "quad z"):              `a.ply:6: unknown property type "quad"`,
		change("float z", "float w"):             "with x, y and z",
		change("1 0 0", "1 0"):                   "a.ply:11: vertex 2 of 3: a number is missing",
		change("1 0 0", "1 0 0 0"):               "a.ply:11: vertex 2 of 3: the line has more numbers",
		change("1 0 0", "inf 0 0"):               "not a finite number",
		change("3 0 1 2", "3 0 1 3"):             "a.ply:13: index 3 is outside the 3 vertices",
		change("3 0 1 2", "2 0 1"):               "at least 3 corners",
		change("3 0 1 2", "1e30 0 1"):            "the file ends early",
		whole + "3 2 1 0":                        "a.ply:14: the file has more data than its header counts",
		binaryPLY(plyBig) + "more":               "a.ply: byte 401: the file has more data",
	} {
		_ = requireRefused(t, "a.ply", text, message)
	}
}
