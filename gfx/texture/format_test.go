package texture

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNamesRoundTrip(t *testing.T) {
	for format := range Formats() {
		parsed, err := ParseFormat(format.String())
		require.NoError(t, err)
		assert.Equal(t, format, parsed)
		assert.Equal(t, format.Valid(), format.LevelSize(1, 1, 1) > 0, format)
	}
	assert.Equal(t, 96, FormatCount, "bgfx has 96 names")

	parsed, err := ParseFormat("ASTC4x4")
	require.NoError(t, err)
	assert.Equal(t, "ASTC4X4", parsed.String())
	_, err = ParseFormat("rgba8")
	assert.ErrorContains(t, err, `did you mean "RGBA8"`)
	assert.False(t, Format(255).Valid())
}

func TestSizes(t *testing.T) {
	for want, shape := range map[int]Shape{
		174904 - 128:  {Format: BC1, Width: 512, Height: 512, Mips: 10},
		1398256 - 128: {Format: BC2, Width: 1024, Height: 1024, Mips: 11},
		32:            {Format: PTC12, Width: 1, Height: 1, Mips: 1},
		2 * 2 * 16:    {Format: ASTC10x6, Width: 11, Height: 7, Mips: 1},
		2 * 3:         {Format: R1, Width: 9, Height: 3, Mips: 1},
		6 * 21 * 8:    {Format: RGBA16F, Width: 4, Height: 4, Mips: 3, Cube: true},
	} {
		shape.Depth, shape.Layers = 1, 1
		require.NoError(t, shape.Validate())
		assert.Equal(t, want, shape.Size(), shape)
	}
	assert.Equal(t, 4, BC1.BitsPerPixel())
	assert.Equal(t, 10, FullMipCount(1023, 2, 1))
}
