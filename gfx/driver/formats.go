package driver

import (
	"iter"
	"strings"

	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/internal/names"
)

// FormatCaps is the set of uses that a texture format has.
type FormatCaps uint16

// The uses of a format. Nothing is ever emulated.
const (
	Format2D FormatCaps = 1 << iota
	Format2DSRGB
	Format3D
	Format3DSRGB
	FormatCube
	FormatCubeSRGB
	FormatVertex
	FormatImageRead
	FormatImageWrite
	FormatFrameBuffer
	FormatFrameBufferMSAA
	FormatMSAA
	FormatMipGeneration
)

var formatCapNames = names.List(strings.Fields(`2D 2D_SRGB 3D 3D_SRGB CUBE CUBE_SRGB VERTEX IMAGE_READ IMAGE_WRITE
	FRAMEBUFFER FRAMEBUFFER_MSAA MSAA MIP_AUTOGEN`))

// All yields bgfx's name for every use, and whether c has it.
func (c FormatCaps) All() iter.Seq2[string, bool] { return formatCapNames.Bits(uint32(c)) }

func (c FormatCaps) String() string { return formatCapNames.Join(uint32(c)) }

// PossibleUses returns the most that any device can do with a
// format. Drivers report a part of it.
func PossibleUses(format texture.Format) FormatCaps {
	const flat, target = Format2D | FormatCube, FormatFrameBuffer | FormatFrameBufferMSAA | FormatMSAA
	var uses FormatCaps
	switch {
	case !format.Valid() || format == texture.R1 || format >= texture.PTC12 && format <= texture.ATCI:
		return 0
	case format == texture.BC6H || format == texture.BC7 || format == texture.A8 || format == texture.RGB9E5F:
		uses = flat | Format3D
	case format.IsCompressed():
		uses = flat
	case format.IsDepth():
		uses = flat | target
	case format.IsInteger():
		uses = flat | Format3D | target
	default:
		uses = flat | Format3D | target | FormatMipGeneration
	}
	switch format {
	case texture.BC4, texture.BC5, texture.BC6H:
	case texture.RGB8, texture.RGBA8, texture.BGRA8:
		uses |= Format2DSRGB | Format3DSRGB | FormatCubeSRGB
	default:
		if format.IsCompressed() {
			uses |= (uses & (flat | Format3D)) << 1 // each sRGB use follows its plain one
		}
	}
	threeChannels := format >= texture.RGB8 && format <= texture.RGB8S
	if format >= texture.R8 && format <= texture.BGRA8 && !threeChannels || format == texture.RGB10A2 || format == texture.RG11B10F {
		uses |= FormatImageRead | FormatImageWrite | FormatVertex
	}
	return uses
}
