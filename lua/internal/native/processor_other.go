//go:build !(linux && (amd64 || arm64)) && !(windows && amd64)

package native

// Here [Unavailable] is never nil, so nothing is compiled or entered.

import (
	"errors"
	"runtime"
	"unsafe"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
	"github.com/luagfx/luagfx/lua/internal/native/machine"
)

var errUntested = errors.New("not tested on " + runtime.GOOS + "/" + runtime.GOARCH)

func checkProcessor() error                         { return errUntested }
func newTarget(*ir.Func) machine.Target             { panic(errUntested) }
func mapCode([]byte) ([]byte, error)                { return nil, errUntested }
func unmapCode([]byte)                              {}
func enter(uintptr, unsafe.Pointer, unsafe.Pointer) { panic(errUntested) }
