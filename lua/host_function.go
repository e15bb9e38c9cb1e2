package lua

import "slices"

// Function is a Go function that scripts can call. It returns its one result, or
// ends with "return L.Return(…)" or another of the Return methods. It raises errors
// with [State.Errorf] and its kin; a Go panic becomes a Lua error too.
//
// L is the calling thread, and args is valid until the function returns.
type Function func(L *State, args Args) Value

type hostFunction struct {
	header
	// finalizes is set in a class's own __gc, which the tracer need not call.
	finalizes bool
	call      Function
	captured  []Value
	// class is set in a class's functions. Where method is too, the VM checks the
	// object itself and skips call.
	class  *class
	method methodFunction
	// standard is what the compiler knows of a function of the standard library.
	standard *standardFunction
}

// NewFunction returns fn as a value, which any number of states may share.
func NewFunction(fn Function) Value { return (&hostFunction{call: fn}).value() }

// AsFunction returns the Go function behind a value from [NewFunction], so that a
// host function can end by calling it directly, as if it had been called instead.
func (v Value) AsFunction() (Function, bool) {
	if !v.is(kindHost) || len(v.host().captured) > 0 {
		return nil, false
	}
	return v.host().call, true
}

// NewClosure returns a function of this state that keeps the captured values alive.
// fn finds them with [State.Captured].
func (L *State) NewClosure(fn Function, captured ...Value) Value {
	h := &hostFunction{call: fn, captured: slices.Clone(captured)}
	L.g.charge(h.size())
	return h.value()
}

func (h *hostFunction) size() int { return 64 + len(h.captured)*slotSize }

// Captured returns value n, from 1, of those that the running function was made with.
func (L *State) Captured(n int) Value {
	callee := L.frame.base.plus(-1)
	if L.frameless != 0 {
		callee = L.frame.base.at(L.frame.pc.A)
	}
	if !callee.is(kindHost) {
		return Nil
	}
	return Args(callee.host().captured).Get(n)
}

// Return gives the running host function any number of results, or none.
func (L *State) Return(values ...Value) Value {
	if len(values) == 0 { // small enough to be inlined
		L.returned = 1
		return Value{}
	}
	return L.returnSome(values)
}

func (L *State) returnSome(values []Value) Value {
	if L.frameless != 0 {
		call := L.frame.pc
		if call.C-1 <= 1 { // the caller takes at most one
			return values[0]
		}
		if first := L.register(call.A) + 1; first+len(values) < len(L.stack)-stackSlack {
			copyValues(L.stack[first:], values)
			L.returned = int32(len(values)) + 1
			return Nil
		}
		L.materialize()
	}
	first := L.top
	L.pushAll(values)
	L.outcome = step{kind: stepReturn, slot: first}
	return Nil
}

// Push puts a value on the stack, where it stays alive until the running host
// function returns.
func (L *State) Push(v Value) {
	L.enter()
	L.push(v)
}

// CanPush reports whether n more values would fit on the stack.
func (L *State) CanPush(n int) bool {
	L.enter()
	return n <= MaxStack-L.top
}

// ReturnPushed gives the running host function the last n values pushed as its results.
func (L *State) ReturnPushed(n int) Value {
	L.enter()
	if n < 0 || n > L.top-L.slotOf(L.frame.base) {
		L.Errorf("cannot return %d values: fewer were pushed", n)
	}
	L.outcome = step{kind: stepReturn, slot: L.top - n}
	return Nil
}

// ReturnCall ends the running host function with a call of fn, which may yield.
// Its results go to then, which finishes the host function; with a nil then they
// are returned as they are.
func (L *State) ReturnCall(then Function, fn Value, args ...Value) Value {
	L.enter()
	L.frame.then = then
	return L.requestCall(roleContinuing, fn, args)
}

func (L *State) requestCall(waitAs role, fn Value, args []Value) Value {
	slot := L.top
	L.push(fn)
	L.pushAll(args)
	L.frame.role, L.frame.slot = waitAs, int32(slot)
	L.outcome = step{kind: stepCall, slot: slot, want: thenHost}
	return Nil
}
