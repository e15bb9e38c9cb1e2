package lua

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/chunk"
	"github.com/luagfx/luagfx/lua/internal/compile"
)

// State is a Lua thread: the main one that [New] returns, or a coroutine. Threads
// that share a main thread share everything but their stacks, and only one
// goroutine may use them at a time.
type State struct {
	header
	status Status
	// frameless is 1 + the number of arguments while a host function runs that has
	// no frame yet, and otherwise 0. See [State.enter].
	frameless int32
	// returned is 1 + the number of results, if a host function returned none or a
	// frameless one put them in place of its arguments, and otherwise 0.
	returned int32
	g        *global
	frame    *frame
	// limit is the address that a frame's registers must not pass.
	limit uintptr
	stack []Value
	// top is the first free slot. In a Lua frame it means something only between an
	// instruction that leaves all its results and the one that takes them.
	top int
	// outcome is what the running host function asked for instead of one result.
	outcome step

	open    []*upvalue // open upvalues, by rising slot
	toClose []int      // slots of to-be-closed variables, rising

	overflowed bool   // a stack overflow is being handled, in room kept for that
	starved    bool   // memory ran out, and nobody has caught that yet
	unsettled  bool   // machine code has left, and its frames and registers are not yet written out
	dirty      bool   // listed in tracer.dirtyThreads
	failed     bool   // dead of the error in failure, and not yet closed
	goCalls    int    // calls from Go in progress; a yield cannot cross them
	protected  int    // pcalls in progress
	resumer    *State // who gets the next yield
	failure    Value
	hook       *hook
	transfer   *transfer // not nil while a hook runs
	root       frame
}

// global is what the threads of one state share.
type global struct {
	tracer
	attention
	compiler

	main, current *State
	globals       *Table
	registry      *Table
	typeMetas     [typeCount]*Table
	classMetas    []*Table // by class id
	keyed         []*byte  // by Key id
	refs          []*Ref
	objects       objectCache
	spare         spareStacks
	causes        causes

	nesting   int // calls from Go and resumes in progress
	converted int // bytes of Go data made from the arguments of the latest bound function

	context      context.Context
	stopWatching func() bool
	aborted      error
	warn         func(message string, continued bool)
	beforeClose  []func()
	closing      bool
	closed       bool
	// hostOnly skips the finalizers of scripts, which have run out of time in closing.
	hostOnly bool

	timeLimit *timeLimit // nil if there is none
	abortedAt string     // the traceback that goes with aborted
	// newCallbacks says that Go has been given a Lua function since collectCallbacks last ran.
	newCallbacks bool
	afterCall    func()
	// readOnlyWhat names the tables that refuse a store, if they are not a job's copies.
	readOnlyWhat string

	// guestGlobals is the copy of another state's globals, while a job of that one's runs.
	guestGlobals    *Table
	remoteTraceback string // goes under each traceback while a job's error is being handled
	onStop          atomic.Pointer[func(cause error)]
}

// attention is one word, which machine code polls as a whole.
type attention struct {
	_ [0]uint64
	// interrupted is polled by loops and calls, and may be set from any goroutine.
	interrupted atomic.Bool
	logIsFull   uint32
}

// ErrClosed is the error of a call on a state that has been closed.
var ErrClosed = errors.New("lua: the state is closed")

// New returns a state with no libraries, no memory limit and no context.
func New() *State {
	g := &global{context: context.Background()}
	g.init()
	g.compileMode, _ = DefaultCompileMode()
	L := g.newThread()
	L.status = Running
	g.main, g.current = L, L
	g.globals, g.registry = L.NewTable(0, 0), L.NewTable(2, 0)
	g.registry.SetInt(L, 1, L.Value())
	g.registry.SetInt(L, 2, g.globals.Value())
	return L
}

// Close runs every pending finalizer, newest first, and ends the state. Later
// calls return [ErrClosed]. It panics if a script is running, which gets that as an
// error; a host function that wants to end the script calls [State.Abort].
//
// A cancelled script is still cleaned up after: once the context of [State.SetContext]
// is done, finalizers have [CloseGrace] before they are stopped.
func (L *State) Close() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(L.g.hostContext(), func() { time.AfterFunc(CloseGrace, cancel) })()
	L.CloseContext(ctx)
}

// CloseGrace is how long [State.Close] waits for the finalizers of a cancelled script.
const CloseGrace = time.Second

// CloseContext is [State.Close] with a time limit of the host's choice. Once ctx is
// done, scripts' finalizers are stopped or skipped. A class's Finalize still runs.
func (L *State) CloseContext(ctx context.Context) {
	g := L.g
	if g.closing {
		return
	}
	if g.nesting > 0 {
		panic("lua: Close called while a script is running")
	}
	L.SetContext(context.Background())
	for len(g.beforeClose) > 0 {
		last := len(g.beforeClose) - 1
		fn := g.beforeClose[last]
		g.beforeClose = g.beforeClose[:last]
		fn()
	}
	g.closing = true
	g.finalizeEverything(ctx)
	g.closed = true
	g.declare(0)
}

// BeforeClose makes [State.Close] call fn, newest first, ahead of every finalizer.
// It is for letting go of memory that a finalizer may free.
func (L *State) BeforeClose(fn func()) { L.g.beforeClose = append(L.g.beforeClose, fn) }

// AfterEachCall makes fn run whenever a call from Go ends, in any way, and leaves no script
// running. It replaces an earlier fn, and must not use the state.
func (L *State) AfterEachCall(fn func()) { L.g.afterCall = fn }

// IsIdle reports that no script or host function is running.
func (L *State) IsIdle() bool { return L.g.nesting == 0 }

// Globals returns the global table.
func (L *State) Globals() *Table { return L.g.globals }

// Global returns a global variable, without metamethods.
func (L *State) Global(name string) Value { return L.g.globals.GetString(name) }

// SetGlobal sets a global variable, without metamethods.
func (L *State) SetGlobal(name string, value Value) { L.g.globals.Set(L, Intern(name), value) }

// Registry returns a table for the host's own use.
func (L *State) Registry() *Table { return L.g.registry }

// Loaded returns the table that scripts know as package.loaded.
func (L *State) Loaded() *Table { return L.registryTable(loadedKey) }

const loadedKey = "_LOADED"

// Preloaded returns the table that scripts know as package.preload.
func (L *State) Preloaded() *Table { return L.registryTable("_PRELOAD") }

func (L *State) registryTable(name string) *Table {
	t, ok := L.g.registry.GetString(name).AsTable()
	if !ok {
		t = L.NewTable(0, 0)
		L.g.registry.SetString(L, name, t.Value())
	}
	return t
}

// Main returns the main thread.
func (L *State) Main() *State { return L.g.main }

// SetWarningHandler chooses who gets warnings, such as an error in a finalizer. A
// message may come in pieces, all but the last with continued set.
func (L *State) SetWarningHandler(warn func(message string, continued bool)) { L.g.warn = warn }

// Warn gives a warning, or a piece of one, to the handler if there is one.
func (L *State) Warn(message string, continued bool) {
	if L.g.warn != nil {
		L.g.warn(message, continued)
	}
}

// Load compiles source text into a function. The name follows Lua's rule:
// "@file.lua" for a file, "=label" for anything else with a name. A failure is an [*Error].
func (L *State) Load(source, name string) (Value, error) { return L.LoadMode(source, name, "t") }

// LoadMode is Load with the mode of Lua's load: "t" allows text, "b" a binary chunk
// from [Dump], which is verified, and "bt" both. The function's first upvalue is
// the global table.
func (L *State) LoadMode(source, name, mode string) (Value, error) {
	form, read := "text", compile.SourceMetered
	if strings.HasPrefix(source, chunk.Signature[:1]) {
		form, read = "binary", chunk.LoadMetered
	}
	if !strings.Contains(mode, form[:1]) {
		return Nil, loadError(fmt.Errorf("attempt to load a %s chunk (mode is '%s')", form, mode))
	}
	compiled, err := read(source, name, L.meterLoading)
	if L.g.nesting > 0 {
		L.CheckInterrupt()
	}
	if err != nil {
		return Nil, loadError(err)
	}
	return L.mainClosure(compiled), nil
}

func loadError(cause error) *Error {
	if failure, ok := errors.AsType[*Error](cause); ok {
		return failure
	}
	return &Error{Value: String(cause.Error()), Message: cause.Error(), cause: cause}
}

// meterLoading counts a syntax tree, which is many times the size of its source,
// towards the limit.
func (L *State) meterLoading(bytes int) error {
	if !L.g.admits(bytes) {
		return ErrMemory
	}
	return context.Cause(L.g.context)
}

func (L *State) mainClosure(compiled *bytecode.Proto) Value {
	c := L.newClosure(L.link(compiled))
	for i := range compiled.Upvalues {
		up := new(upvalue)
		up.value = &up.closed
		if i == 0 {
			up.closed = L.g.globals.Value()
		}
		*c.upvalue(uint16(i)) = up
	}
	return c.value()
}

// Run compiles and calls source text, and returns its results.
func (L *State) Run(source, name string, args ...Value) ([]Value, error) {
	fn, err := L.Load(source, name)
	if err != nil {
		return nil, err
	}
	return L.Call(fn, args...)
}

// Dump returns a Lua function as a binary chunk, without debug information if strip is set.
func Dump(fn Value, strip bool) ([]byte, bool) {
	if !fn.is(kindClosure) {
		return nil, false
	}
	return chunk.Dump(fn.closure().proto.Proto, strip), true
}
