package lua

import (
	"context"
	"fmt"
)

// SetContext makes scripts stop once ctx is done. No pcall catches that: the
// outermost call from Go returns an error that wraps the context's cause.
func (L *State) SetContext(ctx context.Context) {
	g := L.g
	if g.stopWatching != nil {
		g.stopWatching()
	}
	g.context = ctx
	g.stopWatching = context.AfterFunc(ctx, func() { g.interrupted.Store(true) })
	if ctx.Err() != nil {
		g.interrupted.Store(true)
	}
}

// Context returns the context of [State.SetContext].
func (L *State) Context() context.Context { return L.g.context }

// CheckInterrupt stops the script if its context is done, and serves any [Poller].
// A host function that may run for long calls it now and then; it costs one load.
func (L *State) CheckInterrupt() {
	if L.g.interrupted.Load() {
		L.g.interrupt()
	}
}

func (g *global) interrupt() {
	// The flag may be left from an earlier context. It is cleared before the causes
	// are read, so that a cancellation in between is not lost.
	g.interrupted.Store(false)
	if g.aborted != nil {
		g.current.Abort(g.aborted)
	}
	if g.context.Err() != nil {
		g.current.Abort(context.Cause(g.context))
	}
	pollingKey.Get(g.main).serve(g.current)
}

// Abort stops the script at once. No pcall catches it and no variable is closed:
// the outermost call from Go returns an error that wraps cause.
func (L *State) Abort(cause error) Value {
	L.g.aborted = cause
	L.g.interrupted.Store(true)
	panic(&raised{value: String(cause.Error()), cause: cause, abort: true})
}

// ExitError is the cause with which os.exit aborts a script. Ending the process is
// left to the host, which can first release what it holds.
type ExitError struct {
	Code int
	// Close says that the script asked for its state to be closed. The main thread's
	// to-be-closed variables are then closed on the way out.
	Close bool
}

func (e *ExitError) Error() string { return fmt.Sprintf("exit status %d", e.Code) }
