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
	moveOn                     // with the instruction's trap, since it lies outside the unit
	finished                   // with whatever frame is on top
)

// exit is a way out of a unit. With a helper, that decides the outcome.
type exit struct {
	*snapshot
	outcome outcome
	helper  func(L *State) outcome
	call    *hostCall
}

// snapshot describes the values of an exit: for each of tables its metatable and its fields,
// then those of the slots that hold no such table. Slots count from the root frame's function.
type snapshot struct {
	frame  *activation
	pc     int32
	top    int16 // after an instruction that left all its results, and otherwise 0
	used   int16 // the slot after the last that matters
	tables []*Table
	slots  []savedSlot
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
	if t == nil || t.cells == nil {
		return p.Code[pc].Op
	}
	if t.cells[pc] == 0 && t.sites[pc].startsUnit {
		L.heat(p, pc)
	}
	if t.cells[pc] == 0 {
		return L.observe(f, pc)
	}
	return L.runMachine(t.cells[pc])
}

func (L *State) runMachine(address uintptr) bytecode.Op {
	g := L.g
	for {
		left := g.enterMachine(address, L.frame.base)
		u := restore[unit](left.Code.Owner)
		e := &u.exits[left.Site.Exit]
		next := e.outcome
		L.unsettled = true
		if e.call != nil {
			next = L.callHost(e.call, u, left)
		} else if e.helper != nil {
			L.frameless = -1
			if next = e.helper(L); !L.unsettled {
				next = interpret // each helper can be done twice
			}
		}
		if next != goOn {
			return L.leaveMachine(next, u, left)
		}
		L.unsettled, L.frameless, address = false, 0, left.Resume()
	}
}

// callHost does what the instruction loop does for a host function.
func (L *State) callHost(c *hostCall, u *unit, left native.Exit) outcome {
	if L.g.interrupted.Load() { // which a profiler would otherwise blame on the function
		return interrupted
	}
	callee, h := L.frame.base.at(c.A), c.function
	if h == nil {
		h = callee.host()
	}
	L.frameless = int32(c.B)
	var result Value
	if self := callee.plus(1); h.method != nil && c.B > 1 && self.is(kindUserdata) && self.userdata().class == h.class {
		result = h.method(L, self.userdata().data, self.run(c.B-1))
	} else {
		result = h.call(L, self.run(c.B-1))
	}
	count := int(L.returned) - 1
	if count < 0 {
		count = 1
	}
	if surprise := !L.unsettled || c.C == 0 && count != c.results; surprise || L.g.debt > 0 || L.g.interrupted.Load() {
		from := &u.origins[left.Site.Origin]
		if !L.unsettled && !from.saw(sawFrame) {
			from.events |= sawFrame
			from.version++
		}
		if L.enter(); surprise {
			L.g.guardFailed(u, from, false)
		}
		L.finishHostCall(result)
		return finished
	}
	if L.returned == 0 {
		*callee = result
	} else {
		L.returned = 0
		copyValues(callee.run(uint16(count)), callee.plus(1).run(uint16(count)))
	}
	for ; count < c.results; count++ {
		*callee.plus(count) = Nil
	}
	return goOn
}

func (L *State) leaveMachine(next outcome, u *unit, left native.Exit) bytecode.Op {
	if next == finished {
		return bytecode.Trap
	}
	g := L.g
	if L.unsettled {
		L.settle()
	}
	f := L.frame
	switch top := L.top; next {
	case guardFails:
		// The instruction is observed first, so that the unit is judged on that too.
		op := L.observe(f, f.closure.proto.index(f.pc))
		g.guardFailed(u, &u.origins[left.Site.Origin], left.Site.Hoisted)
		return op
	case collect:
		e := &u.exits[left.Site.Exit]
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
	return f.op()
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
func (g *global) lastExit() *exit {
	left := g.machine.LastExit()
	return &restore[unit](left.Code.Owner).exits[left.Site.Exit]
}

// settle raises no error: it may be done for one. So the memory that it takes is counted, but not refused.
// For a host function's call, it returns the slot of the function and what its caller wants.
func (L *State) settle() (slot int, want int16) {
	g := L.g
	left, e := g.machine.LastExit(), g.lastExit()
	L.unsettled, L.frameless = false, max(L.frameless, 0)
	root := L.slotOf(L.frame.base) - 1
	if end := root + max(int(e.used), e.frame.end); end > len(L.stack)-stackSlack {
		g.debt += (end + initialStack - len(L.stack)) * slotSize
		L.moveStack(end + initialStack)
	}
	if len(e.slots) > 0 {
		L.restoreSlots(L.stack[root:], e.snapshot, left)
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

func (L *State) restoreSlots(stack []Value, s *snapshot, left native.Exit) {
	machine, next := &L.g.machine, 0
	read := func() Value {
		next += 2
		return Value{p: machine.Pointer(left, next-2), n: machine.Word(left, next-1)}
	}
	var few [4]*Table
	tables := few[:0]
	for _, template := range s.tables {
		t := template.blankCopy()
		L.g.debt += t.size()
		t.meta, _ = read().AsTable()
		for i := range template.fieldCount() {
			if !template.fieldAt(i).IsNil() {
				*t.fieldAt(i) = read()
			}
		}
		tables = append(tables, t)
	}
	for _, saved := range s.slots {
		if saved.table != 0 {
			stack[saved.slot] = tables[saved.table-1].Value()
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
