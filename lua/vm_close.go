package lua

// A to-be-closed variable is listed in its thread until its __close is called. Scopes
// that end normally close it here; see [State.unwind] for those that an error leaves.

import "github.com/luagfx/luagfx/lua/internal/bytecode"

// markToClose makes a slot a to-be-closed variable.
func (L *State) markToClose(slot int) {
	v := L.stack[slot]
	if !v.Truthy() {
		return
	}
	if L.metamethod(v, eventClose).IsNil() {
		f := L.frame
		p := f.closure.proto
		index := p.index(f.pc)
		if f.op() == bytecode.ForInPrep {
			index++
		}
		name := p.LocalName(index, slot-L.slotOf(f.base))
		if name == "" {
			name = "?"
		}
		L.runtimeError("variable '%s' got a non-closable value", name)
	}
	L.toClose = append(L.toClose, slot)
}

// takeToClose removes and returns the newest to-be-closed variable from a slot up.
func (L *State) takeToClose(from int) (slot int, ok bool) {
	last := len(L.toClose) - 1
	if last < 0 || L.toClose[last] < from {
		return 0, false
	}
	slot, L.toClose = L.toClose[last], L.toClose[:last]
	return slot, true
}

// closeFrom closes upvalues from a slot up, and starts closing one variable, above
// top, after which the instruction runs again.
func (L *State) closeFrom(from int) step {
	L.closeUpvalues(from)
	slot, ok := L.takeToClose(from)
	if !ok {
		return step{}
	}
	v := L.stack[slot]
	return L.callAtTop(thenRetry, L.metamethod(v, eventClose), v, Nil)
}

// closeVariables closes the current thread's variables from a slot up, on behalf of
// Go. It returns the last error, starting from failure.
func (L *State) closeVariables(from int, failure *raised) *raised {
	for {
		slot, ok := L.takeToClose(from)
		if !ok {
			return failure
		}
		v, cause := L.stack[slot], Nil
		if failure != nil {
			cause = failure.value
		}
		L.top = slot + 1
		if _, again := L.callCatching(0, Nil, L.metamethod(v, eventClose), []Value{v, cause}); again != nil {
			failure = again
		}
	}
}
