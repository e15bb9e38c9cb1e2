package lua

// pcall is a host frame that waits for a call, with the message handler in the slot below the
// callee. The general steps serve it in every case; enterProtected and leaveProtected are short
// cuts through them, for a Lua function with no hook to tell.

// maxProtectedCalls bounds pcalls inside each other. They need no Go stack, but an
// error that each one passes on with its position would grow without end.
const maxProtectedCalls = 1000

// ReturnProtectedCall ends the running host function as xpcall does: with true and
// fn's results, or false and the error. The message handler may be Nil.
func (L *State) ReturnProtectedCall(handler, fn Value, args ...Value) Value {
	L.enter()
	slot := L.top + 1
	end := slot + 1 + len(args)
	L.ensure(end)
	values := L.stack[slot-1 : end]
	values[0], values[1] = handler, fn
	copyValues(values[2:], args)
	L.top, L.frame.role, L.frame.slot = end, roleProtected, int32(slot)
	L.outcome = step{kind: stepCall, slot: slot, want: thenHost}
	// Raised inside the call, and at multiples only, so that a message handler has room too.
	if L.protected++; L.protected%maxProtectedCalls == 0 {
		L.runtimeError("C stack overflow")
	}
	return Nil
}

// enterProtected starts the call that the top frame, a host's, has just asked for.
func (L *State) enterProtected() bool {
	f := L.frame
	if f.role != roleProtected || L.outcome.kind != stepCall || f.next == nil || L.hook != nil || L.g.interrupted.Load() {
		return false
	}
	slot := int(f.slot)
	callee := &L.stack[slot]
	if !callee.is(kindClosure) {
		return false
	}
	if p := callee.closure().proto; L.top+1+p.Params+p.FrameSize > len(L.stack)-stackSlack {
		return false
	}
	L.outcome = step{}
	L.enterLua(f.next, slot, callInfo{want: thenHost})
	return true
}

// leaveProtected returns the values from first on, through the pcall below the top frame,
// to the Lua code that called that.
func (L *State) leaveProtected(first int) bool {
	f := L.frame.prev
	if f.role != roleProtected || f.flags&flagUnwinding != 0 || f.want < wantAll || L.hook != nil || L.g.debt > 0 {
		return false
	}
	home, results := L.slotOf(f.base)-1, L.stack[first:L.top]
	count := 1 + len(results)
	if f.want != wantAll {
		count = int(f.want)
	}
	if values := L.stack[home : home+count]; count > 0 {
		values[0] = True
		for i := 1; i < count; i++ {
			values[i] = Args(results).Get(i)
		}
	}
	f.role = roleRunning
	L.protected--
	L.frame, L.top = f.prev, home+count
	return true
}
