package opengl

import (
	"errors"
	"unsafe"

	"github.com/luagfx/luagfx/gfx/driver"
)

// Window is what this driver needs of a driver.Window: an OpenGL context of its own, core
// profile 3.3 or later. Package gfx/window implements it with GLFW.
//
// The driver draws into frame buffers of its own and copies the result to the
// window, which therefore needs no depth buffer, stencil buffer or multisampling.
//
// The context of the window given to the driver stays current on the render
// thread until Renderer.Shutdown returns, and must exist that long. That of a
// further window is current only while a frame is presented to it; Close must
// not destroy it between MakeCurrent and DetachCurrent.
//
// A window that is also a sync.Locker is locked while the driver works.
type Window interface {
	driver.Window
	// MakeCurrent binds the window's context to the calling thread. An error
	// from a further window means that it is closed: the driver leaves it out.
	MakeCurrent() error
	// DetachCurrent undoes a successful MakeCurrent, on the same thread.
	DetachCurrent()
	// SwapBuffers shows what was drawn. The window's context is current.
	SwapBuffers()
	// SetSwapInterval sets how many refreshes a swap waits for. The window's context is current.
	SetSwapInterval(interval int)
	// ProcAddress returns the address of an OpenGL function. The window's context is current.
	ProcAddress(name string) unsafe.Pointer
	// SharesWith reports whether the two contexts share their textures, as a
	// further window's must with the first. Any goroutine may call it.
	SharesWith(other driver.Window) bool
}

var errNoContext = errors.New("the window has no OpenGL context")
