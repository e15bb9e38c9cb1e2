//go:build cgo

package window

import "github.com/go-gl/glfw/v3.3/glfw"

var system = windowSystem{
	placesWindows: true, coarseUnits: true, touchesContexts: true,
	prepare:   func() error { return nil },
	chooseAPI: func() (int, string, error) { return glfw.NativeContextAPI, "", nil },
}
