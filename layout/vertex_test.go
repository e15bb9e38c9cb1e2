package layout_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/layout"
)

func ExampleBuilder() {
	vertex := new(layout.Builder).
		Add(layout.Position, 3, layout.Float).
		AddNormalized(layout.Color0, 4, layout.Uint8).
		MustBuild()
	fmt.Println(vertex)
	// Output: 16 bytes: POSITION 3×FLOAT@0, COLOR0 4×UINT8@12 normalized
}

func TestNamesParseAndPrint(t *testing.T) {
	require.Len(t, layout.AttributeNames(), int(layout.AttributeCount))
	for _, name := range layout.AttributeNames() {
		attribute, err := layout.ParseAttribute(name)
		require.NoError(t, err)
		assert.Equal(t, name, attribute.String())
	}
	_, err := layout.ParseType("float")
	assert.EqualError(t, err, `unknown component type "float" (expected one of UINT8, UINT10, INT16, HALF, FLOAT)`)
}

func TestElementSizes(t *testing.T) {
	for componentType, sizes := range map[layout.Type][4]int{
		layout.Uint8: {1, 2, 4, 4}, layout.Uint10: {4, 4, 4, 4}, layout.Int16: {2, 4, 6, 8},
		layout.Half: {2, 4, 6, 8}, layout.Float: {4, 8, 12, 16},
	} {
		for i, size := range sizes {
			assert.Equal(t, size, new(layout.Builder).Add(layout.Normal, i+1, componentType).MustBuild().Stride())
		}
	}
	padded := layout.Builder{PadTriples: true}
	assert.Equal(t, 8, padded.Add(layout.Normal, 3, layout.Half).MustBuild().Stride())
}

func TestBuilderReportsItsFirstMistake(t *testing.T) {
	for want, builder := range map[string]*layout.Builder{
		"is empty":                 new(layout.Builder),
		"NORMAL has 5 components":  new(layout.Builder).Add(layout.Normal, 5, layout.Float).Skip(-1),
		"NORMAL appears twice":     new(layout.Builder).Add(layout.Normal, 3, layout.Float).Add(layout.Normal, 3, layout.Half),
		"cannot skip -1":           new(layout.Builder).Skip(-1),
		"larger than 65535":        new(layout.Builder).Skip(65532).Add(layout.Normal, 1, layout.Float),
		"unknown vertex attribute": new(layout.Builder).Add(layout.AttributeCount, 1, layout.Float),
		"unknown component type":   new(layout.Builder).Add(layout.Normal, 1, layout.TypeCount),
	} {
		_, err := builder.Build()
		assert.ErrorContains(t, err, want)
	}
}

func TestBuiltLayoutIgnoresLaterAdditions(t *testing.T) {
	builder := new(layout.Builder).Add(layout.Position, 3, layout.Float)
	first := builder.MustBuild()
	second := builder.Add(layout.Normal, 3, layout.Float).MustBuild()
	assert.False(t, first.Has(layout.Normal))
	assert.False(t, first.Equal(second))
}

// A position, a packed normal and texture coordinates, as geometryc writes them.
const serialised = "\x03\x18\x00" +
	"\x00\x00\x01\x00\x03\x04\x00\x00\x00" +
	"\x14\x00\x02\x00\x04\x01\x00\x01\x01" +
	"\x0c\x00\x10\x00\x02\x04\x00\x00\x00"

func TestSerialisedForm(t *testing.T) {
	vertex, size, err := layout.DecodeVertex([]byte(serialised + "more"))
	require.NoError(t, err)
	assert.Equal(t, len(serialised), size)
	assert.Equal(t, "24 bytes: POSITION 3×FLOAT@0, NORMAL 4×UINT8@20 normalized asint, TEXCOORD0 2×FLOAT@12", vertex.String())
	assert.Equal(t, "head"+serialised, string(vertex.AppendEncoded([]byte("head"))))

	for length := range len(serialised) {
		_, _, err := layout.DecodeVertex([]byte(serialised[:length]))
		require.ErrorContains(t, err, "truncated")
	}
	changed := func(position int, value byte) (*layout.Vertex, error) {
		data := []byte(serialised)
		data[position] = value
		vertex, _, err := layout.DecodeVertex(data)
		return vertex, err
	}
	_, err = changed(1, 23)
	require.EqualError(t, err, "NORMAL, 4 bytes at offset 20, does not fit a stride of 23")
	_, err = changed(1, 0)
	require.ErrorContains(t, err, "stride of 0")
	vertex, err = changed(14, 0x7f)
	require.NoError(t, err)
	assert.Equal(t, "24 bytes: POSITION 3×FLOAT@0, TEXCOORD0 2×FLOAT@12", vertex.String())
}

// FuzzDecodeVertex checks that an accepted layout survives encoding, and that
// converting through it stays inside a vertex.
func FuzzDecodeVertex(f *testing.F) {
	f.Add([]byte(serialised))
	floats := new(layout.Builder).Add(layout.Position, 4, layout.Float).Add(layout.Normal, 4, layout.Float).MustBuild()
	f.Fuzz(func(t *testing.T, data []byte) {
		vertex, size, err := layout.DecodeVertex(data)
		if err != nil {
			return
		}
		require.LessOrEqual(t, size, len(data))
		again, _, err := layout.DecodeVertex(vertex.AppendEncoded(nil))
		require.NoError(t, err)
		require.True(t, vertex.Equal(again))
		packed, plain := make([]byte, vertex.Stride()), make([]byte, floats.Stride())
		require.Equal(t, 1, layout.Convert(plain, floats, packed, vertex))
		require.Equal(t, 1, layout.Convert(packed, vertex, plain, floats))
	})
}
