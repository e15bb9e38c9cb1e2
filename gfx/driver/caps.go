package driver

import (
	"iter"
	"strings"

	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/internal/names"
)

// Fixed sizes.
const (
	MaxStages      = 16
	MaxStreams     = 4
	MaxAttachments = 8
	// MaxStride is the widest vertex or instance record, in bytes.
	MaxStride = 2048
	// IndirectStride is the size of one indirect command, in bytes.
	IndirectStride = 32
)

// Caps is what a device can do, and the conventions that it follows.
type Caps struct {
	// Renderer is bgfx's name for the interface, such as "OPENGL". Scripts choose their shaders by it.
	Renderer string
	// Device describes the device and its driver, for people.
	Device string
	// VendorID and DeviceID are PCI ids, 0 when unknown.
	VendorID, DeviceID int
	// HomogeneousDepth says that clip space has depths from −1 to 1, not from 0.
	HomogeneousDepth bool
	// OriginBottomLeft says that the first row of a rendered texture is its bottom.
	OriginBottomLeft bool
	// Blank says that nothing is drawn: pictures and read-backs are zero.
	Blank bool
	// Window shows the back buffer. It is nil off screen.
	Window   Window
	Features Features
	Formats  [texture.FormatCount]FormatCaps
	Limits   Limits
}

// Limits are those of a device.
type Limits struct {
	TextureSize, Texture3DSize, TextureLayers int
	Attachments, Samples                      int
	// StorageBindings and ImageBindings count the stages that take a buffer, and an image.
	StorageBindings, ImageBindings int
	// DispatchGroups is the most groups along each axis of a dispatch.
	DispatchGroups int
}

// Known values of Caps.VendorID.
const (
	VendorSoftware = 0x0001
	VendorAMD      = 0x1002
	VendorApple    = 0x106b
	VendorNVIDIA   = 0x10de
	VendorIntel    = 0x8086
)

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

var featureNames = names.List(strings.Fields(`ALPHA_TO_COVERAGE BLEND_INDEPENDENT COMPUTE CONSERVATIVE_RASTER
	DRAW_INDIRECT DRAW_INDIRECT_COUNT FRAGMENT_DEPTH FRAGMENT_ORDERING GRAPHICS_DEBUGGER HDR10 HIDPI IMAGE_RW
	INDEX32 INSTANCING OCCLUSION_QUERY PRIMITIVE_ID RENDERER_MULTITHREADED SWAP_CHAIN TEXTURE_2D_ARRAY
	TEXTURE_3D TEXTURE_BLIT TEXTURE_COMPARE_ALL TEXTURE_COMPARE_LEQUAL TEXTURE_CUBE_ARRAY TEXTURE_DIRECT_ACCESS
	TEXTURE_READ_BACK VERTEX_ATTRIB_HALF VERTEX_ATTRIB_UINT10 VERTEX_ID VIEWPORT_LAYER_ARRAY`))

// All yields bgfx's name for every feature, and whether f has it.
func (f Features) All() iter.Seq2[string, bool] { return featureNames.Bits(uint32(f)) }

func (f Features) String() string { return featureNames.Join(uint32(f)) }
