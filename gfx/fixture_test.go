package gfx_test

import (
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/membuf"
)

const vertexSource = "in vec3 a_position; void main() { gl_Position = vec4(a_position, 1); }"

var positions = new(layout.Builder).Add(layout.Position, 3, layout.Float).MustBuild()

// fixture is a 64×64 renderer on a recorder, with something to draw.
type fixture struct {
	*gfx.Renderer
	*gfx.Encoder
	t        testing.TB
	recorder *noop.Recorder
	vertices gfx.VertexBuffer // 300 of them
	program  gfx.Program
	value    gfx.Uniform // two vectors
	sampler  gfx.Uniform
}

func newFixture(t testing.TB) *fixture {
	recorder := noop.NewRecorder()
	f := fixtureOn(t, recorder)
	f.recorder = recorder
	return f
}

func fixtureOn(t testing.TB, driver driver.Driver) *fixture {
	r, err := gfx.New(driver, gfx.Config{Width: 64, Height: 64})
	require.NoError(t, err)
	t.Cleanup(func() {
		if !r.Closed() {
			assert.NoError(t, r.Shutdown())
		}
	})
	f := &fixture{Renderer: r, Encoder: r.Encoder(), t: t}
	f.vertices = must(r.CreateVertexBuffer(zeros(300*12), positions, 0))
	f.program = f.newProgram("first")
	f.value = must(r.CreateUniform("u_value", gfx.UniformVec4, 2))
	f.sampler = must(r.CreateUniform("s_texture", gfx.UniformSampler, 1))
	for view := range 4 {
		f.ok(r.SetViewRect(view, 0, 0, 64, 64))
	}
	return f
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errOf[T any](_ T, err error) error { return err }

func zeros(size int) membuf.Source { return membuf.Static(make([]byte, size)) }

func (f *fixture) ok(errs ...error) {
	for _, err := range errs {
		if err != nil {
			f.t.Helper()
			f.t.Fatal(err)
		}
	}
}

func fragmentSource(name string) []byte { return []byte("void main() {} // " + name) }

func (f *fixture) newProgram(name string) gfx.Program {
	return must(f.CreateProgramFrom([]byte(vertexSource), fragmentSource(name)))
}

func (f *fixture) computeProgram() gfx.Program {
	return must(f.CreateProgramFrom([]byte("layout(local_size_x = 1) in; void main() {}"), nil))
}

func (f *fixture) texture(format texture.Format, size int, flags string) gfx.Texture {
	return must(f.CreateTexture(gfx.TextureDesc{Format: format, Width: size, Height: size, Flags: must(gfx.ParseTextureFlags(flags))}, nil))
}

// draw submits a draw that tags shows by its number, from 1 to 100.
func (f *fixture) draw(view int, tag int, program gfx.Program, depth uint32) {
	f.ok(f.SetVertexBuffer(0, f.vertices, 0, 3*tag, nil), f.Submit(view, program, depth, gfx.DiscardAll))
}

func tags(frame noop.Frame) (list []int) {
	for _, draw := range frame.Draws() {
		list = append(list, int(draw.Vertices/3))
	}
	return list
}

// run ends the frame, and returns it as the driver saw it.
func (f *fixture) run() noop.Frame {
	f.t.Helper()
	f.ok(errOf(f.Frame()), f.Wait())
	return f.recorder.LastFrame()
}

// counted is a Source that counts its loans.
type counted struct {
	bytes []byte
	loans atomic.Int32
}

func newCounted(size int) *counted   { return &counted{bytes: make([]byte, size)} }
func (c *counted) Bytes() []byte     { return c.bytes }
func (c *counted) Lend() membuf.Loan { return membuf.NewLoan(c.bytes, &c.loans) }
