package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestMain seeds the random tests. Flags on the command line still win.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

func decoded(t require.TestingT, file []byte, options Options) *Image {
	img, err := Decode(file, options)
	require.NoError(t, err)
	return img
}

// sampled returns the first surface as a shader sees it.
func sampled(t require.TestingT, img *Image) []float32 {
	values, err := img.Floats(img.Surfaces[0])
	require.NoError(t, err)
	return values
}

func ExampleDecode() {
	img, err := Decode(pngFile(image.NewGray(image.Rect(0, 0, 8, 4))), Options{Mips: true})
	if err != nil {
		panic(err)
	}
	fmt.Println(img.Shape)
	for _, surface := range img.Surfaces {
		fmt.Println(surface.Width, surface.Height, len(img.Bytes(surface)))
	}
	// Output:
	// 8x4 RGBA8 with 4 mips
	// 8 4 128
	// 4 2 32
	// 2 1 8
	// 1 1 4
}

func pixelsOf(t *testing.T, img *Image, layer, face, mip int) []byte {
	t.Helper()
	for _, s := range img.Surfaces {
		if s.Layer == layer && s.Face == face && s.Mip == mip {
			return img.Bytes(s)
		}
	}
	require.FailNow(t, "no such surface")
	return nil
}

func TestContainers(t *testing.T) {
	for _, test := range []struct {
		file, shape      string
		borrowed, srgb   bool
		layer, face, mip int
		want             []byte
	}{
		{"dds cube", "5x5 BC1 cube map with 3 mips", true, false, 0, 2, 1, ramp(136)[128:]},
		{"dds array", "2x1 RGBA8 in 3 layers", true, true, 2, 0, 0, ramp(24)[16:]},
		{"dds volume", "2x2x2 R16F with 2 mips", true, false, 0, 0, 1, []byte{16, 17}},
		{"dds bgr", "2x1 RGBA8", false, false, 0, 0, 0, []byte{2, 1, 0, 255, 5, 4, 3, 255}},
		{"ktx cube", "2x2 RGBA8 cube map with 2 mips", true, false, 0, 3, 1, []byte{12, 13, 14, 15}},
		{"ktx padded", "3x2 R8 with 2 mips", false, false, 0, 0, 0, []byte{0, 1, 2, 4, 5, 6}},
		{"ktx padded", "3x2 R8 with 2 mips", false, false, 0, 0, 1, []byte{9}},
		{"ktx tight", "3x2 R8 with 2 mips", true, false, 0, 0, 1, []byte{9}},
		{"ktx bgr", "1x2 RGBA8", false, false, 0, 0, 0, []byte{2, 1, 0, 255, 6, 5, 4, 255}},
		{"ktx2", "2x2 RGBA8 in 2 layers with 2 mips", true, true, 1, 0, 1, []byte{4, 5, 6, 7}},
		{"pvr", "2x2 RGBA8 cube map with 2 mips", true, false, 0, 1, 1, []byte{100, 101, 102, 103}},
	} {
		t.Run(test.file, func(t *testing.T) {
			file := goodFiles()[test.file]
			img, err := Decode(file, Options{})
			require.NoError(t, err)
			assert.Equal(t, test.shape, img.String())
			assert.Equal(t, test.srgb, img.SRGB)
			assert.Equal(t, test.borrowed, img.Borrowed)
			assert.Equal(t, test.borrowed, &img.Data[0] == &file[0])
			assert.Equal(t, test.want, pixelsOf(t, img, test.layer, test.face, test.mip))
		})
	}
}

func TestUnusedAlphaBitsAreOpaque(t *testing.T) {
	img, err := Decode(ddsFile(1, 1, at{80: 0x40, 88: 32, 92: 0xFF0000, 96: 0xFF00, 100: 0xFF}, []byte{1, 2, 3, 0}), Options{})
	require.NoError(t, err)
	assert.Equal(t, []byte{3, 2, 1, 255}, img.Data)
}

func TestPicturesKeepStraightAlpha(t *testing.T) {
	one := image.Rect(0, 0, 1, 1)
	filled := func(picture draw.Image, c color.Color) image.Image {
		picture.Set(0, 0, c)
		return picture
	}
	clear := color.NRGBA{200, 100, 50, 0}
	for name, test := range map[string]struct {
		file []byte
		want []byte
	}{
		"8 bits":  {pngFile(filled(image.NewNRGBA(one), clear)), []byte{200, 100, 50, 0}},
		"16 bits": {pngFile(filled(image.NewNRGBA64(one), color.NRGBA64{0xC801, 0x6402, 0x3203, 0})), []byte{1, 200, 2, 100, 3, 50, 0, 0}},
		"palette": {pngFile(image.NewPaletted(one, color.Palette{clear})), []byte{200, 100, 50, 0}},
		"opaque":  {pngFile(filled(image.NewRGBA(one), color.RGBA{1, 2, 3, 255})), []byte{1, 2, 3, 255}},
		"grey":    {pngFile(filled(image.NewGray(one), color.Gray{128})), []byte{128, 128, 128, 255}},
		"jpeg":    {jpegFile(filled(image.NewGray(one), color.Gray{90})), []byte{90, 90, 90, 255}},
	} {
		img, err := Decode(test.file, Options{})
		require.NoError(t, err, name)
		assert.Equal(t, test.want, img.Data, name)
	}
}

func TestSkip(t *testing.T) {
	img, err := Decode(goodFiles()["dds cube"], Options{})
	require.NoError(t, err)
	assert.Equal(t, "2x2 BC1 cube map with 2 mips", img.Skip(1).String())
	assert.Equal(t, pixelsOf(t, img, 0, 4, 2), pixelsOf(t, img.Skip(99), 0, 4, 0))
	assert.Len(t, img.Skip(99).Surfaces, 6)
	assert.Len(t, img.Surfaces, 18)
}

func pngClaiming(width, height uint32) []byte {
	file := goodFiles()["png"]
	binary.BigEndian.PutUint32(file[16:], width)
	binary.BigEndian.PutUint32(file[20:], height)
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	return file
}

func TestRefusals(t *testing.T) {
	dxt1 := at{80: 4, 84: fourCC("DXT1")}
	for want, file := range map[string][]byte{
		"the file is empty":                   nil,
		`starting with "textures/stone.dds"`:  []byte("textures/stone.dds"),
		"OpenEXR files are not supported":     []byte("\x76\x2f\x31\x01"),
		"Git LFS pointer":                     []byte("version https://git-lfs.github.com/spec/v1"),
		`format "UYVY" is not supported`:      ddsFile(4, 4, at{80: 4, 84: fourCC("UYVY")}),
		"DXGI format 103 is not":              ddsFile(4, 4, at{80: 4, 84: fourCC("DX10")}, words(103, 3, 0, 1, 0)),
		"internal format 0x1234 is not":       ktxFile(0x1234, 1, 1, 0, 1, 1),
		"needs 32 bytes of pixels, and 8":     ddsFile(8, 8, dxt1, ramp(8)),
		"size 0x4x1 is out of range":          ddsFile(0, 4, dxt1),
		"size 2147483647x4x1 is out of range": ddsFile(1<<32-1, 4, dxt1),
		"more than the limit":                 ddsFile(32768, 32768, at{80: 4, 84: 116}),
		"all six faces":                       ddsFile(4, 4, at{112: 0x600}),
		"9 mip levels is out of range":        ktxFile(0x8058, 2, 2, 0, 1, 9),
		"is given as 20 bytes, not 16":        ktxFile(0x8058, 2, 2, 0, 1, 1, words(20), ramp(20)),
		"format 129 of Vulkan is not":         ktx2Bytes(ktx2Fields{format: 129, width: 1}, ramp(4)),
		"scheme 4 is not":                     ktx2Bytes(ktx2Fields{scheme: 4, width: 1}, ramp(4)),
		"colour model 167 is not":             ktx2Bytes(ktx2Fields{model: 167, width: 1}, ramp(16)),
		`swizzle "rgbx" is not`:               ktx2Bytes(ktx2Fields{format: 9, width: 1, swizzle: "rgbx"}, ramp(1)),
		"which its 9 cannot hold":             ktx2Bytes(ktx2Fields{format: 37, width: 8000, height: 8000, scheme: 2}, ramp(9)),
		"the ETC1S codebook: the data is cut": ktx2Bytes(ktx2Fields{model: 163, width: 4, scheme: 1}, ramp(9)),
		`the size is given as "-Y 2 +Y 2"`:    hdrFile("-Y 2 +Y 2"),
		"row 0: a run does not fit":           hdrFile("-Y 1 +X 8", 2, 2, 0, 8, 137, 1),
		"cannot hold 9000x9000 pixels":        hdrFile("-Y 9000 +X 9000", 1, 2, 3, 4),
		"WebP: animations are not":            slices.Concat([]byte("RIFF....WEBPANIM"), words(6), ramp(6)),
		"compression 4 is not":                bmpWith(40, 1, 1, 24, 4, nil, ramp(4)...),
		"arithmetic coding are not":           bytes.Replace(goodFiles()["jpeg"], []byte{0xFF, 0xC0}, []byte{0xFF, 0xC9}, 1),
		"30000x30000 is more than the limit":  pngClaiming(30000, 30000),
		"cannot hold 8000x8000 pixels":        pngClaiming(8000, 8000),
	} {
		_, err := Decode(file, Options{})
		assert.ErrorContains(t, err, want)
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	for name, file := range goodFiles() {
		// A sequential JPEG is whole without its end marker.
		for size := range len(bytes.TrimSuffix(file, []byte("\xff\xd9"))) {
			_, err := Decode(file[:size:size], Options{})
			require.Error(t, err, "%s cut to %d bytes", name, size)
		}
	}
}

func TestDecodedSizeForeseesTheOptions(t *testing.T) {
	for name, file := range map[string][]byte{
		"ASTC":   ktx2Bytes(ktx2Fields{format: 183, width: 24, height: 20}, noise(64)),
		"sRGB":   ktx2Bytes(ktx2Fields{format: 15, width: 5, height: 3}, noise(15)),
		"16-bit": pngFile(image.NewGray16(image.Rect(0, 0, 7, 7))),
		"ETC1S":  goodFiles()["ktx2 etc1s"],
	} {
		for _, options := range []Options{{}, {Mips: true}, {SRGB: true}, {Mips: true, SRGB: true}} {
			assert.Equal(t, decoded(t, file, options).Size(), DecodedSize(file, options), "%s with %+v", name, options)
		}
	}
}
