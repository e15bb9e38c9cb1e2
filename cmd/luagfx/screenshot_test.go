//go:build cgo

package main

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/internal/picture"
)

func shotBy(t *testing.T, cmd *exec.Cmd) image.Image {
	t.Helper()
	got := finish(t, cmd)
	require.Zero(t, got.status, got.stderr)
	shot, err := picture.Load(filepath.Join(cmd.Dir, "out.png"))
	require.NoError(t, err)
	return shot
}

func hex(shot image.Image, x, y int) string {
	r, g, b, a := shot.At(x, y).RGBA()
	return fmt.Sprintf("%02x%02x%02x%02x", r>>8, g>>8, b>>8, a>>8)
}

// paint makes the picture's red the number of the frame, and its alpha 0.
const paint = `
	local bgfx, n = require "bgfx", 0
	local function paint()
		n = n + 1
		bgfx.set_view_rect(0, 0, 0)
		bgfx.set_view_clear(0, "C", n << 24)
		bgfx.touch(0)
	end
`

func TestScreenshotIsTheLastFrame(t *testing.T) {
	for name, test := range map[string]struct {
		script string
		flags  []string
		want   string
	}{
		"app":              {"require('app').run { frame = paint }", []string{"--frames=3"}, "030000ff"},
		"app, no limit":    {"require('app').run { frame = paint, init = bgfx.frame }", nil, "010000ff"},
		"endless loop":     {"bgfx.init() while true do paint() bgfx.frame() end", []string{"--frames=3"}, "030000ff"},
		"own ending":       {"bgfx.init() for _ = 1, 4 do paint() bgfx.frame() end paint() bgfx.shutdown()", nil, "040000ff"},
		"os.exit":          {"bgfx.init() paint() bgfx.frame() os.exit(true)", []string{"--frames=9"}, "010000ff"},
		"renderer is ours": {"bgfx.init { renderer = 'NOOP' } paint() bgfx.frame()", []string{"--renderer=gl"}, "010000ff"},
	} {
		t.Run(name, func(t *testing.T) {
			args := append([]string{"run", "--headless", "--size=40x20", "--screenshot=out.png", "-e", paint + test.script}, test.flags...)
			shot := shotBy(t, command(t, nil, args...))
			assert.Equal(t, image.Rect(0, 0, 40, 20), shot.Bounds())
			assert.Equal(t, test.want, hex(shot, 39, 19))
		})
	}
}

func TestAFailedRunKeepsTheOldScreenshot(t *testing.T) {
	cmd := command(t, map[string]string{"out.png": "old"},
		"run", "--size=8x8", "--screenshot=out.png", "-e", paint+"bgfx.init() paint() bgfx.frame() error 'late'")
	assert.Contains(t, finish(t, cmd).stderr, "late")
	kept, err := os.ReadFile(filepath.Join(cmd.Dir, "out.png"))
	require.NoError(t, err)
	assert.Equal(t, "old", string(kept))
}

func TestView(t *testing.T) {
	files := map[string]string{"a.obj": "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n"}
	shot := shotBy(t, command(t, files, "view", "a.obj", "--headless", "--size=320x180", "--screenshot=out.png"))
	assert.NotEqual(t, hex(shot, 0, 90), hex(shot, 160, 90))
	assert.Greater(t, picture.Coverage(shot), 0.2)
}
