// Package dynlib keeps X11, EGL and GLX out of a program's list of needed libraries, so that it
// starts on a machine without them. On Linux it defines each of their functions that we or the
// bindings call, as a stub that finds the real one at its first call.
//
// Call [Load] before the first use of a library: a stub can only abort.
package dynlib

// Library is a shared library, and what to install to get it.
type Library struct{ File, Debian, Fedora string }

// The libraries that have stubs, and libGLX, which GLFW prefers to libGL.
var (
	X11 = Library{"libX11.so.6", "libx11-6", "libX11"}
	EGL = Library{"libEGL.so.1", "libegl1", "mesa-libEGL"}
	GL  = Library{"libGL.so.1", "libgl1", "mesa-libGL"}
	GLX = Library{"libGLX.so.0", "libglx0", "libglvnd-glx"}
)
