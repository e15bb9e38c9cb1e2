//go:build cgo

package opengl

import (
	"errors"
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/driver/drivertest"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/layout"
)

func TestDriver(t *testing.T) {
	drivertest.Run(t, func() driver.Driver { return &backend{options: Options{Debug: true}} })
}

// plainDevice does without the functions that the driver has a way around.
type plainDevice struct{ *backend }

func (d plainDevice) Open() (driver.Caps, error) {
	caps, err := d.backend.Open()
	d.device.copyImage, d.device.clearTexture, d.device.indirectCount, d.device.blitDecodes = false, false, false, false
	return caps, err
}

func TestDriverWithoutOptionalFunctions(t *testing.T) {
	drivertest.Run(t, func() driver.Driver { return plainDevice{&backend{options: Options{Debug: true}}} })
}

const (
	plainVS = "in vec3 a_position; void main() { gl_Position = vec4(a_position, 1); }"
	tintFS  = "uniform vec4 u_tint; out vec4 color; void main() { color = u_tint; }"
)

var positions = new(layout.Builder).Add(layout.Position, 3, layout.Float).MustBuild()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T) (*gfx.Renderer, *backend) {
	d := &backend{options: Options{Debug: true}}
	r := must(gfx.New(d, gfx.Config{Width: 4, Height: 4, Warn: func(string) {}}))
	t.Cleanup(func() { assert.NoError(t, r.Shutdown()) })
	return r, d
}

// hooked runs a function on the render thread in each frame.
type hooked struct {
	*backend
	inFrame func()
}

func (h *hooked) Present() {
	h.inFrame()
	h.backend.Present()
}

func TestGLErrorsComeBackInWords(t *testing.T) {
	mistakes := 1
	r := must(gfx.New(&hooked{&backend{}, func() {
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
	r, d := start(t)
	flags := []uint32{gl.INVALID_OPERATION, gl.CONTEXT_LOST}
	getError = func() (code uint32) {
		if len(flags) > 0 {
			code, flags = flags[0], flags[1:]
		}
		return code
	}
	defer func() { getError, d.lost = gl.GetError, false }()
	for range 2 {
		must(r.Frame())
		require.ErrorContains(t, r.Wait(), "the OpenGL context is lost")
	}
	_, err := r.CreateProgramFrom([]byte(plainVS), []byte("void main() { nothing compiles now }"))
	require.ErrorIs(t, err, gfx.ErrDriver)
	assert.ErrorContains(t, err, "the OpenGL context is lost")
}

func TestOpenGL33CompilesCubeArraysAndRefusesToSampleStencil(t *testing.T) {
	r, d := start(t)
	d.device.version, d.device.stencilSampling = 33, false
	program, err := r.CreateProgramFrom([]byte(plainVS), []byte("uniform samplerCubeArray s; out vec4 c; void main() { c = texture(s, vec4(1)); }"))
	require.NoError(t, err)

	depth := must(r.CreateTexture(gfx.TextureDesc{Format: texture.D24S8, Width: 4, Height: 4}, nil))
	e := r.Encoder()
	require.NoError(t, errors.Join(e.SetTexture(0, must(r.CreateUniform("s", gfx.UniformSampler, 1)), depth, &pipeline.Sampler{Stencil: true}),
		e.SetVertexBuffer(0, must(r.CreateDynamicVertexBuffer(3, positions, 0)), 0, gfx.All, nil), e.Submit(0, program, 0, gfx.DiscardAll)))
	must(r.Frame())
	assert.ErrorContains(t, r.Wait(), "cannot sample the stencil")
}

func TestDroppedResourcesLeaveNoGLObjects(t *testing.T) {
	var live int
	r := must(gfx.New(&hooked{&backend{options: Options{Debug: true}}, func() {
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
