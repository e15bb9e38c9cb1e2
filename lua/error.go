package lua

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

// Error is a Lua error that reached Go.
type Error struct {
	// Value is what the script raised, and Message that as text.
	Value   Value
	Message string
	// Traceback starts with "stack traceback:". It is empty after os.exit, and for
	// a script that could not be loaded.
	Traceback string
	cause     error
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the Go error behind this one, if any: what a host function
// raised, even if the script caught it and raised it again, a [*PanicError], [ErrMemory], a context's cause or an [*ExitError].
func (e *Error) Unwrap() error { return e.cause }

// ErrMemory is the cause of Lua's "not enough memory" error.
var ErrMemory = errors.New("not enough memory")

// raised is a Lua error on its way up.
type raised struct {
	value Value
	cause error
	// The message still lacks "bad argument #argument" if that is not 0, and the
	// position of call level where if that is not 0. Both need the frames.
	argument, where int
	// handled means that no message handler is to run, or that it has.
	handled bool
	abort   bool
	catcher *frame
	// message and traceback are filled in for an error that is going to Go.
	message, traceback string
}

func errorInErrorHandling() *raised {
	return &raised{value: String("error in error handling"), handled: true}
}

// Error makes a raised readable when nothing catches it.
func (r *raised) Error() string {
	return "lua: error outside Call or Protect: " + r.value.String()
}

func (r *raised) export() *Error {
	message := r.message
	if message == "" {
		message = r.value.String()
	}
	return &Error{Value: r.value, Message: message, Traceback: r.traceback, cause: r.cause}
}

// Errorf raises an error from a host function, at the position of its caller. It
// does not return.
func (L *State) Errorf(format string, args ...any) Value { return L.Raise(fmt.Errorf(format, args...)) }

// Raise raises a Go error, as [State.Errorf] does. An [*Error] is raised with its
// own value. It does not return.
func (L *State) Raise(err error) Value {
	L.CheckInterrupt()
	if inner, ok := err.(*Error); ok { //nolint:errorlint // a wrapped one has a message of its own
		panic(&raised{value: inner.Value, cause: inner.cause})
	}
	panic(&raised{value: String(err.Error()), cause: err, where: 1})
}

// Check raises err unless it is nil.
func (L *State) Check(err error) {
	if err != nil {
		L.Raise(err)
	}
}

// Throw raises any value as it is. It does not return.
func (L *State) Throw(value Value) Value { panic(&raised{value: value}) }

// ReturnError ends the running host function as Lua's error does: a string first gets the
// position of a call level, unless that is 0. It costs far less than [State.Throw], a Go panic.
func (L *State) ReturnError(value Value, level int) Value {
	if level > 0 && value.IsString() {
		if where := L.Where(level); where != "" {
			L.CheckMemory(value.length())
			value = L.g.causes.remember(L.NewString(where+value.text()), L.g.causes.behind(value))
		}
	}
	L.Push(value)
	L.outcome = step{kind: stepThrow, slot: L.top - 1}
	return Nil
}

// runtimeError raises an error of the VM's own, with a position only if Lua code is running.
func (L *State) runtimeError(format string, args ...any) {
	L = L.g.current
	L.enter()
	message := make([]byte, 0, 128)
	if f := L.frame; f.closure != nil {
		p := f.closure.proto
		message = append(append(message, bytecode.ChunkID(p.Source)...), ':')
		message = append(strconv.AppendInt(message, int64(p.line(p.index(f.pc))), 10), ": "...)
	}
	panic(&raised{value: L.NewString(string(fmt.Appendf(message, format, args...)))})
}

func (L *State) completeMessage(failure *raised) {
	if failure.where == 0 {
		return
	}
	message := failure.value.text()
	if failure.argument != 0 {
		message = L.argumentMessage(failure.argument, message)
	}
	failure.value = L.NewString(L.Where(failure.where) + message)
}

// describe prepares an error for Go, as the lua command's message handler does.
func (L *State) describe(failure *raised) {
	if failure.traceback == "" { // or else it is that of a coroutine which Go resumed
		failure.traceback = L.Traceback(0)
	}
	var ok bool
	if failure.message, ok = failure.value.ToString(); ok {
		return
	}
	failure.message = fmt.Sprintf("(error object is a %s value)", failure.value.Type())
	if toString := L.metamethod(failure.value, eventToString); !toString.IsNil() {
		results, again := L.callCatching(0, Nil, toString, []Value{failure.value})
		if text, ok := Args(results).Get(1).AsString(); ok && again == nil {
			failure.message = text
		}
	}
}

// Where returns "file:line: " for a call level, or "" if that is not Lua code.
// Level 0 is the running function, and 1 its caller.
func (L *State) Where(level int) string {
	if f, ok := L.Frame(level); ok {
		return f.where()
	}
	return ""
}

// ScriptPosition returns "file:line" of the innermost Lua code that is running, or "".
func (L *State) ScriptPosition() string {
	if L = L.g.current; L.unsettled {
		e := L.g.lastExit()
		if p := e.frame.proto; len(p.Lines) > 0 {
			return strings.TrimSuffix(p.where(int(e.pc)), ": ")
		}
		L.enter()
	}
	for f := L.frame; f != nil; f = f.prev {
		if where := (Frame{L, f}).where(); where != "" {
			return strings.TrimSuffix(where, ": ")
		}
	}
	return ""
}
