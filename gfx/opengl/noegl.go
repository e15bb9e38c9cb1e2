//go:build cgo && !(linux || freebsd || netbsd || openbsd)

package opengl

import (
	"errors"
	"runtime"
)

// Devices lists none, since there is no EGL to choose with.
func Devices() []string { return nil }

func openEGL(Options) (context, error) {
	return nil, errors.New(runtime.GOOS + " has no EGL")
}
