package window

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"golang.org/x/image/draw"
)

// This file has what a window shares with the desktop. An off-screen window only remembers it.

// appearance is what a program has set since it opened the window.
type appearance struct {
	fullscreen, captured bool
	cursor               Cursor
	clipboard            string // of an off-screen window
}

// change applies a change under the lock, and reports whether the native window must follow.
func (w *Window) change(apply func(*appearance)) (now appearance, shows bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	before := w.appearance
	apply(&w.appearance)
	return w.appearance, w.native != nil && w.appearance != before
}

// SetTitle changes the title.
func (w *Window) SetTitle(title string) {
	if w.native != nil {
		w.native.setTitle(displayable(title))
	}
}

// SetFullscreen covers the monitor that shows most of the window, at that monitor's resolution, or puts
// the window back where it was. A Resize event follows. An off-screen window keeps its size.
func (w *Window) SetFullscreen(fullscreen bool) {
	if _, shows := w.change(func(a *appearance) { a.fullscreen = fullscreen }); shows {
		w.native.setFullscreen(fullscreen)
	}
}

// Fullscreen reports whether the window was opened or set so.
func (w *Window) Fullscreen() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.appearance.fullscreen
}

// SetIcon shows a picture of any size as the window's icon; nil restores the default. On macOS and
// Wayland it does nothing, since the icon there belongs to the installed application.
func (w *Window) SetIcon(picture image.Image) {
	if w.native != nil {
		w.native.setIcon(iconSizes(picture))
	}
}

// iconSizes fits a picture into the squares that desktops show. Their own scaling is coarse.
func iconSizes(picture image.Image) (sizes []image.Image) {
	if picture == nil || picture.Bounds().Empty() {
		return nil
	}
	for _, side := range []int{128, 48, 32, 16} {
		icon, from := image.NewNRGBA(image.Rect(0, 0, side, side)), picture.Bounds()
		size := from.Size().Mul(side).Div(max(from.Dx(), from.Dy()))
		corner := icon.Rect.Max.Sub(size).Div(2)
		scaler := draw.Scaler(draw.BiLinear)
		if size.X >= from.Dx() { // a small icon is drawn pixel by pixel
			scaler = draw.NearestNeighbor
		}
		scaler.Scale(icon, image.Rectangle{corner, corner.Add(size)}, picture, from, draw.Src, nil)
		if size.X < from.Dx() {
			picture = icon // a large one is read only once
		}
		sizes = append(sizes, icon)
	}
	return sizes
}

// Cursor is the shape of the pointer over a window.
type Cursor uint8

// The shapes.
const (
	Arrow Cursor = iota
	TextCursor
	Crosshair
	Hand
	ResizeX
	ResizeY
	NoCursor
)

// CursorNames are the names that ParseCursor reads, in the order of the shapes.
var CursorNames = []string{"arrow", "text", "crosshair", "hand", "resize_x", "resize_y", "none"}

// ParseCursor returns the shape with the given name.
func ParseCursor(name string) (Cursor, error) {
	if cursor := slices.Index(CursorNames, name); cursor >= 0 {
		return Cursor(cursor), nil
	}
	return 0, fmt.Errorf("unknown cursor %.40q (expected %s)", name, strings.Join(CursorNames, ", "))
}

// SetCursor chooses the pointer's shape. Repeating the last choice costs nothing.
func (w *Window) SetCursor(cursor Cursor) {
	if now, shows := w.change(func(a *appearance) { a.cursor = cursor }); shows {
		w.native.setPointer(now.cursor, now.captured)
	}
}

// CaptureMouse hides the pointer and lets it move without bounds, as for a first-person camera.
func (w *Window) CaptureMouse(capture bool) {
	if now, shows := w.change(func(a *appearance) { a.captured = capture }); shows {
		w.native.setPointer(now.cursor, now.captured)
	}
}

// Clipboard returns the clipboard's text, with line feeds for line ends, or "" if it has none.
// An off-screen window has a clipboard of its own.
func (w *Window) Clipboard() string {
	if w.native != nil {
		return lineFeeds.Replace(displayable(w.native.clipboard()))
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return lineFeeds.Replace(w.appearance.clipboard)
}

var lineFeeds = strings.NewReplacer("\r\n", "\n")

// SetClipboard puts text on the clipboard.
func (w *Window) SetClipboard(text string) {
	if text = displayable(text); w.native != nil {
		w.native.setClipboard(text)
	} else {
		w.change(func(a *appearance) { a.clipboard = text })
	}
}

// displayable makes text the UTF-8 C string that GLFW requires.
func displayable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", " "), "\uFFFD")
}
