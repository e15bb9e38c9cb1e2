package number_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua/internal/number"
)

func ExampleParse() {
	n, _ := number.Parse(" 0x1.8p1 ")
	fmt.Println(string(number.AppendFloat(nil, n.Float)))
	// Output: 3.0
}

func TestParse(t *testing.T) {
	for text, want := range map[string]int64{
		"0": 0, "-0": 0, "+7": 7, "\t 12\r\n": 12, "0012": 12, "0XfF": 255, "-0x10": -16, "0x1e": 30,
		"9223372036854775807": math.MaxInt64, "-9223372036854775808": math.MinInt64,
		"0xffffffffffffffff": -1, "0x10000000000000002": 2,
	} {
		got, ok := number.Parse(text)
		assert.True(t, ok, text)
		assert.Equal(t, number.Number{Int: want}, got, text)
	}
	for text, want := range map[string]float64{
		"1.": 1, ".5": 0.5, "-1E2": -100, "9223372036854775808": 0x1p63, "-9223372036854775809": -0x1p63,
		"0x.8": 0.5, "0xA.": 10, "0x1P-2": 0.25, "1e999": math.Inf(1), "1e-999": 0,
	} {
		got, ok := number.Parse(text)
		assert.True(t, ok, text)
		assert.Equal(t, number.Number{IsFloat: true, Float: want}, got, text)
	}
	for _, text := range []string{
		"", " ", "-", "- 1", "+-1", ".", "0x", "0x.", "0xp1", "1e", "1e+", "1 2", "1\x00", "1f",
		"inf", "-Infinity", "nan", "1_000", "0x_1p0", "0b1", "0o7", "1,5", "\u00a01",
	} {
		_, ok := number.Parse(text)
		assert.False(t, ok, "%q", text)
	}
}

func TestAppendFloat(t *testing.T) {
	for want, f := range map[string]float64{
		"1.0": 1, "-0.0": math.Copysign(0, -1), "0.1": 0.1, "3.1415926535898": math.Pi,
		"10000000000000.0": 1e13, "1e+14": 1e14, "0.0001": 1e-4, "1e-05": 1e-5, "9.2233720368548e+18": 0x1p63,
		"inf": math.Inf(1), "-inf": math.Inf(-1), "nan": math.NaN(), "-nan": math.Copysign(math.NaN(), -1),
	} {
		assert.Equal(t, "e."+want, string(number.AppendFloat([]byte("e."), f)))
	}
}

func TestIntegerOperations(t *testing.T) {
	for _, c := range []struct{ a, b, quotient, remainder int64 }{
		{7, 2, 3, 1}, {-7, 2, -4, 1}, {7, -2, -4, -1}, {-7, -2, 3, -1}, {-6, 2, -3, 0},
		{math.MinInt64, -1, math.MinInt64, 0},
	} {
		assert.Equal(t, c.quotient, number.FloorDiv(c.a, c.b), c)
		assert.Equal(t, c.remainder, number.Mod(c.a, c.b), c)
	}
	for n, want := range map[int64]int64{1: -2, 63: math.MinInt64, 64: 0, -1: math.MaxInt64, -64: 0, math.MinInt64: 0} {
		assert.Equal(t, want, number.ShiftLeft(-1, n), n)
	}
}

func TestMixedComparisonsAreExact(t *testing.T) {
	ints := []int64{0, 1, -1, 1 << 53, 1<<53 + 1, -1<<53 - 1, math.MaxInt64, math.MaxInt64 - 600, math.MinInt64, math.MinInt64 + 1}
	floats := []float64{0, 0.5, -1, 0x1p53, -0x1p53, 0x1p63, 0x1p63 - 1024, -0x1p63, -0x1p64, math.Inf(1), math.Inf(-1)}
	for _, i := range ints {
		for _, f := range floats {
			order := new(big.Float).SetInt64(i).Cmp(big.NewFloat(f))
			assert.Equal(t, []bool{order < 0, order <= 0, order > 0, order >= 0}, compareAll(i, f), "%d and %v", i, f)
		}
		assert.NotContains(t, compareAll(i, math.NaN()), true)
	}
	for _, f := range floats {
		want, accuracy := big.NewFloat(f).Int64()
		got, ok := number.FloatToInt(f)
		assert.Equal(t, accuracy == big.Exact, ok, f)
		assert.True(t, !ok || got == want, f)
	}
}

func compareAll(i int64, f float64) []bool {
	return []bool{number.IntLessFloat(i, f), number.IntLessEqualFloat(i, f), number.FloatLessInt(f, i), number.FloatLessEqualInt(f, i)}
}

func TestRemainders(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		a, b := math.Float64frombits(random.Uint64()), math.Float64frombits(random.Uint64()>>random.IntN(16))
		if want := math.Mod(a, b); !math.IsNaN(want) {
			require.Equal(t, math.Float64bits(want), math.Float64bits(number.Fmod(a, b)), "%x %% %x", a, b)
		}
	}
	inf := math.Inf(1)
	for _, c := range [][3]float64{{5.5, 2, 1.5}, {-5.5, 2, 0.5}, {5.5, -2, -0.5}, {-5.5, -2, -1.5}, {1, inf, 1}, {-1, inf, inf}, {1, -inf, -inf}} {
		assert.Equal(t, c[2], number.FloatMod(c[0], c[1]), c)
	}
	assert.True(t, math.IsNaN(number.FloatMod(1, 0)))
	assert.True(t, math.IsNaN(number.FloatMod(inf, 1)))
}

func TestPowIsWithinHalfAUnit(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		// The exponent is n/4, which square roots and products can follow.
		base, n := random.Float64()*20, 1+random.IntN(400)
		root := new(big.Float).SetPrec(300).SetFloat64(base)
		root.Sqrt(root.Sqrt(root))
		power := new(big.Float).SetPrec(300).SetInt64(1)
		for range n {
			power.Mul(power, root)
		}
		require.Less(t, unitsOff(number.Pow(base, float64(n)/4), power), 0.52, "%v ^ (%d/4)", base, n)
	}
	for n := -1080; n <= 1030; n++ {
		require.Equal(t, math.Ldexp(1, n), number.Pow(2, float64(n)), n)
	}
	assert.Equal(t, []float64{1e23, 1e-5, 1e308, 3486784401}, []float64{number.Pow(10, 23), number.Pow(10, -5), number.Pow(10, 308), number.Pow(3, 20)})
}

func TestPowSpecialCases(t *testing.T) {
	values := []float64{0, math.Copysign(0, -1), 1, -1, 4, -4, 0.5, -0.5, 3, -3, 1e300, -1e300, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, a := range values {
		for _, b := range values {
			assert.Equal(t, fmt.Sprintf("%.12g", math.Pow(a, b)), fmt.Sprintf("%.12g", number.Pow(a, b)), "%v ^ %v", a, b)
		}
	}
}
