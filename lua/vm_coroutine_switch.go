package lua

// Nearly every switch of coroutines is from one call in Lua code to another: a thread calls
// resume or yield, and the other one is waiting inside the opposite call. Then the values go
// straight from arguments to results, and the steps of vm_coroutine.go are left out. The
// threads end up as those steps would leave them.

// Yield is coroutine.yield. It may switch threads before it returns, so it is only for use
// as a script's function. Another host function ends with [State.ReturnYield].
func Yield(L *State, args Args) Value {
	resumer := L.resumer
	if resumer == nil || L.goCalls > 0 || !L.canSwitchTo(resumer, len(args)) {
		return L.ReturnYield(args...)
	}
	L.waitInCall(roleRunning)
	resumer.endWait(args, resumer.frame.role == roleResuming)
	L.handBack(Suspended)
	return Nil
}

// Resume is coroutine.resume. Like [Yield], it is only for use as a script's function.
func Resume(L *State, args Args) Value {
	co := args.Thread(1)
	if L.resumeAtOnce(roleResuming, co, args[1:]) {
		return Nil
	}
	return L.ReturnResume(co, args[1:]...)
}

// WrapCoroutine returns a function that resumes co, as coroutine.wrap does.
func (L *State) WrapCoroutine(co *State) Value {
	both := new(struct {
		hostFunction
		thread [1]Value
	})
	both.call, both.captured, both.thread[0] = resumeWrapped, both.thread[:], co.Value()
	L.g.charge(both.size())
	return both.value()
}

func resumeWrapped(L *State, args Args) Value {
	thread := L.Captured(1)
	if !thread.is(kindThread) { // debug.setupvalue has replaced it
		L.Errorf("cannot resume a %s value", thread.TypeName())
	}
	if L.resumeAtOnce(roleWrapping, thread.thread(), args) {
		return Nil
	}
	return L.ReturnResumeOrRaise(thread.thread(), args...)
}

func (L *State) resumeAtOnce(waitAs role, co *State, args []Value) bool {
	g := L.g
	if co.status != Suspended || co.g != g || g.nesting >= maxNesting-1 || !L.canSwitchTo(co, len(args)) {
		return false
	}
	starting := co.frame.role == roleRoot
	if starting && !co.enterAtOnce(co.frame.base, thenHost, *co.frame.base, args) {
		return false
	}
	L.waitInCall(waitAs)
	if !starting {
		co.endWait(args, false)
	}
	L.handOver(co)
	return true
}

// canSwitchTo reports that Lua code called both the running host function and the one that
// the other thread waits in, and that there is room for what endWait gives that.
func (L *State) canSwitchTo(other *State, count int) bool {
	waiting := other.frame
	return L.frameless != 0 && !L.unsettled && L.frame.next != nil && waiting.want >= wantAll && other.hook == nil &&
		waiting.base.location()+uintptr(count)*slotSize <= other.limit
}

// waitInCall gives the running frameless function a frame, with nothing in it.
func (L *State) waitInCall(as role) {
	caller := L.frame
	f, base := caller.next, caller.base.at(caller.pc.A).plus(1)
	f.base, f.closure, f.callInfo = base, nil, callInfo{want: int16(caller.pc.C) - 1, role: as}
	L.frame, L.top, L.frameless = f, L.slotOf(base), 0
}

// endWait returns values, after true if that is asked for, from the top frame to Lua code.
func (L *State) endWait(values []Value, succeeded bool) {
	f := L.frame
	to, want := f.base.plus(-1), int(f.want)
	if succeeded {
		*to = True
		to, want = f.base, want-1
	}
	if f.want == wantAll {
		want = len(values)
		L.top = L.slotOf(to) + want
	}
	for i := range want {
		*to.plus(i) = Args(values).Get(i + 1)
	}
	L.frame = f.prev
}
