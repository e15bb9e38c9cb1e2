package gfx

import (
	"iter"
	"strings"

	"github.com/luagfx/luagfx/gfx/texture"
)

// Fixed sizes.
const (
	MaxViews       = 256
	MaxStages      = 16
	MaxStreams     = 4
	MaxAttachments = 8
	PaletteSize    = 16
	// MaxBufferSize is the size of the largest buffer, in bytes.
	MaxBufferSize = 1 << 30
	// MaxUniformCount is the length of the longest uniform array.
	MaxUniformCount = 4096
	// IndirectStride is the size of one indirect command, in bytes.
	IndirectStride = 32

	maxEncoders     = 8
	maxDraws        = 1 << 21
	maxMatrices     = 1 << 22
	maxBlits        = 1 << 16
	maxChanges      = 1 << 21
	maxUniformWords = 1 << 26
	// maxListed bounds a frame's uniform writes, and its bindings.
	maxListed     = 1 << 24
	maxCoordinate = 1<<16 - 1
)

// Caps is what the device can do. Its conventions are always OpenGL's: depth
// from −1 to 1, and the first row of a rendered texture at the bottom.
type Caps struct {
	// Renderer is "OPENGL". The noop driver says so too: scripts choose their shaders by it,
	// and it takes the same ones.
	Renderer string
	// Device describes the device and its driver, for people.
	Device string
	// VendorID and DeviceID are PCI ids, 0 when unknown.
	VendorID, DeviceID int
	Features           Features
	Formats            [texture.FormatCount]FormatCaps
	Limits             Limits
}

// Known values of Caps.VendorID.
const (
	VendorSoftware = 0x0001
	VendorAMD      = 0x1002
	VendorApple    = 0x106b
	VendorNVIDIA   = 0x10de
	VendorIntel    = 0x8086
)

// VendorName returns bgfx's name for the vendor, or "" if it has none.
func (c *Caps) VendorName() string {
	return map[int]string{
		VendorSoftware: "SOFTWARE_RASTERIZER", VendorAMD: "AMD", VendorNVIDIA: "NVIDIA", VendorIntel: "INTEL",
	}[c.VendorID]
}

// Features is a set of optional abilities.
type Features uint32

// The features.
const (
	FeatureAlphaToCoverage Features = 1 << iota
	FeatureBlendIndependent
	FeatureCompute
	FeatureConservativeRaster
	FeatureDrawIndirect
	FeatureDrawIndirectCount
	FeatureFragmentDepth
	FeatureFragmentOrdering
	FeatureGraphicsDebugger
	FeatureHDR10
	FeatureHiDPI
	FeatureImageReadWrite
	FeatureIndex32
	FeatureInstancing
	FeatureOcclusionQuery
	FeaturePrimitiveID
	FeatureMultithreaded
	FeatureSwapChain
	FeatureTexture2DArray
	FeatureTexture3D
	FeatureTextureBlit
	FeatureTextureCompareAll
	FeatureTextureCompareLessEqual
	FeatureTextureCubeArray
	FeatureTextureDirectAccess
	FeatureTextureReadBack
	FeatureVertexHalf
	FeatureVertexUint10
	FeatureVertexID
	FeatureViewportLayerArray

	// BaseFeatures are those that every driver has.
	BaseFeatures = FeatureAlphaToCoverage | FeatureFragmentDepth | FeatureIndex32 | FeatureInstancing |
		FeatureOcclusionQuery | FeaturePrimitiveID | FeatureMultithreaded | FeatureSwapChain |
		FeatureTexture2DArray | FeatureTexture3D | FeatureTextureBlit | FeatureTextureCompareAll |
		FeatureTextureCompareLessEqual | FeatureTextureReadBack | FeatureVertexHalf | FeatureVertexUint10 | FeatureVertexID
)

var featureNames = names(strings.Fields(`ALPHA_TO_COVERAGE BLEND_INDEPENDENT COMPUTE CONSERVATIVE_RASTER
	DRAW_INDIRECT DRAW_INDIRECT_COUNT FRAGMENT_DEPTH FRAGMENT_ORDERING GRAPHICS_DEBUGGER HDR10 HIDPI IMAGE_RW
	INDEX32 INSTANCING OCCLUSION_QUERY PRIMITIVE_ID RENDERER_MULTITHREADED SWAP_CHAIN TEXTURE_2D_ARRAY
	TEXTURE_3D TEXTURE_BLIT TEXTURE_COMPARE_ALL TEXTURE_COMPARE_LEQUAL TEXTURE_CUBE_ARRAY TEXTURE_DIRECT_ACCESS
	TEXTURE_READ_BACK VERTEX_ATTRIB_HALF VERTEX_ATTRIB_UINT10 VERTEX_ID VIEWPORT_LAYER_ARRAY`))

// All yields bgfx's name for every feature, and whether f has it.
func (f Features) All() iter.Seq2[string, bool] { return featureNames.bits(uint32(f)) }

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

var formatCapNames = names(strings.Fields(`2D 2D_SRGB 3D 3D_SRGB CUBE CUBE_SRGB VERTEX IMAGE_READ IMAGE_WRITE
	FRAMEBUFFER FRAMEBUFFER_MSAA MSAA MIP_AUTOGEN`))

// All yields bgfx's name for every use, and whether c has it.
func (c FormatCaps) All() iter.Seq2[string, bool] { return formatCapNames.bits(uint32(c)) }

func (n names) bits(set uint32) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for bit, name := range n {
			if !yield(name, set>>bit&1 != 0) {
				return
			}
		}
	}
}

// missing names the members of want that set lacks.
func (n names) missing(set, want uint32) string {
	var list []string
	for name, lacks := range n.bits(want &^ set) {
		if lacks {
			list = append(list, name)
		}
	}
	return strings.Join(list, " and ")
}

func (r *Renderer) require(op string, features Features) error {
	if r.caps.Features&features != features {
		return fail(op, ErrUnsupported, "the device (%s) lacks the feature %s",
			r.caps.Device, featureNames.missing(uint32(r.caps.Features), uint32(features)))
	}
	return nil
}

// DeviceLimits are the limits that a driver reports.
type DeviceLimits struct {
	TextureSize, Texture3DSize, TextureLayers int
	Attachments, Samples                      int
	// StorageBindings and ImageBindings count the stages that take a buffer, and an image.
	StorageBindings, ImageBindings int
	// DispatchGroups is the most groups along each axis of a dispatch.
	DispatchGroups int
}

// Limits are the most that may exist, or be recorded in one frame.
type Limits struct {
	DeviceLimits
	Draws, Blits, Matrices int
	// Buffers applies to each kind of buffer by itself.
	Buffers                                   int
	Textures, FrameBuffers, OcclusionQueries  int
	Shaders, Programs, Uniforms               int
	TransientVertexBytes, TransientIndexBytes int
}

func newLimits(device DeviceLimits, config Config) Limits {
	device.Attachments = min(device.Attachments, MaxAttachments)
	device.StorageBindings = min(device.StorageBindings, MaxStages)
	device.ImageBindings = min(device.ImageBindings, MaxStages)
	device.TextureSize = min(device.TextureSize, texture.MaxDimension)
	device.TextureLayers = min(device.TextureLayers, texture.MaxLayers)
	return Limits{
		DeviceLimits: device, Draws: maxDraws, Blits: maxBlits, Matrices: maxMatrices,
		Buffers: 1 << 17, Textures: 1 << 16, FrameBuffers: 4096, OcclusionQueries: 1 << 14,
		Shaders: 1 << 14, Programs: 1 << 14, Uniforms: 1 << 14,
		TransientVertexBytes: config.TransientVertexBytes, TransientIndexBytes: config.TransientIndexBytes,
	}
}

func (l *Limits) of(kind Kind) int {
	switch kind {
	case KindTexture:
		return l.Textures
	case KindFrameBuffer:
		return l.FrameBuffers
	case KindShader:
		return l.Shaders
	case KindProgram:
		return l.Programs
	case KindUniform:
		return l.Uniforms
	case KindOcclusionQuery:
		return l.OcclusionQueries
	}
	return l.Buffers
}

// All yields the limits under bgfx's names.
func (l *Limits) All() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for _, limit := range []struct {
			name  string
			value int
		}{
			{"maxDrawCalls", l.Draws}, {"maxBlits", l.Blits}, {"maxTextureSize", l.TextureSize},
			{"maxTextureLayers", l.TextureLayers}, {"maxViews", MaxViews}, {"maxFrameBuffers", l.FrameBuffers},
			{"maxFBAttachments", l.Attachments}, {"maxPrograms", l.Programs}, {"maxShaders", l.Shaders},
			{"maxTextures", l.Textures}, {"maxTextureSamplers", MaxStages},
			{"maxComputeBindings", min(l.StorageBindings, l.ImageBindings)},
			{"maxVertexLayouts", l.Buffers}, {"maxVertexStreams", MaxStreams},
			{"maxIndexBuffers", l.Buffers}, {"maxVertexBuffers", l.Buffers},
			{"maxDynamicIndexBuffers", l.Buffers}, {"maxDynamicVertexBuffers", l.Buffers},
			{"maxUniforms", l.Uniforms}, {"maxOcclusionQueries", l.OcclusionQueries}, {"maxEncoders", maxEncoders},
			{"transientVbSize", l.TransientVertexBytes}, {"transientIbSize", l.TransientIndexBytes},
		} {
			if !yield(limit.name, limit.value) {
				return
			}
		}
	}
}
