package texture

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

type ddsHeader struct {
	_, Size, Flags          uint32
	Height, Width, _, Depth uint32
	Mips                    uint32
	_                       [12]uint32
	PixelFlags              uint32
	FourCC                  [4]byte
	Masks                   ddsMasks
	Caps, Caps2             uint32
	_                       [3]uint32
}

type ddsMasks struct{ Bits, R, G, B, A uint32 }

type dx10Header struct{ Format, Dimension, Flags, Layers, _ uint32 }

const (
	ddsHeaderSize  = 128
	dx10HeaderSize = 20

	ddsHasMipCount = 0x20000  // in Flags
	ddsHasDepth    = 0x800000 // in Flags
	ddsHasAlpha    = 0x3      // in PixelFlags
	ddsHasFourCC   = 0x4      // in PixelFlags
	ddsLuminance   = 0x20000  // in PixelFlags
	ddsSignedMasks = 0x80000  // in PixelFlags
	ddsMipmap      = 0x400000 // in Caps
	ddsCube        = 0x200    // in Caps2
	ddsAllFaces    = 0xFC00   // in Caps2
	ddsVolume      = 0x200000 // in Caps2
	dx10Cube       = 0x4      // in the extended header's Flags
	dx10Volume     = 4        // its Dimension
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
	if header.PixelFlags&ddsHasFourCC == 0 {
		return decodeMasked(file, &header, shape)
	}
	if string(header.FourCC[:]) != "DX10" {
		pixels, err := fourCCEncoding(header.FourCC)
		if err != nil {
			return nil, err
		}
		return borrowPacked(file, ddsHeaderSize, shape, pixels)
	}

	var extended dx10Header
	if _, err := binary.Decode(file[ddsHeaderSize:], binary.LittleEndian, &extended); err != nil {
		return nil, shortHeader(file, ddsHeaderSize+dx10HeaderSize)
	}
	shape.Layers = count(extended.Layers)
	shape.Cube = shape.Cube || extended.Flags&dx10Cube != 0
	if extended.Dimension == dx10Volume {
		shape.Depth = count(header.Depth)
	}
	const start = ddsHeaderSize + dx10HeaderSize
	if pixels, ok := dxgiEncodings[extended.Format]; ok {
		return borrowPacked(file, start, shape, pixels)
	}
	masks, ok := dxgiMasks[extended.Format]
	if !ok {
		return nil, fmt.Errorf("DXGI format %d is not supported", extended.Format)
	}
	img, err := decodeExpanded(file, start, shape, masks)
	if err == nil {
		img.SRGB = extended.Format == dxgiBGRXSRGB
	}
	return img, err
}

func (h *ddsHeader) shape() (Shape, error) {
	if h.Size != ddsHeaderSize-4 {
		return Shape{}, fmt.Errorf("the header gives its size as %d, not 124", h.Size)
	}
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

func borrowPacked(file []byte, start int, shape Shape, pixels encoding) (*Image, error) {
	img, err := borrow(file, start, shape, pixels)
	if err != nil {
		return nil, err
	}
	for surface := range img.Packed() {
		surface.Offset += start
		img.Surfaces = append(img.Surfaces, surface)
	}
	return img, nil
}

// decodeMasked reads pixels that the header describes by one bit mask per channel.
func decodeMasked(file []byte, header *ddsHeader, shape Shape) (*Image, error) {
	masks := header.Masks
	if header.PixelFlags&ddsHasAlpha == 0 {
		masks.A = 0
	}
	if header.PixelFlags&ddsSignedMasks != 0 {
		return nil, errors.New("signed bump-map pixels are not supported")
	}
	if format, ok := maskFormats[masks]; ok {
		return borrowPacked(file, ddsHeaderSize, shape, plain(format))
	}
	if header.PixelFlags&ddsLuminance != 0 {
		masks.G, masks.B = masks.R, masks.R
	}
	return decodeExpanded(file, ddsHeaderSize, shape, masks)
}

// decodeExpanded reads the pixels from byte start on, which no Format matches.
func decodeExpanded(file []byte, start int, shape Shape, masks ddsMasks) (*Image, error) {
	sameSize, ok := map[uint32]Format{8: R8, 16: RG8, 24: RGB8, 32: RGBA8}[masks.Bits]
	if !ok || masks.R|masks.G|masks.B|masks.A == 0 {
		return nil, fmt.Errorf("%d-bit pixels with masks R %#x, G %#x, B %#x, A %#x are not supported",
			masks.Bits, masks.R, masks.G, masks.B, masks.A)
	}
	img, err := borrow(file, start, shape, plain(sameSize))
	if err != nil {
		return nil, err
	}
	return expandMasked(file[start:][:img.Size()], img.Shape, masks)
}

// expandMasked converts to RGBA8 the arrangements that no Format matches, such as BGR and BGRX.
func expandMasked(source []byte, shape Shape, masks ddsMasks) (*Image, error) {
	shape.Format = RGBA8
	if err := shape.Validate(); err != nil {
		return nil, err
	}
	data := make([]byte, 0, shape.Size())
	for stored := range slices.Chunk(source, int(masks.Bits/8)) {
		var word [4]byte
		copy(word[:], stored)
		pixel := binary.LittleEndian.Uint32(word[:])
		data = append(data, maskedChannel(pixel, masks.R, 0), maskedChannel(pixel, masks.G, 0),
			maskedChannel(pixel, masks.B, 0), maskedChannel(pixel, masks.A, 255))
	}
	return owned(shape, data), nil
}

// maskedChannel scales the bits of a pixel that a mask selects to a byte.
func maskedChannel(pixel, mask uint32, absent byte) byte {
	if mask == 0 {
		return absent
	}
	shift := bits.TrailingZeros32(mask)
	value, most := uint64(pixel&mask>>shift), uint64(mask>>shift)
	return byte((value*255 + most/2) / most)
}

// owned wraps packed pixels that were made here.
func owned(shape Shape, data []byte) *Image {
	return &Image{Shape: shape, Data: data, Surfaces: slices.Collect(shape.Packed())}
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

var maskFormats = map[ddsMasks]Format{
	{32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000}:     RGBA8,
	{32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000}:     BGRA8,
	{32, 0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000}: RGB10A2,
	{32, 0xFFFF, 0xFFFF0000, 0, 0}:               RG16,
	{24, 0xFF, 0xFF00, 0xFF0000, 0}:              RGB8,
	{16, 0xFFFF, 0, 0, 0}:                        R16,
	{16, 0xFF, 0xFF00, 0, 0}:                     RG8,
	{8, 0xFF, 0, 0, 0}:                           R8,
	{8, 0, 0, 0, 0xFF}:                           R8,
}

const dxgiBGRXSRGB = 93

// dxgiMasks has the DXGI formats that are expanded, as they are under the older header.
var dxgiMasks = map[uint32]ddsMasks{
	85:           {16, 0xF800, 0x7E0, 0x1F, 0},
	86:           {16, 0x7C00, 0x3E0, 0x1F, 0x8000},
	88:           {32, 0xFF0000, 0xFF00, 0xFF, 0},
	dxgiBGRXSRGB: {32, 0xFF0000, 0xFF00, 0xFF, 0},
	115:          {16, 0xF00, 0xF0, 0xF, 0xF000},
}

var direct3DFormats = map[uint32]Format{
	36: RGBA16, 110: RGBA16S, 111: R16F, 112: RG16F, 113: RGBA16F, 114: R32F, 115: RG32F, 116: RGBA32F,
}

var fourCCEncodings = map[string]encoding{
	"DXT1": plain(BC1), "DXT2": plain(BC2), "DXT3": plain(BC2), "DXT4": plain(BC3), "DXT5": plain(BC3),
	"ATI1": plain(BC4), "BC4U": plain(BC4), "BC4S": signedBlocks(BC4),
	"ATI2": plain(BC5), "BC5U": plain(BC5), "BC5S": signedBlocks(BC5),
	"ETC1": plain(ETC1), "ETC2": plain(ETC2), "ATC": plain(ATC), "ATCE": plain(ATCE), "ATCI": plain(ATCI),
}

var dxgiEncodings = map[uint32]encoding{
	2: plain(RGBA32F), 3: plain(RGBA32U), 4: plain(RGBA32I),
	10: plain(RGBA16F), 11: plain(RGBA16), 12: plain(RGBA16U), 13: plain(RGBA16S), 14: plain(RGBA16I),
	16: plain(RG32F), 17: plain(RG32U), 18: plain(RG32I),
	24: plain(RGB10A2), 26: plain(RG11B10F),
	27: plain(RGBA8), 28: plain(RGBA8), 29: srgb(RGBA8), 30: plain(RGBA8U), 31: plain(RGBA8S), 32: plain(RGBA8I),
	34: plain(RG16F), 35: plain(RG16), 36: plain(RG16U), 37: plain(RG16S), 38: plain(RG16I),
	41: plain(R32F), 42: plain(R32U), 43: plain(R32I),
	49: plain(RG8), 50: plain(RG8U), 51: plain(RG8S), 52: plain(RG8I),
	54: plain(R16F), 56: plain(R16), 57: plain(R16U), 58: plain(R16S), 59: plain(R16I),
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
