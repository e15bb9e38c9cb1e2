//go:build cgo && (windows || darwin)

package window

import (
	"runtime"

	"github.com/go-gl/glfw/v3.3/glfw"
)

var system = windowSystem{
	placesWindows: true, coarseUnits: runtime.GOOS == "darwin", touchesContexts: runtime.GOOS == "darwin",
	prepare:   func() error { return nil },
	chooseAPI: func() (int, string, error) { return glfw.NativeContextAPI, "", nil },
}
