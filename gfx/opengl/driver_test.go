//go:build cgo

package opengl

import (
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/membuf"
)

// hooked runs a function on the render thread in each frame.
type hooked struct {
	*driver
	inFrame func()
}

func (h *hooked) Present() {
	h.inFrame()
	h.driver.Present()
}

func TestGLErrorsComeBackInWords(t *testing.T) {
	mistakes := 1
	r := must(gfx.New(&hooked{&driver{}, func() {
		if mistakes--; mistakes == 0 {
			gl.Viewport(0, 0, -1, -1)
		}
	}}, gfx.Config{Width: 4, Height: 4}))
	must(r.Frame())
	_, err := r.Frame()
	require.ErrorIs(t, err, gfx.ErrDriver)
	assert.Contains(t, err.Error(), "glViewport")
	must(r.Frame())
	assert.NoError(t, r.Shutdown())
}

func TestALostContextStaysLostAndOutranksItsSymptoms(t *testing.T) {
	s := newScene(t)
	flags := []uint32{gl.INVALID_OPERATION, gl.CONTEXT_LOST}
	getError = func() (code uint32) {
		if len(flags) > 0 {
			code, flags = flags[0], flags[1:]
		}
		return code
	}
	defer func() { getError, s.driver.lost = gl.GetError, false }()
	for range 2 {
		must(s.Frame())
		require.ErrorContains(t, s.Wait(), "the OpenGL context is lost")
	}
	_, err := s.CreateProgramFrom([]byte(plainVS), []byte("void main() { nothing compiles now }"))
	require.ErrorIs(t, err, gfx.ErrDriver)
	assert.ErrorContains(t, err, "the OpenGL context is lost")
}

func TestOpenGL41CompilesCubeArraysAndRefusesToSampleStencil(t *testing.T) {
	s := newScene(t)
	s.driver.device.version, s.driver.device.stencilSampling = 41, false
	_, err := s.CreateProgramFrom([]byte(plainVS), []byte("uniform samplerCubeArray s; out vec4 c; void main() { c = texture(s, vec4(1)); }"))
	require.NoError(t, err)

	s.sample(s.texture(texture.D24S8, 4, "rt"), &gfx.Sampler{Stencil: true}, "usampler2D", "vec4(texture(s_tex, uv))")
	must(s.Frame())
	assert.ErrorContains(t, s.Wait(), "cannot sample the stencil")
}

func TestBytesMayBeUnalignedAndBesidePointers(t *testing.T) {
	s := newScene(t)
	owner := &struct {
		scene *scene
		bytes [17]byte
	}{scene: s}
	bytes := owner.bytes[1:]
	copy(bytes, bytesOf(green))
	buffer := must(s.CreateDynamicIndexBufferFrom(membuf.Static(bytes), 0))
	tiny, tex := s.texture(texture.R8, 1, "br"), s.texture(texture.RGBA32F, 1, "br")
	s.ok(s.Update(buffer.Handle(), 0, membuf.Static(bytes)), s.UpdateTexture(tex, gfx.TextureRect{Width: 1, Height: 1}, membuf.Static(bytes), 0))
	must(s.ReadTexture(tiny, 0, gfx.ReadInto{0})) // so that the next starts at an odd place
	assert.Equal(t, bytes, s.readBack(tex, 0, 16))
}

func TestDroppedResourcesLeaveNoGLObjects(t *testing.T) {
	var live int
	r := must(gfx.New(&hooked{&driver{options: Options{Debug: true}}, func() {
		live = 0
		for name := range uint32(500) {
			for _, exists := range []func(uint32) bool{gl.IsBuffer, gl.IsTexture, gl.IsFramebuffer, gl.IsRenderbuffer, gl.IsProgram, gl.IsShader} {
				if exists(name) {
					live++
				}
			}
		}
	}}, gfx.Config{Width: 4, Height: 4}))
	count := func() int {
		must(r.Frame())
		must(r.Frame())
		require.NoError(t, r.Wait())
		return live
	}
	before := count()
	handles := []gfx.Resource{
		must(r.CreateDynamicVertexBuffer(8, positions, 0)), must(r.CreateProgramFrom([]byte(plainVS), []byte(tintFS))),
		must(r.CreateFrameBuffer(gfx.TextureDesc{Format: texture.RGBA8, Ratio: gfx.RatioEqual, Flags: gfx.TextureFlags{Samples: 4}})),
		must(r.CreateWindowFrameBuffer(nil, 4, 4, 0, 0)),
	}
	require.NoError(t, r.Reset(8, 8, 0, 0))
	assert.Greater(t, count(), before+8)
	for _, h := range handles {
		require.NoError(t, r.SetName(h.Handle(), "named"))
		require.NoError(t, r.Destroy(h))
	}
	assert.Equal(t, before, count())
	assert.NoError(t, r.Shutdown())
}

func TestCapsAndTiming(t *testing.T) {
	s := newScene(t)
	assert.Equal(t, "OPENGL", s.Caps().Renderer)
	assert.GreaterOrEqual(t, s.Caps().Limits.TextureSize, 4096)
	s.ok(s.SetDebug(gfx.DebugProfile), s.SetViewName(0, "main"), s.Touch(3))
	s.fill(0, red, gfx.DefaultState)
	s.frame()
	s.frame()
	stats := s.FrameStats()
	require.Len(t, stats.Views, 2)
	assert.Equal(t, "main", stats.Views[0].Name)
	assert.Positive(t, stats.GPU)
	assert.Equal(t, 2, stats.Primitives[gfx.Triangles])
}

func TestSteadyFramesAllocateNothing(t *testing.T) {
	s := newScene(t)
	tex, p := s.checker(), s.shade("uniform sampler2D s_tex; uniform vec4 u_tint;", "texture(s_tex, uv) * u_tint")
	frame := func() {
		for _, color := range [][]float32{red, green} {
			s.ok(s.SetTexture(0, s.sampler, tex, nil), s.SetUniform(s.tint, color))
			s.cover(0, p, gfx.DefaultState)
		}
		s.frame()
	}
	frame()
	frame()
	assert.Zero(t, testing.AllocsPerRun(20, frame))
}
