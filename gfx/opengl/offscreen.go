//go:build cgo

package opengl

import (
	"fmt"

	"github.com/luagfx/luagfx/gfx/window"
)

// openOffScreen makes a context current that shows nothing: EGL's, which needs no display, or else a hidden window's.
func openOffScreen(options Options) (context, error) {
	c, eglErr := openEGL(options)
	if eglErr == nil || options.Device != "" {
		return c, eglErr
	}
	w, err := window.Open(window.Options{Width: 1, Height: 1, Hidden: true})
	if err == nil {
		hidden := hiddenWindow{w.Context().(Window), w}
		if err = hidden.MakeCurrent(); err == nil {
			return hidden, nil
		}
		w.Close()
	}
	return nil, fmt.Errorf("%w. A hidden window failed too: %v", eglErr, err) //nolint:errorlint // ErrNoDisplay would ask for --headless
}

type hiddenWindow struct {
	Window
	owner *window.Window
}

// DetachCurrent also closes the window, which nothing else can use.
func (w hiddenWindow) DetachCurrent() {
	w.Window.DetachCurrent()
	w.owner.Close()
}
