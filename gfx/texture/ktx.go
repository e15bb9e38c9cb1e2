package texture

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
)

const (
	ktxMagic      = "\xabKTX 11\xbb\r\n\x1a\n"
	ktxHeaderSize = 64
	ktxByteOrder  = 0x04030201
)

type ktxHeader struct {
	_                                      [len(ktxMagic)]byte
	ByteOrder                              uint32
	Type, TypeSize, Format, Internal, Base uint32
	Dimensions                             dimensions
	ExtraBytes                             uint32
}

func decodeKTX(file []byte) (*Image, error) {
	var header ktxHeader
	var order binary.ByteOrder
	for _, order = range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if _, err := binary.Decode(file, order, &header); err != nil {
			return nil, shortHeader(file, ktxHeaderSize)
		}
		if header.ByteOrder == ktxByteOrder {
			break
		}
	}
	if header.ByteOrder != ktxByteOrder {
		return nil, fmt.Errorf("the byte-order mark is %#08x, not %#08x", header.ByteOrder, ktxByteOrder)
	}
	if int64(header.ExtraBytes) > int64(len(file)-ktxHeaderSize) {
		return nil, fmt.Errorf("the file is cut short inside its %d bytes of key-value data", header.ExtraBytes)
	}
	var firstErr error
	for _, pixels := range header.encodings() {
		img, err := header.decode(file, order, pixels)
		if err == nil {
			return img, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return nil, cmp.Or(firstErr, fmt.Errorf("OpenGL internal format %#04x is not supported with format %#04x and type %#04x",
		header.Internal, header.Format, header.Type))
}

func (h *ktxHeader) decode(file []byte, order binary.ByteOrder, pixels encoding) (*Image, error) {
	s, err := h.Dimensions.stored(pixels)
	if err != nil {
		return nil, err
	}
	levels, err := findKTXLevels(s, file, ktxHeaderSize+int(h.ExtraBytes), order)
	if err != nil {
		return nil, err
	}
	swapped := order == binary.BigEndian && (h.TypeSize == 2 || h.TypeSize == 4)
	if !swapped && !slices.ContainsFunc(levels, func(level ktxLevel) bool { return level.pitch != level.rowSize }) {
		for mip, level := range levels {
			s.placeLevel(mip, level.offset)
		}
		return s.image(file, true), nil
	}
	data := make([]byte, 0, s.storedSize())
	for mip, level := range levels {
		s.placeLevel(mip, len(data))
		data = appendRows(data, file[level.offset:], level.rowSize, level.pitch, level.rows)
	}
	if swapped {
		swapBytes(data, int(h.TypeSize))
	}
	return s.image(data, false), nil
}

// ktxLevel is the rows of all the surfaces in a mip level.
type ktxLevel struct{ offset, rowSize, pitch, rows int }

// findKTXLevels walks the levels, each of which is led by its size. The specification pads rows and
// levels to four bytes, and some writers pad only levels or neither; the sizes tell them apart.
func findKTXLevels(s *stored, file []byte, offset int, order binary.ByteOrder) ([]ktxLevel, error) {
	levels := make([]ktxLevel, s.Mips)
	for mip := range levels {
		if len(file)-offset < 4 {
			return nil, fmt.Errorf("the file is cut short before mip level %d", mip)
		}
		width, height, depth := s.Level(mip)
		rowSize, rows := s.rowSize(width), s.rows(height)*depth*s.images()
		level := &levels[mip]
		for _, start := range []int{offset, min(align4(offset), len(file)-4)} {
			for _, pitch := range []int{rowSize, align4(rowSize)} {
				// A plain cube map states the size of one face; anything else states the whole level's.
				stated := int(order.Uint32(file[start:]))
				if level.rows == 0 && (stated == pitch*rows || s.Cube && stated == pitch*rows/s.images()) {
					*level = ktxLevel{start + 4, rowSize, pitch, rows}
				}
			}
		}
		if level.rows == 0 {
			return nil, fmt.Errorf("mip level %d of %v is given as %d bytes, not %d", mip, s.Shape, order.Uint32(file[offset:]), rowSize*rows)
		}
		if offset = level.offset + level.pitch*rows; offset > len(file) {
			return nil, fmt.Errorf("the file is cut short: mip level %d needs %d bytes, and %d remain", mip, level.pitch*rows, len(file)-level.offset)
		}
	}
	return levels, nil
}

// appendRows leaves out the padding after each row.
func appendRows(tight, padded []byte, rowSize, pitch, rows int) []byte {
	for row := range rows {
		tight = append(tight, padded[row*pitch:][:rowSize]...)
	}
	return tight
}

// swapBytes changes the byte order of numbers in place, and returns them.
func swapBytes(numbers []byte, size int) []byte {
	for offset := range size / 2 {
		for low, high := offset, size-1-offset; high < len(numbers); low, high = low+size, high+size {
			numbers[low], numbers[high] = numbers[high], numbers[low]
		}
	}
	return numbers
}

func align4(n int) int { return (n + 3) &^ 3 }
