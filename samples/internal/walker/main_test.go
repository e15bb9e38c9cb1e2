package main

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/gfx/scene"
)

// posedCorners stands for the file, whose last bits differ between processors.
func posedCorners(t *testing.T, model *mesh.Model) (numbers []float64) {
	t.Helper()
	require.Empty(t, model.Warnings)
	instance := scene.NewModel(model, nil).Instance()
	for clip := range model.Clips {
		require.NoError(t, instance.Animate(clip, 0.3, false))
		for corner := range instance.Corners() {
			numbers = append(numbers, corner[:]...)
		}
	}
	return numbers
}

func TestAssetIsFresh(t *testing.T) {
	committed, err := mesh.Load(assetPath, mesh.Options{})
	require.NoError(t, err)
	var file bytes.Buffer
	require.NoError(t, walker().WriteGLB(&file))
	fresh, err := mesh.Decode("walker.glb", file.Bytes(), mesh.Options{})
	require.NoError(t, err)
	require.Len(t, committed.Clips, len(fresh.Clips))
	require.Equal(t, fresh.Triangles, committed.Triangles, "run go generate ./samples/...")
	assert.InDeltaSlice(t, posedCorners(t, fresh), posedCorners(t, committed), 1e-5, "run go generate ./samples/...")
}
