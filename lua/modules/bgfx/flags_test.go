package bgfx

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
)

func TestFlagStrings(t *testing.T) {
	parses(t, parseResetFlags, "vmxsz", gfx.ResetVSync|gfx.ResetMSAA16|gfx.ResetSRGB)
	parses(t, parseDebugFlags, "WT", gfx.DebugText|gfx.DebugWireframe)
	parses(t, parseClearFlags, "C0dS", gfx.ClearColor|gfx.ClearStencil)
	parses(t, parseDiscard, "ivs", gfx.DiscardIndexBuffer|gfx.DiscardVertexStreams|gfx.DiscardState)
	parses(t, parseDiscard, "a", gfx.DiscardAll)
	parses(t, parseBufferFlags, "rf4da", gfx.BufferComputeRead|gfx.BufferGrow)
	parses(t, parseAccess, "wr", gfx.ReadWrite)
	parses(t, parseViewMode, "Descending", gfx.ViewDepthDescending)
	parses(t, parseUniformType, "m3x3", gfx.UniformMat3)
	refuses(t, parseResetFlags, "vm", "m2 m4 m8 mx")
	refuses(t, parseDiscard, "ax", `"x" in "ax"`)
	refuses(t, parseBufferFlags, "f3d", "element type")
	refuses(t, parseRatio, "", "1x 1/2")
}

func parses[T any](t *testing.T, parse func(string) (T, error), text string, want T) {
	t.Helper()
	got, err := parse(text)
	require.NoError(t, err)
	assert.Equal(t, want, got, text)
}

func refuses[T any](t *testing.T, parse func(string) (T, error), text, says string) {
	t.Helper()
	_, err := parse(text)
	assert.ErrorContains(t, err, says)
}
