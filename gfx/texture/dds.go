package texture

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
)

type ddsHeader struct {
	_, _, Flags                 uint32
	Height, Width, Pitch, Depth uint32
	Mips                        uint32
	_                           [12]uint32
	PixelFlags                  uint32
	FourCC                      [4]byte
	Bits                        uint32
	Masks                       [4]uint32
	Caps, Caps2                 uint32
	_                           [3]uint32
}

type dx10Header struct{ Format, Dimension, Flags, Layers, AlphaMode uint32 }

const (
	ddsHeaderSize  = 128
	dx10HeaderSize = 20

	ddsHasMipCount = 0x20000  // in Flags
	ddsHasDepth    = 0x800000 // in Flags
	ddsHasAlpha    = 0x3      // in PixelFlags
	ddsHasFourCC   = 0x4      // in PixelFlags
	ddsPaletted    = 0x20     // in PixelFlags
	ddsYUV         = 0x200    // in PixelFlags
	ddsLuminance   = 0x20000  // in PixelFlags
	ddsSignedMasks = 0x80000  // in PixelFlags
	ddsMipmap      = 0x400000 // in Caps
	ddsCube        = 0x200    // in Caps2
	ddsAllFaces    = 0xFC00   // in Caps2
	ddsVolume      = 0x200000 // in Caps2
	dx10Cube       = 0x4      // in the extended header's Flags
	dx10Volume     = 4        // its Dimension
	dx10Opaque     = 3        // the low bits of its AlphaMode
)

func decodeDDS(file []byte) (*Image, error) {
	var header ddsHeader
	if _, err := binary.Decode(file, binary.LittleEndian, &header); err != nil {
		return nil, shortHeader(file, ddsHeaderSize)
	}
	shape, err := header.shape()
	if err != nil {
		return nil, err
	}
	var pixels encoding
	offset := ddsHeaderSize
	switch {
	case header.PixelFlags&ddsHasFourCC != 0 && string(header.FourCC[:]) == "DX10":
		offset += dx10HeaderSize
		pixels, err = header.readExtended(file, &shape)
	case header.PixelFlags&ddsHasFourCC != 0:
		pixels, err = fourCCEncoding(header.FourCC)
	case header.PixelFlags&ddsPaletted != 0 && header.Bits == 8:
		offset += 4 * 256
		pixels, err = header.readPalette(file, offset)
	default:
		pixels, err = header.maskedEncoding()
	}
	if err != nil {
		return nil, err
	}
	s, err := newStored(shape, pixels)
	if err != nil {
		return nil, err
	}
	if err := s.fits(len(file) - offset); err != nil {
		return nil, err
	}
	borrowed := true
	if header.padsRows(s, len(file)-offset) {
		file, offset, borrowed = withoutDDSPadding(s, file[offset:]), 0, false
	}
	for i := range s.images() * s.Mips {
		offset = s.place(i/s.Mips, i%s.Mips, offset)
	}
	return s.image(file, borrowed), nil
}

func (h *ddsHeader) shape() (Shape, error) {
	shape := Shape{Width: extent(h.Width), Height: extent(h.Height), Depth: 1, Layers: 1, Mips: 1, Cube: h.Caps2&ddsCube != 0}
	// Writers disagree on which of the two flags announces a field, and leave rubbish in unused ones.
	if h.Caps&ddsMipmap != 0 || h.Flags&ddsHasMipCount != 0 {
		shape.Mips = count(h.Mips)
	}
	if h.Caps2&ddsVolume != 0 || h.Flags&ddsHasDepth != 0 {
		shape.Depth = count(h.Depth)
	}
	if shape.Cube && h.Caps2&ddsAllFaces != ddsAllFaces {
		return Shape{}, errors.New("a cube map needs all six faces")
	}
	return shape, nil
}

// padsRows recognises the old writers that round each row up to four bytes, by the size of their pixels.
func (h *ddsHeader) padsRows(s *stored, size int) bool {
	padded := 0
	for mip := range s.Mips {
		width, height, depth := s.Level(mip)
		padded += align4(s.rowSize(width)) * s.rows(height) * depth * s.images()
	}
	return size == padded && size != s.storedSize() && (int(h.Pitch) != s.rowSize(s.Width) || h.Pitch%4 == 0)
}

func withoutDDSPadding(s *stored, padded []byte) []byte {
	tight := make([]byte, 0, s.storedSize())
	for i := range s.images() * s.Mips {
		width, height, depth := s.Level(i % s.Mips)
		rowSize, rows := s.rowSize(width), s.rows(height)*depth
		tight, padded = appendRows(tight, padded, rowSize, align4(rowSize), rows), padded[align4(rowSize)*rows:]
	}
	return tight
}

func (h *ddsHeader) readExtended(file []byte, shape *Shape) (encoding, error) {
	var extended dx10Header
	if _, err := binary.Decode(file[ddsHeaderSize:], binary.LittleEndian, &extended); err != nil {
		return encoding{}, shortHeader(file, ddsHeaderSize+dx10HeaderSize)
	}
	shape.Layers = count(extended.Layers)
	shape.Cube = shape.Cube || extended.Flags&dx10Cube != 0
	if extended.Dimension == dx10Volume {
		shape.Depth = count(h.Depth)
	}
	pixels := dxgiEncoding(extended.Format)
	if pixels.format == Unknown {
		return pixels, fmt.Errorf("DXGI format %d is not supported", extended.Format)
	}
	if extended.AlphaMode&7 == dx10Opaque {
		pixels = pixels.through("rgb1")
	}
	return pixels, nil
}

func (h *ddsHeader) readPalette(file []byte, end int) (encoding, error) {
	if len(file) < end {
		return encoding{}, shortHeader(file, end)
	}
	palette := slices.Clone(file[ddsHeaderSize:end])
	if h.PixelFlags&ddsHasAlpha == 0 {
		opaqueIfAllClear(palette)
	}
	return byPixel(RGBA8, 1, func(out, indices []byte) { lookUp(out, indices, palette) }), nil
}

// maskedEncoding reads a description of pixels by one bit mask for each channel.
func (h *ddsHeader) maskedEncoding() (encoding, error) {
	masks, size, n := h.Masks, h.Bits/8, unorm
	if h.PixelFlags&ddsSignedMasks != 0 {
		n = snorm
	} else if h.PixelFlags&ddsHasAlpha == 0 {
		masks[3] = 0
	}
	if h.PixelFlags&ddsLuminance != 0 && masks[1]|masks[2] == 0 {
		masks[1], masks[2] = masks[0], masks[0]
		if size == 1 && masks[3] > 0xFF { // some writers count only the bits of the luminance
			size = 2
		}
	}
	pixels := masked(int(size), masks, n).encoding()
	if pixels.format == Unknown || h.Bits%8 != 0 || size > 4 || masks == [4]uint32{} || h.PixelFlags&ddsYUV != 0 {
		return pixels, fmt.Errorf("%d-bit pixels with flags %#x and masks %#x are not supported", h.Bits, h.PixelFlags, h.Masks)
	}
	return pixels, nil
}

func fourCCEncoding(code [4]byte) (encoding, error) {
	number := binary.LittleEndian.Uint32(code[:])
	if format, ok := direct3DFormats[number]; ok {
		return plain(format), nil
	}
	if pixels, ok := fourCCEncodings[strings.TrimRight(string(code[:]), " ")]; ok {
		return pixels, nil
	}
	if number < 256 {
		return encoding{}, fmt.Errorf("format number %d is not supported", number)
	}
	return encoding{}, fmt.Errorf("format %q is not supported", code[:])
}

func dxgiEncoding(code uint32) encoding {
	const firstASTC, srgbBGRX = 133, 93
	if size := (code - firstASTC) / 4; size < astcSizes { // typeless, linear, sRGB and a gap
		return plain(ASTC4x4 + Format(size)).withSRGB((code-firstASTC)%4 == 2)
	}
	if c, ok := dxgiChannels[code]; ok {
		return c.encoding().withSRGB(code == srgbBGRX)
	}
	return dxgiEncodings[code]
}

// dxgiChannels has the DXGI formats that no Format matches.
var dxgiChannels = map[uint32]channels{
	6: even("rgb", 32, floating), 7: even("rgb", 32, uinteger), 8: even("rgb", 32, sinteger),
	25: packed("r10 g10 b10 a2", uinteger), 85: packed("b5 g6 r5", unorm), 86: packed("b5 g5 r5 a1", unorm),
	88: even("bgrx", 8, unorm), 92: even("bgrx", 8, unorm), 93: even("bgrx", 8, unorm),
	115: even("bgra", 4, unorm), 191: even("abgr", 4, unorm),
}

var direct3DFormats = map[uint32]Format{
	36: RGBA16, 110: RGBA16S, 111: R16F, 112: RG16F, 113: RGBA16F, 114: R32F, 115: RG32F, 116: RGBA32F,
}

var fourCCEncodings = map[string]encoding{
	"DXT1": plain(BC1), "DXT2": plain(BC2), "DXT3": plain(BC2), "DXT4": plain(BC3), "DXT5": plain(BC3),
	"ATI1": plain(BC4), "BC4U": plain(BC4), "BC4S": signedBlocks(BC4),
	"ATI2": plain(BC5), "BC5U": plain(BC5), "BC5S": signedBlocks(BC5),
	"ETC1": plain(ETC1), "ETC2": plain(ETC2), "ATC": plain(ATC), "ATCE": plain(ATCE), "ATCI": plain(ATCI),
	"A2XY": plain(BC5), "RXGB": plain(BC3).through("agb1"),
}

var dxgiEncodings = map[uint32]encoding{
	2: plain(RGBA32F), 3: plain(RGBA32U), 4: plain(RGBA32I),
	10: plain(RGBA16F), 11: plain(RGBA16), 12: plain(RGBA16U), 13: plain(RGBA16S), 14: plain(RGBA16I),
	16: plain(RG32F), 17: plain(RG32U), 18: plain(RG32I),
	24: plain(RGB10A2), 26: plain(RG11B10F),
	27: plain(RGBA8), 28: plain(RGBA8), 29: srgb(RGBA8), 30: plain(RGBA8U), 31: plain(RGBA8S), 32: plain(RGBA8I),
	34: plain(RG16F), 35: plain(RG16), 36: plain(RG16U), 37: plain(RG16S), 38: plain(RG16I),
	40: plain(R32F), 41: plain(R32F), 42: plain(R32U), 43: plain(R32I),
	49: plain(RG8), 50: plain(RG8U), 51: plain(RG8S), 52: plain(RG8I),
	54: plain(R16F), 55: plain(R16), 56: plain(R16), 57: plain(R16U), 58: plain(R16S), 59: plain(R16I),
	61: plain(R8), 62: plain(R8U), 63: plain(R8S), 64: plain(R8I), 65: plain(A8), 67: plain(RGB9E5F),
	70: plain(BC1), 71: plain(BC1), 72: srgb(BC1),
	73: plain(BC2), 74: plain(BC2), 75: srgb(BC2),
	76: plain(BC3), 77: plain(BC3), 78: srgb(BC3),
	79: plain(BC4), 80: plain(BC4), 81: signedBlocks(BC4),
	82: plain(BC5), 83: plain(BC5), 84: signedBlocks(BC5),
	87: plain(BGRA8), 90: plain(BGRA8), 91: srgb(BGRA8),
	94: plain(BC6H), 95: plain(BC6H), 96: signedBlocks(BC6H),
	97: plain(BC7), 98: plain(BC7), 99: srgb(BC7),
}
