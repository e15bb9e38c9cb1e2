package drivertest

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/membuf"
)

const (
	side       = 32
	background = "303030"

	// plainVS passes on a position from 0 to 1, with v = 0 at the bottom.
	plainVS = `in vec3 a_position; out vec2 uv; uniform mat4 u_modelViewProj;
		void main() { gl_Position = u_modelViewProj * vec4(a_position, 1); uv = a_position.xy * 0.5 + 0.5; }`
	tintFS = "uniform vec4 u_tint; out vec4 color; void main() { color = u_tint; }"
)

var (
	positions = new(layout.Builder).Add(layout.Position, 3, layout.Float).MustBuild()

	red, green, blue = []float32{1, 0, 0, 1}, []float32{0, 1, 0, 1}, []float32{0, 0, 1, 1}
	nearest          = pipeline.Sampler{Min: pipeline.Point, Mag: pipeline.Point, Mip: pipeline.Point}
)

// scene is a small off-screen renderer whose view 0 clears. Any error of the driver fails its test.
type scene struct {
	*gfx.Renderer
	*gfx.Encoder
	t        *testing.T
	quad     gfx.VertexBuffer // covers the view, counter-clockwise
	tinted   gfx.Program
	tint     gfx.Uniform
	sampler  gfx.Uniform
	warnings []string
}

func newScene(t *testing.T, d driver.Driver) *scene {
	t.Helper()
	s := &scene{t: t}
	r, err := gfx.New(d, gfx.Config{Width: side, Height: side, Warn: func(message string) { s.warnings = append(s.warnings, message) }})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, r.Shutdown()) })
	s.Renderer, s.Encoder = r, r.Encoder()
	s.view(0, 0, side, 0x303030ff)
	s.quad = must(r.CreateVertexBuffer(data([]float32{-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0}), positions, 0))
	s.tinted = s.program(plainVS, tintFS)
	s.tint = must(r.CreateUniform("u_tint", gfx.UniformVec4, 1))
	s.sampler = must(r.CreateUniform("s_tex", gfx.UniformSampler, 1))
	return s
}

func (s *scene) needs(feature driver.Features) {
	if s.Caps().Features&feature == 0 {
		s.t.Skipf("the device lacks %v", feature)
	}
}

func (s *scene) needsSamples() {
	if s.Caps().Limits.Samples < 4 {
		s.t.Skip("the device has no multisampling")
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func bytesOf[T any](values []T) []byte { return must(binary.Append(nil, binary.LittleEndian, values)) }

func data[T any](values []T) membuf.Source { return membuf.Static(bytesOf(values)) }

func (s *scene) ok(errs ...error) {
	s.t.Helper()
	for _, err := range errs {
		require.NoError(s.t, err)
	}
}

func (s *scene) program(vertex, fragment string) gfx.Program {
	s.t.Helper()
	p, err := s.CreateProgramFrom([]byte(vertex), []byte(fragment))
	s.ok(err)
	return p
}

// shade returns a program whose colour is an expression of uv.
func (s *scene) shade(declarations, color string) gfx.Program {
	s.t.Helper()
	return s.program(plainVS, declarations+"\nin vec2 uv; out vec4 color; void main() { color = "+color+"; }")
}

func (s *scene) compute(source string) gfx.Program {
	s.t.Helper()
	p, err := s.CreateProgramFrom([]byte(source), nil)
	s.ok(err)
	return p
}

// view sets a square view up that clears everything and keeps the call order.
func (s *scene) view(id int, target gfx.FrameBuffer, size int, rgba uint32) {
	s.t.Helper()
	s.ok(s.SetViewFrameBuffer(id, target), s.SetViewRect(id, 0, 0, size, size), s.SetViewMode(id, gfx.ViewSequential),
		s.SetViewClear(id, gfx.ClearColor|gfx.ClearDepth|gfx.ClearStencil, rgba, 1, 0))
}

// cover draws the quad.
func (s *scene) cover(view int, p gfx.Program, state pipeline.State) {
	s.t.Helper()
	s.ok(s.SetState(state, 0), s.SetVertexBuffer(0, s.quad, 0, gfx.All, nil), s.Submit(view, p, 0, gfx.DiscardAll))
}

func (s *scene) fill(view int, color []float32, state pipeline.State) {
	s.t.Helper()
	s.ok(s.SetUniform(s.tint, color))
	s.cover(view, s.tinted, state)
}

// show draws a 2D texture over view 9, which covers the back buffer.
func (s *scene) show(tex gfx.Texture) { s.sample(tex, nil, "sampler2D", "texture(s_tex, uv)") }

func (s *scene) sample(tex gfx.Texture, sampler *pipeline.Sampler, samplerType, color string) {
	s.t.Helper()
	s.view(9, 0, side, 0x303030ff)
	s.ok(s.SetTexture(3, s.sampler, tex, sampler))
	s.cover(9, s.shade("uniform "+samplerType+" s_tex;", color), pipeline.WriteRGBA)
}

func (s *scene) texture(format texture.Format, size int, flags string) gfx.Texture {
	s.t.Helper()
	tex, err := s.CreateTexture(gfx.TextureDesc{Format: format, Width: size, Height: size, Flags: must(gfx.ParseTextureFlags(flags))}, nil)
	s.ok(err)
	return tex
}

func (s *scene) frameBuffer(textures ...gfx.Texture) gfx.FrameBuffer {
	s.t.Helper()
	var attachments []gfx.Attachment
	for _, tex := range textures {
		attachments = append(attachments, gfx.Attachment{Texture: tex})
	}
	fb, err := s.CreateFrameBufferFrom(attachments, false)
	s.ok(err)
	return fb
}

func (s *scene) frame() {
	s.t.Helper()
	_, err := s.Frame()
	s.ok(err)
}

type picture struct{ *gfx.Screenshot }

func (s *scene) picture() picture {
	s.t.Helper()
	s.frame()
	shot, err := s.Capture()
	s.ok(err)
	return picture{shot}
}

func (p picture) at(x, y int) string {
	bgra := p.Pixels[4*(y*p.Width+x):]
	return fmt.Sprintf("%02x%02x%02x", bgra[2], bgra[1], bgra[0])
}

// corners lists the middles of the quarters: top left, top right, bottom left, bottom right.
func (p picture) corners() string {
	left, right, top, bottom := p.Width/4, p.Width*3/4, p.Height/4, p.Height*3/4
	return p.at(left, top) + " " + p.at(right, top) + " " + p.at(left, bottom) + " " + p.at(right, bottom)
}

func (p picture) count(color string) (pixels int) {
	for i := range p.Width * p.Height {
		if p.at(i%p.Width, i/p.Width) == color {
			pixels++
		}
	}
	return pixels
}

// shows ends the frame and checks its centre, allowing for how devices round.
func (s *scene) shows(color string, note ...any) {
	s.t.Helper()
	got := s.picture().at(side/2, side/2)
	want := must(hex.DecodeString(color))
	for i, channel := range must(hex.DecodeString(got)) {
		if max(channel, want[i])-min(channel, want[i]) > 1 {
			assert.Equal(s.t, color, got, note...)
			return
		}
	}
}

func (s *scene) showsCorners(colors string, note ...any) {
	s.t.Helper()
	assert.Equal(s.t, colors, s.picture().corners(), note...)
}

func (s *scene) readBack(tex gfx.Texture, mip, size int) []byte {
	s.t.Helper()
	bytes := make([]byte, size)
	_, err := s.ReadTexture(tex, mip, gfx.ReadInto(bytes))
	s.ok(err)
	s.frame()
	s.frame()
	return bytes
}
