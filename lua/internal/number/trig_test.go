package number

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func atan(x float64) float64 { return Atan2(x, 1) }

// The expected values are glibc's.
func TestElementaryFunctionsGiveTheLastDigit(t *testing.T) {
	for i, c := range []struct {
		fn      func(float64) float64
		x, want float64
	}{
		{Sin, 1, 0x1.aed548f090ceep-1}, {Sin, 355, -0x1.f9bd0307d1de3p-16}, {Sin, 1e+22, -0x1.b453ab76bf397p-1},
		{Cos, 1, 0x1.14a280fb5068cp-1}, {Cos, 11, 0x1.220ae41ee2fdfp-8}, {Cos, 1e+300, -0x1.2699022adc4c1p-1},
		{Tan, 1, 0x1.8eb245cbee3a6p+0}, {Tan, 11, -0x1.c3e6d558b0924p+7}, {Tan, 1e+15, -0x1.ac23600a95be4p+0},
		{Asin, 0.5, 0x1.0c152382d7366p-1}, {Asin, 0.999999, 0x1.91c306b2c13adp+0},
		{Acos, 0.3, 0x1.441f5ecbeef59p+0}, {Acos, 0.999999, 0x1.72ba46065af16p-10},
		{atan, 0.1, 0x1.983e282e2cc4dp-4}, {atan, 2, 0x1.1b6e192ebbe44p+0},
		{Exp, 1, 0x1.5bf0a8b145769p+1}, {Exp, -740, 0x0.0000000000055p-1022}, {Exp, 709.78, 0x1.fe9ce5c4c52b4p+1023},
		{Log, 2, 0x1.62e42fefa39efp-1}, {Log, 1.000001, 0x1.0c6f713f33a1dp-20}, {Log, 4.94065645841247e-324, -0x1.74385446d71c3p+9},
		{Log2, 3, 0x1.95c01a39fbd68p+0}, {Log2, 0.999, -0x1.7a6210ffb7151p-10},
	} {
		assert.Equal(t, c.want, c.fn(c.x), "case %d", i)
	}
}

func TestElementaryFunctionsStayNearPackageMath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, c := range map[string]struct {
		ours, theirs func(float64) float64
		low, high    float64
	}{
		"sin": {Sin, math.Sin, -100, 100}, "cos": {Cos, math.Cos, -100, 100}, "tan": {Tan, math.Tan, -1.5, 1.5},
		"large sin": {Sin, math.Sin, -1e200, 1e200}, "atan": {atan, math.Atan, -50, 50},
		"asin": {Asin, math.Asin, -0.99, 0.99}, "acos": {Acos, math.Acos, -0.99, 0.99},
		"exp": {Exp, math.Exp, -700, 700}, "log": {Log, math.Log, 0, 1e6}, "log2": {Log2, math.Log2, 0, 4},
	} {
		for range 2000 {
			x := c.low + random.Float64()*(c.high-c.low)
			want := c.theirs(x)
			require.InDelta(t, want, c.ours(x), 1e-14*max(1, math.Abs(want)), "%s(%v)", name, x)
		}
	}
}

func TestLogarithmsOfPowersAreExact(t *testing.T) {
	for n := -1074; n < 1024; n++ {
		require.Equal(t, float64(n), Log2(math.Ldexp(1, n)))
	}
	for n := range 23 {
		require.Equal(t, float64(n), Log10(math.Pow10(n)))
	}
}

func TestElementaryFunctionsAtTheirEdges(t *testing.T) {
	inf, negativeZero := math.Inf(1), math.Copysign(0, -1)
	for i, got := range []float64{Sin(inf), Cos(-inf), Tan(inf), Asin(2), Acos(-2), Log(-1), Log10(-1), Exp(math.NaN()), atan(math.NaN())} {
		assert.True(t, math.IsNaN(got), "case %d", i)
	}
	for i, got := range []float64{Sin(negativeZero), Tan(negativeZero), Asin(negativeZero), atan(negativeZero)} {
		assert.True(t, got == 0 && math.Signbit(got), "case %d", i)
	}
	assert.Equal(t, []float64{inf, 0, -inf, inf, 0}, []float64{Exp(710), Exp(-inf), Log(0), Log(inf), Acos(1)})
	assert.Equal(t, []float64{-math.Pi, math.Pi / 4, math.Pi / 4}, []float64{Atan2(negativeZero, -1), Atan2(1e308, 1e308), Atan2(5e-324, 5e-324)})
}
