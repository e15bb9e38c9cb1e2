package texture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/bmp"
)

// MaxPicturePixels limits PNG, JPEG, WebP, BMP and TGA files, which a few bytes can make arbitrarily large.
const MaxPicturePixels = 16384 * 8192

// The most pixels that one byte of a file can stand for: Deflate shrinks at most 1032 times and a
// PNG pixel takes at least a bit; a JPEG spends at least a bit on each 8x8 block. The decoders
// allocate from the header alone, so a short file that claims more is refused first.
const (
	pngPixelsPerByte  = 1032 * 8
	jpegPixelsPerByte = 64 * 8
	bmpPixelsPerByte  = 8
)

// DecodedSize returns the bytes of pixels in a picture file, from its header, and 0 for DDS, KTX
// and PVR files, which never take much more memory than their own size.
func DecodedSize(file []byte) int {
	config, _, _ := image.DecodeConfig(bytes.NewReader(file)) // an error leaves it zero, and Decode reports it
	if header, ok := readTGAHeader(file); ok {
		config.Width, config.Height = int(header.Width), int(header.Height)
	}
	return 4 * int(min(int64(config.Width)*int64(config.Height), MaxPicturePixels))
}

func decodePNG(file []byte) (*Image, error) {
	return decodePicture(file, png.DecodeConfig, png.Decode, pngPixelsPerByte)
}

func decodeJPEG(file []byte) (*Image, error) {
	return decodePicture(file, jpeg.DecodeConfig, jpeg.Decode, jpegPixelsPerByte)
}

func decodeBMP(file []byte) (*Image, error) {
	return decodePicture(file, bmp.DecodeConfig, bmp.Decode, bmpPixelsPerByte)
}

// decodePicture gives RGBA8 with straight alpha, whatever the file's depth and channels.
func decodePicture(file []byte, decodeConfig func(io.Reader) (image.Config, error),
	decode func(io.Reader) (image.Image, error), pixelsPerByte int64,
) (*Image, error) {
	config, err := decodeConfig(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	shape, err := pictureShape(file, config.Width, config.Height, pixelsPerByte)
	if err != nil {
		return nil, err
	}
	picture, err := decode(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return owned(shape, straightRGBA(picture)), nil
}

// pictureShape checks the size that a header claims, before anything is allocated for it.
func pictureShape(file []byte, width, height int, pixelsPerByte int64) (Shape, error) {
	shape := Shape{Format: RGBA8, Width: width, Height: height, Depth: 1, Layers: 1, Mips: 1}
	pixels := int64(width) * int64(height)
	if pixels > MaxPicturePixels {
		return shape, fmt.Errorf("%dx%d is more than the limit of %d pixels", width, height, MaxPicturePixels)
	}
	if err := shape.Validate(); err != nil {
		return shape, err
	}
	if pixels > int64(len(file))*pixelsPerByte {
		return shape, fmt.Errorf("the file is cut short: %d bytes cannot hold %dx%d pixels", len(file), width, height)
	}
	return shape, nil
}

// straightRGBA never goes through premultiplied alpha, which would lose the colour of
// transparent pixels; filtering blends that colour in.
func straightRGBA(picture image.Image) []byte {
	bounds := picture.Bounds()
	switch picture := picture.(type) {
	case *image.NRGBA:
		return picture.Pix
	case *image.RGBA: // the decoders use this type only for opaque pictures
		return picture.Pix
	case *image.NRGBA64:
		pixels := make([]byte, len(picture.Pix)/2)
		for i := range pixels {
			pixels[i] = picture.Pix[2*i]
		}
		return pixels
	case *image.Paletted:
		var palette [256][4]byte
		for i, entry := range picture.Palette {
			c, _ := color.NRGBAModel.Convert(entry).(color.NRGBA)
			palette[i] = [4]byte{c.R, c.G, c.B, c.A}
		}
		pixels := make([]byte, 0, 4*len(picture.Pix))
		for _, index := range picture.Pix {
			pixels = append(pixels, palette[index][:]...)
		}
		return pixels
	}
	opaque := image.NewRGBA(bounds)
	draw.Draw(opaque, bounds, picture, bounds.Min, draw.Src)
	return opaque.Pix
}
