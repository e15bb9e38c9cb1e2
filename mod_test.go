package luagfx_test

import (
	"context"
	"errors"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/mesh"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/membuf"
)

func startedFromGo(t *testing.T) (*luagfx.Engine, *gfx.Renderer) {
	engine, err := luagfx.New(luagfx.Config{Renderer: luagfx.Noop, Frames: 1})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, engine.Close()) })
	renderer, err := engine.Start(nil, gfx.Config{})
	require.NoError(t, err)
	return engine, renderer
}

func newMod(t *testing.T, engine *luagfx.Engine, config luagfx.ModConfig) *luagfx.Mod {
	if config.TimeLimit == 0 {
		config.TimeLimit = time.Minute
	}
	mod, err := engine.NewMod(config)
	require.NoError(t, err)
	return mod
}

const modPrelude = `local bgfx, math3d = require "bgfx", require "math3d"
	local function fails(text, f, ...)
		local ok, message = pcall(f, ...)
		assert(not ok and message:find(text, 1, true), message or "no error")
	end `

func runIn(t *testing.T, L *lua.State, source string) lua.Args {
	t.Helper()
	results, err := L.Run(modPrelude+source, "=mod")
	require.NoError(t, err)
	return results
}

func give(t *testing.T, L *lua.State, globals map[string]any) {
	for name, value := range globals {
		v, err := L.ValueOf(value)
		require.NoError(t, err)
		L.SetGlobal(name, v)
	}
}

func endFrames(t *testing.T, engine *luagfx.Engine, count int) {
	for range count {
		require.NoError(t, engine.Frame())
	}
}

func TestAModCannotChangeAnother(t *testing.T) {
	engine, renderer := startedFromGo(t)
	good, bad := newMod(t, engine, luagfx.ModConfig{}), newMod(t, engine, luagfx.ModConfig{})
	runIn(t, good.State(), `score, tint, bytes = 1, bgfx.create_uniform("u_tint", "v4"), bgfx.memory_buffer(4)`)
	runIn(t, bad.State(), `
		assert(score == nil and debug.getregistry == nil and not pcall(require, "app") and not pcall(os.execute, "exit 0"))
		score = 2
		getmetatable(bgfx.memory_buffer(4)).__namecall = function() return "forged" end
		for _, library in ipairs { string, math, getmetatable "", bgfx, math3d } do
			fails("read-only in a mod", function() library.upper = print end)
			fails("read-only in a mod", rawset, library, "x", 1)
			fails("read-only in a mod", setmetatable, library, {})
		end
		for _, name in ipairs { "shutdown", "init", "frame", "reset", "encoder_init" } do fails("belongs to its host", bgfx[name]) end
		local shared = bgfx.create_uniform("u_tint", "v4")
		shared:destroy()
		fails("only what it has created", shared.destroy, shared)`)
	endFrames(t, engine, 3)
	runIn(t, good.State(), `assert(score == 1 and bytes:read "b" == 0 and ("a"):upper() == "A") tint:set { 1, 1, 1, 1 }`)
	assert.Same(t, renderer, engine.Renderer())
}

func TestAModsDrawStateEndsWithItsCall(t *testing.T) {
	engine, _ := startedFromGo(t)
	first, second := newMod(t, engine, luagfx.ModConfig{}), newMod(t, engine, luagfx.ModConfig{})
	const scene = `program = bgfx.create_program(bgfx.create_shader "void main() { gl_Position = vec4(0.0); }",
			bgfx.create_shader "out vec4 color; void main() { color = vec4(1.0); }")
		vertices = bgfx.create_vertex_buffer(bgfx.memory_buffer(36), bgfx.vertex_layout { { "POSITION", 3, "FLOAT" } })
		indices = bgfx.create_index_buffer { 0, 1, 99 } `
	_, err := first.State().Run(modPrelude+scene+`bgfx.set_index_buffer(indices) error "half way"`, "=mod")
	require.ErrorContains(t, err, "half way")
	for _, L := range []*lua.State{first.State(), second.State(), engine.State()} {
		runIn(t, L, scene+`bgfx.set_vertex_buffer(vertices) bgfx.submit(0, program)`)
	}
	endFrames(t, engine, 2)
}

func TestAModKeepsToItsBudgets(t *testing.T) {
	engine, _ := startedFromGo(t)
	var hooks struct{ Spin, Grow, Paint, Rest func() error }
	mod := newMod(t, engine, luagfx.ModConfig{MemoryLimit: 8 << 20, Files: fstest.MapFS{
		"loop.lua": {Data: []byte("return function()\nwhile true do end\nend")},
		"main.lua": {Data: []byte(`local bgfx = require "bgfx"
			local function hoard(make) return function() local all = {} for i = 1, 1e6 do all[i] = make() end end end
			local function texture() return bgfx.create_texture2d(512, 512, false, 1, "RGBA8") end
			return {
				spin = require "loop", grow = hoard(function() return bgfx.memory_buffer(1000) end), paint = hoard(texture),
				rest = function() for _ = 1, 40 do texture() end end,
			}`)},
	}})
	require.NoError(t, mod.Run("main.lua", &hooks))
	assert.ErrorIs(t, hooks.Grow(), lua.ErrMemory)
	assert.ErrorIs(t, hooks.Paint(), lua.ErrMemory)
	assert.NoError(t, hooks.Rest())

	mod.State().SetTimeLimit(50 * time.Millisecond)
	err := hooks.Spin()
	require.ErrorIs(t, err, context.DeadlineExceeded)
	failure, _ := errors.AsType[*lua.Error](err)
	assert.Contains(t, failure.Traceback, "loop.lua:2:")
	endFrames(t, engine, 2)

	mod.Close()
	assert.ErrorIs(t, hooks.Rest(), lua.ErrClosed)
}

func TestAModClosesOnceTheRendererHasLetGo(t *testing.T) {
	engine, _ := startedFromGo(t)
	mod, endless := newMod(t, engine, luagfx.ModConfig{}), newMod(t, engine, luagfx.ModConfig{TimeLimit: 500 * time.Millisecond})
	finalized, calls := false, 0
	give(t, mod.State(), map[string]any{"finalized": func() { finalized = true }, "quit": mod.Close, "count": func() { calls++ }})
	_, err := mod.State().Run(modPrelude+`keep = setmetatable({}, { __gc = finalized })
		indices = bgfx.create_index_buffer(bgfx.memory_buffer(6))
		quit() count()`, "=mod")
	require.ErrorIs(t, err, lua.ErrClosed)
	_, err = mod.State().Call(mod.State().Global("count"))
	require.ErrorIs(t, err, lua.ErrClosed)
	endFrames(t, engine, 1)
	assert.False(t, finalized)
	endFrames(t, engine, 2)
	assert.True(t, finalized)
	assert.Zero(t, calls)

	runIn(t, endless.State(), `keep = setmetatable({}, { __gc = function() while true do end end })`)
}

func TestAModFollowsTheRenderer(t *testing.T) {
	engine, err := luagfx.New(luagfx.Config{Renderer: luagfx.Noop})
	require.NoError(t, err)
	defer engine.Close()
	mod := newMod(t, engine, luagfx.ModConfig{})
	runIn(t, mod.State(), `fails("not running", bgfx.touch, 0)`)
	runIn(t, engine.State(), `bgfx.init()`)
	runIn(t, mod.State(), `bgfx.touch(0) indices = bgfx.create_index_buffer(bgfx.memory_buffer(6))`)
	runIn(t, engine.State(), `bgfx.shutdown() bgfx.init()`)
	runIn(t, mod.State(), `bgfx.touch(0) assert(not indices:valid() and bgfx.buffer_stats().in_flight == 0)`)
}

func TestGoChoosesTheDriverAndTheWindow(t *testing.T) {
	made := 0
	engine, err := luagfx.New(luagfx.Config{Driver: func(driver.Window) (driver.Driver, error) {
		made++
		return noop.New(), nil
	}})
	require.NoError(t, err)
	assert.ErrorContains(t, engine.Frame(), "call Start first")
	w, err := window.Offscreen(window.Options{Width: 30, Height: 20})
	require.NoError(t, err)
	renderer, err := engine.Start(w, gfx.Config{})
	require.NoError(t, err)
	width, height := renderer.Size()
	assert.Equal(t, []int{1, 30, 20}, []int{made, width, height})
	_, err = engine.Start(w, gfx.Config{})
	assert.ErrorContains(t, err, "already running")
	require.NoError(t, engine.Close())
	_, err = engine.Start(w, gfx.Config{})
	assert.ErrorIs(t, err, lua.ErrClosed)
}

func TestGraphicsValuesPassBothWays(t *testing.T) {
	engine, renderer := startedFromGo(t)
	maker, user := newMod(t, engine, luagfx.ModConfig{}), newMod(t, engine, luagfx.ModConfig{})
	ours, err := renderer.CreateIndexBuffer(membuf.StringSource("\x00\x00"), 0)
	require.NoError(t, err)
	var theirs gfx.IndexBuffer
	var model *mesh.Model
	own, err := buffer.Pool(maker.State()).New(2)
	require.NoError(t, err)
	globals := map[string]any{
		"ours":   func() gfx.IndexBuffer { return ours },
		"offer":  func(h gfx.IndexBuffer, m *mesh.Model) { theirs, model = h, m },
		"theirs": func() (gfx.IndexBuffer, *mesh.Model) { return theirs, model },
		"upload": func(data membuf.Source) (gfx.IndexBuffer, error) { return renderer.CreateIndexBuffer(data, 0) },
		"own":    func() *membuf.Buffer { return own },
		"mark":   func(b *membuf.Buffer) error { return b.Write(0, []byte{9}) },
		"place": func(at struct{ Pos mgl32.Vec3 }, q mgl32.Quat) mgl32.Mat4 {
			return mgl32.Translate3D(at.Pos.Elem()).Mul4(q.Mat4())
		},
	}
	give(t, maker.State(), globals)
	give(t, user.State(), globals)
	runIn(t, maker.State(), `
		assert(ours() == ours() and ours():count() == 1)
		fails("only what it has created", bgfx.destroy, ours())
		kept = bgfx.create_index_buffer { 0, 1, 2 }
		offer(kept, require("mesh").load "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
		fails("IndexBuffer expected, got Uniform", offer, bgfx.create_uniform("u", "v4"))
		local bytes = bgfx.memory_buffer(8)
		mark(bytes)
		own()[2] = 7
		assert(bytes[1] == 9 and upload(bytes):count() == 4 and bytes:refs() == 1)
		local moved = math3d.transform(place({ pos = math3d.vector(1, 2, 3) }, math3d.quaternion()), math3d.vector(0, 0, 0), 1)
		assert(math3d.isequal(moved, math3d.vector(1, 2, 3, 1)))
		fails("bad argument #1 to 'place' (pos: vector expected", place, { pos = true })`)
	assert.Equal(t, []byte{0, 7}, own.Bytes())
	runIn(t, user.State(), `own()[2] = 8
		borrowed, model = theirs()
		assert(model.triangles == 1)`)
	assert.Equal(t, []byte{0, 7}, own.Bytes())

	runIn(t, maker.State(), `kept = nil collectgarbage()`)
	endFrames(t, engine, 3)
	assert.True(t, renderer.Valid(ours.Handle()), "a script dropped Go's handle")
	assert.True(t, renderer.Valid(theirs.Handle()), "a mod still holds it")
	require.NoError(t, renderer.Destroy(theirs))
	runIn(t, user.State(), `assert(not borrowed:valid()) fails("may have been destroyed", theirs)`)
}
