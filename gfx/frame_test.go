package gfx_test

import (
	"errors"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
)

func TestLoansEndInTheSecondFrame(t *testing.T) {
	f := newFixture(t)
	data := newCounted(48)
	dynamic := must(f.CreateDynamicVertexBufferFrom(data, positions, 0))
	f.ok(errOf(f.CreateVertexBuffer(data, positions, 0)), errOf(f.CreateIndexBuffer(data, 0)), errOf(f.CreateDynamicIndexBufferFrom(data, 0)),
		errOf(f.CreateTexture(gfx.TextureDesc{Format: texture.RGBA8, Width: 4, Height: 3}, data)),
		f.UpdateTexture(f.texture(texture.R8, 4, ""), gfx.TextureRect{Width: 4, Height: 4}, data, 0))
	assert.EqualValues(t, 6, data.loans.Load())
	f.run()
	f.newProgram("waits for the driver")
	must(f.Capture())
	assert.EqualValues(t, 6, data.loans.Load(), "never earlier, though the frame has executed")
	f.ok(f.Update(dynamic.Handle(), 0, data))
	f.run()
	assert.EqualValues(t, 1, data.loans.Load())
	f.ok(f.Update(dynamic.Handle(), 0, data), f.Shutdown())
	assert.Zero(t, data.loans.Load())
	assert.Len(t, f.recorder.LastFrame().Uploads, 1, "Shutdown executes what is pending")
}

type sink struct{ size, delivered, cancelled int }

func (s *sink) Len() int            { return s.size }
func (s *sink) Deliver(data []byte) { s.delivered += len(data) }
func (s *sink) Cancel()             { s.cancelled++ }

func TestReadBacksArriveInThePromisedFrame(t *testing.T) {
	f := newFixture(t)
	tex, first, last := f.texture(texture.RGBA8, 2, "br"), &sink{size: 99}, &sink{size: 16}
	due := must(f.ReadTexture(tex, 0, first))
	assert.Equal(t, due-1, must(f.Frame()))
	f.ok(f.Wait())
	assert.Zero(t, first.delivered)
	assert.Equal(t, due, must(f.Frame()))
	assert.Equal(t, 16, first.delivered)
	f.ok(errOf(f.ReadTexture(tex, 0, last)), f.Shutdown())
	assert.Equal(t, []sink{{99, 16, 0}, {16, 16, 0}}, []sink{*first, *last})
}

type panicking struct{ driver.Driver }

func (panicking) Blit(*driver.Copy) { panic("on purpose") }

func TestDriverFailuresBecomeErrors(t *testing.T) {
	f := newFixture(t)
	lost, data := errors.New("lost"), newCounted(12)
	f.recorder.Fail(lost)
	f.ok(errOf(f.CreateVertexBuffer(data, positions, 0)), errOf(f.Frame()))
	number, err := f.Frame()
	require.ErrorIs(t, err, gfx.ErrDriver)
	require.ErrorIs(t, err, lost)
	assert.Equal(t, 2, number)
	assert.Zero(t, data.loans.Load())
	f.run()

	f = fixtureOn(t, panicking{noop.New()})
	read, tex := &sink{size: 1}, f.texture(texture.R8, 1, "br")
	f.ok(f.Blit(0, gfx.BlitDesc{Destination: tex, Source: f.texture(texture.R8, 1, ""), Width: 1, Height: 1, Depth: 1}), errOf(f.ReadTexture(tex, 0, read)))
	require.ErrorContains(t, f.Shutdown(), "on purpose")
	assert.Equal(t, sink{1, 0, 1}, *read)
}

func TestShutdownEndsTheRenderThread(t *testing.T) {
	before := runtime.NumGoroutine()
	for range 10 {
		require.NoError(t, must(gfx.New(noop.New(), gfx.Config{})).Shutdown())
		require.ErrorIs(t, errOf(gfx.New(noop.New(), gfx.Config{Format: texture.BC1})), gfx.ErrUnsupported)
	}
	for i := 0; i < 500 && runtime.NumGoroutine() > before; i++ {
		time.Sleep(10 * time.Millisecond)
	}
	assert.LessOrEqual(t, runtime.NumGoroutine(), before)
}

func TestViewsRunInOrderWithTheirLastSettings(t *testing.T) {
	f := newFixture(t)
	from, to := f.texture(texture.R8, 4, ""), f.texture(texture.R8, 2, "")
	blit := gfx.BlitDesc{Destination: to, Source: from, From: gfx.Texel{X: 3}, Width: gfx.All, Height: gfx.All, Depth: gfx.All}
	compute := f.computeProgram()
	f.run()
	f.draw(0, 1, f.program, 0)
	f.ok(f.Blit(0, blit), f.Dispatch(0, compute, 2, 0, 1, gfx.DiscardAll), f.Blit(1, blit), f.Touch(2),
		f.SetViewOrder([]int{2, 1, 0}), f.SetViewRect(0, -5, 60, 0, 100), f.SetViewClear(2, gfx.ClearDepth, 0, 1, 0), f.Destroy(from))
	assert.Equal(t, `frame 2
view 2 target #0 rect {0 0 64 64} clear "D"
  blit #9 {0 3 0 0 1 2 1} to #10 {0 0 0 0 1 2 1}
view 0 target #0 rect {0 60 1 4} clear ""
  blit #9 {0 3 0 0 1 2 1} to #10 {0 0 0 0 1 2 1}
  dispatch program #12 groups [2 1 1]
view 0 target #0 rect {0 60 1 4} clear ""
  draw program #6 state 010000500000001F stream0 #3+0 vertices 3
destroy #9
`, f.run().String())
	f.run()
	stats := f.FrameStats()
	assert.Equal(t, []int{2, 1, 2, 1}, []int{stats.Draws, stats.Dispatches, stats.Blits, stats.Primitives[pipeline.Triangles]})

	f.ok(f.SetViewOrder(nil), f.Touch(255), f.Touch(0))
	assert.Equal(t, 0, f.run().Passes()[0].View)
	f.ok(f.SetDebug(gfx.DebugSkipRendering), f.Touch(0))
	assert.Empty(t, f.run().Steps)
}

func TestOrderWithinAView(t *testing.T) {
	f := newFixture(t)
	second := f.newProgram("second")
	for mode, want := range map[gfx.ViewMode][]int{
		gfx.ViewDefault: {5, 4, 6, 3, 7, 2, 1}, gfx.ViewSequential: {1, 2, 3, 4, 5, 6, 7},
		gfx.ViewDepthAscending: {3, 7, 2, 1, 5, 4, 6}, gfx.ViewDepthDescending: {4, 6, 5, 3, 7, 2, 1},
	} {
		f.ok(f.SetViewMode(0, mode), f.SetState(pipeline.DefaultState.WithBlend(pipeline.BlendFunc(pipeline.SourceAlpha, pipeline.One)), 0))
		f.draw(0, 1, f.program, 0)
		f.ok(f.SetState(pipeline.DefaultState.WithBlend(pipeline.BlendFunc(pipeline.DestinationColor, pipeline.Zero)), 0))
		f.draw(0, 2, f.program, 0)
		f.draw(0, 3, second, 0)
		f.draw(0, 4, f.program, 1<<32-1)
		f.draw(0, 5, f.program, 300)
		f.draw(0, 6, f.program, 1<<32-1)
		f.ok(f.SetState(pipeline.DefaultState.WithAlphaRef(1), 0))
		f.draw(0, 7, f.program, 0)
		assert.Equal(t, want, tags(f.run()), "mode %d", mode)
	}
}

func TestResetRebindsViewsAndResizesTextures(t *testing.T) {
	f := newFixture(t)
	fb := must(f.CreateFrameBuffer(gfx.TextureDesc{Format: texture.RGBA8, Ratio: gfx.RatioQuarter, Mips: true}))
	tex := must(f.FrameBufferTexture(fb, 0))
	f.ok(f.SetViewFrameBuffer(0, fb), f.Reset(64, 64, 0, 0), f.Touch(0))
	pass := f.run().Passes()[0]
	assert.Equal(t, fb.Handle().ID(), pass.Target)
	assert.Equal(t, driver.Rect{Width: 16, Height: 16}, pass.Rect)

	f.ok(f.Blit(0, gfx.BlitDesc{Destination: f.texture(texture.RGBA8, 16, ""), Source: tex, Width: 16, Height: 16, Depth: 1}),
		f.RequestScreenshot(0, ""), f.Reset(16, 0, 0, 0), f.Touch(0))
	frame := f.run()
	assert.Equal(t, driver.BackBufferID, frame.Passes()[0].Target)
	assert.Equal(t, driver.Region{Width: 4, Height: 1, Depth: 1}, frame.Blits()[0].From)
	assert.Equal(t, 3, must(f.TextureInfo(tex)).Mips)
	assert.Len(t, f.Screenshot().Pixels, 16*4)
}

func TestNoScreenshotIsDropped(t *testing.T) {
	f := newFixture(t)
	half := must(f.CreateFrameBuffer(gfx.TextureDesc{Format: texture.RGBA8, Ratio: gfx.RatioHalf}))
	for i := range 256 {
		f.ok(f.RequestScreenshot([]gfx.FrameBuffer{0, half}[i%2], strconv.Itoa(i)))
		if i == 9 {
			f.ok(f.Reset(8, 4, 0, 0))
		}
		if i%10 == 9 {
			f.run()
		}
	}
	checkRefusals(t, []refusal{
		{f.RequestScreenshot(0, ""), gfx.ErrLimit, "256 screenshots are waiting"},
		{f.RequestScreenshot(must(f.CreateFrameBuffer(gfx.TextureDesc{Format: texture.D16, Width: 1, Height: 1})), ""), gfx.ErrArgument, "has no picture"},
	})
	f.run()
	for i := range 256 {
		shot := f.Screenshot()
		require.Equal(t, []any{strconv.Itoa(i), 8 >> (i % 2), 128 >> (i % 2 * 2)}, []any{shot.Name, shot.Width, len(shot.Pixels)})
	}
	assert.Nil(t, f.Screenshot())
}

func TestResizeKeepsFlagsAndTargets(t *testing.T) {
	f := newFixture(t)
	f.ok(f.Reset(64, 64, gfx.ResetSRGB, 0))
	half := must(f.CreateFrameBuffer(gfx.TextureDesc{Format: texture.R8, Ratio: gfx.RatioHalf}))
	f.ok(f.SetViewFrameBuffer(1, half), f.SetViewRect(2, 0, 0, 10, 10), f.Resize(200, 100))
	for view, want := range [][]any{{200, 100, texture.RGBA8, true}, {100, 50, texture.R8, false}, {10, 10, texture.RGBA8, true}} {
		info := must(f.ViewInfo(view))
		assert.Equal(t, want, []any{info.Width, info.Height, info.Format, info.SRGB})
	}
}

func TestAbandonDropsTheDraws(t *testing.T) {
	f := newFixture(t)
	f.draw(0, 1, f.program, 0)
	f.Abandon()
	f.draw(1, 2, f.program, 0)
	assert.Equal(t, []int{2}, tags(f.run()))
}

func TestQueryResultsHaveAFixedLatency(t *testing.T) {
	f := newFixture(t)
	query := must(f.CreateOcclusionQuery())
	f.recorder.SetSamples(query.Handle().ID(), 0)
	f.ok(f.SetVertexBuffer(0, f.vertices, 0, 9, nil), f.SubmitQuery(0, f.program, query, 0, gfx.DiscardAll))
	require.ErrorIs(t, f.SubmitQuery(0, f.program, query, 0, gfx.DiscardAll), gfx.ErrOrder)
	for _, want := range [][]int{{3, 1}, {1}, {2}, {2}} {
		f.ok(f.SetCondition(query, true))
		f.draw(0, 1, f.program, 0)
		f.ok(f.SetCondition(query, false))
		f.draw(0, 2, f.program, 0)
		_, known, err := f.QueryResult(query)
		f.ok(err)
		assert.Equal(t, want[0] == 2, known)
		assert.Equal(t, want, tags(f.run()))
	}
}

// steadyFrame returns a frame that uses every call that recurs in real scenes.
func steadyFrame(f *fixture, draws int) func() {
	indices, dynamic := must(f.CreateIndexBuffer(zeros(72), 0)), must(f.CreateDynamicVertexBuffer(4, positions, 0))
	tex, copied, data := f.texture(texture.R8, 4, ""), f.texture(texture.R8, 4, "br"), newCounted(48)
	model, vector, read := mgl32.Ident4(), []float32{1, 2, 3, 4}, &sink{size: 16}
	commands := must(f.AppendSetUniform(nil, f.value, vector))
	return func() {
		vertices, _, err := f.AllocTransient(3, positions, 3, false)
		instances := must(f.AllocInstanceData(2, 16))
		f.ok(err, f.Update(dynamic.Handle(), 0, data), f.UpdateTexture(tex, gfx.TextureRect{Width: 4, Height: 4}, data, 0),
			f.Blit(1, gfx.BlitDesc{Destination: copied, Source: tex, Width: 4, Height: 4, Depth: 1}), errOf(f.ReadTexture(copied, 0, read)),
			f.SetViewRect(1, 0, 0, 8, 8), f.SetViewTransform(1, &model, nil), f.SetDebug(gfx.DebugText), f.PrintText(0, 0, 15, "text"), f.Touch(0),
			f.SetTransientVertices(0, &vertices, 0, gfx.All), f.SetInstanceData(&instances, gfx.All), f.SetScissor(0, 0, 4, 4),
			f.SetTexture(0, f.sampler, tex, nil), f.SetUniform(f.value, vector), f.Execute(commands), f.Submit(1, f.program, 0, gfx.DiscardAll))
		for i := range draws {
			f.ok(errOf(f.SetTransform(&model)), f.SetVertexBuffer(0, f.vertices, 0, gfx.All, nil), f.SetIndexBuffer(indices, 0, gfx.All),
				f.SetState(pipeline.DefaultState, 0), f.Submit(0, f.program, uint32(i%7), gfx.DiscardAll))
		}
		must(f.Frame())
	}
}

func TestSteadyRecordingAllocatesNothing(t *testing.T) {
	frame := steadyFrame(fixtureOn(t, noop.New()), 100)
	frame()
	frame()
	assert.Zero(t, testing.AllocsPerRun(20, frame))
}

func BenchmarkDraws(b *testing.B) {
	const draws = 50_000
	frame := steadyFrame(fixtureOn(b, noop.New()), draws)
	for b.Loop() {
		frame()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*draws), "ns/draw")
}

func TestViewInfoAndRunningEarlier(t *testing.T) {
	f := newFixture(t)
	target := must(f.CreateFrameBuffer(gfx.TextureDesc{Format: texture.BGRA8, Width: 8, Height: 4, Flags: gfx.TextureFlags{SRGB: true}}))
	f.ok(f.SetViewFrameBuffer(3, target), f.RunViewBefore(3, 1), f.RunViewBefore(0, 2))
	info := must(f.ViewInfo(3))
	assert.Equal(t, []any{8, 4, texture.BGRA8, true}, []any{info.Width, info.Height, info.Format, info.SRGB})
	assert.False(t, must(f.ViewInfo(0)).SRGB)
	for view := range 4 {
		f.draw(view, view+1, f.program, 0)
	}
	assert.Equal(t, []int{1, 4, 2, 3}, tags(f.run()))
	f.ok(f.SetViewOrder([]int{1, 0}))
	for view := range 4 {
		f.draw(view, view+1, f.program, 0)
	}
	assert.Equal(t, []int{2, 1, 3, 4}, tags(f.run()), "it lasts for one frame, and leaves the order to its owner")
}
