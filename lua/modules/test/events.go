package test

import (
	"errors"
	"fmt"

	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/lua"
)

// readEvents reads the arguments of test.send. Text gives an event for each character.
func readEvents(args lua.Args) ([]window.Event, error) {
	var (
		event window.Event
		err   error
	)
	name, isNamed := args.Get(2).AsString()
	x, hasX := args.Get(2).AsNumber()
	y, hasY := args.Get(3).AsNumber()
	isPress := isNamed && args.Get(3).Type() == lua.TypeBoolean
	switch kind := args.Get(1).String(); {
	case kind == "key" && isPress:
		event = window.Event{Kind: window.KeyEvent, Down: args.Bool(3)}
		event.Key, err = window.ParseKey(name)
	case kind == "mouse_button" && isPress:
		event = window.Event{Kind: window.MouseButton, Down: args.Bool(3)}
		event.Button, err = window.ParseButton(name)
	case kind == "text" && isNamed:
		var events []window.Event
		for _, character := range name {
			events = append(events, window.Event{Kind: window.Text, Rune: character})
		}
		return events, nil
	case kind == "drop" && isNamed:
		event = window.Event{Kind: window.Drop, Path: name}
	case kind == "mouse_move" && hasX && hasY:
		event = window.Event{Kind: window.MouseMove, X: x, Y: y}
	case kind == "wheel" && hasX && hasY:
		event = window.Event{Kind: window.Wheel, DX: x, DY: y}
	case kind == "resize" && hasX && hasY:
		if !(min(x, y) >= 1 && max(x, y) <= window.MaxSize) {
			err = fmt.Errorf("size %gx%g is out of range (each must be 1 to %d)", x, y, window.MaxSize)
		}
		event = window.Event{Kind: window.Resize, Width: int(x), Height: int(y)}
	default:
		err = errors.New(`expected "key" or "mouse_button" with a name and a boolean, "text" or "drop" with a string, ` +
			`or "mouse_move", "wheel" or "resize" with two numbers`)
	}
	if err != nil {
		return nil, err
	}
	return []window.Event{event}, nil
}
