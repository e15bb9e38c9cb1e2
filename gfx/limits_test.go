package gfx_test

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/gfx/texture"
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

func limited(t *testing.T, bytes int64) (*gfx.Renderer, *noop.Recorder) {
	recorder := noop.NewRecorder()
	r := must(gfx.New(recorder, gfx.Config{Width: 512, Height: 512, MemoryLimit: bytes}))
	t.Cleanup(func() { require.NoError(t, r.Shutdown()) })
	return r, recorder
}

func TestEverythingCountsTowardsTheMemoryLimit(t *testing.T) {
	const limit = 32 << 20
	name, values := strings.Repeat("n", gfx.MaxNameLength), make([]float32, 16)
	for what, c := range map[string]struct {
		bytes int // at least, for each call
		call  func(*gfx.Renderer) error
	}{
		"screenshots": {1 << 20, func(r *gfx.Renderer) error { return r.RequestScreenshot(0, "") }},
		"indices":     {2 << 20, func(r *gfx.Renderer) error { return errOf(r.CreateDynamicIndexBuffer(1<<19, 0)) }},
		"names": {len(name), func(r *gfx.Renderer) error {
			query, err := r.CreateOcclusionQuery()
			return cmp.Or(err, r.SetName(query.Handle(), name))
		}},
		"draws":    {64, func(r *gfx.Renderer) error { return r.Encoder().Touch(0) }},
		"matrices": {64, func(r *gfx.Renderer) error { return errOf(r.Encoder().SetTransform(&gfx.Matrix{})) }},
		"uniform values": {64, func(r *gfx.Renderer) error {
			return r.Encoder().SetUniform(must(r.CreateUniform("u", gfx.UniformMat4, 1)), values)
		}},
	} {
		r, _ := limited(t, limit)
		var err error
		for calls := 0; err == nil && calls*c.bytes <= limit; calls++ {
			err = c.call(r)
		}
		require.ErrorIs(t, err, gfx.ErrLimit, what)
	}
}

func TestDestroyedResourcesMakeRoomUnlessTheFrameUsesThem(t *testing.T) {
	r, recorder := limited(t, 5<<20)
	large := gfx.TextureDesc{Format: texture.RGBA8, Width: 1024, Height: 1024}
	sampler := must(r.CreateUniform("s", gfx.UniformSampler, 1))
	for range 5 {
		require.NoError(t, r.Destroy(must(r.CreateTexture(large, nil))))
	}
	used := must(r.CreateTexture(large, nil))
	program := must(r.CreateProgramFrom([]byte(vertexSource), nil))
	require.NoError(t, errors.Join(r.Encoder().SetTexture(0, sampler, used, nil), r.Encoder().Submit(0, program, 0, gfx.DiscardAll), r.Destroy(used)))
	require.ErrorIs(t, errOf(r.CreateTexture(large, nil)), gfx.ErrLimit)
	require.NoError(t, errors.Join(errOf(r.Frame()), r.Wait()))
	require.Equal(t, []driver.ID{program.Handle().ID()}, recorder.IDs())
	must(r.CreateTexture(large, nil))
}
