package texture

import (
	"encoding/binary"
	"fmt"
)

const (
	pvrHeaderSize = 52
	pvrSRGB       = 1 // in ColourSpace
)

type pvrHeader struct {
	_, _                            uint32
	Format                          [8]byte
	ColourSpace, ChannelType        uint32
	Height, Width, Depth            uint32
	Layers, Faces, Mips, ExtraBytes uint32
}

func decodePVR(file []byte) (*Image, error) {
	var header pvrHeader
	if _, err := binary.Decode(file, binary.LittleEndian, &header); err != nil {
		return nil, shortHeader(file, pvrHeaderSize)
	}
	format, err := header.format()
	if err != nil {
		return nil, err
	}
	if header.Faces > 1 && header.Faces != 6 {
		return nil, fmt.Errorf("a texture has 1 face or 6, not %d", header.Faces)
	}
	if int64(header.ExtraBytes) > int64(len(file)-pvrHeaderSize) {
		return nil, fmt.Errorf("the file is cut short inside its %d bytes of metadata", header.ExtraBytes)
	}
	offset := pvrHeaderSize + int(header.ExtraBytes)
	img, err := borrow(file, offset, Shape{
		Width: extent(header.Width), Height: extent(header.Height), Depth: count(header.Depth),
		Layers: count(header.Layers), Mips: count(header.Mips), Cube: header.Faces == 6,
	}, encoding{format: format, srgb: header.ColourSpace == pvrSRGB})
	if err != nil {
		return nil, err
	}
	for mip := range img.Mips {
		for i := range img.Layers * img.Faces() {
			surface := img.surface(i/img.Faces(), i%img.Faces(), mip, offset)
			img.Surfaces = append(img.Surfaces, surface)
			offset += surface.Size
		}
	}
	return img, nil
}

// format reads a field that is either a small number, or four channel letters and their widths.
func (h *pvrHeader) format() (Format, error) {
	number := binary.LittleEndian.Uint64(h.Format[:])
	if number>>32 == 0 {
		if format, ok := pvrCompressed[number]; ok {
			return format, nil
		}
		return Unknown, fmt.Errorf("compressed format %d is not supported", number)
	}
	if format, ok := pvrChannels[pvrLayout{string(h.Format[:]), h.ChannelType}]; ok {
		return format, nil
	}
	return Unknown, fmt.Errorf("channels %q of %d bits and type %d are not supported", h.Format[:4], h.Format[4:], h.ChannelType)
}

var pvrCompressed = map[uint64]Format{
	0: PTC12, 1: PTC12A, 2: PTC14, 3: PTC14A, 4: PTC22, 5: PTC24, 6: ETC1,
	7: BC1, 8: BC2, 9: BC2, 10: BC3, 11: BC3, 12: BC4, 13: BC5, 15: BC7, 22: ETC2, 23: ETC2A, 24: ETC2A1,
}

type pvrLayout struct {
	channels    string
	channelType uint32
}

const pvrByte, pvrShort, pvrFloat = 0, 4, 12

var pvrChannels = map[pvrLayout]Format{
	{"r\x00\x00\x00\x08\x00\x00\x00", pvrByte}:  R8,
	{"rg\x00\x00\x08\x08\x00\x00", pvrByte}:     RG8,
	{"rgb\x00\x08\x08\x08\x00", pvrByte}:        RGB8,
	{"rgba\x08\x08\x08\x08", pvrByte}:           RGBA8,
	{"bgra\x08\x08\x08\x08", pvrByte}:           BGRA8,
	{"rgba\x10\x10\x10\x10", pvrShort}:          RGBA16,
	{"rgba\x10\x10\x10\x10", pvrFloat}:          RGBA16F,
	{"r\x00\x00\x00\x20\x00\x00\x00", pvrFloat}: R32F,
	{"rgba\x20\x20\x20\x20", pvrFloat}:          RGBA32F,
}
