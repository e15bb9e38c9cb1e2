package scan

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func readFloat(text string) (float64, error) {
	s := New([]byte(text))
	return s.Float()
}

func TestFloatAgreesWithStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 50_000 {
		value := random.NormFloat64() * math.Pow(10, float64(random.IntN(50)-25))
		text := strconv.FormatFloat(value, "feEg"[random.IntN(4)], random.IntN(22)-1, 64)
		want, err := strconv.ParseFloat(text, 32)
		require.NoError(t, err)
		if got, err := readFloat(" " + text + "\n"); err != nil || float32(got) != float32(want) {
			t.Fatalf("%s gave %v, %v", text, got, err)
		}
	}
}

func TestFloatSpellings(t *testing.T) {
	for text, want := range map[string]float64{
		"+1": 1, "-1,5": -1.5, "1,5e1": 15, "+2,5": 2.5, "2.5,": 2.5, ".5": 0.5, "-.5": -0.5, "5.": 5, "1E+002": 100, "\t  2": 2, " \\\n 3": 3, "4#four": 4, "5\\\n6": 5,
		"1e999": math.Inf(1), "-inf": math.Inf(-1), "1e-999": 0,
	} {
		got, err := readFloat(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"nan", "-nan(ind)", "-1.#IND00", "1.#QNAN"} {
		got, err := readFloat(text)
		require.NoError(t, err, text)
		assert.True(t, math.IsNaN(got), text)
	}
	for text, message := range map[string]string{
		"": "missing", "\t# 1": "missing", "\n1": "missing", "-": `"-" is not`, "1e": `"1e" is not`,
		"1.2.3": `"1.2.3" is not`, "1,5,2": "spaces between",
	} {
		_, err := readFloat(text)
		assert.ErrorContains(t, err, message, text)
	}
}

func TestRest(t *testing.T) {
	for text, want := range map[string]string{
		" plain \r\n": "plain", " two  spaces": "two  spaces", " Material #25": "Material #25", " red # a comment": "red",
		" maps\\wood.png\n": `maps\wood.png`, " first \\\n  second": "first second", " \n next": "", " #ff0000": "#ff0000",
	} {
		s := New([]byte(text))
		assert.Equal(t, want, s.Rest(), text)
	}
}

func TestLineNumbers(t *testing.T) {
	s := New([]byte("a\r\n\rb \\\n c\n# d \\\ne"))
	lines := map[string]int{}
	for s.NextWord() {
		word := string(s.Word())
		lines[word] = s.Line()
	}
	assert.Equal(t, map[string]int{"a": 1, "b": 3, "c": 4, "e": 6}, lines)
}

func TestWholeLines(t *testing.T) {
	for text, want := range map[string]int{
		"a": 0, "a\nb": 2, "a\r": 0, "a\rb\r": 2, "a\r\n": 3, "a\nb \\ \r\nc": 2, "a\\\n\nb": 4, "a\\\nb\\\n": 0,
	} {
		assert.Equal(t, want, WholeLines([]byte(text)), "%q", text)
	}
}

func TestCorners(t *testing.T) {
	for text, want := range map[string]struct {
		corners  []Corner
		negative bool
		rest     string
	}{
		" 1 22/3 4//5 6/7/8\n9":   {corners: []Corner{{1}, {22, 3}, {4, 0, 5}, {6, 7, 8}}},
		"\t+1/  2// \\\r\n 3#4":   {corners: []Corner{{1}, {2}, {3}}},
		" 1/-2 536870912 \r\n":    {corners: []Corner{{1, -2}, {MaxWhole}}, negative: true},
		" 1 2 3 4 5 6 7 8 9 0010": {corners: []Corner{{1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}, {9}, {10}}},
		" 1 536870913":            {corners: []Corner{{1}}, rest: "536870913"},
		" 1 2/3/4/5":              {corners: []Corner{{1}}, rest: "2/3/4/5"},
		" 1  2x 3":                {corners: []Corner{{1}}, rest: "2x"},
		" 1 0/2":                  {corners: []Corner{{1}}, rest: "0/2"},
		" 1 2/-":                  {corners: []Corner{{1}}, rest: "2/-"},
	} {
		s := New([]byte(text))
		corners, negative := s.Corners(nil)
		assert.Equal(t, want.corners, corners, text)
		assert.Equal(t, want.negative, negative, text)
		assert.Equal(t, want.rest, string(s.Word()), text)
	}
}
