package mesh_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
)

func ExampleDecode() {
	model, err := mesh.Decode("square.obj", []byte("v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nf 1 2 3 4\n"), mesh.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(model.Triangles, model.Bounds.Max)
	fmt.Println(model.Parts[0].Layout)

	_, err = mesh.Decode("broken.obj", []byte("v 0 0 0\nf 1 2 3\n"), mesh.Options{})
	fmt.Println(err)
	// Output:
	// 2 [2 1 0]
	// 24 bytes: POSITION 3×FLOAT@0, NORMAL 3×FLOAT@12
	// broken.obj:2: vertex 3 does not exist: the file has 1
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	replace := func(old, replacement string) func(string) string {
		return func(text string) string { return strings.ReplaceAll(text, old, replacement) }
	}
	changes := map[string]func(string) string{
		"CRLF": replace("\n", "\r\n"), "CR": replace("\n", "\r"), "trailing blanks": replace("\n", " \t\n"),
		"indented": replace("\n", "\n  "), "tabs": replace(" 0", "\t 0"),
		"byte-order mark":  func(text string) string { return "\ufeff" + text },
		"no final newline": strings.TrimSpace,
		"UTF-16":           func(text string) string { return pack(utf16.Encode([]rune("\ufeff" + text))) },
	}
	for name, files := range map[string]map[string]string{
		"a.obj":  {"a.obj": objEverything, "look.mtl": mtlEverything},
		"a.ply":  {"a.ply": plyEverything},
		"a.stl":  {"a.stl": stlText},
		"a.gltf": {"a.gltf": gltfEverything().text()},
	} {
		want := load(t, name, files)
		for change, apply := range changes {
			changed := map[string]string{}
			for file, text := range files {
				changed[file] = apply(text)
			}
			assert.Equal(t, want.Parts, load(t, name, changed).Parts, "%s, %s", name, change)
		}
	}
}

func TestFormatFromContents(t *testing.T) {
	for want, files := range map[mesh.Format][]string{
		mesh.OBJ:  {objEverything},
		mesh.PLY:  {plyEverything},
		mesh.STL:  {stlText, binarySTL("ply", 0, oneTriangle)},
		mesh.GLTF: {gltfEverything().text(), gltfEverything().binary()},
		mesh.BGFX: {bgfxGroup(plainChunks), bgfxGroup(compressedChunks(1))},
	} {
		for _, file := range files {
			assert.Equal(t, want, decode(t, "download", file).Format)
		}
	}
	assert.Equal(t, mesh.STL, decode(t, "Mon Modèle.STL", stlText).Format)
	assert.ErrorIs(t, requireRefused(t, "a.fbx", "Kaydara FBX Binary", "a.fbx: the format is not supported"), mesh.ErrUnsupported)
	_, err := mesh.Decode("a.obj", []byte(stlText), mesh.Options{Format: mesh.STL})
	assert.NoError(t, err)
}

func TestTruncatedFilesAreRefused(t *testing.T) {
	for name, file := range map[string]string{
		"a.bin": bgfxGroup(plainChunks), "b.bin": bgfxGroup(compressedChunks(0)),
		"a.glb": gltfEverything().binary(), "a.gltf": strings.TrimSpace(gltfEverything().text()),
		"a.stl": binarySTL("solid", 0, oneTriangle, oneTriangle), "b.stl": stlText[:strings.Index(stlText, "endsolid")+8],
		"a.ply": binaryPLY(plyLittle), "b.ply": plyTriangleHeader + "0 0 0\n1 0 0\n0 1 0\n3 0 1 2",
	} {
		decode(t, name, file)
		for size := 1; size < len(file); size++ {
			_, err := mesh.Decode(name, []byte(file[:size]), mesh.Options{})
			var placed *mesh.Error
			require.ErrorAs(t, err, &placed, "%s cut to %d bytes", name, size)
			require.True(t, placed.File == name && (placed.Line > 0 || placed.Offset >= 0), "%v", err)
		}
	}
}

func TestLoadRefusesWhatIsNoFile(t *testing.T) {
	folder := t.TempDir()
	_, err := mesh.Load(folder, mesh.Options{})
	assert.EqualError(t, err, folder+": is a folder, not a file")
	_, err = mesh.Load(filepath.Join(folder, "gone.obj"), mesh.Options{})
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestMaxBytes(t *testing.T) {
	text := []byte(objCorners + "f 1 2 3")
	_, err := mesh.Decode("a.obj", text, mesh.Options{MaxBytes: 10})
	assert.EqualError(t, err, "a.obj: over the limit of 10 bytes of files")
	_, err = mesh.Decode("a.obj", text, mesh.Options{MaxBytes: 50})
	assert.ErrorIs(t, err, mesh.ErrLimit)
	_, err = mesh.Decode("a.obj", text, mesh.Options{CheckMemory: func(int) error { return os.ErrPermission }})
	assert.ErrorIs(t, err, os.ErrPermission)
}

func TestProgress(t *testing.T) {
	var reports []float64
	_, err := mesh.Decode("a.obj", []byte(strings.Repeat(objCorners, 150_000)), mesh.Options{
		Progress: func(fraction float64) { reports = append(reports, fraction) },
	})
	require.NoError(t, err)
	require.Greater(t, len(reports), 2)
	assert.True(t, slices.IsSorted(reports))
	assert.Equal(t, 1.0, reports[len(reports)-1])
}

// texturedBy loads a model in the folder "model" whose texture has the given
// reference. It returns the image's bytes, or else the warning.
func texturedBy(t *testing.T, folder, reference string, options mesh.Options) string {
	t.Helper()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "model", "a.mtl"), []byte("newmtl a\nmap_Kd "+reference), 0o644))
	model, err := mesh.Load(filepath.Join(folder, "model", "a.obj"), options)
	require.NoError(t, err)
	if texture := model.Parts[0].Material.Texture; texture != nil {
		return string(texture.Image.Data)
	}
	return strings.Join(model.Warnings, "\n")
}

func referenceFolder(t *testing.T) string {
	t.Helper()
	return writeFiles(t, map[string]string{
		"model/a.obj": "mtllib a.mtl\nusemtl a\n" + objCorners + "f 1 2 3", "model/Maps/café.png": "inside", "outside.png": "beside",
	})
}

func TestReferencesAsPeopleWriteThem(t *testing.T) {
	folder := referenceFolder(t)
	for _, reference := range []string{
		`Maps\café.png`, `.\Maps\\café.png`, `"Maps/café.png"`, "maps/CAFÉ.PNG", "Maps/cafe\u0301.png", "Maps/caf\xe9.png",
		`C:\Users\me\Maps\café.png`, "Maps/café.png #comment", "Maps/caf%C3%A9.png",
	} {
		assert.Equal(t, "inside", texturedBy(t, folder, reference, mesh.Options{}), reference)
	}
}

func TestReferencesStayInTheirFolder(t *testing.T) {
	folder := referenceFolder(t)
	outside := filepath.Join(folder, "outside.png")
	require.NoError(t, os.Symlink(outside, filepath.Join(folder, "model", "link.png")))
	escapes := "escapes"
	if _, err := os.Readlink(filepath.Join(folder, "model", "link.png")); err != nil { // Wine only pretends to make one
		escapes = "is left out"
	}
	for reference, warning := range map[string]string{
		"../outside.png": "name a wider one with the root option", `Maps\..\..\outside.png`: "outside the model's folder",
		outside: "absolute path", "link.png": escapes, "file://" + outside: "it is a URL", "Maps": "is a folder",
	} {
		assert.Contains(t, texturedBy(t, folder, reference, mesh.Options{}), warning)
	}
	assert.Equal(t, "beside", texturedBy(t, folder, "../outside.png", mesh.Options{Root: folder}))

	_, err := mesh.Load(filepath.Join(folder, "model", "a.obj"), mesh.Options{Root: filepath.Join(folder, "model", "Maps")})
	assert.ErrorContains(t, err, "not under the root folder")
}

func TestLoadFS(t *testing.T) {
	files := fstest.MapFS{
		"art/ship/a.obj": {Data: []byte("mtllib ../A.mtl\nusemtl a\n" + objCorners + "f 1 2 3")}, "art/a.mtl": {Data: []byte("newmtl a\nKd 1 0 0")},
	}
	model, err := mesh.LoadFS(files, "art/ship/a.obj", mesh.Options{})
	require.NoError(t, err)
	assert.Contains(t, model.Warnings[0], "outside the model's folder")
	model, err = mesh.LoadFS(files, "art/ship/a.obj", mesh.Options{Root: "art"})
	require.NoError(t, err)
	assert.Equal(t, red, model.Parts[0].Material.Color)
}

func TestDecodeFollowsReferencesOnlyUnderARoot(t *testing.T) {
	folder := writeFiles(t, map[string]string{"a.mtl": "newmtl a\nKd 1 0 0"})
	t.Chdir(folder)
	text := "mtllib a.mtl\nusemtl a\n" + objCorners + "f 1 2 3"
	assert.Contains(t, decode(t, "a.obj", text).Warnings[0], "a mesh in memory has no folder")
	model, err := mesh.Decode("a.obj", []byte(text), mesh.Options{Root: folder})
	require.NoError(t, err)
	assert.Equal(t, red, model.Parts[0].Material.Color)
}
