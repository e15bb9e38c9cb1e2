//go:build cgo

package window

import (
	"image"
	"runtime"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// This file is what a window asks of the desktop around it.

func (w *glfwWindow) setTitle(title string) { w.whileOpen(func() { w.handle.SetTitle(title) }) }

// setSize scales the size as create does.
func (w *glfwWindow) setSize(options Options) {
	w.whileOpen(func() {
		size := w.inUnits(options)
		w.handle.SetSize(size.X, size.Y)
		w.postSize()
	})
}

func (w *glfwWindow) inUnits(options Options) image.Point {
	scale := 1.0
	if !options.ExactPixels && !system.coarseUnits {
		scale = w.owner.Scale()
	}
	return image.Pt(int(scale*float64(options.Width)), int(scale*float64(options.Height)))
}

func (w *glfwWindow) postSize() {
	width, height := w.handle.GetFramebufferSize()
	w.owner.Post(Event{Kind: Resize, Width: width, Height: height})
}

func (w *glfwWindow) setResizable(resizable bool) {
	w.whileOpen(func() { w.handle.SetAttrib(glfw.Resizable, hintFor(resizable)) })
}

func (w *glfwWindow) setFullscreen(fullscreen bool) {
	w.whileOpen(func() {
		switch covers := w.handle.GetMonitor() != nil; {
		case fullscreen == covers:
			return
		case covers:
			w.leaveFullscreen()
		default:
			w.windowed = w.bounds()
			if monitor := monitorUnder(w.windowed); monitor != nil {
				mode := monitor.GetVideoMode() // its own, so that nothing switches
				w.handle.SetMonitor(monitor, 0, 0, mode.Width, mode.Height, mode.RefreshRate)
			}
		}
		w.postSize()
	})
}

func (w *glfwWindow) leaveFullscreen() {
	r := w.windowed
	w.handle.SetMonitor(nil, r.Min.X, r.Min.Y, r.Dx(), r.Dy(), glfw.DontCare)
}

func (w *glfwWindow) bounds() image.Rectangle {
	var corner image.Point
	if system.placesWindows {
		corner = image.Pt(w.handle.GetPos())
	}
	return image.Rectangle{corner, corner.Add(image.Pt(w.handle.GetSize()))}
}

// monitorUnder returns the monitor that shows most of a rectangle, or else the primary one.
func monitorUnder(window image.Rectangle) (best *glfw.Monitor) {
	most := -1
	for _, monitor := range glfw.GetMonitors() {
		if shown := boundsOf(monitor).Intersect(window); monitor.GetVideoMode() != nil && shown.Dx()*shown.Dy() > most {
			best, most = monitor, shown.Dx()*shown.Dy()
		}
	}
	return best
}

func boundsOf(monitor *glfw.Monitor) image.Rectangle {
	mode := monitor.GetVideoMode()
	if mode == nil {
		return image.Rectangle{}
	}
	return image.Rect(0, 0, mode.Width, mode.Height).Add(image.Pt(monitor.GetPos()))
}

// centred returns a rectangle of a size in the middle of another, but with its top left inside.
func centred(size image.Point, in image.Rectangle) image.Rectangle {
	margin := in.Size().Sub(size).Div(2)
	corner := in.Min.Add(image.Pt(max(margin.X, 0), max(margin.Y, 0)))
	return image.Rectangle{corner, corner.Add(size)}
}

// setIcon leaves out the systems on which the icon belongs to the installed application.
func (w *glfwWindow) setIcon(sizes []image.Image) {
	if system.placesWindows && runtime.GOOS != "darwin" {
		w.whileOpen(func() { w.handle.SetIcon(sizes) })
	}
}

var cursorShapes = map[Cursor]glfw.StandardCursor{
	TextCursor: glfw.IBeamCursor, Crosshair: glfw.CrosshairCursor, Hand: glfw.HandCursor, ResizeX: glfw.HResizeCursor, ResizeY: glfw.VResizeCursor,
}

// cursors are those made since GLFW started, which destroys them when it stops. Only the event thread touches them.
var cursors = map[Cursor]*glfw.Cursor{}

func (w *glfwWindow) setPointer(cursor Cursor, captured bool) {
	mode := glfw.CursorNormal
	if captured {
		mode = glfw.CursorDisabled
	} else if cursor == NoCursor {
		mode = glfw.CursorHidden
	}
	w.whileOpen(func() {
		if shape, standard := cursorShapes[cursor]; standard && cursors[cursor] == nil {
			cursors[cursor] = glfw.CreateStandardCursor(shape)
		}
		w.handle.SetCursor(cursors[cursor])
		jumps := captured != (w.handle.GetInputMode(glfw.CursorMode) == glfw.CursorDisabled)
		if w.handle.SetInputMode(glfw.CursorMode, mode); jumps {
			w.measure()
		}
	})
}

// clipboard waits for rendering to pause. On X11, GLFW sleeps until the connection has an answer to
// read, and so would sleep on if a render thread had read it first.
func (w *glfwWindow) clipboard() (text string) {
	drawing.Lock()
	defer drawing.Unlock()
	w.evenWhileDrawing(func() { text = glfw.GetClipboardString() })
	return text
}

func (w *glfwWindow) setClipboard(text string) { w.whileOpen(func() { glfw.SetClipboardString(text) }) }
