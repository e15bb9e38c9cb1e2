package lua

// Hooks cost nothing while none is set. With one, a thread's Lua frames run a copy
// of their code in which every opcode is Trap, and calls and returns take the
// general path.

import (
	"slices"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/flow"
)

// HookMask chooses the events that call a hook.
type HookMask uint8

// The events.
const (
	HookCall HookMask = 1 << iota
	HookReturn
	HookLine
)

type hook struct {
	fn               Value
	mask             HookMask
	count, remaining int
}

// transfer is where a call or return hook finds the arguments or results, as locals.
type transfer struct {
	frame        *frame
	first, count int
}

// SetHook makes the thread call fn with "call", "tail call", "return", "line" and
// its number, or "count" after every count instructions. Nil removes the hook.
func (L *State) SetHook(fn Value, mask HookMask, count int) {
	L.enter()
	L.hook = nil
	if !fn.IsNil() && (mask != 0 || count > 0) {
		L.hook = &hook{fn: fn, mask: mask, count: count, remaining: count}
	}
	L.g.touch(L)
	for f := L.frame; f != nil; f = f.prev {
		if f.closure != nil {
			f.setTraps(L.hook != nil)
		}
	}
}

// Hook returns what [State.SetHook] set.
func (L *State) Hook() (fn Value, mask HookMask, count int) {
	if L.hook == nil {
		return Nil, 0, 0
	}
	return L.hook.fn, L.hook.mask, L.hook.count
}

// Transfer returns, inside a call or return hook for this frame, which of its locals
// are the arguments or the results.
func (f Frame) Transfer() (first, count int) {
	if t := f.thread.transfer; t != nil && t.frame == f.frame {
		return t.first, t.count
	}
	return 0, 0
}

func (f *frame) setTraps(on bool) {
	p := f.closure.proto
	if on && p.traps == nil {
		p.traps = slices.Clone(p.code)
		for i := range p.traps {
			p.traps[i].Op = bytecode.Trap
		}
	}
	index, code := p.index(f.pc), p.code
	if on {
		code = p.traps
	}
	f.pc, f.traced = &code[index+1], int32(index)
}

// hooksMuted reports whether the thread has no hook, or is inside one or a finalizer.
func (L *State) hooksMuted() bool { return L.hook == nil || L.transfer != nil || L.g.finalizing }

// callHook calls the hook above top.
func (L *State) callHook(event string, line Value, values transfer) {
	L.transfer = &values
	defer func() { L.transfer = nil }()
	L.invoke(flagHook, L.hook.fn, []Value{String(event), line})
}

func (L *State) hookCall(f *frame, params int) {
	if L.hooksMuted() || L.hook.mask&HookCall == 0 {
		return
	}
	event := "call"
	if f.flags&flagTail != 0 {
		event = "tail call"
	}
	L.callHook(event, Nil, transfer{f, 1, params})
}

func (L *State) hookReturn(f *frame, first int) {
	if L.hooksMuted() || L.hook.mask&HookReturn == 0 {
		return
	}
	top := L.top
	if f.closure != nil {
		L.top = max(top, L.frameEnd(f))
	}
	L.callHook("return", Nil, transfer{f, first - L.slotOf(f.base) + 1, top - first})
	L.top = top
}

// hookTrap runs the hooks that are due before an instruction, and returns as [State.trap] does.
func (L *State) hookTrap() bytecode.Op {
	f := L.frame
	op := f.op()
	if f.flags&flagRetrying != 0 {
		f.flags &^= flagRetrying
	} else if !L.hooksMuted() {
		top, takesAll := L.top, flow.TakesAll(f.instruction())
		if L.top = L.frameEnd(f); takesAll {
			L.top = max(L.top, top)
		}
		L.hookInstruction(f)
		if takesAll {
			L.top = top
		}
	}
	switch op {
	case bytecode.Call, bytecode.Return0, bytecode.Return1:
		L.general()
	case bytecode.TailCall:
		L.tailCall()
	case bytecode.ForInCall:
		L.iterate()
	default:
		return op
	}
	return bytecode.Trap
}

func (L *State) hookInstruction(f *frame) {
	if h := L.hook; h.count > 0 {
		if h.remaining--; h.remaining == 0 {
			h.remaining = h.count
			previous := f.traced
			L.callHook("count", Nil, transfer{})
			f.traced = previous
		}
	}
	p := f.closure.proto
	index, previous := p.index(f.pc), int(f.traced)
	f.traced = int32(index)
	if L.hook == nil || L.hook.mask&HookLine == 0 {
		return
	}
	if previous >= 0 && isContinuation(p.Code[previous].Op, index == previous+1) {
		return
	}
	// A line is reported when it is entered, and again on each jump back.
	if line := p.line(index); previous < 0 || index <= previous || line != p.line(previous) {
		number := Nil
		if line >= 0 {
			number = Int(int64(line))
		}
		L.callHook("line", number, transfer{})
	}
}

// isContinuation reports whether the instruction that runs after op only finishes its work.
func isContinuation(op bytecode.Op, adjacent bool) bool {
	return op == bytecode.ForInPrep || op == bytecode.TailCall && adjacent
}
