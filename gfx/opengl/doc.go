// Package opengl is the gfx driver for OpenGL 3.3 and later, core profile.
// Compute and indirect draws need 4.3.
//
// Without a window it draws off screen through EGL, which needs no display: on a
// machine with no GPU, Mesa renders in software. Where there is no EGL, as on Windows
// and macOS, it takes the context of a hidden window.
//
// The driver always draws into frame buffers of its own, and copies the back
// buffer to the window, so pictures are the same on and off screen. Any error that
// OpenGL reports comes back from Renderer.Frame, in the device's own words.
//
// The package needs cgo. Built without it, New returns an error that says so.
package opengl

import (
	"github.com/luagfx/luagfx/gfx/driver"
)

// Options set the driver up.
type Options struct {
	// Window shows the back buffer. With none, the driver draws off screen.
	Window driver.Window
	// Device chooses where to draw off screen: one of [Devices], or a part of its name. The default is the best.
	Device string
	// Debug also treats as errors the device's reports of undefined behaviour.
	Debug bool
}
