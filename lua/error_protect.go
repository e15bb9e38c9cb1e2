package lua

// A Lua error is a Go panic with a *raised. It unwinds Go's stack only as far as
// the nearest call from Go, and leaves Lua's frames as they were, so that the
// message handler can still see them. Whoever catches it then drops the frames.
// Where there is no Go stack to unwind, [State.throw] spares the panic.

import (
	"context"
	"errors"
	"slices"
)

// maxNesting bounds calls from Go and resumes inside each other, and so Go's stack.
const maxNesting = 200

// Call calls fn and returns its results. A failure is an [*Error], and leaves the
// state usable. A host function passes such an error on with [State.Raise].
func (L *State) Call(fn Value, args ...Value) ([]Value, error) {
	results, err := L.callUncloned(nil, fn, args) //nolint:staticcheck // no context of its own
	return slices.Clone(results), err
}

// CallContext is [State.Call], and stops the script when either ctx or the state's own is done.
func (L *State) CallContext(ctx context.Context, fn Value, args ...Value) ([]Value, error) {
	results, err := L.callUncloned(ctx, fn, args)
	return slices.Clone(results), err
}

// callUncloned's results are valid until the stack is next used. ctx may be nil.
func (L *State) callUncloned(ctx context.Context, fn Value, args []Value) ([]Value, error) {
	g := L.g
	if g.closed {
		return nil, ErrClosed
	}
	if g.nesting == 0 && g.afterCall != nil {
		defer g.afterCall()
	}
	if g.nesting == 0 && g.timeLimit != nil {
		g.timeLimit.start()
		defer g.timeLimit.stop(g)
	}
	if ctx != nil && ctx != g.context && ctx.Done() != nil {
		defer g.alsoStopAt(ctx)()
	}
	results, failure := g.current.callCatching(flagDescribe, Nil, fn, args)
	if failure != nil {
		return nil, failure.export()
	}
	return results, nil
}

// Protect runs fn as a host function, and returns the error that it raises. Outside
// of one, a method that raises an error panics. The tracer may run once fn has returned.
func (L *State) Protect(fn func()) error {
	_, err := L.Call(NewFunction(func(*State, Args) Value {
		fn()
		return Nil
	}))
	return err
}

// Invoke calls fn from a host function and returns its first result. An error passes
// through, and fn cannot yield. The tracer may run meanwhile, and sees the host
// function's arguments and what it pushed, but not its Go variables. To catch an
// error use [State.Call], never recover, which would leave the callee's frames behind.
func (L *State) Invoke(fn Value, args ...Value) Value {
	return Args(L.g.current.invoke(0, fn, args)).Get(1)
}

// InvokeAll is [State.Invoke] with all the results.
func (L *State) InvokeAll(fn Value, args ...Value) []Value {
	return slices.Clone(L.g.current.invoke(0, fn, args))
}

// invoke's results are valid until the stack is next used.
func (L *State) invoke(flags frameFlags, fn Value, args []Value) []Value {
	results, failure := L.callFromGo(roleGoCall, flags, Nil, fn, args)
	if failure != nil {
		panic(failure)
	}
	return results
}

func (L *State) callCatching(flags frameFlags, handler, fn Value, args []Value) ([]Value, *raised) {
	return L.callFromGo(roleGoCatch, flags, handler, fn, args)
}

// goCall is a call from Go in progress, and what the thread goes back to after it.
type goCall struct {
	L                       *State
	marker                  *frame
	top, nesting, protected int
	outcome                 step
}

// callFromGo runs fn on L, which is the current thread, above a marker frame.
func (L *State) callFromGo(as role, flags frameFlags, handler, fn Value, args []Value) ([]Value, *raised) {
	L.enter()
	if L.returned != 0 { // a deferred call, after a Return of nothing
		L.outcome, L.returned = step{kind: stepReturn, slot: L.top}, 0
	}
	top := L.top
	// The marker's two slots may lie in the slack, so that even a full stack overflows
	// inside the call and not before it.
	if top+1 >= len(L.stack) {
		L.moveStack(len(L.stack) + initialStack)
	}
	L.stack[top] = handler
	var c goCall
	c.L, c.top, c.nesting, c.protected, c.outcome = L, top, L.g.nesting, L.protected, L.outcome
	c.marker = L.pushHostFrame(top, callInfo{role: as, flags: flags})
	c.marker.slot = int32(top + 1)
	L.top, L.outcome.kind = top+1, stepDone
	L.goCalls++
	L.g.nesting++

	var failure *raised
	if L.g.nesting < maxNesting && L.enterAtOnce(&L.stack[top+1], thenHost, fn, args) {
		failure = c.attempt(nil)
	} else {
		L.stack[top+1] = Nil
		failure = c.attempt(func() step {
			L.checkNesting()
			return L.call(L.callAtTop(thenHost, fn, args...))
		})
	}
	if failure != nil {
		return c.recoverFrom(failure)
	}
	c.unnest()
	return c.finish(), nil
}

func (c *goCall) unnest() {
	c.L.goCalls--
	c.L.g.nesting, c.L.protected = c.nesting, c.protected
}

func (c *goCall) finish() (results []Value) {
	L := c.L
	results = L.stack[c.top+1 : L.top]
	L.frame, L.top, L.outcome = c.marker.prev, c.top, c.outcome
	return results
}

// recoverFrom goes on from each error that is caught inside the call, and ends the call.
func (c *goCall) recoverFrom(failure *raised) ([]Value, *raised) {
	L := c.L
	var caught *raised
	for failure != nil && !failure.abort {
		pending, escaped := failure, false
		failure = c.attempt(func() (next step) {
			next, escaped = L.g.current.catch(pending)
			return next
		})
		if escaped {
			failure = pending
			break
		}
		if c.marker.flags&flagUnwinding != 0 && pending.catcher == c.marker {
			caught = pending
		}
	}

	c.unnest()
	switch {
	case failure != nil && failure.abort:
		L.dropAborted(failure, c.marker)
	case failure != nil:
		c.marker.role = roleHidden
		return nil, failure
	default:
		failure = caught
	}
	results := c.finish()
	if caught != nil {
		L.relieve()
	}
	return results, failure
}

func (L *State) checkNesting() {
	switch nesting := L.g.nesting; {
	case nesting == maxNesting:
		L.runtimeError("C stack overflow")
	case nesting >= maxNesting+maxNesting/10: // handling that overflow overflowed again
		panic(errorInErrorHandling())
	}
}

// attempt runs from a first step, if there is one, until the call is over or an error is raised.
func (c *goCall) attempt(first func() step) (failure *raised) {
	g, done := c.L.g, false
	defer func() {
		if done {
			return
		}
		if recovered := recover(); recovered != nil {
			failure = asRaised(recovered)
			return
		}
		// A host function has called runtime.Goexit.
		c.unnest()
		c.L.dropAborted(&raised{}, c.marker)
		c.finish()
	}()
	if first != nil {
		g.drive(first())
	}
	for g.current.frame.closure != nil {
		g.current.execute()
	}
	done = true
	return nil
}

// catch finds who catches an error in this thread. escaped is set if that lies
// beyond the innermost call from Go.
func (L *State) catch(failure *raised) (next step, escaped bool) {
	L.enter()
	L.outcome, L.returned = step{}, 0
	if f := L.frame; f.closure != nil {
		L.top = L.frameEnd(f)
	}
	if !failure.handled {
		L.handle(failure)
	}
	f := L.barrierToErrors()
	switch f.role {
	case roleGoCall:
		return step{}, true
	case roleRoot:
		return L.die(failure), false
	}
	failure.catcher = f
	return L.dropTo(f, failure.value), false
}

// barrierToErrors returns the innermost frame that catches errors or was called from Go.
func (L *State) barrierToErrors() *frame {
	f := L.frame
	for !f.catches() && f.role != roleGoCall {
		f = f.prev
	}
	return f
}

// dropTo gives an error to the frame that catches it.
func (L *State) dropTo(f *frame, value Value) step {
	L.closeUpvalues(int(f.slot))
	f.flags |= flagUnwinding
	L.frame = f
	L.stack[f.slot] = value
	return step{kind: stepUnwind}
}

// throw raises the error with which a host function has ended.
func (L *State) throw(value Value) step {
	switch f := L.barrierToErrors(); {
	case f.role == roleProtected && L.stack[f.slot-1].IsNil():
		return L.dropTo(f, value)
	case f.role == roleProtected || f.role == roleRoot:
		next, _ := L.catch(&raised{value: value})
		return next
	}
	panic(&raised{value: value})
}

func (f *frame) catches() bool {
	return f.role == roleProtected || f.role == roleGoCatch || f.role == roleRoot
}

// handle completes an error's message and runs the message handler, while the
// frames that raised it are still there.
func (L *State) handle(failure *raised) {
	causes := &L.g.causes
	if failure.cause == nil {
		failure.cause = causes.behind(failure.value)
	}
	if failure.cause != nil {
		defer L.g.showRemote(failure.cause)()
	}
	L.completeMessage(failure)
	failure.value, failure.handled = causes.remember(failure.value, failure.cause), true
	f := L.frame
	for !f.catches() {
		f = f.prev
	}
	if f.role == roleRoot {
		if f.flags&flagDescribe != 0 {
			failure.traceback = L.Traceback(0)
		}
		return
	}
	if handler := L.stack[f.slot-1]; !handler.IsNil() {
		results, again := L.callCatching(0, handler, handler, []Value{failure.value})
		switch {
		case again == nil:
			failure.value = causes.remember(Args(results).Get(1), failure.cause)
		case again.abort:
			panic(again)
		default:
			failure.value, failure.cause = again.value, again.cause
		}
	} else if f.flags&flagDescribe != 0 {
		L.describe(failure)
	}
}

// unwind closes the next variable above the top frame, which has caught an error
// and keeps it in its slot. A __close that fails replaces that error.
func (L *State) unwind() step {
	f := L.frame
	errorSlot := int(f.slot)
	if slot, ok := L.takeToClose(errorSlot + 1); ok {
		v := L.stack[slot]
		L.top = slot + 1
		return L.callAtTop(thenHost, L.metamethod(v, eventClose), v, L.stack[errorSlot])
	}
	L.top = errorSlot + 1
	if f.role == roleGoCatch {
		return step{}
	}
	L.relieve()
	f.role, f.flags = roleRunning, f.flags&^flagUnwinding
	L.protected--
	L.stack[errorSlot-1] = False
	return step{kind: stepReturn, slot: errorSlot - 1}
}

// dropAborted discards all that ran above a marker, coroutines included.
func (L *State) dropAborted(failure *raised, marker *frame) {
	g := L.g
	for co := g.current; co != L; {
		resumer := co.resumer
		co.reset()
		co = resumer
	}
	g.switchTo(L)
	L.frameless, L.returned, L.frame, L.unsettled = 0, 0, marker, false
	slot := int(marker.slot)
	L.closeUpvalues(slot)
	var exit *ExitError
	closing := errors.As(failure.cause, &exit) && exit.Close
	if g.nesting > 0 && closing {
		// The outermost call closes the variables, which must stay in place until then.
		L.top = slot
		return
	}
	if g.nesting == 0 {
		g.aborted = nil
		if closing {
			_ = L.closeVariables(slot, nil) // the exit stands, as in C Lua
		}
	}
	for ok := true; ok; {
		_, ok = L.takeToClose(slot)
	}
	L.top = slot
	L.relieve()
}
