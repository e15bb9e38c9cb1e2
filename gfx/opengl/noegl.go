//go:build cgo && !(linux || freebsd || netbsd || openbsd)

package opengl

import (
	"errors"
	"runtime"
)

func openOffScreen(bool) (context, error) {
	return nil, errors.New("drawing off screen needs EGL, which " + runtime.GOOS + " lacks; open a window")
}
