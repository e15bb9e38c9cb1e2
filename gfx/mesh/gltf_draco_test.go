package mesh_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
)

// dracoCube runs from -1 to 1, with flat normals. Its colours are stored as floats,
// 255 where the position is positive, and the accessors' counts are stale.
func dracoCube(t testing.TB) *gltfFile {
	t.Helper()
	stream, err := os.ReadFile("internal/draco/testdata/cube.drc")
	require.NoError(t, err)
	g := newGLTF().with("extensionsRequired", `"KHR_draco_mesh_compression"`).with("accessors",
		`{"type":"VEC3","componentType":5126,"count":36}`,
		`{"type":"VEC3","componentType":5121,"count":36,"normalized":true}`,
		`{"type":"VEC2","componentType":5126,"count":36}`)
	return g.mesh(`"attributes":{"POSITION":0,"NORMAL":0,"COLOR_0":1},"mode":5,"extensions":{"KHR_draco_mesh_compression":`+
		`{"bufferView":%d,"attributes":{"POSITION":0,"NORMAL":1,"COLOR_0":2}}}`, g.view(string(stream), ""))
}

func TestDracoPrimitive(t *testing.T) {
	model := decode(t, "cube.glb", dracoCube(t).binary())
	part := model.Parts[0]
	require.Equal(t, 12, model.Triangles)
	assert.Equal(t, 24, part.VertexCount())
	assert.InDelta(t, 24, area(model), 1e-4)
	for i, face := range triangles(model) {
		requireNear(t, []vec3{areaVector(face).Normalize()}, normals(part)[3*i:][:1])
	}
	for i, position := range positions(part) {
		requireNear(t, []vec3{position.Add(vec3{1, 1, 1}).Mul(0.5)}, []vec3{colors(part)[i].Vec3()})
	}
}

func TestDracoRefusals(t *testing.T) {
	for message, change := range map[string][2]string{
		"bufferViews[0]: the Draco data is damaged: it ends early":            {`"byteOffset":0,"byteLength":175`, `"byteOffset":0,"byteLength":170`},
		"COLOR_0: the Draco data has no such attribute":                       {`"COLOR_0":2`, `"COLOR_0":3`},
		`the Draco data has 3 components, but the accessor is of type "VEC2"`: {`"NORMAL":0`, `"NORMAL":2`},
		"accessors[3] does not exist":                                         {`"NORMAL":0`, `"NORMAL":3`},
		"bufferViews[1] does not exist":                                       {`"bufferView":0`, `"bufferView":1`},
	} {
		_ = requireRefused(t, "cube.glb", strings.Replace(dracoCube(t).binary(), change[0], change[1], 1), message)
	}
	old := strings.Replace(dracoCube(t).binary(), "DRACO\x02", "DRACO\x01", 1)
	assert.ErrorIs(t, requireRefused(t, "cube.glb", old, "Draco data with version 1.2 is not supported"), mesh.ErrUnsupported)
	_, err := mesh.Decode("cube.glb", []byte(dracoCube(t).binary()), mesh.Options{MaxBytes: 2000})
	assert.ErrorIs(t, err, mesh.ErrLimit)
}

func TestCorpusDracoIsCloseToItsOriginal(t *testing.T) {
	folder := filepath.Join(corpusFolder(t), "..", "gltf", "models")
	for compressed, original := range map[string]string{
		"MorphPrimitivesTest-draco/MorphPrimitivesTest.gltf": "MorphPrimitivesTest.glb",
		"RiggedFigure-draco/RiggedFigure.gltf":               "RiggedFigure.glb",
		"RiggedSimple-draco-sequential.glb":                  "RiggedSimple.glb",
		"WaterBottle-draco-webp.glb":                         "WaterBottle.glb",
	} {
		got, err := mesh.Load(filepath.Join(folder, compressed), mesh.Options{})
		require.NoError(t, err)
		want, err := mesh.Load(filepath.Join(folder, original), mesh.Options{})
		require.NoError(t, err)
		requireSound(t, got)
		assert.Equal(t, want.Triangles, got.Triangles, compressed)
		assert.InEpsilon(t, area(want), area(got), 0.002, compressed)
	}
}
