package gfx

import "github.com/luagfx/luagfx/gfx/texture"

// PossibleUses returns the most that a desktop OpenGL device can do with a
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
