package lua

// Machine code keeps registers of Lua in those of the processor, and has no frames for the calls
// that it has inlined. Each of its exits has a snapshot, from which Go makes the stack and the
// frames what they would be in the interpreter, just before an instruction. That is settling.
//
// A helper is an exit from which the code goes on. The thread is not settled for it, unless
// something asks for a frame through [State.enter]. Then the interpreter takes over.

import (
	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/native"
)

// outcome says how a thread goes on from an exit.
type outcome uint8

const (
	goOn        outcome = iota // in the machine code, after its helper
	guardFails                 // with the instruction, which is observed
	interpret                  // with the instruction
	collect                    // the same, after a step of the tracer
	hasSunk                    // the same, after counting tables that were never made
	interrupted                // the same, after serving the interrupt
	callHost                   // with the call of a host function that needs a frame, or switches threads
	moveOn                     // with the instruction's trap, since it lies outside the unit
)

// exit is a way out of a unit. With a helper, that decides the outcome.
type exit struct {
	*snapshot
	unit    *unit
	outcome outcome
	args    uint16 // for callHost
	helper  func(L *State) outcome
	call    *hostCall
}

// snapshot describes the values of an exit: for each of tables its metatable and its fields,
// then those of the slots that hold no such table. Slots count from the root frame's function.
type snapshot struct {
	frame       *activation
	instruction *bytecode.Instruction
	pc          int32
	top         int16 // after an instruction that left all its results, and otherwise 0
	used        int16 // the slot after the last that matters
	// isSettled says that only the frame's pc is left to set.
	isSettled bool
	op        bytecode.Op
	tables    []*Table
	slots     []savedSlot
}

type savedSlot struct {
	slot  int16
	table int16 // 1 + an index into tables, or 0
}

// hostCall is a call of a host function as a helper.
type hostCall struct {
	// The frame's pc points here meanwhile, so that the function finds its slot as usual.
	bytecode.Instruction
	function *hostFunction // nil if it is in its slot
	results  int           // how many the code expects, if it takes all
	// isMethod says that the function has a method, and the first argument is a userdata.
	isMethod bool
}

// trap serves the opcode Trap. It returns the opcode of the instruction in progress, for the
// loop to run, or else Trap for the loop to go on after that instruction.
func (L *State) trap() bytecode.Op {
	if L.hook != nil {
		return L.hookTrap()
	}
	f := L.frame
	p := f.closure.proto
	pc := p.index(f.pc)
	t := p.tier
	if t == nil || t.cells == nil || f.flags&flagRetrying != 0 {
		f.flags &^= flagRetrying
		return p.Code[pc].Op
	}
	if s := &t.sites[pc]; t.cells[pc] == 0 && s.startsUnit {
		L.g.onKnownPath = false
		L.heat(p, pc)
	} else if t.cells[pc] == 0 && s.reached && L.g.onKnownPath {
		return p.Code[pc].Op
	}
	if t.cells[pc] == 0 {
		return L.observe(f, pc)
	}
	return L.enterMachine(t.cells[pc])
}

// enterMachine runs machine code, also of the threads that it switches to, until the interpreter is needed.
func (L *State) enterMachine(address uintptr) bytecode.Op {
	for running := L; ; {
		op, e := running.runMachine(address)
		if e == nil {
			if running != L && op != bytecode.Trap { // the instruction is for another thread's loop
				f := running.frame
				f.pc, f.flags, op = advance(f.pc, -1), f.flags|flagRetrying, bytecode.Trap
			}
			return op
		}
		f := running.frame
		running.unsettled, running.frameless, f.pc = false, int32(e.args)+1, e.instruction
		callee := f.base.at(f.pc.A)
		if running.g.interrupted.Load() {
			running.frameless, running.top = 0, running.slotOf(callee)+1+int(e.args)
			running.g.drive(step{kind: stepCall, slot: running.slotOf(callee), want: int16(f.pc.C) - 1})
			return bytecode.Trap
		}
		running.finishHostCall(callee.host().call(running, callee.plus(1).run(e.args)))
		running = running.g.current
		if address = running.nextCell(); address == 0 {
			return bytecode.Trap
		}
	}
}

// nextCell returns the machine code with which the top frame goes on, or 0.
func (L *State) nextCell() uintptr {
	f := L.frame
	if f.closure == nil || L.hook != nil {
		return 0
	}
	p := f.closure.proto
	if next := instructionsFrom(p.entry, f.pc); p.tier != nil && next < uintptr(len(p.tier.cells)) {
		return p.tier.cells[next]
	}
	return 0
}

// runMachine serves helpers. It returns as [State.trap] does, or else an exit for callHost.
func (L *State) runMachine(address uintptr) (bytecode.Op, *exit) {
	g := L.g
	for site := g.run(address, L.frame.base, nil); ; site = g.run(site.Resume, L.frame.base, site) {
		e := restore[exit](site.Owner)
		L.unsettled = true
		switch c := e.call; {
		case c != nil && !g.interrupted.Load():
			// As in the instruction loop.
			callee, h := L.frame.base.at(c.A), c.function
			if h == nil {
				h = callee.host()
			}
			L.frameless = int32(c.B)
			var result Value
			if self := callee.plus(1); c.isMethod && h.class == self.userdata().class {
				result = h.method(L, self.userdata().data, self.run(c.B-1))
			} else {
				result = h.call(L, self.run(c.B-1))
			}
			switch usual := L.unsettled && g.debt <= 0 && !g.interrupted.Load(); {
			case usual && c.C == 1: // no result is wanted
				L.returned = 0
			case usual && L.returned == 0 && c.results == 1:
				callee.set(result)
			case usual && L.returned == 3 && c.results == 2: // as from an iterator
				callee.set(*callee.plus(1))
				callee.plus(1).set(*callee.plus(2))
				L.returned = 0
			case !L.finishHelperCall(site, result):
				return bytecode.Trap, nil
			}
		case e.helper != nil:
			L.frameless = -1
			if next := e.helper(L); next != goOn || !L.unsettled {
				return L.leaveMachine(next, site), nil
			}
		case e.outcome == callHost:
			return 0, e
		default:
			return L.leaveMachine(e.outcome, site), nil
		}
		L.unsettled, L.frameless = false, 0
	}
}

// set leaves the pointer alone if it is right already.
func (v *Value) set(to Value) {
	if v.n = to.n; v.p != to.p {
		v.p = to.p
	}
}

// finishHelperCall reports whether the machine code goes on. Otherwise the interpreter has the results.
func (L *State) finishHelperCall(site *native.Site, result Value) bool {
	e := restore[exit](site.Owner)
	c, count := e.call, int(L.returned)-1
	if count < 0 {
		count = 1
	}
	if surprise := !L.unsettled || c.C == 0 && count != c.results; surprise || L.g.debt > 0 || L.g.interrupted.Load() {
		from := &e.unit.origins[site.Origin]
		if !L.unsettled && !from.saw(sawFrame) {
			from.events |= sawFrame
			from.version++
		}
		if L.enter(); surprise {
			L.g.guardFailed(e.unit, from, false)
		}
		L.finishHostCall(result)
		return false
	}
	callee := L.frame.base.at(c.A)
	if L.returned == 0 {
		callee.set(result)
	} else {
		L.returned = 0
		for i := range count {
			callee.plus(i).set(*callee.plus(i + 1))
		}
	}
	for ; count < c.results; count++ {
		*callee.plus(count) = Nil
	}
	return true
}

func (L *State) leaveMachine(next outcome, site *native.Site) bytecode.Op {
	g, e := L.g, restore[exit](site.Owner)
	switch {
	case !L.unsettled:
		next = interpret // a helper has asked for a frame. Each can be done twice.
	case e.isSettled:
		L.unsettled, L.frameless, L.frame.pc = false, 0, e.instruction
	default:
		L.settle()
	}
	f := L.frame
	g.onKnownPath = next == interpret
	switch top := L.top; next {
	case guardFails:
		for a := e.frame; a != nil; a = a.parent {
			g.startWatching(a.proto)
		}
		// The instruction is observed first, so that the unit is judged on that too.
		op := L.observe(f, int(e.pc))
		g.guardFailed(e.unit, &e.unit.origins[site.Origin], site.Hoisted)
		return op
	case collect:
		L.top = L.slotOf(f.base) - e.frame.base + int(e.used)
		L.collectStep()
		L.top = top
	case hasSunk:
		g.paceSunk()
	case interrupted:
		g.interrupt()
	}
	if next == moveOn || L.hook != nil {
		f.pc = advance(f.pc, -1)
		return bytecode.Trap
	}
	return e.op
}

// poll is the helper of a Poll. Go stops the goroutine, if it wants to, on the way in.
//
//go:noinline
func poll(L *State) outcome {
	if L.g.logIsFull = 0; L.g.isInterrupted() {
		return interrupted
	}
	return goOn
}

// isInterrupted is not inlined, so that its caller checks the stack guard.
//
//go:noinline
func (g *global) isInterrupted() bool { return g.interrupted.Load() }

// lastExit returns where an unsettled thread is.
func (g *global) lastExit() *exit { return restore[exit](g.machine.LastSite().Owner) }

// settle raises no error: it may be done for one. So the memory that it takes is counted, but not refused.
// For a host function's call, it returns the slot of the function and what its caller wants.
func (L *State) settle() (slot int, want int16) {
	g := L.g
	e := g.lastExit()
	L.unsettled, L.frameless = false, max(L.frameless, 0)
	root := L.slotOf(L.frame.base) - 1
	if end := root + max(int(e.used), e.frame.end); end > len(L.stack)-stackSlack {
		g.debt += (end + initialStack - len(L.stack)) * slotSize
		L.moveStack(end + initialStack)
	}
	if len(e.slots) > 0 {
		L.restoreSlots(L.stack[root:], e)
	}
	L.restoreFrame(root, e.frame, int(e.pc))
	if e.top != 0 {
		L.top = root + int(e.top)
	}
	if e.call == nil {
		return 0, 0
	}
	return root + 1 + int(e.call.A/slotSize), int16(e.call.C) - 1
}

func (L *State) restoreSlots(stack []Value, s *exit) {
	machine, next := &L.g.machine, 0
	code, site := s.unit.code, machine.LastSite()
	read := func() Value {
		next += 2
		return Value{p: machine.Pointer(code, site, next-2), n: machine.Word(code, site, next-1)}
	}
	var few [4]Value
	tables := few[:0]
	for _, template := range s.tables {
		if template == vectorTemplate {
			read() // it has no metatable
			tables = append(tables, restoreVector(read(), read()))
			continue
		}
		t := template.blankCopy()
		L.g.debt += t.size()
		t.meta, _ = read().AsTable()
		for i := range template.fieldCount() {
			if !template.fieldAt(i).IsNil() {
				*t.fieldAt(i) = read()
			}
		}
		tables = append(tables, t.Value())
	}
	for _, saved := range s.slots {
		if saved.table != 0 {
			stack[saved.slot] = tables[saved.table-1]
		} else {
			stack[saved.slot] = read()
		}
	}
}

// restoreFrame gives an inlined call, and those that it lies in, their frames.
func (L *State) restoreFrame(root int, a *activation, pc int) {
	f := L.frame
	if a.parent != nil {
		L.restoreFrame(root, a.parent, a.callPC)
		if a.protected {
			waiting := L.pushHostFrame(root+a.home-2, callInfo{want: a.want, role: roleProtected})
			waiting.slot = int32(root + a.home)
			L.protected++
		}
		f = L.nextFrame()
		f.callInfo, L.frame = callInfo{want: a.want}, f
		if a.protected {
			f.want = thenHost
		}
	}
	if a.parent != nil || a.isTail {
		f.base, f.closure, f.shift = &L.stack[root+a.base], L.stack[root+a.base-1].closure(), int32(a.base-1-a.home)
	}
	if a.isTail {
		f.flags |= flagTail
	}
	f.pc = &a.proto.code[pc+1]
}
