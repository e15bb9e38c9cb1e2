package lua

// Calls, returns, yields and error unwinding never recurse in Go. Each is a step
// that gives the next one, until a Lua frame is on top for the instruction loop,
// or the call from Go is over. That is what lets a coroutine yield from inside
// pcall, a metamethod or an iterator, and be dropped without leaking anything.

// step is something for the current thread to do with its values from slot to top.
type step struct {
	kind  stepKind
	flags frameFlags
	want  int16
	slot  int
}

type stepKind uint8

const (
	stepDone   stepKind = iota
	stepCall            // call the first with the rest
	stepReturn          // return them from the top frame
	stepYield           // yield them
	stepResume          // resume the first with the rest
	stepUnwind          // go on closing variables for the top frame, which caught an error
	stepThrow           // raise the first as an error
)

func (g *global) drive(next step) {
	for {
		switch L := g.current; next.kind {
		case stepDone:
			return
		case stepCall:
			next = L.call(next)
		case stepReturn:
			next = L.finishCall(next.slot)
		case stepYield:
			next = L.yield(next.slot)
		case stepResume:
			next = L.resume(next.slot)
		case stepUnwind:
			next = L.unwind()
		case stepThrow:
			next = L.throw(L.stack[next.slot])
		}
	}
}

// maxCallChain bounds a chain of __call metamethods.
const maxCallChain = MaxStack / 2

// resolveCallee leaves a function in the slot, going through __namecall and __call.
func (L *State) resolveCallee(slot int) {
	callee := L.stack[slot]
	if name, _, ok := pendingMethod.Get(callee); ok && L.top > slot+1 {
		L.push(*name)
		callee = L.metamethod(L.stack[slot+1], eventNamecall)
	}
	if callee.is(kindTable) {
		if handler := callee.table().meta.field(eventCall); handler.IsFunction() {
			L.push(Nil)
			values := L.stack[slot:L.top]
			for i := len(values) - 1; i > 0; i-- {
				values[i] = values[i-1]
			}
			values[0], values[1] = handler, callee
			return
		}
	}
	// Each link of the chain becomes an argument, so it is measured before they are moved.
	links, fn := 0, callee
	for ; !fn.IsFunction(); links++ {
		handler := L.metamethod(fn, eventCall)
		if handler.IsNil() {
			L.stack[slot] = fn
			L.callError(slot)
		}
		if links == maxCallChain {
			L.runtimeError("'__call' chain too long; possible loop")
		}
		fn = handler
	}
	L.ensure(L.top + links)
	values := L.stack[slot : L.top+links]
	L.top += links
	for i := len(values) - 1; i > links; i-- {
		values[i] = values[i-links]
	}
	values[links] = callee
	for i := links - 1; i > 0; i-- {
		values[i] = L.metamethod(values[i+1], eventCall)
	}
	values[0] = fn
}

func (L *State) call(request step) step {
	slot, info := request.slot, callInfo{want: request.want, flags: request.flags}
	L.CheckInterrupt()
	if !L.stack[slot].IsFunction() {
		L.resolveCallee(slot)
	}
	callee := L.stack[slot]
	if callee.is(kindClosure) {
		L.reserveFrame(callee.closure().proto)
		L.enterLua(L.nextFrame(), slot, info)
		return step{}
	}
	f := L.pushHostFrame(slot, info)
	if L.hook != nil {
		L.hookCall(f, L.top-slot-1)
	}
	return L.afterHost(callee.host().call(L, L.stack[slot+1:L.top:L.top]))
}

// reserveFrame makes room for a call whose arguments end at top.
func (L *State) reserveFrame(p *proto) { L.ensure(L.top + 1 + p.Params + p.FrameSize) }

// enterLua makes f the running frame, for the closure in the slot.
func (L *State) enterLua(f *frame, slot int, info callInfo) {
	c := L.stack[slot].closure()
	p := c.proto
	for ; L.top <= slot+p.Params; L.top++ {
		L.stack[L.top] = Nil
	}
	if p.IsVararg {
		// The function and its fixed parameters move above the extra arguments.
		copyValues(L.stack[L.top:], L.stack[slot:slot+1+p.Params])
		clear(L.stack[slot+1 : slot+1+p.Params])
		info.shift = int32(L.top - slot)
		slot = L.top
	}
	f.base, f.pc, f.closure, f.callInfo = &L.stack[slot+1], p.entry, c, info
	L.frame = f
	L.g.countCall(p)
	if L.hook != nil {
		f.setTraps(true)
		L.top = L.frameEnd(f)
		L.hookCall(f, p.Params)
	}
}

// tailCall does the TailCall instruction.
func (L *State) tailCall() {
	f := L.frame
	slot := L.gather(f.pc.A, f.pc.B)
	L.CheckInterrupt()
	if !L.stack[slot].IsFunction() {
		L.resolveCallee(slot)
	}
	if !L.stack[slot].is(kindClosure) {
		L.g.drive(step{kind: stepCall, slot: slot, want: wantAll})
		return
	}
	L.reserveFrame(L.stack[slot].closure().proto)
	base := L.slotOf(f.base)
	L.closeUpvalues(base)
	home := base - 1 - int(f.shift)
	copyValues(L.stack[home:], L.stack[slot:L.top])
	L.top += home - slot
	L.enterLua(f, home, callInfo{want: f.want, flags: flagTail})
}

// afterHost turns what a host function with a frame returned into a step.
func (L *State) afterHost(result Value) step {
	L.CheckInterrupt() // it may have run for long, or ignored an abort in a call of its own
	if next := L.outcome; next.kind != stepDone {
		L.outcome = step{}
		return next
	}
	first := L.top
	if L.returned == 0 {
		L.push(result)
	}
	L.returned = 0
	return step{kind: stepReturn, slot: first}
}

// finishHostCall ends a frameless call that turned out to need more than a store.
func (L *State) finishHostCall(result Value) {
	if L.status != Running { // it has switched coroutines by itself
		return
	}
	L.enter()
	if !L.enterProtected() {
		L.g.drive(L.afterHost(result))
	}
}

// returnFromLua returns count values from R[A] on, or all of them if count is -1.
func (L *State) returnFromLua(count int) step {
	f := L.frame
	base, first := L.slotOf(f.base), L.slotOf(f.base)
	if count != 0 {
		first = L.register(f.pc.A)
	}
	if len(L.open)+len(L.toClose) > 0 {
		if count >= 0 {
			L.top = L.frameEnd(f)
		}
		if next := L.closeFrom(base); next.kind != stepDone {
			return next
		}
	}
	if count >= 0 {
		L.top = first + count
	}
	if f.want == thenHost && L.leaveProtected(first) {
		return step{}
	}
	return L.finishCall(first)
}

// finishCall pops the top frame, and gives its caller the values from first on.
func (L *State) finishCall(first int) step {
	f := L.frame
	if L.hook != nil {
		L.hookReturn(f, first)
	}
	home := L.slotOf(f.base) - 1 - int(f.shift)
	results := L.stack[first:L.top]
	want, fromHost := int(f.want), f.closure == nil
	L.frame = f.prev
	switch {
	case want == wantAll || want == thenHost:
		copyValues(L.stack[home:], results)
		L.top = home + len(results)
	case want >= 0:
		for i := range want {
			L.stack[home+i] = Args(results).Get(i + 1)
		}
		L.top = home + want
	default:
		result := Args(results).Get(1)
		if fromHost && L.g.debt > 0 {
			L.stack[home], L.top = result, home+1
			L.collectStep()
		}
		L.top = home
		return L.finishMetamethod(want, home, result)
	}
	if fromHost && L.g.debt > 0 {
		L.collectStep()
	}
	if want == thenHost {
		return L.continueHost(home)
	}
	return step{}
}

// finishMetamethod completes the instruction that called a metamethod in a slot.
func (L *State) finishMetamethod(want, slot int, result Value) step {
	f := L.frame
	switch want {
	case thenStore:
		*f.base.at(f.pc.A) = result
	case thenBranch:
		f.branch(result.Truthy())
	case thenConcat:
		// The call was made just above the pair of operands that it replaces.
		L.stack[slot-2] = result
		return L.concat(slot - 2)
	case thenRetry:
		f.pc = advance(f.pc, -1)
		if L.hook != nil {
			f.flags |= flagRetrying
		}
	}
	return step{}
}

// continueHost gives the results from a slot on to the top frame, which is not Lua's.
func (L *State) continueHost(slot int) step {
	f := L.frame
	if f.flags&flagUnwinding != 0 {
		return step{kind: stepUnwind}
	}
	switch f.role {
	case roleContinuing:
		then := f.then
		f.role, f.then = roleRunning, nil
		if then != nil {
			return L.afterHost(then(L, L.stack[slot:L.top:L.top]))
		}
		return step{kind: stepReturn, slot: slot}
	case roleProtected:
		f.role = roleRunning
		L.protected--
		L.stack[slot-1] = True // in place of the message handler
		return step{kind: stepReturn, slot: slot - 1}
	case roleRoot:
		return L.leave(Dead, slot)
	}
	return step{} // a call from Go is over
}

// callMetamethod starts fn above the running Lua frame's registers.
func (L *State) callMetamethod(want int16, fn Value, args ...Value) step {
	f := L.frame
	if L.enterAtOnce(f.base.plus(f.closure.proto.FrameSize), want, fn, args) {
		return step{}
	}
	L.top = L.frameEnd(f)
	return L.callAtTop(want, fn, args...)
}

// enterAtOnce starts a call in the slot callee, unless it needs more than that. It serves
// a Lua function of fixed parameters, when no hook, poll or allocation is due.
func (L *State) enterAtOnce(callee *Value, want int16, fn Value, args []Value) bool {
	f := L.frame.next
	if !fn.is(kindClosure) || f == nil || L.hook != nil || L.g.interrupted.Load() {
		return false
	}
	c := fn.closure()
	p := c.proto
	if p.directParams < 0 || callee.location()+slotSize+p.frameBytes > L.limit {
		return false
	}
	*callee = fn
	for i := range int(p.directParams) {
		*callee.plus(i + 1) = Args(args).Get(i + 1)
	}
	f.base, f.pc, f.closure, f.callInfo = callee.plus(1), p.entry, c, callInfo{want: want}
	L.frame = f
	L.g.countCall(p)
	return true
}

func (g *global) countCall(p *proto) {
	if p.entry.D++; p.entry.D == 0 {
		g.warm(p)
	}
}

func (L *State) callAtTop(want int16, fn Value, args ...Value) step {
	slot := L.top
	L.ensure(slot + 1 + len(args))
	L.stack[slot] = fn
	copyValues(L.stack[slot+1:], args)
	L.top += 1 + len(args)
	return step{kind: stepCall, slot: slot, want: want}
}
