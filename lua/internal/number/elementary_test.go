package number_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua/internal/number"
)

func atan(x float64) float64 { return number.Atan2(x, 1) }

func precise(x float64) *big.Float { return new(big.Float).SetPrec(400).SetFloat64(x) }

// unitsOff is an error in units of the last place.
func unitsOff(got float64, want *big.Float) float64 {
	off, _ := precise(0).Sub(precise(got), want).Float64()
	got = math.Abs(got)
	return math.Abs(off) / (math.Nextafter(got, math.Inf(1)) - got)
}

// taylor sums the series of e^x with these signs in turn, for |x| up to 20.
func taylor(x float64, signs ...float64) *big.Float {
	sum, term := precise(0), precise(1)
	for n := range 130 {
		sum.Add(sum, precise(0).Mul(term, precise(signs[n%len(signs)])))
		term.Quo(term.Mul(term, precise(x)), precise(float64(n+1)))
	}
	return sum
}

func TestErrorBounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 300 {
		x := (random.Float64()*40 - 20) / []float64{1, 200}[i%2]
		require.Less(t, unitsOff(number.Sin(x), taylor(x, 0, 1, 0, -1)), 2.0, "sin %v", x)
		require.Less(t, unitsOff(number.Cos(x), taylor(x, 1, 0, -1, 0)), 2.0, "cos %v", x)
		require.Less(t, unitsOff(number.Exp(x), taylor(x, 1)), 0.52, "exp %v", x)

		// y is e^x (1 + d) for a tiny d, so its logarithm is x + d.
		y := number.Exp(x)
		d := precise(0).Quo(precise(y), taylor(x, 1))
		require.Less(t, unitsOff(number.Log(y), d.Add(d.Sub(d, precise(1)), precise(x))), 0.52, "log %v", y)
	}
}

// Each text is what C Lua prints. It is the reason not to call package math.
func TestPrintsAsCLuaWherePackageMathDoesNot(t *testing.T) {
	for want, c := range map[string]struct{ ours, theirs float64 }{
		"1.9643867237285e-15": {number.Sin(100 * math.Pi), math.Sin(100 * math.Pi)},
		"1.4141979198684e-06": {number.Acos(1 - 1e-12), math.Acos(1 - 1e-12)},
		"22015.456048528":     {number.Pow(1.0001, 100000), math.Pow(1.0001, 100000)},
		"15":                  {math.Floor(number.Log10(1e15)), math.Floor(math.Log10(1e15))},
	} {
		assert.Equal(t, want, fmt.Sprintf("%.14g", c.ours))
		if runtime.GOARCH == "amd64" { // the library's digits depend on the processor
			assert.NotEqual(t, want, fmt.Sprintf("%.14g", c.theirs), "package math would now do")
		}
	}
}

// Compiled Lua, and users' replays and golden images, rely on this.
func TestSameBitsOnEveryProcessor(t *testing.T) {
	var digest uint64
	for i := 1; i < 20000; i++ {
		x := float64(i) / 97
		for _, y := range []float64{number.Sin(x), number.Cos(-x), number.Tan(x), number.Exp(x), number.Log(x), number.Log10(x), number.Pow(x, 2.2)} {
			digest = digest*31 + math.Float64bits(y)
		}
	}
	assert.Equal(t, "3c5cd5705ef4f852", fmt.Sprintf("%x", digest))
}

func TestElementaryFunctionsStayNearPackageMath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, c := range map[string]struct {
		ours, theirs func(float64) float64
		low, high    float64
	}{
		"sin": {number.Sin, math.Sin, -100, 100}, "cos": {number.Cos, math.Cos, -100, 100}, "tan": {number.Tan, math.Tan, -1.5, 1.5},
		"sin on both sides of LargeAngle": {number.Sin, math.Sin, -1e7, 1e7}, "large cos": {number.Cos, math.Cos, -1e200, 1e200},
		"atan": {atan, math.Atan, -50, 50}, "asin": {number.Asin, math.Asin, -0.99, 0.99}, "acos": {number.Acos, math.Acos, -0.99, 0.99},
		"exp": {number.Exp, math.Exp, -709, 709}, "log": {number.Log, math.Log, 0, 1e6}, "log2": {number.Log2, math.Log2, 0, 4},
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
		require.Equal(t, float64(n), number.Log2(math.Ldexp(1, n)))
	}
	for n := range 23 {
		require.Equal(t, float64(n), number.Log10(math.Pow10(n)))
	}
}

func TestElementaryFunctionsAtTheirEdges(t *testing.T) {
	inf, negativeZero := math.Inf(1), math.Copysign(0, -1)
	for i, got := range []float64{number.Sin(inf), number.Cos(-inf), number.Tan(inf), number.Asin(2), number.Acos(-2), number.Log(-1), number.Log10(-1), number.Exp(math.NaN()), atan(math.NaN())} {
		assert.True(t, math.IsNaN(got), "case %d", i)
	}
	for i, got := range []float64{number.Sin(negativeZero), number.Tan(negativeZero), number.Asin(negativeZero), atan(negativeZero)} {
		assert.True(t, got == 0 && math.Signbit(got), "case %d", i)
	}
	assert.Equal(t, []float64{inf, 0, -inf, inf, 0}, []float64{number.Exp(710), number.Exp(-inf), number.Log(0), number.Log(inf), number.Acos(1)})
	assert.Equal(t, []float64{-math.Pi, math.Pi / 4, math.Pi / 4}, []float64{number.Atan2(negativeZero, -1), number.Atan2(1e308, 1e308), number.Atan2(5e-324, 5e-324)})
	assert.Equal(t, []float64{-math.Pi, math.Pi, math.Pi / 2, -math.Pi / 2}, []float64{number.Atan2(-1e-300, -1e300), number.Acos(-1), number.Acos(0), number.Asin(-1)})
	assert.Equal(t, []float64{1, 1, -1, 1, math.E}, []float64{number.Sin(math.Pi / 2), number.Cos(0), number.Cos(math.Pi), number.Exp(0), number.Exp(1)})
	assert.Equal(t, []float64{0x55p-1074, 0x1.fe9ce5c4c52b4p+1023, -0x1.74385446d71c3p+9}, []float64{number.Exp(-740), number.Exp(709.78), number.Log(5e-324)})
}

func BenchmarkElementaryFunctions(b *testing.B) {
	for name, fn := range map[string]func(float64) float64{
		"sin": number.Sin, "math.Sin": math.Sin, "acos": number.Acos, "math.Acos": math.Acos, "exp": number.Exp, "math.Exp": math.Exp, "log": number.Log, "math.Log": math.Log,
		"pow":      func(x float64) float64 { return number.Pow(x, 2.2) },
		"math.Pow": func(x float64) float64 { return math.Pow(x, 2.2) },
	} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				fn(float64(i%1024) / 1024)
			}
		})
	}
}
