// Package window is the Lua module "window": it opens windows and polls their input, for scripts
// that own their loop. [Install] adds it to a state.
package window

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/lua"
)

// MaxWindows limits how many windows a state has open at once.
const MaxWindows = 64

// Config is what the host decides for a script's windows. Every field is optional.
type Config struct {
	// Headless gives scripts off-screen stand-ins, which need no display and get no input.
	Headless bool
	// Width and Height, in pixels, override what a script asks for its first window.
	Width, Height int
	// Time replaces the real clock.
	Time func() (seconds float64)
	// Done makes every poll return false, as if the user had closed the window.
	Done func() bool
	// Keeper lends scripts their first window, unless they are headless.
	Keeper *window.Keeper
}

// Host is the module's side of one state.
type Host struct {
	config Config
	start  time.Time
	// A window stays open until it is closed, reachable or not: the collector must not decide
	// what the user sees.
	open []*window.Window
	// onPoll is told what the first window polls.
	onPoll func(w *window.Window, events []window.Event)
}

var hostKey = lua.NewKey[Host]()

// Install lets the state's scripts require "window".
func Install(L *lua.State, config Config) *Host {
	host := hostKey.Get(L)
	host.config, host.start = config, time.Now()
	L.Preload(Module)
	return host
}

// OnPoll has a function see the events of the oldest open window, before the script does.
func (h *Host) OnPoll(see func(w *window.Window, events []window.Event)) { h.onPoll = see }

// Windows returns the open windows, oldest first.
func (h *Host) Windows() []*window.Window { return slices.Clone(h.open) }

// CloseAll closes every window.
func (h *Host) CloseAll() {
	for _, w := range h.Windows() {
		h.close(w)
	}
}

func (h *Host) close(w *window.Window) {
	w.Close()
	h.open = slices.DeleteFunc(h.open, func(other *window.Window) bool { return other == w })
}

// Target returns what a renderer draws to for a script's window, which is nil for an off-screen
// one, and the window's size.
func (h *Host) Target(v lua.Value) (target driver.Window, width, height int, err error) {
	self, ok := class.Get(v)
	if !ok {
		return nil, 0, 0, fmt.Errorf("expected a window from window.open, got %s", v.TypeName())
	}
	if !slices.Contains(h.open, self.window) {
		return nil, 0, 0, errors.New("the window is closed")
	}
	width, height = self.window.Size()
	return self.window.Context(), width, height, nil
}

// Module describes the module.
var Module = &lua.Module{
	Name:    "window",
	Doc:     "Windows and their input, for scripts that own their loop.",
	Classes: []*lua.ClassDoc{class.Docs()},
	Funcs: []lua.Func{
		{
			Name: "open", Fn: open,
			Doc: "Opens a window, to give to bgfx.init as nwh. It is 1280 by 720 and resizable unless the options say otherwise.",
			Params: []lua.Param{{
				Name: "options", Type: "{ title?: string, width?: integer, height?: integer, resizable?: boolean, fullscreen?: boolean }?",
			}},
			Results: []lua.Param{{Type: "Window"}},
		},
		{
			Name: "time", Fn: now,
			Doc:     "Returns the seconds since the script started. In a headless run each bgfx.frame() adds exactly 1/60.",
			Results: []lua.Param{{Type: "number"}},
		},
	},
}

func open(L *lua.State, args lua.Args) lua.Value {
	host := hostKey.Get(L)
	options := readOptions(args)
	switch {
	case len(host.open) == MaxWindows:
		L.Errorf("cannot open more than %d windows", MaxWindows)
	case len(host.open) > 0:
		options.Share = host.open[0]
	case host.config.Width > 0:
		options.Width, options.Height = host.config.Width, host.config.Height
		options.ExactPixels, options.Fullscreen = true, false
	}
	create := window.Open
	if host.config.Headless {
		create = window.Offscreen
	} else if host.config.Keeper != nil && len(host.open) == 0 {
		create = host.config.Keeper.Open
	}
	self, value := class.New(L)
	w, err := create(options)
	if errors.Is(err, window.ErrNoDisplay) {
		L.Errorf("%w; use --headless to draw off screen", err)
	} else if err != nil {
		L.Errorf("%w", err)
	}
	self.window, host.open = w, append(host.open, w)
	return value
}

var optionNames = []string{"title", "width", "height", "resizable", "fullscreen"}

func readOptions(args lua.Args) window.Options {
	options := window.Options{Title: "luagfx", Width: 1280, Height: 720}
	table := args.OptTable(1)
	if table == nil {
		return options
	}
	size := func(name string, value lua.Value) int {
		pixels, ok := value.ToInt()
		if !ok || pixels < 1 || pixels > window.MaxSize {
			args.Errorf(1, "field '%s': expected an integer from 1 to %d, got %v", name, window.MaxSize, value)
		}
		return int(pixels)
	}
	for key, value := range table.All() {
		switch name, _ := key.AsString(); name {
		case "title":
			var ok bool
			if options.Title, ok = value.ToString(); !ok {
				args.Errorf(1, "field 'title': string expected, got %s", value.TypeName())
			}
		case "width":
			options.Width = size(name, value)
		case "height":
			options.Height = size(name, value)
		case "resizable":
			options.FixedSize = !value.Truthy()
		case "fullscreen":
			options.Fullscreen = value.Truthy()
		default:
			args.Errorf(1, "unknown field '%v'; expected %s", key, strings.Join(optionNames, ", "))
		}
	}
	return options
}

func now(L *lua.State, _ lua.Args) lua.Value {
	host := hostKey.Get(L)
	if host.config.Time != nil {
		return lua.Float(host.config.Time())
	}
	return lua.Float(time.Since(host.start).Seconds())
}
