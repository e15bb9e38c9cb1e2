package mesh

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/math3d"
	"github.com/luagfx/luagfx/lua/stdlib"
)

const triangleOBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

func newState(t *testing.T, renderer bgfx.Config, config Config) *lua.State {
	t.Helper()
	L := lua.New()
	stdlib.Open(L, stdlib.Options{Modules: []fs.FS{os.DirFS("testdata")}})
	math3d.Install(L)
	host := bgfx.Install(L, renderer)
	Install(L, config)
	t.Cleanup(func() {
		assert.NoError(t, host.Shutdown())
		L.Close()
	})
	return L
}

// cornersPNG is red, green over blue, and a clear white.
func cornersPNG(t *testing.T) string {
	t.Helper()
	picture := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	for i, texel := range []color.NRGBA{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 0}} {
		picture.Set(i%2, i/2, texel)
	}
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, picture))
	return file.String()
}

// runScript gives a script an empty folder and an image. It must return "done".
func runScript(t *testing.T, L *lua.State, name string) {
	t.Helper()
	script, err := stdlib.LoadFile(L, filepath.Join("testdata", name))
	require.NoError(t, err)
	results, err := L.Call(script, lua.String(t.TempDir()), lua.String(cornersPNG(t)))
	require.NoError(t, err)
	require.Len(t, results, 1)
	require.Equal(t, "done", results[0].String())
}

func TestScripts(t *testing.T) {
	for _, name := range []string{"load.lua", "upload.lua"} {
		for _, stress := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				L := newState(t, bgfx.Config{}, Config{})
				L.SetTracerStress(stress)
				runScript(t, L, name)
			})
		}
	}
}

func TestWarningsArePrintedOnce(t *testing.T) {
	var stderr strings.Builder
	L := newState(t, bgfx.Config{}, Config{Stderr: &stderr})
	_, err := L.Run(`
		local bgfx, mesh, text = require "bgfx", require "mesh", "mtllib gone.mtl\n" .. ...
		mesh.load(text, { name = "loud.obj", progress = true })
		mesh.load(text, { name = "quiet.obj", quiet = true })
		local model = mesh.load(..., { name = "odd.obj" })
		model.parts[1].material.texture = { name = "a.png", data = bgfx.memory_buffer "no picture", flags = "" }
		bgfx.init()
		model:upload():upload()
	`, "=test", lua.String(triangleOBJ))
	require.NoError(t, err)
	lines := strings.Split(strings.TrimSpace(stderr.String()), "\n")
	require.Len(t, lines, 2)
	assert.Contains(t, lines[0], `warning: loud.obj: the materials of "gone.mtl" are replaced by a default`)
	assert.Contains(t, lines[1], `warning: odd.obj: texture "a.png" is left out`)
}

func TestLoadsCountAgainstTheMemoryLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "points.obj")
	require.NoError(t, os.WriteFile(path, []byte(strings.Repeat("v 0 0 0\n", 100_000)), 0o644))
	L := newState(t, bgfx.Config{}, Config{})
	L.SetMemoryLimit(8 << 20)
	_, err := L.Run(`for _ = 1, 20 do require "mesh".load(...) end`, "=test", lua.String(path))
	require.NoError(t, err, "garbage is no reason to fail")
	_, err = L.Run(`local kept = {} for i = 1, 20 do kept[i] = require "mesh".load(...) end`, "=test", lua.String(path))
	assert.ErrorIs(t, err, lua.ErrMemory)
}

func TestPathsLeadFromTheWorkingDirectoryThenFromTheScript(t *testing.T) {
	here, beside := t.TempDir(), t.TempDir()
	t.Chdir(here)
	two := []byte(triangleOBJ + "f 3 2 1\n")
	require.NoError(t, os.WriteFile("both.obj", []byte(triangleOBJ), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(beside, "both.obj"), two, 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(beside, "beside.obj"), two, 0o644))
	for files, folder := range map[fs.FS]string{nil: beside, os.DirFS(filepath.Dir(beside)): filepath.Base(beside)} {
		L := newState(t, bgfx.Config{}, Config{ScriptFolder: func() (fs.FS, string) { return files, folder }})
		_, err := L.Run(`local load = require "mesh".load
			assert(load "both.obj".triangles == 1 and load("beside.obj", { root = "." }).triangles == 2)
			load "gone.obj"`, "=test")
		assert.ErrorContains(t, err, "test:3: gone.obj: no such file")
	}
}

func TestProgressBar(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "terminal"))
	require.NoError(t, err)
	defer file.Close()
	assert.Zero(t, newProgressBar(file, "a.obj"), "a file is no terminal")

	written := func() string {
		contents, err := os.ReadFile(file.Name())
		require.NoError(t, err)
		return string(contents)
	}
	bar := progressBar{terminal: file, label: "loading", start: time.Now().Add(time.Hour)}
	bar.show(0.25)
	assert.Empty(t, written(), "a quick load shows nothing")
	bar.start = time.Time{}
	bar.show(0.5)
	assert.Contains(t, written(), "50%")
	bar.erase()
	assert.True(t, strings.HasSuffix(written(), " \r"))
}
