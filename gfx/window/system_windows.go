//go:build cgo

package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"
	"golang.org/x/sys/windows"
)

// GLFW unloads these when it stops, although threads of theirs may still run.
var inputLibraries = []*windows.LazyDLL{windows.NewLazySystemDLL("xinput1_4.dll"), windows.NewLazySystemDLL("dinput8.dll")}

var system = windowSystem{
	placesWindows: true,
	prepare: func() error {
		for _, library := range inputLibraries {
			_ = library.Load() // without it there are no gamepads
		}
		return nil
	},
	chooseAPI: func() (int, string, error) { return glfw.NativeContextAPI, "", nil },
}
