package mesh

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/internal/scripttest"
	"github.com/luagfx/luagfx/lua/modules/math3d"
	"github.com/luagfx/luagfx/lua/stdlib"
)

const triangleOBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

func newState(t *testing.T, renderer bgfx.Config, config Config) *lua.State {
	t.Helper()
	L := scripttest.NewState(t)
	math3d.Install(L)
	host := bgfx.Install(L, renderer)
	Install(L, config)
	t.Cleanup(func() { assert.NoError(t, host.Shutdown()) })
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
	script, err := stdlib.LoadFile(L, "testdata/"+name)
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

func TestInstancesAndScenes(t *testing.T) {
	fresh := func(t *testing.T) *lua.State { return newState(t, bgfx.Config{}, Config{}) }
	// TestScripts has the model's own methods.
	scripttest.RunAll(t, fresh, regexp.MustCompile(`^Model\.|\.(valid|__gc)$`).MatchString, Module)
	for _, name := range []string{"instance", "make", "scene"} {
		L := fresh(t)
		L.SetTracerStress(true)
		scripttest.RunFile(t, L, "testdata/"+name+"_test.lua")
	}
}

func TestBadArguments(t *testing.T) {
	L := newState(t, bgfx.Config{}, Config{Stderr: io.Discard})
	scripttest.Describe(L, Module)
	runScript(t, L, "bad_arguments.lua")
}

func TestSteadyFramesAllocateNothing(t *testing.T) {
	L := newState(t, bgfx.Config{}, Config{})
	frame := scripttest.Run(t, L, `
		local bgfx, mesh = require "bgfx", require "mesh"
		bgfx.init()
		bgfx.set_view_rect(0, 0, 0, 64, 64)
		local world, rig, box, figures, time = mesh.scene(), mesh.load(require "files".rig()), mesh.box(), {}, 0
		local eye, pose, weights, tint = { 0, 1, 30 }, { r = { 0, 1, 0 }, t = { 0, 1, 0 } }, { bulge = 1 }, { 1, 1, 1, 0.5 }
		local settings = { camera = { eye = eye }, sun = { intensity = 2 }, fog = { density = 0.1 }, lights = { { position = eye } } }
		for i = 1, 300 do figures[i] = world:add(rig) end
		world:add(box):attach(figures[1], "hand"):set_tint(tint)
		local function frame()
			time = time + 0.01
			for i, figure in ipairs(figures) do
				figure:animate("bend", time + i, true):animate("slide", time, true, 0.5):place(i / 100, 0, 0, time)
			end
			figures[2]:set_node("hand", pose):set_weights("body", weights):place(pose)
			world:set(settings):look(eye, pose.t):draw(0)
			box:draw(0, pose, eye)
			bgfx.frame()
		end
		for _ = 1, 10 do frame() end
		return frame`, "steady")[0]
	assert.Zero(t, scripttest.Allocations(t, L, frame))
}

func TestInstancesCountAgainstTheMemoryLimit(t *testing.T) {
	L := newState(t, bgfx.Config{}, Config{})
	L.SetMemoryLimit(16 << 20)
	const ask = `require "mesh".sphere(1, 128):instance()`
	_, err := L.Run(`for _ = 1, 40 do `+ask+`:cast({ 0, 0, 5 }, { 0, 0, -1 }) end`, "=test")
	require.NoError(t, err, "garbage is no reason to fail")
	_, err = L.Run(`local kept = {} for i = 1, 40 do kept[i] = `+ask+` end`, "=test")
	assert.ErrorIs(t, err, lua.ErrMemory)
}

func TestModelsPassBetweenGoAndLua(t *testing.T) {
	L := newState(t, bgfx.Config{}, Config{})
	rig := scripttest.Run(t, L, `return require "mesh".load(require "files".rig())`, "rig")[0]
	var model *mesh.Model
	require.NoError(t, L.Protect(func() {
		model, _ = Get(L, rig)
		L.SetGlobal("model", New(L, model))
	}))
	require.Equal(t, []int{2, 2, 3}, []int{model.Triangles, len(model.Clips), model.Parts[0].Node})
	results := scripttest.Run(t, L, `
		model.parts[1].vertices:write("f", 1, 9)
		return model:instance():animate("slide", 1):node "hand".position[1]`, "pose")
	assert.InDelta(t, 4, results.Number(1), 1e-9)
	assert.InDelta(t, -0.5, model.Parts[0].Position(0)[0], 0, "the script has its own bytes")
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
			assert(load "both.obj".triangles == (... and 2 or 1) and load("beside.obj", { root = "." }).triangles == 2)
			load "gone.obj"`, "=test", lua.Bool(files != nil)) // a packed script's own files come first
		assert.ErrorContains(t, err, "test:3: gone.obj: "+syscall.ENOENT.Error())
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
