package mesh_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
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
		`the materials of "gone.mtl" are replaced by a default: no such file`: {
			"a.obj": "mtllib gone.mtl\nmtllib gone.mtl\n" + faces,
		},
		`texture "gone.png" is left out: no such file`: {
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

func TestDamagedMaterialFileIsNamed(t *testing.T) {
	folder := writeFiles(t, map[string]string{"a.obj": "mtllib a.mtl\n" + objCorners + "f 1 2 3", "a.mtl": "newmtl a\nKd 1 0"})
	_, err := mesh.Load(filepath.Join(folder, "a.obj"), mesh.Options{})
	assert.EqualError(t, err, filepath.Join(folder, "a.mtl")+":2: kd: a colour takes one number or three")
}
