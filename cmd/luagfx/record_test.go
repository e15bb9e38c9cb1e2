//go:build cgo

package main

import (
	"fmt"
	"image/color"
	"image/gif"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/internal/picture"
)

func TestRecordHasEveryFrame(t *testing.T) {
	for name, test := range map[string]struct {
		script string
		status int
	}{
		"app":           {`require("app").run { frame = paint }`, 0},
		"endless":       {`bgfx.init() while true do paint() bgfx.frame() end`, 0},
		"two renderers": {`for _ = 1, 2 do bgfx.init() paint() bgfx.frame() paint() bgfx.frame() bgfx.shutdown() end`, 0},
		"an error":      {`bgfx.init() for _ = 1, 4 do paint() bgfx.frame() end paint() error "boom"`, 1},
	} {
		record := func(target string) string {
			cmd := command(t, nil, "run", "--headless", "--size=8x4", "--frames=4", "--record", target, "-e", paint+test.script)
			got := finish(t, cmd)
			assert.Equal(t, test.status, got.status, got.stderr)
			return filepath.Join(cmd.Dir, target)
		}
		animation, err := gif.DecodeAll(strings.NewReader(contentsOf(t, record("a.gif"))))
		require.NoError(t, err, name)
		require.Len(t, animation.Image, 4, name)
		folder := record("new/frames")
		for i, frame := range animation.Image {
			still, err := picture.Load(filepath.Join(folder, fmt.Sprintf("frame-%06d.png", i+1)))
			require.NoError(t, err, name)
			want := fmt.Sprintf("%02x0000ff", i+1)
			assert.Equal(t, []string{want, want}, []string{hex(frame, 7, 3), hex(still, 7, 3)}, name)
		}
	}
}

func TestTransparentEdgesKeepTheirColour(t *testing.T) {
	cmd := command(t, nil, "run", "--headless", "--size=64x64", "--transparent", "--screenshot=out.png", "-e", `
		local bgfx = require "bgfx"
		require("app").run { frame = function()
			local layout = bgfx.vertex_layout { { "POSITION", 2, "FLOAT" } }
			bgfx.set_vertex_buffer(bgfx.create_vertex_buffer(bgfx.memory_buffer("ff", { -1, -1, 1, -1, 1, 0.7 }), layout))
			bgfx.set_state(bgfx.make_state { WRITE_MASK = "RGBA", MSAA = true })
			bgfx.submit(0, bgfx.create_program(bgfx.create_shader "in vec2 a_position; void main() { gl_Position = vec4(a_position, 0, 1); }",
				bgfx.create_shader "void main() { gl_FragColor = vec4(1, 0, 1, 1); }"))
		end }`)
	shot := shotBy(t, cmd)
	assert.Equal(t, []string{"00000000", "ff00ffff"}, []string{hex(shot, 0, 0), hex(shot, 62, 62)})
	for y := range 64 {
		for x := range 64 {
			if c := shot.At(x, y).(color.NRGBA); c.A > 0 {
				require.Equal(t, color.NRGBA{255, 0, 255, c.A}, c)
			}
		}
	}
}

func TestABuiltProgramDrawsTheSamePixels(t *testing.T) {
	project := newProject(t)
	want := shotBy(t, command(t, nil, "run", "--headless", "--frames=9", "--screenshot=out.png", project))
	got := shotBy(t, asProgram(command(t, nil, "--frames", "9", "--headless", "--screenshot=out.png"), build(t, project)))
	assert.True(t, assert.ObjectsAreEqual(want, got))
	assert.Greater(t, picture.Coverage(got), 0.1)
}
