package gfx_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/pipeline"
)

func TestDebugTextGrid(t *testing.T) {
	f := newFixture(t)
	f.ok(f.PrintText(6, 0, 0x12, "abc"), f.PrintText(-1, 1, 1, "outside"), f.PrintText(0, 1, 1, "a\x00b"),
		f.PrintText(0, 2, 0x12, "\x1b[3;14ma\x1b[0mb\x1b[;5mc\x1bd\x1b[7;efg"), f.DrawTextImage(7, 3, 2, 2, []byte("x1y2..z3w4"), 6))
	assert.Nil(t, f.run().Text, "shown only under DebugText")
	f.ok(f.SetDebug(gfx.DebugText))
	grid := f.run().Text
	assert.Equal(t, []byte{12: 'a', 0x12, 'b', 0x12}, grid.Row(0))
	assert.Equal(t, []byte{'a', 1, 15: 0}, grid.Row(1))
	assert.Equal(t, "a\xe3b\x12c\x50d\x12e\x17f\x17g\x17\x00\x00", string(grid.Row(2)))
	assert.Equal(t, []byte{14: 'x', '1'}, grid.Row(3))

	f.ok(f.Reset(8, 32, 0, 0))
	assert.Equal(t, []byte{0, 0, 'a', 1}, f.run().Text.Cells)
	f.ok(f.ClearText(0x40, true))
	assert.Equal(t, []byte{0, 0x40, 0, 0x40, 0, 0x40, 0, 0x40}, f.run().Text.Cells)
}

func TestTextureFlagStrings(t *testing.T) {
	assert.Equal(t, gfx.TextureFlags{Target: true, Samples: 2, ComputeWrite: true, SRGB: true, Sampler: pipeline.Sampler{
		U: pipeline.Clamp, V: pipeline.Border, W: pipeline.Border, Min: pipeline.Anisotropic, Mag: pipeline.Point, Mip: pipeline.Point, BorderColor: 11, Compare: pipeline.LessEqual,
	}}, must(gfx.ParseTextureFlags("r2rtabumucap-acbc[bcSg")))
	checkRefusals(t, []refusal{{errOf(gfx.ParseTextureFlags("rtu")), gfx.ErrArgument, `"u" in "rtu"`}})
}
