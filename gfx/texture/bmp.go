package texture

import (
	"encoding/binary"
	"fmt"
	"slices"
)

const (
	bmpFileHeaderSize = 14
	// The sizes of the information header: that of OS/2, the usual one, and the first with an alpha mask.
	bmpCoreSize, bmpInfoSize, bmpAlphaSize = 12, 40, 56

	bmpPlain, bmpRuns8, bmpRuns4, bmpMasks, bmpAlphaMasks = 0, 1, 2, 3, 6 // in Compression
)

type bmpHeader struct {
	_             [10]byte
	Start, Size   uint32
	Width, Height int32 // a negative height means that rows start from the top
	_, Bits       uint16
	Compression   uint32
	_             [5]uint32
	Masks         [4]uint32
}

func readBMPHeader(file []byte) (h bmpHeader, shape Shape, err error) {
	padded := make([]byte, binary.Size(h))
	copy(padded, file)
	if _, err := binary.Decode(padded, binary.LittleEndian, &h); err != nil {
		return h, shape, err
	}
	if h.Size == bmpCoreSize { // whose fields have 16 bits
		h.Width, h.Height, h.Bits, h.Compression = h.Width&0xFFFF, h.Width>>16&0xFFFF, uint16(h.Height>>16), bmpPlain
	}
	pixelsPerByte := int64(8)
	switch masks := h.Compression == bmpMasks || h.Compression == bmpAlphaMasks; {
	case len(file) < bmpFileHeaderSize+max(int(h.Size), bmpCoreSize) || len(file) < int(h.Start):
		return h, shape, errCutShort
	case h.Size < bmpInfoSize && h.Size != bmpCoreSize || h.Start < bmpFileHeaderSize+h.Size:
		return h, shape, fmt.Errorf("a header of %d bytes with pixels from byte %d is not supported", h.Size, h.Start)
	case h.Compression == bmpRuns8 && h.Bits == 8 || h.Compression == bmpRuns4 && h.Bits == 4:
		pixelsPerByte = MaxDimension / 2 // two bytes end a row
	case h.Compression == bmpPlain && slices.Contains([]uint16{1, 2, 4, 8, 16, 24, 32}, h.Bits), masks && (h.Bits == 16 || h.Bits == 32):
	default:
		return h, shape, fmt.Errorf("compression %d is not supported with pixels of %d bits", h.Compression, h.Bits)
	}
	shape, err = pictureShape(file, RGBA8, int(h.Width), max(int(h.Height), -int(h.Height)), pixelsPerByte)
	return h, shape, err
}

func measureBMP(file []byte) (Shape, error) {
	_, shape, err := readBMPHeader(file)
	return shape, err
}

func decodeBMP(file []byte) (*Image, error) {
	h, shape, err := readBMPHeader(file)
	if err != nil {
		return nil, err
	}
	stored, err := h.storedPixels(file[h.Start:], shape)
	if err != nil {
		return nil, err
	}
	var pixels []byte
	if h.Bits <= 8 {
		pixels = make([]byte, shape.Size())
		lookUp(pixels, stored, h.palette(file))
	} else if pixels = h.channels().toRGBA8(stored); pixels == nil {
		return nil, fmt.Errorf("the masks %#x do not fit pixels of %d bits", h.Masks, h.Bits)
	}
	opaqueIfAllClear(pixels)
	return owned(shape, pixels).turned(orientation{fromBottom: h.Height > 0}), nil
}

// palette has 256 colours, of which those that the file lacks are black.
func (h *bmpHeader) palette(file []byte) []byte {
	entry := even("bgrx", 8, unorm)
	if h.Size == bmpCoreSize {
		entry = even("bgr", 8, unorm)
	}
	stored := make([]byte, 256*entry.size)
	copy(stored, file[bmpFileHeaderSize+h.Size:h.Start])
	return entry.toRGBA8(stored)
}

func (h *bmpHeader) channels() channels {
	hasAlpha := h.Size >= bmpAlphaSize || h.Compression == bmpAlphaMasks
	switch masks := h.Masks; {
	case h.Compression != bmpPlain:
		if !hasAlpha {
			masks[3] = 0
		}
		return masked(int(h.Bits/8), masks, unorm)
	case h.Bits == 16:
		return packed("b5 g5 r5", unorm)
	case h.Bits == 32 && hasAlpha:
		return even("bgra", 8, unorm)
	}
	return even("bgrx"[:h.Bits/8], 8, unorm)
}

// storedPixels returns the rows without padding, and with at least a byte for each pixel.
func (h *bmpHeader) storedPixels(body []byte, shape Shape) ([]byte, error) {
	bits := int(h.Bits)
	if h.Compression == bmpRuns8 || h.Compression == bmpRuns4 {
		return expandBMPRuns(body, shape, bits)
	}
	rowSize := ceilDiv(shape.Width*bits, 8)
	if len(body) < align4(rowSize)*shape.Height {
		return nil, errCutShort
	}
	if bits >= 8 {
		return appendRows(make([]byte, 0, rowSize*shape.Height), body, rowSize, align4(rowSize), shape.Height), nil
	}
	indices := make([]byte, shape.Width*shape.Height)
	for y := range shape.Height {
		unpackIndices(indices[y*shape.Width:][:shape.Width], body[y*align4(rowSize):], bits)
	}
	return indices, nil
}

func unpackIndices(out, in []byte, bits int) {
	for i := range out {
		out[i] = in[i*bits/8] << (i * bits % 8) >> (8 - bits)
	}
}

// expandBMPRuns gives the first colour to the pixels that the runs skip, and drops those past the edge.
func expandBMPRuns(body []byte, shape Shape, bits int) ([]byte, error) {
	const endOfRow, endOfPicture, skip = 0, 1, 2
	indices := make([]byte, shape.Width*shape.Height)
	for x, y := 0, 0; y < shape.Height; {
		if len(body) < 2 {
			return nil, errCutShort
		}
		length, value, row := int(body[0]), body[1], indices[y*shape.Width:][:shape.Width]
		row, body = row[min(x, len(row)):], body[2:]
		switch size := (ceilDiv(int(value)*bits, 8) + 1) &^ 1; {
		case length > 0:
			for i := range min(length, len(row)) {
				row[i] = value << (i * bits % 8) >> (8 - bits)
			}
			x += length
		case value == endOfRow:
			x, y = 0, y+1
		case value == endOfPicture:
			return indices, nil
		case len(body) < size:
			return nil, errCutShort
		case value == skip:
			x, y, body = x+int(body[0]), y+int(body[1]), body[2:]
		default:
			unpackIndices(row[:min(int(value), len(row))], body, bits)
			x, body = x+int(value), body[size:]
		}
	}
	return indices, nil
}
