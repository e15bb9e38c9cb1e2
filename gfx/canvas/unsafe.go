package canvas

import (
	"unsafe"

	"github.com/luagfx/luagfx/membuf"
)

// loan hands quads to the renderer as they are; packing them would double the cost of a sprite. It is
// sound because a vertex holds no pointer and no padding, and the device shares the processor's byte order.
type loan struct{ quads []quad }

func (l *loan) Bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(l.quads))), len(l.quads)*int(unsafe.Sizeof(quad{})))
}

func (l *loan) Lend() membuf.Loan { return membuf.Loan{Bytes: l.Bytes()} }
