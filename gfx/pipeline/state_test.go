package pipeline_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx/pipeline"
)

func text(key, value string) pipeline.Setting { return pipeline.Setting{Key: key, Text: value} }
func on(key string) pipeline.Setting {
	return pipeline.Setting{Key: key, Type: pipeline.FlagValue, Flag: true}
}
func number(key string, value int64) pipeline.Setting {
	return pipeline.Setting{Key: key, Type: pipeline.NumberValue, Number: value}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errOf[T any](_ T, err error) error { return err }

func TestStateStrings(t *testing.T) {
	for want, settings := range map[string][]pipeline.Setting{
		"0000000000000000":         nil,
		"010000500000001F":         {text("WRITE_MASK", "RGBAZ"), text("DEPTH_TEST", "LESS"), text("CULL", "CW"), on("MSAA")},
		"0000000006565000":         {text("BLEND", "ALPHA")},
		"0000000204321000":         {text("BLEND_FUNC", "01sS"), text("BLEND_EQUATION", "ADDMAX")},
		"06F4FF8C00000000":         {text("BLEND_ENABLE", "ia"), on("FRONT_CCW"), number("ALPHA_REF", 255), text("PT", "POINTS"), number("POINT_SIZE", 15), on("LINEAA"), on("CONSERVATIVE_RASTER")},
		"000000000DCDC00011223344": {text("BLEND_FUNC", "fF"), number("BLEND_FACTOR", 0x11223344)},
		"0000000000000000C8890841": {text("BLEND_FUNC_RT1", "0S"), text("BLEND_FUNC_RT2", "01SUB"), text("BLEND_FUNC_RT3", "11MIN")},
	} {
		spec := must(pipeline.StateSpec{}.With(settings...))
		assert.Equal(t, want, spec.String())
		assert.Equal(t, settings, must(pipeline.ParseStateSpec(strings.ToLower(want))).Settings())
	}
	assert.Equal(t, "010000500000001F", pipeline.StateSpec{State: pipeline.DefaultState}.String())
	overridden := must(pipeline.StateSpec{}.With(text("BLEND_FUNC", "00"), text("BLEND", "LIGHTEN"))).State.Blend()
	assert.Equal(t, pipeline.Blend{Source: pipeline.Zero, Destination: pipeline.Zero, SourceAlpha: pipeline.Zero, DestinationAlpha: pipeline.Zero, Equation: pipeline.Max, AlphaEquation: pipeline.Max}, overridden)

	stencil := must(pipeline.MakeStencil(number("FUNC_REF", 1), number("FUNC_RMASK", 255), text("TEST", "EQUAL"),
		text("OP_FAIL_S", "KEEP"), text("OP_FAIL_Z", "REPLACE"), text("OP_PASS_Z", "INVERT")))
	assert.EqualValues(t, 0x7213ff01, stencil)
	assert.Equal(t, stencil, stencil.Face().Stencil())
}

func TestMistakesSayWhatIsAccepted(t *testing.T) {
	state := func(setting pipeline.Setting) error { return errOf(pipeline.StateSpec{}.With(setting)) }
	for says, err := range map[string]error{
		`"rt"`:              errOf(pipeline.ParseSampler("rt")),
		"hex digits":        errOf(pipeline.ParseStateSpec("+10000500000001F")),
		"primitive":         errOf(pipeline.ParseStateSpec("0007000000000000")),
		"DEPTH_TEST":        state(text("DEPHT_TEST", "LESS")),
		"must be a boolean": state(text("MSAA", "yes")),
		"outside 0 to 15":   state(number("POINT_SIZE", 16)),
		"ADD SUB REV MIN":   state(text("BLEND_FUNC_RT3", "11MAX")),
		"LESS":              errOf(pipeline.MakeStencil(text("TEST", "NONE"))),
	} {
		assert.ErrorContains(t, err, says)
	}
}

func FuzzStateStrings(f *testing.F) {
	for _, seed := range []string{"", "ucvc", "aAMAX", "0000000400000000C8890841"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		if sampler, err := pipeline.ParseSampler(input); err == nil {
			require.NoError(t, sampler.Check())
		}
		if spec, err := pipeline.ParseStateSpec(input); err == nil {
			require.NoError(t, errOf(pipeline.StateSpec{}.With(spec.Settings()...)))
		}
		for _, key := range pipeline.StateKeys() {
			if spec, err := (pipeline.StateSpec{}).With(text(key.Name, input)); err == nil {
				require.Equal(t, spec, must(pipeline.StateSpec{}.With(spec.Settings()...)))
			}
		}
	})
}
