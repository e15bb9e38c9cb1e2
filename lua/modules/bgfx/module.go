// Package bgfx is the Lua module "bgfx": the renderer of package gfx, with the functions of
// cloudwu's lua-bgfx. [Install] adds it to a state.
//
// A binding reads its arguments, makes one call and returns. What an argument may be is checked
// here as far as its type goes, and by gfx beyond that.
//
// Everything belongs to the state's goroutine.
package bgfx

import (
	"io"
	"slices"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/hotswap"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
)

// Config is what the host decides for a script's renderer. Every field is optional.
type Config struct {
	// NewDriver is called by each bgfx.init. The renderer is the name that the script asked for, such
	// as "NOOP", and the window is nil if it draws off screen. Without NewDriver, scripts get the noop driver.
	NewDriver func(renderer string, window driver.Window) (driver.Driver, error)
	// Width and Height are those of the back buffer if the script gives neither a size nor a window.
	Width, Height int
	// MemoryLimit is that of [gfx.Config].
	MemoryLimit int64
	// Window returns what a script's window draws to, or nil for off screen, and its size.
	Window func(v lua.Value) (window driver.Window, width, height int, err error)
	// ReadFile reads what shaders include, by paths relative to the script.
	ReadFile func(path string) ([]byte, error)
	// Swaps hears of the shaders and textures that scripts make, and is applied after each frame.
	Swaps *hotswap.Set
	// Started is called when a renderer has started.
	Started func(r *gfx.Renderer)
	// BeforeFrame comes first in bgfx.frame, which raises its error.
	BeforeFrame func(r *gfx.Renderer) error
	// BeforeShutdown comes before each shutdown, the script's or the host's.
	BeforeShutdown func(r *gfx.Renderer)
	// NoRenderer, if set, is the error of each call that needs a renderer while none is running.
	NoRenderer error
	// Stderr takes warnings. The default is standard error.
	Stderr io.Writer
	// Log takes what a script asks for with init's loglevel. The default is standard output.
	Log io.Writer
}

// Host is the module's side of one state.
type Host struct {
	// encoder is the current one: nil if the renderer is not running, or if the script has
	// switched to explicit encoders and none is open.
	encoder  *gfx.Encoder
	renderer *gfx.Renderer
	states   stateCache
	floats   []float32 // scratch space for uniforms

	state            *lua.State
	config           Config
	explicitEncoders bool
	platformWindow   *lua.Ref
	handles          registry
	destroyer        *lua.State // the coroutine that is in bgfx.destroy, whose line an epitaph names
	owner            *Host      // of a guest
	guests           []*Host
}

var hostKey = lua.NewKey[Host]()

// Install lets the state's scripts require "bgfx" and "bgfx.util". Closing the state shuts the
// renderer down first, and gives any failure as a warning; [Host.Shutdown] returns it instead.
func Install(L *lua.State, config Config) *Host {
	host := HostOf(L)
	host.config = config
	L.Preload(Module, Util)
	L.BeforeClose(func() {
		if err := host.Shutdown(); err != nil {
			L.Warn(err.Error(), false)
		}
	})
	return host
}

// HostOf returns the module's side of a state.
func HostOf(L *lua.State) *Host {
	host := hostKey.Get(L)
	host.state = L.Main()
	return host
}

// Renderer returns the renderer, or nil if it is not running. Go may end its frames, or shut it
// down, as the script would.
func (h *Host) Renderer() *gfx.Renderer { return h.renderer }

// Abandon drops the draws that the script has recorded since its last frame, if the renderer is running.
func (h *Host) Abandon() {
	if h.renderer != nil {
		h.renderer.Abandon()
	}
}

// running returns the host, whose renderer must be running.
func running(L *lua.State) *Host {
	host := hostKey.Get(L)
	if host.renderer == nil {
		L.Check(host.config.NoRenderer)
		L.Errorf("the renderer is not running; call bgfx.init first")
	}
	return host
}

func rendererOf(L *lua.State) *gfx.Renderer { return running(L).renderer }

// done ends a binding that has no results.
func done(L *lua.State, err error) lua.Value {
	if err != nil {
		L.Raise(err)
	}
	return L.Return()
}

// Module describes the module.
var Module = &lua.Module{
	Name: "bgfx",
	Doc: "The renderer. Calls record a frame, and frame() hands it to the render thread. Views, stages, streams, vertices, " +
		"indices, mip levels and layers count from 0. Colours are 0xRRGGBBAA, except in vertices, where they are 0xAABBGGRR.",
	Init: func(L *lua.State, module *lua.Table) {
		module.SetString(L, "CINTERFACE", tokenClass.New(HostOf(L), 0))
		if HostOf(L).isGuest() {
			refuseOwnersFunctions(L, module)
		}
	},
}

// tokenClass stands in for the pointers through which lua-bgfx serves C code.
var tokenClass = lua.NewLightClass[Host]("token", 0)

func init() {
	Module.Funcs = slices.Concat(lifecycleFuncs, queryFuncs, buffer.Funcs, handleFuncs, viewFuncs, stateFuncs, layoutFuncs,
		bufferFuncs, geometryFuncs, transientFuncs, instanceFuncs, textureFuncs, frameBufferFuncs, transferFuncs, programFuncs,
		uniformFuncs, bindingFuncs, transformFuncs, submitFuncs, encoderFuncs, textFuncs)
	Module.Classes = []*lua.ClassDoc{buffer.Docs(), lua.ViewDocs(), layoutClass.Docs(), transientClass.Docs(), instanceClass.Docs()}
	for _, class := range handleClasses {
		Module.Classes = append(Module.Classes, class.Docs())
	}
}
