package mesh_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/gfx/mesh/internal/meshopt/meshopttest"
)

const normalized = `,"normalized":true`

// gltfEverything has interleaved vertices, a textured material and two nodes.
func gltfEverything() *gltfFile {
	g := newGLTF()
	// The view stops short of the last vertex's padding.
	view := g.view(pack(
		unitZ, origin, "\xff\x00\x00\xff", vec2{0, 0}, "pad.",
		unitZ, unitX, "\x00\xff\x00\xff", vec2{1, 0}, "pad.",
		unitZ, unitY, "\x00\x00\xff\xff", vec2{0, 0.25}), `,"byteStride":40`)
	g.mesh(`"attributes":{"NORMAL":%d,"POSITION":%d,"COLOR_0":%d,"TEXCOORD_0":%d},"indices":%d,"material":0`,
		g.accessor(view, "VEC3", gltfFloat, 3, ""), g.accessor(view, "VEC3", gltfFloat, 3, `,"byteOffset":12.0`),
		g.accessor(view, "VEC4", gltfUnsignedByte, 3, `,"byteOffset":24`+normalized),
		g.accessor(view, "VEC2", gltfFloat, 3, `,"byteOffset":28`), g.indices(0, 1, 2))
	g.add("images", `{"bufferView":%d}`, g.view("picture", ""))
	return g.with("samplers", `{"wrapS":33071,"wrapT":33648,"magFilter":9728}`).with("textures", `{"source":0,"sampler":0}`).
		with("materials", `{"name":"leaf","alphaMode":"MASK","alphaCutoff":0.25,"doubleSided":true,`+
			`"pbrMetallicRoughness":{"baseColorFactor":[1,0.5,0.25,0.75],"baseColorTexture":{"index":0}}}`).
		with("nodes", `{"name":"top","mesh":0,"children":[1]}`, `{"mesh":0,"scale":[-1,1,1]}`).with("scenes", `{"nodes":[0]}`)
}

func TestGLTFInterleavedVerticesAreNotCopied(t *testing.T) {
	file := []byte(gltfEverything().binary())
	model, err := mesh.Decode("a.glb", file, mesh.Options{})
	require.NoError(t, err)
	part := model.Parts[0]
	assert.True(t, isWithin(part.Vertices, file))
	block, offset := model.Storage(part.Indices)
	assert.True(t, isWithin(block, file) && len(block) == len(file))
	assert.Same(t, &file[offset], &part.Indices[0])
	assert.Equal(t, oneTriangle[:], positions(part))
	assert.Equal(t, facingZ, normals(part))
	assert.Equal(t, []vec4{red, green, blue}, colors(part))
	assert.Equal(t, []vec2{{0, 0}, {1, 0}, {0, 0.25}}, uvs(part))
	assert.Equal(t, model.Parts, decode(t, "a.gltf", gltfEverything().text()).Parts)
}

func TestGLTFMaterial(t *testing.T) {
	model := decode(t, "a.glb", gltfEverything().binary())
	assert.True(t, model.LinearColors)
	assert.Equal(t, &mesh.Material{
		Name: "leaf", Color: vec4{1, 0.5, 0.25, 0.75}, AlphaMode: mesh.Mask, AlphaCutoff: 0.25, DoubleSided: true,
		Metallic: 1, Roughness: 1, Specular: vec3{0.04, 0.04, 0.04}, NormalScale: 1, OcclusionStrength: 1,
		Texture: &mesh.Texture{
			Image: &mesh.Image{Name: "image 0", Data: []byte("picture")}, WrapU: mesh.Clamp, WrapV: mesh.Mirror, Nearest: true,
		},
	}, model.Parts[0].Material)
}

func TestGLTFExternalFiles(t *testing.T) {
	g := gltfEverything()
	g.arrays["images"][0] = `{"uri":"maps/50% grey.png"}`
	files := map[string]string{"a.gltf": g.document(`,"uri":"caf%C3%A9%20data.bin"`), "café data.bin": g.buffer}
	model := load(t, "a.gltf", files)
	assert.Equal(t, oneTriangle[:], positions(model.Parts[0]))
	require.Len(t, model.Warnings, 1)
	assert.Contains(t, model.Warnings[0], `texture "maps/50% grey.png" is left out`)

	files["maps/50% grey.png"] = "grey"
	assert.Equal(t, "grey", string(load(t, "a.gltf", files).Parts[0].Material.Texture.Image.Data))
}

// quantizedGLTF is what gltfpack writes: small integers, undone by transforms.
func quantizedGLTF() *gltfFile {
	g := newGLTF()
	return g.mesh(`"attributes":{"POSITION":%d,"NORMAL":%d,"TEXCOORD_1":%d,"COLOR_0":%d},"indices":%d,"material":0`,
		g.accessor(g.view(pack([]uint16{0, 0, 0, 9, 4, 0, 0, 9, 0, 4, 0}), `,"byteStride":8`), "VEC3", gltfUnsignedShort, 3, ""),
		g.accessor(g.view(pack([]int8{0, 0, 127, 0, -128, 0, 0, 0, 0, 127, 0, 0}), `,"byteStride":4`), "VEC3", gltfByte, 3, normalized),
		g.accessor(g.view(pack([]uint16{0, 0, 65535, 0, 0, 65535}), ""), "VEC2", gltfUnsignedShort, 3, normalized),
		g.vectors(unitX, unitY, unitZ),
		g.accessor(g.view("\x00\x01\x02", ""), "SCALAR", gltfUnsignedByte, 3, "")).
		with("nodes", `{"mesh":0,"scale":[0.25,0.25,0.25]}`).with("extensionsRequired", `"KHR_mesh_quantization"`).
		with("images", `{"uri":"data:image/png,x"}`).with("textures", `{"source":0}`).
		with("materials", `{"pbrMetallicRoughness":{"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":`+
			`{"texCoord":1,"offset":[1,1],"scale":[2,3],"rotation":1.5707963267948966}}}}}`)
}

func TestGLTFQuantization(t *testing.T) {
	model := decode(t, "a.glb", quantizedGLTF().binary())
	assert.Equal(t, []triangle{oneTriangle}, triangles(model))
	assert.Equal(t, []vec3{unitZ, {-1, 0, 0}, unitY}, normals(model.Parts[0]))
	assert.Equal(t, []vec2{{1, 1}, {1, -1}, {4, 1}}, uvs(model.Parts[0]))
	assert.Equal(t, []vec4{red, green, blue}, colors(model.Parts[0]))
}

func compressedGLTF(extension string, version int, indexMode string) *gltfFile {
	g, random := newGLTF(), rand.New(rand.NewPCG(1, 1))
	view := func(stream []byte, stride int, mode, filter string) int {
		return g.add("bufferViews", `{"buffer":1,"byteLength":%d,"byteStride":%d,"extensions":{%q:{%s,"byteStride":%[2]d,"count":3,"mode":%[5]q,"filter":%q}}}`,
			3*stride, stride, extension, g.store(string(stream)), mode, filter)
	}
	attribute := func(data string, filter string) int {
		return view(meshopttest.EncodeVertices([]byte(data), len(data)/3, version, random), len(data)/3, "ATTRIBUTES", filter)
	}
	encodeIndices := map[string]func([]uint32) []byte{"TRIANGLES": meshopttest.EncodeTriangles, "INDICES": meshopttest.EncodeSequence}
	const one = 0xfe000004 // 4 × 2⁻²
	return g.mesh(`"attributes":{"POSITION":%d,"NORMAL":%d},"indices":%d`,
		g.accessor(attribute(pack([]uint32{0, one, 0, one, 0, 0, 0, 0, 0}), "EXPONENTIAL"), "VEC3", gltfFloat, 3, ""),
		g.accessor(attribute(strings.Repeat("\x00\x00\x0f\x00", 3), "OCTAHEDRAL"), "VEC3", gltfByte, 3, normalized),
		g.accessor(view(encodeIndices[indexMode]([]uint32{2, 1, 0}), 2, indexMode, "NONE"), "SCALAR", gltfUnsignedShort, 3, "")).
		with("extensionsRequired", `"`+extension+`"`)
}

func TestGLTFMeshopt(t *testing.T) {
	for _, g := range []*gltfFile{compressedGLTF("EXT_meshopt_compression", 0, "TRIANGLES"), compressedGLTF("KHR_meshopt_compression", 1, "INDICES")} {
		part := decode(t, "a.glb", g.binary()).Parts[0]
		assert.Equal(t, oneTriangle[:], positions(part))
		assert.Equal(t, facingZ, normals(part))
	}
}

func sparseGLTF(withBase bool) *gltfFile {
	g, base := newGLTF(), ""
	if withBase {
		base = fmt.Sprintf(`"bufferView":%d,`, g.view(pack(origin, unitZ, unitZ), ""))
	}
	return g.mesh(`"attributes":{"POSITION":%d}`, g.add("accessors",
		`{%s"type":"VEC3","componentType":5126,"count":3,"sparse":{"count":2,"indices":{"bufferView":%d,"componentType":5121},"values":{"bufferView":%d}}}`,
		base, g.view("\x01\x02", ""), g.view(pack(unitX, unitY), "")))
}

func TestGLTFSparseAccessors(t *testing.T) {
	for _, withBase := range []bool{false, true} {
		text := sparseGLTF(withBase).binary()
		file := []byte(text)
		model, err := mesh.Decode("a.glb", file, mesh.Options{})
		require.NoError(t, err)
		assert.Equal(t, oneTriangle[:], positions(model.Parts[0]))
		assert.Equal(t, text, string(file), "the input is unchanged")
	}
}

func TestGLTFModes(t *testing.T) {
	corners := []vec3{origin, unitX, unitY, {1, 1, 0}}
	for mode, order := range map[int][]int{
		0: {0, 1, 2, 3}, 1: {0, 1, 2, 3}, 2: {0, 1, 1, 2, 2, 3, 3, 0}, 3: {0, 1, 1, 2, 2, 3}, 5: {0, 1, 2, 1, 3, 2}, 6: {1, 2, 0, 2, 3, 0},
	} {
		want := convert(order, func(i int) vec3 { return corners[i] })
		plain, indexed := newGLTF(), newGLTF()
		plain.mesh(`"attributes":{"POSITION":%d},"mode":%d`, plain.vectors(corners...), mode)
		indexed.mesh(`"attributes":{"POSITION":%d},"mode":%d,"indices":%d`,
			indexed.vectors(corners[3], corners[2], corners[1], corners[0]), mode, indexed.indices(3, 2, 1, 0))
		for _, g := range []*gltfFile{plain, indexed} {
			assert.Equal(t, want, positions(decode(t, "a.glb", g.binary()).Parts[0]), "mode %d", mode)
		}
	}
}

func TestGLTFMissingNormalsAreFlat(t *testing.T) {
	g := newGLTF()
	g.mesh(`"attributes":{"POSITION":%d,"COLOR_0":%d},"indices":%d`,
		g.vectors(origin, unitX, unitY, unitZ), g.vectors(unitX, unitY, unitZ, unitX), g.indices(0, 1, 2, 0, 2, 3))
	part := decode(t, "a.glb", g.binary()).Parts[0]
	assert.Equal(t, []vec3{unitZ, unitZ, unitZ, unitX, unitX, unitX}, normals(part))
	assert.Equal(t, []vec4{red, green, blue, red, blue, red}, colors(part))
}

func TestGLTFNodeTree(t *testing.T) {
	g := triangleGLTF().with("scenes", `{"nodes":[3]}`, `{"nodes":[0]}`).with("nodes",
		`{"matrix":[1,0,0,0, 0,1,0,0, 0,0,1,0, 10,0,0,1],"children":[1,2]}`,
		`{"name":"turned","mesh":0,"translation":[0,0,5],"rotation":[0,0,0.70710678,0.70710678],"scale":[2,1,1]}`,
		`{"mesh":0,"scale":[1,-1,1]}`, `{"mesh":0,"translation":[99,99,99]}`)
	model := decode(t, "a.gltf", strings.Replace(g.text(), "{", `{"scene":1,`, 1))
	require.Equal(t, 2, model.Triangles)
	requireNear(t, []vec3{{9, 0, 5}, {10, 0, 5}, {10, 2, 5}}, triangles(model)[0][:])
	requireNear(t, []vec3{{9, -1, 0}, {11, 2, 5}}, []vec3{narrow(model.Bounds.Min), narrow(model.Bounds.Max)})
	assert.Equal(t, "turned", model.Parts[0].Name)
	assert.Same(t, model.Parts[0].Geometry, model.Parts[1].Geometry)
	assert.False(t, model.Parts[0].Mirrored())
	assert.True(t, model.Parts[1].Mirrored())
}

func TestGLTFBoundsFollowRotatedVertices(t *testing.T) {
	model := decode(t, "a.glb", triangleGLTF().with("nodes", `{"mesh":0,"rotation":[0,0,0.38268343,0.92387953]}`).binary())
	assert.InDelta(t, 0.70711, model.Bounds.Max.Y(), 1e-5, "the rotated box would reach 1.414")
}

func instancedGLTF() *gltfFile {
	g := triangleGLTF()
	g.add("nodes", `{"mesh":0,"translation":[0,0,1],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":%d,"SCALE":%d}}}}`,
		g.vectors(origin, vec3{5, 0, 0}), g.vectors(vec3{1, 1, 1}, vec3{2, 2, 2}))
	return g
}

func TestGLTFInstancing(t *testing.T) {
	assert.Equal(t, []triangle{{{0, 0, 1}, {1, 0, 1}, {0, 1, 1}}, {{5, 0, 1}, {7, 0, 1}, {5, 2, 1}}},
		triangles(decode(t, "a.glb", instancedGLTF().binary())))
}

func skinnedGLTF() *gltfFile {
	g := newGLTF()
	g.mesh(`"attributes":{"POSITION":%d,"NORMAL":%d,"JOINTS_0":%d,"WEIGHTS_0":%d},"targets":[{"POSITION":1}]`,
		g.vectors(oneTriangle[:]...), g.vectors(facingZ...),
		g.accessor(g.view(pack([]uint8{0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0}), ""), "VEC4", gltfUnsignedByte, 3, ""),
		g.accessor(g.view(pack(vec4{1}, vec4{1}, vec4{0.5, 0.5}), ""), "VEC4", gltfFloat, 3, ""))
	unbind := func(x float32) []float32 { return []float32{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, 0, 0, 1} }
	g.add("skins", `{"joints":[1,2],"inverseBindMatrices":%d}`, g.accessor(g.view(pack(unbind(0), unbind(1)), ""), "MAT4", gltfFloat, 2, ""))
	return g.with("nodes", `{"mesh":0,"skin":0,"translation":[99,0,0]}`,
		`{"children":[2],"rotation":[-0.70710678,0,0,0.70710678]}`, `{"translation":[3,0,0]}`)
}

func TestGLTFSkinsRestAtTheirJoints(t *testing.T) {
	model := decode(t, "a.glb", skinnedGLTF().binary())
	requireNear(t, []vec3{origin, {3, 0, 0}, {1, 0, -1}}, triangles(model)[0][:])
	requireNear(t, []vec3{unitY, unitY, unitY}, normals(model.Parts[0]))
}

func TestGLTFMirroredSkinsKeepTheirFrontFaces(t *testing.T) {
	model := decode(t, "a.glb", skinnedGLTF().with("nodes", `{"children":[0,1],"scale":[1,1,-1]}`).binary())
	requireNear(t, []vec3{origin, {3, 0, 0}, {1, 0, 1}}, triangles(model)[0][:])
	part := model.Parts[0]
	assert.True(t, part.Mirrored())
	requireNear(t, []vec3{unitY}, []vec3{narrow(part.Transform.Mat3().Mul3x1(widen(normals(part)[0])))})
}

func TestGLTFErrors(t *testing.T) {
	change := func(old, replacement string) string {
		text := gltfEverything().text()
		require.Contains(t, text, old)
		return strings.Replace(text, old, replacement, 1)
	}
	badIndex := triangleGLTF()
	badIndex.mesh(`"attributes":{"POSITION":0},"indices":%d`, badIndex.indices(0, 1, 3))
	for text, message := range map[string]string{
		change(`"scenes"`, `scenes`):                                         "a.gltf:17: not valid glTF JSON",
		change(`"2.0"`, `"1.0"`):                                             `a.gltf:1: asset: glTF version "1.0" is not supported`,
		change(`"leaf"`, `7`):                                                `cannot be a JSON number`,
		change(`"count":3,"byteOffset":28`, `"count":2`):                     "a.gltf:13: meshes[0]: primitive 0: TEXCOORD_0 has 2 elements, but POSITION has 3",
		change(`"byteOffset":28`, `"byteOffset":32`):                         "a.gltf:6: accessors[3]: 3 elements from offset 32 reach past a buffer view of 116 bytes",
		change(`"count":3`, `"count":-3`):                                    "accessors[0]: count cannot be (not a plain whole number from 0 up)",
		change(`"count":3`, `"count":4000000000`):                            "4000000000 elements from offset 0 reach past",
		change(`"VEC3"`, `"VEC2"`):                                           "NORMAL cannot be of type VEC2",
		change(`"byteLength":132`, `"byteLength":136`):                       "a.gltf:2: buffers[0]: the data ends early",
		change(`"scale":[-1,1,1]`, `"scale":[1]`):                            "nodes[1]: scale takes 3 numbers, not 1",
		change(`"scale":[-1,1,1]`, `"scale":[1e39,1,1]`):                     "not a finite number",
		change(`"scale":[-1,1,1]`, `"children":[0]`):                         "nodes[0]: the node's ancestors form a cycle",
		change(`"scale":[-1,1,1]`, `"children":[1]`):                         "without cycles",
		change(`"nodes":[0]`, `"nodes":[0,1]`):                               "in the scene twice",
		badIndex.text():                                                      "index 3 is outside the 3 vertices",
		triangleGLTF().document(`,"uri":"ftp://a.invalid"`):                  "it is a URL",
		triangleGLTF().with("extensionsRequired", `"EXT_unheard_of"`).text(): `the required extension "EXT_unheard_of" is not supported`,
		`{"name":"package"}`:                                                 "not a glTF file",
	} {
		_ = requireRefused(t, "a.gltf", text, message)
	}
}

func TestGLTFLimits(t *testing.T) {
	deep := triangleGLTF()
	for i := range mesh.MaxNodeDepth {
		deep.add("nodes", `{"children":[%d]}`, i+1)
	}
	zeros := newGLTF().with("accessors", `{"type":"VEC3","componentType":5126,"count":300000000}`).mesh(`"attributes":{"POSITION":0}`)
	for message, g := range map[string]*gltfFile{"4096 nested nodes": deep.with("nodes", `{"mesh":0}`), "bytes for a model made from": zeros} {
		assert.ErrorIs(t, requireRefused(t, "a.glb", g.binary(), message), mesh.ErrLimit)
	}
}
