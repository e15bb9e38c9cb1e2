//go:build cgo

package window

import (
	"errors"
	"sync"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/luagfx/luagfx/gfx/driver"
)

// These methods implement opengl.Window. They run on the render thread, as GLFW allows for contexts.

func (w *glfwWindow) MakeCurrent() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed && !w.current { // the main window is bound again after each further one
		return errors.New("the window is closed")
	}
	err := recovered(func() error { w.handle.MakeContextCurrent(); return nil })
	w.current = w.current || err == nil
	return err
}

func (w *glfwWindow) DetachCurrent() {
	glfw.DetachCurrentContext()
	w.mu.Lock()
	w.current = false
	closed := w.closed
	w.mu.Unlock()
	if closed {
		w.closeLocked() // the driver holds the lock
	}
}

func (w *glfwWindow) SwapBuffers() { w.handle.SwapBuffers() }

func (w *glfwWindow) SetSwapInterval(interval int) { glfw.SwapInterval(interval) }

// ProcAddress only passes on the address of a C function.
func (w *glfwWindow) ProcAddress(name string) unsafe.Pointer { return glfw.GetProcAddress(name) }

func (w *glfwWindow) FramebufferSize() (width, height int) { return w.owner.Size() }

// Scale is 1 for a window of exact pixels, whose pictures must not depend on the display.
func (w *glfwWindow) Scale() float64 {
	if w.exactPixels {
		return 1
	}
	return w.owner.Scale()
}

// drawing keeps events and rendering apart on macOS. There GLFW updates a context from the event thread when its
// window moves or changes size, and only one thread at a time may use a context. A poll serves every window.
// Elsewhere it is shared, and only reading the clipboard needs it whole.
var drawing sync.RWMutex

func (*glfwWindow) Lock() {
	if system.touchesContexts {
		drawing.Lock()
	} else {
		drawing.RLock()
	}
}

func (*glfwWindow) Unlock() {
	if system.touchesContexts {
		drawing.Unlock()
	} else {
		drawing.RUnlock()
	}
}

func (w *glfwWindow) SharesWith(other driver.Window) bool {
	sibling, ok := other.(*glfwWindow)
	return ok && sibling.family == w.family
}
