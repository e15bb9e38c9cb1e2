package bgfx

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/internal/spelling"
)

var lifecycleFuncs = []lua.Func{
	declare.Func("init(options?: { renderer?: string, nwh?: Window, width?: integer, height?: integer, format?: string, reset?: string, "+
		"debugTextScale?: integer, transientVbSize?: integer, transientIbSize?: integer, loglevel?: integer })", start,
		"Starts the renderer: in the window nwh, or else off screen. The renderer NOOP draws nothing, and every other name gives OpenGL. "+
			"The size defaults to the window's, or to 1280 by 720; a frame has 6 MiB of transient vertices and 2 MiB of indices."),
	declare.Func("shutdown()", shutdown, "Executes what is recorded, releases every memory buffer and destroys every handle."),
	declare.Func("set_platform_data(data: { nwh?: Window })", setPlatformData, "Names the window for an init that names none."),
	declare.Func("reset(width: integer, height: integer, flags?: string, format?: string)", reset,
		"Sets the back buffer. Flags: v for vsync, m2 m4 m8 mx for multisampling, s for sRGB, a to allow anisotropic filtering, d to clamp depth. "+
			"If anything changes, every view draws to the back buffer again, and textures sized by a ratio lose their contents."),
	declare.Func("resize(width: integer, height: integer)", resize,
		"Is reset for a window whose size has changed. The flags, the format and the views' frame buffers stay, and a view that covered all of its target goes on doing so."),
	declare.Func("frame(capture?: boolean) -> integer", frame,
		"Ends the frame, hands it to the render thread and returns its number. Memory buffers are released in the second frame after their handoff."),
	declare.Func("render_frame(milliseconds?: integer) -> integer", renderFrame,
		"Returns 1 while the renderer runs, and otherwise 0. Frames are always rendered on a thread of their own."),
	declare.Func("set_debug(flags: string)", setDebug,
		"Replaces the debug flags: T shows the debug text, S statistics, W wireframes; I skips all rendering, and P times each view."),
}

var (
	rendererNames = []string{"NOOP", "OPENGL", "DIRECT3D11", "DIRECT3D12", "METAL", "VULKAN"}
	platformKeys  = []string{"nwh", "ndt", "context", "backBuffer", "backBufferDS", "type"}
	// tuningKeys are checked, and ignored.
	tuningKeys = []string{"maxEncoders", "minResourceCbSize", "numBackBuffers", "maxFrameLatency"}
	initKeys   = slices.Concat(platformKeys, tuningKeys, []string{
		"renderer", "width", "height", "format", "reset", "debugTextScale", "transientVbSize", "transientIbSize",
		"debug", "profile", "loglevel", "pushlog", "pushlog_context",
	})
)

func parseRenderer(name string) (string, error) {
	if !slices.Contains(rendererNames, name) {
		return "", spelling.Unknown("renderer", name, rendererNames)
	}
	return name, nil
}

// window resolves a script's window.
func (h *Host) window(v lua.Value) (window driver.Window, width, height int, err error) {
	if h.config.Window == nil {
		return nil, 0, 0, fmt.Errorf("this host has no windows, but got %s", v.TypeName())
	}
	return h.config.Window(v)
}

// readConfig reads init's options, apart from the choice of driver.
func (h *Host) readConfig(o options) (gfx.Config, driver.Window) {
	o.refuseUnknown(initKeys)
	for _, name := range tuningKeys {
		o.integer(name, 0, math.MaxInt32, 0)
	}
	for _, name := range []string{"debug", "profile"} {
		if v := o.get(name); !v.IsNil() && v.Type() != lua.TypeBoolean {
			o.check(name, mismatch("boolean", v))
		}
	}
	var window driver.Window
	width, height, named := h.config.Width, h.config.Height, o.get("nwh")
	if named.IsNil() && h.platformWindow != nil {
		named = h.platformWindow.Value()
	}
	if !named.IsNil() {
		var err error
		window, width, height, err = h.window(named)
		o.check("nwh", err)
	}
	return gfx.Config{
		Width: o.integer("width", 0, math.MaxInt32, width), Height: o.integer("height", 0, math.MaxInt32, height),
		Format: parsedField(o, "format", parseFormat, "RGBA8"), Reset: parsedField(o, "reset", parseResetFlags, ""),
		TextScale:            o.integer("debugTextScale", math.MinInt32, math.MaxInt32, 0),
		TransientVertexBytes: o.integer("transientVbSize", 1, math.MaxInt32, 0),
		TransientIndexBytes:  o.integer("transientIbSize", 1, math.MaxInt32, 0),
	}, window
}

func (h *Host) warn(message string) {
	fmt.Fprintf(cmp.Or(h.config.Stderr, io.Writer(os.Stderr)), "bgfx: warning: %s\n", message)
}

func start(L *lua.State, args lua.Args) lua.Value {
	host := HostOf(L)
	if L.IsClosing() {
		L.Errorf("the renderer cannot start while the state closes")
	}
	o := options{table: args.OptTable(1), args: args, n: 1}
	config, window := host.readConfig(o)
	name, logs := parsedField(o, "renderer", parseRenderer, "OPENGL"), o.integer("loglevel", 0, math.MaxInt32, 0) > 0

	r, err := host.Start(name, window, config)
	L.Check(err)
	if logs {
		width, height := r.Size()
		fmt.Fprintf(cmp.Or(host.config.Log, io.Writer(os.Stdout)), "bgfx: %s on %s, %dx%d\n", r.Caps().Renderer, r.Caps().Device, width, height)
	}
	return L.Return()
}

// Start does what bgfx.init does. The name and the window are for [Config.NewDriver].
// The config's FrameEnded and HandleEnded are the module's to set.
func (h *Host) Start(name string, window driver.Window, config gfx.Config) (r *gfx.Renderer, err error) {
	if h.renderer != nil {
		return nil, errors.New("the renderer is already running; call bgfx.shutdown first")
	}
	config.MemoryLimit, config.FrameEnded, config.HandleEnded = cmp.Or(config.MemoryLimit, h.config.MemoryLimit), h.frameEnded, h.handleEnded
	if config.Warn == nil {
		config.Warn = h.warn
	}
	device := noop.New()
	if h.config.NewDriver != nil {
		if device, err = h.config.NewDriver(name, window); err != nil {
			return nil, err
		}
	}
	if r, err = gfx.New(device, config); err != nil {
		return nil, err
	}
	h.attach(r)
	return r, nil
}

func (h *Host) attach(r *gfx.Renderer) {
	h.renderer = r
	h.handles.begin(r)
	h.useDefaultEncoder()
	if h.config.Started != nil {
		h.config.Started(r)
	}
	for _, guest := range h.guests {
		guest.attach(r)
	}
}

func (h *Host) handleEnded(id gfx.Handle) {
	h.handles.bury(cmp.Or(h.destroyer, h.state), id)
	for _, guest := range h.guests {
		guest.handleEnded(id)
	}
}

// Shutdown does what bgfx.shutdown does, if the renderer is running.
func (h *Host) Shutdown() error {
	r := h.renderer
	if r == nil {
		return nil
	}
	if h.config.BeforeShutdown != nil {
		h.config.BeforeShutdown(r)
	}
	return r.Shutdown()
}

// frameEnded is called by the renderer, whether the script or Go has ended a frame or shut it down.
func (h *Host) frameEnded() error {
	err := buffer.EndFrame(h.state)
	for _, guest := range h.guests {
		if err := guest.frameEnded(); err != nil { // its own read-back, which must not fail the owner's frame
			guest.warn(err.Error())
		}
	}
	if h.renderer.Closed() {
		h.renderer, h.encoder = nil, nil
		h.handles.end(h.state)
		h.config.Swaps.Clear()
	} else {
		h.config.Swaps.Apply(h.renderer)
	}
	return err
}

func shutdown(L *lua.State, _ lua.Args) lua.Value { return done(L, running(L).Shutdown()) }

func setPlatformData(L *lua.State, args lua.Args) lua.Value {
	host, o := hostKey.Get(L), options{table: args.Table(1), args: args, n: 1}
	o.refuseUnknown(platformKeys)
	window := o.get("nwh")
	if !window.IsNil() {
		_, _, _, err := host.window(window)
		o.check("nwh", err)
	}
	if host.platformWindow != nil {
		host.platformWindow.Release()
	}
	host.platformWindow = L.NewRef(window)
	return L.Return()
}

func reset(L *lua.State, args lua.Args) lua.Value {
	return done(L, WithRoom(L, func(r *gfx.Renderer) error {
		return r.Reset(sizeArg(args, 1), sizeArg(args, 2), optionalParsed(args, 3, parseResetFlags, ""), optionalFormatArg(args, 4))
	}))
}

func resize(L *lua.State, args lua.Args) lua.Value {
	return done(L, WithRoom(L, func(r *gfx.Renderer) error { return r.Resize(sizeArg(args, 1), sizeArg(args, 2)) }))
}

// Frame is bgfx.frame, for a host to call.
var Frame = lua.NewFunction(frame)

func frame(L *lua.State, _ lua.Args) lua.Value {
	host := running(L)
	if host.explicitEncoders && host.encoder != nil {
		L.Errorf("an encoder is still open; call bgfx.encoder_end before bgfx.frame")
	}
	if host.config.BeforeFrame != nil {
		L.Check(host.config.BeforeFrame(host.renderer))
	}
	// The render thread may still be busy with the last frame, so this time is free.
	host.handles.collect(L)

	number, err := rendererOf(L).Frame() // a finalizer may have shut it down
	L.Check(err)
	return integer(number)
}

func renderFrame(L *lua.State, args lua.Args) lua.Value {
	args.OptInt(1, -1)
	if hostKey.Get(L).renderer == nil {
		return lua.Int(0)
	}
	return lua.Int(1)
}

func setDebug(L *lua.State, args lua.Args) lua.Value {
	return done(L, rendererOf(L).SetDebug(parsed(args, 1, parseDebugFlags)))
}
