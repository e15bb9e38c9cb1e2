package mesh

import (
	"errors"
	"fmt"
)

// The limits past which a file is refused with ErrLimit.
const (
	// DefaultMaxBytes is the default of Options.MaxBytes.
	DefaultMaxBytes = 4 << 30
	// MaxParts bounds the parts of a model, instances included.
	MaxParts = 1 << 20
	// MaxNodeDepth bounds the nesting of glTF nodes.
	MaxNodeDepth = 4096
	// MaxFaceCorners bounds the corners of one polygon.
	MaxFaceCorners = 100_000
	// MaxLineBytes bounds a line of an OBJ file, with its continuations.
	MaxLineBytes = 16 << 20

	// maxElements bounds the vertices of a part, so that 32 bits number them.
	maxElements = 1 << 29
	// A model may take maxExpansion times the size of its files, plus
	// freeExpansion bytes. Compressed scans reach about 30 times; the bound
	// keeps a tiny file from asking for gigabytes.
	maxExpansion  = 1024
	freeExpansion = 64 << 20
	maxWarnings   = 100
)

var (
	// ErrLimit is the cause of an Error for a file that passes a limit.
	ErrLimit = errors.New("over the limit")
	// ErrUnsupported is the cause of an Error for a file that may be sound, but
	// needs something that this package lacks.
	ErrUnsupported = errors.New("not supported")
)

// An Error says where and why a file could not be loaded.
type Error struct {
	File string
	// Line counts from 1, and is 0 if the place is not a line of text.
	Line int
	// Offset counts bytes from 0, and is -1 if the place is not a byte.
	Offset int
	Err    error
}

func (e *Error) Error() string {
	switch {
	case e.Line > 0:
		return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
	case e.Offset >= 0:
		return fmt.Sprintf("%s: byte %d: %v", e.File, e.Offset, e.Err)
	}
	return fmt.Sprintf("%s: %v", e.File, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

func atLine(line int, err error) *Error { return &Error{Line: line, Offset: -1, Err: err} }

func nowhere(err error) *Error { return &Error{Offset: -1, Err: err} }

func atByte(offset int, err error) *Error { return &Error{Offset: offset, Err: err} }

// inFile gives an error the name of its file, unless it has one.
func inFile(name string, err error) *Error {
	var placed *Error
	if !errors.As(err, &placed) {
		placed = nowhere(err)
	}
	if placed.File == "" {
		placed.File = name
	}
	return placed
}

func overLimit(what string, limit int) error {
	return fmt.Errorf("%w of %d %s", ErrLimit, limit, what)
}

func errFewCorners(primitive Primitive, corners int) error {
	return fmt.Errorf("%s needs at least %d corners, not %d", [...]string{"a face", "a line", "a point"}[primitive], primitive.corners(), corners)
}

var errNotFinite = errors.New("a position is not a finite number")
