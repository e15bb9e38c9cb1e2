package mesh_test

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
)

func corpusFolder(t *testing.T) string {
	t.Helper()
	corpus := os.Getenv("LUAGFX_CORPUS")
	if corpus == "" {
		t.Skip("LUAGFX_CORPUS is not set")
	}
	return filepath.Join(corpus, "data", "meshes")
}

func TestCorpusCountsAndBounds(t *testing.T) {
	folder := corpusFolder(t)
	file, err := os.Open(filepath.Join(folder, "expected.tsv"))
	require.NoError(t, err)
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	require.NoError(t, err)
	require.Greater(t, len(rows), 30)

	for _, row := range rows[1:] {
		t.Run(row[0], func(t *testing.T) {
			model, err := mesh.Load(filepath.Join(folder, row[0]), mesh.Options{})
			require.NoError(t, err)
			requireSound(t, model)
			assert.Equal(t, row[1], strconv.Itoa(model.Triangles))
			var box [6]float64
			largest := 0.0
			for i := range box {
				box[i], err = strconv.ParseFloat(row[2+i], 64)
				require.NoError(t, err)
				largest = max(largest, math.Abs(box[i]))
			}
			assert.InDeltaSlice(t, box[:3], model.Bounds.Min[:], 1e-5*largest)
			assert.InDeltaSlice(t, box[3:], model.Bounds.Max[:], 1e-5*largest)
		})
	}
}

func TestCorpusConcaveAreas(t *testing.T) {
	for name, want := range map[string]float64{"concave_polygon.obj": 0.24550, "issue-319-002.obj": 19.5837} {
		model, err := mesh.Load(filepath.Join(corpusFolder(t), "obj", name), mesh.Options{})
		require.NoError(t, err)
		assert.InEpsilon(t, want, area(model), 0.001, name)
	}
}

// The compressed file was made from the plain one by meshoptimizer itself.
func TestCorpusCompressedEqualsPlain(t *testing.T) {
	folder := filepath.Join(corpusFolder(t), "bgfx")
	plain, err := mesh.Load(filepath.Join(folder, "hollowcube.bin"), mesh.Options{})
	require.NoError(t, err)
	packed, err := mesh.Load(filepath.Join(folder, "hollowcube_codec1.bin"), mesh.Options{})
	require.NoError(t, err)
	assert.True(t, slices.Equal(plain.Parts[0].Vertices, packed.Parts[0].Vertices), "vertices")
	assert.True(t, slices.Equal(triangles(plain), triangles(packed)), "triangles")
}
