// Package lua is a Lua 5.4 virtual machine and its bridge to Go. It knows nothing
// of graphics.
//
// # Running scripts
//
// [New] makes a [State], package stdlib gives it libraries, and [State.Run] or
// [State.Load] and [State.Call] run code. A failure comes back as an [*Error] with
// a traceback. [State.SetContext] and [State.SetMemoryLimit] bound what a script
// may use. [State.Close] runs the remaining finalizers, and [State.CloseContext]
// bounds those too.
//
// A state is for one goroutine at a time, and separate states share nothing.
// [Ref.Release] alone may be called from anywhere.
//
// # Giving scripts Go functions and objects
//
// A [Function] reads its [Args], and returns a [Value] or raises an error. [Bind]
// writes that code for an ordinary Go function, and [State.ValueOf] and [State.Decode]
// convert single values. A [Module] gathers functions with their documentation.
//
// A [Class] is a type of userdata, whose methods are called in one step.
// [Class.New] keeps the Go data inside the userdata; [Class.Wrap] gives an existing
// Go object its one userdata; [NewStruct] copies structs by value. A [LightClass]
// makes values that need no allocation of their own.
//
// Methods that can raise a Lua error, such as [State.Index] or [Table.Set], are for
// host functions. Elsewhere, call them inside [State.Protect].
//
// # Who keeps what alive
//
// Go's collector frees all memory, so holding any Value is safe. A second, Lua-side
// tracer decides when finalizers run and weak tables clear, and it sees only what
// Lua can reach. Go code that keeps a value for later takes a [Ref], or reports it
// through its class's Trace. The tracer runs between instructions, at the end of each
// call and in the Collect methods. So within a host function nothing is collected
// until it calls one of those, Lua or [State.Protect].
//
// # The files
//
// Files are named by family, from the bottom up:
//
//	value   what a value is. It uses no other family.
//	table   raw tables. They use gc only to count memory and for its barrier.
//	gc      the tracer. It may read any object, and calls out only to run finalizers.
//	op      Lua's operators with their metamethods. Each rule stands here once.
//	vm      the instruction loop, frames, calls and coroutines. The loop repeats the
//	        common cases of op for speed, and leaves all others to it.
//	native  the compiler to machine code: what it observes, its translation of bytecode, and
//	        the ways in and out. Like the loop, its code has common cases only.
//	view    typed windows on a host's bytes.
//	error   raising, wording and catching errors.
//	debug   hooks, tracebacks and the inspection of frames.
//	host    the bridge to Go: functions, classes, conversions and references.
//	state   a state's life, and loading code into it.
//
// Only vm, native and error push or pop frames; the others ask for that with a step. Pointer
// arithmetic and casts stay in the files that end in _unsafe.
package lua
