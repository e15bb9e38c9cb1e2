//go:build cgo

package main

import (
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// stepwise starts a scene that runs each line of its input as Lua, in which win is the window, and then draws a few frames.
func stepwise(t *testing.T, screen display, fields string) (step func(code string), await func(line string)) {
	t.Helper()
	cmd := screen.show(command(t, nil, "run", "-e", `
		app, bgfx = require "app", require "bgfx"
		local frames = 0
		app.run { width = 200, height = 100, clear = 0x3366ccff, reset = "", `+fields+`
			resize = function(...) print("resize", ...) end,
			frame = function()
				win, frames = app.window(), frames + 1
				if frames % 4 == 0 and not serving then assert(load(io.read() or "app.quit()"))() end
			end,
		}`))
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	await = follow(t, cmd)
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has ended it
	return func(code string) { fmt.Fprintln(stdin, code) }, await
}

func TestFullScreenAndBack(t *testing.T) {
	screen := startDisplay(t)
	step, await := stepwise(t, screen, "")
	step("win:set_fullscreen(true)")
	await("resize 640 480")
	screen.awaitPixel(t, 639, 479, "3366cc")
	step("win:set_fullscreen(false)")
	await("resize 200 100")
	screen.awaitPixel(t, 639, 479, "000000")
	screen.awaitPixel(t, 199, 99, "3366cc")

	step, await = stepwise(t, screen, "fullscreen = true,")
	await("resize 640 480")
	step("win:set_fullscreen(false)")
	await("resize 200 100")
}

func TestTheClipboardCrossesBetweenPrograms(t *testing.T) {
	screen := startDisplay(t)
	copyStep, copied := stepwise(t, screen, "")
	pasteStep, pasted := stepwise(t, screen, "")
	pasteStep("print(#win:clipboard())")
	pasted("0")
	copyStep(`win:set_clipboard "grüße" print(win:clipboard()) serving = true`)
	copied("grüße")
	for range 100 { // each while a frame is being drawn
		pasteStep("print(win:clipboard())")
		pasted("grüße")
	}
}

func TestIconCursorsAndMappings(t *testing.T) {
	screen := startDisplay(t)
	icon, err := filepath.Abs("../../tests/golden/cubes.png")
	require.NoError(t, err)
	step, await := stepwise(t, screen, fmt.Sprintf("title = 'probe', icon = %q,", icon))
	step(`for shape in ("text crosshair hand resize_x resize_y none arrow"):gmatch "%S+" do win:set_cursor(shape) end ` +
		`win:add_gamepad_mappings(("0"):rep(32) .. ",Pad,a:b0") print(win:gamepad())`)
	await("nil")
	property, err := screen.show(exec.CommandContext(t.Context(), "xprop", "-name", "probe", "32c", " $0 $1", "_NET_WM_ICON")).Output()
	require.NoError(t, err)
	assert.Contains(t, string(property), " 128 128")
}

func TestDebugTextFollowsTheDensity(t *testing.T) {
	screen := startDisplay(t)
	require.NoError(t, screen.show(exec.CommandContext(t.Context(), "xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 192")).Run())
	const columns = `print(bgfx.get_stats("s").width, bgfx.get_stats("d").textWidth)`
	step, await := stepwise(t, screen, "")
	step(columns + " bgfx.reset(200, 100) " + columns)
	await("400 25")
	await("200 25")
	step, await = stepwise(t, screen, "debugTextScale = 1,")
	step(columns)
	await("400 50")
}

func TestOnlyTheCLibraryIsNeededToStart(t *testing.T) {
	file, err := elf.Open("/proc/self/exe")
	require.NoError(t, err)
	defer file.Close()
	needed, err := file.ImportedLibraries()
	require.NoError(t, err)
	require.NotEmpty(t, needed)
	for _, name := range needed {
		assert.Regexp(t, `^(lib(c|m|dl|rt|pthread|resolv)\.so|ld-linux)`, name)
	}
}

func TestMissingLibraries(t *testing.T) {
	screen := startDisplay(t)
	const x11, egl, gl, glx = "libX11.so.6", "libEGL.so.1", "libGL.so.1", "libGLX.so.0"
	for _, c := range []struct {
		missing       []string
		flag, failure string
	}{
		{[]string{x11, egl, gl, glx}, "--renderer=noop", ""},
		{[]string{gl, glx}, "--headless", ""},
		{[]string{egl}, "--headless", ""}, // through a hidden window
		{[]string{gl, glx}, "--renderer=gl", ""},
		{[]string{x11, egl}, "--headless", "install libegl1 "},
		{[]string{x11}, "--renderer=gl", "install libx11-6 "},
		{[]string{egl, gl, glx}, "--renderer=gl", "install libgl1 "},
	} {
		t.Run(fmt.Sprint(c.missing, c.flag), func(t *testing.T) {
			cmd := screen.show(command(t, nil, "sample", "cubes", "--size=16x16", "--frames=1", c.flag))
			for _, name := range c.missing { // an empty file hides the real one, and cannot be loaded
				require.NoError(t, os.WriteFile(filepath.Join(cmd.Dir, name), nil, 0o600))
			}
			cmd.Env = append(cmd.Env, "LD_LIBRARY_PATH="+cmd.Dir)
			if got := finish(t, cmd); c.failure == "" {
				assert.Equal(t, outcome{}, got)
			} else {
				assert.Equal(t, 1, got.status)
				assert.Contains(t, got.stderr, c.failure)
			}
		})
	}
}

// GLFW stops with its last window, and OpenGL's functions must still be where they were.
func TestRenderersInTurnOnAndOffScreen(t *testing.T) {
	assert.Equal(t, outcome{}, finish(t, startDisplay(t).show(command(t, nil, "run", "-e", `
		local app, bgfx = require "app", require "bgfx"
		for _ = 1, 2 do
			app.run { width = 16, height = 16, frame = app.quit }
			bgfx.init { width = 16, height = 16 } bgfx.frame() bgfx.shutdown()
		end`))))
}
