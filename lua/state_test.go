package lua_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
)

func TestErrorsAreValuesWithATraceback(t *testing.T) {
	L := newState(t)
	_, err := L.Run("local function inner() error { code = 7 } end\ninner()", "@scene.lua")
	var failure *lua.Error
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, "(error object is a table value)", failure.Message)
	assert.Equal(t, "stack traceback:\n\t[C]: in function 'error'\n\tscene.lua:1: in local 'inner'\n\tscene.lua:2: in main chunk", failure.Traceback)
	value, _ := failure.Value.AsTable()
	assert.Equal(t, "7", value.GetString("code").String())

	_, err = L.Run(`error(setmetatable({}, { __tostring = function() return "described" end }))`, "=test")
	require.EqualError(t, err, "described")
	_, err = L.Load("x = = 1", "@scene.lua")
	require.EqualError(t, err, "scene.lua:1: unexpected symbol near '='")
	require.EqualError(t, L.Protect(func() { L.Index(lua.Nil, lua.True) }), "attempt to index a nil value")
}

func TestAHostFunctionCanCatchAndRaiseAgain(t *testing.T) {
	L := newState(t)
	relay := lua.NewFunction(func(L *lua.State, args lua.Args) lua.Value {
		results, err := L.Call(args.Function(1))
		L.Check(err)
		return L.Return(results...)
	})
	run(t, L, `
		local relay, value = ..., {}
		assert(select(2, pcall(relay, function() error(value) end)) == value)
		assert(select("#", coroutine.wrap(relay)(function() return 1, nil, nil end)) == 3)`, relay)
}

func TestAHostFunctionGoesOnAfterAYield(t *testing.T) {
	L := newState(t)
	double := lua.NewFunction(func(L *lua.State, args lua.Args) lua.Value {
		return L.ReturnCall(func(_ *lua.State, results lua.Args) lua.Value { return lua.Int(2 * results.Int(1)) }, args.Function(1))
	})
	co := L.NewCoroutine(run(t, L, `local double = ... return function() return double(coroutine.yield) end`, double)[0])
	_, err := L.Resume(co)
	require.NoError(t, err)
	assert.Equal(t, lua.Suspended, co.Status())
	results, err := L.Resume(co, lua.Int(21))
	require.NoError(t, err)
	assert.Equal(t, "42", results[0].String())
	assert.Equal(t, lua.Dead, co.Status())
}

func TestAContextStopsAnyScript(t *testing.T) {
	for _, source := range []string{
		`while true do end`,
		`::again:: goto again`,
		`repeat until false`,
		`for _ = 1, math.maxinteger do end`,
		`for _ = 1.0, math.huge do end`,
		`for _ in os.clock do end`,
		`local function f() return f() end f()`,
		`local function f(n) if n > 0 then f(n - 1) f(n - 1) end end f(100)`,
		`while true do pcall(function() while true do end end) end`,
		`xpcall(error, function() while true do end end)`,
		`coroutine.resume(coroutine.create(function() table.sort({ 1, 2 }, function() while true do end end) end))`,
		`local co = coroutine.create(function()
			local _ <close> = setmetatable({}, { __close = function() while true do end end })
			coroutine.yield()
		end)
		coroutine.resume(co) coroutine.close(co)`,
		`setmetatable({}, { __gc = function() while true do end end }) collectgarbage()`,
	} {
		L := newState(t)
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
		L.SetContext(ctx)
		_, err := L.Run(source, "=test")
		cancel()
		require.ErrorIs(t, err, context.DeadlineExceeded, source)

		L.SetContext(t.Context())
		results := run(t, L, `collectgarbage() return select(2, coroutine.running()), debug.getinfo(2)`)
		assert.Equal(t, "true nil", results[0].String()+" "+results[1].String(), "the state is not back at its base after: %s", source)
	}
}

func TestExitLeavesEveryProtectedCall(t *testing.T) {
	for source, closed := range map[string]bool{`os.exit(3)`: false, `os.exit(3, true)`: true} {
		L := newState(t)
		_, err := L.Run(`
			local _ <close> = setmetatable({}, { __close = function() closed = true end })
			pcall(string.gsub, "x", ".", coroutine.wrap(function() pcall(function() `+source+` end) end))
			survived = true`, "=test")
		var exit *lua.ExitError
		require.ErrorAs(t, err, &exit)
		assert.Equal(t, 3, exit.Code)
		assert.True(t, L.Global("survived").IsNil())
		assert.Equal(t, closed, L.Global("closed").Truthy(), source)
	}
}

func TestGrowthPastTheMemoryLimitIsAnError(t *testing.T) {
	const limit = 4 << 20
	for _, source := range []string{
		`local t = {} for i = 1, math.maxinteger do t[i] = i end`,
		`local t = {} for i = 1, math.maxinteger do t[i + 0.5] = i end`,
		`local list while true do list = { list } end`,
		`local s = "x" while true do s = s .. s end`,
		`local t = {} for i = 1, math.maxinteger do t[i] = ("x"):rep(1000) .. i end`,
		`local f while true do local g = f f = function() return g end end`,
		`local t = {} for i = 1, math.maxinteger do t[i] = coroutine.create(print) end`,
		`local function f() return 1 + f() end f()`,
		`collectgarbage "stop" local list while true do list = { list } end`,
	} {
		L := newState(t)
		L.SetMemoryLimit(limit)
		_, err := L.Run(source, "=test")
		require.ErrorIs(t, err, lua.ErrMemory, source)

		results := run(t, L, `
			local _, message = pcall(load(...))
			for _ = 1, 100000 do local _ = { 1, 2, 3, 4 } end -- garbage beyond the limit is fine
			return message`, lua.String(source))
		assert.Equal(t, "not enough memory", results[0].String(), source)
		assert.LessOrEqual(t, L.MemoryInUse(), limit)
	}
}

func TestUnboundedRecursionIsAnError(t *testing.T) {
	L := newState(t)
	run(t, L, helpers)
	run(t, L, `
		local function direct() return 1 + direct() end
		local function variadic(...) return 1 + variadic(1, ...) end
		local function protected() assert(pcall(protected)) end
		local indexed = setmetatable({}, { __index = function(self, key) return self[key] .. "" end })
		fails("stack overflow", direct)
		fails("stack overflow", variadic, table.unpack({}, 1, 1000))
		fails("stack overflow", protected)
		fails("stack overflow", function() return indexed.x end)
		fails("stack overflow", coroutine.wrap(direct))
		equal(select(2, xpcall(direct, direct)), "error in error handling")
		assert(select(2, xpcall(direct, debug.traceback)):find "%.%.%.\t%(skipping %d+ levels%)")
		local looped = {}
		fails("chain too long", setmetatable(looped, { __call = looped }))
		collectgarbage()
		assert(collectgarbage "count" < 1000, "the stack was not given back")`)
}

func TestCloseRunsFinalizersNewestFirst(t *testing.T) {
	L := newState(t)
	var log []string
	L.SetWarningHandler(func(message string, _ bool) { log = append(log, message) })
	run(t, L, `
		kept = {}
		for _, name in ipairs { "a", "b" } do kept[name] = setmetatable({}, { __gc = function() warn(name) end }) end
		kept.bad = setmetatable({}, { __gc = function() error("failed", 0) end })
		local function again() setmetatable({}, { __gc = again }) end
		again()`)
	L.Close()
	assert.Equal(t, []string{"error in __gc (failed)", "b", "a"}, log)
	_, err := L.Run(`return 1`, "=test")
	assert.ErrorIs(t, err, lua.ErrClosed)
}

func TestChargedBytesPaceTheTracer(t *testing.T) {
	type block struct{}
	const size = 1 << 20
	held, peak := 0, 0
	class := lua.NewClass[block]("Block").Define(lua.Spec[block]{Finalize: func(L *lua.State, _ *block, _ lua.Value) {
		L.Refund(size)
		held--
	}})
	L := newState(t)
	run(t, L, `local new = ... for _ = 1, 1000 do new() end`, lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value {
		L.Charge(size)
		held++
		peak = max(peak, held)
		_, obj := class.New(L)
		return obj
	}))
	assert.Less(t, peak, 10)
}

func TestDroppedCoroutinesLeaveNothingBehind(t *testing.T) {
	L := newState(t)
	goroutines := runtime.NumGoroutine()
	results := run(t, L, `
		for _ = 1, 10000 do coroutine.wrap(function() pcall(coroutine.yield) end)() end
		collectgarbage()
		return collectgarbage "count"`)
	kilobytes, _ := results[0].AsNumber()
	assert.Less(t, kilobytes, 200.0)
	assert.LessOrEqual(t, runtime.NumGoroutine(), goroutines)
}

func TestStatesRunOnSeparateGoroutines(t *testing.T) {
	var workers sync.WaitGroup
	failures := make([]error, 4)
	for i := range failures {
		L := newState(t)
		workers.Go(func() {
			door := partClass.Wrap(L, new(part))
			_, failures[i] = L.Run(`
				local part, total = ..., 0
				for i = 1, 20000 do
					local t = setmetatable({ value = i }, { __index = part })
					for _, v in pairs(t) do total = total + (part:IsA "Part" and v) end
				end
				collectgarbage()
				assert(total == 200010000)`, "=test", door)
		})
	}
	workers.Wait()
	assert.NoError(t, errors.Join(failures...))
}

func TestBinaryChunksNeedPermission(t *testing.T) {
	L := newState(t)
	fn, err := L.Load(`return select("#", ...)`, "=test")
	require.NoError(t, err)
	dumped, ok := lua.Dump(fn, true)
	require.True(t, ok)
	_, err = L.Load(string(dumped), "=test")
	require.EqualError(t, err, "attempt to load a binary chunk (mode is 't')")

	fn, err = L.LoadMode(string(dumped), "=test", "b")
	require.NoError(t, err)
	results, err := L.Call(fn, lua.Nil, lua.String(strings.Repeat("x", 50)))
	require.NoError(t, err)
	assert.Equal(t, "2", results[0].String())
}

func TestBeforeCloseRunsAheadOfFinalizers(t *testing.T) {
	L := newState(t)
	run(t, L, `kept = setmetatable({}, { __gc = function() log = log .. "finalized" end })`)
	L.BeforeClose(func() { run(t, L, `log = "drained, "`) })
	L.Close()
	assert.Equal(t, "drained, finalized", L.Global("log").String())
}

func TestResultsSurviveADeferredCall(t *testing.T) {
	L := newState(t)
	run(t, L, helpers)
	run(t, L, `
		local echo = ...
		for _, call in ipairs { echo, function(...) return select(2, pcall(echo, ...)) end } do
			equal(joined(call()), "")
			equal(joined(call(1, nil, 3)), "1 nil 3")
		end`, lua.NewFunction(func(L *lua.State, args lua.Args) lua.Value {
		defer L.Invoke(L.Global("joined"), lua.True, lua.True, lua.True, lua.True)
		return L.Return(args...)
	}))
}
