package gui

import (
	"math"

	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/gfx/canvas/gui"
	"github.com/luagfx/luagfx/gfx/canvas/text"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/draw"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

var widgetFuncs = []lua.Func{
	declare.Func(`label(text: string|number, align?: "left"|"center"|"right")`, label, "Shows text, wrapped to the panel."),
	declare.Func("button(label: string) -> pressed: boolean", button, "Shows a button."),
	declare.Func("checkbox(label: string, checked?: boolean) -> checked: boolean, changed: boolean", checkbox, "Shows a checkbox."),
	declare.Func("slider(label: string, value: number, min: number, max: number, step?: number) -> value: number, changed: boolean", slider,
		"Picks a number. With a step it is a whole number of steps from min, and an integer if both of those are."),
	declare.Func("choice(label: string, index: integer, items: string[]) -> index: integer, changed: boolean", choice,
		"Picks one of the items, counted from 1, from a list that opens below it."),
	declare.Func("color(label: string, color: integer) -> color: integer, changed: boolean", color,
		"Shows a colour 0xRRGGBBAA, and opens to a slider for each channel."),
	declare.Func("text_field(label: string, text: string) -> text: string, changed: boolean, entered: boolean", textField,
		"Edits a line of text, with a selection and the clipboard. Entered tells that Enter was pressed in it."),
	declare.Func("plot(label: string, values: number[], min?: number, max?: number)", plot,
		"Draws values from left to right, and writes the last. Without a max it spans their own range."),
	declare.Func("row(count: integer)", row, "Puts the next widgets side by side, in equal widths."),
	declare.Func("focus()", focus, "Gives the keyboard to the next widget, unless one has it. A menu calls this in every frame."),
}

// inPanel returns the UI, which must have room for a widget.
func inPanel(L *lua.State) *gui.UI {
	h := hostKey.Get(L)
	if !h.running() || !h.ui.HasPanel() {
		L.Errorf("a widget needs a panel; call gui.panel first, in every frame")
	}
	L.Check(h.ui.CheckRoom())
	return h.ui
}

// textArg refuses now what painting would refuse when the frame ends.
func textArg(args lua.Args, n int) string {
	characters := args.String(n)
	if len(characters) > text.MaxBytes {
		args.Errorf(n, "the text has %d bytes, at most %d are allowed", len(characters), text.MaxBytes)
	}
	return characters
}

var alignNames = []string{"left", "center", "right"}

func label(L *lua.State, args lua.Args) lua.Value {
	align := canvas.Start
	if !args.Get(2).IsNil() {
		align = canvas.Left + canvas.Align(args.Choice(2, alignNames))
	}
	L.Check(inPanel(L).Label(textArg(args, 1), align))
	return L.Return()
}

func button(L *lua.State, args lua.Args) lua.Value {
	return lua.Bool(inPanel(L).Button(textArg(args, 1)))
}

func checkbox(L *lua.State, args lua.Args) lua.Value {
	before := args.Get(2).Truthy()
	after := inPanel(L).Checkbox(textArg(args, 1), before)
	return L.Return(lua.Bool(after), lua.Bool(after != before))
}

func slider(L *lua.State, args lua.Args) lua.Value {
	number := func(n int) float64 {
		draw.NumberArg(args, n)
		return args.Number(n)
	}
	before, low, high, step := number(2), number(3), number(4), 0.0
	if high < low {
		args.Errorf(4, "the max %v is below the min %v", high, low)
	}
	if !args.Get(5).IsNil() {
		if step = number(5); step <= 0 {
			args.Errorf(5, "the step must be above 0")
		}
	}
	after := inPanel(L).Slider(textArg(args, 1), before, low, high, step)
	switch {
	case after == before:
		return L.Return(args.Numeric(2), lua.Bool(false))
	case args.Get(3).IsInt() && args.Get(5).IsInt():
		return L.Return(lua.Int(int64(math.Round(after))), lua.Bool(true))
	}
	return L.Return(lua.Float(after), lua.Bool(true))
}

func choice(L *lua.State, args lua.Args) lua.Value {
	h, before, list := hostKey.Get(L), args.IntIn(2, 0, math.MaxInt32), args.Table(3)
	h.items = h.items[:0]
	for i := range list.Len() {
		item, ok := list.GetInt(i + 1).ToString()
		if !ok || len(item) > text.MaxBytes || i == gui.MaxWidgets {
			args.Errorf(3, "element %d: expected at most %d strings, of at most %d bytes", i+1, gui.MaxWidgets, text.MaxBytes)
		}
		h.items = append(h.items, item)
	}
	after := inPanel(L).Choice(textArg(args, 1), before-1, h.items) + 1
	return L.Return(lua.Int(int64(after)), lua.Bool(after != before))
}

func color(L *lua.State, args lua.Args) lua.Value {
	args.Int(2)
	before := draw.ColorArg(args, 2)
	after := inPanel(L).Color(textArg(args, 1), before)
	return L.Return(lua.Int(int64(after)), lua.Bool(after != before))
}

func textField(L *lua.State, args lua.Args) lua.Value {
	before := textArg(args, 2)
	after, entered := inPanel(L).TextField(textArg(args, 1), before)
	if after == before && args.Get(2).IsString() {
		return L.Return(args.Get(2), lua.Bool(false), lua.Bool(entered))
	}
	return L.Return(L.NewString(after), lua.Bool(after != before), lua.Bool(entered))
}

func plot(L *lua.State, args lua.Args) lua.Value {
	h := hostKey.Get(L)
	h.numbers = draw.ListArg(h.numbers[:0], args, 2)
	low := draw.OptionalNumberArg(args, 3, 0)
	inPanel(L).Plot(textArg(args, 1), h.numbers, low, draw.OptionalNumberArg(args, 4, low))
	return L.Return()
}

func row(L *lua.State, args lua.Args) lua.Value {
	inPanel(L).Row(args.IntIn(1, 1, gui.MaxWidgets))
	return L.Return()
}

func focus(L *lua.State, _ lua.Args) lua.Value {
	inPanel(L).Focus()
	return L.Return()
}
