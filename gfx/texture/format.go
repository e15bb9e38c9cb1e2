package texture

import (
	"fmt"
	"iter"
	"strings"
)

// Format is a pixel format. The zero value is Unknown.
type Format uint8

// The formats, in bgfx's names. No suffix means unsigned normalized; S is signed
// normalized, I and U are integer, F is float.
const (
	Unknown Format = iota
	BC1
	BC2
	BC3
	BC4
	BC5
	BC6H
	BC7
	ETC1
	ETC2
	ETC2A
	ETC2A1
	PTC12
	PTC14
	PTC12A
	PTC14A
	PTC22
	PTC24
	ATC
	ATCE
	ATCI
	ASTC4x4
	ASTC5x4
	ASTC5x5
	ASTC6x5
	ASTC6x6
	ASTC8x5
	ASTC8x6
	ASTC8x8
	ASTC10x5
	ASTC10x6
	ASTC10x8
	ASTC10x10
	ASTC12x10
	ASTC12x12
	R1
	A8
	R8
	R8I
	R8U
	R8S
	R16
	R16I
	R16U
	R16F
	R16S
	R32I
	R32U
	R32F
	RG8
	RG8I
	RG8U
	RG8S
	RG16
	RG16I
	RG16U
	RG16F
	RG16S
	RG32I
	RG32U
	RG32F
	RGB8
	RGB8I
	RGB8U
	RGB8S
	RGBA8
	RGBA8I
	RGBA8U
	RGBA8S
	RGBA16
	RGBA16I
	RGBA16U
	RGBA16F
	RGBA16S
	RGBA32I
	RGBA32U
	RGBA32F
	BGRA8
	RGB9E5F
	B5G6R5
	R5G6B5
	BGRA4
	RGBA4
	BGR5A1
	RGB5A1
	RGB10A2
	RG11B10F
	UnknownDepth
	D16
	D24
	D24S8
	D32
	D16F
	D24F
	D32F
	D0S8

	// FormatCount is one more than the highest Format, for tables indexed by format.
	FormatCount = int(iota)
)

type class uint8

const (
	placeholder class = iota
	normalized
	float
	signed
	unsigned
	compressed
	pvrtc // compressed, and never smaller than 2x2 blocks
	depth
	depthStencil
	stencil
)

// D24, D16F and D24F are sized as OpenGL transfers them: one 32-bit word each.
var formats = [FormatCount]struct {
	name                                string
	blockWidth, blockHeight, blockBytes int
	class                               class
}{
	Unknown:      {"UNKNOWN", 1, 1, 0, placeholder},
	BC1:          {"BC1", 4, 4, 8, compressed},
	BC2:          {"BC2", 4, 4, 16, compressed},
	BC3:          {"BC3", 4, 4, 16, compressed},
	BC4:          {"BC4", 4, 4, 8, compressed},
	BC5:          {"BC5", 4, 4, 16, compressed},
	BC6H:         {"BC6H", 4, 4, 16, compressed},
	BC7:          {"BC7", 4, 4, 16, compressed},
	ETC1:         {"ETC1", 4, 4, 8, compressed},
	ETC2:         {"ETC2", 4, 4, 8, compressed},
	ETC2A:        {"ETC2A", 4, 4, 16, compressed},
	ETC2A1:       {"ETC2A1", 4, 4, 8, compressed},
	PTC12:        {"PTC12", 8, 4, 8, pvrtc},
	PTC14:        {"PTC14", 4, 4, 8, pvrtc},
	PTC12A:       {"PTC12A", 8, 4, 8, pvrtc},
	PTC14A:       {"PTC14A", 4, 4, 8, pvrtc},
	PTC22:        {"PTC22", 8, 4, 8, pvrtc},
	PTC24:        {"PTC24", 4, 4, 8, pvrtc},
	ATC:          {"ATC", 4, 4, 8, compressed},
	ATCE:         {"ATCE", 4, 4, 16, compressed},
	ATCI:         {"ATCI", 4, 4, 16, compressed},
	ASTC4x4:      {"ASTC4X4", 4, 4, 16, compressed},
	ASTC5x4:      {"ASTC5x4", 5, 4, 16, compressed},
	ASTC5x5:      {"ASTC5x5", 5, 5, 16, compressed},
	ASTC6x5:      {"ASTC6x5", 6, 5, 16, compressed},
	ASTC6x6:      {"ASTC6x6", 6, 6, 16, compressed},
	ASTC8x5:      {"ASTC8x5", 8, 5, 16, compressed},
	ASTC8x6:      {"ASTC8x6", 8, 6, 16, compressed},
	ASTC8x8:      {"ASTC8x8", 8, 8, 16, compressed},
	ASTC10x5:     {"ASTC10x5", 10, 5, 16, compressed},
	ASTC10x6:     {"ASTC10x6", 10, 6, 16, compressed},
	ASTC10x8:     {"ASTC10x8", 10, 8, 16, compressed},
	ASTC10x10:    {"ASTC10x10", 10, 10, 16, compressed},
	ASTC12x10:    {"ASTC12x10", 12, 10, 16, compressed},
	ASTC12x12:    {"ASTC12x12", 12, 12, 16, compressed},
	R1:           {"R1", 8, 1, 1, normalized},
	A8:           {"A8", 1, 1, 1, normalized},
	R8:           {"R8", 1, 1, 1, normalized},
	R8I:          {"R8I", 1, 1, 1, signed},
	R8U:          {"R8U", 1, 1, 1, unsigned},
	R8S:          {"R8S", 1, 1, 1, normalized},
	R16:          {"R16", 1, 1, 2, normalized},
	R16I:         {"R16I", 1, 1, 2, signed},
	R16U:         {"R16U", 1, 1, 2, unsigned},
	R16F:         {"R16F", 1, 1, 2, float},
	R16S:         {"R16S", 1, 1, 2, normalized},
	R32I:         {"R32I", 1, 1, 4, signed},
	R32U:         {"R32U", 1, 1, 4, unsigned},
	R32F:         {"R32F", 1, 1, 4, float},
	RG8:          {"RG8", 1, 1, 2, normalized},
	RG8I:         {"RG8I", 1, 1, 2, signed},
	RG8U:         {"RG8U", 1, 1, 2, unsigned},
	RG8S:         {"RG8S", 1, 1, 2, normalized},
	RG16:         {"RG16", 1, 1, 4, normalized},
	RG16I:        {"RG16I", 1, 1, 4, signed},
	RG16U:        {"RG16U", 1, 1, 4, unsigned},
	RG16F:        {"RG16F", 1, 1, 4, float},
	RG16S:        {"RG16S", 1, 1, 4, normalized},
	RG32I:        {"RG32I", 1, 1, 8, signed},
	RG32U:        {"RG32U", 1, 1, 8, unsigned},
	RG32F:        {"RG32F", 1, 1, 8, float},
	RGB8:         {"RGB8", 1, 1, 3, normalized},
	RGB8I:        {"RGB8I", 1, 1, 3, signed},
	RGB8U:        {"RGB8U", 1, 1, 3, unsigned},
	RGB8S:        {"RGB8S", 1, 1, 3, normalized},
	RGBA8:        {"RGBA8", 1, 1, 4, normalized},
	RGBA8I:       {"RGBA8I", 1, 1, 4, signed},
	RGBA8U:       {"RGBA8U", 1, 1, 4, unsigned},
	RGBA8S:       {"RGBA8S", 1, 1, 4, normalized},
	RGBA16:       {"RGBA16", 1, 1, 8, normalized},
	RGBA16I:      {"RGBA16I", 1, 1, 8, signed},
	RGBA16U:      {"RGBA16U", 1, 1, 8, unsigned},
	RGBA16F:      {"RGBA16F", 1, 1, 8, float},
	RGBA16S:      {"RGBA16S", 1, 1, 8, normalized},
	RGBA32I:      {"RGBA32I", 1, 1, 16, signed},
	RGBA32U:      {"RGBA32U", 1, 1, 16, unsigned},
	RGBA32F:      {"RGBA32F", 1, 1, 16, float},
	BGRA8:        {"BGRA8", 1, 1, 4, normalized},
	RGB9E5F:      {"RGB9E5F", 1, 1, 4, float},
	B5G6R5:       {"B5G6R5", 1, 1, 2, normalized},
	R5G6B5:       {"R5G6B5", 1, 1, 2, normalized},
	BGRA4:        {"BGRA4", 1, 1, 2, normalized},
	RGBA4:        {"RGBA4", 1, 1, 2, normalized},
	BGR5A1:       {"BGR5A1", 1, 1, 2, normalized},
	RGB5A1:       {"RGB5A1", 1, 1, 2, normalized},
	RGB10A2:      {"RGB10A2", 1, 1, 4, normalized},
	RG11B10F:     {"RG11B10F", 1, 1, 4, float},
	UnknownDepth: {"UNKNOWNDEPTH", 1, 1, 0, placeholder},
	D16:          {"D16", 1, 1, 2, depth},
	D24:          {"D24", 1, 1, 4, depth},
	D24S8:        {"D24S8", 1, 1, 4, depthStencil},
	D32:          {"D32", 1, 1, 4, depth},
	D16F:         {"D16F", 1, 1, 4, depth},
	D24F:         {"D24F", 1, 1, 4, depth},
	D32F:         {"D32F", 1, 1, 4, depth},
	D0S8:         {"D0S8", 1, 1, 1, stencil},
}

// Formats yields every format, the two placeholders included.
func Formats() iter.Seq[Format] {
	return func(yield func(Format) bool) {
		for f := range Format(FormatCount) {
			if !yield(f) {
				return
			}
		}
	}
}

// ParseFormat returns the format with the given name, such as "RGBA8" or "BC1".
func ParseFormat(name string) (Format, error) {
	if name == "ASTC4x4" { // bgfx spells this one alone with a capital X
		return ASTC4x4, nil
	}
	for f := range Formats() {
		if f.String() == name {
			return f, nil
		}
	}
	for f := range Formats() {
		if strings.EqualFold(f.String(), name) {
			return Unknown, fmt.Errorf("unknown texture format %q (did you mean %q?)", name, f)
		}
	}
	return Unknown, fmt.Errorf("unknown texture format %.40q (expected a name such as RGBA8, RGBA16F, R32F, BC1 or D24S8)", name)
}

// known maps values outside the table to Unknown, so that no method can index past it.
func (f Format) known() Format {
	if int(f) >= FormatCount {
		return Unknown
	}
	return f
}

func (f Format) class() class { return formats[f.known()].class }

// String returns the name that ParseFormat reads.
func (f Format) String() string { return formats[f.known()].name }

// Valid reports whether a texture can have this format: it is not a placeholder.
func (f Format) Valid() bool { return f.class() != placeholder }

// IsCompressed reports whether pixels are stored in compressed blocks.
func (f Format) IsCompressed() bool { return f.class() == compressed || f.class() == pvrtc }

// IsDepth reports whether the format belongs on a depth or stencil attachment.
func (f Format) IsDepth() bool { return f.HasDepth() || f.HasStencil() }

// HasDepth reports whether the format has depth bits.
func (f Format) HasDepth() bool { return f.class() == depth || f.class() == depthStencil }

// HasStencil reports whether the format has stencil bits.
func (f Format) HasStencil() bool { return f.class() == stencil || f.class() == depthStencil }

// IsInteger reports whether shaders read the format as integers, signed or not.
func (f Format) IsInteger() bool { return f.class() == signed || f.class() == unsigned }

// IsUnsigned reports whether shaders read the format as unsigned integers.
func (f Format) IsUnsigned() bool { return f.class() == unsigned }

// IsFloat reports whether the format is an uncompressed floating-point colour.
func (f Format) IsFloat() bool { return f.class() == float }

// Block returns the size, in pixels and bytes, of the format's smallest unit of storage.
func (f Format) Block() (width, height, bytes int) {
	info := &formats[f.known()]
	return info.blockWidth, info.blockHeight, info.blockBytes
}

// BitsPerPixel returns the mean size of a pixel, rounded up.
func (f Format) BitsPerPixel() int {
	width, height, bytes := f.Block()
	return ceilDiv(8*bytes, width*height)
}

// RowSize returns the bytes in one tightly packed row of blocks.
func (f Format) RowSize(width int) int {
	blockWidth, _, bytes := f.Block()
	return f.blocks(width, blockWidth) * bytes
}

// Rows returns the number of rows of blocks in an image of the given height.
func (f Format) Rows(height int) int {
	_, blockHeight, _ := f.Block()
	return f.blocks(height, blockHeight)
}

// LevelSize returns the bytes in one tightly packed mip level of one face.
// The dimensions must be those of a Shape that passes Validate.
func (f Format) LevelSize(width, height, depth int) int {
	return f.RowSize(width) * f.Rows(height) * depth
}

func (f Format) blocks(pixels, pixelsPerBlock int) int {
	count := ceilDiv(pixels, pixelsPerBlock)
	if f.class() == pvrtc {
		return max(count, 2)
	}
	return count
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
