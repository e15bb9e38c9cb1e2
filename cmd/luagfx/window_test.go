//go:build cgo && linux

package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/internal/picture"
)

// display is an X server of the test's own, with no window manager: windows open at its top left.
type display struct {
	setting string // DISPLAY=…
	screen  string // the file in which the server keeps its pixels
}

func startDisplay(t *testing.T, options ...string) display {
	t.Helper()
	folder := t.TempDir()
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "640x480x24", "-fbdir", folder)
	server.Args = append(server.Args, options...)
	stdout, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start(), "the window tests need Xvfb")
	t.Cleanup(func() {
		assert.NoError(t, server.Process.Signal(syscall.SIGTERM))
		assert.NoError(t, server.Wait())
	})
	number, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	return display{"DISPLAY=:" + strings.TrimSpace(number), filepath.Join(folder, "Xvfb_screen0")}
}

func (d display) show(cmd *exec.Cmd) *exec.Cmd {
	cmd.Env = append(cmd.Env, d.setting)
	return cmd
}

func (d display) act(t *testing.T, actions string) {
	t.Helper()
	output, err := d.show(exec.CommandContext(t.Context(), "xdotool", strings.Fields(actions)...)).CombinedOutput()
	require.NoError(t, err, "xdotool: %s", output)
}

// awaitPixel waits until the screen itself shows a colour. Its file is in XWD format.
func (d display) awaitPixel(t *testing.T, x, y int, want string) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		file, err := os.ReadFile(d.screen)
		require.NoError(c, err)
		field := func(i int) int { return int(binary.BigEndian.Uint32(file[4*i:])) }
		headerSize, pitch, colours := field(0), field(12), field(19)
		pixel := binary.LittleEndian.Uint32(file[headerSize+12*colours+y*pitch+4*x:])
		assert.Equal(c, want, fmt.Sprintf("%06x", pixel&0xffffff))
	}, time.Minute, 20*time.Millisecond)
}

func TestABuiltProgramShowsItsError(t *testing.T) {
	screen := startDisplay(t)
	cmd := screen.show(asProgram(command(t, nil), build(t, folderOf(t, map[string]string{"main.lua": "error 'boom'"}))))
	keepSavesIn(cmd, t.TempDir())
	require.NoError(t, cmd.Start())
	screen.awaitPixel(t, 320, 400, "401418")
	screen.act(t, "mousemove 320 400 key Escape")
	assert.EqualError(t, cmd.Wait(), "exit status 1")
}

func TestInARealWindow(t *testing.T) {
	screen := startDisplay(t)

	t.Run("sample", func(t *testing.T) {
		shot := shotBy(t, screen.show(command(t, nil, "sample", "cubes", "--frames", "5", "--size=320x180", "--screenshot=out.png")))
		assert.Equal(t, image.Rect(0, 0, 320, 180), shot.Bounds())
		assert.Greater(t, picture.Coverage(shot), 0.5)
	})

	t.Run("dense display", func(t *testing.T) {
		dense := startDisplay(t)
		setting := exec.CommandContext(t.Context(), "xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 192")
		require.NoError(t, dense.show(setting).Run())
		cmd := dense.show(command(t, nil, "run", "-e", `
			local app = require "app"
			app.run {
				width = 200, height = 100, clear = 0x3366ccff, key = app.quit,
				resize = function(width, height) print(width, height, app.window():scale()) end,
				mouse_move = function(x, y) print(x, y) end,
			}`))
		await := follow(t, cmd)
		await("400 200 2.0")
		dense.awaitPixel(t, 399, 199, "3366cc")
		dense.act(t, "mousemove 390 190")
		await("390.0 190.0")
		dense.act(t, "key q")
		require.NoError(t, cmd.Wait())
	})

	t.Run("input", func(t *testing.T) {
		cmd := screen.show(command(t, nil, "run", "-e", `
			local app = require "app"
			local scene = { title = "probe", width = 200, height = 100, clear = 0x3366ccff }
			for kind in ("resize text mouse_move mouse_button wheel"):gmatch "%S+" do
				scene[kind] = function(...) print(kind, ...) end
			end
			function scene.key(name, down)
				print("key", name, down, app.window():key "left_shift")
				if name == "q" and not down then app.quit() end
			end
			app.run(scene)`))
		await := follow(t, cmd)
		await("resize 200 100")
		screen.awaitPixel(t, 199, 99, "3366cc")
		for _, step := range [][2]string{
			{"mousemove 30 40 mousemove 35 38", "mouse_move 35.0 38.0 5.0 -2.0"},
			{"click 3", "mouse_button right true 35.0 38.0"},
			{"click 4", "wheel 0.0 1.0"},
			{"keydown shift key a", "key a true true"},
			{"key b", "text B"},
			{"keyup shift", "key left_shift false false"},
			{"search --name probe windowsize 300 200", "resize 300 200"},
		} {
			screen.act(t, step[0])
			await(step[1])
		}
		screen.awaitPixel(t, 299, 199, "3366cc")
		screen.act(t, "key q")
		require.NoError(t, cmd.Wait())
	})

	t.Run("closing full screen", func(t *testing.T) {
		cmd := screen.show(command(t, nil, "run", "-e", `
			local bgfx, window = require "bgfx", require "window"
			local win = window.open { fullscreen = true }
			bgfx.init { nwh = win }
			bgfx.set_view_rect(0, 0, 0)
			bgfx.set_view_clear(0, "C", 0xff00ffff)
			for _ = 1, 2 do
				for _ = 1, 3 do win:poll() bgfx.touch(0) bgfx.frame() end
				print "drawn"
				io.read()
				win:close()
			end`))
		stdin, err := cmd.StdinPipe()
		require.NoError(t, err)
		await := follow(t, cmd)
		for _, corner := range []string{"ff00ff", "000000"} {
			await("drawn")
			screen.awaitPixel(t, 639, 479, corner)
			fmt.Fprintln(stdin)
		}
		require.NoError(t, cmd.Wait())
	})

	t.Run("further window", func(t *testing.T) {
		cmd := screen.show(command(t, nil, "run", "-e", `
			local bgfx, window = require "bgfx", require "window"
			local main, other = window.open { width = 200, height = 200 }, window.open { width = 100, height = 100 }
			bgfx.init { nwh = main }
			bgfx.set_view_frame_buffer(1, bgfx.create_frame_buffer(other, 100, 100))
			local function draw()
				for view, color in pairs { [0] = 0xff0000ff, 0x00ff00ff } do
					bgfx.set_view_rect(view, 0, 0, 200, 200)
					bgfx.set_view_clear(view, "C", color)
					bgfx.touch(view)
				end
				bgfx.frame()
			end
			for _, win in ipairs { other, main } do
				for _ = 1, 3 do main:poll() draw() end
				print "drawn"
				io.read()
				win:close()
			end
			for _ = 1, 3 do draw() end
			bgfx.shutdown()
			require("app").run { width = 50, height = 50, frame = require("app").quit }`))
		stdin, err := cmd.StdinPipe()
		require.NoError(t, err)
		await := follow(t, cmd)
		for _, corner := range []string{"00ff00", "ff0000"} {
			await("drawn")
			screen.awaitPixel(t, 150, 150, "ff0000")
			screen.awaitPixel(t, 50, 50, corner)
			fmt.Fprintln(stdin)
		}
		require.NoError(t, cmd.Wait())
	})
}
