//go:build cgo

package window

import (
	"errors"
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
		w.close()
	}
}

func (w *glfwWindow) SwapBuffers() { w.handle.SwapBuffers() }

func (w *glfwWindow) SetSwapInterval(interval int) { glfw.SwapInterval(interval) }

// ProcAddress only passes on the address of a C function.
func (w *glfwWindow) ProcAddress(name string) unsafe.Pointer { return glfw.GetProcAddress(name) }

func (w *glfwWindow) FramebufferSize() (width, height int) { return w.owner.Size() }

func (w *glfwWindow) SharesWith(other driver.Window) bool {
	sibling, ok := other.(*glfwWindow)
	return ok && sibling.family == w.family
}
