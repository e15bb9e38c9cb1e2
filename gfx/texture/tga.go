package texture

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

const (
	tgaHeaderSize = 18

	tgaPaletted, tgaTrueColor, tgaGrey = 1, 2, 3
	tgaRunLength                       = 0x8  // in Kind
	tgaFromRight                       = 0x10 // in Descriptor
	tgaFromTop                         = 0x20 // in Descriptor

	// tgaPixelsPerByte is that of runs of 128 pixels, of one byte each.
	tgaPixelsPerByte = 64
)

type tgaHeader struct {
	NameSize, HasPalette, Kind uint8
	FirstEntry, Entries        uint16
	EntryBits                  uint8
	_, _, Width, Height        uint16
	Bits, Descriptor           uint8
}

var errTGACutShort = errors.New("the file is cut short")

// readTGAHeader reports whether the fields agree with each other, since TGA has no signature.
func readTGAHeader(file []byte) (h tgaHeader, ok bool) {
	if _, err := binary.Decode(file, binary.LittleEndian, &h); err != nil || h.HasPalette > 1 {
		return h, false
	}
	colorBits := []uint8{15, 16, 24, 32}
	switch h.Kind &^ tgaRunLength {
	case tgaPaletted:
		return h, h.HasPalette == 1 && h.Bits == 8 && slices.Contains(colorBits, h.EntryBits)
	case tgaTrueColor:
		return h, slices.Contains(colorBits, h.Bits)
	case tgaGrey:
		return h, h.Bits == 8 || h.Bits == 16
	}
	return h, false
}

// decodeTGA gives RGBA8 with the top row first, whichever corner the file starts from.
func decodeTGA(file []byte) (*Image, error) {
	h, _ := readTGAHeader(file)
	shape, err := pictureShape(file, int(h.Width), int(h.Height), tgaPixelsPerByte)
	if err != nil {
		return nil, err
	}
	paletteStart := tgaHeaderSize + int(h.NameSize)
	paletteEnd := paletteStart + int(h.HasPalette)*int(h.Entries)*ceilDiv(int(h.EntryBits), 8)
	if paletteEnd > len(file) {
		return nil, errTGACutShort
	}
	palette, size := file[paletteStart:paletteEnd], ceilDiv(int(h.Bits), 8)
	stored, err := h.storedPixels(file[paletteEnd:], size)
	if err != nil {
		return nil, err
	}
	data := make([]byte, shape.Size())
	for i := range shape.Width * shape.Height {
		color, err := h.color(stored[i*size:][:size], palette)
		if err != nil {
			return nil, err
		}
		x, y := i%shape.Width, i/shape.Width
		if h.Descriptor&tgaFromRight != 0 {
			x = shape.Width - 1 - x
		}
		if h.Descriptor&tgaFromTop == 0 {
			y = shape.Height - 1 - y
		}
		copy(data[4*(y*shape.Width+x):], color[:])
	}
	return owned(shape, data), nil
}

// storedPixels returns every pixel, of size bytes, with the runs expanded.
func (h *tgaHeader) storedPixels(body []byte, size int) ([]byte, error) {
	total := int(h.Width) * int(h.Height) * size
	if h.Kind&tgaRunLength == 0 {
		if len(body) < total {
			return nil, errTGACutShort
		}
		return body, nil
	}
	pixels := make([]byte, 0, total)
	for len(pixels) < total {
		if len(body) == 0 {
			return nil, errTGACutShort
		}
		length, repeats := size*(int(body[0]&0x7f)+1), 1
		if body[0]&0x80 != 0 {
			length, repeats = size, length/size
		}
		if len(body) <= length {
			return nil, errTGACutShort
		}
		for range repeats {
			pixels = append(pixels, body[1:1+length]...)
		}
		body = body[1+length:]
	}
	return pixels, nil
}

func (h *tgaHeader) color(pixel, palette []byte) ([4]byte, error) {
	switch h.Kind &^ tgaRunLength {
	case tgaGrey:
		color := [4]byte{pixel[0], pixel[0], pixel[0], 255}
		copy(color[3:], pixel[1:])
		return color, nil
	case tgaPaletted:
		entry, size := int(pixel[0])-int(h.FirstEntry), ceilDiv(int(h.EntryBits), 8)
		if entry < 0 || entry >= int(h.Entries) {
			return [4]byte{}, fmt.Errorf("colour %d is not in the palette", pixel[0])
		}
		pixel = palette[entry*size:][:size]
	}
	if len(pixel) == 2 { // writers disagree about the top bit, so it is not taken for alpha
		word := uint32(binary.LittleEndian.Uint16(pixel))
		return [4]byte{maskedChannel(word, 0x7C00, 0), maskedChannel(word, 0x3E0, 0), maskedChannel(word, 0x1F, 0), 255}, nil
	}
	color := [4]byte{pixel[2], pixel[1], pixel[0], 255}
	copy(color[3:], pixel[3:])
	return color, nil
}
