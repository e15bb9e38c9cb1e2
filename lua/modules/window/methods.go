package window

import (
	"strings"

	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

// handle is a script's window. It stays usable once closed, so that a loop may close the window
// and then come round to poll.
type handle struct {
	window *window.Window
	events []window.Event // those of the last poll
	next   int            // the first that the script has not seen
}

var class = lua.NewClass[handle]("Window")

func init() {
	boolean := []lua.Param{{Type: "boolean"}}
	class.Define(lua.Spec[handle]{
		Doc: "A window. It stays open until it is closed or the script ends.",
		Methods: []lua.Method[handle]{
			{
				Name: "poll", Fn: poll, Results: boolean,
				Doc: "Takes in the input since the last call. Returns false once the window should close.",
			},
			{
				Name: "events", Fn: events, Results: []lua.Param{{Type: "(fun(window: Window): string?, any, any, any, any)"}, {Type: "Window"}},
				Doc: "Iterates over the events of the last poll. Each is its kind, followed by its values: " +
					`"key", name, down, repeated; "text", character; "mouse_move", x, y, dx, dy; ` +
					`"mouse_button", name, down, x, y; "wheel", dx, dy; "resize", width, height; "focus", focused; "drop", path, x, y; "close".`,
			},
			{
				Name: "size", Fn: size, Doc: "Returns the size in pixels.",
				Results: []lua.Param{{Name: "width", Type: "integer"}, {Name: "height", Type: "integer"}},
			},
			{
				Name: "scale", Fn: scale, Results: []lua.Param{{Type: "number"}},
				Doc: "Returns the display's density: 1 for an ordinary one, often 2 for a dense one.",
			},
			{
				Name: "key", Fn: key, Doc: "Tells whether a key is held.", Results: boolean,
				Params: []lua.Param{{Name: "name", Type: "string", Doc: `its place on a US keyboard, such as "w" or "left_shift"`}},
			},
			{
				Name: "button", Fn: button, Doc: "Tells whether a mouse button is held.", Results: boolean,
				Params: []lua.Param{{Name: "name", Type: `"left"|"right"|"middle"|"back"|"forward"`}},
			},
			{
				Name: "mouse", Fn: mouse, Doc: "Returns the pointer's position, in pixels from the top left.",
				Results: []lua.Param{{Name: "x", Type: "number"}, {Name: "y", Type: "number"}},
			},
			{
				Name: "gamepad", Fn: gamepad, Doc: "Returns a gamepad's name, buttons and axes, or nil if it is not connected.",
				Params:  []lua.Param{{Name: "index", Type: "integer?", Doc: "from 1, the default"}},
				Results: []lua.Param{{Type: "table<string, string|boolean|number>?"}},
			},
			{
				Name: "capture_mouse", Fn: captureMouse, Params: []lua.Param{{Name: "capture", Type: "boolean"}},
				Doc: "Hides the pointer and lets it move without bounds, or releases it.",
			},
			{Name: "set_title", Fn: setTitle, Doc: "Changes the title.", Params: []lua.Param{{Name: "title", Type: "string"}}},
			declare.Method("set_fullscreen(fullscreen: boolean)", setFullscreen,
				"Covers the monitor that shows most of the window, or puts the window back. A resize event follows."),
			declare.Method("fullscreen() -> boolean", fullscreen, "Tells whether the window covers a monitor."),
			declare.Method("set_icon(file?: data)", setIcon,
				"Takes the contents of a picture file, such as a PNG, of any size; nil restores the default. On macOS and Wayland it does nothing."),
			declare.Method(`set_cursor(shape: "`+strings.Join(window.CursorNames, `"|"`)+`")`, setCursor, "Chooses the pointer's shape over the window."),
			declare.Method("clipboard() -> string", clipboard, "Returns the clipboard's text, which is empty if it has none. A headless window has a clipboard of its own."),
			declare.Method("set_clipboard(text: string)", setClipboard, "Puts text on the clipboard."),
			declare.Method("add_gamepad_mappings(mappings: string)", addGamepadMappings,
				"Teaches further controllers, from lines in the format of SDL's gamecontrollerdb.txt."),
			{Name: "close", Fn: closeWindow, Doc: "Closes the window. A renderer that draws to it goes on, unseen."},
			{Name: "__close", Fn: closeWindow},
		},
	})
}

func poll(L *lua.State, self *handle, _ lua.Args) lua.Value {
	self.events, self.next = self.window.Poll(self.events[:0]), 0
	host := hostKey.Get(L)
	if host.onPoll != nil && len(host.open) > 0 && host.open[0] == self.window {
		host.onPoll(self.window, self.events)
	}
	done := host.config.Done
	return lua.Bool(!self.window.ShouldClose() && (done == nil || !done()))
}

var eventIterator = lua.NewFunction(nextEvent)

func events(L *lua.State, self *handle, args lua.Args) lua.Value {
	self.next = 0
	return L.Return(eventIterator, args.Get(1))
}

func nextEvent(L *lua.State, args lua.Args) lua.Value {
	self := class.Check(args, 1)
	if self.next == len(self.events) {
		return lua.Nil
	}
	e := self.events[self.next]
	self.next++
	switch e.Kind {
	case window.KeyEvent:
		return L.Return(lua.String("key"), lua.String(e.Key.String()), lua.Bool(e.Down), lua.Bool(e.Repeat))
	case window.Text:
		return L.Return(lua.String("text"), lua.String(string(e.Rune)))
	case window.MouseMove:
		return L.Return(lua.String("mouse_move"), lua.Float(e.X), lua.Float(e.Y), lua.Float(e.DX), lua.Float(e.DY))
	case window.MouseButton:
		return L.Return(lua.String("mouse_button"), lua.String(e.Button.String()), lua.Bool(e.Down), lua.Float(e.X), lua.Float(e.Y))
	case window.Wheel:
		return L.Return(lua.String("wheel"), lua.Float(e.DX), lua.Float(e.DY))
	case window.Resize:
		return L.Return(lua.String("resize"), lua.Int(int64(e.Width)), lua.Int(int64(e.Height)))
	case window.Focus:
		return L.Return(lua.String("focus"), lua.Bool(e.Down))
	case window.Drop:
		return L.Return(lua.String("drop"), L.NewString(e.Path), lua.Float(e.X), lua.Float(e.Y))
	default:
		return lua.String("close")
	}
}

func size(L *lua.State, self *handle, _ lua.Args) lua.Value {
	width, height := self.window.Size()
	return L.Return(lua.Int(int64(width)), lua.Int(int64(height)))
}

func scale(_ *lua.State, self *handle, _ lua.Args) lua.Value { return lua.Float(self.window.Scale()) }

func key(_ *lua.State, self *handle, args lua.Args) lua.Value {
	which, err := window.ParseKey(args.String(2))
	if err != nil {
		args.Errorf(2, "%w", err)
	}
	return lua.Bool(self.window.KeyDown(which))
}

func button(_ *lua.State, self *handle, args lua.Args) lua.Value {
	which, err := window.ParseButton(args.String(2))
	if err != nil {
		args.Errorf(2, "%w", err)
	}
	return lua.Bool(self.window.ButtonDown(which))
}

func mouse(L *lua.State, self *handle, _ lua.Args) lua.Value {
	x, y := self.window.Mouse()
	return L.Return(lua.Float(x), lua.Float(y))
}

func gamepad(L *lua.State, self *handle, args lua.Args) lua.Value {
	pad, connected := self.window.Gamepad(args.OptIntIn(2, 1, window.MaxGamepads, 1) - 1)
	if !connected {
		return lua.Nil
	}
	state := L.NewTable(0, 1+len(pad.Buttons)+len(pad.Axes))
	state.SetString(L, "name", lua.String(pad.Name))
	for i, name := range window.GamepadButtons {
		state.SetString(L, name, lua.Bool(pad.Buttons[i]))
	}
	for i, name := range window.GamepadAxes {
		state.SetString(L, name, lua.Float(pad.Axes[i]))
	}
	return state.Value()
}

func closeWindow(L *lua.State, self *handle, _ lua.Args) lua.Value {
	hostKey.Get(L).close(self.window)
	return L.Return()
}
