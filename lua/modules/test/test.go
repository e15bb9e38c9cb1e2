// Package test is the Lua module "test", which the scripts of "luagfx test" use: assertions, frame
// stepping, a leak check and golden images. [Install] adds it to a state that has "bgfx".
//
// The module is Lua. What only the host can do comes from a [Config].
package test

import (
	_ "embed"
	"errors"
	"fmt"
	"image"

	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/lua"
)

// Source is the module, with its annotations for editors.
//
//go:embed test.lua
var Source string

// Config is what the host does for the module. Every field is required.
type Config struct {
	// Declare is told of each case of the file.
	Declare func(name string, body lua.Value) error
	// Load loads a scene's script.
	Load func(path string) (lua.Value, error)
	// Picture returns the last frame.
	Picture func() (image.Image, error)
	// Golden compares the last frame with the stored picture of that name.
	Golden func(name string) error
	// Windows returns the open windows, oldest first.
	Windows func() []*window.Window
}

// Install lets the state's scripts require "test". The function that it returns ends the scene
// that is still playing, if any; the host calls it when a test has passed.
func Install(L *lua.State, config Config) (stopScene lua.Value, err error) {
	err = L.Protect(func() {
		host := L.NewTable(0, 0)
		L.SetFuncs(host, []lua.Func{
			{Name: "declare", Fn: config.declare}, {Name: "load", Fn: config.load}, {Name: "pixel", Fn: config.pixel},
			{Name: "golden", Fn: config.golden}, {Name: "send", Fn: config.send}, {Name: "close_windows", Fn: config.closeWindows},
		})
		chunk, err := L.Load(Source, "=[test]")
		L.Check(err)
		module := L.NewRef(L.Invoke(chunk, host.Value())).Value()
		stopScene = L.NewRef(L.Index(module, lua.String("stop"))).Value()
		L.Preloaded().SetString(L, "test", lua.NewFunction(func(*lua.State, lua.Args) lua.Value { return module }))
	})
	return stopScene, err
}

// verdict answers as Lua's io does, so that the module can raise the error at the test's line.
func verdict(L *lua.State, result lua.Value, err error) lua.Value {
	if err != nil {
		return L.Return(lua.Nil, lua.String(err.Error()))
	}
	return result
}

func (c *Config) declare(L *lua.State, args lua.Args) lua.Value {
	return verdict(L, lua.True, c.Declare(args.String(1), args.Function(2)))
}

func (c *Config) load(L *lua.State, args lua.Args) lua.Value {
	script, err := c.Load(args.String(1))
	return verdict(L, script, err)
}

func (c *Config) golden(L *lua.State, args lua.Args) lua.Value {
	return verdict(L, lua.True, c.Golden(args.String(1)))
}

func (c *Config) pixel(L *lua.State, args lua.Args) lua.Value {
	x, y := args.Number(1), args.Number(2)
	frame, err := c.Picture()
	if err != nil {
		return verdict(L, lua.Nil, err)
	}
	size := frame.Bounds().Size()
	if !(x >= 0 && x < float64(size.X) && y >= 0 && y < float64(size.Y)) {
		return verdict(L, lua.Nil, fmt.Errorf("pixel %g, %g is outside the %dx%d picture", x, y, size.X, size.Y))
	}
	red, green, blue, _ := frame.At(int(x), int(y)).RGBA()
	color := L.NewTable(3, 0)
	for i, channel := range []uint32{red, green, blue} {
		color.SetInt(L, int64(i+1), lua.Int(int64(channel>>8)))
	}
	return color.Value()
}

func (c *Config) send(L *lua.State, args lua.Args) lua.Value {
	windows := c.Windows()
	if len(windows) == 0 {
		return verdict(L, lua.Nil, errors.New("no window is open; a scene opens its own once test.frames has stepped it"))
	}
	events, err := readEvents(args)
	for _, event := range events {
		windows[0].Post(event)
	}
	return verdict(L, lua.True, err)
}

func (c *Config) closeWindows(L *lua.State, _ lua.Args) lua.Value {
	for _, w := range c.Windows() {
		w.Post(window.Event{Kind: window.Close})
	}
	return L.Return()
}
