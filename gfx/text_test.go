package gfx_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
)

func text(key, value string) gfx.Setting { return gfx.Setting{Key: key, Text: value} }
func on(key string) gfx.Setting          { return gfx.Setting{Key: key, Type: gfx.FlagValue, Flag: true} }
func number(key string, value int64) gfx.Setting {
	return gfx.Setting{Key: key, Type: gfx.NumberValue, Number: value}
}

func TestStateStrings(t *testing.T) {
	for want, settings := range map[string][]gfx.Setting{
		"0000000000000000":         nil,
		"010000500000001F":         {text("WRITE_MASK", "RGBAZ"), text("DEPTH_TEST", "LESS"), text("CULL", "CW"), on("MSAA")},
		"0000000006565000":         {text("BLEND", "ALPHA")},
		"0000000204321000":         {text("BLEND_FUNC", "01sS"), text("BLEND_EQUATION", "ADDMAX")},
		"06F4FF8C00000000":         {text("BLEND_ENABLE", "ia"), on("FRONT_CCW"), number("ALPHA_REF", 255), text("PT", "POINTS"), number("POINT_SIZE", 15), on("LINEAA"), on("CONSERVATIVE_RASTER")},
		"000000000DCDC00011223344": {text("BLEND_FUNC", "fF"), number("BLEND_FACTOR", 0x11223344)},
		"0000000000000000C8890841": {text("BLEND_FUNC_RT1", "0S"), text("BLEND_FUNC_RT2", "01SUB"), text("BLEND_FUNC_RT3", "11MIN")},
	} {
		spec := must(gfx.StateSpec{}.With(settings...))
		assert.Equal(t, want, spec.String())
		assert.Equal(t, settings, must(gfx.ParseStateSpec(strings.ToLower(want))).Settings())
	}
	assert.Equal(t, "010000500000001F", gfx.StateSpec{State: gfx.DefaultState}.String())
	overridden := must(gfx.StateSpec{}.With(text("BLEND_FUNC", "00"), text("BLEND", "LIGHTEN"))).State.Blend()
	assert.Equal(t, gfx.Blend{Source: gfx.Zero, Destination: gfx.Zero, SourceAlpha: gfx.Zero, DestinationAlpha: gfx.Zero, Equation: gfx.Max, AlphaEquation: gfx.Max}, overridden)

	stencil := must(gfx.MakeStencil(number("FUNC_REF", 1), number("FUNC_RMASK", 255), text("TEST", "EQUAL"),
		text("OP_FAIL_S", "KEEP"), text("OP_FAIL_Z", "REPLACE"), text("OP_PASS_Z", "INVERT")))
	assert.EqualValues(t, 0x7213ff01, stencil)
	assert.Equal(t, stencil, stencil.Face().Stencil())
}

func TestFlagStrings(t *testing.T) {
	assert.Equal(t, gfx.ResetVSync|gfx.ResetMSAA16|gfx.ResetSRGB, must(gfx.ParseResetFlags("vmxsz")))
	assert.Equal(t, gfx.DebugText|gfx.DebugWireframe, must(gfx.ParseDebugFlags("WT")))
	assert.Equal(t, gfx.ClearColor|gfx.ClearStencil, must(gfx.ParseClearFlags("C0dS")))
	assert.Equal(t, gfx.DiscardIndexBuffer|gfx.DiscardVertexStreams|gfx.DiscardState, must(gfx.ParseDiscard("ivs")))
	assert.Equal(t, gfx.DiscardAll, must(gfx.ParseDiscard("a")))
	assert.Equal(t, gfx.BufferComputeRead|gfx.BufferGrow, must(gfx.ParseBufferFlags("rf4da")))
	assert.Equal(t, gfx.ReadWrite, must(gfx.ParseAccess("wr")))
	assert.Equal(t, gfx.ViewDepthDescending, must(gfx.ParseViewMode("Descending")))
	assert.Equal(t, gfx.UniformMat3, must(gfx.ParseUniformType("m3x3")))
	assert.Equal(t, gfx.TextureFlags{Target: true, Samples: 2, ComputeWrite: true, SRGB: true, Sampler: gfx.Sampler{
		U: gfx.Clamp, V: gfx.Border, W: gfx.Border, Min: gfx.Anisotropic, Mag: gfx.Point, Mip: gfx.Point, BorderColor: 11, Compare: gfx.LessEqual,
	}}, must(gfx.ParseTextureFlags("r2rtabumucap-acbc[bcSg")))

	state := func(setting gfx.Setting) error { return errOf(gfx.StateSpec{}.With(setting)) }
	checkRefusals(t, []refusal{
		{errOf(gfx.ParseResetFlags("vm")), gfx.ErrArgument, "m2 m4 m8 mx"},
		{errOf(gfx.ParseDiscard("ax")), gfx.ErrArgument, `'x' in "ax"`},
		{errOf(gfx.ParseBufferFlags("f3d")), gfx.ErrArgument, "element type"},
		{errOf(gfx.ParseTextureFlags("rtu")), gfx.ErrArgument, `"u" in "rtu"`},
		{errOf(gfx.ParseSampler("rt")), gfx.ErrArgument, `"rt"`},
		{errOf(gfx.ParseRatio("")), gfx.ErrArgument, "1x 1/2"},
		{errOf(gfx.ParseStateSpec("+10000500000001F")), gfx.ErrArgument, "hex digits"},
		{errOf(gfx.ParseStateSpec("0007000000000000")), gfx.ErrArgument, "primitive"},
		{state(text("DEPHT_TEST", "LESS")), gfx.ErrArgument, "DEPTH_TEST"},
		{state(text("MSAA", "yes")), gfx.ErrArgument, "must be a boolean"},
		{state(number("POINT_SIZE", 16)), gfx.ErrRange, "outside 0 to 15"},
		{state(text("BLEND_FUNC_RT3", "11MAX")), gfx.ErrArgument, "ADD SUB REV MIN"},
		{errOf(gfx.MakeStencil(text("TEST", "NONE"))), gfx.ErrArgument, "LESS"},
	})
}

func FuzzFlagStrings(f *testing.F) {
	for _, seed := range []string{"", "vm4", "rtucvc", "f4dw", "aAMAX", "0000000400000000C8890841"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		errs := []error{
			errOf(gfx.ParseResetFlags(input)), errOf(gfx.ParseBufferFlags(input)), errOf(gfx.ParseTextureFlags(input)),
			errOf(gfx.ParseSampler(input)), errOf(gfx.ParseDiscard(input)), errOf(gfx.ParseViewMode(input)),
		}
		if spec, err := gfx.ParseStateSpec(input); err == nil {
			require.NoError(t, errOf(gfx.StateSpec{}.With(spec.Settings()...)))
		}
		for _, key := range gfx.StateKeys() {
			spec, err := gfx.StateSpec{}.With(text(key.Name, input))
			if errs = append(errs, err); err == nil {
				require.Equal(t, spec, must(gfx.StateSpec{}.With(spec.Settings()...)))
			}
		}
		for _, err := range errs {
			if err != nil {
				require.ErrorIs(t, err, gfx.ErrArgument)
			}
		}
	})
}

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
