package gfx

// This file has the small sets of flags.

// ResetFlags set the back buffer up.
type ResetFlags uint32

// The reset flags. Of several MSAA flags the highest counts.
const (
	ResetVSync ResetFlags = 1 << iota
	ResetSRGB
	// ResetAnisotropy lets samplers that ask for it filter anisotropically.
	ResetAnisotropy
	ResetDepthClamp
	ResetMSAA2
	ResetMSAA4
	ResetMSAA8
	ResetMSAA16
)

func (f ResetFlags) samples() int {
	for samples, flag := 16, ResetMSAA16; samples > 1; samples, flag = samples/2, flag/2 {
		if f&flag != 0 {
			return samples
		}
	}
	return 1
}

// DebugFlags switch aids to debugging on.
type DebugFlags uint8

// The debug flags.
const (
	// DebugText shows the debug text.
	DebugText DebugFlags = 1 << iota
	// DebugStats shows a page of statistics in its place.
	DebugStats
	DebugWireframe
	// DebugSkipRendering runs no view, and shows the statistics.
	DebugSkipRendering
	// DebugProfile times each view, which makes the frame wait for the device.
	DebugProfile
)

// ClearFlags choose what a view clears.
type ClearFlags uint8

// The clear flags.
const (
	ClearColor ClearFlags = 1 << iota
	ClearDepth
	ClearStencil

	clearAll = ClearColor | ClearDepth | ClearStencil
)

// Discard names the groups of draw state that are reset after a submit.
type Discard uint8

// The groups of draw state.
const (
	DiscardBindings Discard = 1 << iota
	DiscardIndexBuffer
	DiscardInstanceData
	// DiscardState is the state, stencil and scissor, and on a submit the pending uniforms.
	DiscardState
	DiscardTransform
	DiscardVertexStreams

	DiscardAll  Discard = 1<<iota - 1
	DiscardNone Discard = 0
)

// BufferFlags say how a buffer is used.
type BufferFlags uint8

// The buffer flags.
const (
	BufferComputeRead BufferFlags = 1 << iota
	// BufferComputeWrite makes a buffer that only the device fills.
	BufferComputeWrite
	BufferIndex32
	// BufferGrow lets an update larger than a dynamic buffer replace it.
	BufferGrow
)

// IndexSize returns the bytes of one index, 2 or 4.
func (f BufferFlags) IndexSize() int {
	if f&BufferIndex32 != 0 {
		return 4
	}
	return 2
}

// Access is what a shader does with a buffer or image.
type Access uint8

// The kinds of access.
const (
	Read Access = 1 + iota
	Write
	ReadWrite
)

// Ratio is a size relative to the back buffer's. Zero is none.
type Ratio uint8

// The ratios.
const (
	RatioEqual Ratio = 1 + iota
	RatioHalf
	RatioQuarter
	RatioEighth
	RatioSixteenth
	RatioDouble
)

func (r Ratio) check(op string) error {
	return within(op, "the ratio", int(r), int(RatioEqual), int(RatioDouble))
}

func (r Ratio) of(size int) int {
	if r == RatioDouble {
		return 2 * size
	}
	return max(size>>(r-RatioEqual), 1)
}

// ViewMode is the order of the draws within a view.
type ViewMode uint8

// The view modes. Draws that compare equal keep their call order.
const (
	// ViewDefault sorts by blending, then program, then depth.
	ViewDefault ViewMode = iota
	ViewSequential
	ViewDepthAscending
	ViewDepthDescending
)

// CubeSide is a face of a cube map.
type CubeSide uint8

// The faces.
const (
	PositiveX CubeSide = iota
	NegativeX
	PositiveY
	NegativeY
	PositiveZ
	NegativeZ
)
