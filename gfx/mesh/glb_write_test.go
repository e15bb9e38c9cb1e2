package mesh_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/image/bmp"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/layout"
)

func saved(t *testing.T, model *mesh.Model) *mesh.Model {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, model.WriteGLB(&file))
	return decode(t, "saved.glb", file.String())
}

// requireSameShapes compares what is drawn at rest, to a part of the model's size.
func requireSameShapes(t *testing.T, want, got *mesh.Model) {
	t.Helper()
	require.Len(t, got.Parts, len(want.Parts))
	for i, part := range want.Parts {
		other := got.Parts[i]
		require.Equal(t, part.Primitive, other.Primitive)
		require.Equal(t, part.IndexCount(), other.IndexCount())
		for k := range part.IndexCount() {
			p, q := part.Position(part.Index(k)), other.Position(other.Index(k))
			apart := part.Transform.Mul4x1(mgl64.Vec4{float64(p[0]), float64(p[1]), float64(p[2]), 1}).
				Sub(other.Transform.Mul4x1(mgl64.Vec4{float64(q[0]), float64(q[1]), float64(q[2]), 1}))
			if apart.Len() > 1e-6*want.Bounds.Max.Sub(want.Bounds.Min).Len() {
				t.Fatalf("corner %d of part %d has moved by %v", k, i, apart)
			}
		}
	}
}

// requireRoundTrip is for a model from glTF, which loses nothing.
func requireRoundTrip(t *testing.T, want *mesh.Model) {
	t.Helper()
	got := saved(t, want)
	requireSameShapes(t, want, got)
	assert.Empty(t, got.Warnings)
	require.Len(t, got.Clips, len(want.Clips))
	for i, clip := range want.Clips {
		assert.Equal(t, []any{clip.Name, clip.Channels}, []any{got.Clips[i].Name, got.Clips[i].Channels})
	}
	require.Len(t, got.Nodes, len(want.Nodes))
	for i, node := range want.Nodes {
		other := got.Nodes[i]
		require.Equal(t, []any{node.Name, node.Parent, node.Hidden, node.Weights, node.Skin, node.Camera, node.Light, len(node.Instances)},
			[]any{other.Name, other.Parent, other.Hidden, other.Weights, other.Skin, other.Camera, other.Light, len(other.Instances)})
		require.InDeltaSlice(t, new(node.Transform())[:], new(other.Transform())[:], 1e-9)
		if node.Extras != nil {
			require.JSONEq(t, string(node.Extras), string(other.Extras))
		}
	}
	for i, part := range want.Parts {
		material, other := *part.Material, *got.Parts[i].Material
		require.InDeltaSlice(t, material.Emissive[:], other.Emissive[:], 1e-5)
		material.Default, material.Extras, material.Emissive, material.AlphaCutoff = false, other.Extras, other.Emissive, other.AlphaCutoff
		require.True(t, assert.ObjectsAreEqual(material, other), "material %q", material.Name)
		for _, which := range []layout.Attribute{layout.Normal, layout.Color0, layout.TexCoord0, layout.TexCoord1} {
			again := attribute(got.Parts[i], which)
			for k, value := range attribute(part, which) {
				if value.Sub(again[k]).Len() > 0.01 && (which != layout.Normal || value.Vec3().Normalize().Sub(again[k].Vec3()).Len() > 0.01) {
					t.Fatalf("%v of corner %d was %v, and is %v", which, k, value, again[k])
				}
			}
		}
	}
}

func TestGLTFSurvivesSaving(t *testing.T) {
	for name, g := range map[string]*gltfFile{
		"everything": gltfEverything(), "quantized": quantizedGLTF(), "instanced": instancedGLTF(), "skinned": skinnedGLTF(),
		"draco": dracoCube(t), "stage": stagedGLTF(),
	} {
		t.Run(name, func(t *testing.T) {
			model := decode(t, "in.glb", g.binary())
			for _, part := range model.Parts {
				if texture := part.Material.Texture; texture != nil {
					texture.Image.Data = []byte("\x89PNG, which is passed on unread")
				}
			}
			requireRoundTrip(t, model)
		})
	}
}

// stagedGLTF has a morph that a clip moves, cameras, a light and a hidden node.
func stagedGLTF() *gltfFile {
	g := newGLTF()
	corners, times := g.vectors(oneTriangle[:]...), g.accessor(g.view(pack([]float32{0, 1}), ""), "SCALAR", gltfFloat, 2, "")
	g.mesh(`"attributes":{"POSITION":%d},"targets":[{"POSITION":%[1]d}],"material":0`, corners)
	g.add("animations", `{"name":"grow","channels":[{"sampler":0,"target":{"node":1,"path":"weights"}}],`+
		`"samplers":[{"input":%d,"output":%[1]d,"interpolation":"STEP"}]}`, times)
	return g.with("nodes", `{"name":"root","children":[1,2],"extras":{"a":[1]},"rotation":[0,0.6,0,0.8],"camera":0}`,
		`{"mesh":0,"weights":[0.5],"scale":[1,2,-3],"camera":1}`, `{"mesh":0,"extensions":{"KHR_node_visibility":{"visible":false}}}`).
		with("cameras", `{"perspective":{"yfov":1,"znear":0.1}}`, `{"orthographic":{"xmag":4,"ymag":2,"znear":0,"zfar":9}}`).
		with("materials", `{"emissiveFactor":[1,0.5,0],"extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4},`+
			`"KHR_materials_pbrSpecularGlossiness":{"glossinessFactor":0.25,"specularFactor":[0.5,0,1]}}}`)
}

func TestAProgramsModelSurvivesSaving(t *testing.T) {
	ball, err := mesh.Sphere(1, 8)
	require.NoError(t, err)
	ground, err := mesh.Plane(9, 9, 255) // its last index is 65535, which glTF forbids in 16 bits
	require.NoError(t, err)
	grey := mesh.NewMaterial("grey")
	grey.Color = vec4{0.5, 0.5, 0.5, 0.5}
	model, err := mesh.New(mesh.Part{Name: "ball", Geometry: ball, Material: grey, Transform: mgl64.Translate3D(4.5e6+0.01, 0, 0)},
		mesh.Part{Geometry: ball}, mesh.Part{Geometry: ground})
	require.NoError(t, err)

	got := saved(t, model)
	requireSameShapes(t, model, got)
	assert.Equal(t, model.Parts[0].Transform, got.Parts[0].Transform)
	assert.Equal(t, "ball", got.Parts[0].Name)
	assert.InDeltaSlice(t, []float32{0.214, 0.214, 0.214, 0.5}, got.Parts[0].Material.Color[:], 1e-3)
	assert.True(t, got.Parts[2].Index32)
}

func TestSavingMakesTheImagesThatGLTFNeeds(t *testing.T) {
	picture := func(pixels ...color.Color) string {
		row := image.NewRGBA(image.Rect(0, 0, len(pixels), 1))
		for x, pixel := range pixels {
			row.Set(x, 0, pixel)
		}
		var file strings.Builder
		require.NoError(t, bmp.Encode(&file, row))
		return file.String()
	}
	files := map[string]string{
		"a.obj":   "mtllib a.mtl\nusemtl m\nv 0 0 0 .5 0 1\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
		"a.mtl":   "newmtl m\nmap_Kd red.bmp\nmap_Ke red.bmp\nmap_d ramp.bmp\nmap_Pr ramp.bmp\nmap_Pm red.bmp\nbump ramp.bmp\n",
		"red.bmp": picture(color.RGBA{200, 10, 20, 255}), "ramp.bmp": picture(color.Gray{0}, color.Gray{100}, color.Gray{255}),
	}
	part := saved(t, load(t, "a.obj", files)).Parts[0]
	middle := func(texture *mesh.Texture) color.Color {
		decoded, err := png.Decode(bytes.NewReader(texture.Image.Data))
		require.NoError(t, err)
		return color.NRGBAModel.Convert(decoded.At(decoded.Bounds().Dx()/2, 0))
	}
	assert.Equal(t, color.NRGBA{200, 10, 20, 100}, middle(part.Material.Texture))
	assert.Equal(t, color.NRGBA{200, 10, 20, 255}, middle(part.Material.EmissiveMap))
	assert.Equal(t, color.NRGBA{255, 100, 20, 255}, middle(part.Material.RoughnessMap))
	assert.Equal(t, color.NRGBA{126, 128, 255, 255}, middle(part.Material.NormalMap), "it leans away from the rise")
	assert.InDeltaSlice(t, []float32{0.216, 0, 1, 1}, colors(part)[0][:], 1e-3)
	assert.Len(t, uvs(part), 3, "glTF demands them with a map")

	files["red.bmp"] = files["red.bmp"][:30]
	var file bytes.Buffer
	assert.ErrorContains(t, load(t, "a.obj", files).WriteGLB(&file), `the image "red.bmp": `)
	assert.Zero(t, file.Len())
}

func TestCorpusSurvivesSaving(t *testing.T) {
	count := 0
	require.NoError(t, filepath.WalkDir(filepath.Dir(corpusFolder(t)), func(path string, _ os.DirEntry, err error) error {
		if _, unknown := mesh.ParseFormat(strings.TrimPrefix(filepath.Ext(path), ".")); unknown != nil && filepath.Base(filepath.Dir(path)) != "bgfx" {
			return err
		}
		if model, err := mesh.Load(path, mesh.Options{}); err == nil {
			count++
			t.Run(filepath.Base(path), func(t *testing.T) {
				if model.Format == mesh.GLTF {
					requireRoundTrip(t, model)
				} else {
					requireSameShapes(t, model, saved(t, model))
				}
			})
		}
		return err
	}))
	assert.Greater(t, count, 50)
}
