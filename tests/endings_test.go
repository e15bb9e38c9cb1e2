package tests

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/stdlib"
	"github.com/luagfx/luagfx/membuf"
)

// busyScene leaves every kind of buffer in flight in two frames, read-backs pending, and a draw half made.
const busyScene = `
	local bgfx = require "bgfx"
	local win = require("window").open { width = 8, height = 8 }
	bgfx.init { nwh = win }
	local texture = bgfx.create_texture2d(2, 2, false, 1, "RGBA8", "br")
	local function hand_over()
		local pointer = lend()
		local anchor = setmetatable({}, { __gc = function() anchor_finalized() end })
		bgfx.create_index_buffer(bgfx.memory_buffer(pointer, 6, anchor))
		bgfx.create_index_buffer(bgfx.memory_buffer "abcdef")
		local closed <close> = bgfx.memory_buffer(6)
		bgfx.set_index_buffer(bgfx.create_index_buffer(closed:slice(1)))
		closed[1] = 1
		bgfx.read_texture(texture, bgfx.memory_buffer(16))
	end
	hand_over() bgfx.frame() hand_over() collectgarbage()
	assert(bgfx.buffer_stats().in_flight >= 6)
`

func setFunction(L *lua.State, name string, fn func(*lua.State) lua.Value) {
	L.SetGlobal(name, lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value { return fn(L) }))
}

// awaitGoroutines waits for those that are ending, and returns how many are left.
func awaitGoroutines(want int) int {
	for deadline := time.Now().Add(10 * time.Second); runtime.NumGoroutine() > want && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	return runtime.NumGoroutine()
}

func TestEveryEndingReleasesEverythingOnce(t *testing.T) {
	orders := map[string]func(*luagfx.Engine) error{
		"renderer first": func(e *luagfx.Engine) error { return errors.Join(e.Shutdown(), e.Close()) },
		"state first":    func(e *luagfx.Engine) error { e.State().Close(); return e.Shutdown() },
	}
	for _, renderer := range renderers { // a hidden window starts the event thread, which lasts
		engine := newEngine(t, luagfx.Config{Renderer: renderer.driver})
		_, err := engine.RunString("first", `require("bgfx").init()`)
		requireRan(t, errors.Join(err, engine.Close()))
	}
	for name, ending := range map[string]struct{ script, want string }{
		"the end":              {"", ""},
		"an error":             {"error('mid-frame', 0)", "mid-frame"},
		"an open encoder":      {"bgfx.encoder_init() bgfx.encoder_begin() bgfx.touch(0) error('open', 0)", "open"},
		"os.exit":              {"os.exit(3)", "exit status 3"},
		"os.exit in a frame":   {"setmetatable({}, { __gc = function() os.exit(4) end }) while true do bgfx.frame() local _ = {} end", "exit status 4"},
		"a finalizer shuts it": {"setmetatable({}, { __gc = bgfx.shutdown }) while pcall(bgfx.frame) do local _ = {} end", ""},
		"an interrupt":         {"interrupt() while true do end", "interrupted"},
		"a closed window":      {"user_closes() while win:poll() do end", ""},
	} {
		for _, renderer := range renderers {
			for order, end := range orders {
				t.Run(name+"/"+renderer.name+"/"+order, func(t *testing.T) {
					goroutines := runtime.NumGoroutine()
					engine := newEngine(t, luagfx.Config{Renderer: renderer.driver})
					L := engine.State()
					pool := buffer.Pool(L)
					var frees []int
					anchors := 0
					ctx, cancel := context.WithCancelCause(t.Context())
					defer cancel(nil)
					L.SetContext(ctx)
					setFunction(L, "interrupt", func(*lua.State) lua.Value { cancel(errors.New("interrupted")); return lua.Nil })
					setFunction(L, "user_closes", func(*lua.State) lua.Value {
						engine.Windows()[0].Post(window.Event{Kind: window.Close})
						return lua.Nil
					})
					setFunction(L, "anchor_finalized", func(*lua.State) lua.Value { anchors++; return lua.Nil })
					setFunction(L, "lend", func(L *lua.State) lua.Value {
						which := len(frees)
						frees = append(frees, 0)
						_, pointer, err := buffer.Lend(L, membuf.HostMemory{Bytes: make([]byte, 6), Free: func() { frees[which]++ }})
						L.Check(err)
						return pointer
					})

					if _, err := engine.RunString("ending", busyScene+ending.script); ending.want == "" {
						requireRan(t, err)
					} else {
						require.EqualError(t, err, ending.want)
					}
					require.NoError(t, end(engine))
					stats := pool.Stats()
					assert.Equal(t, []int{1, 1}, frees)
					assert.Equal(t, 2, anchors)
					assert.GreaterOrEqual(t, stats.Handoffs, int64(6))
					assert.Equal(t, stats.Handoffs, stats.Releases)
					assert.Equal(t, []int{0, 0, 0}, []int{stats.Live, stats.Bytes, stats.InFlight})
					assert.Empty(t, engine.Windows())
					assert.LessOrEqual(t, awaitGoroutines(goroutines), goroutines)
				})
			}
		}
	}
}

// lostDevice fails from its first frame on.
type lostDevice struct {
	driver.Driver
	lost bool
}

func (d *lostDevice) Present() { d.lost = true }

func (d *lostDevice) Check() error {
	if d.lost {
		return errors.New("the context is lost")
	}
	return nil
}

func TestAScriptCanRestartAfterALostDevice(t *testing.T) {
	L := lua.New()
	defer L.Close()
	stdlib.Open(L, stdlib.Options{})
	drivers := []driver.Driver{&lostDevice{Driver: noop.New()}, noop.New()}
	bgfx.Install(L, bgfx.Config{NewDriver: func(string, driver.Window) (driver driver.Driver, _ error) {
		driver, drivers = drivers[0], drivers[1:]
		return driver, nil
	}})
	_, err := L.Run(`
		local bgfx = require "bgfx"
		local indices = bgfx.memory_buffer(6)
		bgfx.init()
		bgfx.frame()
		for _, call in ipairs { bgfx.frame, bgfx.frame, bgfx.shutdown } do
			bgfx.create_index_buffer(indices)
			local ok, why = pcall(call)
			assert(not ok and why:find "the context is lost", why)
		end
		assert(indices:refs() == 0)
		bgfx.init()
		bgfx.create_index_buffer(indices)
		bgfx.frame() bgfx.frame()
		assert(indices:refs() == 0)`, "=lost")
	requireRan(t, err)
}
