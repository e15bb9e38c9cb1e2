//go:build cgo

package window

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"os"
	"sync"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// windowSystem is what differs between X11, Wayland, Windows and macOS.
type windowSystem struct {
	// displayVariable names the display in the environment, if anything does.
	displayVariable string
	// placesWindows says that a program may know its window's place, and coarseUnits that places and sizes are not in pixels.
	placesWindows, coarseUnits bool
	// touchesContexts says that handling a window's events changes its context, which must then be idle.
	touchesContexts bool

	prepare func() error
	// chooseAPI returns how to make contexts. If that is not the usual way, detour starts a failure's message.
	chooseAPI func() (api int, detour string, err error)
}

// liveWindows counts windows not yet destroyed; GLFW is initialised while there are any.
// Only the event thread touches it.
var liveWindows int

// Some drivers give exactly the version asked for, so the newest is tried first.
var contextVersions = [][2]int{{4, 6}, {4, 5}, {4, 3}, {4, 1}, {3, 3}}

// family is the windows that share their textures. They are all created from a hidden window that
// is never drawn with, since on Windows the context to share with must not be current on another thread.
type family struct {
	source  *glfw.Window
	hints   map[glfw.Hint]int // those that made its context; sharing needs the same
	members int
}

func newFamily() (*family, error) {
	api, detour, err := system.chooseAPI()
	if err != nil {
		return nil, fmt.Errorf("%w with OpenGL (%s%w)", ErrNoDisplay, detour, err)
	}
	// Robust access keeps a stray index or storage offset from faulting, and tells of a reset.
	for _, robustness := range []int{glfw.LoseContextOnReset, glfw.NoResetNotification, glfw.NoRobustness} {
		for _, version := range contextVersions {
			f := &family{hints: map[glfw.Hint]int{
				glfw.ContextVersionMajor: version[0], glfw.ContextVersionMinor: version[1], glfw.ContextRobustness: robustness,
				glfw.OpenGLProfile: glfw.OpenGLCoreProfile, glfw.OpenGLForwardCompatible: glfw.True,
				glfw.DepthBits: 0, glfw.StencilBits: 0, glfw.ContextCreationAPI: api,
			}}
			f.setHints()
			glfw.WindowHint(glfw.Visible, glfw.False)
			err = recovered(func() (err error) { f.source, err = glfw.CreateWindow(1, 1, "", nil, nil); return err })
			if f.source != nil {
				return f, nil
			}
		}
	}
	return nil, fmt.Errorf("%w with an OpenGL 3.3 core profile (%s%w)", ErrNoDisplay, detour, cmp.Or(err, errors.New("no reason is given")))
}

func (f *family) setHints() {
	glfw.DefaultWindowHints()
	for hint, value := range f.hints {
		glfw.WindowHint(hint, value)
	}
}

func (f *family) endIfEmpty() {
	if f.members == 0 {
		f.source.Destroy()
	}
}

type glfwWindow struct {
	owner  *Window
	family *family
	// windowed is where it goes when it leaves full screen.
	windowed    image.Rectangle
	exactPixels bool

	// handle becomes nil, on the event thread, once the window is closed and its context is not
	// current. So that thread, and the one on which the context is current, read it unlocked.
	handle          *glfw.Window
	mu              sync.Mutex
	current, closed bool
}

func openNative(owner *Window, options Options) (native, error) {
	w := &glfwWindow{owner: owner, exactPixels: options.ExactPixels}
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
		if monitor := w.handle.GetMonitor(); monitor != nil {
			w.windowed = centred(w.inUnits(options), boundsOf(monitor))
		}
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
	if err := system.prepare(); err != nil {
		return fmt.Errorf("%w (%w)", ErrNoDisplay, err)
	}
	glfw.InitHint(glfw.CocoaChdirResources, glfw.False)
	if err := glfw.Init(); err != nil {
		return fmt.Errorf("%w (%w)", ErrNoDisplay, err)
	}
	// Init returns nil when it cannot connect; only the next call tells.
	if recovered(func() error { glfw.DefaultWindowHints(); return nil }) != nil {
		return fmt.Errorf("%w (cannot connect to %q)", ErrNoDisplay, os.Getenv(system.displayVariable))
	}
	if mappings, err := readMappings(os.Getenv(mappingsVariable)); err == nil && mappings != "" {
		glfw.UpdateGamepadMappings(mappings)
	}
	return nil
}

func stopGLFWIfIdle() {
	if liveWindows == 0 {
		glfw.Terminate()
		clear(cursors)
	}
}

func (w *glfwWindow) create(options Options) (err error) {
	var monitor *glfw.Monitor
	refreshRate := glfw.DontCare // which would switch a monitor to its highest
	if options.Fullscreen {
		if monitor = glfw.GetPrimaryMonitor(); monitor == nil {
			return errors.New("there is no monitor to cover")
		}
		if mode := monitor.GetVideoMode(); mode != nil {
			options.Width, options.Height, refreshRate = mode.Width, mode.Height, mode.RefreshRate
		}
	}
	if options.Share != nil {
		if other, ok := options.Share.native.(*glfwWindow); ok && other.handle != nil {
			w.family = other.family
		}
	}
	if w.family == nil {
		if w.family, err = newFamily(); err != nil {
			return err
		}
	}
	defer w.family.endIfEmpty()
	w.family.setHints()
	glfw.WindowHint(glfw.RefreshRate, refreshRate)
	glfw.WindowHint(glfw.Visible, hintFor(!options.Hidden))
	glfw.WindowHint(glfw.Resizable, hintFor(!options.FixedSize))
	glfw.WindowHint(glfw.ScaleToMonitor, hintFor(!options.ExactPixels))
	glfw.WindowHint(glfw.CocoaRetinaFramebuffer, hintFor(!options.ExactPixels))
	if w.handle, err = glfw.CreateWindow(options.Width, options.Height, options.Title, monitor, w.family.source); w.handle == nil {
		return errors.Join(errors.New("the display refuses the window"), err)
	}
	w.family.members++
	return nil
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
	w.Lock()
	defer w.Unlock()
	w.evenWhileDrawing(call)
}

func (w *glfwWindow) evenWhileDrawing(call func()) {
	_ = onEventThread(func() error {
		if w.handle != nil {
			call()
		}
		return nil
	})
}

func (w *glfwWindow) close() {
	w.Lock()
	defer w.Unlock()
	w.closeLocked()
}

// closeLocked only hides a window whose context is in use.
func (w *glfwWindow) closeLocked() {
	w.evenWhileDrawing(func() {
		w.mu.Lock()
		w.closed = true
		inUse := w.current
		w.mu.Unlock()
		if inUse {
			w.hide()
			return
		}
		w.handle.Destroy()
		w.handle = nil
		w.family.members--
		w.family.endIfEmpty()
		liveWindows--
		stopGLFWIfIdle()
	})
}

// hide leaves full screen first, since GLFW ignores a request to hide such a window.
func (w *glfwWindow) hide() {
	if w.handle.GetMonitor() != nil {
		w.leaveFullscreen()
	}
	w.handle.SetInputMode(glfw.CursorMode, glfw.CursorNormal)
	w.handle.Hide()
}
