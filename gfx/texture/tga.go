package texture

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

const (
	tgaHeaderSize = 18

	tgaPaletted, tgaTrueColor, tgaGrey = 1, 2, 3
	tgaRunLength                       = 0x8  // in Kind
	tgaAlphaBits                       = 0x0F // in Descriptor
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

// readTGAHeader reports whether the fields agree with each other, since TGA has no signature.
func readTGAHeader(file []byte) (h tgaHeader, ok bool) {
	if _, err := binary.Decode(file, binary.LittleEndian, &h); err != nil || h.HasPalette > 1 {
		return h, false
	}
	colorBits := []uint8{15, 16, 24, 32}
	switch h.Kind &^ tgaRunLength {
	case tgaPaletted:
		return h, h.HasPalette == 1 && (h.Bits == 8 || h.Bits == 16) && slices.Contains(colorBits, h.EntryBits)
	case tgaTrueColor:
		return h, slices.Contains(colorBits, h.Bits)
	case tgaGrey:
		return h, h.Bits == 8 || h.Bits == 16
	}
	return h, false
}

func measureTGA(file []byte) (Shape, error) {
	h, _ := readTGAHeader(file)
	return pictureShape(file, RGBA8, int(h.Width), int(h.Height), tgaPixelsPerByte)
}

// decodeTGA gives RGBA8 with the top row first, whichever corner the file starts from.
func decodeTGA(file []byte) (*Image, error) {
	h, _ := readTGAHeader(file)
	shape, err := measureTGA(file)
	if err != nil {
		return nil, err
	}
	paletteStart := tgaHeaderSize + int(h.NameSize)
	paletteEnd := paletteStart + int(h.HasPalette)*int(h.Entries)*ceilDiv(int(h.EntryBits), 8)
	if paletteEnd > len(file) {
		return nil, errCutShort
	}
	pixels, err := h.storedPixels(file[paletteEnd:], ceilDiv(int(h.Bits), 8))
	if err != nil {
		return nil, err
	}
	switch h.Kind &^ tgaRunLength {
	case tgaGrey:
		pixels = even("la"[:h.Bits/8], 8, unorm).toRGBA8(pixels)
	case tgaTrueColor:
		pixels = h.channels(h.Bits).toRGBA8(pixels)
	default:
		if pixels, err = h.lookUp(pixels, h.channels(h.EntryBits).toRGBA8(file[paletteStart:paletteEnd])); err != nil {
			return nil, err
		}
	}
	h.settleAlpha(pixels, file)
	return owned(shape, pixels).turned(orientation{fromRight: h.Descriptor&tgaFromRight != 0, fromBottom: h.Descriptor&tgaFromTop == 0}), nil
}

// storedPixels returns every pixel, of size bytes, with the runs expanded.
func (h *tgaHeader) storedPixels(body []byte, size int) ([]byte, error) {
	total := int(h.Width) * int(h.Height) * size
	if h.Kind&tgaRunLength == 0 {
		if len(body) < total {
			return nil, errCutShort
		}
		return body[:total], nil
	}
	pixels := make([]byte, 0, total+128*size) // the last run may overshoot
	for len(pixels) < total {
		if len(body) == 0 {
			return nil, errCutShort
		}
		length, repeats := size*(int(body[0]&0x7f)+1), 1
		if body[0]&0x80 != 0 {
			length, repeats = size, length/size
		}
		if len(body) <= length {
			return nil, errCutShort
		}
		for range repeats {
			pixels = append(pixels, body[1:1+length]...)
		}
		body = body[1+length:]
	}
	return pixels[:total], nil
}

func (h *tgaHeader) channels(bits uint8) channels {
	switch {
	case bits > 16:
		return even("bgra"[:bits/8], 8, unorm)
	case bits == 16 && h.Descriptor&tgaAlphaBits == 1:
		return packed("b5 g5 r5 a1", unorm)
	}
	return packed("b5 g5 r5", unorm)
}

func (h *tgaHeader) lookUp(indices, palette []byte) ([]byte, error) {
	size := int(h.Bits / 8)
	pixels := make([]byte, 0, 4*len(indices)/size)
	for index := range slices.Chunk(indices, size) {
		entry := int(load(index, size)) - int(h.FirstEntry)
		if entry < 0 || entry >= int(h.Entries) {
			return nil, fmt.Errorf("colour %d is not in the palette", load(index, size))
		}
		pixels = append(pixels, palette[4*entry:][:4]...)
	}
	return pixels, nil
}

// settleAlpha decides what the fourth channel means. Many writers store alpha without declaring it,
// others declare a single bit and never set it, and some leave their extension area blank.
func (h *tgaHeader) settleAlpha(pixels, file []byte) {
	const (
		footerSize, extensionSize          = 26, 495
		ignorable, notAlpha, premultiplied = 1, 2, 4
	)
	meaning := byte(0)
	if len(file) >= footerSize && bytes.HasSuffix(file, []byte("TRUEVISION-XFILE.\x00")) {
		if start := int(binary.LittleEndian.Uint32(file[len(file)-footerSize:])); start > 0 && start+extensionSize <= len(file) {
			meaning = file[start+extensionSize-1]
		}
	}
	switch {
	case meaning == ignorable || meaning == notAlpha:
		makeOpaque(pixels)
	case meaning == premultiplied:
		for pixel := range slices.Chunk(pixels, 4) {
			for i, alpha := 0, int(pixel[3]); i < 3 && alpha > 0; i++ {
				pixel[i] = byte(min((int(pixel[i])*255+alpha/2)/alpha, 255))
			}
		}
	case h.Descriptor&tgaAlphaBits <= 1:
		opaqueIfAllClear(pixels)
	}
}
