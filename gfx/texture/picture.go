package texture

import (
	"errors"
	"fmt"

	"github.com/luagfx/luagfx/gfx/texture/internal/jpeg"
)

// MaxPicturePixels limits PNG, JPEG, WebP, BMP, TGA and HDR files, which a few bytes can make arbitrarily large.
const MaxPicturePixels = 16384 * 8192

var errCutShort = errors.New("the file is cut short")

// pictureShape checks the size that a header claims, before anything is allocated for it.
// One byte of this kind of file stands for at most pixelsPerByte.
func pictureShape(file []byte, format Format, width, height int, pixelsPerByte int64) (Shape, error) {
	shape := Shape{Format: format, Width: width, Height: height, Depth: 1, Layers: 1, Mips: 1}
	pixels := int64(width) * int64(height)
	if pixels > MaxPicturePixels {
		return shape, fmt.Errorf("%dx%d is more than the limit of %d pixels", width, height, MaxPicturePixels)
	}
	if err := shape.Validate(); err != nil {
		return shape, err
	}
	if pixels > int64(len(file))*pixelsPerByte {
		return shape, fmt.Errorf("%w: %d bytes cannot hold %dx%d pixels", errCutShort, len(file), width, height)
	}
	return shape, nil
}

// jpegPixelsPerByte follows from the bit that each 8x8 block takes at least.
const jpegPixelsPerByte = 64 * 8

func openJPEG(file []byte) (*jpeg.Picture, Shape, error) {
	picture, err := jpeg.Open(file)
	if err != nil {
		return nil, Shape{}, err
	}
	shape, err := pictureShape(file, RGBA8, picture.Width, picture.Height, jpegPixelsPerByte)
	return picture, shape, err
}

func measureJPEG(file []byte) (Shape, error) {
	_, shape, err := openJPEG(file)
	return shape, err
}

func decodeJPEG(file []byte) (*Image, error) {
	picture, shape, err := openJPEG(file)
	if err != nil {
		return nil, err
	}
	pixels, err := picture.Decode()
	if err != nil {
		return nil, err
	}
	return owned(shape, pixels), nil
}

// lookUp writes the RGBA8 pixel of each index. The palette has an entry for every one of them.
func lookUp(out, indices, palette []byte) {
	for i, index := range indices {
		*(*[4]byte)(out[4*i:]) = [4]byte(palette[4*int(index):])
	}
}

func makeOpaque(rgba8 []byte) {
	for i := 3; i < len(rgba8); i += 4 {
		rgba8[i] = 255
	}
}

// opaqueIfAllClear is for a fourth channel that may be alpha or only padding. Padding is zero, and
// nobody saves a picture that is wholly invisible.
func opaqueIfAllClear(rgba8 []byte) {
	for i := 3; i < len(rgba8); i += 4 {
		if rgba8[i] != 0 {
			return
		}
	}
	makeOpaque(rgba8)
}

// toRGBA8 converts pixels that have these channels, and returns nil if they are not normalized.
func (c channels) toRGBA8(in []byte) []byte {
	pixels := c.asRGBA(8)
	if pixels.converter == nil {
		return nil
	}
	const piece = 1024 // pixels, so that the four passes over them stay in the cache
	total := len(in) / c.size
	out := make([]byte, 4*total)
	for first := 0; first < total; first += piece {
		pixels.convert(out[4*first:], in[c.size*first:], min(piece, total-first), 1, 0, 1)
	}
	return out
}
