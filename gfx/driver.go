package gfx

import (
	"time"

	"github.com/luagfx/luagfx/gfx/shader"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/layout"
)

// ID is the number by which a driver knows a resource. IDs are small, unique
// across kinds, and used again after Destroy.
type ID uint32

// The IDs that exist from the start.
const (
	// BackBufferID is the main surface. Where a resource is optional, 0 means none.
	BackBufferID ID = iota
	TransientVertexID
	TransientIndexID
	firstResourceID
)

// Driver executes frames on a device. All its methods are called on one locked
// thread, with arguments that are valid given its Caps. It keeps no slice or
// pointer that it is given, except layouts and windows.
//
// Creating under an ID that exists replaces the storage, and new storage is zero.
// Methods without an error result keep their failure for the next call of Check.
type Driver interface {
	// Open comes first. It fills in only the DeviceLimits of the Limits.
	Open() (Caps, error)
	// Close comes last if Open succeeded, and frees whatever is left.
	Close()
	// Check returns the first failure since the last call.
	Check() error

	// CreateBuffer takes size bytes of data, or nil for zeros.
	CreateBuffer(id ID, size int, data []byte)
	UpdateBuffer(id ID, offset int, data []byte)
	// CreateTexture need not zero a texture that is filled: updates of all of it follow.
	CreateTexture(id ID, desc *TextureStorage, filled bool)
	// UpdateTexture takes rows of blocks, pitch bytes apart, with no gaps between slices.
	UpdateTexture(id ID, region Region, data []byte, pitch int)
	CreateFrameBuffer(id ID, targets []Target)
	CreateSurface(id ID, desc SurfaceDesc)
	// CheckWindow reports why a further window cannot be presented to.
	CheckWindow(window Window) error
	// CreateProgram links a vertex shader with an optional fragment shader, or a
	// compute shader. It calls resolve with the name of each active uniform.
	CreateProgram(id ID, stages []Stage, resolve func(name string) UniformRef) error
	Label(id ID, name string)
	// Destroy may name an occlusion query that no draw ever used.
	Destroy(id ID)

	// BeginFrame follows the frame's creations and updates.
	BeginFrame(settings *FrameSettings)
	// BeginPass binds and clears a view's target.
	BeginPass(pass *Pass)
	Blit(blit *Copy)
	Draw(draw *Draw)
	Dispatch(draw *Draw)
	// EndFrame resolves what was drawn, and puts the text, if any, on the back buffer.
	EndFrame(text *TextGrid)

	// ReadSurface writes B, G, R, A bytes, top row first.
	ReadSurface(id ID, pixels []byte)
	// ReadTexture writes a mip level, tightly packed, by layer and then face.
	ReadTexture(id ID, mip int, data []byte)
	// QueryResult returns the samples that this frame's draw counted.
	QueryResult(id ID) int
	// Time returns the device's time for a recent frame. Under DebugProfile it
	// also sets the time for each pass of this one.
	Time(passes []time.Duration) time.Duration
	// Present shows the back buffer, and each further window that was drawn to.
	Present()
}

// TextureStorage describes a texture to a driver.
type TextureStorage struct {
	texture.Shape
	// Flags has Samples from 1 to the device's limit.
	Flags TextureFlags
	// Volume marks a 3D texture, which may have just one slice.
	Volume bool
	// Signed marks BC4, BC5 or BC6H blocks that hold signed values.
	Signed bool
}

// Region is a box of texels in one mip level. Z counts the slices of a 3D
// texture, the layers of an array, or the faces of a cube map, six to a layer.
type Region struct {
	Mip, X, Y, Z         int
	Width, Height, Depth int
}

// Target is an attachment of a frame buffer. Layer counts as Region.Z does.
type Target struct {
	Texture            ID
	Mip, Layer, Layers int
	GenerateMips       bool
}

// SurfaceDesc describes the back buffer or a further window. Each has 24 bits
// of depth and 8 of stencil.
type SurfaceDesc struct {
	// Window is nil for the back buffer, whose window the driver knows, and off screen.
	Window        Window
	Width, Height int
	Format        texture.Format
	Samples       int
	SRGB          bool
}

// Stage is one shader of a program.
type Stage struct {
	*shader.Shader
	// Name is the shader's label, or "".
	Name string
}

// FrameSettings hold for a whole frame.
type FrameSettings struct {
	Number  int
	Reset   ResetFlags
	Debug   DebugFlags
	Palette [PaletteSize]Color
}

// Color is red, green, blue and alpha, from 0 to 1.
type Color = [4]float32

// RGBA converts 0xRRGGBBAA.
func RGBA(rgba uint32) Color {
	return Color{float32(rgba>>24) / 255, float32(rgba>>16&255) / 255, float32(rgba>>8&255) / 255, float32(rgba&255) / 255}
}

// Rect is a rectangle of pixels, from the top left.
type Rect struct{ X, Y, Width, Height int32 }

// Empty reports whether r has no pixels.
func (r Rect) Empty() bool { return r.Width <= 0 || r.Height <= 0 }

func (r Rect) intersect(other Rect) Rect {
	x, y := max(r.X, other.X), max(r.Y, other.Y)
	return Rect{x, y, max(min(r.X+r.Width, other.X+other.Width)-x, 0), max(min(r.Y+r.Height, other.Y+other.Height)-y, 0)}
}

// Pass is a view about to run.
type Pass struct {
	View int
	Name string
	// Target is a frame buffer or surface.
	Target ID
	// Rect lies within the target, and may be empty.
	Rect  Rect
	Clear ClearFlags
	// Colors has the clear colour of each colour attachment.
	Colors  [MaxAttachments]Color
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
	Resource ID
	Stage    uint8
	Kind     BindingKind
	Sampler  Sampler        // of a texture
	Access   Access         // to an image or buffer
	Mip      uint8          // of an image
	Format   texture.Format // of an image
}

// Draw is a draw that has something to show, or a dispatch. Dispatches use only
// Program, Uniforms, Bindings, Indirect and Groups.
type Draw struct {
	Program  ID
	Uniforms *Uniforms
	Bindings []Binding

	State  State
	Factor uint32
	// Front and Back are both zero when the stencil test is off.
	Front, Back Stencil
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
