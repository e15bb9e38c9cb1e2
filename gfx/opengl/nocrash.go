//go:build !cgo || !linux

package opengl

// ExitOnCrash has an effect on Linux only.
func ExitOnCrash() {}
