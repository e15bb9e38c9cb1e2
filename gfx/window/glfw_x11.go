//go:build cgo && (linux || freebsd || netbsd || openbsd)

package window

/*
#cgo LDFLAGS: -lX11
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

// lacksGLX asks ahead, since GLFW's binding takes the failure for a bug of its own and says so on standard error.
func lacksGLX() bool { return C.lacks_glx() != 0 }
