package bgfx

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/noop"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/scripttest"
)

// excused is for what has no effect to test here: memory buffers and views have tests in their own package,
// apply can only refuse, and no hook sees a finalizer.
func excused(name string) bool {
	return strings.HasPrefix(name, buffer.TypeName+".") || strings.HasPrefix(name, "View.") || name == "TransientBuffer.apply" ||
		strings.HasSuffix(name, "Buffer.__gc")
}

func TestScripts(t *testing.T) { scripttest.RunAll(t, newRecordedState, excused, Module, Util) }

// A handle that the bindings forgot to keep alive would be collected at once here.
func TestScriptsUnderTracerStress(t *testing.T) {
	for _, name := range []string{"draw", "texture", "uniform", "transient", "compute"} {
		t.Run(name, func(t *testing.T) {
			L := newRecordedState(t)
			L.SetTracerStress(true)
			scripttest.RunFile(t, L, "testdata/"+name+"_test.lua")
		})
	}
}

func TestBadArguments(t *testing.T) {
	L := newState(t, Config{MemoryLimit: 64 << 20, Log: io.Discard})
	scripttest.Describe(L, Module, Util)
	L.SetGlobal("EFFECTS", lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value {
		total := buffer.Pool(L).Stats().Handoffs // each of the terms only grows within a frame
		if r := HostOf(L).Renderer(); r != nil {
			total += r.BytesCreated()
		}
		return lua.Int(total)
	}))
	scripttest.RunFile(t, L, "testdata/bad_arguments.lua")
}

func TestEveryFunctionIsDocumented(t *testing.T) {
	funcs := slices.Concat(Module.Funcs, Util.Funcs)
	for _, class := range Module.Classes {
		assert.NotEmpty(t, class.Doc, class.Name)
		funcs = append(funcs, class.Methods...)
	}
	for _, f := range funcs {
		assert.True(t, f.Doc != "" || strings.HasPrefix(f.Name, "__"), f.Name)
		for _, param := range f.Params {
			assert.True(t, param.Name != "" && param.Type != "", "%s: %v", f.Name, param)
		}
	}
}

func TestRecordingAllocatesNothing(t *testing.T) {
	for name, body := range map[string]string{
		"draws": `bgfx.set_transform(m) bgfx.set_vertex_buffer(vb) bgfx.set_index_buffer(ib)
			bgfx.set_state(states[i % 2 + 1]) bgfx.submit(0, program)`,
		"tables": `bgfx.set_transform(srt) bgfx.set_view_transform(0, srt, m) bgfx.set_uniform(tint, list) bgfx.submit(0, program, i, "ivs")`,
		"uniforms": `bgfx.set_uniform(tint, v) bones:set(m, srt) bgfx.set_texture(0, sampler, texture, "ucvc")
			bgfx.execute_setter(command) bgfx.set_vertex_buffer(0, vb, 1, 3) bgfx.submit(0, program)`,
		"instances": `idb:alloc(2) idb(0, m, v) idb:pack(1, srt, 1, 2, 3, 4) idb:set() bgfx.set_vertex_buffer(vb) bgfx.submit(0, program)`,
		"transient": `tb:alloc(3, 3, scene.layout) tb(0, 1, 2, 3, 4) tb:packV(1, 1, 2, 3, 4) tb:packI(list) tb:set() bgfx.submit(0, program)`,
	} {
		t.Run(name, func(t *testing.T) {
			L := newState(t, Config{})
			frame := scripttest.Run(t, L, `
				local bgfx, math3d, scene = require "bgfx", require "math3d", require "scene"
				scene.start()
				local vb, ib, program, list = scene.vertices(4), bgfx.create_index_buffer { 0, 1, 2 }, scene.program, { 0, 1, 2 }
				local srt, v = { s = 2, r = list, t = list }, math3d.vector(1, 2, 3)
				local m, states = math3d.matrix(srt), { bgfx.make_state { CULL = "CW" }, bgfx.make_state { CULL = "CCW" } }
				local tint, bones = bgfx.create_uniform("u_tint", "v4"), bgfx.create_uniform("u_bones", "m4", 2)
				local sampler, texture = bgfx.create_uniform("s_color", "s"), bgfx.create_texture2d(1, 1, false, 1, "RGBA8")
				local idb, tb, command = bgfx.instance_buffer "mv", bgfx.transient_buffer "fffd", bgfx.set_uniform_command(tint, v)
				return function()
					for i = 1, 100 do `+body+` end
					bgfx.frame()
				end`, name)[0]
			assert.Zero(t, scripttest.Allocations(t, L, frame))
		})
	}
}

func TestClosingTheStateDrainsTheRendererFirst(t *testing.T) {
	L := newState(t, Config{})
	scripttest.Run(t, L, `
		local bgfx = require "bgfx"
		bgfx.init()
		local owner = bgfx.memory_buffer(6)
		local anchor = setmetatable({ owner }, { __gc = function() refs_at_the_end = owner:refs() end })
		bgfx.create_index_buffer(bgfx.memory_buffer(owner:pointer(), 6, anchor))`, "script")
	host := HostOf(L)
	r := host.Renderer()
	L.Close()
	assert.True(t, r.Closed())
	assert.Equal(t, "0", L.Global("refs_at_the_end").String())
	assert.NoError(t, host.Shutdown())
}

func TestTheHostsHooks(t *testing.T) {
	var events []string
	stop := errors.New("enough frames")
	L := newState(t, Config{
		Width: 40, Height: 30,
		NewDriver: func(renderer string, _ driver.Window) (driver.Driver, error) {
			if renderer != "NOOP" {
				return nil, errors.New("no device")
			}
			return noop.New(), nil
		},
		BeforeFrame: func(r *gfx.Renderer) error {
			events = append(events, "frame")
			if r.FrameNumber() == 1 {
				return stop
			}
			return nil
		},
		BeforeShutdown: func(r *gfx.Renderer) {
			assert.False(t, r.Closed())
			events = append(events, "shutdown")
		},
	})
	host := HostOf(L)
	_, err := L.Run(`require("bgfx").init()`, "=script")
	require.EqualError(t, err, "script:1: no device")
	assert.Nil(t, host.Renderer())

	_, err = L.Run(`
		local bgfx = require "bgfx"
		bgfx.init { renderer = "NOOP" }
		bgfx.frame()
		indices = bgfx.memory_buffer(6)
		handle = bgfx.create_index_buffer(indices)
		bgfx.frame()`, "=script")
	require.ErrorIs(t, err, stop)
	width, height := host.Renderer().Size()
	assert.Equal(t, []int{40, 30, 1}, []int{width, height, host.Renderer().FrameNumber()})

	require.NoError(t, host.Shutdown())
	require.NoError(t, host.Shutdown())
	assert.Equal(t, []string{"frame", "frame", "shutdown"}, events)
	assert.Zero(t, L.WrappedObjects())
	results := scripttest.Run(t, L, `return indices:refs(), select(2, pcall(handle.count, handle))`, "after")
	assert.True(t, lua.RawEqual(lua.Int(0), results[0]))
	assert.Contains(t, results[1].String(), "index buffer was destroyed by the host")
}
