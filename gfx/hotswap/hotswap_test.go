package hotswap

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/gfx/shader"
	"github.com/luagfx/luagfx/membuf"
)

const vertex, fragment = "void main() { gl_Position = vec4(0); }", "uniform vec4 u_old; void main() {}"

// picture is a TGA file of one row.
func picture(width int) string {
	return "\x00\x00\x02" + strings.Repeat("\x00", 9) + string(rune(width)) + "\x00\x01\x00\x18\x00" + strings.Repeat("bgr", width)
}

type fixture struct {
	*testing.T
	*Set
	r       *gfx.Renderer
	reports []string
}

func start(t *testing.T, files map[string]string) *fixture {
	t.Chdir(t.TempDir())
	f := &fixture{T: t}
	f.Set = New(func(path string, err error) {
		if f.reports = append(f.reports, filepath.Base(path)); err != nil {
			f.reports = append(f.reports, "failed")
		}
	})
	var err error
	f.r, err = gfx.New(noop.New(), gfx.Config{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, f.r.Shutdown()) })
	for name, contents := range files {
		require.NoError(t, os.WriteFile(name, []byte(contents), 0o600))
	}
	return f
}

func (f *fixture) read(name string) ([]byte, error) {
	f.Read(name)
	return os.ReadFile(name)
}

func (f *fixture) contents(name string) []byte {
	data, err := f.read(name)
	require.NoError(f, err)
	return data
}

func (f *fixture) shader(data []byte) gfx.Shader {
	h, err := f.LoadShader(f.r, shader.File{Data: data, Read: f.read})
	require.NoError(f, err)
	return h
}

func (f *fixture) texture(data []byte) gfx.Texture {
	h, _, err := f.r.LoadTexture(membuf.Static(data), gfx.LoadOptions{})
	require.NoError(f, err)
	f.NoteTexture(f.r, h, data, gfx.LoadOptions{})
	return h
}

// save returns what was reported.
func (f *fixture) save(name, contents string) []string {
	require.NoError(f, os.WriteFile(name, []byte(contents), 0o600))
	require.True(f, f.Changed(name))
	f.reports = nil
	f.Apply(f.r)
	return f.reports
}

func (f *fixture) uniformCount() int { return f.r.ResourceStats().Counts[gfx.KindUniform] }

func TestEveryTextureOfAFileFollowsIt(t *testing.T) {
	f := start(t, map[string]string{"a.tga": picture(1), "copy.tga": picture(1)})
	data := f.contents("a.tga")
	textures := []gfx.Texture{f.texture(data), f.texture(data), f.texture(f.contents("copy.tga"))}
	assert.Equal(t, []string{"a.tga"}, f.save("a.tga", picture(3)))
	assert.Equal(t, []string{"a.tga", "failed"}, f.save("a.tga", picture(3)[:20]))
	for i, width := range []int{3, 3, 1} {
		info, err := f.r.TextureInfo(textures[i])
		require.NoError(t, err)
		assert.Equal(t, width, info.Width)
	}
}

func TestAShaderThatOnlyItsProgramKeeps(t *testing.T) {
	f := start(t, map[string]string{"a.frag": fragment})
	h := f.shader(f.contents("a.frag"))
	program, err := f.r.CreateProgram(f.shader([]byte(vertex)), h, false)
	require.NoError(t, err)
	require.NoError(t, f.r.Destroy(h))

	assert.Equal(t, []string{"a.frag", "failed"}, f.save("a.frag", vertex))
	assert.Equal(t, []string{"a.frag", "failed"}, f.save("a.frag", "#include \"new.glsl\"\n"+fragment))
	assert.Equal(t, 1, f.uniformCount())
	assert.Equal(t, []string{"new.glsl"}, f.save("new.glsl", "uniform float u_new;"))
	assert.Equal(t, 2, f.uniformCount())

	require.NoError(t, f.r.Destroy(program))
	_, err = f.r.Frame()
	require.NoError(t, err)
	assert.Zero(t, f.uniformCount())
	assert.Empty(t, f.save("a.frag", fragment))
}

func TestWhatNeedsAFreshStart(t *testing.T) {
	const varied = "// made into variants\n" + fragment + " "
	f := start(t, map[string]string{"data.txt": "1", "twice.vert": vertex, "a.frag": fragment, "copy.frag": fragment, "varied.frag": varied})
	f.contents("data.txt")
	f.contents("twice.vert")
	f.shader(f.contents("twice.vert"))
	assert.Equal(t, f.shader(f.contents("a.frag")), f.shader(f.contents("copy.frag")))
	f.shader(f.contents("varied.frag"))
	f.shader([]byte("#define RED\n" + varied))
	for _, name := range []string{"data.txt", "twice.vert", "a.frag", "copy.frag", "varied.frag", "unread"} {
		assert.False(t, f.Changed(name), name)
	}
}
