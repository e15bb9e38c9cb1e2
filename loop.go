package luagfx

import (
	"cmp"
	"errors"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/math3d"
)

// Start does what bgfx.init does, for a loop that Go owns. It draws in a window that the host has
// opened, and closes after the engine, or with none off screen. The size defaults to the window's, and
// then the Config's. Scripts and mods find the renderer running, and math3d set to its conventions.
func (e *Engine) Start(w *window.Window, config gfx.Config) (*gfx.Renderer, error) {
	if e.closed {
		return nil, lua.ErrClosed
	}
	var target driver.Window
	width, height := e.config.Width, e.config.Height
	if w != nil {
		target = w.Context()
		width, height = w.Size()
	}
	config.Width, config.Height = cmp.Or(config.Width, width), cmp.Or(config.Height, height)
	renderer, err := e.bgfx.Start("OPENGL", target, config)
	if err == nil {
		useConventions(e.state, renderer)
	}
	return renderer, err
}

func useConventions(L *lua.State, renderer *gfx.Renderer) {
	math3d.UseConventions(L, renderer.Caps().HomogeneousDepth, renderer.Caps().OriginBottomLeft)
}

// Frame does what bgfx.frame does: it hands what Go, scripts and mods have recorded to the render
// thread, gives the collector its turn, and advances the headless clock. [Config.Frames] does not limit it.
func (e *Engine) Frame() error {
	if e.Renderer() == nil {
		return errors.New("luagfx: the renderer is not running; call Start first")
	}
	e.frames.run.first++
	_, err := e.state.Call(bgfx.Frame)
	return err
}
