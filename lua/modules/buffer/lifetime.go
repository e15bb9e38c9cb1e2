package buffer

import "github.com/luagfx/luagfx/lua"

// finalize frees an unreachable buffer, or resurrects it if the renderer still
// holds it: the pool would hand its bytes out again at once.
func finalize(L *lua.State, self *object, buffer lua.Value) {
	if !self.TryFree() {
		resurrect(L, self, buffer)
		return
	}
	// A pointer can keep the freed userdata from Go's collector, but not its owner.
	self.dropOwner(L, buffer)
}

// A keeper is the temporary userdata that resurrects buffers in flight, as its
// user values. No root refers to it, so the next collection finalizes it, and
// that looks at each buffer again.
//
// Buffers share keepers because a scene may drop thousands in flight in each
// frame, and a keeper apiece tripled the objects to allocate and finalize.
type keeper struct {
	value lua.Value
	count int
}

const keeperCapacity = 64

var keeperClass = lua.NewClass[keeper]("BufferKeeper")

func init() {
	keeperClass.Define(lua.Spec[keeper]{UserValues: keeperCapacity, Finalize: finalizeKeeper})
}

func resurrect(L *lua.State, self *object, buffer lua.Value) {
	s := stateOf(L)
	if s.keeper == nil || s.keeper.count == keeperCapacity {
		if !s.makeKeeper(L) {
			// Nothing would look again, so leave it to the pool to free the buffer
			// after its release.
			self.Close()
			return
		}
	}
	s.keeper.count++
	L.SetUserValue(s.keeper.value, s.keeper.count, buffer)
	s.resurrections++
}

// makeKeeper fails if no collection is to come, or at the memory limit.
func (s *state) makeKeeper(L *lua.State) bool {
	if L.IsClosing() {
		return false
	}
	results, err := L.Call(lua.NewFunction(newKeeper))
	if err != nil {
		return false
	}
	s.keeper, _ = keeperClass.Get(results[0])
	return true
}

func newKeeper(L *lua.State, _ lua.Args) lua.Value {
	self, value := keeperClass.New(L)
	self.value = value
	return value
}

func finalizeKeeper(L *lua.State, self *keeper, value lua.Value) {
	if s := stateOf(L); s.keeper == self {
		s.keeper = nil
	}
	// Newest first, like the keepers themselves, so that blocks go back to the pool
	// in runs of neighbours, which the processor's cache rewards.
	for slot := self.count; slot > 0; slot-- {
		buffer, _ := value.UserValue(slot)
		if kept, ok := class.Get(buffer); ok {
			finalize(L, kept, buffer)
		}
	}
}
