package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
)

func TestAssetIsFresh(t *testing.T) {
	committed, err := os.ReadFile(assetPath)
	require.NoError(t, err)
	assert.True(t, string(committed) == string(knot()), "run go generate ./samples/...")
}

func TestKnotFacesOutwards(t *testing.T) {
	model, err := mesh.Decode("knot.obj", knot(), mesh.Options{})
	require.NoError(t, err)
	require.Equal(t, 2*rings*sides, model.Triangles)
	part, volume := model.Parts[0], float32(0)
	for i := 0; i < part.IndexCount(); i += 3 {
		volume += part.Position(part.Index(i)).Dot(part.Position(part.Index(i+1)).Cross(part.Position(part.Index(i+2)))) / 6
	}
	assert.Positive(t, volume)
}
