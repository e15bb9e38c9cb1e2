package luagfx_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
)

func run(t *testing.T, engine *luagfx.Engine, source string) lua.Value {
	t.Helper()
	results, err := engine.RunString("script", source)
	require.NoError(t, err)
	return lua.Args(results).Get(1)
}

// On noop, the reason why there is no picture tells whether the script drew one.
const (
	drewNone = "the script never called bgfx.frame"
	drewOne  = "the noop renderer draws nothing"
)

func TestAPictureBelongsToItsScript(t *testing.T) {
	for _, first := range []string{`require("app").run {}`, `local bgfx = require "bgfx" bgfx.init() bgfx.frame()`} {
		for _, next := range []string{``, `require("bgfx").init() error "broken scene"`} {
			engine, _ := start(t, luagfx.Config{Screenshot: true})
			callback := run(t, engine, first+` return function() end`)
			_, err := engine.Call(callback)
			require.NoError(t, err)
			_, err = engine.Screenshot()
			require.ErrorContains(t, err, drewOne)

			_, _ = engine.RunString("next", next)
			_, err = engine.Screenshot()
			assert.ErrorContains(t, err, drewNone)
			require.NoError(t, engine.Shutdown())
			_, err = engine.Screenshot()
			assert.ErrorContains(t, err, drewNone)
		}
	}
}

func TestEachSceneGetsItsFrames(t *testing.T) {
	const scene = `require("app").run { frame = function() io.write(require("window").time() * 60 // 1, " ") end } `
	for _, test := range []struct {
		config       luagfx.Config
		script, want string
	}{
		{luagfx.Config{Screenshot: true}, scene, "0 "},
		{luagfx.Config{Screenshot: true}, scene + scene, "0 1 "},
		{luagfx.Config{Frames: 2}, scene, "0 1 "},
	} {
		engine, printed := start(t, test.config)
		run(t, engine, test.script)
		run(t, engine, test.script)
		require.NoError(t, engine.Shutdown())
		assert.Equal(t, test.want+test.want, printed.String())
	}
}

func TestAnEngineWorksAfterACancelledScene(t *testing.T) {
	engine, _ := start(t, luagfx.Config{Frames: 1})
	ctx, cancel := context.WithCancel(t.Context())
	engine.State().SetContext(ctx)
	define(engine, "cancel", cancel)
	_, err := engine.RunString("cancelled", `require("app").run { frame = function() cancel() while true do end end }`)
	require.ErrorIs(t, err, context.Canceled)

	engine.State().SetContext(t.Context())
	for range 2 { // a frame's figures come with the next
		run(t, engine, `require("bgfx").frame()`)
	}
	assert.Zero(t, engine.Renderer().FrameStats().Draws, "the cancelled frame was drawn")
	require.NoError(t, engine.Shutdown())
	run(t, engine, `require("app").run {}`)
	assert.Equal(t, 3, engine.Frames())
}

func TestTheRendererFromGoRespectsBuffers(t *testing.T) {
	engine, _ := start(t, luagfx.Config{})
	closed, _ := buffer.Get(run(t, engine, `bgfx = require "bgfx" bgfx.init()
		local b <close> = bgfx.memory_buffer(6)
		indices = bgfx.create_index_buffer(b)
		return b`))
	for range 2 {
		_, err := engine.Renderer().Frame()
		require.NoError(t, err)
	}
	_, err := engine.Screenshot()
	assert.ErrorContains(t, err, drewOne)
	assert.Equal(t, "0", run(t, engine, `return bgfx.buffer_stats().in_flight`).String())
	_, err = engine.Renderer().CreateIndexBuffer(closed, 0)
	assert.ErrorContains(t, err, "buffer was closed")
}
