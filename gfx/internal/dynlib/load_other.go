//go:build !linux || !cgo

package dynlib

// Load has nothing to do here, since the program was linked with its libraries.
func Load(Library) error { return nil }
