package gfx_test

import (
	"errors"
	"flag"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/texture"
)

// TestMain seeds the random tests. Flags on the command line still win.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

// exists ends the frame, and reports whether the driver still has the resource.
func (f *fixture) exists(h gfx.Resource) bool {
	f.run()
	_, exists := f.recorder.Object(h.Handle().ID())
	return exists
}

func TestStaleHandlesAreRefused(t *testing.T) {
	f, other := newFixture(t), newFixture(t)
	require.ErrorIs(t, f.Submit(0, other.program, 0, 0), gfx.ErrHandle)
	f.LetGo(other.vertices.Handle())
	assert.True(t, f.exists(f.vertices))

	f.draw(0, 1, f.program, 0)
	f.ok(f.Destroy(f.vertices))
	require.ErrorIs(t, f.Destroy(f.vertices), gfx.ErrHandle)
	assert.Len(t, f.run().Draws(), 1)
	successor := must(f.CreateVertexBuffer(zeros(12), positions, 0))
	assert.Equal(t, f.vertices.Handle().ID(), successor.Handle().ID())
	require.ErrorIs(t, f.SetVertexBuffer(0, f.vertices, 0, 3, nil), gfx.ErrHandle)
}

func TestViewsAndPendingStateKeepWhatTheyName(t *testing.T) {
	f := newFixture(t)
	fb := must(f.CreateFrameBuffer(gfx.TextureDesc{Format: texture.RGBA8, Width: 4, Height: 4}))
	tex := must(f.FrameBufferTexture(fb, 0))
	f.ok(f.SetViewFrameBuffer(0, fb), f.Destroy(fb), f.SetVertexBuffer(0, f.vertices, 0, 3, nil))
	f.LetGo(f.vertices.Handle())
	assert.False(t, f.Valid(tex.Handle()), "a borrowed handle ends with its owner's")
	assert.True(t, f.exists(fb) && f.exists(tex) && f.exists(f.vertices))
	f.ok(f.Submit(0, f.program, 0, gfx.DiscardAll), f.SetViewFrameBuffer(0, 0))
	assert.Len(t, f.run().Draws(), 1)
	assert.Equal(t, []driver.ID{f.program.Handle().ID()}, f.recorder.IDs())
}

func TestFrameBuffersAndTheirTextures(t *testing.T) {
	f := newFixture(t)
	create := func(handOver bool) (gfx.FrameBuffer, gfx.Texture) {
		tex := f.texture(texture.RGBA8, 4, "rt")
		f.Retain(tex.Handle())
		return must(f.CreateFrameBufferFrom([]gfx.Attachment{{Texture: tex}}, handOver)), tex
	}
	fb, tex := create(false)
	f.ok(f.Destroy(fb))
	assert.True(t, f.exists(tex) && f.Valid(tex.Handle()))

	fb, tex = create(true)
	f.ok(f.Destroy(fb))
	assert.False(t, f.Valid(tex.Handle()) || f.exists(tex), "Destroy takes what was handed over")

	fb, tex = create(true)
	f.LetGo(fb.Handle())
	assert.True(t, !f.exists(fb) && f.Valid(tex.Handle()), "a collector does not")
	f.LetGo(tex.Handle())
	assert.False(t, f.exists(tex))

	fb, tex = create(false)
	f.LetGo(tex.Handle())
	assert.True(t, f.exists(tex))
	assert.Equal(t, tex, must(f.FrameBufferTexture(fb, 0)))
	f.ok(f.Destroy(tex))
	again := must(f.FrameBufferTexture(fb, 0))
	assert.True(t, f.exists(again) && f.Valid(again.Handle()) && !f.Valid(tex.Handle()))
}

func TestSharedResourcesCountTheirCreations(t *testing.T) {
	f := newFixture(t)
	assert.Equal(t, f.program, f.newProgram("first"))
	assert.Equal(t, f.value, must(f.CreateUniform("u_value", gfx.UniformVec4, 5)))
	assert.Equal(t, gfx.UniformInfo{Name: "u_value", Type: gfx.UniformVec4, Count: 5}, must(f.UniformInfo(f.value)))
	for _, h := range []gfx.Handle{f.program.Handle(), f.value.Handle()} {
		f.ok(f.Destroy(h))
		assert.True(t, f.Valid(h))
		f.ok(f.Destroy(h))
		assert.False(t, f.Valid(h))
	}
	f.value = must(f.CreateUniform("u_value", gfx.UniformMat4, 1))

	shader := must(f.CreateShader([]byte("uniform mat4 u_value; uniform mat4 u_model; uniform sampler2D s_other; void main() {}")))
	uniforms := must(f.ShaderUniforms(shader))
	require.Len(t, uniforms, 2)
	assert.Equal(t, f.value, uniforms[0])
	f.ok(f.Destroy(shader))
	assert.True(t, f.Valid(uniforms[0].Handle()) && !f.Valid(uniforms[1].Handle()))
	f.run()
	assert.Equal(t, [gfx.KindCount]int{gfx.KindVertexBuffer: 1, gfx.KindUniform: 2}, f.ResourceStats().Counts)
}

func TestALateFinalizerGivesUpOnlyItsOwnLink(t *testing.T) {
	f := newFixture(t)
	f.Retain(f.program.Handle())
	f.LetGo(f.program.Handle())
	f.Retain(f.newProgram("first").Handle())
	assert.True(t, f.exists(f.program) && f.Valid(f.program.Handle()))
}

func TestLettingGoChangesNoPicture(t *testing.T) {
	for _, collected := range []bool{false, true} {
		f := newFixture(t)
		second := f.newProgram("second")
		f.ok(f.SetUniform(f.value, vector(7)), f.Touch(0))
		if collected {
			f.LetGo(f.value.Handle())
			f.LetGo(f.program.Handle())
		}
		assert.Equal(t, !collected, f.exists(f.program))
		f.draw(0, 2, second, 0)
		f.draw(0, 1, f.newProgram("first"), 0)
		frame := f.run()
		assert.Equal(t, []int{1, 2}, tags(frame))
		assert.Equal(t, vector(7), frame.Draws()[0].Values["u_value"])
	}

	f := newFixture(t)
	second := f.newProgram("second")
	f.ok(f.Destroy(f.program))
	f.draw(0, 1, f.newProgram("first"), 0)
	f.draw(0, 2, second, 0)
	assert.Equal(t, []int{2, 1}, tags(f.run()), "one that was destroyed is new")
}

func TestUpdatesAndGrowth(t *testing.T) {
	f := newFixture(t)
	data, before := &counted{bytes: []byte{1, 2, 3, 4}}, f.BytesCreated()
	fixed, growing := must(f.CreateDynamicIndexBuffer(3, 0)), must(f.CreateDynamicIndexBuffer(1, gfx.BufferGrow))
	f.ok(f.Update(fixed.Handle(), 1, data), f.Update(growing.Handle(), 0, data), f.SetName(fixed.Handle(), "fixed"))
	require.ErrorContains(t, f.Update(fixed.Handle(), 2, data), `overrun the 6 bytes of the dynamic index buffer "fixed"`)
	require.ErrorIs(t, f.Update(growing.Handle(), 1, data), gfx.ErrRange)
	f.run()
	for h, want := range map[gfx.IndexBuffer][]byte{fixed: {0, 0, 1, 2, 3, 4}, growing: {1, 2, 3, 4}} {
		object, _ := f.recorder.Object(h.Handle().ID())
		assert.Equal(t, want, object.Bytes)
	}
	assert.EqualValues(t, 6+2+4, f.BytesCreated()-before)
}

// Whatever a host does, a frame names only what the driver has, and nothing is left at the end.
func TestLifetimesAtRandom(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		f := newFixture(t)
		defer func() { f.ok(f.Shutdown()) }()
		initial := f.ResourceStats()
		var held []gfx.Handle // one for each of a host's objects
		keep := func(h gfx.Resource, err error) {
			if err != nil {
				require.ErrorIs(rt, err, gfx.ErrHandle)
				return
			}
			f.Retain(h.Handle())
			held = append(held, h.Handle())
		}
		pick := func(kind gfx.Kind) gfx.Handle {
			candidates := []gfx.Handle{0}
			for _, h := range held {
				if kind == gfx.KindNone || h.Kind() == kind {
					candidates = append(candidates, h)
				}
			}
			return candidates[len(candidates)-1-rapid.IntRange(0, len(candidates)-1).Draw(rt, "handle")]
		}
		few, toss := rapid.IntRange(0, 2), func() bool { return rapid.Bool().Draw(rt, "toss") }
		rt.Repeat(map[string]func(*rapid.T){
			"texture": func(*rapid.T) { keep(f.texture(texture.R8, 1, "rt"), nil) },
			"frame buffer": func(*rapid.T) {
				keep(f.CreateFrameBufferFrom([]gfx.Attachment{{Texture: gfx.Texture(pick(gfx.KindTexture))}}, toss()))
			},
			"get texture": func(*rapid.T) { keep(f.FrameBufferTexture(gfx.FrameBuffer(pick(gfx.KindFrameBuffer)), 0)) },
			"uniform":     func(*rapid.T) { keep(f.CreateUniform(fmt.Sprint("u", few.Draw(rt, "name")), gfx.UniformVec4, 1)) },
			"shader": func(*rapid.T) {
				keep(f.CreateShader(fmt.Appendf(nil, "uniform vec4 u%d; void main() { gl_Position = vec4(%d); }", few.Draw(rt, "name"), few.Draw(rt, "body"))))
			},
			"shader uniforms": func(*rapid.T) {
				if uniforms, err := f.ShaderUniforms(gfx.Shader(pick(gfx.KindShader))); err == nil {
					keep(uniforms[0], nil)
				}
			},
			"program": func(*rapid.T) { keep(f.CreateProgram(gfx.Shader(pick(gfx.KindShader)), 0, toss())) },
			"view":    func(*rapid.T) { _ = f.SetViewFrameBuffer(0, gfx.FrameBuffer(pick(gfx.KindFrameBuffer))) },
			"bind":    func(*rapid.T) { _ = f.SetTexture(0, f.sampler, gfx.Texture(pick(gfx.KindTexture)), nil) },
			"draw": func(*rapid.T) {
				f.ok(f.SetVertexBuffer(0, f.vertices, 0, 3, nil))
				_ = f.Submit(0, gfx.Program(pick(gfx.KindProgram)), 0, gfx.DiscardState)
			},
			"destroy": func(*rapid.T) { _ = f.Destroy(pick(gfx.KindNone)) },
			"collect": func(*rapid.T) {
				if len(held) > 0 {
					i := rapid.IntRange(0, len(held)-1).Draw(rt, "object")
					f.LetGo(held[i])
					held = append(held[:i], held[i+1:]...)
				}
			},
			"frame": func(*rapid.T) {
				var valid []gfx.Handle
				for _, h := range held {
					if f.Valid(h) {
						valid = append(valid, h)
					}
				}
				frame := f.run()
				had := append(append(f.recorder.IDs(), frame.Destroyed...), driver.BackBufferID)
				for _, draw := range frame.Draws() {
					require.Subset(rt, had, []driver.ID{draw.Program, frame.Passes()[0].Target})
					for _, binding := range draw.Bindings {
						require.Contains(rt, had, binding.Resource)
					}
				}
				for _, h := range valid {
					require.True(rt, f.Valid(h), "%v is reachable", h)
				}
			},
		})
		for _, h := range held {
			f.LetGo(h)
		}
		f.ok(f.Discard(gfx.DiscardAll), f.SetViewFrameBuffer(0, 0))
		f.run()
		require.Equal(rt, initial, f.ResourceStats())
		require.Len(rt, f.recorder.IDs(), 2)
	})
}
