package texture

import (
	"encoding/binary"
	"fmt"
	"slices"
)

const (
	ktxMagic      = "\xabKTX 11\xbb\r\n\x1a\n"
	ktxHeaderSize = 64
	ktxByteOrder  = 0x04030201

	glUnsignedByte = 0x1401
	glBGRA         = 0x80E1
)

type ktxHeader struct {
	_                               [len(ktxMagic)]byte
	ByteOrder                       uint32
	Type, _, Format, Internal, _    uint32
	Width, Height, Depth            uint32
	Layers, Faces, Mips, ExtraBytes uint32
}

func decodeKTX(file []byte) (*Image, error) {
	var header ktxHeader
	if _, err := binary.Decode(file, binary.LittleEndian, &header); err != nil {
		return nil, shortHeader(file, ktxHeaderSize)
	}
	if header.ByteOrder != ktxByteOrder {
		return nil, fmt.Errorf("only little-endian files are supported (the byte-order mark is %#08x)", header.ByteOrder)
	}
	pixels, err := header.encoding()
	if err != nil {
		return nil, err
	}
	if header.Faces > 1 && header.Faces != 6 {
		return nil, fmt.Errorf("a texture has 1 face or 6, not %d", header.Faces)
	}
	if int64(header.ExtraBytes) > int64(len(file)-ktxHeaderSize) {
		return nil, fmt.Errorf("the file is cut short inside its %d bytes of key-value data", header.ExtraBytes)
	}
	start := ktxHeaderSize + int(header.ExtraBytes)
	img, err := borrow(file, start, Shape{
		Width: extent(header.Width), Height: count(header.Height), Depth: count(header.Depth),
		Layers: count(header.Layers), Mips: count(header.Mips), Cube: header.Faces == 6,
	}, pixels)
	if err != nil {
		return nil, err
	}
	return img, img.findKTXLevels(start)
}

func (h *ktxHeader) encoding() (encoding, error) {
	pixels, ok := glEncodings[h.Internal]
	if !ok {
		pixels, ok = astcEncoding(h.Internal)
	}
	switch {
	case !ok:
		return encoding{}, fmt.Errorf("OpenGL internal format %#04x is not supported", h.Internal)
	case slices.Contains(glUnsized, h.Internal) && h.Type != 0 && h.Type != glUnsignedByte:
		return encoding{}, fmt.Errorf("unsized OpenGL format %#04x with type %#04x is not supported", h.Internal, h.Type)
	case pixels.format == RGBA8 && h.Format == glBGRA:
		pixels.format = BGRA8
	}
	return pixels, nil
}

// findKTXLevels walks the levels, each of which is led by its size. The specification pads rows
// to four bytes and bgfx's tools do not; the size tells which of the two wrote the file.
func (img *Image) findKTXLevels(offset int) error {
	file, images := img.Data, img.Layers*img.Faces()
	pitches := make([]int, img.Mips)
	padded := false
	for mip := range img.Mips {
		if len(file)-offset < 4 {
			return fmt.Errorf("the file is cut short before mip level %d", mip)
		}
		stated := int64(binary.LittleEndian.Uint32(file[offset:]))
		offset += 4

		width, height, depth := img.Level(mip)
		rows, pitch := img.Format.Rows(height)*depth, img.Format.RowSize(width)
		// A plain cube map states the size of one face; anything else states the whole level's.
		matches := func(pitch int) bool {
			size := int64(pitch) * int64(rows)
			return stated == size*int64(images) || img.Cube && stated == size
		}
		if !matches(pitch) {
			if !matches(align4(pitch)) {
				return fmt.Errorf("mip level %d of %v is given as %d bytes, not %d", mip, img.Shape, stated, pitch*rows*images)
			}
			pitch, padded = align4(pitch), true
		}
		if need := int64(pitch) * int64(rows) * int64(images); int64(len(file)-offset) < need {
			return fmt.Errorf("the file is cut short: mip level %d needs %d bytes, and %d remain", mip, need, len(file)-offset)
		}
		pitches[mip] = pitch
		for i := range images {
			img.Surfaces = append(img.Surfaces, img.surface(i/img.Faces(), i%img.Faces(), mip, offset))
			offset += pitch * rows
		}
	}
	if padded {
		img.removeRowPadding(pitches)
	}
	return nil
}

func (img *Image) removeRowPadding(pitches []int) {
	data := make([]byte, 0, img.Size())
	for i := range img.Surfaces {
		surface := &img.Surfaces[i]
		rowSize, start := img.Format.RowSize(surface.Width), len(data)
		for row := range surface.Size / rowSize {
			data = append(data, img.Data[surface.Offset+row*pitches[surface.Mip]:][:rowSize]...)
		}
		surface.Offset = start
	}
	img.Data, img.Borrowed = data, false
}

func align4(n int) int { return (n + 3) &^ 3 }

// astcEncoding relies on OpenGL listing the block sizes in the same order as Format.
func astcEncoding(internal uint32) (encoding, bool) {
	const firstLinear, firstSRGB, sizes = 0x93B0, 0x93D0, uint32(ASTC12x12 - ASTC4x4 + 1)
	switch {
	case internal-firstLinear < sizes:
		return plain(ASTC4x4 + Format(internal-firstLinear)), true
	case internal-firstSRGB < sizes:
		return srgb(ASTC4x4 + Format(internal-firstSRGB)), true
	}
	return encoding{}, false
}

var glUnsized = []uint32{0x1903, 0x1906, 0x1907, 0x1908, 0x8227, glBGRA}

var glEncodings = map[uint32]encoding{
	0x1903: plain(R8), 0x1906: plain(A8), 0x1907: plain(RGB8), 0x1908: plain(RGBA8), 0x8227: plain(RG8), glBGRA: plain(BGRA8),

	0x803C: plain(A8), 0x93A1: plain(BGRA8),
	0x8229: plain(R8), 0x8231: plain(R8I), 0x8232: plain(R8U), 0x8F94: plain(R8S),
	0x822B: plain(RG8), 0x8237: plain(RG8I), 0x8238: plain(RG8U), 0x8F95: plain(RG8S),
	0x8051: plain(RGB8), 0x8D8F: plain(RGB8I), 0x8D7D: plain(RGB8U), 0x8F96: plain(RGB8S), 0x8C41: srgb(RGB8),
	0x8058: plain(RGBA8), 0x8D8E: plain(RGBA8I), 0x8D7C: plain(RGBA8U), 0x8F97: plain(RGBA8S), 0x8C43: srgb(RGBA8),
	0x822A: plain(R16), 0x8233: plain(R16I), 0x8234: plain(R16U), 0x822D: plain(R16F), 0x8F98: plain(R16S),
	0x822C: plain(RG16), 0x8239: plain(RG16I), 0x823A: plain(RG16U), 0x822F: plain(RG16F), 0x8F99: plain(RG16S),
	0x805B: plain(RGBA16), 0x8D88: plain(RGBA16I), 0x8D76: plain(RGBA16U), 0x881A: plain(RGBA16F), 0x8F9B: plain(RGBA16S),
	0x8235: plain(R32I), 0x8236: plain(R32U), 0x822E: plain(R32F),
	0x823B: plain(RG32I), 0x823C: plain(RG32U), 0x8230: plain(RG32F),
	0x8D82: plain(RGBA32I), 0x8D70: plain(RGBA32U), 0x8814: plain(RGBA32F),
	0x8059: plain(RGB10A2), 0x8C3A: plain(RG11B10F), 0x8C3D: plain(RGB9E5F),

	0x83F0: plain(BC1), 0x83F1: plain(BC1), 0x83F2: plain(BC2), 0x83F3: plain(BC3),
	0x8C4C: srgb(BC1), 0x8C4D: srgb(BC1), 0x8C4E: srgb(BC2), 0x8C4F: srgb(BC3),
	0x8DBB: plain(BC4), 0x8DBC: signedBlocks(BC4), 0x8DBD: plain(BC5), 0x8DBE: signedBlocks(BC5),
	0x8C70: plain(BC4), 0x8C72: plain(BC5), // LATC, whose blocks are those of RGTC
	0x8E8C: plain(BC7), 0x8E8D: srgb(BC7), 0x8E8E: signedBlocks(BC6H), 0x8E8F: plain(BC6H),
	0x8D64: plain(ETC1), 0x9274: plain(ETC2), 0x9275: srgb(ETC2),
	0x9276: plain(ETC2A1), 0x9277: srgb(ETC2A1), 0x9278: plain(ETC2A), 0x9279: srgb(ETC2A),
	0x8C00: plain(PTC14), 0x8C01: plain(PTC12), 0x8C02: plain(PTC14A), 0x8C03: plain(PTC12A),
	0x9137: plain(PTC22), 0x9138: plain(PTC24),
	0x8C92: plain(ATC), 0x8C93: plain(ATCE), 0x87EE: plain(ATCI),
}
