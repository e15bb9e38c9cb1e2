package layout_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/layout"
)

func packed(t *testing.T, text string, values ...float64) []byte {
	t.Helper()
	record := layout.MustParse(text)
	data := make([]byte, len(values)/len(record.Fields())*record.Size())
	require.NoError(t, record.Pack(data, values...))
	return data
}

func TestEncodeAndDecode(t *testing.T) {
	nan := float32(math.NaN())
	for _, c := range []struct {
		element layout.Element
		in      [4]float32
		bytes   []byte
		out     [4]float32
	}{
		{layout.Element{Type: layout.Uint8, Count: 4}, [4]float32{-1, 0.5, 2, nan}, []byte{0, 127, 255, 0}, [4]float32{0, 127.0 / 255, 1, 0}},
		{layout.Element{Type: layout.Uint8, Count: 3, AsInt: true}, [4]float32{-1, 0, 1, 1}, []byte{1, 128, 255, 0}, [4]float32{-1, 0, 1, 0}},
		{layout.Element{Type: layout.Uint10, Count: 4}, [4]float32{1, 0, 1, 1}, packed(t, "d", 1023|1023<<20), [4]float32{1, 0, 1, 0}},
		{layout.Element{Type: layout.Uint10, Count: 2, AsInt: true}, [4]float32{-1, 0}, packed(t, "d", 1|512<<10), [4]float32{-1, 0}},
		{layout.Element{Type: layout.Int16, Count: 2}, [4]float32{0, 1}, packed(t, "W", -32768, 32767), [4]float32{0, 1}},
		{layout.Element{Type: layout.Int16, Count: 2, AsInt: true}, [4]float32{-1, 9}, packed(t, "W", -32767, 32767), [4]float32{-1, 1}},
		{layout.Element{Type: layout.Half, Count: 2}, [4]float32{0.5, -3}, packed(t, "h", 0.5, -3), [4]float32{0.5, -3}},
		{layout.Element{Type: layout.Float, Count: 1}, [4]float32{0.25, 9}, packed(t, "f", 0.25), [4]float32{0.25}},
	} {
		data := make([]byte, c.element.Size())
		c.element.Encode(data, c.in)
		assert.Equal(t, c.bytes, data, "%+v", c.element)
		assert.Equal(t, c.out, c.element.Decode(data), "%+v", c.element)
	}
}

func TestConvert(t *testing.T) {
	from := new(layout.Builder).Add(layout.Position, 2, layout.Float).AddNormalized(layout.Color0, 4, layout.Uint8).MustBuild()
	to := new(layout.Builder).Add(layout.Color0, 4, layout.Uint8).Skip(2).
		Add(layout.Position, 3, layout.Half).Add(layout.Normal, 1, layout.Float).MustBuild()
	source := append(packed(t, "ffd", 1, 2, 0x04030201, 3, 4, 0xfffefdfc), "rest"...)
	target := bytes.Repeat([]byte{0xee}, 2*to.Stride())
	assert.Equal(t, 2, layout.Convert(target, to, source, from))
	assert.Equal(t, packed(t, "d 2x 3h f", 0x04030201, 1, 2, 0, 0, 0xfffefdfc, 3, 4, 0, 0), target)
}

func TestConvertKeepsEveryByteValueWhenOnlyTheCountChanges(t *testing.T) {
	from := new(layout.Builder).Add(layout.Color0, 1, layout.Uint8).MustBuild()
	to := new(layout.Builder).Add(layout.Color0, 2, layout.Uint8).MustBuild()
	for value := range 256 {
		target := make([]byte, 2)
		layout.Convert(target, to, []byte{byte(value)}, from)
		assert.Equal(t, []byte{byte(value), 0}, target)
	}
}

func TestComputeTangents(t *testing.T) {
	vertex := new(layout.Builder).Add(layout.Position, 2, layout.Float).Add(layout.TexCoord0, 2, layout.Float).
		Add(layout.Normal, 3, layout.Float).Add(layout.Tangent, 4, layout.Float).MustBuild()
	// A triangle facing +z, and a fourth vertex that no triangle uses.
	mesh := func(uv1, uv2 [2]float64) []byte {
		return packed(t, "11f",
			0, 0, 0, 0, 0, 0, 1, 9, 9, 9, 9,
			2, 0, uv1[0], uv1[1], 0, 0, 1, 9, 9, 9, 9,
			0, 2, uv2[0], uv2[1], 0, 0, 1, 9, 9, 9, 9,
			5, 5, 0, 0, 0, 0, 1, 9, 9, 9, 9)
	}
	tangent, _ := vertex.Element(layout.Tangent)
	for name, c := range map[string]struct {
		uv1, uv2 [2]float64
		want     [4]float32
	}{
		"plain":      {[2]float64{1, 0}, [2]float64{0, 1}, [4]float32{1, 0, 0, 1}},
		"mirrored":   {[2]float64{-1, 0}, [2]float64{0, 1}, [4]float32{-1, 0, 0, -1}},
		"turned":     {[2]float64{0, -1}, [2]float64{1, 0}, [4]float32{0, 1, 0, 1}},
		"degenerate": {[2]float64{1, 1}, [2]float64{2, 2}, [4]float32{1, 0, 0, 1}},
	} {
		for code, index32 := range map[string]bool{"w": false, "d": true} {
			data := mesh(c.uv1, c.uv2)
			require.Equal(t, index32, layout.HasIndex32(packed(t, code, 1, 0, 2), 4))
			require.NoError(t, layout.ComputeTangents(data, vertex, packed(t, code, 0, 1, 2), index32))
			for i, want := range [][4]float32{c.want, c.want, c.want, {1, 0, 0, 1}} {
				assert.True(t, want == tangent.Decode(data[i*vertex.Stride():]), "%s, vertex %d", name, i)
			}
		}
	}

	data := mesh([2]float64{1, 0}, [2]float64{0, 1})
	before := bytes.Clone(data)
	require.EqualError(t, layout.ComputeTangents(data, vertex, packed(t, "w", 0, 1, 2, 0, 1, 4), false),
		"index 4, in triangle 2, is past the 4 vertices")
	assert.Equal(t, before, data)
	plain := new(layout.Builder).Add(layout.Position, 3, layout.Float).MustBuild()
	assert.ErrorContains(t, layout.ComputeTangents(data, plain, nil, false), "no TANGENT")
	unmapped := new(layout.Builder).Add(layout.Position, 3, layout.Float).Add(layout.Tangent, 3, layout.Float).MustBuild()
	assert.ErrorContains(t, layout.ComputeTangents(data, unmapped, nil, false), "no TEXCOORD0")
}

func TestTangentsInBytesAreSigned(t *testing.T) {
	vertex := new(layout.Builder).Add(layout.Position, 2, layout.Float).Add(layout.TexCoord0, 2, layout.Float).
		Add(layout.Normal, 4, layout.Uint8).Add(layout.Tangent, 4, layout.Uint8).MustBuild()
	const facingZ = 0x00ff8080
	data := packed(t, "4f 2d", 0, 0, 0, 0, facingZ, 0, 1, 0, -1, 0, facingZ, 0, 0, 1, 0, 1, facingZ, 0)
	require.NoError(t, layout.ComputeTangents(data, vertex, packed(t, "w", 0, 1, 2), false))
	assert.Equal(t, []byte{1, 128, 128, 1}, data[20:24])
}
