//go:build cgo && wayland && (linux || freebsd || netbsd)

package window

// #cgo LDFLAGS: -Wl,--as-needed
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/luagfx/luagfx/gfx/internal/dynlib"
)

var system = windowSystem{
	displayVariable: "WAYLAND_DISPLAY", coarseUnits: true,
	prepare:   findCompositor,
	chooseAPI: func() (int, string, error) { return glfw.EGLContextAPI, "", dynlib.Load(dynlib.EGL) },
}

// findCompositor looks where libwayland will, which would print its own complaint.
func findCompositor() error {
	if os.Getenv("WAYLAND_SOCKET") != "" {
		return nil
	}
	socket := cmp.Or(os.Getenv("WAYLAND_DISPLAY"), "wayland-0")
	if !filepath.IsAbs(socket) {
		folder := os.Getenv("XDG_RUNTIME_DIR")
		if folder == "" {
			return errors.New("this is a Wayland build, and XDG_RUNTIME_DIR is not set")
		}
		socket = filepath.Join(folder, socket)
	}
	if _, err := os.Stat(socket); err != nil {
		return fmt.Errorf("this is a Wayland build, and no compositor listens at %s", socket)
	}
	return nil
}
