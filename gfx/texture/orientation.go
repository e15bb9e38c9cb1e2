package texture

import (
	"bytes"
	"encoding/binary"

	"github.com/luagfx/luagfx/gfx/texture/internal/jpeg"
)

// orientation says how a picture is stored. The zero value is in rows from the top left.
type orientation struct{ fromRight, fromBottom, inColumns bool }

// turned returns a picture, which was stored in the given way, in rows from the top left.
// It may reuse the pixels.
func (img *Image) turned(o orientation) *Image {
	size, pitch := img.Format.RowSize(1), img.Format.RowSize(img.Width)
	if !o.fromRight && !o.inColumns {
		spare := make([]byte, pitch)
		for y := 0; o.fromBottom && y < img.Height/2; y++ {
			upper, lower := img.Data[y*pitch:][:pitch], img.Data[(img.Height-1-y)*pitch:]
			copy(spare, upper)
			copy(upper, lower)
			copy(lower, spare)
		}
		return img
	}
	shape, start, across, down := img.Shape, 0, size, pitch
	if o.inColumns {
		shape.Width, shape.Height, across, down = shape.Height, shape.Width, down, across
	}
	if o.fromRight {
		start, across = start+(shape.Width-1)*across, -across
	}
	if o.fromBottom {
		start, down = start+(shape.Height-1)*down, -down
	}
	upright := blank(shape)
	const strip = 32 // columns at a time, so that the rows which they come from stay in the cache
	for left := 0; left < shape.Width; left += strip {
		for y := range shape.Height {
			for x := left; x < min(left+strip, shape.Width); x++ {
				copy(upright.Data[(y*shape.Width+x)*size:][:size], img.Data[start+x*across+y*down:])
			}
		}
	}
	return upright
}

var exifOrientations = map[uint16]orientation{
	2: {true, false, false}, 3: {true, true, false}, 4: {false, true, false},
	5: {false, false, true}, 6: {true, false, true}, 7: {true, true, true}, 8: {false, true, true},
}

// exifOrientation reads one tag of the first directory. Metadata that makes no sense says nothing.
func exifOrientation(exif []byte) orientation {
	const orientationTag, entrySize = 0x112, 12
	exif = bytes.TrimPrefix(exif, []byte("Exif\x00\x00"))
	if len(exif) < 8 {
		return orientation{}
	}
	order := binary.ByteOrder(binary.LittleEndian)
	if exif[0] == 'M' {
		order = binary.BigEndian
	}
	directory := exif[min(int(order.Uint32(exif[4:])), len(exif)-2):]
	for i := range min(int(order.Uint16(directory)), (len(directory)-2)/entrySize) {
		if entry := directory[2+i*entrySize:]; order.Uint16(entry) == orientationTag {
			return exifOrientations[order.Uint16(entry[8:])]
		}
	}
	return orientation{}
}

func exifOfPNG(file []byte) []byte { return pngChunk(file, "eXIf") }

func exifOfJPEG(file []byte) []byte {
	picture, err := jpeg.Open(file)
	if err != nil {
		return nil
	}
	return picture.Exif
}

func exifOfWebP(file []byte) []byte { return webpChunk(file, "EXIF") }
