package texture

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var jpegSamples = []string{"3x1", "1x4", "mixed", "progressive", "rgb", "cmyk"}

func TestJPEGMatchesLibjpeg(t *testing.T) {
	for _, name := range jpegSamples {
		got, want := decoded(t, testdata(name+".jpg"), Options{}), decoded(t, testdata(name+".png"), Options{})
		require.Equal(t, want.Shape, got.Shape, name)
		assert.InDeltaSlice(t, want.Data, got.Data, 2, name)
	}
}

// In grey, where no chroma is interpolated, package image/jpeg must agree at any size and quality.
func TestJPEGMatchesTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		grey := image.NewGray(image.Rect(0, 0, rapid.IntRange(1, 40).Draw(t, "width"), rapid.IntRange(1, 40).Draw(t, "height")))
		copy(grey.Pix, noise(rapid.IntRange(0, len(grey.Pix)).Draw(t, "noise")))
		picture := draw.Image(grey)
		if rapid.Bool().Draw(t, "three components") {
			picture = &image.RGBA{Pix: straightPixels(grey), Stride: 4 * grey.Stride, Rect: grey.Rect}
		}
		var file bytes.Buffer
		require.NoError(t, jpeg.Encode(&file, picture, &jpeg.Options{Quality: rapid.IntRange(1, 100).Draw(t, "quality")}))
		got := decoded(t, file.Bytes(), Options{})
		want, err := jpeg.Decode(&file)
		require.NoError(t, err)
		assert.InDeltaSlice(t, straightPixels(want), got.Data, 1)
	})
}

func TestJPEGAsCamerasWriteIt(t *testing.T) {
	clean := testdata("mixed.jpg")
	for name, file := range map[string][]byte{
		"no end marker": clean[:len(clean)-2],
		"a trailer":     append(slices.Clone(clean), "\xff\xd8 a second picture"...),
		"stray bytes":   bytes.Replace(clean, []byte{0xFF, 0xC0}, []byte{0, 0, 0xFF, 0xFF, 0xC0}, 1),
	} {
		assert.Equal(t, decoded(t, clean, Options{}).Data, decoded(t, file, Options{}).Data, name)
	}
}

func TestJPEGCannotLoseOrRepeatScans(t *testing.T) {
	file := testdata("progressive.jpg")
	lastScan, end := bytes.LastIndex(file, []byte{0xFF, 0xDA}), len(file)-2
	_, err := Decode(file[:lastScan], Options{})
	assert.ErrorContains(t, err, "cut short")
	_, err = Decode(slices.Concat(file[:end-9], file[end:]), Options{})
	assert.Error(t, err)

	firstScan := bytes.Index(file, []byte{0xFF, 0xDA})
	next := firstScan + bytes.Index(file[firstScan:], []byte{0xFF, 0xC4})
	_, err = Decode(slices.Concat(file[:firstScan], bytes.Repeat(file[firstScan:next], 15), file[end:]), Options{})
	assert.ErrorContains(t, err, "more scans than bits")
}
