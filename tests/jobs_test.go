package tests

import (
	"bytes"
	"context"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/jobs"
	"github.com/luagfx/luagfx/lua/profiler"
	"github.com/luagfx/luagfx/lua/stdlib"
	"github.com/luagfx/luagfx/membuf"
)

func runJobs(engine *luagfx.Engine, source string) (lua.Args, error) {
	return engine.RunString("test", `local bgfx, jobs = require "bgfx", require "jobs" `+source)
}

func TestJobsOnAnyNumberOfCores(t *testing.T) {
	for _, cores := range []int{1, 5} {
		_, err := newEngine(t, luagfx.Config{Renderer: luagfx.Noop, Cores: cores}).RunFile("lua/jobs_test.lua")
		requireRan(t, err)
	}
	_, err := runJobs(newEngine(t, luagfx.Config{Cores: 1}), `jobs.each(1000, function(first, last) assert(first == 1 and last == 1000) end)`)
	requireRan(t, err)
}

func TestJobsUnderTracerStress(t *testing.T) {
	engine := newEngine(t, luagfx.Config{Cores: 2})
	engine.State().SetTracerStress(true)
	jobs.Observe(engine.State(), func(worker *lua.State) func() {
		worker.SetTracerStress(true)
		return func() {}
	})
	_, err := runJobs(engine, `
		local Class, buffer = { get = function(self) return self.buffer[1] end }
		Class.__index = Class
		for i = 1, 100 do
			buffer = bgfx.memory_buffer("b", { i })
			Class.shared = buffer
			local object = jobs.start(function()
				for _ = 1, 50 do assert(#{ Class.shared[1] } == 1 and buffer[1] == i) end
				return setmetatable({ buffer = bgfx.memory_buffer("b", { i }) }, Class)
			end):wait()
			jobs.each(9, function() for _ = 1, 9 do assert(({ object:get() })[1] == Class.shared[1]) end end)
		end`)
	requireRan(t, err)
}

func TestWorkersKeepTheirMachineCode(t *testing.T) {
	if mode, _ := lua.DefaultCompileMode(); mode != lua.CompileOn {
		t.Skip("nothing is compiled, or every failed guard compiles again")
	}
	engine, compiled := newEngine(t, luagfx.Config{Cores: 1}), 0
	jobs.Observe(engine.State(), func(worker *lua.State) func() {
		worker.OnCompile(func(lua.Compiled) { compiled++ })
		return worker.Collect
	})
	_, err := runJobs(engine, `
		local view, sizes = bgfx.memory_buffer(4000):view "f", { 1, 2 }
		local function scaled(i) return i * sizes[i % 2 + 1] end
		local function first(from, to) for i = from, to do view[i] = scaled(i) end end
		function frames()
			for time = 1, 60 do
				jobs.each(1000, first)
				jobs.each(1000, function(from, to) for i = from, to do view[i] = view[i] + time end end)
				assert(view[999] == 1998 + time)
			end
		end
		frames()`)
	requireRan(t, err)
	warm := compiled
	_, err = runJobs(engine, "frames() frames()")
	requireRan(t, err)
	assert.Positive(t, warm)
	assert.LessOrEqual(t, compiled-warm, 2)
}

func TestADeadlineOrCloseEndsEveryWorker(t *testing.T) {
	const spin = `local function spin() while true do pcall(function() while true do end end) end end `
	before := runtime.NumGoroutine()
	for _, source := range []string{
		"jobs.each(100, spin)", "jobs.start(spin):wait()", "jobs.each(2, function() jobs.start(jobs.each, 2, spin):wait() end)", "spin()",
	} {
		engine := newEngine(t, luagfx.Config{Cores: 3})
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		_, err := runJobs(engine, spin+"background = jobs.start(spin)")
		requireRan(t, err)
		engine.State().SetContext(ctx)
		_, err = runJobs(engine, spin+"pcall(function() "+source+" end) error 'it went on'")
		cancel()
		require.ErrorIs(t, err, context.DeadlineExceeded, source)

		engine.State().SetContext(t.Context())
		_, err = runJobs(engine, "background:wait()")
		require.ErrorContains(t, err, "the job was cancelled: context deadline exceeded")
		_, err = runJobs(engine, spin+"jobs.each(10, function() end) for _ = 1, 5 do _G[{}] = jobs.start(spin) end")
		requireRan(t, err)
		require.NoError(t, engine.Close())
	}
	assert.Eventually(t, func() bool { return runtime.NumGoroutine() <= before+1 }, time.Minute, time.Millisecond)
}

func TestWorkersShareTheMemoryLimit(t *testing.T) {
	engine := newEngine(t, luagfx.Config{Cores: 3, MemoryLimit: 64 << 20})
	for source, fits := range map[string]bool{
		`jobs.each(3, function() local list = {} while true do list[#list + 1] = {} end end)`:                                                             false,
		`local held = bgfx.memory_buffer(40 << 20) jobs.start(bgfx.memory_buffer, 40 << 20):wait() held[1] = 0`:                                           false,
		`jobs.start(function() local held = ("x"):rep(40 << 20) return jobs.start(string.rep, "y", #held):wait() end):wait()`:                             false,
		`local all = {} for i = 1, 9 do all[i] = jobs.start(bgfx.memory_buffer, 9 << 20) end for i = 1, 9 do all[i]:wait() end`:                           false,
		`local list = {} for i = 1, 1 << 18 do list[i] = i end local all = {} for i = 1, 99 do all[i] = jobs.start(function() while list do end end) end`: false,

		`for _ = 1, 9 do assert(#jobs.start(bgfx.memory_buffer, 40 << 20):wait() == 40 << 20) end`:                    true,
		`for _ = 1, 9 do jobs.start(function() return #("x"):rep(40 << 20) end):wait() end`:                           true,
		`local text = ("x"):rep(40 << 20) jobs.each(9, function() collectgarbage() return #text:sub(1, 1 << 20) end)`: true,
	} {
		_, err := runJobs(engine, source)
		if fits {
			require.NoError(t, err, source)
		} else {
			require.ErrorIs(t, err, lua.ErrMemory, source)
		}
		// All of it has been given back.
		require.Eventually(t, func() bool {
			_, err = runJobs(engine, `collectgarbage() collectgarbage() local _ <close> = bgfx.memory_buffer(56 << 20)`)
			return err == nil
		}, 20*time.Second, time.Millisecond, source)
	}
}

func TestHostMemoryOutlastsTheJobThatHoldsIt(t *testing.T) {
	engine := newEngine(t, luagfx.Config{})
	L, memory, freed, heights := engine.State(), []byte{1, 2, 3}, false, []float32{1, 2}
	host, pointer, err := buffer.Lend(L, membuf.HostMemory{Bytes: memory, Free: func() { freed = true; clear(memory) }})
	require.NoError(t, err)
	L.SetGlobal("pointer", pointer)
	L.SetGlobal("heights", lua.ViewOf(L, heights))
	_, err = runJobs(engine, `
		jobs.each(2, function(first, last) for i = first, last do heights[i] = heights[i] * 2 end end)
		job = jobs.start(function(b) for _ = 1, 100000 do assert(b[3] == 3 and heights[2] == 4) end end, bgfx.memory_buffer(pointer, 3, true))`)
	requireRan(t, err)
	require.Equal(t, []float32{2, 4}, heights)
	clear(heights)
	host.Revoke()
	require.False(t, freed)
	_, err = runJobs(engine, "job:wait()")
	requireRan(t, err)
	require.True(t, freed)
}

func TestWorkersHaveTheScriptsLibrariesFolderAndOutput(t *testing.T) {
	var output bytes.Buffer
	engine := newEngine(t, luagfx.Config{Cores: 4, Stdlib: stdlib.Options{Libraries: stdlib.Sandbox, Stdout: &output}})
	_, err := engine.RunFS(fstest.MapFS{
		"game/word.lua": {Data: []byte(`assert(not io and not os) return "said"`)},
		"game/main.lua": {Data: []byte(`require("jobs").each(40, function(first, last) for _ = first, last do print("it", (require "word")) end end)`)},
	}, "game/main.lua")
	requireRan(t, err)
	assert.Equal(t, strings.Repeat("it\tsaid\n", 40), output.String())
}

func TestAProfileIncludesTheWorkers(t *testing.T) {
	engine := newEngine(t, luagfx.Config{})
	p := profiler.Start(engine.State())
	jobs.Observe(engine.State(), p.Follow)
	_, err := runJobs(engine, `
		local function busy() local start = os.clock() repeat until os.clock() - start > 0.1 end
		jobs.each(2, function() busy() end)`)
	requireRan(t, err)
	assert.Contains(t, p.Stop().String(), "busy test:2")
}
