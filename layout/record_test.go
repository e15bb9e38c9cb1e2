package layout_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/layout"
)

func ExampleParse() {
	record, _ := layout.Parse("2h 4nb")
	bytes := make([]byte, record.Size())
	_ = record.Pack(bytes, 1, -2, 1, 0.2, 0, 1)
	fmt.Printf("% x\n", bytes)
	fmt.Println(record.Unpack(nil, bytes))
	// Output:
	// 00 3c 00 c0 ff 33 00 ff
	// [1 -2 1 0.2 0 1]
}

func TestEachCodeStoresAndReads(t *testing.T) {
	for _, c := range []struct {
		code  string
		value float64
		bytes string
		read  float64
	}{
		{"f", 1.5, "\x00\x00\xc0\x3f", 1.5},
		{"f", 1e300, "\x00\x00\x80\x7f", math.Inf(1)},
		{"F", -2, "\x00\x00\x00\x00\x00\x00\x00\xc0", -2},
		{"h", 65504, "\xff\x7b", 65504},
		{"h", 1e300, "\x00\x7c", math.Inf(1)},
		{"h", 1e-300, "\x00\x00", 0},
		{"h", 1 + 0x1p-11, "\x00\x3c", 1},
		{"h", 1 + 0x1p-11 + 0x1p-40, "\x01\x3c", 1 + 0x1p-10},
		{"h", -(1 + 3*0x1p-11 - 0x1p-40), "\x01\xbc", -(1 + 0x1p-10)},
		{"d", -1, "\xff\xff\xff\xff", math.MaxUint32},
		{"d", math.MaxUint32, "\xff\xff\xff\xff", math.MaxUint32},
		{"w", 258, "\x02\x01", 258},
		{"b", -128, "\x80", 128},
		{"D", math.MinInt32, "\x00\x00\x00\x80", math.MinInt32},
		{"W", -2, "\xfe\xff", -2},
		{"B", 127, "\x7f", 127},
		{"nb", 0.5, "\x80", 128.0 / 255},
		{"nb", 7, "\xff", 1},
		{"nw", -1, "\x00\x00", 0},
		{"nB", -9, "\x81", -1},
		{"nW", 1, "\xff\x7f", 1},
	} {
		record := layout.MustParse(c.code)
		bytes := make([]byte, record.Size())
		require.NoError(t, record.Pack(bytes, c.value))
		assert.Equal(t, c.bytes, string(bytes), "%s of %v", c.code, c.value)
		assert.Equal(t, []float64{c.read}, record.Unpack(nil, bytes), "%s of %v", c.code, c.value)
	}
	assert.Equal(t, -1.0, layout.Snorm8.Get([]byte{0x80}))
}

func TestValuesThatDoNotFitAreRefused(t *testing.T) {
	for code, values := range map[string][]float64{
		"d":  {1 << 32, math.MinInt32 - 1, 0.5, math.NaN(), math.Inf(1)},
		"w":  {70000, -32769},
		"b":  {256, -129},
		"D":  {1 << 31},
		"W":  {32768},
		"B":  {128, -129},
		"nb": {math.NaN()},
	} {
		for _, value := range values {
			bytes := make([]byte, 4)
			require.ErrorIs(t, layout.MustParse(code).Pack(bytes, value), layout.ErrValue, "%s of %v", code, value)
			assert.Equal(t, make([]byte, 4), bytes)
		}
	}
	assert.EqualError(t, layout.MustParse("w").Pack(make([]byte, 4), 1, 70000),
		"value 2: 70000 does not fit 'w', which takes whole numbers from -32768 to 65535")
}

func TestPackChecksItsLengths(t *testing.T) {
	record := layout.MustParse("ww")
	assert.ErrorContains(t, record.Pack(make([]byte, 8), 1, 2, 3), "not whole records")
	assert.ErrorContains(t, record.Pack(make([]byte, 7), 1, 2, 3, 4), "overrun")
}

func TestGapsAreLeftAlone(t *testing.T) {
	record, err := layout.ParseTransient("b 2x s b")
	require.NoError(t, err)
	bytes := []byte("........")
	require.NoError(t, record.Pack(bytes, 'a', 9, 'z'))
	assert.Equal(t, "a......z", string(bytes))
	assert.True(t, record.HasGaps())
	assert.False(t, layout.MustParse("fffd").HasGaps())
}

func TestCountsAndBlanksChangeNothing(t *testing.T) {
	for _, text := range []string{"3fd", " 3f 1d ", "f\t2f\r\nd\n", "03fd"} {
		assert.Equal(t, layout.MustParse("fffd").Fields(), layout.MustParse(text).Fields(), "%q", text)
	}
	assert.Equal(t, layout.MaxRecordSize, layout.MustParse("65536b").Size())
}

func TestParseNamesTheMistake(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "layout string is empty",
		" ":                        "layout string is empty",
		"ff?":                      `layout "ff?", position 3: unknown code "?" (expected one of f d w b F h D W B nw nb nW nB x)`,
		"fs":                       `unknown code "s"`,
		"2nf":                      `position 2: unknown code "n"`,
		"f\u00a0f":                 `unknown code "\u00a0"`,
		"f3":                       "position 2: a repeat count goes right before its code",
		"3 f":                      "right before its code",
		"0f":                       "at least 1",
		"4x":                       "only padding",
		"65536bx":                  "at most 65536 bytes",
		"99999999999999999999999F": "at most 65536 bytes",
		strings.Repeat("?", 1<<20): `?"..., position 1`,
	} {
		_, err := layout.Parse(text)
		require.ErrorContains(t, err, want)
		assert.Less(t, len(err.Error()), 200)
	}
}

// FuzzParse checks that an accepted layout has fields in order inside its
// record, and that packing what it unpacked changes no value.
func FuzzParse(f *testing.F) {
	for _, text := range []string{"fffd", "3f 4nb", "2x h F", "DWB nw nW nB", "s", "12", "65536b"} {
		f.Add(text, []byte("\x01\x80\xff\x7f some bytes"))
	}
	f.Fuzz(func(t *testing.T, text string, pattern []byte) {
		record, err := layout.ParseTransient(text)
		if err != nil {
			_, err = layout.Parse(text)
			require.Error(t, err)
			return
		}
		end, filled := 0, 0
		for _, field := range record.Fields() {
			if int(field.Offset) < end {
				t.Fatalf("field at %d overlaps the one before", field.Offset)
			}
			end = int(field.Offset) + field.Kind.Size()
			if field.Kind != layout.Ignored {
				filled += field.Kind.Size()
			}
		}
		require.LessOrEqual(t, end, record.Size())
		require.LessOrEqual(t, record.Size(), layout.MaxRecordSize)
		require.Equal(t, filled < record.Size(), record.HasGaps())

		source, target := make([]byte, record.Size()), make([]byte, record.Size())
		copy(source, pattern)
		values := record.Unpack(nil, source)
		require.NoError(t, record.Pack(target, values...))
		for i, again := range record.Unpack(nil, target) {
			if again != values[i] && (!math.IsNaN(again) || !math.IsNaN(values[i])) {
				t.Fatalf("value %d changed from %v to %v", i+1, values[i], again)
			}
		}
	})
}
