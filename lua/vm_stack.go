package lua

// A thread's values lie in one slice, which moves when it grows. Frames and open
// upvalues point into it and are moved with it; all other code holds slot numbers
// across anything that can call or grow.

import (
	"slices"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

const (
	// MaxStack is the most values that a thread's stack holds.
	MaxStack = 1_000_000
	// overflowRoom is what a message handler may use beyond MaxStack.
	overflowRoom = 5000
	// stackSlack lies past the limit, so that the address after a frame's last
	// register is still inside the stack.
	stackSlack   = 2
	initialStack = 30
	frameSize    = 80
	threadSize   = 256
)

// frame is a call in progress. Frames are linked, never move, and are kept for reuse.
type frame struct {
	prev, next *frame
	// base is the first register or argument. The function lies just below.
	base *Value
	// pc is the instruction in progress. A Lua frame goes on with the one after it.
	pc *bytecode.Instruction
	// closure is nil unless this is a Lua frame.
	closure *closure
	callInfo
	// slot is where a host frame put the function that it waits for.
	slot int32
	// traced is the last instruction that the line hook saw.
	traced int32
	// then continues a host frame after its call.
	then Function
	// returnCell, with flagCompiled, is the address of the cell at which the caller goes on.
	returnCell uintptr
}

// callInfo is the part of a frame that a call sets with a single store.
type callInfo struct {
	// want is the number of results that the caller takes, or a code below.
	want  int16
	role  role
	flags frameFlags
	// shift is how far a vararg function was moved up, above its arguments.
	shift int32
}

const (
	wantAll    = -1 - iota
	thenStore  // a metamethod's result goes to R[A]
	thenBranch // a metamethod's result decides a comparison
	thenConcat // a metamethod's result is an operand of a concatenation
	thenRetry  // a __close ran, and the instruction starts again
	thenHost   // the caller is no Lua frame, and its role says what follows
)

// role says what a frame that is not Lua's is waiting for.
type role uint8

const (
	roleRunning    role = iota
	roleContinuing      // for a call, to pass its results to then
	roleProtected       // for a call whose errors it catches
	roleResuming        // for a coroutine, as coroutine.resume
	roleWrapping        // for a coroutine, as coroutine.wrap

	// The rest are markers, not functions, and scripts never see them.
	roleRoot    // the bottom of a thread
	roleGoCall  // where Go called in, catching nothing
	roleGoCatch // likewise, catching errors
	roleHidden  // nothing at all, such as a roleGoCall that an error has left
)

type frameFlags uint8

const (
	flagTail      frameFlags = 1 << iota // entered by a tail call
	flagUnwinding                        // has caught an error and is closing variables
	flagDescribe                         // Go will get an error that ends here, and wants its traceback
	flagHook                             // Go is calling a hook
	flagFinalizer                        // Go is calling a finalizer
	flagRetrying                         // the hook or machine code has seen this instruction already
	flagCompiled                         // called by machine code
)

func (f *frame) isFunction() bool { return f.role < roleRoot }

func (L *State) useStack(stack []Value) {
	L.stack, L.limit = stack, stack[len(stack)-stackSlack].location()
}

func (L *State) slotOf(v *Value) int { return int((v.location() - L.stack[0].location()) / slotSize) }

// register returns the slot that an operand of the running Lua frame names.
func (L *State) register(offset uint16) int { return L.slotOf(L.frame.base) + int(offset/slotSize) }

// frameEnd returns the slot after a Lua frame's registers.
func (L *State) frameEnd(f *frame) int { return L.slotOf(f.base) + f.closure.proto.FrameSize }

// ensure makes the slots below end usable.
func (L *State) ensure(end int) {
	if end > len(L.stack)-stackSlack {
		L.growStack(end)
	}
}

func (L *State) growStack(end int) {
	size := min(max(end, 2*len(L.stack)), MaxStack)
	if end > MaxStack {
		if L.overflowed {
			panic(errorInErrorHandling())
		}
		size = MaxStack + overflowRoom
	}
	L.g.charge(max(0, size-len(L.stack)) * slotSize)
	L.moveStack(size)
	if end > MaxStack {
		L.overflowed = true
		L.runtimeError("stack overflow")
	}
}

func (L *State) moveStack(size int) {
	stack := make([]Value, size+stackSlack)
	copy(stack, L.stack)
	for f := L.frame; f != nil; f = f.prev {
		f.base = &stack[L.slotOf(f.base)]
	}
	for _, up := range L.open {
		up.value = &stack[up.slot]
	}
	L.useStack(stack)
}

// stackInUse returns the first slot that nothing refers to.
func (L *State) stackInUse() int {
	end := L.top
	for f := L.frame; f != nil; f = f.prev {
		end = max(end, L.slotOf(f.base))
		if f.closure != nil {
			end = max(end, L.frameEnd(f))
		}
	}
	// Well-formed code keeps these inside its frames; loaded bytecode need not.
	for _, up := range L.open {
		end = max(end, int(up.slot)+1)
	}
	if len(L.toClose) > 0 {
		end = max(end, slices.Max(L.toClose)+1)
	}
	return end
}

// trimStack lets go of everything above top, so that Go can free it.
func (L *State) trimStack() {
	clear(L.stack[L.top:])
	if len(L.stack) > 8*initialStack && !L.overflowed {
		if used := L.stackInUse(); used < len(L.stack)/4 {
			L.moveStack(max(2*used, initialStack))
		}
	}
	const spareFrames = 16
	for f, kept := L.frame.next, 1; f != nil; f, kept = f.next, kept+1 {
		f.base, f.pc, f.closure, f.then = nil, nil, nil, nil
		if kept == spareFrames {
			f.next = nil
		}
	}
}

// relieve lets go of what the stack held when it overflowed or memory ran out, once
// that has been caught.
func (L *State) relieve() {
	if !L.overflowed && !L.starved {
		return
	}
	if used := L.stackInUse(); used < MaxStack {
		L.overflowed, L.starved = false, false
		L.trimStack()
		L.moveStack(min(max(2*used, initialStack), MaxStack))
	}
}

// nextFrame returns the frame above the running one, which is not yet in use.
func (L *State) nextFrame() *frame {
	f := L.frame
	if f.next == nil {
		// Not checked against the memory limit: callers are half-way into a call, and
		// the stack's own growth is.
		L.g.debt += frameSize
		f.next = &frame{prev: f}
	}
	return f.next
}

func (L *State) pushHostFrame(slot int, info callInfo) *frame {
	f := L.nextFrame()
	f.base, f.closure, f.callInfo = &L.stack[slot+1], nil, info
	L.frame = f
	return f
}

// enter gives the running host function its frame, if it has none. The VM calls
// host functions without one, since most never need it; whatever uses the stack
// or looks at frames on their behalf calls enter first.
func (L *State) enter() {
	if L.frameless != 0 {
		L.materialize()
	}
}

func (L *State) materialize() {
	var slot int
	var want int16
	if !L.unsettled {
		slot, want = L.register(L.frame.pc.A), int16(L.frame.pc.C)-1
	} else if slot, want = L.settle(); L.frameless == 0 {
		return // it was some other helper of machine code
	}
	L.top, L.frameless = slot+int(L.frameless), 0
	L.pushHostFrame(slot, callInfo{want: want})
	if L.returned != 0 {
		L.top, L.returned = slot+int(L.returned), 0
		L.outcome = step{kind: stepReturn, slot: slot + 1}
	}
}

func (L *State) push(v Value) {
	L.ensure(L.top + 1)
	L.stack[L.top] = v
	L.top++
}

func (L *State) pushAll(values []Value) {
	L.ensure(L.top + len(values))
	copyValues(L.stack[L.top:], values)
	L.top += len(values)
}

// copyValues copies downwards or between stacks. For the few values of a call, a
// loop beats copy and its bulk write barrier.
func copyValues(to, from []Value) {
	to = to[:len(from)]
	for i := range from { //nolint:staticcheck // the loop is the point
		to[i] = from[i]
	}
}
