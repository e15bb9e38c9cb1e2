package lua

// Status is what a thread is doing.
type Status uint8

// The statuses, as coroutine.status names them.
const (
	Suspended Status = iota
	Running
	Normal // waiting for a coroutine that it resumed
	Dead
)

func (s Status) String() string { return [...]string{"suspended", "running", "normal", "dead"}[s] }

// Status returns the thread's status.
func (L *State) Status() Status { return L.status }

// IsYieldable reports whether the thread may yield now.
func (L *State) IsYieldable() bool { return L != L.g.main && L.goCalls == 0 }

// NewCoroutine returns a suspended thread that will run fn.
func (L *State) NewCoroutine(fn Value) *State {
	co := L.g.newThread()
	co.stack[1], co.top = fn, 2
	return co
}

// ReturnYield ends the running host function by yielding values. Its results are
// those of the next resume.
func (L *State) ReturnYield(values ...Value) Value {
	L.enter()
	if L == L.g.main {
		L.runtimeError("attempt to yield from outside a coroutine")
	}
	if L.goCalls > 0 {
		L.runtimeError("attempt to yield across a C-call boundary")
	}
	first := L.top
	L.pushAll(values)
	L.outcome = step{kind: stepYield, slot: first}
	return Nil
}

// ReturnResume ends the running host function as coroutine.resume does.
func (L *State) ReturnResume(co *State, args ...Value) Value {
	if refusal := L.refuseResume(co, len(args)); refusal != "" {
		return L.Return(False, String(refusal))
	}
	return L.requestResume(roleResuming, co, args)
}

// ReturnResumeOrRaise ends the running host function as one from coroutine.wrap
// does: an error closes the coroutine and is raised again.
func (L *State) ReturnResumeOrRaise(co *State, args ...Value) Value {
	if refusal := L.refuseResume(co, len(args)); refusal != "" {
		L.Errorf("%s", refusal)
	}
	return L.requestResume(roleWrapping, co, args)
}

// Resume runs a coroutine from Go until it yields or ends, and returns the values
// that it gave. [State.Status] tells which it did. An error has the coroutine's
// traceback, and closes it.
func (L *State) Resume(co *State, args ...Value) ([]Value, error) {
	if co.g == L.g && co.status == Suspended {
		co.root.flags |= flagDescribe
		defer func() { co.root.flags &^= flagDescribe }()
	}
	return L.Call(NewFunction(func(L *State, args Args) Value { return L.ReturnResumeOrRaise(co, args...) }), args...)
}

func (L *State) refuseResume(co *State, count int) string {
	switch {
	case co.g != L.g:
		return "cannot resume a coroutine of another state"
	case co.status == Dead:
		return "cannot resume dead coroutine"
	case co.status != Suspended:
		return "cannot resume non-suspended coroutine"
	case L.g.nesting >= maxNesting-1:
		return "C stack overflow"
	case count > MaxStack-co.top:
		return "too many arguments to resume"
	}
	return ""
}

func (L *State) requestResume(waitAs role, co *State, args []Value) Value {
	L.enter()
	L.outcome = L.callAtTop(0, co.Value(), args...)
	L.outcome.kind = stepResume
	L.frame.role = waitAs
	return Nil
}

func (g *global) switchTo(L *State) {
	g.current, L.status = L, Running
	g.touch(L)
}

func (L *State) resume(slot int) step {
	co := L.stack[slot].thread()
	first := co.top
	co.pushAll(L.stack[slot+1 : L.top])
	L.top = slot + 1
	L.handOver(co)
	if co.frame.role == roleRoot {
		return step{kind: stepCall, slot: first - 1, want: thenHost}
	}
	return step{kind: stepReturn, slot: first}
}

func (L *State) yield(slot int) step { return L.leave(Suspended, slot) }

// handOver switches to a coroutine that this thread resumes.
func (L *State) handOver(co *State) {
	L.status, co.resumer = Normal, L
	L.g.nesting++
	L.g.switchTo(co)
}

// handBack switches to the thread that resumed this one.
func (L *State) handBack(status Status) *State {
	resumer := L.resumer
	L.status, L.resumer = status, nil
	L.g.nesting--
	L.g.switchTo(resumer)
	return resumer
}

// leave gives the values from a slot on to the resumer.
func (L *State) leave(status Status, slot int) step {
	values := L.stack[slot:L.top]
	L.top = slot
	resumer := L.handBack(status)
	first := resumer.top
	if len(values) >= MaxStack-first {
		return resumer.resumeFailed(&raised{value: String("too many results to resume")})
	}
	if resumer.frame.role == roleResuming {
		resumer.push(True)
	}
	resumer.pushAll(values)
	if status == Dead {
		L.retire()
	}
	return step{kind: stepReturn, slot: first}
}

// die ends the coroutine with an error. Its frames stay, for a traceback.
func (L *State) die(failure *raised) step {
	L.failed, L.failure = true, failure.value
	resumer := L.handBack(Dead)
	if resumer.frame.role == roleWrapping {
		if last := resumer.closeThread(L); !sameKey(last.value, failure.value) {
			failure = last
		}
	}
	return resumer.resumeFailed(failure)
}

func (L *State) resumeFailed(failure *raised) step {
	if L.frame.role == roleResuming {
		first := L.top
		L.pushAll([]Value{False, failure.value})
		return step{kind: stepReturn, slot: first}
	}
	again := &raised{value: failure.value, cause: failure.cause, traceback: failure.traceback}
	if failure.value.IsString() && failure.cause != ErrMemory { //nolint:errorlint // only the VM's own error keeps its bare message
		again.where = 1
	}
	panic(again)
}

// CloseCoroutine closes the variables of a suspended or dead coroutine and leaves
// it dead. It returns false and the error if the coroutine had failed, or closing did.
func (L *State) CloseCoroutine(co *State) (ok bool, failure Value) {
	if co.g != L.g {
		L.Errorf("cannot close a coroutine of another state")
	}
	if co.status == Running || co.status == Normal {
		L.Errorf("cannot close a %s coroutine", co.status)
	}
	if last := L.g.current.closeThread(co); last != nil {
		return false, last.value
	}
	return true, Nil
}

func (L *State) closeThread(co *State) (failure *raised) {
	if co.failed {
		failure = &raised{value: co.failure}
	}
	co.frame = &co.root
	co.closeUpvalues(0)
	if len(co.toClose) > 0 {
		L.enter()
		L.status = Normal
		L.g.switchTo(co)
		failure = co.closeVariables(0, failure)
		L.g.switchTo(L)
	}
	co.reset()
	L.CheckInterrupt()
	return failure
}

// reset leaves a coroutine dead and empty.
func (L *State) reset() {
	L.closeUpvalues(0)
	L.frame, L.top, L.frameless, L.returned, L.outcome = &L.root, 1, 0, 0, step{}
	L.toClose, L.resumer, L.goCalls, L.unsettled = nil, nil, 0, false
	L.status, L.failed, L.failure, L.overflowed = Dead, false, Nil, false
	L.trimStack()
}
