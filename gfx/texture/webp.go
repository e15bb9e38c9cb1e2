package texture

import (
	"image"
	"io"

	"golang.org/x/image/webp"
)

// decodeWebP sets no bound on pixels per byte: a lossless picture of one colour has a fixed size.
func decodeWebP(file []byte) (*Image, error) {
	return decodePicture(file, webp.DecodeConfig, readWebP, MaxPicturePixels)
}

func readWebP(file io.Reader) (image.Image, error) {
	picture, err := webp.Decode(file)
	switch lossy := picture.(type) {
	case *image.YCbCr:
		return fromVideoRange(lossy), err
	case *image.NYCbCrA:
		straight := fromVideoRange(&lossy.YCbCr)
		for i := range len(straight.Pix) / 4 {
			straight.Pix[4*i+3] = lossy.A[lossy.AOffset(i%lossy.Rect.Dx(), i/lossy.Rect.Dx())]
		}
		return straight, err
	}
	return picture, err
}

// fromVideoRange converts by BT.601, in which black is 16 and white 235. Package image
// assumes JPEG's 0 and 255, which would wash a WebP picture out.
func fromVideoRange(picture *image.YCbCr) *image.NRGBA {
	clamp := func(value float32) byte { return byte(min(max(value+0.5, 0), 255)) }
	pixels := make([]byte, 0, 4*picture.Rect.Dx()*picture.Rect.Dy())
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			c := picture.YCbCrAt(x, y)
			luma, blue, red := 1.1644*(float32(c.Y)-16), float32(c.Cb)-128, float32(c.Cr)-128
			pixels = append(pixels, clamp(luma+1.596*red), clamp(luma-0.3918*blue-0.813*red), clamp(luma+2.0172*blue), 255)
		}
	}
	return &image.NRGBA{Pix: pixels, Stride: 4 * picture.Rect.Dx(), Rect: picture.Rect}
}
