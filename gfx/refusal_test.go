package gfx_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/membuf"
)

type refusal struct {
	err  error
	kind error
	says string
}

func checkRefusals(t *testing.T, refusals []refusal) {
	t.Helper()
	for _, r := range refusals {
		if assert.ErrorIs(t, r.err, r.kind, r.says) {
			assert.Contains(t, r.err.Error(), r.says)
		}
	}
}

func TestRefusedCallsSayWhyAndChangeNothing(t *testing.T) {
	f := newFixture(t)
	data, compute, commands := newCounted(15), f.computeProgram(), must(f.CreateIndirectBuffer(2))
	color, plain, blocks := f.texture(texture.RGBA8, 4, "rt"), f.texture(texture.RGBA8, 4, "br"), f.texture(texture.BC1, 8, "")
	small, smooth, depth := f.texture(texture.RGBA8, 2, "rt"), f.texture(texture.RGBA8, 4, "r4"), f.texture(texture.D16, 4, "rw")
	smoothDepth, immutable := f.texture(texture.D16, 4, "r4"), must(f.CreateTexture(gfx.TextureDesc{Format: texture.R8, Width: 1, Height: 1}, zeros(1)))
	typeless, written := must(f.CreateDynamicVertexBuffer(4, nil, 0)), must(f.CreateDynamicVertexBuffer(4, positions, gfx.BufferComputeWrite))
	farIndices := must(f.CreateIndexBuffer(membuf.Static([]byte{0, 0, 0x2c, 1, 0, 0}), 0))
	fragment := must(f.CreateShader(fragmentSource("alone")))
	attach := func(textures ...gfx.Texture) error {
		var list []gfx.Attachment
		for _, tex := range textures {
			list = append(list, gfx.Attachment{Texture: tex})
		}
		return errOf(f.CreateFrameBufferFrom(list, true))
	}
	create := func(desc gfx.TextureDesc) error { return errOf(f.CreateTexture(desc, nil)) }
	_, _, loadErr := f.LoadTexture(data, gfx.LoadOptions{})
	f.run()
	f.run()
	before := f.ResourceStats()

	checkRefusals(t, []refusal{
		{loadErr, gfx.ErrArgument, "create texture"},
		{errOf(f.CreateVertexBuffer(data, positions, gfx.BufferGrow)), gfx.ErrArgument, "only a dynamic buffer"},
		{errOf(f.CreateVertexBuffer(nil, positions, 0)), gfx.ErrArgument, "the data is nil"},
		{errOf(f.CreateIndexBuffer(data, 0)), gfx.ErrArgument, "15 bytes, which is no whole number of 2-byte indices"},
		{errOf(f.CreateDynamicVertexBuffer(math.MaxInt, positions, 0)), gfx.ErrRange, "outside 0 to 89478485"},
		{f.Update(f.vertices.Handle(), 0, data), gfx.ErrHandle, "dynamic vertex or index buffer expected, got vertex buffer"},
		{f.Update(written.Handle(), 0, data), gfx.ErrArgument, "flag w"},
		{f.Update(typeless.Handle(), math.MaxInt, data), gfx.ErrRange, "the start"},
		{errOf(f.CreateTexture(gfx.TextureDesc{Format: texture.R8, Width: 4, Height: 4}, data)), gfx.ErrRange, "15 bytes"},
		{create(gfx.TextureDesc{Format: texture.R8, Width: math.MaxInt, Height: 1, Mips: true}), gfx.ErrRange, "outside 1 to 16384"},
		{create(gfx.TextureDesc{Format: texture.RGBA32F, Width: 16384, Height: 16384}), gfx.ErrArgument, "create texture"},
		{create(gfx.TextureDesc{Format: texture.RGBA8, Width: 16384, Height: 16384, Flags: gfx.TextureFlags{Samples: 8}}), gfx.ErrLimit, "device memory"},
		{create(gfx.TextureDesc{Format: texture.PTC12, Width: 16, Height: 16}), gfx.ErrUnsupported, "PTC12"},
		{create(gfx.TextureDesc{Format: 200, Width: 1, Height: 1}), gfx.ErrArgument, "format"},
		{f.CheckTexture(gfx.TextureDesc{Format: texture.BC1, Flags: gfx.TextureFlags{Target: true}}), gfx.ErrUnsupported, "BC1 as FRAMEBUFFER"},
		{f.CheckTexture(gfx.TextureDesc{Format: texture.R16F, Flags: gfx.TextureFlags{SRGB: true}}), gfx.ErrUnsupported, "2D_SRGB"},
		{f.CheckTexture(gfx.TextureDesc{Format: texture.R8, Cube: true, Depth: 2}), gfx.ErrArgument, "cube map"},
		{f.CheckTexture(gfx.TextureDesc{Format: texture.R8, Flags: must(gfx.ParseTextureFlags("brrt"))}), gfx.ErrArgument, "blit into it"},
		{f.UpdateTexture(immutable, gfx.TextureRect{Width: 1, Height: 1}, data, 0), gfx.ErrArgument, "immutable"},
		{f.UpdateTexture(plain, gfx.TextureRect{X: 3, Width: 2, Height: 1}, data, 0), gfx.ErrRange, "the width is 2, outside 0 to 1"},
		{f.UpdateTexture(plain, gfx.TextureRect{Width: 2, Height: 2}, data, 0), gfx.ErrRange, "take 16"},
		{f.UpdateTexture(plain, gfx.TextureRect{Width: 2, Height: 2}, data, 4), gfx.ErrRange, "the pitch is 4"},
		{f.UpdateTexture(blocks, gfx.TextureRect{X: 2, Width: 4, Height: 4}, data, 0), gfx.ErrArgument, "4x4 blocks"},
		{f.UpdateTextureCube(plain, 0, gfx.TextureRect{}, data, 0), gfx.ErrArgument, "not a cube map"},
		{errOf(f.ReadTexture(color, 0, &sink{size: 64})), gfx.ErrArgument, "flag br"},
		{errOf(f.ReadTexture(plain, 0, &sink{size: 63})), gfx.ErrRange, "room for 63"},
		{attach(), gfx.ErrRange, "attachments is 0"},
		{attach(plain), gfx.ErrArgument, "flag rt"},
		{attach(color, small), gfx.ErrArgument, "is 2x2, but attachment 0 is 4x4"},
		{attach(color, smooth), gfx.ErrArgument, "4 samples"},
		{attach(depth, depth), gfx.ErrArgument, "both for depth"},
		{attach(smooth, smoothDepth), gfx.ErrArgument, "flag rw"},
		{errOf(f.CreateFrameBufferFrom([]gfx.Attachment{{Texture: color, Mip: 1}}, true)), gfx.ErrRange, "mip level is 1, but must be 0"},
		{f.Blit(0, gfx.BlitDesc{Destination: plain, Source: blocks}), gfx.ErrArgument, "formats must match"},
		{f.Blit(0, gfx.BlitDesc{Destination: plain, Source: plain, Width: 1, Height: 1, Depth: 1}), gfx.ErrArgument, "overlap"},
		{errOf(f.CreateShader([]byte("FSH\x0b\x00"))), gfx.ErrShader, "create shader"},
		{errOf(f.CreateShader([]byte("uniform vec4 u_new; uniform mat4 u_value; void main() {}"))), gfx.ErrArgument, "u_value exists as a vec4"},
		{errOf(f.CreateProgram(fragment, fragment, true)), gfx.ErrArgument, "got a fragment and a fragment shader"},
		{errOf(f.CreateUniform("u_model", gfx.UniformMat4, 1)), gfx.ErrArgument, "predefined"},
		{errOf(f.CreateUniform("u x", gfx.UniformMat4, 1)), gfx.ErrArgument, "not an identifier"},
		{f.SetUniform(f.value, make([]float32, 12)), gfx.ErrRange, "1 to 2 elements, not 3"},
		{f.SetUniform(f.sampler, vector(0)), gfx.ErrArgument, "is a sampler"},
		{f.SetTexture(16, f.sampler, color, nil), gfx.ErrRange, "the stage is 16"},
		{f.SetTexture(0, f.value, color, nil), gfx.ErrArgument, "not a sampler"},
		{f.SetTexture(0, f.sampler, depth, nil), gfx.ErrArgument, "write-only"},
		{f.SetImage(0, color, 0, gfx.Read, texture.R8), gfx.ErrArgument, "8 bits a pixel"},
		{f.SetVertexBuffer(4, f.vertices, 0, 1, nil), gfx.ErrRange, "the stream is 4"},
		{f.SetVertexBuffer(0, f.vertices, -1, 1, nil), gfx.ErrRange, "negative"},
		{f.SetVertexBuffer(0, typeless, 0, 1, nil), gfx.ErrArgument, "needs a layout"},
		{f.SetInstanceBuffer(f.vertices, 299, 2), gfx.ErrRange, "instances is 2"},
		{f.SetState(0xf0, 0), gfx.ErrArgument, "depth test above 8"},
		{f.SetStencil(0, 1<<31), gfx.ErrArgument, "operation above 7"},
		{f.SetTransformCached(1, 1), gfx.ErrRange, "matrix slot"},
		{f.MultiSubmit(0, f.program, 0, 2, 1, 0), gfx.ErrRange, "number of matrices"},
		{f.Submit(256, f.program, 0, 0), gfx.ErrRange, "the view is 256, outside 0 to 255"},
		{f.Submit(0, gfx.Program(f.vertices), 0, 0), gfx.ErrHandle, "program expected, got vertex buffer"},
		{f.Submit(0, compute, 0, 0), gfx.ErrArgument, "compute program"},
		{f.Dispatch(0, f.program, 1, 1, 1, 0), gfx.ErrArgument, "no compute shader"},
		{f.Dispatch(0, compute, 1, 1<<16, 1, 0), gfx.ErrRange, "groups"},
		{f.SubmitIndirect(0, f.program, commands, 1, 2, 0, 0), gfx.ErrRange, "commands is 2"},
		{f.SetViewOrder([]int{1}), gfx.ErrArgument, "view 1 would run twice"},
		{f.SetViewClear(0, 0, 0, float32(math.NaN()), 0), gfx.ErrRange, "NaN"},
		{f.SetViewClearPalette(0, 0, 1, 0, 16), gfx.ErrRange, "palette index is 16"},
		{f.SetPaletteColor(0, pipeline.Color{2}), gfx.ErrRange, "red is 2"},
		{f.Reset(16384, 16384, gfx.ResetMSAA16, 0), gfx.ErrLimit, "16 samples"},
		{f.DrawTextImage(0, 0, 2, 2, make([]byte, 7), 4), gfx.ErrRange, "take 8"},
		{f.Destroy(nil), gfx.ErrHandle, "no handle"},
	})
	f.ok(f.SetVertexBuffer(0, f.vertices, 0, gfx.All, nil), f.SetIndexBuffer(farIndices, 0, gfx.All))
	require.ErrorContains(t, f.Submit(0, f.program, 0, 0), "the index 300, but only 300 vertices")

	assert.Zero(t, data.loans.Load())
	assert.Equal(t, "frame 3\n", f.run().String())
	assert.Equal(t, before, f.ResourceStats())
}

func TestAWeakerDeviceRefusesWhatItLacks(t *testing.T) {
	recorder := noop.NewRecorder()
	recorder.Capabilities.Features, recorder.Capabilities.Limits.Samples = driver.BaseFeatures, 4
	f := fixtureOn(t, recorder)
	assert.EqualValues(t, 4, must(f.TextureInfo(f.texture(texture.RGBA8, 1, "rx"))).Flags.Samples)
	checkRefusals(t, []refusal{
		{errOf(f.CreateIndirectBuffer(1)), gfx.ErrUnsupported, "DRAW_INDIRECT"},
		{errOf(f.CreateProgramFrom([]byte("layout(local_size_x = 1) in; void main() {}"), nil)), gfx.ErrUnsupported, "COMPUTE"},
		{f.SetBuffer(0, f.vertices.Handle(), gfx.Read), gfx.ErrUnsupported, "COMPUTE"},
		{f.SetState(pipeline.BlendIndependent, 0), gfx.ErrUnsupported, "BLEND_INDEPENDENT"},
	})
}

func TestCountsAreLimited(t *testing.T) {
	f := fixtureOn(t, noop.New())
	var last gfx.OcclusionQuery
	for range f.Caps().Limits.OcclusionQueries {
		last = must(f.CreateOcclusionQuery())
	}
	require.ErrorIs(t, errOf(f.CreateOcclusionQuery()), gfx.ErrLimit)
	f.ok(f.Destroy(last), errOf(f.Frame()), errOf(f.CreateOcclusionQuery()), f.Touch(0))
	require.ErrorIs(t, f.MultiSubmit(0, f.program, 0, f.Caps().Limits.Draws, 1, 0), gfx.ErrLimit)
	_, _, err := f.AllocTransforms(f.Caps().Limits.Matrices)
	require.ErrorIs(t, err, gfx.ErrLimit)
}

func TestNothingWorksAfterShutdown(t *testing.T) {
	f := newFixture(t)
	data, open := newCounted(12), must(f.BeginEncoder())
	instances := must(f.AllocInstanceData(1, 16))
	f.ok(f.Shutdown())
	_, _, transientErr := f.AllocTransient(1, positions, 0, false)
	for i, err := range []error{
		f.Shutdown(), errOf(f.Frame()), f.Wait(), errOf(f.Capture()), f.Reset(1, 1, 0, 0), f.SetDebug(0), f.Destroy(f.program),
		errOf(f.CreateVertexBuffer(data, positions, 0)), errOf(f.CreateShader([]byte(vertexSource))), errOf(f.CreateUniform("u", gfx.UniformVec4, 1)),
		errOf(f.CreateFrameBuffer(gfx.TextureDesc{Format: texture.R8, Width: 1, Height: 1})), errOf(f.CreateWindowFrameBuffer(nil, 1, 1, 0, 0)),
		f.SetViewRect(0, 0, 0, 1, 1), f.SetViewOrder(nil), f.PrintText(0, 0, 0, ""), f.RequestScreenshot(0, ""), transientErr,
		f.Touch(0), f.SetState(0, 0), f.SetUniform(f.value, vector(0)), f.SetVertexBuffer(0, 0, 0, 0, nil), open.Touch(0), errOf(f.BeginEncoder()),
	} {
		assert.ErrorIs(t, err, gfx.ErrShutdown, "call %d", i)
	}
	f.LetGo(f.program.Handle())
	assert.False(t, f.Valid(f.program.Handle()) || instances.Live())
	assert.Zero(t, data.loans.Load())
}
