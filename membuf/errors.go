package membuf

import (
	"errors"
	"fmt"
)

// The ways in which a call can be refused. Test for them with [errors.Is].
var (
	ErrClosed   = errors.New("buffer was closed")
	ErrFreed    = errors.New("buffer was freed")
	ErrDangling = errors.New("the memory behind the pointer was freed")
	ErrRevoked  = errors.New("the host has revoked this memory")
	ErrExpired  = errors.New("per-frame memory was used after its frame ended")
	ErrReadOnly = errors.New("buffer is read-only")
	ErrInFlight = errors.New("host memory cannot be written while the renderer holds it")
	ErrPerFrame = errors.New("per-frame memory ends before a read-back arrives")
	ErrSize     = errors.New("invalid buffer size")
	ErrRange    = errors.New("out of range")
)

func checkSize(size int) error {
	if size < 0 || size > MaxSize {
		return fmt.Errorf("%w: %d bytes (expected 0 to %d)", ErrSize, size, MaxSize)
	}
	return nil
}

func within(offset, size, length int) bool {
	return offset >= 0 && size >= 0 && offset <= length && size <= length-offset
}

func rangeError(operation string, offset, size, length int) error {
	return fmt.Errorf("%w: %s of %d bytes at offset %d overruns a %d-byte buffer",
		ErrRange, operation, size, offset, length)
}
