package luagfx_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

func Example() {
	engine, err := luagfx.New(luagfx.Config{Renderer: luagfx.Noop, Width: 640, Height: 360, Frames: 3})
	if err != nil {
		panic(err)
	}
	defer engine.Close()

	_, err = engine.RunString("scene", `
		require("app").run {
			resize = function(width, height) print(width, height) end,
			frame = function(time) print(("%.3f"):format(time)) end,
		}`)
	fmt.Println(engine.Frames(), err)
	// Output:
	// 640	360
	// 0.000
	// 0.017
	// 0.033
	// 3 <nil>
}

// start returns an engine on the noop renderer, and what its scripts print.
func start(t *testing.T, config luagfx.Config) (*luagfx.Engine, *strings.Builder) {
	t.Helper()
	printed := new(strings.Builder)
	config.Renderer, config.Stdlib.Stdout = luagfx.Noop, printed
	engine, err := luagfx.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, engine.Close()) })
	return engine, printed
}

func define(engine *luagfx.Engine, name string, fn func()) {
	engine.State().SetGlobal(name, lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value {
		fn()
		return L.Return()
	}))
}

func TestEveryEndingDrainsTheRendererBeforeFinalizers(t *testing.T) {
	const handOver = `
		local bgfx = require "bgfx"
		local win = require("window").open()
		bgfx.init { nwh = win }
		local bytes = bgfx.memory_buffer(6)
		anchor = setmetatable({ bytes }, { __gc = function()
			local stats = bgfx.buffer_stats()
			print(stats.in_flight, stats.handoffs == stats.releases)
		end })
		local function hand_over() bgfx.create_index_buffer(bgfx.memory_buffer(bytes:pointer(), 6, anchor)) end
		hand_over() bgfx.frame() hand_over()
		assert(bgfx.buffer_stats().in_flight == 2)
	`
	interrupted := errors.New("interrupted")
	for name, test := range map[string]struct{ ending, want string }{
		"the end":       {"", ""},
		"an error":      {"error('mid-frame', 0)", "mid-frame"},
		"os.exit":       {"os.exit(3)", "exit status 3"},
		"an interrupt":  {"interrupt() while true do pcall(hand_over) pcall(collectgarbage) end", "interrupted"},
		"a close":       {"user_closes() while win:poll() do error 'still open' end", ""},
		"a frame limit": {"while true do hand_over() pcall(bgfx.frame) end", ""},
	} {
		t.Run(name, func(t *testing.T) {
			engine, printed := start(t, luagfx.Config{Frames: 5})
			ctx, cancel := context.WithCancelCause(t.Context())
			defer cancel(nil)
			engine.State().SetContext(ctx)
			define(engine, "interrupt", func() { cancel(interrupted) })
			define(engine, "user_closes", func() { engine.Windows()[0].Post(window.Event{Kind: window.Close}) })

			_, err := engine.RunString("ending", handOver+test.ending)
			if test.want == "" {
				require.NoError(t, err)
			} else {
				require.EqualError(t, err, test.want)
			}
			require.NoError(t, engine.Close())
			assert.Equal(t, "0\ttrue\n", printed.String())
			assert.Nil(t, engine.Renderer())
			assert.Empty(t, engine.Windows())
		})
	}
}

func TestFinalizersCannotRestartTheRenderer(t *testing.T) {
	engine, printed := start(t, luagfx.Config{})
	_, err := engine.RunString("late", `local init = require("bgfx").init
		keep = setmetatable({}, { __gc = function() print(pcall(init)) end })`)
	require.NoError(t, err)
	require.NoError(t, engine.Close())
	assert.Contains(t, printed.String(), "cannot start while the state closes")

	_, err = engine.RunString("later", "")
	assert.ErrorIs(t, err, lua.ErrClosed)
}

func TestFrameLimit(t *testing.T) {
	for loop, want := range map[string]string{
		"for _ = 1, 3 do bgfx.frame() end":                                      "after\nclosed\n",
		"local w = require('window').open() while w:poll() do bgfx.frame() end": "after\nclosed\n",
		"while true do bgfx.frame() end":                                        "closed\n",
		"coroutine.wrap(function() while true do bgfx.frame() end end)()":       "closed\n",
	} {
		engine, printed := start(t, luagfx.Config{Frames: 3})
		_, err := engine.RunString("loop", `local bgfx = require "bgfx"
			local _ <close> = setmetatable({}, { __close = function() print "closed" end })
			bgfx.init() `+loop+` print "after"`)
		require.NoError(t, err, loop)
		assert.Equal(t, 3, engine.Frames(), loop)
		assert.Equal(t, want, printed.String(), loop)
	}
}

func TestAppPassesEventsOn(t *testing.T) {
	engine, printed := start(t, luagfx.Config{Width: 64, Height: 32, Frames: 100})
	escape, err := window.ParseKey("escape")
	require.NoError(t, err)
	define(engine, "user_acts", func() {
		for _, event := range []window.Event{
			{Kind: window.Text, Rune: 'é'},
			{Kind: window.MouseMove, X: 3, Y: 4},
			{Kind: window.MouseButton, Button: window.Right, Down: true},
			{Kind: window.Wheel, DY: -1},
			{Kind: window.Resize, Width: 80, Height: 40},
			{Kind: window.Focus},
			{Kind: window.KeyEvent, Key: escape, Down: true},
		} {
			engine.Windows()[0].Post(event)
		}
	})
	_, err = engine.RunString("events", `
		local scene = { frame = function(time) if time == 0 then user_acts() end end }
		for kind in ("text mouse_move mouse_button wheel focus"):gmatch "%S+" do
			scene[kind] = function(...) print(kind, ...) end
		end
		function scene.resize(width, height) print("resize", width, height) end
		require("app").run(scene)`)
	require.NoError(t, err)
	assert.Equal(t, `resize 64 32
resize 80 40
text é
mouse_move 3.0 4.0 0.0 0.0
mouse_button right true 3.0 4.0
wheel 0.0 -1.0
focus false
`, strings.ReplaceAll(printed.String(), "\t", " "))
	assert.Equal(t, 2, engine.Frames(), "Escape quits")
}

func TestScriptsFindTheirNeighbours(t *testing.T) {
	files := fstest.MapFS{
		"game/main.lua":  {Data: []byte(`print(require "lib.a", require("app").read "../notes.txt", ...)`)},
		"game/lib/a.lua": {Data: []byte(`return "module"`)},
		"notes.txt":      {Data: []byte("asset")},
	}
	engine, printed := start(t, luagfx.Config{})
	_, err := engine.RunFS(files, "game/main.lua", "x")
	require.NoError(t, err)
	assert.Equal(t, "module\tasset\tx\n", printed.String())

	for _, name := range []string{"plain", "größe 世界 a;b", "what? a;b"} {
		if runtime.GOOS == "windows" && strings.Contains(name, "?") {
			continue // no name may have one
		}
		folder := filepath.Join(t.TempDir(), name)
		require.NoError(t, os.CopyFS(folder, files))
		engine, printed := start(t, luagfx.Config{})
		_, err := engine.RunFile(filepath.Join(folder, "game", "main.lua"))
		require.NoError(t, err)
		assert.Equal(t, "module\tasset\n", printed.String())
	}
}

func TestASandboxedScriptReadsNoFiles(t *testing.T) {
	engine, _ := start(t, luagfx.Config{Stdlib: stdlib.Options{Libraries: stdlib.Sandbox}})
	const point = `"v 1 2 3\n"`
	for script, path := range map[string]string{
		`require("app").read "go.mod"`:                              "go.mod",
		`require("mesh").load "samples/assets/knot.obj"`:            "samples/assets/knot.obj",
		`require("mesh").load(` + point + `, { root = "samples" })`: "samples",
	} {
		_, err := engine.RunString("sandbox", script)
		assert.ErrorContains(t, err, "cannot read "+path+": permission denied")
	}
	_, err := engine.RunString("sandbox", `assert(require("mesh").load(`+point+`).points == 1)`)
	assert.NoError(t, err)
}

func TestBadConfig(t *testing.T) {
	for want, config := range map[string]luagfx.Config{
		"size 640x0": {Width: 640}, "-1 frames": {Frames: -1}, "unknown renderer": {Renderer: 9}, "memory limit": {MemoryLimit: -1},
	} {
		_, err := luagfx.New(config)
		assert.ErrorContains(t, err, want)
	}
}

func TestAMissingModuleIsReportedAsInCLua(t *testing.T) {
	engine, err := luagfx.New(luagfx.Config{Renderer: luagfx.Noop})
	require.NoError(t, err)
	defer engine.Close()
	results, err := engine.RunString("test", `package.path, package.cpath = "?.lua", "?.so" return select(2, pcall(require, "absent"))`)
	require.NoError(t, err)
	assert.Equal(t, "module 'absent' not found:\n\tno field package.preload['absent']\n\tno file 'absent.lua'\n\tno file 'absent.so'", results[0].String())
}
