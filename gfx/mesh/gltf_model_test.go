package mesh_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/layout"
)

func (g *gltfFile) floats(kind string, count int, values any) int {
	return g.accessor(g.view(pack(values), ""), kind, gltfFloat, count, "")
}

// animatedGLTF has a morphed triangle, a hidden one, a camera, a light and a clip.
func animatedGLTF() *gltfFile {
	g := newGLTF()
	g.add("meshes", `{"weights":[0.25],"extras":{"targetNames":["rise"]},"primitives":[{"attributes":{"POSITION":%d},"targets":[{"POSITION":%d}]}]}`,
		g.vectors(oneTriangle[:]...), g.vectors(unitZ, unitZ, unitZ))
	g.add("animations", `{"name":"grow","samplers":[{"input":%d,"output":%d,"interpolation":"STEP"},{"input":%[1]d,"output":%[3]d}],`+
		`"channels":[{"sampler":0,"target":{"node":1,"path":"weights"}},{"sampler":1,"target":{"node":0,"path":"scale"}}]}`,
		g.floats("SCALAR", 2, vec2{0, 2}), g.floats("SCALAR", 2, vec2{0, 1}), g.vectors(unitX, unitY))
	g.members = `,"extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","intensity":7}]}}`
	return g.with("cameras", `{"perspective":{"yfov":0.5,"znear":0.1}}`).
		with("nodes", `{"name":"hidden","mesh":0,"extensions":{"KHR_node_visibility":{"visible":false}}}`,
			`{"name":"root","mesh":0,"weights":[0.5],"children":[0,2],"extras":{"team":1}}`,
			`{"camera":0,"extensions":{"KHR_lights_punctual":{"light":0}}}`).
		with("scenes", `{"nodes":[1]}`)
}

func TestGLTFKeepsItsTree(t *testing.T) {
	model := decode(t, "a.glb", animatedGLTF().binary())
	assert.Empty(t, model.Warnings)
	require.Len(t, model.Nodes, 3)
	root, hidden, third := model.Nodes[0], model.Nodes[1], model.Nodes[2]
	assert.Equal(t, []int{-1, 0, 0}, []int{root.Parent, hidden.Parent, third.Parent})
	assert.JSONEq(t, `{"team":1}`, string(root.Extras))
	assert.True(t, hidden.Hidden)
	assert.Same(t, root.Mesh, hidden.Mesh)
	assert.Equal(t, []string{"rise"}, root.Mesh.TargetNames)
	assert.Equal(t, [][]float32{{0.5}, {0.25}}, [][]float32{root.Weights, hidden.Weights})
	assert.Equal(t, &mesh.Camera{FieldOfView: 0.5, Near: 0.1}, third.Camera)
	assert.Equal(t, &mesh.Light{Kind: mesh.Spot, Color: vec3{1, 1, 1}, Intensity: 7, OuterAngle: math.Pi / 4}, third.Light)
	assert.Equal(t, []mesh.Clip{{Name: "grow", Duration: 2, Channels: []mesh.Channel{
		{Node: 0, Property: mesh.Weights, Interpolation: mesh.Step, Times: []float32{0, 2}, Values: []float32{0, 1}},
		{Node: 1, Property: mesh.Scale, Times: []float32{0, 2}, Values: []float32{1, 0, 0, 0, 1, 0}},
	}}}, model.Clips)
	assert.Equal(t, []triangle{{{0, 0, 0.5}, {1, 0, 0.5}, {0, 1, 0.5}}}, triangles(model), "morphed, and without the hidden node")
}

func TestGLTFDamageOutsideTheGeometryCostsOnlyItself(t *testing.T) {
	for want, damage := range map[string]func(g *gltfFile){
		"a material is left out: materials[0] does not exist": func(g *gltfFile) { g.arrays["materials"] = nil },
		"a texture is left out: textures[0] does not exist":   func(g *gltfFile) { g.arrays["textures"] = nil },
		"the data URI is damaged":                             func(g *gltfFile) { g.arrays["images"][0] = `{"uri":"data:;base64,%%"}` },
		"a channel of clip 1 is left out": func(g *gltfFile) {
			g.with("animations", `{"channels":[{"sampler":3,"target":{"node":0,"path":"scale"}}]}`)
		},
		`not read: "KHR_materials_sheen", "EXT_other"`: func(g *gltfFile) {
			g.with("extensionsUsed", `"KHR_materials_sheen"`, `"EXT_other"`).with("extensionsRequired", `"KHR_materials_sheen"`)
		},
	} {
		g := gltfEverything()
		damage(g)
		model := decode(t, "a.glb", g.binary())
		assert.Equal(t, 2, model.Triangles)
		require.Len(t, model.Warnings, 1, want)
		assert.Contains(t, model.Warnings[0], want)
	}
}

func TestGLTFMapsHaveTheirOwnCoordinates(t *testing.T) {
	g := newGLTF()
	first, second := []vec2{{0, 1}, {1, 1}, {0, 0}}, []vec2{{5, 5}, {6, 5}, {5, 6}}
	g.mesh(`"attributes":{"POSITION":%d,"TEXCOORD_0":%d,"TEXCOORD_1":%d,"COLOR_0":%d},"material":0`, g.vectors(oneTriangle[:]...),
		g.floats("VEC2", 3, first), g.floats("VEC2", 3, second), g.vectors(vec3{0.0018}, origin, origin))
	g.with("images", `{"uri":"data:,x"}`).with("samplers", `{"minFilter":9728}`, `{"minFilter":9985}`).
		with("textures", `{"source":0,"sampler":0}`, `{"source":0,"sampler":1}`).
		with("materials", `{"normalTexture":{"index":0,"scale":2},"occlusionTexture":{"index":1,"texCoord":1},"emissiveFactor":[1,0,0],`+
			`"emissiveTexture":{"index":0,"extensions":{"KHR_texture_transform":{"scale":[2,2]}}},`+
			`"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4}}}`)
	part := decode(t, "a.glb", g.binary()).Parts[0]
	material := part.Material
	coordinates := func(texture *mesh.Texture) []vec2 {
		return convert(attribute(part, layout.TexCoord0+layout.Attribute(texture.UVSet)), vec4.Vec2)
	}
	assert.Equal(t, first, coordinates(material.NormalMap))
	assert.Equal(t, second, coordinates(material.OcclusionMap))
	assert.Equal(t, []vec2{{0, 2}, {2, 2}, {0, 0}}, coordinates(material.EmissiveMap))
	assert.Equal(t, vec3{4, 0, 0}, material.Emissive)
	assert.Equal(t, vec4{1, 0, 0, 1}, attribute(part, layout.Tangent)[0])
	assert.Equal(t, vec4{0.0018, 0, 0, 1}, colors(part)[0], "a dark colour keeps its precision")
	filters := func(t *mesh.Texture) []bool { return []bool{t.NearestMin, t.NearestMip, t.NoMips} }
	assert.Equal(t, []bool{true, false, true}, filters(material.NormalMap))
	assert.Equal(t, []bool{false, true, false}, filters(material.OcclusionMap))
}

func TestANodeKeepsAnyAffineTransform(t *testing.T) {
	turned := mgl64.Translate3D(1, 2, 3).Mul4(mgl64.HomogRotate3DY(1))
	for _, m := range []mgl64.Mat4{turned, turned.Mul4(mgl64.Scale3D(2, -1, 3)), turned.Mul4(mgl64.ShearX3D(1, 2)), mgl64.Scale3D(1, 0, 1)} {
		var node mesh.Node
		node.SetTransform(m)
		got := node.Transform()
		assert.InDeltaSlice(t, m[:], got[:], 1e-12)
	}
}

func TestNew(t *testing.T) {
	positionOnly := new(layout.Builder).Add(layout.Position, 3, layout.Float).MustBuild()
	model, err := mesh.New(mesh.Part{Geometry: &mesh.Geometry{Layout: positionOnly, Vertices: []byte(pack(oneTriangle))}})
	require.NoError(t, err)
	requireSound(t, model)
	assert.Equal(t, []triangle{oneTriangle}, triangles(model))
	assert.Equal(t, facingZ, normals(model.Parts[0]))

	_, err = mesh.New(mesh.Part{Geometry: &mesh.Geometry{Layout: positionOnly, Vertices: []byte(pack(origin)), Indices: []byte(pack([]uint16{0, 0, 1}))}})
	assert.EqualError(t, err, "part 1: index 1 is outside the 1 vertices")
}
