// Package window opens native windows, with GLFW, and reports their input.
//
// Start with [Open], give [Window.Context] to the OpenGL driver, and call [Window.Poll] once a
// frame. Any goroutine may call anything here: work that the platform ties to one thread is sent
// to that thread. On macOS it must be the process's first, which a program lends with [Main].
//
// [Offscreen] gives a stand-in with a size and no native window, so that the same loop runs with
// no display. Without cgo it is the only kind.
package window

import (
	"errors"
	"fmt"
	"image"
	"sync"

	"github.com/luagfx/luagfx/gfx/driver"
)

// MaxSize limits a window's width and height.
const MaxSize = 16384

// ErrNoDisplay is the error, possibly wrapped, when no window can be opened at all.
var ErrNoDisplay = errors.New("no display")

// Options describes a window to open.
type Options struct {
	Title string
	// Width and Height grow with the display's density, so that the window looks the same size
	// everywhere. With ExactPixels they do not.
	Width, Height int
	ExactPixels   bool
	FixedSize     bool
	Fullscreen    bool    // cover the primary monitor, at its own resolution
	Hidden        bool    // never show it: it only has a context
	Share         *Window // an open window whose textures this one's context can use
}

func (o Options) validate() error {
	if min(o.Width, o.Height) < 1 || max(o.Width, o.Height) > MaxSize {
		return fmt.Errorf("window: size %dx%d is out of range (each must be 1 to %d)", o.Width, o.Height, MaxSize)
	}
	return nil
}

// native is the platform's side of a window.
type native interface {
	driver.Window
	pollEvents()
	setTitle(title string)
	setSize(options Options)
	setResizable(resizable bool)
	setFullscreen(fullscreen bool)
	setIcon(sizes []image.Image)
	setPointer(cursor Cursor, captured bool)
	clipboard() string
	setClipboard(text string)
	addMappings(lines string)
	gamepad(index int) (Gamepad, bool)
	close()
}

// Window is a window and the state of its input.
type Window struct {
	*surface
	borrowed bool // from a Keeper, which closes the surface
	closed   bool // guarded by mu
}

// surface is what the borrowers of a window share.
type surface struct {
	native native // nil off screen

	mu         sync.Mutex
	input      input
	appearance appearance
}

// Open opens a native window with an OpenGL core context of the highest version available.
func Open(options Options) (*Window, error) {
	w, err := Offscreen(options)
	if err != nil {
		return nil, err
	}
	options.Title = displayable(options.Title)
	if w.native, err = openNative(w, options); err != nil {
		return nil, fmt.Errorf("window: %w", err)
	}
	return w, nil
}

// Offscreen returns a window that is not shown. Its only events are those given to Post.
func Offscreen(options Options) (*Window, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	return &Window{surface: &surface{
		input: input{width: options.Width, height: options.Height, scale: 1}, appearance: appearance{fullscreen: options.Fullscreen},
	}}, nil
}

// Context returns what a driver draws to, which is an opengl.Window, or nil for an off-screen window.
func (w *Window) Context() driver.Window {
	if w.native == nil {
		return nil
	}
	return w.native
}

// Poll appends to events those that have arrived since the last call. It does not wait.
func (w *Window) Poll(events []Event) []Event {
	if w.native != nil {
		w.native.pollEvents()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.input.drain(events)
}

// Post adds an event as if the user had caused it.
func (w *Window) Post(event Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.input.record(event)
}

// Size returns the size in pixels. A minimized window keeps its last one.
func (w *Window) Size() (width, height int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.input.width, w.input.height
}

// Scale returns the density of the window's display: 1 for an ordinary one, often 2 for a dense one.
func (w *Window) Scale() float64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.input.scale
}

// Mouse returns the pointer's position, in pixels from the top left.
func (w *Window) Mouse() (x, y float64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.input.x, w.input.y
}

// KeyDown reports whether a key is held.
func (w *Window) KeyDown(key Key) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return key.valid() && w.input.keys[key]
}

// ButtonDown reports whether a mouse button is held.
func (w *Window) ButtonDown(button Button) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return button.valid() && w.input.buttons[button]
}

// ShouldClose reports whether a Close event has arrived or Close has been called.
func (w *Window) ShouldClose() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.closed || w.input.closeRequested
}

// Close removes the window. If the renderer is using its context, that lives on, unseen, until
// the renderer lets go. Closing twice does nothing.
func (w *Window) Close() {
	w.mu.Lock()
	w.closed = true
	w.mu.Unlock()
	if w.native != nil && !w.borrowed {
		w.native.close()
	}
}
