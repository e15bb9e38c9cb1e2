//go:build cgo && !(linux || freebsd || netbsd || openbsd)

package opengl

import (
	"errors"
	"runtime"
)

func openEGL(bool) (context, error) {
	return nil, errors.New(runtime.GOOS + " has no EGL")
}
