package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"

	"golang.org/x/image/webp"

	"github.com/luagfx/luagfx/gfx/texture/internal/bands"
	"github.com/luagfx/luagfx/gfx/texture/internal/ycc"
)

// measureWebP sets no bound on pixels per byte: a lossless picture of one colour has a fixed size.
func measureWebP(file []byte) (Shape, error) {
	if webpChunk(file, "ANIM") != nil {
		return Shape{}, errors.New("animations are not supported")
	}
	config, err := webp.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		return Shape{}, err
	}
	return pictureShape(file, RGBA8, config.Width, config.Height, MaxPicturePixels)
}

func decodeWebP(file []byte) (*Image, error) {
	shape, err := measureWebP(file)
	if err != nil {
		return nil, err
	}
	picture, err := webp.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	if picture.Bounds() != image.Rect(0, 0, shape.Width, shape.Height) {
		return nil, errors.New("the picture is not the size of its canvas")
	}
	switch lossy := picture.(type) {
	case *image.YCbCr:
		return owned(shape, fromVideoRange(lossy)), nil
	case *image.NYCbCrA:
		pixels := fromVideoRange(&lossy.YCbCr)
		for y := range shape.Height {
			for x, alpha := range lossy.A[y*lossy.AStride:][:shape.Width] {
				pixels[4*(y*shape.Width+x)+3] = alpha
			}
		}
		return owned(shape, pixels), nil
	}
	return owned(shape, straightPixels(picture)), nil
}

// webpChunk returns the first chunk of a kind, or nil.
func webpChunk(file []byte, kind string) []byte {
	const fileHeader, chunkHeader = 12, 8
	for rest := file[min(fileHeader, len(file)):]; len(rest) >= chunkHeader; {
		size := int(binary.LittleEndian.Uint32(rest[4:]))
		if string(rest[:4]) == kind {
			return rest[chunkHeader:min(chunkHeader+size, len(rest))]
		}
		rest = rest[min(chunkHeader+size+size%2, len(rest)):]
	}
	return nil
}

// fromVideoRange converts a lossy picture. Package image assumes JPEG's range, which would wash it out.
func fromVideoRange(picture *image.YCbCr) []byte {
	width, height, half := picture.Rect.Dx(), picture.Rect.Dy(), ycc.Ratio{Samples: 1, Pixels: 2}
	blue := ycc.Plane{Pix: picture.Cb, Stride: picture.CStride, Across: half, Down: half}
	red := blue
	red.Pix = picture.Cr
	pixels := make([]byte, 4*width*height)
	bands.Each(height, width, func(first, end int) {
		scratch := make([]byte, 2*width)
		for y := first; y < end; y++ {
			ycc.VideoRange.Convert(pixels[4*y*width:], picture.Y[y*picture.YStride:][:width],
				blue.Row(scratch[:width], y, height), red.Row(scratch[width:], y, height))
		}
	})
	return pixels
}
