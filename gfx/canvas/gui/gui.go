// Package gui is immediate-mode widgets on a canvas: a program describes its panels anew in each
// frame, and keeps the values itself.
//
// Start with [New]. In each frame give the window's events to [UI.Input], then call [UI.Panel] and
// the widgets. Input goes to the widgets as the user saw them, in the frame before. Panels are
// painted when the frame ends, over the canvas's other drawing.
//
// A widget is known from frame to frame by its panel and label, apart from any digits, and by its
// place among those that are alike in that. Lengths are pixels times [UI.Scale].
package gui

import (
	"maps"
	"slices"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/gfx/canvas/text"
)

// Style is how all panels look.
type Style struct {
	// Font is nil for the built-in one.
	Font *text.Font
	// Size is that of text, which all other lengths follow.
	Size                         float32
	Text, Panel, Control, Accent canvas.Color
}

// DefaultStyle is light on dark.
var DefaultStyle = Style{Size: 14, Text: 0xe8ecf2ff, Panel: 0x161a22f0, Control: 0x303848ff, Accent: 0x3d7be0ff}

// A Clipboard is what text fields copy to and paste from, such as a window.
type Clipboard interface {
	Clipboard() string
	SetClipboard(text string)
}

// UI is the state of the widgets between frames.
type UI struct {
	// Style holds for the panels begun after it is set.
	Style Style
	// Scale is the display's density.
	Scale float32
	// Clipboard may be nil.
	Clipboard Clipboard

	canvas *canvas.Canvas
	frame  int
	// shown is the targets of the last frame, from bottom to top, and showing those of this one.
	shown, showing []target
	alike          map[id]uint64 // how many have had each name in this frame
	memories       map[id]*memory

	input
	editor editor

	panels []panel // the last is the open one
	paints []paint
	points []canvas.Point
	block  text.Block
	path   canvas.Path
}

type id uint64

// memory is what a panel or a widget keeps while it is not being touched.
type memory struct {
	frame   int // the last in which it showed
	toggled bool
	scroll  float32
	moved   canvas.Point
	// text is value, written out.
	value float64
	text  string
}

// maxMemories is how many are kept of widgets that no longer show.
const maxMemories = 4096

// New returns a UI that lasts until it or the renderer is closed.
func New(c *canvas.Canvas) *UI {
	u := &UI{Style: DefaultStyle, Scale: 1, canvas: c, alike: map[id]uint64{}, memories: map[id]*memory{}}
	u.mouse = canvas.Point{-1, -1}
	c.Renderer().Defer(deferred{u})
	return u
}

// Close drops what this frame has described. The UI must not be used again.
func (u *UI) Close() { u.canvas.Renderer().Undefer(deferred{u}) }

// Canvas returns what the UI draws on.
func (u *UI) Canvas() *canvas.Canvas { return u.canvas }

// identify is FNV-1a. It skips digits, so that a label which shows a number stays the same widget.
func (u *UI) identify(parent id, label string) id {
	const prime = 0x100000001b3
	name := (parent ^ 0xcbf29ce484222325) * prime
	for i := range len(label) {
		if label[i]-'0' > 9 {
			name = (name ^ id(label[i])) * prime
		}
	}
	u.alike[name]++
	return (name ^ id(u.alike[name])<<8) * prime
}

func (u *UI) remember(widget id) *memory {
	m := u.memories[widget]
	if m == nil {
		m = new(memory)
		u.memories[widget] = m
	}
	m.frame = u.frame
	return m
}

// Find returns the pixel at the centre of the first widget or panel title that showed with a label
// in the last frame, for a test to click on.
func (u *UI) Find(label string) (canvas.Point, bool) {
	i := slices.IndexFunc(u.shown, func(t target) bool { return t.label == label && t.role != surface && t.visible.Height > 0 })
	if i < 0 {
		return canvas.Point{}, false
	}
	return center(u.shown[i].visible).Mul(u.Scale), true
}

// deferred keeps the renderer's calls out of UI's methods.
type deferred struct{ *UI }

func (u deferred) Record(*gfx.Encoder) error {
	for i := range u.panels {
		u.paintPanel(&u.panels[i])
	}
	u.followFocus()
	u.shown, u.showing = u.showing, u.shown
	if len(u.memories) > len(u.shown)+len(u.paints)+maxMemories {
		maps.DeleteFunc(u.memories, func(_ id, m *memory) bool { return m.frame != u.frame })
	}
	u.frame++
	u.Drop()
	return nil
}

func (u deferred) Drop() {
	clear(u.alike)
	u.showing, u.panels, u.paints, u.points, u.actions = u.showing[:0], u.panels[:0], u.paints[:0], u.points[:0], u.actions[:0]
	u.tookMouse, u.tookKeys, u.reveal, u.focusNext = false, false, false, false
}

func center(r canvas.Rect) canvas.Point { return canvas.Point{r.X + r.Width/2, r.Y + r.Height/2} }

func contains(r canvas.Rect, p canvas.Point) bool {
	return p[0] >= r.X && p[0] < r.X+r.Width && p[1] >= r.Y && p[1] < r.Y+r.Height
}

func inset(r canvas.Rect, x, y float32) canvas.Rect {
	return canvas.Rect{X: r.X + x, Y: r.Y + y, Width: max(r.Width-2*x, 0), Height: max(r.Height-2*y, 0)}
}

// split cuts a rectangle into a left part of some width, and the rest.
func split(r canvas.Rect, width float32) (left, right canvas.Rect) {
	left, right = r, r
	left.Width, right.X, right.Width = width, r.X+width, r.Width-width
	return left, right
}
