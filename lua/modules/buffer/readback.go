package buffer

import (
	"errors"
	"fmt"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/membuf"
)

// A Sink takes the bytes of a read-back into a buffer, which it keeps alive,
// with its anchor, until Deliver or Cancel. It is a gfx.ReadSink.
type Sink struct {
	state        *state
	readBack     *membuf.ReadBack
	root, anchor *lua.Ref
	size         int
}

// ReadTarget reserves argument n, a writable buffer, for a read-back. Call it
// after reading the other arguments, and Cancel the sink if the renderer refuses it.
func ReadTarget(L *lua.State, args lua.Args, n int) *Sink {
	buffer := Check(args, n)
	readBack, err := buffer.ExpectReadBack()
	check(args, n, err)
	anchor, _ := args.Get(n).UserValue(ownerSlot)
	return &Sink{state: stateOf(L), readBack: readBack, root: L.NewRef(args.Get(n)), anchor: L.NewRef(anchor), size: buffer.Len()}
}

// Len returns how many bytes there is room for.
func (s *Sink) Len() int { return s.size }

// Deliver writes the bytes. If it cannot, the next [EndFrame] says why, unless
// the host has revoked the memory, when nobody could read them anyway.
func (s *Sink) Deliver(data []byte) {
	s.unroot()
	s.state.meter.overdraft = true
	err := s.readBack.Deliver(data)
	s.state.meter.overdraft = false
	if err != nil && !errors.Is(err, membuf.ErrRevoked) && s.state.undelivered == nil {
		s.state.undelivered = fmt.Errorf("cannot store a texture that was read back: %w", err)
	}
}

// Cancel gives the buffer up unwritten.
func (s *Sink) Cancel() {
	s.unroot()
	s.readBack.Cancel()
}

func (s *Sink) unroot() {
	s.root.Release()
	s.anchor.Release()
}
