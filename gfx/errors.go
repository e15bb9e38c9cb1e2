package gfx

import (
	"errors"
	"fmt"

	"github.com/luagfx/luagfx/gfx/driver"
)

// The kinds of failure, for errors.Is.
var (
	// ErrArgument is a value that is malformed, or does not suit the others.
	ErrArgument = errors.New("invalid argument")
	// ErrRange is a number, or a range of bytes or pixels, outside what exists.
	ErrRange = errors.New("out of range")
	// ErrHandle is a handle that is zero, destroyed, or of another kind or renderer.
	ErrHandle = errors.New("invalid handle")
	// ErrExpired is transient storage used after its frame.
	ErrExpired = errors.New("expired")
	// ErrOrder is a call that is wrong at this moment.
	ErrOrder = errors.New("call out of order")
	// ErrLimit is a request past one of the renderer's Limits.
	ErrLimit = errors.New("limit exceeded")
	// ErrUnsupported is a feature or format that the device lacks.
	ErrUnsupported = errors.New("not supported by the device")
	// ErrShader is a shader that does not parse, compile or link.
	ErrShader = errors.New("invalid shader")
	// ErrDriver is a failure below the renderer, such as a lost context.
	ErrDriver = errors.New("driver failure")
	// ErrShutdown is any call after Shutdown.
	ErrShutdown = errors.New("the renderer has been shut down")
)

// Error is the type of the errors that this package returns.
type Error struct {
	// Op is what was attempted, such as "create texture".
	Op string
	// Kind is one of the Err values.
	Kind error
	// Detail gives the offending value and what would have been accepted.
	Detail error
}

func (e *Error) Error() string { return e.Op + ": " + e.Detail.Error() }

// Unwrap returns Kind and Detail.
func (e *Error) Unwrap() []error { return []error{e.Kind, e.Detail} }

func fail(op string, kind error, format string, args ...any) error {
	return &Error{Op: op, Kind: kind, Detail: fmt.Errorf(format, args...)}
}

func shutDown(op string) error { return &Error{Op: op, Kind: ErrShutdown, Detail: ErrShutdown} }

// within checks low ≤ value ≤ high. It is small enough to inline.
func within(op, what string, value, low, high int) error {
	if value < low || value > high {
		return outside(op, what, value, low, high)
	}
	return nil
}

func outside(op, what string, value, low, high int) error {
	if low == high {
		return fail(op, ErrRange, "%s is %d, but must be %d", what, value, low)
	}
	if low > high {
		return fail(op, ErrRange, "%s is %d, but there is room for none", what, value)
	}
	return fail(op, ErrRange, "%s is %d, outside %d to %d", what, value, low, high)
}

// firstError lets a run of checks read as a list.
func firstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// invalid makes err, unless it is nil, an ErrArgument.
func invalid(op string, err error) error { return ofKind(op, ErrArgument, err) }

func ofKind(op string, kind, err error) error {
	if err == nil {
		return nil
	}
	return &Error{Op: op, Kind: kind, Detail: err}
}

// driverError gives a driver's refusal a kind. Any other error of its is an ErrDriver.
func driverError(op string, refused, err error) error {
	if refusal, ok := errors.AsType[driver.Refusal](err); ok {
		return ofKind(op, refused, refusal.Reason)
	}
	return ofKind(op, ErrDriver, err)
}
