package buffer

import (
	"slices"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/membuf"
)

// ownerSlot is the user value of a buffer that holds its anchor or its string.
const ownerSlot = 1

// anchored is the Source of a buffer with an anchor. It roots the anchor from
// handoff to release: resurrection would keep the anchor's memory, but its own
// __gc would still run in the same cycle, and may unmap the bytes.
type anchored struct {
	*membuf.Buffer
	state  *state
	anchor lua.Value
	root   *lua.Ref // nil unless in flight
}

func (a *anchored) Lend() membuf.Loan {
	if a.root == nil {
		a.root = a.state.main.NewRef(a.anchor)
		a.state.rooted = append(a.state.rooted, a)
	}
	return a.Buffer.Lend()
}

func (s *state) unrootAnchors() {
	s.rooted = slices.DeleteFunc(s.rooted, func(a *anchored) bool {
		if a.InFlight() {
			return false
		}
		a.root.Release()
		a.root = nil
		return true
	})
}

// setOwner makes a buffer keep a value alive.
func (o *object) setOwner(L *lua.State, buffer, owner lua.Value) {
	L.SetUserValue(buffer, ownerSlot, owner)
	if owner.Truthy() && !owner.IsString() && !owner.IsNumber() {
		o.anchored = &anchored{Buffer: &o.Buffer, state: stateOf(L), anchor: owner}
	}
}

// dropOwner undoes setOwner. A handoff or a read-back has its own root for the anchor.
func (o *object) dropOwner(L *lua.State, buffer lua.Value) {
	if owner, _ := buffer.UserValue(ownerSlot); !owner.IsNil() {
		o.anchored = nil
		L.SetUserValue(buffer, ownerSlot, lua.Nil)
	}
}

func (o *object) source() membuf.Source {
	if o.anchored != nil {
		return o.anchored
	}
	return &o.Buffer
}
