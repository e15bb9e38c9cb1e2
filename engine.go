package luagfx

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/gfx/opengl"
	nativewindow "github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/app"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/camera"
	"github.com/luagfx/luagfx/lua/modules/draw"
	"github.com/luagfx/luagfx/lua/modules/files"
	"github.com/luagfx/luagfx/lua/modules/gui"
	"github.com/luagfx/luagfx/lua/modules/image"
	"github.com/luagfx/luagfx/lua/modules/math3d"
	"github.com/luagfx/luagfx/lua/modules/mesh"
	"github.com/luagfx/luagfx/lua/modules/window"
	"github.com/luagfx/luagfx/lua/stdlib"
)

// Engine is a Lua state with the graphics modules, and the renderer and windows that its scripts open.
type Engine struct {
	config   Config
	state    *lua.State
	bgfx     *bgfx.Host
	windows  *window.Host
	folder   scriptFolder
	frames   frames
	mods     []*Mod
	closed   bool
	calling  bool // a script is running
	isWorker bool // of another engine's jobs
}

// New returns an engine. It opens no window and no device until a script asks for one.
func New(config Config) (*Engine, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	config.Headless = config.Headless || config.Renderer == Noop
	config.MemoryLimit = cmp.Or(config.MemoryLimit, DefaultMemoryLimit)
	config.Stdlib = takingTurns(config.Stdlib)
	L := lua.New()
	e := &Engine{config: config, state: L}
	e.openLibraries()

	windows := window.Config{Headless: config.Headless, Width: config.Width, Height: config.Height, Done: e.done, Keeper: config.Window}
	if config.Headless {
		windows.Time = e.fixedTime
	}
	e.windows = window.Install(L, windows)
	e.bgfx = bgfx.Install(L, bgfx.Config{
		NewDriver: e.newDriver, Width: config.Width, Height: config.Height, MemoryLimit: config.MemoryLimit,
		Window: e.windows.Target, BeforeFrame: e.beforeFrame, BeforeShutdown: e.beforeShutdown, Stderr: config.Stdlib.Stderr,
		ReadFile: e.readAsset, Swaps: config.Swaps,
	})
	draw.Install(L)
	gui.Install(L, e.windows)
	camera.Install(L)
	app.Install(L, e.readAsset)
	if config.Transparent {
		app.ClearToNothing(L)
	}
	e.installJobs()

	L.SetMemoryLimit(int(min(config.MemoryLimit, math.MaxInt)))
	return e, nil
}

// openLibraries installs what needs neither a renderer nor a window. The workers of jobs have it too.
func (e *Engine) openLibraries() {
	L, libraries := e.state, e.config.Stdlib
	e.folder.reading = e.reading
	libraries.Modules = append([]fs.FS{&e.folder}, libraries.Modules...)
	stdlib.Open(L, libraries)
	math3d.Install(L)
	math3d.WarnTo(L, libraries.Stderr)
	mesh.Install(L, mesh.Config{
		ScriptFolder: func() (fs.FS, string) { return e.folder.files, e.folder.path },
		Stderr:       libraries.Stderr, Reading: e.reading, NoFiles: !e.config.allowsFiles(), OneCore: e.isWorker,
	})
	files.Install(L, scriptFiles{e})
	image.Install(L, scriptFiles{e})
}

func (e *Engine) newDriver(renderer string, target driver.Window) (driver.Driver, error) {
	if e.config.Driver != nil {
		return e.config.Driver(target)
	}
	if e.config.Renderer == Noop || e.config.Renderer == Automatic && renderer == "NOOP" {
		return noop.New(), nil
	}
	return opengl.New(opengl.Options{Window: target, Device: e.config.Device, Debug: e.config.Debug})
}

// State returns the Lua state. Close the engine, not the state.
func (e *Engine) State() *lua.State { return e.state }

// Renderer returns the renderer that a script has started, or nil if none is running.
func (e *Engine) Renderer() *gfx.Renderer { return e.bgfx.Renderer() }

// Windows returns the windows that scripts have open, oldest first.
func (e *Engine) Windows() []*nativewindow.Window { return e.windows.Windows() }

// Shutdown stops the renderer, which releases every buffer in flight, then closes the windows and
// writes out buffered output. It runs no finalizer, and the engine can run more scripts.
func (e *Engine) Shutdown() error {
	e.abandonIfCancelled()
	err := e.bgfx.Shutdown()
	err, e.frames.deliveryErr = errors.Join(err, e.frames.deliveryErr), nil
	e.windows.CloseAll()
	return errors.Join(err, stdlib.Flush(e.state))
}

// abandonIfCancelled drops the frame that a cancelled script was recording, which could take any time to draw.
func (e *Engine) abandonIfCancelled() {
	if e.state.Context().Err() != nil {
		e.bgfx.Abandon()
	}
}

// Close ends the engine. It drops the draws of a frame that was never ended. The renderer lets go
// of all memory before any finalizer runs, since a finalizer may free it; they then run as in
// [lua.State.Close]. Closing twice does nothing. It must not be called from inside a script.
func (e *Engine) Close() error { return e.closeWith(e.state.Close) }

// CloseContext is [Engine.Close] with finalizers that run as in [lua.State.CloseContext].
func (e *Engine) CloseContext(ctx context.Context) error {
	return e.closeWith(func() { e.state.CloseContext(ctx) })
}

func (e *Engine) closeWith(closeState func()) error {
	e.bgfx.Abandon()
	err := e.Shutdown()
	e.closed = true
	e.closeMods()
	closeState()
	e.windows.CloseAll() // a finalizer may have opened one
	return err
}
