package texture

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func shorts(values ...uint16) (out []byte) {
	for _, value := range values {
		out = binary.LittleEndian.AppendUint16(out, value)
	}
	return out
}

// The first pixel of each file, as a shader sees it, from 0 to 255.
func TestEveryContainerMeansTheSame(t *testing.T) {
	const glByte, glShort, glHalf, glFloat = 0x1401, 0x1403, 0x140B, 0x1406
	const rgb, rgba, alpha, grey, greyAlpha, bgr, bgra = 0x1907, 0x1908, 0x1906, 0x1909, 0x190A, 0x80E0, 0x80E1
	gl := func(kind, format, internal uint32, pixel ...byte) []byte {
		return glFile(kind, format, internal, format, 1, 1, pixel...)
	}
	masks := func(flags, bits, r, g, b, a uint32, pixel ...byte) []byte {
		return ddsFile(1, 1, at{80: flags, 88: bits, 92: r, 96: g, 100: b, 104: a}, pixel)
	}
	dxgi := func(format, alphaMode uint32, pixel ...byte) []byte {
		return ddsFile(1, 1, at{80: 4, 84: fourCC("DX10")}, words(format, 3, 0, 1, alphaMode), pixel)
	}
	pvr := func(format string, kind uint32, pixel ...byte) []byte {
		return patched(pvrFile(format, 1, 1, 1, 1, pixel), at{20: kind})
	}
	vulkan := func(format uint32, swizzle string, pixel ...byte) []byte {
		return ktx2Bytes(ktx2Fields{format: format, width: 1, swizzle: swizzle}, pixel)
	}
	hole, first, second := words(0xF800001F, 0xFFFFFFFF), []byte{51, 0, 0, 0, 0, 0, 0, 0}, []byte{204, 0, 0, 0, 0, 0, 0, 0}
	both := slices.Concat(first, second)
	bigEndian := gl(glShort, rgba, 0x805B, 0x33, 0x32, 0x66, 0x65, 0xCC, 0xCB, 0xFF, 0xFF)
	bigEndian[20] = 2
	swapBytes(bigEndian[12:68], 4)
	for want, files := range map[[4]float32]map[string][]byte{
		{51, 102, 204, 255}: {
			"ktx BGR": gl(glByte, bgr, 0x8051, 204, 102, 51), "ktx unsized BGR": gl(glByte, bgr, rgb, 204, 102, 51, 0),
			"ktx BGR16": gl(glShort, bgr, 0x8054, shorts(0xCCCC, 0x6666, 0x3333)...), "ktx BGRA16": gl(glShort, bgra, 0x805B, shorts(0xCCCC, 0x6666, 0x3333, 0xFFFF)...),
			"ktx BGRA kept as RGB": gl(glByte, bgra, 0x8051, 204, 102, 51, 0), "ktx big-endian": bigEndian,
			"ktx 8888": gl(0x8035, rgba, 0x8058, 255, 204, 102, 51), "ktx 8888 reversed": gl(0x8367, bgra, 0x8058, 204, 102, 51, 255),
			"ktx 4444": gl(0x8033, rgba, 0x8056, shorts(0x36CF)...), "ktx BGR 2101010": gl(0x8368, bgra, 0x8059, words(3<<30|205<<20|409<<10|818)...),
			"ktx RGB32F":          gl(glFloat, rgb, 0x8815, words(0x3E4CCCCD, 0x3ECCCCCD, 0x3F4CCCCD)...),
			"ktx floats as half":  gl(glFloat, rgba, 0x881A, words(0x3E4CCCCD, 0x3ECCCCCD, 0x3F4CCCCD, 0x3F800000)...),
			"ktx half as shorts":  gl(glShort, rgba, 0x881A, shorts(0x3266, 0x3666, 0x3A66, 0x3C00)...),
			"ktx half as bytes":   gl(glByte, rgba, 0x881A, shorts(0x3266, 0x3666, 0x3A66, 0x3C00)...),
			"dds X4R4G4B4":        masks(0x40, 16, 0xF00, 0xF0, 0xF, 0, 0x6C, 0x03),
			"dds A2R10G10B10":     masks(0x41, 32, 0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000, words(3<<30|205<<20|409<<10|818)...),
			"dds marked opaque":   dxgi(28, 3, 51, 102, 204, 0),
			"dds RGB32F":          dxgi(6, 0, words(0x3E4CCCCD, 0x3ECCCCCD, 0x3F4CCCCD)...),
			"dds RGB9E5":          dxgi(67, 0, words(15<<27|410<<18|205<<9|102)...),
			"dds palette":         masks(0x20, 8, 0, 0, 0, 0, slices.Concat(words(0, 0xCC6633), make([]byte, 4*254), []byte{1})...),
			"pvr BGR":             pvr("bgr\x00\x08\x08\x08\x00", 0, 204, 102, 51),
			"pvr ARGB":            pvr("argb\x08\x08\x08\x08", 0, 255, 51, 102, 204),
			"pvr 4444":            pvr("rgba\x04\x04\x04\x04", 4, shorts(0x36CF)...),
			"pvr RGB16F":          pvr("rgb\x00\x10\x10\x10\x00", 12, shorts(0x3266, 0x3666, 0x3A66)...),
			"ktx2 BGR":            vulkan(30, "", 204, 102, 51),
			"ktx2 4444":           vulkan(2, "", shorts(0x36CF)...),
			"ktx2 swizzled":       vulkan(37, "agr1", 204, 102, 9, 51),
			"bmp with no alpha":   bmpWith(56, 1, 1, 32, 0, make([]byte, 16), 204, 102, 51, 0),
			"bmp by masks":        bmpWith(40, 1, 1, 32, 3, words(0xFF000000, 0xFF0000, 0xFF00), 7, 204, 102, 51),
			"bmp of OS/2":         slices.Concat([]byte("BM"), words(0, 0, 32, 12), shorts(1, 1, 1, 1), []byte{0, 0, 0, 204, 102, 51, 0x80, 0, 0, 0}),
			"tga with no alpha":   tgaFile(2, 32, 0, nil, bytes.Repeat([]byte{204, 102, 51, 0}, 4)...),
			"tga said not alpha":  withTGAExtension(tgaFile(2, 32, 8, nil, bytes.Repeat([]byte{204, 102, 51, 9}, 4)...), 2),
			"tga of wide indices": tgaFile(1, 16, 0, []byte{0, 0, 0, 204, 102, 51}, shorts(1, 1, 1, 1)...),
		},
		{51, 51, 51, 255}: {
			"ktx L8": gl(glByte, grey, 0x8040, 51), "ktx unsized L": gl(glByte, grey, grey, 51), "ktx L8 untyped": gl(0, 0, 0x8040, 51),
			"ktx L16": gl(glShort, grey, 0x8042, 0x33, 0x33), "ktx L16F": gl(glHalf, grey, 0x881E, shorts(0x3266)...),
			"ktx LATC1": glFile(0, 0, 0x8C70, grey, 1, 1, first...),
			"dds L8":    masks(0x20000, 8, 0xFF, 0, 0, 0, 51), "dds L16": masks(0x20000, 16, 0xFFFF, 0, 0, 0, 0x33, 0x33),
			"dds L8 by three masks": masks(0x40, 8, 0xFF, 0xFF, 0xFF, 0, 51),
			"pvr L8":                pvr("l\x00\x00\x00\x08\x00\x00\x00", 0, 51), "ktx2 L8": vulkan(9, "rrr1", 51),
			"png 16":            pngFile(&image.Gray16{Pix: []byte{0x33, 0x33}, Stride: 2, Rect: image.Rect(0, 0, 1, 1)}),
			"tga with no alpha": tgaFile(3, 16, 0, nil, shorts(51, 51, 51, 51)...),
		},
		{51, 51, 51, 204}: {
			"ktx LA8": gl(glByte, greyAlpha, 0x8045, 51, 204), "ktx LATC2": glFile(0, 0, 0x8C72, greyAlpha, 1, 1, both...),
			"dds A4L4": masks(0x20001, 8, 0xF, 0, 0, 0xF0, 0xC3), "dds A8L8 as 8 bits": masks(0x20001, 8, 0xFF, 0, 0, 0xFF00, 51, 204),
			"pvr LA8": pvr("la\x00\x00\x08\x08\x00\x00", 0, 51, 204), "ktx2 LA8": vulkan(16, "rrrg", 51, 204),
			"tga undeclared alpha": tgaFile(2, 32, 0, nil, bytes.Repeat([]byte{51, 51, 51, 204}, 4)...),
			"tga premultiplied":    withTGAExtension(tgaFile(2, 32, 8, nil, bytes.Repeat([]byte{41, 41, 41, 204}, 4)...), 4),
		},
		{51, 51, 51, 51}: {"ktx I8": gl(glByte, grey, 0x804B, 51), "pvr I8": pvr("i\x00\x00\x00\x08\x00\x00\x00", 0, 51)},
		{0, 0, 0, 51}: {
			"ktx A8": gl(glByte, alpha, 0x803C, 51), "ktx A16": gl(glShort, alpha, 0x803E, 0x33, 0x33), "dds A8": masks(2, 8, 0, 0, 0, 0xFF, 51),
			"dxgi A8": dxgi(65, 0, 51), "pvr A8": pvr("a\x00\x00\x00\x08\x00\x00\x00", 0, 51), "ktx2 A8": vulkan(9, "000r", 51),
		},
		{51, 0, 0, 255}: {
			"dds R8": masks(0x40, 8, 0xFF, 0, 0, 0, 51), "ktx R8": gl(glByte, 0x1903, 0x8229, 51), "ktx RGTC1": glFile(0, 0, 0x8DBB, 0x1903, 1, 1, first...),
			"ktx EAC": glFile(0, 0, 0x9270, 0x1903, 1, 1, 51, 0, 0, 0, 0, 0, 0, 0),
		},
		{51, 204, 0, 255}: {"ktx BC5 by bgfx": glFile(0, 0, 0x8C72, 0x8C72, 1, 1, both...), "dds ATI2": ddsFile(1, 1, at{80: 4, 84: fourCC("ATI2")}, both)},
		{0, 0, 0, 255}: {
			"ktx RGB DXT1": glFile(0, 0, 0x83F0, rgb, 1, 1, hole...), "ktx sRGB DXT1": glFile(0, 0, 0x8C4C, rgb, 1, 1, hole...),
			"ktx2 RGB BC1": vulkan(131, "", hole...), "dds opaque BC1": dxgi(71, 3, hole...),
		},
		{0, 0, 0, 0}: {
			"ktx RGBA DXT1": glFile(0, 0, 0x83F1, rgba, 1, 1, hole...), "dds DXT1": dxgi(71, 0, hole...), "ktx2 RGBA BC1": vulkan(133, "", hole...),
			"tga declared alpha": tgaFile(2, 32, 8, nil, make([]byte, 16)...), "tga one bit": tgaFile(2, 16, 0x21, nil, shorts(0, 0x8000, 0, 0)...),
		},
		{255, -255, 0, 255}: {
			"dds V8U8": masks(0x80000, 16, 0xFF, 0xFF00, 0, 0, 127, 129), "ktx2 signed": vulkan(17, "", 127, 128),
			"pvr signed BC5":      pvr("\x0d\x00\x00\x00\x00\x00\x00\x00", 1, slices.Concat(words(127, 0), words(128, 0))...),
			"ktx2 signed 1010102": vulkan(65, "", words(1<<30|512<<10|511)...),
		},
	} {
		for name, file := range files {
			t.Run(name, func(t *testing.T) {
				got := sampled(t, decoded(t, file, Options{}))[:4]
				for i := range got {
					got[i] *= 255
				}
				assert.InDeltaSlice(t, want[:], got, 0.4, "%v", got)
			})
		}
	}
}

func withTGAExtension(file []byte, alphaMeaning byte) []byte {
	return slices.Concat(file, shorts(495), make([]byte, 492), []byte{alphaMeaning}, words(uint32(len(file)), 0), []byte("TRUEVISION-XFILE.\x00"))
}

// Channels of any widths in any order keep their value, to the precision of the result.
func TestAnyMasks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 4).Draw(t, "bytes")
		fields, pixel, shift, want := at{80: 0x41, 88: uint32(8 * size)}, uint32(0), 0, []float32{0, 0, 0, 1}
		for _, channel := range rapid.Permutation([]int{0, 1, 2, 3}).Draw(t, "order") {
			width := rapid.IntRange(min(1, 8*size-shift), min(16, 8*size-shift)).Draw(t, "width")
			if most := uint32(1)<<width - 1; most > 0 {
				value := rapid.Uint32Max(most).Draw(t, "value")
				fields[92+4*channel], pixel, want[channel] = most<<shift, pixel|value<<shift, float32(value)/float32(most)
			}
			shift += width
		}
		img := decoded(t, ddsFile(1, 1, fields, words(pixel)[:size]), Options{})
		assert.InDeltaSlice(t, want, sampled(t, img), 0.51/float64(unorm.one(formatChannels[img.Format].width())))
	})
}

func TestPaddingIsFoundBySize(t *testing.T) {
	grey := at{20: 4, 80: 0x20000, 88: 8, 92: 0xFF}
	assert.Equal(t, []byte{0, 1, 2, 4, 5, 6}, decoded(t, ddsFile(3, 2, grey, ramp(8)), Options{}).Data, "DDS rows")
	levels := decoded(t, ktxFile(0x8229, 3, 2, 0, 1, 2, words(6), ramp(8), words(1), []byte{9}), Options{})
	assert.Equal(t, []byte{9}, pixelsOf(t, levels, 0, 0, 1), "KTX levels but not rows")
}

func TestSRGBComesInAFormatThatHasIt(t *testing.T) {
	const half = 0.5029 // the light of 188
	deep := image.NewNRGBA64(image.Rect(0, 0, 1, 1))
	copy(deep.Pix, bytes.Repeat([]byte{188}, 8))
	for name, test := range map[string]struct {
		file   []byte
		format Format
		want   []float32
	}{
		"grey":         {ddsFile(1, 1, at{80: 0x20000, 88: 8, 92: 0xFF}, []byte{188}), RGBA8, []float32{half, half, half, 1}},
		"LATC":         {glFile(0, 0, 0x8C72, 0x190A, 1, 1, words(188, 0, 188, 0)...), RGBA8, []float32{half, half, half, 188.0 / 255}},
		"16 bits":      {pngFile(deep), RGBA16, []float32{half, half, half, 188.0 / 255}},
		"16-bit grey":  {pngFile(&image.Gray16{Pix: deep.Pix, Stride: 2, Rect: deep.Rect}), R16, []float32{half, half, half, 1}},
		"linear float": {hdrFile("-Y 1 +X 1", 128, 64, 32, 128), RGBA16F, []float32{0.5, 0.25, 0.125, 1}},
	} {
		original := slices.Clone(test.file)
		img := decoded(t, test.file, Options{SRGB: true})
		assert.Equal(t, test.format, img.Format, name)
		assert.Equal(t, test.format == RGBA8, img.SRGB, name)
		assert.InDeltaSlice(t, test.want, sampled(t, img), 1e-4, name)
		assert.Equal(t, original, test.file, name)
	}
}

func TestRGBA8(t *testing.T) {
	img, err := decoded(t, glFile(0x1403, 0x1909, 0x8042, 0x1909, 2, 1, shorts(0x8080, 0xFF7F)...), Options{}).RGBA8()
	require.NoError(t, err)
	assert.Equal(t, []byte{128, 128, 128, 255, 255, 255, 255, 255}, img.Data)
	_, err = decoded(t, goodFiles()["hdr"], Options{}).RGBA8()
	assert.ErrorContains(t, err, "RGBA16F cannot be converted")
}
