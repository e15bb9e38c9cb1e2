package buffer

import (
	"slices"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/membuf"
)

// object is the Go side of a buffer's userdata, inside the same allocation.
type object struct {
	membuf.Buffer
	// anchored is nil unless the buffer has an anchor with a life of its own.
	anchored *anchored
}

// ownerSlot is the user value of a buffer that holds its anchor or its string,
// and that of a keeper that holds its buffer.
const ownerSlot = 1

// A keeper is the temporary userdata that resurrects a buffer in flight. Nothing
// refers to it, so the next collection finalizes it, and that looks at the buffer again.
type keeper struct{}

var keeperClass = lua.NewClass[keeper]("BufferKeeper")

func init() {
	keeperClass.Define(lua.Spec[keeper]{
		UserValues: 1,
		Finalize: func(L *lua.State, _ *keeper, value lua.Value) {
			buffer, _ := value.UserValue(ownerSlot)
			if self, ok := class.Get(buffer); ok {
				finalize(L, self, buffer)
			}
		},
	})
}

// finalize frees an unreachable buffer, or resurrects it if the renderer still
// holds it: the pool would hand its bytes out again at once.
func finalize(L *lua.State, self *object, buffer lua.Value) {
	if self.TryFree() {
		// A pointer can keep the freed userdata from Go's collector, but not these.
		self.anchored = nil
		L.SetUserValue(buffer, ownerSlot, lua.Nil)
		return
	}
	resurrect(L, self, buffer)
}

func resurrect(L *lua.State, self *object, buffer lua.Value) {
	// With no collection to come, or no memory for a keeper, nothing would look
	// again. Closing leaves it to the pool to free the buffer after its release.
	kept := false
	defer func() {
		if !kept {
			self.Close()
		}
	}()
	if !L.IsClosing() {
		_, temporary := keeperClass.New(L)
		kept = L.SetUserValue(temporary, ownerSlot, buffer)
		stateOf(L).resurrections++
	}
}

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

func (o *object) source() membuf.Source {
	if o.anchored != nil {
		return o.anchored
	}
	return &o.Buffer
}
