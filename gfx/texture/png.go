package texture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"image/png"
)

const (
	pngMagic = "\x89PNG\r\n\x1a\n"

	// pngPixelsPerByte holds because Deflate shrinks at most 1032 times, and a pixel takes at least a bit.
	pngPixelsPerByte = 1032 * 8
)

// measurePNG keeps all 16 bits where a file has them: heights and normals need them.
func measurePNG(file []byte) (Shape, error) {
	config, err := png.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		return Shape{}, err
	}
	format, swizzle := RGBA8, Swizzle("")
	switch model := config.ColorModel; {
	case model == color.Gray16Model && pngChunk(file, "tRNS") == nil:
		format, swizzle = R16, "rrr1"
	case model == color.Gray16Model || model == color.RGBA64Model || model == color.NRGBA64Model:
		format = RGBA16
	}
	shape, err := pictureShape(file, format, config.Width, config.Height, pngPixelsPerByte)
	shape.Swizzle = swizzle
	return shape, err
}

func decodePNG(file []byte) (*Image, error) {
	shape, err := measurePNG(file)
	if err != nil {
		return nil, err
	}
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	return owned(shape, straightPixels(picture)), nil
}

// pngChunk returns the first chunk of a kind, or nil.
func pngChunk(file []byte, kind string) []byte {
	const framing = 12
	for rest := file[len(pngMagic):]; len(rest) >= framing && string(rest[4:8]) != "IEND"; {
		size := int(binary.BigEndian.Uint32(rest))
		if size > len(rest)-framing {
			break
		}
		if string(rest[4:8]) == kind {
			return rest[8:][:size]
		}
		rest = rest[size+framing:]
	}
	return nil
}

// straightPixels never goes through premultiplied alpha, which would lose the colour of
// transparent pixels; filtering blends that colour in. The decoders use the premultiplied types
// only for opaque pictures.
func straightPixels(picture image.Image) []byte {
	switch picture := picture.(type) {
	case *image.NRGBA:
		return picture.Pix
	case *image.RGBA:
		return picture.Pix
	case *image.NRGBA64:
		return swapBytes(picture.Pix, 2)
	case *image.RGBA64:
		return swapBytes(picture.Pix, 2)
	case *image.Gray16:
		return swapBytes(picture.Pix, 2)
	case *image.Paletted:
		palette, pixels := make([]byte, 4*256), make([]byte, 4*len(picture.Pix))
		for i, entry := range picture.Palette {
			c, _ := color.NRGBAModel.Convert(entry).(color.NRGBA)
			copy(palette[4*i:], []byte{c.R, c.G, c.B, c.A})
		}
		lookUp(pixels, picture.Pix, palette)
		return pixels
	}
	opaque := image.NewRGBA(picture.Bounds())
	draw.Draw(opaque, opaque.Rect, picture, opaque.Rect.Min, draw.Src)
	return opaque.Pix
}
