package gfx_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
)

func vector(x float32) []float32 { return []float32{x, 0, 0, 0} }

// groupsOf names the groups of state in which a draw differs from the default.
func groupsOf(draw *noop.Draw) (groups gfx.Discard) {
	for group, kept := range map[gfx.Discard]bool{
		gfx.DiscardBindings: len(draw.Bindings) > 0, gfx.DiscardIndexBuffer: draw.Indices.Buffer != 0,
		gfx.DiscardInstanceData: draw.Instances.Count != 1, gfx.DiscardTransform: draw.Values["u_model"][12] != 0,
		gfx.DiscardVertexStreams: draw.Streams[3].Buffer != 0,
		gfx.DiscardState:         draw.State != pipeline.DefaultState || draw.Factor != 0 || draw.Back != 0 || !draw.Scissor.Empty(),
	} {
		if kept {
			groups |= group
		}
	}
	return groups
}

func (f *fixture) setEverything() {
	model := mgl32.Translate3D(1, 0, 0)
	f.ok(f.SetTexture(1, f.sampler, f.texture(texture.R8, 1, ""), nil), f.SetIndexBuffer(must(f.CreateIndexBuffer(zeros(6), 0)), 0, gfx.All),
		f.SetInstanceCount(2), errOf(f.SetTransform(&model)), f.SetVertexBuffer(3, f.vertices, 0, gfx.All, nil),
		f.SetState(pipeline.WriteR, 7), f.SetStencil(1, 0), f.SetScissor(1, 1, 2, 2))
}

func TestSubmitResetsTheGroupsNamed(t *testing.T) {
	f := newFixture(t)
	f.ok(f.SetViewMode(0, gfx.ViewSequential))
	for discard := range gfx.DiscardAll + 1 {
		f.setEverything()
		f.ok(f.Submit(0, f.program, 0, discard))
		f.draw(0, 1, f.program, 0)
		f.draw(0, 1, f.program, 0)
		draws := f.run().Draws()
		require.Len(t, draws, 3)
		assert.Equal(t, []gfx.Discard{gfx.DiscardAll, gfx.DiscardAll &^ discard, 0}, []gfx.Discard{groupsOf(draws[0]), groupsOf(draws[1]), groupsOf(draws[2])})
	}
}

func TestDrawStateOutlivesFramesAndDispatches(t *testing.T) {
	f := newFixture(t)
	f.setEverything()
	f.run()
	f.draw(0, 1, f.program, 0)
	draw := f.run().Draws()[0]
	assert.Equal(t, gfx.DiscardAll&^gfx.DiscardTransform, groupsOf(draw))
	assert.Same(t, positions, draw.Streams[3].Layout)

	f.setEverything()
	f.ok(f.Dispatch(0, f.computeProgram(), 1, 1, 1, gfx.DiscardAll))
	f.draw(0, 1, f.program, 0)
	frame := f.run()
	assert.Equal(t, gfx.DiscardBindings|gfx.DiscardTransform, groupsOf(frame.Dispatches()[0])&(gfx.DiscardBindings|gfx.DiscardTransform))
	assert.Equal(t, gfx.DiscardAll&^gfx.DiscardBindings, groupsOf(frame.Draws()[0]))
}

func TestEncodersKeepTheirOwnState(t *testing.T) {
	f := newFixture(t)
	f.setEverything()
	e := must(f.BeginEncoder())
	f.ok(e.SetVertexBuffer(0, f.vertices, 0, 3, nil), e.Submit(0, f.program, 0, gfx.DiscardAll))
	require.ErrorIs(t, errOf(f.Frame()), gfx.ErrOrder)
	f.ok(e.End())
	require.ErrorIs(t, e.Touch(0), gfx.ErrOrder)
	f.draw(1, 1, f.program, 0)
	draws := f.run().Draws()
	assert.Equal(t, []gfx.Discard{0, gfx.DiscardAll}, []gfx.Discard{groupsOf(draws[0]), groupsOf(draws[1])})
}

func TestRangesAreClippedAndEmptyDrawsDropped(t *testing.T) {
	f := newFixture(t)
	indices := must(f.CreateDynamicIndexBuffer(10, gfx.BufferIndex32))
	submit := func(errs ...error) { f.ok(append(errs, f.Submit(0, f.program, 0, gfx.DiscardAll))...) }
	submit(f.SetVertexBuffer(0, f.vertices, 10, gfx.All, nil), f.SetVertexBuffer(1, f.vertices, 291, 50, nil))
	submit(f.SetVertexBuffer(0, f.vertices, 0, gfx.All, nil), f.SetIndexBuffer(indices, 4, 100))
	submit()
	submit(f.SetVertexBuffer(0, f.vertices, 1000, 3, nil))
	submit(f.SetVertexBuffer(0, f.vertices, 0, gfx.All, nil), f.SetIndexBuffer(indices, 8, 3))
	submit(f.SetVertexBuffer(0, f.vertices, 0, gfx.All, nil), f.SetInstanceCount(0))
	submit(f.SetVertexBuffer(0, f.vertices, 0, gfx.All, nil), f.SetVertexBuffer(0, 0, 0, 0, nil))
	draws := f.run().Draws()
	require.Len(t, draws, 2)
	assert.Equal(t, []uint32{120, 9}, []uint32{draws[0].Streams[0].Offset, draws[0].Vertices})
	assert.Equal(t, driver.Indices{Buffer: indices.Handle().ID(), First: 4, Count: 6, Size: 4}, draws[1].Indices)
}

func TestTransientStorageLastsOneFrame(t *testing.T) {
	f := newFixture(t)
	for range 3 {
		vertices, indices, err := f.AllocTransient(3, positions, 3, false)
		f.ok(err)
		assert.Equal(t, make([]byte, 36), vertices.Bytes())
		vertices.Bytes()[35] = 7
		f.ok(f.SetTransientVertices(0, &vertices, 0, gfx.All), f.SetTransientIndices(&indices, 0, gfx.All), f.Submit(0, f.program, 0, gfx.DiscardNone))
		assert.Len(t, f.run().Draws(), 1)
		pool, _ := f.recorder.Object(driver.TransientVertexID)
		assert.Equal(t, []byte{35: 7}, pool.Bytes)

		assert.Nil(t, vertices.Bytes())
		require.ErrorIs(t, f.SetTransientVertices(0, &vertices, 0, gfx.All), gfx.ErrExpired)
		f.ok(f.Submit(0, f.program, 0, gfx.DiscardAll))
		assert.Empty(t, f.run().Draws(), "what was still bound is gone")
	}
	_, _, err := f.AllocTransient(1, positions, 1<<20+1, false)
	require.ErrorIs(t, err, gfx.ErrLimit)
	f.ok(errOf(f.AllocInstanceData(6<<20/16, 16)))
}

func TestReservedMatricesMayBeFilledLate(t *testing.T) {
	f := newFixture(t)
	slot, matrices, err := f.AllocTransforms(4)
	f.ok(err, f.SetVertexBuffer(0, f.vertices, 0, 3, nil), f.MultiSubmit(0, f.program, slot, 2, 2, 0))
	for range 10_000 {
		must(f.SetTransform(&gfx.Matrix{}))
	}
	matrices[3][0] = 5
	draws := f.run().Draws()
	require.Len(t, draws, 2)
	assert.Equal(t, []float32{16: 5, 31: 0}, draws[1].Values["u_model"])
}

func TestUniformWritesApplyInExecutionOrder(t *testing.T) {
	f := newFixture(t)
	seen := func() (values []float32) {
		for _, draw := range f.run().Draws() {
			values = append(values, draw.Values["u_value"][0], draw.Values["u_value"][4])
		}
		return values
	}
	f.ok(f.SetUniform(f.value, vector(2)))
	f.draw(2, 1, f.program, 0)
	f.draw(1, 1, f.program, 0)
	f.ok(f.SetUniform(f.value, append(vector(1), vector(9)...)), f.Discard(gfx.DiscardAll), f.Touch(0))
	assert.Equal(t, []float32{1, 9, 2, 9}, seen())

	f.ok(f.SetUniform(f.value, vector(3)), f.SetScissor(100, 100, 1, 1))
	f.draw(0, 1, f.program, 0)
	f.draw(1, 1, f.program, 0)
	f.ok(f.SetUniform(f.value, vector(4)))
	assert.Equal(t, []float32{2, 9}, seen(), "a skipped draw applies nothing")
	f.draw(0, 1, f.program, 0)
	assert.Equal(t, []float32{2, 9}, seen(), "what was pending at the end of a frame is lost")

	f.ok(f.SetUniform(f.value, append(vector(5), vector(6)...)), f.Submit(3, f.program, 0, gfx.DiscardNone), f.SetUniform(f.value, vector(7)))
	f.draw(0, 1, f.program, 0)
	assert.Equal(t, []float32{7, 6}, seen(), "a submit that keeps its state passes its writes on")
}

func TestKeptUniformWritesDoNotPileUp(t *testing.T) {
	f := fixtureOn(t, noop.New())
	for i := range 70_000 {
		f.ok(f.SetUniform(f.value, vector(float32(i))), f.Submit(0, f.program, 0, gfx.DiscardNone))
	}
	assert.Less(t, f.HostMemory(), 16<<20)
}

func TestPredefinedUniforms(t *testing.T) {
	f := newFixture(t)
	view, projection, model := mgl32.LookAt(1, 2, 3, 0, 0, 0, 0, 1, 0), mgl32.Perspective(1, 1, 0.1, 100), mgl32.Scale3D(1, 2, 4)
	f.ok(f.SetViewTransform(0, &view, &projection), f.SetViewRect(0, 32, 48, 64, 64), errOf(f.SetTransform(&model)), f.SetState(pipeline.WriteR.WithAlphaRef(51), 0))
	f.draw(0, 1, f.program, 0)
	values := f.run().Draws()[0].Values
	for name, want := range map[string]gfx.Matrix{
		"u_view": view, "u_invView": view.Inv(), "u_proj": projection, "u_invProj": projection.Inv(), "u_model": model,
		"u_viewProj": projection.Mul4(view), "u_invViewProj": projection.Mul4(view).Inv(), "u_modelView": view.Mul4(model),
		"u_invModelView": view.Mul4(model).Inv(), "u_modelViewProj": projection.Mul4(view).Mul4(model),
		"u_viewRect": {32, 48, 32, 16}, "u_viewTexel": {1.0 / 32, 1.0 / 16}, "u_alphaRef4": {0.2},
	} {
		require.NotEmpty(t, values[name], name)
		assert.InDeltaSlice(t, want[:len(values[name])], values[name], 1e-3, name)
	}
}

func TestAVastProjectionHasAnInverse(t *testing.T) {
	f := newFixture(t)
	projection := mgl32.Ortho(-1e7, 1e7, -1e7, 1e7, -1e7, 1e7)
	f.ok(f.SetViewTransform(0, nil, &projection))
	f.draw(0, 1, f.program, 0)
	want := mgl32.Scale3D(1e7, 1e7, -1e7)
	assert.InDeltaSlice(t, want[:], f.run().Draws()[0].Values["u_invProj"], 2)
}

func (f *fixture) commands() []byte {
	commands := must(f.AppendSetUniform(nil, f.value, vector(math.Float32frombits(0x7fc00123))))
	commands = must(f.AppendSetTexture(commands, 5, f.sampler, f.texture(texture.R8, 1, ""), &pipeline.Sampler{V: pipeline.Clamp, Stencil: true}))
	return must(f.AppendSetBuffer(commands, 2, f.vertices.Handle(), gfx.ReadWrite))
}

func TestCommandsRunWholeOrNotAtAll(t *testing.T) {
	f := newFixture(t)
	commands := f.commands()
	require.ErrorIs(t, f.Execute(commands[:len(commands)-1]), gfx.ErrArgument)
	f.draw(0, 1, f.program, 0)
	f.ok(f.Execute(commands))
	f.draw(1, 1, f.program, 0)
	draws := f.run().Draws()
	assert.Empty(t, draws[0].Bindings)
	assert.NotContains(t, draws[0].Values, "u_value")
	assert.EqualValues(t, 0x7fc00123, math.Float32bits(draws[1].Values["u_value"][0]))
	assert.EqualValues(t, 5, math.Float32bits(draws[1].Values["s_texture"][0]))
	assert.Equal(t, pipeline.Sampler{V: pipeline.Clamp, Stencil: true}, draws[1].Bindings[0].Sampler)
	assert.Equal(t, driver.Binding{Resource: f.vertices.Handle().ID(), Stage: 2, Kind: driver.BindBuffer, Read: true, Write: true}, draws[1].Bindings[1])
	f.ok(f.Destroy(f.vertices))
	require.ErrorIs(t, f.Execute(commands), gfx.ErrHandle)
}

func FuzzExecute(fuzz *testing.F) {
	f := fixtureOn(fuzz, noop.New())
	valid := f.commands()
	fuzz.Add([]byte{}, len(valid))
	fuzz.Add([]byte{9: 0xff, 12: 0xff}, len(valid))
	// Handles differ from run to run, so the input is a change to valid commands.
	fuzz.Fuzz(func(t *testing.T, change []byte, length int) {
		commands := append(append([]byte{}, valid[:min(max(length, 0), len(valid))]...), change[min(len(change), len(valid)):]...)
		for i := range min(len(change), len(commands), len(valid)) {
			commands[i] ^= change[i]
		}
		if err := f.Execute(commands); err != nil {
			require.ErrorAs(t, err, new(*gfx.Error))
		}
		require.NoError(t, f.Submit(0, f.program, 0, gfx.DiscardAll))
		require.NoError(t, errOf(f.Frame()))
	})
}
