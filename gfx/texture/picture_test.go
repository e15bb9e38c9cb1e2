package texture

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"image"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPixelsBecomeRGBAFromTheTop(t *testing.T) {
	dx10 := at{80: 4, 84: fourCC("DX10")}
	for name, test := range map[string]struct{ file, want []byte }{
		"tga from the bottom": {goodFiles()["tga"], []byte{8, 7, 6, 255, 11, 10, 9, 255, 2, 1, 0, 255, 5, 4, 3, 255}},
		"tga palette in runs": {goodFiles()["tga runs"], []byte{5, 4, 3, 255, 5, 4, 3, 255, 5, 4, 3, 255, 2, 1, 0, 255}},
		"tga from the right":  {tgaFile(2, 32, 0x38, nil, ramp(16)...), []byte{6, 5, 4, 7, 2, 1, 0, 3, 14, 13, 12, 15, 10, 9, 8, 11}},
		"tga grey and alpha":  {tgaFile(3, 16, 0x28, nil, ramp(8)...), []byte{0, 0, 0, 1, 2, 2, 2, 3, 4, 4, 4, 5, 6, 6, 6, 7}},
		"tga of 16 bits":      {tgaFile(10, 16, 0x20, nil, 0x82, 0, 0x7C, 0, 0x1F, 0), []byte{255, 0, 0, 255, 255, 0, 0, 255, 255, 0, 0, 255, 0, 0, 255, 255}},
		"bmp":                 {goodFiles()["bmp"], []byte{4, 5, 6, 255, 1, 2, 3, 255}},
		"bmp by masks":        {goodFiles()["bmp masks"], []byte{17, 34, 51, 68, 0, 0, 0, 0}},
		"bmp from the top":    {bmpWith(40, 1, 1<<32-2, 16, 0, nil, words(0x7C00, 0x1F)...), []byte{255, 0, 0, 255, 0, 0, 255, 255}},
		"dds grey and alpha":  {ddsFile(1, 1, at{80: 0x20001, 88: 16, 92: 0xFF, 104: 0xFF00}, []byte{9, 7}), []byte{9, 9, 9, 7}},
		"dds BGRX":            {ddsFile(1, 1, dx10, words(88, 3, 0, 1, 0), ramp(4)), []byte{2, 1, 0, 255}},
		"dds B5G6R5":          {ddsFile(1, 1, dx10, words(85, 3, 0, 1, 0), []byte{0xE0, 0xFF}), []byte{255, 255, 0, 255}},
	} {
		img, err := Decode(test.file, Options{})
		require.NoError(t, err, name)
		assert.Equal(t, test.want, img.Data, name)
	}
	assert.Equal(t, 16, DecodedSize(goodFiles()["tga runs"], Options{}))
	_, err := Decode(tgaFile(1, 8, 0, ramp(6), 0, 1, 2, 0), Options{})
	assert.ErrorContains(t, err, "TGA: colour 2 is not in the palette")
}

// webpSamples gives the alpha of files that are 2x2 pixels of the colour 250, 10, 10, as libwebp encodes them.
var webpSamples = map[string]byte{
	"UklGRkAAAABXRUJQVlA4IDQAAAAQAgCdASoCAAIAAIAIJaACdLoB+AH6AAPIAP783pX/1Gr9UBv/6jZ//sNh4PxIH/9g+AAA":                                             255,
	"UklGRmAAAABXRUJQVlA4WAoAAAAQAAAAAQAAAQAAQUxQSAUAAAAAMzMzMwBWUDggNAAAABACAJ0BKgIAAgAAgAgloAJ0ugH4AfoAA8gA/vzelf/Uav1QG//qNn/+w2Hg/Egf/2D4AAA=": 51,
	"UklGRh4AAABXRUJQVlA4TBEAAAAvAUAAEAdQhepXoTOBiOh/AAA=":                                                                                         51,
}

func TestWebPKeepsItsColoursAndStraightAlpha(t *testing.T) {
	for encoded, alpha := range webpSamples {
		file, err := base64.StdEncoding.DecodeString(encoded)
		require.NoError(t, err)
		img, err := Decode(file, Options{})
		require.NoError(t, err)
		assert.InDeltaSlice(t, []byte{250, 10, 10, alpha}, img.Data[12:], 2)
		assert.Equal(t, 16, DecodedSize(file, Options{}))
	}
}

func TestBMPRuns(t *testing.T) {
	var entries []byte
	for pixel := range slices.Chunk(decoded(t, goodFiles()["bmp runs"], Options{}).Data, 4) {
		entries = append(entries, pixel[2]/4)
	}
	assert.Equal(t, []byte{0, 0, 0, 2, 0, 1, 2, 3, 0, 1}, entries)
}

func withPNGChunk(file []byte, kind string, body []byte) []byte {
	const afterHeader = 33
	chunk := slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(body))), []byte(kind), body)
	return slices.Concat(file[:afterHeader], binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:])), file[afterHeader:])
}

func TestSixteenBitGreyWithATransparentValue(t *testing.T) {
	file := withPNGChunk(pngFile(&image.Gray16{Pix: []byte{1, 2, 3, 4}, Stride: 4, Rect: image.Rect(0, 0, 2, 1)}), "tRNS", []byte{3, 4})
	assert.Equal(t, shorts(0x102, 0x102, 0x102, 0xFFFF, 0x304, 0x304, 0x304, 0), decoded(t, file, Options{}).Data)
}

func TestExifTurnsAPicture(t *testing.T) {
	exif := func(orientation byte) []byte {
		return append([]byte("MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00"), orientation, 0, 0, 0, 0, 0, 0)
	}
	png := pngFile(&image.Gray{Pix: []byte("abcdef"), Stride: 3, Rect: image.Rect(0, 0, 3, 2)})
	for orientation, want := range []string{"abc def", "abc def", "cba fed", "fed cba", "def abc", "ad be cf", "da eb fc", "fc eb da", "cf be ad"} {
		img, got := decoded(t, withPNGChunk(png, "eXIf", exif(byte(orientation))), Options{}), ""
		for i := range 6 {
			if i%img.Width == 0 {
				got += " "
			}
			got += string(rune(img.Data[4*i]))
		}
		assert.Equal(t, want, got[1:], orientation)
	}

	jpeg := slices.Insert(testdata("3x1.jpg"), 2, append([]byte("\xff\xe1\x00\x22Exif\x00\x00"), exif(6)...)...)
	assert.Equal(t, "19x35 RGBA8", decoded(t, jpeg, Options{}).String())
	assert.Equal(t, "35x19 RGBA8", decoded(t, jpeg, Options{Unturned: true}).String())
	assert.Equal(t, exif(6), exifOfWebP(slices.Concat([]byte("RIFF....WEBPVP8L"), words(1), []byte("x\x00EXIF"), words(26), exif(6))))
}
