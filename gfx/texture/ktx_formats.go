package texture

import (
	"cmp"
	"slices"
)

// This file reads OpenGL's names for pixels. A format and a type say how they are stored, and an
// internal format how the device should keep them.

const (
	glRed          = 0x1903
	glRedGreen     = 0x8227
	glUnsignedByte = 0x1401

	astcSizes = uint32(ASTC12x12 - ASTC4x4 + 1) // which every container lists in the order of Format
)

// encodings returns the ways to read the pixels, the likeliest first. Format and type have the last
// word, but bgfx leaves them zero and other writers fill in the wrong ones.
func (h *ktxHeader) encodings() (found []encoding) {
	internal := glInternalEncoding(h.Internal)
	if internal.format == BC4 || internal.format == BC5 {
		// bgfx names its BC4 and BC5 as LATC, but gives them no base format of luminance.
		if h.Base == h.Internal || h.Base == glRed || h.Base == glRedGreen {
			internal.swizzle = ""
		}
	}
	if !internal.format.IsCompressed() && internal.converter == nil {
		found = append(found, h.storedEncoding(internal))
	}
	return slices.DeleteFunc(append(found, internal), func(e encoding) bool { return e.format == Unknown })
}

func (h *ktxHeader) storedEncoding(internal encoding) encoding {
	letters, integer := glLetters[h.Format], h.Format >= 0x8D94 && h.Format <= 0x8D9D || h.Format == 0x8228
	if grey := glGreyLetters(h.Internal); grey != "" && (letters == "" || len(grey) == len(letters)) {
		letters = grey
	}
	letters = cmp.Or(letters, glLetters[h.Internal])
	kind, known := glTypes[h.Type]
	if h.Type == 0 && internal.format == Unknown {
		kind, known = glTypes[glUnsignedByte]
	}
	if !known || letters == "" || len(kind.widths) > 1 && len(kind.widths) != len(letters) {
		return encoding{}
	}
	if integer && kind.number <= snorm {
		kind.number += uinteger
	}
	if kind.fromTop {
		letters = reversed(letters)
	}
	c := channelsOf(letters, slices.Repeat(kind.widths, len(letters)), kind.number)
	if kept := formatChannels[internal.format]; kept.size == c.size && kept.width() == c.width() {
		c.number = kept.number // writers call half floats shorts, and leave out that integers are such
	}
	pixels := c.encoding().withSRGB(internal.srgb || h.Internal >= 0x8C40 && h.Internal <= 0x8C47)
	if len(letters) == 4 && (formatChannels[internal.format].count() == 3 || h.Base == 0x1907) {
		return pixels.through("rgb1")
	}
	return pixels
}

func reversed(letters string) string {
	backwards := []byte(letters)
	slices.Reverse(backwards)
	return string(backwards)
}

// glLetters has the formats, which also serve as internal formats without a size.
var glLetters = map[uint32]string{
	glRed: "r", 0x1904: "g", 0x1905: "b", 0x1906: "a", 0x1907: "rgb", 0x1908: "rgba", 0x1909: "l", 0x190A: "la", 0x1902: "r",
	glRedGreen: "rg", 0x80E0: "bgr", 0x80E1: "bgra", 0x8000: "abgr", 0x8049: "i", 0x8C40: "rgb", 0x8C42: "rgba", 0x8C44: "la", 0x8C46: "l",
	0x8D94: "r", 0x8228: "rg", 0x8D97: "a", 0x8D98: "rgb", 0x8D99: "rgba", 0x8D9A: "bgr", 0x8D9B: "bgra", 0x8D9C: "l", 0x8D9D: "la",
}

// glGreyLetters names the channels of the internal formats of alpha, luminance and intensity.
func glGreyLetters(internal uint32) string {
	for _, family := range []struct {
		letters     string
		first, last uint32
		others      []uint32 // floating-point, signed and sRGB
	}{
		{"a", 0x803B, 0x803E, []uint32{0x1906, 0x8816, 0x881C, 0x9014, 0x9018}},
		{"l", 0x803F, 0x8042, []uint32{0x1909, 0x8818, 0x881E, 0x9015, 0x9019, 0x8C47}},
		{"la", 0x8043, 0x8048, []uint32{0x190A, 0x8819, 0x881F, 0x9016, 0x901A, 0x8C45}},
		{"i", 0x8049, 0x804D, []uint32{0x8817, 0x881D, 0x9017, 0x901B}},
	} {
		if internal >= family.first && internal <= family.last || slices.Contains(family.others, internal) {
			return family.letters
		}
	}
	return ""
}

// glTypes gives the widths of a type's channels from the lowest bits up: one width, if all are alike.
var glTypes = map[uint32]struct {
	widths  []int
	number  number
	fromTop bool // the format's first channel has the highest bits
}{
	0x1400: {[]int{8}, snorm, false}, glUnsignedByte: {[]int{8}, unorm, false},
	0x1402: {[]int{16}, snorm, false}, 0x1403: {[]int{16}, unorm, false},
	0x1404: {[]int{32}, snorm, false}, 0x1405: {[]int{32}, unorm, false},
	0x140B: {[]int{16}, floating, false}, 0x8D61: {[]int{16}, floating, false}, 0x1406: {[]int{32}, floating, false},
	0x8032: {[]int{2, 3, 3}, unorm, true}, 0x8362: {[]int{3, 3, 2}, unorm, false},
	0x8363: {[]int{5, 6, 5}, unorm, true}, 0x8364: {[]int{5, 6, 5}, unorm, false},
	0x8033: {[]int{4, 4, 4, 4}, unorm, true}, 0x8365: {[]int{4, 4, 4, 4}, unorm, false},
	0x8034: {[]int{1, 5, 5, 5}, unorm, true}, 0x8366: {[]int{5, 5, 5, 1}, unorm, false},
	0x8035: {[]int{8, 8, 8, 8}, unorm, true}, 0x8367: {[]int{8, 8, 8, 8}, unorm, false},
	0x8036: {[]int{2, 10, 10, 10}, unorm, true}, 0x8368: {[]int{10, 10, 10, 2}, unorm, false},
	0x8C3B: {[]int{11, 11, 10}, floating, false},
}

func glInternalEncoding(internal uint32) encoding {
	const firstLinear, firstSRGB = 0x93B0, 0x93D0
	switch {
	case internal-firstLinear < astcSizes:
		return plain(ASTC4x4 + Format(internal-firstLinear))
	case internal-firstSRGB < astcSizes:
		return srgb(ASTC4x4 + Format(internal-firstSRGB))
	}
	return glEncodings[internal]
}

var glEncodings = map[uint32]encoding{
	0x803C: plain(A8), 0x93A1: plain(BGRA8), 0x8FBD: srgb(R8), 0x8FBE: srgb(RG8),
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

	0x83F0: plain(BC1).through("rgb1"), 0x83F1: plain(BC1), 0x83F2: plain(BC2), 0x83F3: plain(BC3),
	0x8C4C: srgb(BC1).through("rgb1"), 0x8C4D: srgb(BC1), 0x8C4E: srgb(BC2), 0x8C4F: srgb(BC3),
	0x8DBB: plain(BC4), 0x8DBC: signedBlocks(BC4), 0x8DBD: plain(BC5), 0x8DBE: signedBlocks(BC5),
	// LATC and 3Dc, whose blocks are those of RGTC.
	0x8C70: plain(BC4).through("rrr1"), 0x8C71: signedBlocks(BC4).through("rrr1"),
	0x8C72: plain(BC5).through("rrrg"), 0x8C73: signedBlocks(BC5).through("rrrg"), 0x8837: plain(BC5).through("rrrg"),
	0x87F9: plain(BC4), 0x87FA: plain(BC5),
	0x9270: fromEAC(1, false), 0x9271: fromEAC(1, true), 0x9272: fromEAC(2, false), 0x9273: fromEAC(2, true),
	0x8E8C: plain(BC7), 0x8E8D: srgb(BC7), 0x8E8E: signedBlocks(BC6H), 0x8E8F: plain(BC6H),
	0x8D64: plain(ETC1), 0x9274: plain(ETC2), 0x9275: srgb(ETC2),
	0x9276: plain(ETC2A1), 0x9277: srgb(ETC2A1), 0x9278: plain(ETC2A), 0x9279: srgb(ETC2A),
	0x8C00: plain(PTC14), 0x8C01: plain(PTC12), 0x8C02: plain(PTC14A), 0x8C03: plain(PTC12A),
	0x8A54: srgb(PTC12), 0x8A55: srgb(PTC14), 0x8A56: srgb(PTC12A), 0x8A57: srgb(PTC14A),
	0x9137: plain(PTC22), 0x9138: plain(PTC24),
	0x8C92: plain(ATC), 0x8C93: plain(ATCE), 0x87EE: plain(ATCI),
}
