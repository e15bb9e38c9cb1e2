package gfx_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/noop"
)

func TestAFrameHolds256MiBOfUniformValues(t *testing.T) {
	f := fixtureOn(t, noop.New())
	large := must(f.CreateUniform("u_large", gfx.UniformMat4, gfx.MaxUniformCount))
	values := make([]float32, 16*gfx.MaxUniformCount)
	for range (256 << 20) / (4 * len(values)) {
		f.ok(f.SetUniform(large, values))
	}
	err := f.SetUniform(f.value, values[:4])
	require.ErrorIs(t, err, gfx.ErrLimit)
	require.ErrorContains(t, err, "at most 268435456 bytes of uniforms")

	f.ok(f.Touch(0), errOf(f.Frame()), f.SetUniform(f.value, values[:4]))
}

func TestAFramesDrawsCarry16777216UniformWrites(t *testing.T) {
	const uniforms, draws = 1 << 12, 1 << 12
	f := fixtureOn(t, noop.New())
	vector := make([]float32, 4)
	for i := range uniforms - 1 {
		f.ok(f.SetUniform(must(f.CreateUniform(fmt.Sprint("u_", i), gfx.UniformVec4, 1)), vector))
	}
	// A draw that keeps its state carries all the writes again once one of them changes.
	draw := func() error {
		f.ok(f.SetUniform(f.value, vector), f.SetVertexBuffer(0, f.vertices, 0, 3, nil))
		return f.Submit(0, f.program, 0, 0)
	}
	for range draws {
		f.ok(draw())
	}
	err := draw()
	require.ErrorIs(t, err, gfx.ErrLimit)
	require.ErrorContains(t, err, "at most 16777216 uniform writes and bindings")

	f.ok(errOf(f.Frame()), draw())
}
