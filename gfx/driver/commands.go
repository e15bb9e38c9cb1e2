package driver

import (
	"iter"

	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/layout"
)

// FrameSettings hold for a whole frame.
type FrameSettings struct {
	Number int
	// Anisotropy lets samplers that ask for it filter anisotropically.
	VSync, Anisotropy, DepthClamp, Wireframe bool
	// Profile asks for the time of each view.
	Profile bool
	Palette [pipeline.PaletteSize]pipeline.Color
}

// Rect is a rectangle of pixels, from the top left.
type Rect struct{ X, Y, Width, Height int32 }

// Empty reports whether r has no pixels.
func (r Rect) Empty() bool { return r.Width <= 0 || r.Height <= 0 }

// Intersect returns the pixels that lie in both.
func (r Rect) Intersect(other Rect) Rect {
	x, y := max(r.X, other.X), max(r.Y, other.Y)
	return Rect{x, y, max(min(r.X+r.Width, other.X+other.Width)-x, 0), max(min(r.Y+r.Height, other.Y+other.Height)-y, 0)}
}

// Pass is a run of draws into one target.
type Pass struct {
	// Target is a frame buffer or surface.
	Target ID
	// Rect lies within the target, and may be empty.
	Rect                                 Rect
	ClearColor, ClearDepth, ClearStencil bool
	// Colors has the clear colour of each colour attachment.
	Colors  [MaxAttachments]pipeline.Color
	Depth   float32
	Stencil uint8
}

// Copy is a blit, clipped to both textures. The two regions have one size.
type Copy struct {
	Destination, Source ID
	To, From            Region
}

// Stream is the vertices of one stream. Buffer is 0 when it is unbound.
type Stream struct {
	Buffer ID
	Offset uint32 // in bytes
	Layout *layout.Vertex
}

// Indices is a range of an index buffer. Buffer is 0 for a draw without one.
type Indices struct {
	Buffer       ID
	First, Count uint32
	Size         uint8 // of an index: 2 or 4
}

// Instances says how many copies are drawn. Buffer is 0 without instance data.
type Instances struct {
	Buffer                ID
	Offset, Stride, Count uint32
}

// Indirect is a range of commands. Buffer is 0 for a direct draw.
type Indirect struct {
	Buffer       ID
	First, Count uint32
	// CountBuffer, unless 0, has at byte CountOffset a number that lowers Count.
	CountBuffer ID
	CountOffset uint32
}

// BindingKind is what a stage holds.
type BindingKind uint8

// The kinds of binding.
const (
	BindTexture BindingKind = iota
	BindImage
	BindBuffer
)

// Binding is the resource on one stage.
type Binding struct {
	Resource    ID
	Stage       uint8
	Kind        BindingKind
	Sampler     pipeline.Sampler // of a texture
	Read, Write bool             // an image or buffer
	Mip         uint8            // of an image
	Format      texture.Format   // of an image
}

// Draw is a draw that has something to show, or a dispatch. Dispatches use only
// Program, Uniforms, Bindings, Indirect and Groups.
type Draw struct {
	Program ID
	// Uniforms yields the predefined uniforms, and every name that was written. It is for
	// inspection: a program's own come faster from those that CreateProgram resolved.
	Uniforms iter.Seq2[string, []float32]
	Bindings []Binding

	State  pipeline.State
	Factor uint32
	// Front and Back are both zero when the stencil test is off.
	Front, Back pipeline.Stencil
	// Scissor lies within the pass, and is empty when there is none.
	Scissor Rect

	Streams [MaxStreams]Stream
	// Vertices is the count for a draw without indices.
	Vertices  uint32
	Indices   Indices
	Instances Instances
	Indirect  Indirect
	Query     ID
	Groups    [3]uint32
}
