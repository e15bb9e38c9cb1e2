// Package driver is the contract between package gfx and a back end: the [Driver] that one
// implements, and the values that it receives. Nothing here belongs to one graphics interface.
//
// Sorting, uniform values and every check lie above a driver, so that drivers cannot disagree on
// them. Package drivertest has the tests that each must pass.
package driver

import (
	"time"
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
	// FirstResourceID is the lowest that a created resource has.
	FirstResourceID
)

// Driver executes frames on a device. All its methods are called on one locked
// thread, with arguments that are valid given its Caps. It keeps no slice or
// pointer that it is given, except layouts, uniforms and windows.
//
// Creating under an ID that exists replaces the storage, and new storage is zero.
// Methods without an error result keep their failure for the next call of Check.
//
// A driver that is also a sync.Locker is locked for each frame, and for each call outside one.
type Driver interface {
	// Open comes first.
	Open() (Caps, error)
	// Close comes last if Open succeeded, and frees whatever is left.
	Close()
	// Check returns the first failure since the last call.
	Check() error
	// Warnings returns the mistakes that draws have shown since the last call, each only once for a program.
	Warnings() []string

	// CreateBuffer takes size bytes of data, or nil for zeros.
	CreateBuffer(id ID, size int, data []byte)
	UpdateBuffer(id ID, offset int, data []byte)
	// CreateTexture need not zero a texture that is filled: updates of all of it follow.
	CreateTexture(id ID, desc *TextureStorage, filled bool)
	// UpdateTexture takes rows of blocks, pitch bytes apart, with no gaps between slices.
	UpdateTexture(id ID, region Region, data []byte, pitch int)
	CreateFrameBuffer(id ID, targets []Target)
	CreateSurface(id ID, desc SurfaceDesc)
	// CheckWindow reports, as a Refusal, why a further window cannot be presented to.
	CheckWindow(window Window) error
	// CreateProgram links a vertex shader with an optional fragment shader, or a
	// compute shader. It calls resolve with the name of each active uniform.
	// A mistake in the shaders is a Refusal.
	CreateProgram(id ID, stages []Stage, resolve func(name string) Uniform) error
	Label(id ID, name string)
	// Destroy may name an occlusion query that no draw ever used.
	Destroy(id ID)

	// BeginFrame follows the frame's creations and updates.
	BeginFrame(settings *FrameSettings)
	// BeginView precedes the passes of a view, which Time counts.
	BeginView(id int, name string)
	// BeginPass binds and clears a target. Only draws lie between it and EndPass.
	BeginPass(pass *Pass)
	Draw(draw *Draw)
	EndPass()
	Blit(blit *Copy)
	Dispatch(draw *Draw)
	// EndFrame resolves what was drawn, and puts the text, if any, on the back buffer.
	EndFrame(text *TextGrid)

	// ReadSurface writes B, G, R, A bytes, top row first: of a surface, or of a frame buffer's first colour attachment.
	ReadSurface(id ID, pixels []byte)
	// ReadTexture writes a mip level, tightly packed, by layer and then face.
	ReadTexture(id ID, mip int, data []byte)
	// QueryResult returns the samples that this frame's draw counted.
	QueryResult(id ID) int
	// Time returns the device's time for a recent frame. Under FrameSettings.Profile it
	// also sets the time for each view of this one.
	Time(views []time.Duration) time.Duration
	// Present shows the back buffer, and each further window that was drawn to.
	Present()
}

// Refusal is an error that lies in what a driver was given, not in the device.
type Refusal struct{ Reason error }

func (r Refusal) Error() string { return r.Reason.Error() }

// Unwrap returns the reason.
func (r Refusal) Unwrap() error { return r.Reason }

// Window is something to present to. Each driver says what else it needs of one, as an interface of its own.
type Window interface {
	// FramebufferSize returns the size in pixels. Any goroutine may call it.
	FramebufferSize() (width, height int)
	// Scale returns the density of its display: 1 for an ordinary one. Any goroutine may call it.
	Scale() float64
}

// Uniform is the value of a name, as the current draw or dispatch sees it.
type Uniform interface {
	// Version changes whenever the value does. It is 0 for a name that was never written.
	Version() uint64
	// Value returns the words that were ever written, valid until the next call.
	// Those of a sampler are the bits of its stage.
	Value() []float32
}
