package texture

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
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
	var h pvrHeader
	if _, err := binary.Decode(file, binary.LittleEndian, &h); err != nil {
		return nil, shortHeader(file, pvrHeaderSize)
	}
	pixels, err := h.encoding()
	if err != nil {
		return nil, err
	}
	if int64(h.ExtraBytes) > int64(len(file)-pvrHeaderSize) {
		return nil, fmt.Errorf("the file is cut short inside its %d bytes of metadata", h.ExtraBytes)
	}
	s, err := dimensions{h.Width, h.Height, h.Depth, h.Layers, h.Faces, h.Mips}.stored(pixels.withSRGB(h.ColourSpace == pvrSRGB))
	if err != nil {
		return nil, err
	}
	offset := pvrHeaderSize + int(h.ExtraBytes)
	if err := s.fits(len(file) - offset); err != nil {
		return nil, err
	}
	for mip := range s.Mips {
		offset = s.placeLevel(mip, offset)
	}
	return s.image(file, true), nil
}

// encoding reads a field that is either a small number, or up to four channel letters and their widths.
func (h *pvrHeader) encoding() (encoding, error) {
	n := floating
	if h.ChannelType < 12 { // bytes, shorts and integers have four types each
		n = number(h.ChannelType % 4)
	}
	if code := binary.LittleEndian.Uint64(h.Format[:]); code>>32 == 0 {
		const signedFloat = 12
		pixels := pvrCompressed(uint32(code), n == snorm || n == sinteger || h.ChannelType == signedFloat)
		if pixels.format == Unknown {
			return pixels, fmt.Errorf("compressed format %d is not supported", code)
		}
		return pixels, nil
	}
	letters, widths, total := strings.TrimRight(string(h.Format[:4]), "\x00"), []int{}, 0
	for _, width := range h.Format[4:][:len(letters)] {
		widths, total = append(widths, int(width)), total+int(width)
	}
	if slices.ContainsFunc(widths, func(width int) bool { return width%8 != 0 }) { // one number, named from its top
		letters = reversed(letters)
		slices.Reverse(widths)
	}
	pixels := channelsOf(letters, widths, n).encoding()
	if pixels.format == Unknown || total == 0 || total%8 != 0 || strings.Trim(letters, "rgbalix") != "" || h.ChannelType > 13 {
		return pixels, fmt.Errorf("channels %q of %d bits and type %d are not supported", h.Format[:4], h.Format[4:], h.ChannelType)
	}
	return pixels, nil
}

func pvrCompressed(code uint32, signed bool) encoding {
	const firstEAC, firstASTC = 25, 27
	switch {
	case code-firstEAC < 2:
		return fromEAC(int(code-firstEAC)+1, signed)
	case code-firstASTC < astcSizes:
		return plain(ASTC4x4 + Format(code-firstASTC))
	}
	format := pvrFormats[code]
	return encoding{format: format, signed: signed && format >= BC4 && format <= BC6H}
}

var pvrFormats = map[uint32]Format{
	0: PTC12, 1: PTC12A, 2: PTC14, 3: PTC14A, 4: PTC22, 5: PTC24, 6: ETC1,
	7: BC1, 8: BC2, 9: BC2, 10: BC3, 11: BC3, 12: BC4, 13: BC5, 14: BC6H, 15: BC7, 19: RGB9E5F, 22: ETC2, 23: ETC2A, 24: ETC2A1,
}
