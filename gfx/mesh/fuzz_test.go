package mesh_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
)

// requireModelOrError checks that any input gives a sound model or an Error, and
// is left as it was.
func requireModelOrError(t *testing.T, format mesh.Format, file []byte, root string) {
	t.Helper()
	input := bytes.Clone(file)
	model, err := mesh.Decode("fuzz", input, mesh.Options{Format: format, Root: root, MaxBytes: 8 << 20})
	require.True(t, bytes.Equal(file, input), "the input changed")
	if err == nil {
		requireSound(t, model)
		return
	}
	var placed *mesh.Error
	require.ErrorAs(t, err, &placed)
	require.Nil(t, model)
}

func fuzzFormat(f *testing.F, format mesh.Format, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) { requireModelOrError(t, format, file, "") })
}

func FuzzOBJ(f *testing.F) {
	f.Add(objEverything, uint8(20))
	f.Add("f 1 2 3 4 5\r\nv 0 0 0\r\nv 2 1 0\r\nv 4 0 0\r\nv 2 4 0\r\nv 1 1 0", uint8(7))
	f.Fuzz(func(t *testing.T, text string, blockSize uint8) {
		requireModelOrError(t, mesh.OBJ, []byte(text), "")
		whole, wholeErr := mesh.DecodeOBJInBlocks(text, len(text)+1)
		cut, cutErr := mesh.DecodeOBJInBlocks(text, max(1+int(blockSize), len(text)/16))
		require.Equal(t, fmt.Sprint(wholeErr), fmt.Sprint(cutErr))
		require.Equal(t, whole, cut)
	})
}

func FuzzMTL(f *testing.F) {
	f.Add([]byte(mtlEverything))
	folder := writeFiles(f, map[string]string{"maps/old wood.png": "wood"})
	f.Fuzz(func(t *testing.T, file []byte) {
		require.NoError(t, os.WriteFile(filepath.Join(folder, "look.mtl"), file, 0o644))
		requireModelOrError(t, mesh.OBJ, []byte(objEverything), folder)
	})
}

func FuzzPLY(f *testing.F) {
	fuzzFormat(f, mesh.PLY, plyEverything, plyPainted, plyStrips, plyEdges, binaryPLY(plyLittle), binaryPLY(plyBig))
}

func FuzzSTL(f *testing.F) {
	fuzzFormat(f, mesh.STL, stlText, binarySTL("solid COLOR=abcd", 7, oneTriangle, oneTriangle))
}

func FuzzBGFX(f *testing.F) {
	fuzzFormat(f, mesh.BGFX, bgfxGroup(plainChunks), bgfxWithoutNormals, bgfxGroup(compressedChunks(0)), bgfxGroup(compressedChunks(1)))
}

// FuzzGLTF changes the document and the buffer apart, so that most changes keep
// the GLB container whole. Without a buffer, the document is the whole file.
func FuzzGLTF(f *testing.F) {
	for _, g := range []*gltfFile{
		gltfEverything(), quantizedGLTF(), sparseGLTF(false), sparseGLTF(true), instancedGLTF(), skinnedGLTF(), animatedGLTF(),
		compressedGLTF("EXT_meshopt_compression", 0, "TRIANGLES"), compressedGLTF("KHR_meshopt_compression", 1, "INDICES"),
	} {
		f.Add(strings.Replace(g.document(""), `"attributes"`, `"mode":4,"attributes"`, 1), g.buffer)
	}
	f.Add(triangleGLTF().text(), "")
	f.Add(triangleGLTF().binary(), "")
	f.Fuzz(func(t *testing.T, document, buffer string) {
		if buffer != "" {
			document = glb(document, buffer)
		}
		requireModelOrError(t, mesh.GLTF, []byte(document), "")
	})
}
