package lua_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
)

// The tracer has scanned the coroutine at some of these steps, and never sees the closure.
func TestAValueStoredIntoASuspendedCoroutineStaysAlive(t *testing.T) {
	run(t, newState(t), `
		collectgarbage "stop"
		local ballast = {}
		for i = 1, 20000 do ballast[i] = {} end
		for steps = 1, 12 do
			local finalized, weak = {}, setmetatable({}, { __mode = "v" })
			local co = coroutine.wrap(function()
				local kept
				weak[1] = function() kept = setmetatable({}, { __gc = function() finalized[1] = true end }) end
				coroutine.yield()
				return kept
			end)
			collectgarbage()
			co()
			local ended
			for _ = 1, steps do ended = ended or collectgarbage "step" end
			if not ended then
				weak[1]()
				repeat until collectgarbage "step"
				assert(not finalized[1] and co(), "finalized while reachable")
			end
		end`)
}

type quantity struct{ _ [256]byte }

var quantityClass = lua.NewClass[quantity]("Quantity")

func init() {
	another := func(L *lua.State, _ lua.Args) lua.Value {
		_, v := quantityClass.New(L)
		return v
	}
	quantityClass.Define(lua.Spec[quantity]{
		Operators: []lua.Func{{Name: "__mul", Fn: another}, {Name: "__concat", Fn: another}},
		Index:     func(L *lua.State, _ *quantity, _ lua.Value) lua.Value { return another(L, nil) },
		Finalize:  func(*lua.State, *quantity, lua.Value) {},
	})
}

func TestGarbageFromHostMetamethodsIsFinalized(t *testing.T) {
	for _, expression := range []string{"q * 2", "q.field", "1 .. q .. 2"} {
		L := newState(t)
		L.SetMemoryLimit(2 << 20)
		_, q := quantityClass.New(L)
		run(t, L, "local q = ...; for _ = 1, 20000 do q = "+expression+" end", q)
	}
}

func TestHiddenTextCountsTowardsTheLimit(t *testing.T) {
	for name, keep := range map[string]string{
		"a chunk's name":   `assert(load("--" .. big .. i))`,
		"a local's name":   `assert(load("local " .. big .. i, "=chunk"))`,
		"a host's error":   `select(2, pcall(function() collectgarbage(big) end))`,
		"a wrapped error":  `select(2, pcall(function() coroutine.wrap(error)(big, 0) end))`,
		"an error of ours": `select(2, pcall(indexNil))`,
		"a struct's field": `label(big .. i)`,
	} {
		t.Run(name, func(t *testing.T) {
			L := newState(t)
			L.SetMemoryLimit(4 << 20)
			L.SetGlobal("label", lua.NewFunction(lua.Bind(func(text string) label { return label{text} })))
			kept := run(t, L, `
				local big, kept = ("x"):rep(100000), {}
				local indexNil = load("local " .. big .. "; return " .. big .. ".field", "=chunk")
				for i = 1, 100 do kept[i] = false end
				for i = 1, #kept do
					local ok, value = pcall(function() return `+keep+` end)
					if not ok or value == "not enough memory" then return i end
					kept[i] = value
				end
				return #kept`)
			assert.Less(t, kept.Int(1), int64(45))
		})
	}
}

func TestLoadingRunsNoFinalizers(t *testing.T) {
	L := newState(t)
	L.SetTracerStress(true)
	require.NoError(t, L.Protect(func() {
		before, _ := L.TracerStats()
		_, err := L.Load(strings.Repeat("a = b ", 200_000), "=long")
		after, _ := L.TracerStats()
		assert.NoError(t, err)
		assert.Equal(t, before, after)
	}))
}

func TestNoHookKeepsCloseFromFinalizing(t *testing.T) {
	L, door := stateWithPart(t)
	_, err := L.Run(`
		kept = { door(), setmetatable({}, { __gc = function() debug.sethook(error, "c") os.exit() end }) }
		debug.sethook(error, "c")`, "=test")
	require.NoError(t, err)
	L.Close()
	assert.Zero(t, door.owners)
}

func TestAContextStopsFinalizersThatCloseRuns(t *testing.T) {
	L, door := stateWithPart(t)
	run(t, L, `
		local endless = { __gc = function() while true do end end }
		kept = { debug.setmetatable(door(), endless), setmetatable({}, endless), setmetatable({}, endless) }`)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	L.CloseContext(ctx)
	assert.Zero(t, door.owners, "the host's own finalizers still run")
}

func TestCloseDuringARunIsAnErrorThatClosesNothing(t *testing.T) {
	L, door := stateWithPart(t)
	L.SetGlobal("close", lua.NewFunction(lua.Bind(L.Close)))
	run(t, L, `kept = door(); fails("Close called while a script is running", close); assert(kept:valid())`)
	assert.Equal(t, 1, door.owners)
}

func TestResumeTellsWhereACoroutineFailed(t *testing.T) {
	L, cause := newState(t), errors.New("jammed")
	L.SetGlobal("open", lua.NewFunction(lua.Bind(func() error { return cause })))
	co := L.NewCoroutine(run(t, L, "local function try() open() end\nreturn function() coroutine.yield() try() end").Get(1))
	_, err := L.Resume(co)
	require.NoError(t, err)
	_, err = L.Resume(co)
	var failure *lua.Error
	require.ErrorAs(t, err, &failure)
	require.ErrorIs(t, err, cause)
	assert.Equal(t, "test:1: jammed", failure.Message)
	assert.Contains(t, failure.Traceback, "test:1: in upvalue 'try'\n\ttest:2: in function <test:2>")
}

// Only a whole cycle frees such garbage, and here there is no room for an incremental one.
func TestGarbageWithFinalizersIsNoErrorNearTheLimit(t *testing.T) {
	L := newState(t)
	L.SetMemoryLimit(8 << 20)
	_, q := quantityClass.New(L)
	run(t, L, `
		local q, list = ..., nil
		repeat
			for _ = 1, 5000 do list = { list } end
			collectgarbage()
		until collectgarbage "count" > 7000
		for _ = 1, 30000 do q = q * 2 end`, q)
}

// block holds its bytes until it is finalized, as a buffer does.
type block struct{ bytes int }

func blockMaker(holds func(*block) int) lua.Value {
	class := lua.NewClass[block]("Block").Define(lua.Spec[block]{
		Holds:    holds,
		Finalize: func(L *lua.State, self *block, _ lua.Value) { L.Refund(self.bytes) },
	})
	return lua.NewFunction(func(L *lua.State, args lua.Args) lua.Value {
		self, v := class.New(L)
		L.Charge(int(args.Int(1)))
		self.bytes = int(args.Int(1))
		return v
	})
}

func TestGarbageNeverTakesTheRoomOfAnAllocation(t *testing.T) {
	told, untold := blockMaker(func(b *block) int { return b.bytes }), blockMaker(nil)
	for _, garbage := range []string{
		`told(big)`,
		`untold(big)`,
		`setmetatable({ ("x"):rep(big) }, { __gc = function() end })`,
		`weakValues[1] = { ("x"):rep(big) }`,
		`weakKeys[{}] = ("x"):rep(big)`,
		`weakKeys[{}] = told(big)`,
		`local _, _, _, _, _, stale = 1, 2, 3, 4, 5, ("x"):rep(big)`,
	} {
		for _, allocation := range []string{
			`told(big)`,
			`("y"):rep(big)`,
			`local _ = part .. part .. part .. part .. part`,
			`local t = {} for i = 1, 1 << 18 do t[i] = i end`,
			`local list for _ = 1, big // 80 do list = { list } end`,
		} {
			for _, collector := range []string{"restart", "stop"} {
				t.Run(garbage+"/"+allocation+"/"+collector, func(t *testing.T) {
					L := newState(t)
					L.SetMemoryLimit(8 << 20)
					run(t, L, `
						local told, untold, collector = ...
						local big, part = 5 << 20, ("z"):rep(1 << 20)
						local weakValues, weakKeys = setmetatable({}, { __mode = "v" }), setmetatable({}, { __mode = "k" })
						collectgarbage(collector)
						for _ = 1, 2 do
							do `+garbage+` end
							do `+allocation+` end
						end`, told, untold, lua.String(collector))
				})
			}
		}
	}
}

func TestWhatIsKeptStillCountsBesideGarbage(t *testing.T) {
	for name, maker := range map[string]lua.Value{"told": blockMaker(func(b *block) int { return b.bytes }), "untold": blockMaker(nil)} {
		t.Run(name, func(t *testing.T) {
			L := newState(t)
			L.SetMemoryLimit(8 << 20)
			run(t, L, helpers)
			run(t, L, `
				local block = ...
				local kept = block(5 << 20)
				block(16)
				fails("not enough memory", block, 5 << 20)
				block(16)
				fails("not enough memory", string.rep, "x", 5 << 20)
				kept = nil
				setmetatable({ ("x"):rep(5 << 20) }, { __gc = function(self) kept = self end })
				fails("not enough memory", string.rep, "y", 5 << 20)
				equal(#kept[1], 5 << 20)`, maker)
		})
	}
}

func TestBuildingAndEatingStringsTakesLinearMemory(t *testing.T) {
	for _, loop := range []string{
		`local s = "" for i = 1, n do s = s .. i .. "," end`,
		`local s = "" for i = 1, n do s = i .. "," .. s end`,
		`local s = "" for _ = 1, n do s = "(" .. s .. ")" end`,
		`local logs = {} for i = 1, n do logs[i % 5] = (logs[i % 5] or "") .. "line " .. i end`,
		`local s = ("x"):rep(n) while #s > 0 do s = s:sub(2) end`,
	} {
		const steps = 100_000
		L := newState(t)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		run(t, L, "local n = ... "+loop, lua.Int(steps))
		runtime.ReadMemStats(&after)
		assert.Less(t, int(after.TotalAlloc-before.TotalAlloc), 200*steps, loop)
	}
}
