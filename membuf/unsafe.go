package membuf

import "unsafe"

// stringBytes returns a string's bytes without the copy that []byte(text)
// makes, so that a slice of a large file costs nothing.
//
// It is sound because nothing writes them: they become constant storage, whose
// views are all read-only and which is never poisoned or reused, or the bytes
// of a Source, which a receiver only reads. The slice keeps the string alive.
func stringBytes(text string) []byte {
	return unsafe.Slice(unsafe.StringData(text), len(text))
}

// A StringSource is a [Source] for a string's bytes, uncopied. Its loans are
// not counted: a string never changes, and the loan keeps it alive.
type StringSource string

// Bytes implements [Source].
func (s StringSource) Bytes() []byte { return stringBytes(string(s)) }

// Lend implements [Source].
func (s StringSource) Lend() Loan { return Loan{Bytes: s.Bytes()} }
