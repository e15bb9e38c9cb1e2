//go:build cgo

package opengl

import (
	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/luagfx/luagfx/gfx/texture"
)

// formatInfo is a texture format in OpenGL's terms.
type formatInfo struct {
	internal, srgb, signed uint32
	// layout and component describe uncompressed pixels in host memory.
	layout, component uint32
	// extension, unless empty, is needed below version core.
	core      int
	extension string
}

func plain(internal, layout, component uint32) formatInfo {
	return formatInfo{internal: internal, layout: layout, component: component}
}

func astc(blockSize uint32) formatInfo {
	return formatInfo{
		internal: gl.COMPRESSED_RGBA_ASTC_4x4_KHR + blockSize, srgb: gl.COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR + blockSize,
		extension: "KHR_texture_compression_astc_ldr",
	}
}

var formats = [texture.FormatCount]formatInfo{
	texture.BC1:    {internal: gl.COMPRESSED_RGBA_S3TC_DXT1_EXT, srgb: 0x8C4D, extension: "EXT_texture_compression_s3tc"},
	texture.BC2:    {internal: gl.COMPRESSED_RGBA_S3TC_DXT3_EXT, srgb: 0x8C4E, extension: "EXT_texture_compression_s3tc"},
	texture.BC3:    {internal: gl.COMPRESSED_RGBA_S3TC_DXT5_EXT, srgb: 0x8C4F, extension: "EXT_texture_compression_s3tc"},
	texture.BC4:    {internal: gl.COMPRESSED_RED_RGTC1, signed: gl.COMPRESSED_SIGNED_RED_RGTC1},
	texture.BC5:    {internal: gl.COMPRESSED_RG_RGTC2, signed: gl.COMPRESSED_SIGNED_RG_RGTC2},
	texture.BC6H:   {internal: gl.COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT_ARB, signed: gl.COMPRESSED_RGB_BPTC_SIGNED_FLOAT_ARB, core: 42, extension: "ARB_texture_compression_bptc"},
	texture.BC7:    {internal: gl.COMPRESSED_RGBA_BPTC_UNORM_ARB, srgb: gl.COMPRESSED_SRGB_ALPHA_BPTC_UNORM_ARB, core: 42, extension: "ARB_texture_compression_bptc"},
	texture.ETC1:   {internal: gl.COMPRESSED_RGB8_ETC2, srgb: gl.COMPRESSED_SRGB8_ETC2, core: 43, extension: "ARB_ES3_compatibility"},
	texture.ETC2:   {internal: gl.COMPRESSED_RGB8_ETC2, srgb: gl.COMPRESSED_SRGB8_ETC2, core: 43, extension: "ARB_ES3_compatibility"},
	texture.ETC2A:  {internal: gl.COMPRESSED_RGBA8_ETC2_EAC, srgb: gl.COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, core: 43, extension: "ARB_ES3_compatibility"},
	texture.ETC2A1: {internal: gl.COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2, srgb: gl.COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, core: 43, extension: "ARB_ES3_compatibility"},

	texture.ASTC4x4:   astc(0),
	texture.ASTC5x4:   astc(1),
	texture.ASTC5x5:   astc(2),
	texture.ASTC6x5:   astc(3),
	texture.ASTC6x6:   astc(4),
	texture.ASTC8x5:   astc(5),
	texture.ASTC8x6:   astc(6),
	texture.ASTC8x8:   astc(7),
	texture.ASTC10x5:  astc(8),
	texture.ASTC10x6:  astc(9),
	texture.ASTC10x8:  astc(10),
	texture.ASTC10x10: astc(11),
	texture.ASTC12x10: astc(12),
	texture.ASTC12x12: astc(13),

	texture.A8:      plain(gl.R8, gl.RED, gl.UNSIGNED_BYTE),
	texture.R8:      plain(gl.R8, gl.RED, gl.UNSIGNED_BYTE),
	texture.R8I:     plain(gl.R8I, gl.RED_INTEGER, gl.BYTE),
	texture.R8U:     plain(gl.R8UI, gl.RED_INTEGER, gl.UNSIGNED_BYTE),
	texture.R8S:     plain(gl.R8_SNORM, gl.RED, gl.BYTE),
	texture.R16:     plain(gl.R16, gl.RED, gl.UNSIGNED_SHORT),
	texture.R16I:    plain(gl.R16I, gl.RED_INTEGER, gl.SHORT),
	texture.R16U:    plain(gl.R16UI, gl.RED_INTEGER, gl.UNSIGNED_SHORT),
	texture.R16F:    plain(gl.R16F, gl.RED, gl.HALF_FLOAT),
	texture.R16S:    plain(gl.R16_SNORM, gl.RED, gl.SHORT),
	texture.R32I:    plain(gl.R32I, gl.RED_INTEGER, gl.INT),
	texture.R32U:    plain(gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT),
	texture.R32F:    plain(gl.R32F, gl.RED, gl.FLOAT),
	texture.RG8:     plain(gl.RG8, gl.RG, gl.UNSIGNED_BYTE),
	texture.RG8I:    plain(gl.RG8I, gl.RG_INTEGER, gl.BYTE),
	texture.RG8U:    plain(gl.RG8UI, gl.RG_INTEGER, gl.UNSIGNED_BYTE),
	texture.RG8S:    plain(gl.RG8_SNORM, gl.RG, gl.BYTE),
	texture.RG16:    plain(gl.RG16, gl.RG, gl.UNSIGNED_SHORT),
	texture.RG16I:   plain(gl.RG16I, gl.RG_INTEGER, gl.SHORT),
	texture.RG16U:   plain(gl.RG16UI, gl.RG_INTEGER, gl.UNSIGNED_SHORT),
	texture.RG16F:   plain(gl.RG16F, gl.RG, gl.HALF_FLOAT),
	texture.RG16S:   plain(gl.RG16_SNORM, gl.RG, gl.SHORT),
	texture.RG32I:   plain(gl.RG32I, gl.RG_INTEGER, gl.INT),
	texture.RG32U:   plain(gl.RG32UI, gl.RG_INTEGER, gl.UNSIGNED_INT),
	texture.RG32F:   plain(gl.RG32F, gl.RG, gl.FLOAT),
	texture.RGB8:    {internal: gl.RGB8, layout: gl.RGB, component: gl.UNSIGNED_BYTE, srgb: gl.SRGB8},
	texture.RGB8I:   plain(gl.RGB8I, gl.RGB_INTEGER, gl.BYTE),
	texture.RGB8U:   plain(gl.RGB8UI, gl.RGB_INTEGER, gl.UNSIGNED_BYTE),
	texture.RGB8S:   plain(gl.RGB8_SNORM, gl.RGB, gl.BYTE),
	texture.RGBA8:   {internal: gl.RGBA8, layout: gl.RGBA, component: gl.UNSIGNED_BYTE, srgb: gl.SRGB8_ALPHA8},
	texture.RGBA8I:  plain(gl.RGBA8I, gl.RGBA_INTEGER, gl.BYTE),
	texture.RGBA8U:  plain(gl.RGBA8UI, gl.RGBA_INTEGER, gl.UNSIGNED_BYTE),
	texture.RGBA8S:  plain(gl.RGBA8_SNORM, gl.RGBA, gl.BYTE),
	texture.RGBA16:  plain(gl.RGBA16, gl.RGBA, gl.UNSIGNED_SHORT),
	texture.RGBA16I: plain(gl.RGBA16I, gl.RGBA_INTEGER, gl.SHORT),
	texture.RGBA16U: plain(gl.RGBA16UI, gl.RGBA_INTEGER, gl.UNSIGNED_SHORT),
	texture.RGBA16F: plain(gl.RGBA16F, gl.RGBA, gl.HALF_FLOAT),
	texture.RGBA16S: plain(gl.RGBA16_SNORM, gl.RGBA, gl.SHORT),
	texture.RGBA32I: plain(gl.RGBA32I, gl.RGBA_INTEGER, gl.INT),
	texture.RGBA32U: plain(gl.RGBA32UI, gl.RGBA_INTEGER, gl.UNSIGNED_INT),
	texture.RGBA32F: plain(gl.RGBA32F, gl.RGBA, gl.FLOAT),
	texture.BGRA8:   {internal: gl.RGBA8, layout: gl.BGRA, component: gl.UNSIGNED_BYTE, srgb: gl.SRGB8_ALPHA8},

	// In the packed formats the channel named first has the lowest bits.
	texture.RGB9E5F:  plain(gl.RGB9_E5, gl.RGB, gl.UNSIGNED_INT_5_9_9_9_REV),
	texture.B5G6R5:   {internal: gl.RGB565, layout: gl.RGB, component: gl.UNSIGNED_SHORT_5_6_5, core: 41, extension: "ARB_ES2_compatibility"},
	texture.R5G6B5:   {internal: gl.RGB565, layout: gl.RGB, component: gl.UNSIGNED_SHORT_5_6_5_REV, core: 41, extension: "ARB_ES2_compatibility"},
	texture.BGRA4:    plain(gl.RGBA4, gl.BGRA, gl.UNSIGNED_SHORT_4_4_4_4_REV),
	texture.RGBA4:    plain(gl.RGBA4, gl.RGBA, gl.UNSIGNED_SHORT_4_4_4_4_REV),
	texture.BGR5A1:   plain(gl.RGB5_A1, gl.BGRA, gl.UNSIGNED_SHORT_1_5_5_5_REV),
	texture.RGB5A1:   plain(gl.RGB5_A1, gl.RGBA, gl.UNSIGNED_SHORT_1_5_5_5_REV),
	texture.RGB10A2:  plain(gl.RGB10_A2, gl.RGBA, gl.UNSIGNED_INT_2_10_10_10_REV),
	texture.RG11B10F: plain(gl.R11F_G11F_B10F, gl.RGB, gl.UNSIGNED_INT_10F_11F_11F_REV),

	texture.D16:   plain(gl.DEPTH_COMPONENT16, gl.DEPTH_COMPONENT, gl.UNSIGNED_SHORT),
	texture.D24:   plain(gl.DEPTH_COMPONENT24, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT),
	texture.D24S8: plain(gl.DEPTH24_STENCIL8, gl.DEPTH_STENCIL, gl.UNSIGNED_INT_24_8),
	texture.D32:   plain(gl.DEPTH_COMPONENT32, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT),
	texture.D16F:  plain(gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT, gl.FLOAT),
	texture.D24F:  plain(gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT, gl.FLOAT),
	texture.D32F:  plain(gl.DEPTH_COMPONENT32F, gl.DEPTH_COMPONENT, gl.FLOAT),
	texture.D0S8:  {internal: gl.STENCIL_INDEX8, layout: gl.STENCIL_INDEX, component: gl.UNSIGNED_BYTE, core: 44, extension: "ARB_texture_stencil8"},
}
