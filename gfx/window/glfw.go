//go:build cgo

package window

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// liveWindows counts windows not yet destroyed; GLFW is initialised while there are any.
// Only the event thread touches it.
var liveWindows int

// Some drivers give exactly the version asked for, so the newest is tried first.
var contextVersions = [][2]int{{4, 6}, {4, 5}, {4, 3}, {4, 1}, {3, 3}}

type glfwWindow struct {
	owner  *Window
	family *glfwWindow // the first of the windows that share this one's textures

	// handle becomes nil, on the event thread, once the window is closed and its context is not
	// current. So that thread, and the one on which the context is current, read it unlocked.
	handle          *glfw.Window
	mu              sync.Mutex
	current, closed bool
}

func openNative(owner *Window, options Options) (native, error) {
	w := &glfwWindow{owner: owner}
	w.family = w
	err := onEventThread(func() error {
		if err := startGLFW(); err != nil {
			return err
		}
		defer stopGLFWIfIdle()
		if err := w.create(options); err != nil {
			return err
		}
		liveWindows++
		w.listen()
		return nil
	})
	if err != nil {
		return nil, err
	}
	return w, nil
}

func startGLFW() error {
	if liveWindows > 0 {
		return nil
	}
	usesX11 := runtime.GOOS != "windows" && runtime.GOOS != "darwin"
	if usesX11 && os.Getenv("DISPLAY") == "" {
		return fmt.Errorf("%w (DISPLAY is not set)", ErrNoDisplay)
	}
	glfw.InitHint(glfw.CocoaChdirResources, glfw.False)
	if err := glfw.Init(); err != nil {
		return fmt.Errorf("%w (%w)", ErrNoDisplay, err)
	}
	// Init returns nil when it cannot connect; only the next call tells.
	if recovered(func() error { glfw.DefaultWindowHints(); return nil }) != nil {
		return fmt.Errorf("%w (cannot connect to %q)", ErrNoDisplay, os.Getenv("DISPLAY"))
	}
	return nil
}

func stopGLFWIfIdle() {
	if liveWindows == 0 {
		glfw.Terminate()
	}
}

func (w *glfwWindow) create(options Options) error {
	var share *glfw.Window
	if options.Share != nil {
		if other, ok := options.Share.native.(*glfwWindow); ok && other.handle != nil {
			share, w.family = other.handle, other.family
		}
	}
	var monitor *glfw.Monitor
	if options.Fullscreen {
		if monitor = glfw.GetPrimaryMonitor(); monitor == nil {
			return errors.New("there is no monitor to cover")
		}
		mode := monitor.GetVideoMode()
		options.Width, options.Height = mode.Width, mode.Height
	}
	for hint, value := range map[glfw.Hint]int{
		glfw.OpenGLProfile:           glfw.OpenGLCoreProfile,
		glfw.OpenGLForwardCompatible: glfw.True,
		glfw.DepthBits:               0,
		glfw.StencilBits:             0,
		glfw.Resizable:               hintFor(!options.FixedSize),
		glfw.ScaleToMonitor:          hintFor(!options.ExactPixels),
		glfw.CocoaRetinaFramebuffer:  hintFor(!options.ExactPixels),
	} {
		glfw.WindowHint(hint, value)
	}
	var err error
	for _, version := range contextVersions {
		glfw.WindowHint(glfw.ContextVersionMajor, version[0])
		glfw.WindowHint(glfw.ContextVersionMinor, version[1])
		if w.handle, err = glfw.CreateWindow(options.Width, options.Height, options.Title, monitor, share); w.handle != nil {
			return nil
		}
	}
	return errors.Join(errors.New("the display has no OpenGL 3.3 core profile"), err)
}

func hintFor(on bool) int {
	if on {
		return glfw.True
	}
	return glfw.False
}

// whileOpen runs call on the event thread, unless the window has gone. GLFW fails these calls
// only for invalid arguments or a window system that refuses, and neither harms the window.
func (w *glfwWindow) whileOpen(call func()) {
	_ = onEventThread(func() error {
		if w.handle != nil {
			call()
		}
		return nil
	})
}

func (w *glfwWindow) setTitle(title string) { w.whileOpen(func() { w.handle.SetTitle(title) }) }

// setSize scales the size as create does. macOS does so itself.
func (w *glfwWindow) setSize(options Options) {
	w.whileOpen(func() {
		scale := 1.0
		if !options.ExactPixels && runtime.GOOS != "darwin" {
			scale = w.owner.Scale()
		}
		w.handle.SetSize(int(scale*float64(options.Width)), int(scale*float64(options.Height)))
		width, height := w.handle.GetFramebufferSize()
		w.owner.Post(Event{Kind: Resize, Width: width, Height: height})
	})
}

func (w *glfwWindow) setResizable(resizable bool) {
	w.whileOpen(func() { w.handle.SetAttrib(glfw.Resizable, hintFor(resizable)) })
}

func (w *glfwWindow) close() {
	w.whileOpen(func() {
		w.mu.Lock()
		w.closed = true
		inUse := w.current
		w.mu.Unlock()
		if inUse {
			w.handle.Hide()
			return
		}
		w.handle.Destroy()
		w.handle = nil
		liveWindows--
		stopGLFWIfIdle()
	})
}
