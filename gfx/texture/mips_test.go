package texture

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestMips(t *testing.T) {
	smallest := func(options Options, height int, pixels ...byte) []byte {
		options.Mips = true
		width := len(pixels) / height
		img := decoded(t, pngFile(&image.Gray{Pix: pixels, Stride: width, Rect: image.Rect(0, 0, width, height)}), options)
		return pixelsOf(t, img, 0, 0, img.Mips-1)
	}
	for height := 1; height <= 2; height++ {
		pixels := []byte{0, 255, 255, 0}[:2*height]
		assert.Equal(t, []byte{128, 128, 128, 255}, smallest(Options{}, height, pixels...))
		assert.Equal(t, []byte{188, 188, 188, 255}, smallest(Options{SRGB: true}, height, pixels...), "half the light")
	}
	assert.Equal(t, []byte{50, 50, 50, 255}, smallest(Options{}, 1, 0, 0, 0, 0, 250), "an odd last pixel counts")
	for value := range byte(255) {
		require.Equal(t, value, smallest(Options{SRGB: true}, 2, value, value, value, value)[0], "a flat colour stays")
		require.Equal(t, value, smallest(Options{SRGB: true}, 1, value, value, value)[0], "a flat colour stays")
	}

	assert.True(t, decoded(t, goodFiles()["dds cube"], Options{Mips: true}).Borrowed, "a file's own mips are kept")
	_, err := Decode(ktx2Bytes(ktx2Fields{format: 13, width: 4, height: 4}, ramp(16)), Options{Mips: true})
	assert.ErrorContains(t, err, "cannot make mips for 4x4 R8U")
}

// In every format and shape, the last level is the mean of the first.
func TestMipsKeepTheMean(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fields := ktx2Fields{
			format: rapid.SampledFrom([]uint32{9, 17, 23, 29, 37, 43, 64, 70, 78, 91, 123, 133, 140, 146}).Draw(t, "format"),
			width:  rapid.Uint32Range(2, 12).Draw(t, "width"), height: rapid.Uint32Range(1, 12).Draw(t, "height"), depth: rapid.Uint32Max(5).Draw(t, "depth"),
		}
		file := ktx2Bytes(fields, noise(12*12*5*8))
		var mean [4]float32
		top := sampled(t, decoded(t, file, Options{}))
		for i, value := range top {
			mean[i%4] += 4 * value / float32(len(top))
		}
		img := decoded(t, file, Options{Mips: true})
		last, err := img.Floats(img.Surfaces[img.Mips-1])
		require.NoError(t, err)
		require.Len(t, last, 4)
		for i := range mean {
			assert.InDelta(t, mean[i], last[i], 0.012*float64(max(mean[i], 1)))
		}
	})
}
