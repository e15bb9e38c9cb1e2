package lua

import (
	"errors"
	"strings"
)

// remoteError is the cause of an error that happened in another state.
type remoteError struct {
	message, traceback string
	cause              error
}

func (e *remoteError) Error() string { return e.message }

func (e *remoteError) Unwrap() error { return e.cause }

// RaiseRemote raises again an error that a job met in another state. value is the error's own,
// brought into this one. Each traceback of the error has the job's under it.
func (L *State) RaiseRemote(failure *Error, value Value) Value {
	traceback := strings.TrimSuffix(failure.Traceback, "\n\t[C]: in ?") // the worker's own call
	traceback = strings.Replace(traceback, "stack traceback:", "\nin the job:", 1)
	panic(&raised{value: value, cause: &remoteError{failure.Message, traceback, failure.cause}})
}

// showRemote makes tracebacks go on into the job that an error came from, until undo is called.
func (g *global) showRemote(cause error) (undo func()) {
	before := g.remoteTraceback
	if remote, ok := errors.AsType[*remoteError](cause); ok {
		g.remoteTraceback = remote.traceback
	}
	return func() { g.remoteTraceback = before }
}
