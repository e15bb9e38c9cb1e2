package gfx

import (
	"fmt"
	"sync/atomic"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/internal/names"
)

// Kind is the sort of resource that a handle names.
type Kind uint8

// The kinds of resource.
const (
	KindNone Kind = iota
	KindVertexBuffer
	KindIndexBuffer
	KindDynamicVertexBuffer
	KindDynamicIndexBuffer
	KindIndirectBuffer
	KindTexture
	KindFrameBuffer
	KindShader
	KindProgram
	KindUniform
	KindOcclusionQuery
	// KindCount is one more than the last kind.
	KindCount
)

var kindNames = names.List{
	"nothing", "vertex buffer", "index buffer", "dynamic vertex buffer", "dynamic index buffer",
	"indirect buffer", "texture", "frame buffer", "shader", "program", "uniform", "occlusion query",
}

func (k Kind) String() string { return kindNames.Of(int(k)) }

// Handle names a resource of any kind: a slot, a kind and a generation. Zero
// names none. Any number may be converted to a handle, since each use is checked.
type Handle uint64

const (
	slotBits = 20
	kindBits = 4
)

// generations is shared by all renderers, so that none accepts another's handle.
var generations atomic.Uint64

func newHandle(kind Kind, id driver.ID) Handle {
	return Handle(generations.Add(1)<<(kindBits+slotBits) | uint64(kind)<<slotBits | uint64(id))
}

// Kind returns the kind of resource that h names or named.
func (h Handle) Kind() Kind { return Kind(h >> slotBits & (1<<kindBits - 1)) }

// ID returns the number by which drivers know the resource.
func (h Handle) ID() driver.ID { return driver.ID(h & (1<<slotBits - 1)) }

func (h Handle) String() string { return fmt.Sprintf("%v %d", h.Kind(), h.ID()) }

// Resource is a handle of any type.
type Resource interface{ Handle() Handle }

// The typed handles. Each converts to and from Handle.
type (
	// VertexBuffer names a static or dynamic vertex buffer.
	VertexBuffer Handle
	// IndexBuffer names a static or dynamic index buffer.
	IndexBuffer Handle
	// IndirectBuffer names a buffer of draw or dispatch commands.
	IndirectBuffer Handle
	// Texture names a texture.
	Texture Handle
	// FrameBuffer names a set of render targets, or a further window. Zero is the back buffer.
	FrameBuffer Handle
	// Shader names the source of one stage.
	Shader Handle
	// Program names linked shaders.
	Program Handle
	// Uniform names a value that all programs share.
	Uniform Handle
	// OcclusionQuery names a counter of visible samples.
	OcclusionQuery Handle
)

// Handle returns h.
func (h Handle) Handle() Handle { return h }

// Handle returns the untyped handle.
func (h VertexBuffer) Handle() Handle { return Handle(h) }

// Handle returns the untyped handle.
func (h IndexBuffer) Handle() Handle { return Handle(h) }

// Handle returns the untyped handle.
func (h IndirectBuffer) Handle() Handle { return Handle(h) }

// Handle returns the untyped handle.
func (h Texture) Handle() Handle { return Handle(h) }

// Handle returns the untyped handle.
func (h FrameBuffer) Handle() Handle { return Handle(h) }

// Handle returns the untyped handle.
func (h Shader) Handle() Handle { return Handle(h) }

// Handle returns the untyped handle.
func (h Program) Handle() Handle { return Handle(h) }

// Handle returns the untyped handle.
func (h Uniform) Handle() Handle { return Handle(h) }

// Handle returns the untyped handle.
func (h OcclusionQuery) Handle() Handle { return Handle(h) }
