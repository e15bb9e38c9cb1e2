package lua

// A script that catches a host's error holds only its message. The state remembers which Go
// error stands behind that very string, so that raising it again raises the same Go error.
// Strings are told apart by address: an equal one that the script made is another error.

import (
	"fmt"
	"runtime/debug"
	"strings"
)

// PanicError is the cause of the Lua error that a Go panic in a host function became.
type PanicError struct {
	// Value is what was passed to panic, and Stack the goroutine's stack at that time.
	Value any
	Stack string
}

func (e *PanicError) Error() string { return fmt.Sprint("Go panic: ", e.Value) }

// Unwrap returns Value if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// asRaised must be called while the panic's frames are still on Go's stack.
func asRaised(recovered any) *raised {
	if failure, ok := recovered.(*raised); ok {
		return failure
	}
	cause := &PanicError{recovered, string(debug.Stack())}
	return &raised{value: String(cause.Error()), cause: cause, where: 1}
}

const (
	// causeBudget bounds a generation of remembered causes, in bytes; causeCost is what each
	// counts beside its message. So the latest thousand or so are always known.
	causeBudget = 1 << 20
	causeCost   = 900
)

type causes struct {
	recent, older map[messageKey]error
	bytes         int // of recent
}

type messageKey struct {
	p *byte
	n uint64
}

// remember returns a copy of a message that stands for cause. Other values stay as they are.
func (c *causes) remember(message Value, cause error) Value {
	if cause == nil || !message.IsString() || message.length() == 0 || c.behind(message) != nil {
		return message
	}
	if c.bytes += causeCost + message.length(); c.recent == nil || c.bytes > causeBudget {
		c.older, c.recent, c.bytes = c.recent, map[messageKey]error{}, causeCost+message.length()
	}
	message = String(strings.Clone(message.text()))
	c.recent[messageKey{message.p, message.n}] = cause
	return message
}

// behind returns the Go error that a value stands for, if any.
func (c *causes) behind(message Value) error {
	if c.recent == nil {
		return nil
	}
	key := messageKey{message.p, message.n}
	if cause := c.recent[key]; cause != nil {
		return cause
	}
	return c.older[key]
}
