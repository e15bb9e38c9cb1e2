package texture

import (
	"errors"
	"fmt"

	"github.com/luagfx/luagfx/gfx/texture/internal/block"
)

// The parts of a data format descriptor that matter here: it alone describes Basis Universal.
const (
	dfdModel, dfdTransfer = 12, 14 // offsets
	dfdFirstSample        = 28
	dfdSampleSize         = 16

	dfdETC1S, dfdUASTC = 163, 166 // models
	dfdSRGB            = 2        // a transfer function
)

func (h *ktx2Header) encoding(descriptor []byte) (encoding, error) {
	if h.Format != 0 && h.Scheme != ktx2BasisLZ {
		pixels := vulkanEncoding(h.Format)
		if pixels.format == Unknown {
			return pixels, fmt.Errorf("format %d of Vulkan is not supported", h.Format)
		}
		return pixels, nil
	}
	if len(descriptor) < dfdFirstSample+dfdSampleSize {
		return encoding{}, errors.New("the format descriptor is missing")
	}
	channel := func(sample int) byte {
		if at := dfdFirstSample + sample*dfdSampleSize + 3; at < len(descriptor) {
			return descriptor[at] & 15
		}
		return 0
	}
	// With two channels, Basis Universal keeps red in the colours and green in alpha.
	const etc1sGreen, uastcRedAndGreen = 4, 5
	isSRGB := descriptor[dfdTransfer] == dfdSRGB
	pixels, greenInAlpha := plain(RGBA8), channel(1) == etc1sGreen
	switch model := descriptor[dfdModel]; {
	case model == dfdUASTC && h.Scheme != ktx2BasisLZ:
		pixels, greenInAlpha = byBlock(RGBA8, 4, 4, 16, block.UASTC(isSRGB)), channel(0) == uastcRedAndGreen
	case model != dfdETC1S || h.Scheme != ktx2BasisLZ:
		return encoding{}, fmt.Errorf("colour model %d is not supported with scheme %d (expected ETC1S with BasisLZ, or UASTC)", model, h.Scheme)
	}
	if greenInAlpha {
		pixels = pixels.through("ra01")
	}
	return pixels.withSRGB(isSRGB), nil
}

// vulkanFamilies has the uncompressed formats. Those of one layout differ in their kind of number,
// which runs in a fixed order: normalized, scaled, integer, and sRGB or floating-point.
var vulkanFamilies = []struct {
	first           uint32
	layout, numbers string
}{
	{1, "g4 r4", "U"}, {2, "a4 b4 g4 r4", "U"}, {3, "a4 r4 g4 b4", "U"}, {4, "b5 g6 r5", "U"}, {5, "r5 g6 b5", "U"},
	{6, "a1 b5 g5 r5", "U"}, {7, "a1 r5 g5 b5", "U"}, {8, "b5 g5 r5 a1", "U"},
	{9, "r8", "US--usC"}, {16, "r8 g8", "US--usC"}, {23, "r8 g8 b8", "US--usC"}, {30, "b8 g8 r8", "US--usC"},
	{37, "r8 g8 b8 a8", "US--usC"}, {44, "b8 g8 r8 a8", "US--usC"}, {51, "r8 g8 b8 a8", "US--usC"},
	{58, "b10 g10 r10 a2", "US--us"}, {64, "r10 g10 b10 a2", "US--us"},
	{70, "r16", "US--usF"}, {77, "r16 g16", "US--usF"}, {84, "r16 g16 b16", "US--usF"}, {91, "r16 g16 b16 a16", "US--usF"},
	{98, "r32", "usF"}, {101, "r32 g32", "usF"}, {104, "r32 g32 b32", "usF"}, {107, "r32 g32 b32 a32", "usF"},
	{122, "r11 g11 b10", "F"}, {124, "r16", "U"}, {126, "r32", "F"},
	{1000340000, "b4 g4 r4 a4", "U"}, {1000340001, "r4 g4 b4 a4", "U"}, {1000470000, "r5 g5 b5 a1", "U"}, {1000470001, "a8", "U"},
}

// vulkanNumbers reads those letters. C is sRGB colour.
var vulkanNumbers = map[byte]number{'U': unorm, 'C': unorm, 'S': snorm, 'u': uinteger, 's': sinteger, 'F': floating}

var vulkanEncodings = map[uint32]encoding{
	123: plain(RGB9E5F),
	131: plain(BC1).through("rgb1"), 132: srgb(BC1).through("rgb1"), 133: plain(BC1), 134: srgb(BC1),
	135: plain(BC2), 136: srgb(BC2), 137: plain(BC3), 138: srgb(BC3),
	139: plain(BC4), 140: signedBlocks(BC4), 141: plain(BC5), 142: signedBlocks(BC5),
	143: plain(BC6H), 144: signedBlocks(BC6H), 145: plain(BC7), 146: srgb(BC7),
	147: plain(ETC2), 148: srgb(ETC2), 149: plain(ETC2A1), 150: srgb(ETC2A1), 151: plain(ETC2A), 152: srgb(ETC2A),
	153: fromEAC(1, false), 154: fromEAC(1, true), 155: fromEAC(2, false), 156: fromEAC(2, true),
	1000054000: plain(PTC12A), 1000054001: plain(PTC14A), 1000054002: plain(PTC22), 1000054003: plain(PTC24),
	1000054004: srgb(PTC12A), 1000054005: srgb(PTC14A), 1000054006: srgb(PTC22), 1000054007: srgb(PTC24),
}

func vulkanEncoding(code uint32) encoding {
	const firstASTC = 157
	if size := (code - firstASTC) / 2; size < astcSizes {
		return plain(ASTC4x4 + Format(size)).withSRGB((code-firstASTC)%2 == 1)
	}
	for _, family := range vulkanFamilies {
		if i := code - family.first; i < uint32(len(family.numbers)) {
			if n, ok := vulkanNumbers[family.numbers[i]]; ok {
				return packed(family.layout, n).encoding().withSRGB(family.numbers[i] == 'C')
			}
		}
	}
	return vulkanEncodings[code]
}
