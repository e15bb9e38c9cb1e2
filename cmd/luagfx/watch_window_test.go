//go:build cgo && linux

package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/opengl"
	"github.com/luagfx/luagfx/lua"
)

// watchedScene covers its window with the colour of a.frag, and makes one of most kinds of resource.
// It opens that file for itself too, so a change starts it again.
const watchedScene = `
	local app, bgfx = require "app", require "bgfx"
	local program, triangle
	app.run {
		title = "watched", width = 200, height = 100,
		init = function()
			program = app.program("a.vert", "a.frag")
			triangle = bgfx.create_vertex_buffer(bgfx.memory_buffer("ff", { -1, -1, 3, -1, -1, 3 }), (bgfx.vertex_layout { { "POSITION", 2, "FLOAT" } }))
			kept = { bgfx.create_frame_buffer(8, 8, "RGBA8"), bgfx.memory_buffer(1 << 20), io.open "a.frag" }
		end,
		frame = function(time)
			bgfx.set_vertex_buffer(triangle)
			bgfx.set_state(bgfx.make_state { WRITE_MASK = "RGBA" })
			bgfx.submit(0, program)
			if time > 0 and ending then ending() end
		end,
	}`

const coveringVertices = "in vec2 a_position; void main() { gl_Position = vec4(a_position, 0.0, 1.0); }"

func painting(color string) string {
	return "out vec4 o_color; void main() { o_color = vec4(" + color + ", 1.0); }"
}

func (d display) windowsNamed(t *testing.T, name string) string {
	t.Helper()
	ids, err := d.show(exec.CommandContext(t.Context(), "xdotool", "search", "--name", name)).Output()
	require.NoError(t, err)
	return string(ids)
}

func TestWatchKeepsItsWindow(t *testing.T) {
	const errorScreen, endScreen = "401418", "202630"
	screen := startDisplay(t)
	cmd := screen.show(command(t, map[string]string{"a.lua": "x = = 1", "a.vert": coveringVertices, "a.frag": painting("1, 0, 0")}, "run", "--watch", "a.lua"))
	var stderr strings.Builder
	cmd.Stderr = &stderr
	require.NoError(t, cmd.Start())
	screen.awaitPixel(t, 1, 1, errorScreen)
	first := screen.windowsNamed(t, "luagfx")

	for _, step := range [][3]string{
		{"a.lua", watchedScene, "ff0000"},
		{"a.frag", painting("0, 1, 0"), "00ff00"},
		{"a.frag", painting("nonsense"), errorScreen},
		{"a.frag", painting("0, 0, 1"), "0000ff"},
		{"a.lua", "function ending() error 'late' end" + watchedScene, errorScreen},
		{"a.lua", "", endScreen},
		{"a.lua", watchedScene, "0000ff"},
	} {
		save(t, cmd, step[0], step[1])
		screen.awaitPixel(t, 1, 1, step[2])
	}
	screen.awaitPixel(t, 199, 99, "0000ff")
	screen.awaitPixel(t, 201, 101, "000000")

	screen.act(t, "search --name watched windowsize 300 200")
	screen.awaitPixel(t, 299, 199, "0000ff")
	save(t, cmd, "a.frag", painting("1, 1, 1"))
	screen.awaitPixel(t, 299, 199, "ffffff") // the user's size stays
	assert.Equal(t, first, screen.windowsNamed(t, "watched"))

	screen.act(t, "mousemove 5 5 key Escape")
	require.NoError(t, cmd.Wait())
	assert.Contains(t, stderr.String(), "luagfx: a.lua changed; reloading\n")
	assert.Contains(t, stderr.String(), "luagfx: a.lua:1: late\nstack traceback:\n")
}

func TestViewWatchesItsMesh(t *testing.T) {
	screen := startDisplay(t)
	cmd := screen.show(command(t, map[string]string{"a.gltf": redSquare(t)}, "view", "--watch", "--size=400x300", "a.gltf"))
	require.NoError(t, cmd.Start())
	screen.awaitPixel(t, 200, 150, "ff0000")
	save(t, cmd, "a.gltf", redSquare(t)[:40])
	screen.awaitPixel(t, 1, 1, "401418")
	save(t, cmd, "a.gltf", strings.Replace(redSquare(t), "[1,0,0,1]", "[0,1,0,1]", 1))
	screen.awaitPixel(t, 200, 150, "00ff00")
	interrupt(t, cmd)
}

func TestClosingTheErrorScreenEndsTheWatch(t *testing.T) {
	screen := startDisplay(t)
	cmd := screen.show(command(t, nil, "run", "--watch", "--size=200x100", "absent.lua"))
	require.NoError(t, cmd.Start())
	screen.awaitPixel(t, 1, 1, "401418")
	screen.askToClose(t, "luagfx")
	require.EqualError(t, cmd.Wait(), "exit status 1")
}

// countGLObjects must not be called while a renderer has the context.
func countGLObjects(t *testing.T, target driver.Window, prepare func()) (count int) {
	t.Helper()
	context := target.(opengl.Window)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	require.NoError(t, context.MakeCurrent())
	defer context.DetachCurrent()
	prepare()
	for _, exists := range []func(uint32) bool{
		gl.IsBuffer, gl.IsTexture, gl.IsFramebuffer, gl.IsRenderbuffer, gl.IsProgram, gl.IsShader, gl.IsVertexArray, gl.IsSampler, gl.IsQuery,
	} {
		for name := range uint32(5000) {
			if exists(name) {
				count++
			}
		}
	}
	return count
}

func TestAHundredReloadsLeakNothing(t *testing.T) {
	t.Setenv("DISPLAY", strings.TrimPrefix(startDisplay(t).setting, "DISPLAY="))
	t.Chdir(t.TempDir())
	write := func(name, contents string) { assert.NoError(t, os.WriteFile(name, []byte(contents), 0o600)) }
	write("a.lua", watchedScene)
	write("a.vert", coveringVertices)
	write("a.frag", painting("1, 0, 0"))

	// Runs take turns to be stopped while they draw, on the error screen and in an endless loop.
	runs, saves := 0, 0
	r := &reloader{flags: &sceneFlags{}, folder: ".", run: func(engine *luagfx.Engine) error {
		runs++
		engine.State().SetGlobal("save", lua.NewFunction(func(*lua.State, lua.Args) lua.Value {
			saves++
			write("a.frag", painting("1, 0, 0"))
			return lua.Nil
		}))
		_, err := engine.RunString("ending", fmt.Sprintf("function ending() ending = nil save() %s end", [...]string{"", "error 'boom'", "repeat until false"}[runs%3]))
		require.NoError(t, err)
		_, err = engine.RunFile("a.lua")
		return err
	}}
	defer r.keeper.Close()
	type usage struct{ goroutines, descriptors, heap int }
	measure := func() usage {
		descriptors, err := os.ReadDir("/proc/self/fd") // before a collection could close any
		require.NoError(t, err)
		runtime.GC()
		runtime.GC()
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return usage{runtime.NumGoroutine(), len(descriptors), int(memory.HeapAlloc)}
	}
	reload := func(times int) {
		for range times {
			require.ErrorIs(t, r.runUntilChange(t.Context()), reloading)
		}
	}
	reload(3)
	before := measure()
	reload(100)
	assert.Equal(t, runs, saves, "every run drew")
	after := measure()
	for deadline := time.Now().Add(5 * time.Second); after.goroutines > before.goroutines && time.Now().Before(deadline); {
		after.goroutines = measure().goroutines // some may be on their way out
	}
	t.Logf("before %+v, after %+v", before, after)
	assert.LessOrEqual(t, after.goroutines, before.goroutines)
	assert.LessOrEqual(t, after.descriptors, before.descriptors)
	assert.Less(t, after.heap, before.heap+256<<10)

	context := r.keeper.Window().Context().(opengl.Window)
	assert.Zero(t, countGLObjects(t, context, func() {}))
	assert.Equal(t, 1, countGLObjects(t, context, func() { gl.CreateProgram() }), "the count would show a leak")
}

func TestWatchSwapsShadersAndTexturesInPlace(t *testing.T) {
	pixel := func(bgr string) string {
		return "\x00\x00\x02" + strings.Repeat("\x00", 9) + "\x01\x00\x01\x00\x18\x00" + bgr
	}
	const fragment = "#include \"lib/tint.glsl\"\nuniform sampler2D s; out vec4 c; void main() { c = texture(s, vec2(0)) * TINT; }"
	screen := startDisplay(t)
	cmd := screen.show(command(t, map[string]string{
		"game/a.vert": coveringVertices, "game/a.frag": fragment, "game/lib/tint.glsl": "#define TINT 1.0", "game/a.tga": pixel("\x00\x00\xff"),
		"game/a.lua": `local app, bgfx = require "app", require "bgfx"
			print "start"
			app.run { width = 20, height = 20, reset = "",
				init = function() program, texture = app.program("a.vert", "a.frag"), bgfx.create_texture(app.read "a.tga") end,
				frame = function()
					bgfx.set_vertex_buffer(bgfx.create_vertex_buffer(bgfx.memory_buffer("ff", { -1, -1, 3, -1, -1, 3 }), bgfx.vertex_layout { { "POSITION", 2, "FLOAT" } }))
					bgfx.set_texture(0, bgfx.create_uniform("s", "s"), texture)
					bgfx.set_state(bgfx.make_state { WRITE_MASK = "RGBA" })
					bgfx.submit(0, program)
				end }`,
	}, "run", "--watch", "game/a.lua"))
	var stdout strings.Builder
	cmd.Stdout = &stdout
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	screen.awaitPixel(t, 1, 1, "ff0000")
	messages := bufio.NewScanner(stderr)
	for _, step := range [][4]string{
		{"a.tga", pixel("\xff\xff\xff"), "a.tga changed; swapped", "ffffff"},
		{"lib/tint.glsl", "#define TINT vec4(0, 1, 1, 1)", "tint.glsl changed; swapped", "00ffff"},
		{"lib/tint.glsl", "\nvec4 TINT = nonsense;", "lib/tint.glsl:2: vec4 TINT = nonsense;", "00ffff"},
		{"a.tga", "half a file", "a.tga changed, but the old one stays", "00ffff"},
		{"a.tga", pixel("\xff\x00\xff"), "a.tga changed; swapped", "0000ff"},
		{"lib/tint.glsl", "in vec4 TINT;", "cannot link", "0000ff"},
		{"a.vert", "out vec4 TINT;" + strings.Replace(coveringVertices, "{", "{ TINT = vec4(1);", 1), "a.vert changed; swapped", "ff00ff"},
	} {
		save(t, cmd, "game/"+step[0], step[1])
		for !strings.Contains(messages.Text(), step[2]) {
			require.True(t, messages.Scan(), "no message %q", step[2])
		}
		screen.awaitPixel(t, 1, 1, step[3])
	}
	interrupt(t, cmd)
	assert.Equal(t, "start\n", stdout.String())
}
