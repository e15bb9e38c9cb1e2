//go:build (linux && (amd64 || arm64)) || (windows && amd64)

package native

import "unsafe"

// enter calls the machine code at an address.
//
//go:noescape
func enter(address uintptr, context, base unsafe.Pointer)
