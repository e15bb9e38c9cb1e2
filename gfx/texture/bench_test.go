package texture

import (
	"bytes"
	"image"
	"image/jpeg"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

const benchSide = 1024

// benchPicture has smooth waves under a little grain, and compresses about as a photograph does.
func benchPicture() *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, benchSide, benchSide))
	for i, grain := range noise(len(picture.Pix)) {
		x, y := float64(i/4%benchSide), float64(i/4/benchSide)
		picture.Pix[i] = byte(120+100*math.Sin(x*y/9000+float64(i%4))) + grain/32
	}
	makeOpaque(picture.Pix)
	return picture
}

func benchDecode(b *testing.B, name string, file []byte, options Options) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			_, err := decoded(b, file, options).Decompress()
			require.NoError(b, err)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	picture, random := benchPicture(), noise(benchSide*benchSide)
	var photo bytes.Buffer
	require.NoError(b, jpeg.Encode(&photo, picture, &jpeg.Options{Quality: 90}))
	benchDecode(b, "JPEG", photo.Bytes(), Options{})
	b.Run("JPEG by image.jpeg", func(b *testing.B) {
		for b.Loop() {
			picture, err := jpeg.Decode(bytes.NewReader(photo.Bytes()))
			require.NoError(b, err)
			straightPixels(picture)
		}
	})
	benchDecode(b, "PNG", pngFile(picture), Options{})
	benchDecode(b, "BMP", bmpWith(40, benchSide, benchSide, 24, 0, nil, picture.Pix...), Options{})
	benchDecode(b, "HDR", hdrFile("-Y 1024 +X 1024", bytes.Repeat([]byte{200, 100, 50, 128}, benchSide*benchSide)...), Options{})
	benchDecode(b, "small ETC1S", testdata("etc1s-alpha-mips.ktx2"), Options{})
	benchDecode(b, "UASTC", ktx2Bytes(ktx2Fields{model: 166, width: benchSide, height: benchSide}, random), Options{})
	for _, format := range []uint32{133, 137, 141, 143, 145, 147, 151, 1000054001} {
		benchDecode(b, vulkanEncoding(format).format.String(), ktx2Bytes(ktx2Fields{format: format, width: benchSide, height: benchSide}, random), Options{})
	}
	plain := ktx2Bytes(ktx2Fields{format: 37, width: benchSide, height: benchSide}, picture.Pix)
	benchDecode(b, "mips", plain, Options{Mips: true})
	benchDecode(b, "sRGB mips", plain, Options{Mips: true, SRGB: true})
	benchDecode(b, "odd sRGB mips", patched(plain, at{20: benchSide - 1}), Options{Mips: true, SRGB: true})
}
