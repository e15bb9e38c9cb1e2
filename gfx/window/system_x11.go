//go:build cgo && !wayland && (linux || freebsd || netbsd || openbsd)

package window

/*
#cgo LDFLAGS: -Wl,--as-needed -lX11
#include <X11/Xlib.h>

static int lacks_glx(void) {
	Display *display = XOpenDisplay(NULL);
	if (display == NULL) return 0;
	int unused, has = XQueryExtension(display, "GLX", &unused, &unused, &unused);
	XCloseDisplay(display);
	return !has;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"os"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/luagfx/luagfx/gfx/internal/dynlib"
)

var system = windowSystem{
	displayVariable: "DISPLAY", placesWindows: true,
	prepare: func() error {
		if os.Getenv("DISPLAY") == "" {
			return errors.New("DISPLAY is not set")
		}
		return dynlib.Load(dynlib.X11)
	},
	chooseAPI: chooseAPI,
}

// chooseAPI asks ahead, since GLFW's binding takes a missing GLX for a bug of its own and says so on standard error.
func chooseAPI() (api int, detour string, err error) {
	switch {
	case dynlib.Load(dynlib.GLX) != nil && dynlib.Load(dynlib.GL) != nil:
		detour = fmt.Sprintf("%v. EGL failed too: ", dynlib.Load(dynlib.GL))
	case C.lacks_glx() != 0:
		detour = "the X server has no GLX extension, and EGL failed too: "
	default:
		return glfw.NativeContextAPI, "", nil
	}
	return glfw.EGLContextAPI, detour, dynlib.Load(dynlib.EGL)
}
