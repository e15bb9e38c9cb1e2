// Package gui is the Lua module "gui": immediate-mode widgets, from package canvas/gui. [Install]
// adds it to a state that has "draw" and "window".
package gui

import (
	"errors"

	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/gfx/canvas/gui"
	native "github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/draw"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/internal/spelling"
	"github.com/luagfx/luagfx/lua/modules/window"
)

// host is the module's side of one state.
type host struct {
	ui    *gui.UI
	style gui.Style
	// window is the script's first, as of its latest poll.
	window *native.Window
	// Scratch space for lists.
	items   []string
	numbers []float32
}

var hostKey = lua.NewKey[host]()

// Install lets the state's scripts require "gui", which takes its input from their first window.
func Install(L *lua.State, windows *window.Host) {
	h := hostKey.Get(L)
	h.style = gui.DefaultStyle
	windows.OnPoll(func(w *native.Window, events []native.Event) {
		if h.window = w; h.running() {
			h.ui.Input(events)
		}
	})
	L.Preload(Module)
	L.BeforeClose(func() {
		if h.ui != nil {
			h.ui.Close()
			h.ui = nil
		}
	})
}

func (h *host) running() bool { return h.ui != nil && !h.ui.Canvas().Renderer().Closed() }

// Module describes the module.
var Module = &lua.Module{
	Name: "gui",
	Doc: "Immediate-mode widgets: describe the panels in every frame, and keep the values yourself. A widget returns its value as the user " +
		"has left it, and whether that changed. Lengths grow with the display's density. Panels show over all else in their view.",
	Funcs: append([]lua.Func{
		declare.Func(`panel(view: integer, title?: string, options?: { x?: number|"center", y?: number|"center", width?: number, height?: number })`, panel,
			"Begins a panel, which takes the widgets up to the next. It is at 8, 8 and 260 wide by default; a negative x or y counts from the "+
				"far edge. Without a height it fits its widgets, as far as the view allows. What does not fit scrolls."),
		declare.Func("wants_mouse() -> boolean", asking((*gui.UI).WantsMouse),
			"Tells whether the mouse is over a panel or drags from one, so that the scene should ignore it."),
		declare.Func("wants_keyboard() -> boolean", asking((*gui.UI).WantsKeyboard), "Tells whether a widget takes the keys, so that the scene should ignore them."),
		declare.Func("find(label: string) -> x?: number, y?: number", find,
			"Returns the pixel at the centre of the widget, item or title that showed with a label in the last frame, for test.send."),
		declare.Func("style(options?: { font?: Font, size?: number, text?: integer, panel?: integer, control?: integer, accent?: integer })", style,
			"Sets the font, its size and the colours of the panels begun from now on. What is left out returns to its default."),
	}, widgetFuncs...),
}

func asking(ask func(*gui.UI) bool) lua.Function {
	return func(L *lua.State, _ lua.Args) lua.Value {
		h := hostKey.Get(L)
		return lua.Bool(h.running() && ask(h.ui))
	}
}

func find(L *lua.State, args lua.Args) lua.Value {
	if h, label := hostKey.Get(L), args.String(1); h.running() {
		if at, found := h.ui.Find(label); found {
			return L.Return(lua.Float(float64(at[0])), lua.Float(float64(at[1])))
		}
	}
	return lua.Nil
}

// eachField calls read for each field of argument n, a table or nil. Read reports an unknown one by errUnknown.
func eachField(args lua.Args, n int, names []string, read func(name string, value lua.Value) error) {
	options := args.OptTable(n)
	if options == nil {
		return
	}
	for key, value := range options.All() {
		name, _ := key.AsString()
		if err := read(name, value); errors.Is(err, errUnknown) {
			args.Errorf(n, "%w", spelling.Unknown("field", key.String(), names))
		} else if err != nil {
			args.Errorf(n, "field '%s': %w", name, err)
		}
	}
}

var (
	errUnknown  = errors.New("unknown field")
	panelFields = []string{"x", "y", "width", "height"}
	styleFields = []string{"font", "size", "text", "panel", "control", "accent"}
)

func panel(L *lua.State, args lua.Args) lua.Value {
	h, c := hostKey.Get(L), draw.Canvas(L)
	view, title := draw.ViewArg(args, 1), args.OptString(2, "")
	at := gui.Placement{Offset: canvas.Point{8, 8}, Width: 260}
	eachField(args, 3, panelFields, func(name string, value lua.Value) (err error) {
		switch name {
		case "x", "y":
			axis := name[0] - 'x'
			at.Anchor[axis], at.Offset[axis], err = positionOf(value)
		case "width":
			at.Width, err = draw.LengthOf(value)
		case "height":
			at.Height, err = draw.LengthOf(value)
		default:
			err = errUnknown
		}
		return err
	})
	if h.ui == nil || h.ui.Canvas() != c {
		h.ui = gui.New(c)
	}
	if h.ui.Style = h.style; h.window != nil {
		h.ui.Scale, h.ui.Clipboard = float32(h.window.Scale()), h.window
	}
	L.Check(h.ui.CheckRoom())
	h.ui.Panel(view, title, at)
	return L.Return()
}

func positionOf(v lua.Value) (anchor, offset float32, err error) {
	if name, _ := v.AsString(); name == "center" {
		return 0.5, 0, nil
	}
	if x, _ := v.AsNumber(); x < 0 {
		offset, err = draw.LengthOf(lua.Float(-x))
		return 1, -offset, err
	}
	if offset, err = draw.LengthOf(v); err != nil {
		err = errors.New(`finite number or "center" expected`)
	}
	return 0, offset, err
}

func style(L *lua.State, args lua.Args) lua.Value {
	s := gui.DefaultStyle
	eachField(args, 1, styleFields, func(name string, value lua.Value) (err error) {
		switch name {
		case "font":
			s.Font, err = draw.FontOf(value)
		case "size":
			s.Size, err = draw.LengthOf(value)
		case "text":
			s.Text, err = draw.ColorOf(value)
		case "panel":
			s.Panel, err = draw.ColorOf(value)
		case "control":
			s.Control, err = draw.ColorOf(value)
		case "accent":
			s.Accent, err = draw.ColorOf(value)
		default:
			err = errUnknown
		}
		return err
	})
	hostKey.Get(L).style = s
	return L.Return()
}
