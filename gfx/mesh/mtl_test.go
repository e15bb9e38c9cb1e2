package mesh_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/layout"
)

const mtlEverything = `newmtl paint
Ka 0 0 0
Kd 1 0.5 0.25
d 0.5
map_Kd -s 2 4 -o 0.5 0 0 -clamp on -bm 1 maps\old wood.png
newmtl Material #25
Kd 0.5
Tr 0.25
map_d alpha.png
`

func TestMaterials(t *testing.T) {
	model := load(t, "a.obj", map[string]string{
		"a.obj": "mtllib looks/my look.mtl other.mtl\n" + objCorners +
			"vt 0.25 0.125\nusemtl paint\nf 1/1 2/1 3/1\nusemtl Material #25\nf 1 2 3\nusemtl maya #comment\nf 1 2 3",
		"looks/alpha.png":         "alpha",
		"looks/my look.mtl":       mtlEverything,
		"looks/maps/old wood.png": "wood",
		"other.mtl":               "newmtl maya\nKd 0 0 0\nd 1\nTr 1\nmap_Kd looks/maps/old wood.png",
	})
	assert.Empty(t, model.Warnings)
	paint, numbered, maya := model.Parts[0].Material, model.Parts[1].Material, model.Parts[2].Material
	assert.Equal(t, vec4{1, 0.5, 0.25, 0.5}, paint.Color)
	assert.Equal(t, mesh.Blend, paint.AlphaMode)
	assert.Equal(t, "wood", string(paint.Texture.Image.Data))
	assert.Equal(t, mesh.Clamp, paint.Texture.WrapV)
	assert.Equal(t, vec2{1, 0.5}, uvs(model.Parts[0])[0])
	assert.Equal(t, vec4{0.5, 0.5, 0.5, 0.75}, numbered.Color)
	assert.Equal(t, vec4{1, 1, 1, 1}, maya.Color)
	assert.Equal(t, mesh.Opaque, maya.AlphaMode)
	assert.Same(t, paint.Texture.Image, maya.Texture.Image)
}

func TestMissingFilesWarnOnce(t *testing.T) {
	faces := objCorners + "usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\n"
	for want, files := range map[string]map[string]string{
		`the materials of "gone.mtl" are replaced by a default: `: {
			"a.obj": "mtllib gone.mtl\nmtllib gone.mtl\n" + faces,
		},
		`texture "gone.png" is left out: `: {
			"a.obj": "mtllib a.mtl\n" + faces, "a.mtl": "newmtl a\nmap_Kd gone.png\nnewmtl b\nmap_Kd gone.png",
		},
		`material "b" is not defined`: {"a.obj": "mtllib a.mtl\n" + faces, "a.mtl": "newmtl a"},
	} {
		model := load(t, "a.obj", files)
		require.Len(t, model.Warnings, 1)
		assert.Contains(t, model.Warnings[0], want)
		assert.Equal(t, 2, model.Triangles)
		assert.Equal(t, vec4{1, 1, 1, 1}, model.Parts[1].Material.Color)
		assert.Nil(t, model.Parts[1].Material.Texture)
	}
}

func objWith(t *testing.T, faces, mtl string, images ...string) *mesh.Model {
	t.Helper()
	files := map[string]string{"a.obj": objCorners + "vt 0 0\nvt 1 0\nvt 0 1\n" + faces, "a.mtl": mtl}
	for _, name := range images {
		files[name] = name
	}
	return load(t, "a.obj", files)
}

const usesA = "mtllib a.mtl\nusemtl a\nf 1/1 2/2 3/3\n"

func TestADamagedLineOfAMaterialCostsOnlyItself(t *testing.T) {
	model := objWith(t, usesA, "newmtl a\nKd 1 0\nd 0,5")
	require.Len(t, model.Warnings, 1)
	assert.Contains(t, model.Warnings[0], `line 2 of "a.mtl" is left out: kd: a colour takes one number or three`)
	assert.Equal(t, vec4{1, 1, 1, 0.5}, model.Parts[0].Material.Color)
}

func TestMaterialsThatWouldBeLost(t *testing.T) {
	for name, files := range map[string][2]string{
		"d 0 on all":     {usesA, "newmtl a\nKd 1 0 0\nd 0"},
		"no usemtl":      {"mtllib a.mtl\nf 1 2 3", "newmtl a\nKd 1 0 0"},
		"no mtllib":      {"usemtl a\nf 1 2 3", "newmtl a\nKd 1 0 0"},
		"renamed files":  {"mtllib old.mtl\nusemtl a\nf 1 2 3", "newmtl a\nKd 1 0 0"},
		"another case":   {usesA, "newmtl A\nKd 1 0 0"},
		"bytes":          {usesA, "newmtl a\nKd 255 0 0"},
		"decimal commas": {usesA, "newmtl a\nKd 1,0 0,0 0,0"},
	} {
		material := objWith(t, files[0], files[1]).Parts[0].Material
		assert.Equal(t, red, material.Color, name)
		assert.Equal(t, mesh.Opaque, material.AlphaMode, name)
	}
	model := objWith(t, usesA+"usemtl b\nf 1 2 3", "newmtl a\nd 0\nnewmtl b")
	assert.Zero(t, model.Parts[0].Material.Color[3], "one invisible material is meant")
}

func TestMapOptionsOnEitherSide(t *testing.T) {
	for _, line := range []string{"-s 2 3 1 -clamp on my -t.png", "my -t.png -s 2 3 1 -clamp on", "-clamp on my -t.png -s 2 3 # note"} {
		part := objWith(t, usesA, "newmtl a\nmap_Kd "+line, "my -t.png").Parts[0]
		require.NotNil(t, part.Material.Texture, line)
		assert.Equal(t, mesh.Clamp, part.Material.Texture.WrapU, line)
		assert.Equal(t, []vec2{{0, 1}, {2, 1}, {0, -2}}, uvs(part), line)
	}
}

func TestMTLMapsAndPBRLines(t *testing.T) {
	model := objWith(t, usesA, "newmtl a\nKs 1 1 1\nNs 250\nPm 0.25\nKe 0 1 0\nmap_Kd color\nmap_Ks specular\nmap_Ke emissive\n"+
		"map_d alpha\nmap_Pm metallic\nmap_Pr roughness\nmap_Bump -bm 2 normal\nmap_ao occlusion\ndisp height",
		"color", "specular", "emissive", "alpha", "metallic", "roughness", "normal", "occlusion")
	material := model.Parts[0].Material
	for kind, place := range material.Maps() {
		assert.Equal(t, mesh.Map(kind).String(), (*place).Image.Name)
	}
	assert.Equal(t, []float32{0.25, 1, 2, 0.08}, []float32{material.Metallic, material.Roughness, material.NormalScale, material.Specular[0]})
	assert.Equal(t, unitY, material.Emissive)
	assert.Equal(t, mesh.Blend, material.AlphaMode)
	assert.Equal(t, vec4{1, 0, 0, 1}, attribute(model.Parts[0], layout.Tangent)[0])
	require.Len(t, model.Warnings, 1)
	assert.Contains(t, model.Warnings[0], `not read: "disp" maps`)
	assert.Equal(t, float32(0.5), objWith(t, usesA, "newmtl a\nNs 250").Parts[0].Material.Roughness)
}
