package gfx

import "strings"

// This file has the small sets of flags, each with the letters that scripts write.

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

const (
	resetLetters = "vsad"
	// These ask for things that OpenGL leaves to the window system.
	ignoredResetLetters = "fcuihpz"
	msaaLetters         = "248x"
)

// ParseResetFlags reads letters such as "vm4".
func ParseResetFlags(text string) (ResetFlags, error) {
	var flags ResetFlags
	for i := 0; i < len(text); i++ {
		letter := text[i]
		switch bit := strings.IndexByte(resetLetters, letter); {
		case bit >= 0:
			flags |= 1 << bit
		case among(ignoredResetLetters, letter):
		case letter == 'm' && i+1 < len(text) && among(msaaLetters, text[i+1]):
			i++
			flags |= ResetMSAA2 << strings.IndexByte(msaaLetters, text[i])
		default:
			return 0, unknownLetter("reset flags", rune(letter), text, "m2 m4 m8 mx "+spaced(resetLetters+ignoredResetLetters))
		}
	}
	return flags, nil
}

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

// ParseDebugFlags reads letters among "TSWIP".
func ParseDebugFlags(text string) (DebugFlags, error) {
	bits, err := parseLetters("debug flags", "TSWIP", text)
	return DebugFlags(bits), err
}

// ClearFlags choose what a view clears.
type ClearFlags uint8

// The clear flags.
const (
	ClearColor ClearFlags = 1 << iota
	ClearDepth
	ClearStencil

	clearAll = ClearColor | ClearDepth | ClearStencil
)

// ParseClearFlags reads letters among "CDS". It accepts and drops bgfx's hints
// that an attachment may be discarded.
func ParseClearFlags(text string) (ClearFlags, error) {
	bits, err := parseLetters("clear flags", "CDS01234567ds", text)
	return ClearFlags(bits) & clearAll, err
}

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

// ParseDiscard reads letters among "bidstv", or "a" for all.
func ParseDiscard(text string) (Discard, error) {
	bits, err := parseLetters("discard flags", "bidstva", text)
	if bits > uint32(DiscardAll) {
		return DiscardAll, nil
	}
	return Discard(bits), err
}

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

// ParseBufferFlags reads letters among "rwda". It accepts and drops an element
// type such as "f4d", for which OpenGL has no use.
func ParseBufferFlags(text string) (BufferFlags, error) {
	var flags BufferFlags
	for i := 0; i < len(text); i++ {
		rest := text[i:]
		switch bit := strings.IndexByte("rwda", rest[0]); {
		case bit >= 0:
			flags |= 1 << bit
		case len(rest) >= 3 && among("iuf", rest[0]) && among("124", rest[1]) && among("bwd", rest[2]):
			i += 2
		default:
			return 0, unknownLetter("buffer flags", rune(rest[0]), text, "r w d a, or an element type [iuf][124][bwd]")
		}
	}
	return flags, nil
}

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

// ParseAccess reads "r", "w", "rw" or "wr".
func ParseAccess(text string) (Access, error) {
	value, err := names{"", "r", "w", "rw", "wr"}.parse("access", "the mode", text)
	return min(Access(value), ReadWrite), err
}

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

var ratioNames = names{"", "1x", "1/2", "1/4", "1/8", "1/16", "2x"}

// ParseRatio reads a name such as "1/2".
func ParseRatio(text string) (Ratio, error) {
	value, err := ratioNames.parse("ratio", "the name", text)
	return Ratio(value), err
}

func (r Ratio) String() string { return ratioNames.of(int(r)) }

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

// ParseViewMode goes by the first letter: none, "s", "d" or "D".
func ParseViewMode(text string) (ViewMode, error) {
	if text == "" {
		return ViewDefault, nil
	}
	value, err := names{"", "s", "d", "D"}.parse("view mode", "the first letter", text[:1])
	return ViewMode(value), err
}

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

// ParseCubeSide reads a name such as "+X".
func ParseCubeSide(text string) (CubeSide, error) {
	value, err := names{"+X", "-X", "+Y", "-Y", "+Z", "-Z"}.parse("cube side", "the name", text)
	return CubeSide(value), err
}
