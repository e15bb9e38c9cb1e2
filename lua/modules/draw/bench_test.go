package draw

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua/modules/internal/scripttest"
)

// BenchmarkFrame times 10,000 calls of each kind, and the end of their frame, on the noop renderer.
func BenchmarkFrame(b *testing.B) {
	for _, c := range [][2]string{
		{"image", `draw.image(0, texture, i % 300, 7.5)`},
		{"turned", `draw.image(0, sprite, i % 300, 7.5, 8, 8, 0xff0000ff, i)`},
		{"rect", `draw.rect(0, i % 300, 7.5, 4, 4, 0xff0000ff)`},
		{"line", `draw.line(0, i % 300, 7.5, 4, 4)`},
		{"triangle", `draw.fill(0, triangle)`},
		{"text", `if i % 40 == 0 then draw.text(0, "Unit 117 at 1021.5, 655.0, frame 2210, first", 0, i % 100, style) end`},
	} {
		b.Run(c[0], func(b *testing.B) {
			L := newState(b)
			frame := scripttest.Run(b, L, `
				local bgfx, draw = require "bgfx", require "draw"
				bgfx.init()
				bgfx.set_view_rect(0, 0, 0, 320, 200)
				local texture, style, triangle = bgfx.create_texture2d(4, 4, false, 1, "RGBA8"), { size = 12 }, { 0, 0, 30, 5, 9, 20 }
				local sprite = draw.region(texture, 0, 0, 2, 2)
				return function() for i = 1, 10000 do `+c[1]+` end bgfx.frame() end`, c[0]).Get(1)
			require.NoError(b, L.Protect(func() {
				for b.Loop() {
					L.Invoke(frame)
				}
			}))
		})
	}
}
