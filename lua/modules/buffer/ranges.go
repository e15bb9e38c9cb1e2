package buffer

import (
	"fmt"

	"github.com/luagfx/luagfx/lua"
)

// argumentError is a refusal that has yet to be raised. Its zero value is none.
type argumentError struct {
	argument int
	cause    error
}

func (e argumentError) raise(args lua.Args) { check(args, e.argument, e.cause) }

// check raises err, unless it is nil, as the fault of argument n.
func check(args lua.Args, n int, err error) {
	if err != nil {
		args.Errorf(n, "%w", err)
	}
}

// sliceRequest is the position and size that memory_buffer takes as arguments 2
// and 3. They are as lenient as lua-bgfx's, unlike those of the methods.
type sliceRequest struct {
	position, size int64
	toEnd          bool
}

func sliceArguments(args lua.Args) sliceRequest {
	return sliceRequest{position: args.OptInt(2, 1), size: args.OptInt(3, 0), toEnd: args.Get(3).IsNil()}
}

// within returns the offsets of the slice in a source of some length.
func (r sliceRequest) within(length int) (start, end int, failure argumentError) {
	switch {
	case r.position > int64(length)+1:
		return 0, 0, argumentError{2, fmt.Errorf("position %d is past the end of %d bytes", r.position, length)}
	case r.position > 0:
		start = int(r.position - 1)
	case r.position < 0:
		start = int(max(0, int64(length)+r.position))
	}
	if r.toEnd {
		return start, length, argumentError{}
	}
	if r.size < 0 || r.size > int64(length-start) {
		return 0, 0, argumentError{3, overrun(r.size, start, length)}
	}
	return start, start + int(r.size), argumentError{}
}

func overrun(size int64, offset, length int) error {
	if size < 0 {
		return fmt.Errorf("size %d is negative", size)
	}
	return fmt.Errorf("%d bytes at position %d run past the end of %d bytes", size, offset+1, length)
}

// offsetArgument turns argument n, a method's position in length bytes, into an offset.
func offsetArgument(args lua.Args, n, length int) int {
	position := args.Int(n)
	offset := position - 1
	if position < 0 {
		offset = int64(length) + position
	}
	if offset < 0 || offset > int64(length) {
		args.Errorf(n, "position %d is outside %d bytes, which count from 1", position, length)
	}
	return int(offset)
}

func optOffsetArgument(args lua.Args, n, length int) int {
	if args.Get(n).IsNil() {
		return 0
	}
	return offsetArgument(args, n, length)
}

// sizeArgument returns argument n, a size that defaults to all the bytes after an offset.
func sizeArgument(args lua.Args, n, offset, length int) int {
	size := args.OptInt(n, int64(length-offset))
	mustFit(args, n, size, offset, length)
	return int(size)
}

func mustFit(args lua.Args, n int, size int64, offset, length int) {
	if size < 0 || size > int64(length-offset) {
		args.Errorf(n, "%w", overrun(size, offset, length))
	}
}
