package lua

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"
)

// SetContext makes scripts stop once ctx is done. No pcall catches that: the
// outermost call from Go returns an error that wraps the context's cause.
func (L *State) SetContext(ctx context.Context) {
	if limit := L.g.timeLimit; limit != nil {
		L.g.watchContext(context.Background()) // the one that within now ends has not stopped the script
		ctx = limit.within(ctx, L.g.nesting > 0)
	}
	L.g.watchContext(ctx)
}

func (g *global) watchContext(ctx context.Context) {
	if g.stopWatching != nil {
		g.stopWatching()
	}
	g.context = ctx
	g.stopWatching = nil
	stop := func() {
		if onStop := g.onStop.Load(); onStop != nil {
			(*onStop)(context.Cause(ctx))
		}
		g.interrupted.Store(true)
	}
	if ctx.Err() != nil {
		stop()
	} else if ctx.Done() != nil {
		g.stopWatching = context.AfterFunc(ctx, stop)
	}
}

// OnStop chooses a function to call, on any goroutine, whenever the state's context ends. It is
// for work that outlasts a call, and so cannot use the context that the call had.
func (L *State) OnStop(fn func(cause error)) { L.g.onStop.Store(&fn) }

// Context returns the context of [State.SetContext].
func (L *State) Context() context.Context { return L.g.context }

// CheckInterrupt stops the script if its context is done, and serves any [Poller].
// A host function that may run for long calls it now and then; it costs one load.
func (L *State) CheckInterrupt() {
	if L.g.interrupted.Load() {
		L.g.interrupt()
	}
}

// attend is where a loop or a call goes if it is interrupted, or else has become hot.
func (L *State) attend() {
	if L.g.interrupted.Load() {
		L.g.interruptBefore(L.frame)
	} else {
		L.g.warm(L.frame.closure.proto)
	}
}

// interruptBefore is interrupt for the interpreter's poll, which comes before the first instruction
// of a loop or a function. A stopped script's traceback should have that one's line.
func (g *global) interruptBefore(f *frame) {
	if g.context.Err() != nil && g.aborted == nil {
		f.pc = advance(f.pc, 1)
		g.current.Abort(context.Cause(g.context))
	}
	g.interrupt()
}

func (g *global) interrupt() {
	// The flag may be left from an earlier context. It is cleared before the causes
	// are read, so that a cancellation in between is not lost.
	g.interrupted.Store(false)
	if g.current.unsettled {
		g.current.enter()
	}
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
	g := L.g
	if _, exits := errors.AsType[*ExitError](cause); exits {
		g.abortedAt = ""
	} else if g.aborted == nil { // or else this is the same abort, further out
		g.abortedAt = g.current.tracebackWithResumers()
	}
	g.aborted = cause
	g.interrupted.Store(true)
	panic(&raised{value: String(cause.Error()), cause: cause, abort: true, traceback: g.abortedAt})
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

// The VM polls one flag at each loop and call, and after each host function, so that
// a context can stop it. A Poller borrows that flag, and so costs a script nothing
// until it is requested.

// A Poller lets any goroutine ask for a callback on the state's own.
type Poller struct {
	g         *global
	callback  func(L *State, inHost bool)
	requested atomic.Bool
}

// polling is what a state keeps for its pollers.
type polling struct {
	pollers []*Poller
	names   map[*hostFunction]string // those that QualifiedName has found
}

var pollingKey = NewKey[polling]()

// NewPoller returns a poller, which lasts as long as the state. The callback gets
// the running thread, and whether a host function, not Lua code, led up to the poll.
// It may read the stack, set a hook or call [State.Abort], but must not run Lua code.
//
// At the poll of a loop, [Frame.Line] may still be the line before the loop's first.
func (L *State) NewPoller(callback func(L *State, inHost bool)) *Poller {
	poller := &Poller{g: L.g, callback: callback}
	p := pollingKey.Get(L)
	p.pollers = append(p.pollers, poller)
	return poller
}

// Request asks for one callback at the next poll, however often it is called until
// then. It is safe from any goroutine, and after the state has closed.
func (p *Poller) Request() {
	p.requested.Store(true)
	p.g.interrupted.Store(true)
}

func (p *polling) serve(L *State) {
	inHost := L.frameless != 0 || L.frame.closure == nil
	for _, poller := range p.pollers {
		if poller.requested.Swap(false) {
			poller.callback(L, inHost)
		}
	}
}

// QualifiedName names a host function as "bgfx.frame" or "MemoryBuffer:write" where it
// can, and otherwise any function as [Frame.Name] does.
func (f Frame) QualifiedName() string {
	fn := f.Function()
	if fn.is(kindHost) {
		p := pollingKey.Get(f.thread)
		name, known := p.names[fn.host()]
		if !known {
			name = f.thread.hostName(fn)
		}
		if name != "" {
			if p.names == nil {
				p.names = map[*hostFunction]string{}
			}
			p.names[fn.host()] = name
			return name
		}
	}
	name, _ := f.Name()
	return name
}

func (L *State) hostName(fn Value) string {
	if class := fn.host().class; class != nil {
		for _, entry := range slices.Concat(class.entries, class.methods.allNodes()) {
			if entry.value.p == fn.p {
				return class.Name + ":" + entry.key.text()
			}
		}
	}
	name, _ := L.libraryName(fn)
	return name
}

// Calls yields the calls in progress, innermost first: those of the running thread,
// then those of the threads that resumed it. It changes nothing, so it leaves out a
// running host function that has no frame yet; [State.Frame] gives it one.
func (L *State) Calls() iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		if L.g.current.unsettled {
			L.g.current.enter()
		}
		for thread := L.g.current; thread != nil; thread = thread.resumer {
			for f := thread.frame; f != nil; f = f.prev {
				if f.isFunction() && !yield(Frame{thread, f}) {
					return
				}
			}
		}
	}
}
