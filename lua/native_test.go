package lua_test

// What the compiler must do and keep. That it computes what the interpreter does is for package difftest.

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/internal/native"
)

// compiling returns a state that compiles what is hot, and the units that it has compiled.
func compiling(t testing.TB) (*lua.State, *[]lua.Compiled) {
	if err := native.Unavailable(); err != nil {
		t.Skip(err)
	}
	L, units := helped(t), new([]lua.Compiled)
	L.SetCompileMode(lua.CompileOn)
	L.OnCompile(func(unit lua.Compiled) { *units = append(*units, unit) })
	return L, units
}

func TestOnlyWhatIsHotIsCompiled(t *testing.T) {
	L, units := compiling(t)
	run(t, L, "local sum = 0 for i = 1, 500 do sum = sum + i end")
	assert.Empty(t, *units)
	run(t, L, "local sum = 0\nfor i = 1, 50000 do sum = sum + i end equal(sum, 1250025000)")
	require.Len(t, *units, 1)
	assert.Equal(t, "loop at test:2", (*units)[0].Name)
}

func TestAnInlinedLoopChecksItsMethodsOnce(t *testing.T) {
	L, units := compiling(t)
	run(t, L, `local Body = {} Body.__index = Body
		function Body:speed() return math.sqrt(self.x * self.x + 1) end
		local body, sum = setmetatable({ x = 2.0 }, Body), 0.0
		for i = 1, 50000 do sum = sum + body:speed() * i end`)
	_, loop, found := strings.Cut((*units)[len(*units)-1].IR, "phi")
	require.True(t, found)
	for _, absent := range []string{"guard", "load", "helper", "transfer", "fsqrt"} {
		assert.NotContains(t, loop, absent)
	}
}

func TestTablesThatDoNotEscapeAreNotMade(t *testing.T) {
	L, _ := compiling(t)
	loop := run(t, L, `local V = {} V.__index = V
		local function v(x, y) return setmetatable({ x = x, y = y }, V) end
		function V.__add(a, b) return v(a.x + b.x, a.y + b.y) end
		return function()
			local sum = v(0, 0)
			for i = 1, 10000 do sum = sum + v(i, 0.5) end
			equal(sum.x + sum.y, 50010000.0)
		end`)[0]
	allocations := func() float64 {
		return testing.AllocsPerRun(30, func() {
			_, err := L.Call(loop)
			require.NoError(t, err)
		})
	}
	allocations()
	assert.Less(t, allocations(), 200.0)
}

func TestListsThatGrowInPlaceHaveTheInterpretersBorders(t *testing.T) {
	const script = `local lists, seen = {}, {}
		for i = 1, 6000 do
			local list, other = {}, lists[i // 2] or {}
			for k = 1, i // 7 % 20 do
				list[k] = i
				if k == i % 50 then other[#other + 1] = k end
			end
			list[i % 23 + 1], lists[i] = 0, list
		end
		for i, list in ipairs(lists) do
			seen[i] = #list .. ":"
			for k, v in pairs(list) do seen[i] = seen[i] .. k .. "=" .. v end
		end
		return table.concat(seen, " ")`
	L, _ := compiling(t)
	compiled := run(t, L, script)[0].String()
	L.SetCompileMode(lua.CompileOff)
	assert.Equal(t, run(t, L, script)[0].String(), compiled)
}

func TestTheIteratorOfCodesChecksWhatFollowsASCII(t *testing.T) {
	L, _ := compiling(t)
	run(t, L, `local function sum(text)
			local total = 0
			for at, code in utf8.codes(text) do total = total + at * code end
			return total
		end
		for _ = 1, 3000 do equal(sum "abé日c", 97 + 2 * 98 + 3 * 0xe9 + 5 * 0x65e5 + 8 * 99) end
		equal(select(2, pcall(sum, "ab\x80c")), "test:3: invalid UTF-8 code")`)
}

func TestALoopThatOnlyDropsTablesStillSeesFinalizersRun(t *testing.T) {
	L, _ := compiling(t)
	run(t, L, `for _ = 1, 20 do
		local done, weak = false, setmetatable({ {} }, { __mode = "v" })
		setmetatable({}, { __gc = function() done = true end })
		repeat local _ = {} until done and not weak[1]
	end`)
}

func TestCompiledMathHasTheInterpretersBits(t *testing.T) {
	const script = `
		local samples, x = { 0.0, -0.0, 1, -1, 0.5, 1e-310, 689.9, -689.9, 4194303.9, 2^53, -2^63, 2^63, math.huge, math.mininteger }, 1
		for i = #samples + 1, 3000 do
			x = x * 6364136223846793005 + 1442695040888963407
			samples[i] = (x >> 11) / 2^53 * 10.0 ^ (i % 9 - 4) * (1 - i % 2 * 2)
		end
		local results = {}
		for formula in ([[math.sin(x) math.cos(x) math.exp(x) math.sqrt(x) x^2 x^0.5 x^1.7 math.floor(x) math.ceil(x) math.abs(x)
			x%1 x%360 x%6.283 x%y x//y x/3 x/4 math.min(x,y) math.max(x,0) math.max(0.0,x,y)]]):gmatch "%S+" do
			local fn = load("local x, y = ... return " .. formula)
			for round = 1, 3 do
				for i = #samples, round == 3 and 1 or 15, -1 do -- the odd ones come last
					local ok, y = pcall(fn, samples[i], samples[i % 2900 + 15])
					results[#results + 1] = y ~= y and "nan" or ("%s %q"):format(formula, y)
				end
			end
		end
		return table.concat(results, "\n")`
	L, units := compiling(t)
	interpreter := helped(t)
	interpreter.SetCompileMode(lua.CompileOff)
	want, got := strings.Split(run(t, interpreter, script)[0].String(), "\n"), strings.Split(run(t, L, script)[0].String(), "\n")
	require.Len(t, got, len(want))
	for i := range want {
		require.Equal(t, want[i], got[i], "result %d", i)
	}
	assert.GreaterOrEqual(t, len(*units), 20)
}

func TestAnErrorInInlinedCallsHasTheirFrames(t *testing.T) {
	const script = `local function inner(t, i) return t.x + ("x"):rep(i < 9000 and 1 or {}):len() end
		local function tail(t, i) return inner(t, i) end
		local meta = { __add = function(t, i) return 1 + tail(t, i) end }
		for i = 1, 9000 do local _ = setmetatable({ x = i }, meta) + i end`
	var tracebacks []string
	for _, mode := range []lua.CompileMode{lua.CompileOff, lua.CompileOn} {
		L, _ := compiling(t)
		L.SetCompileMode(mode)
		_, err := L.Run(script, "=test")
		var failure *lua.Error
		require.ErrorAs(t, err, &failure)
		tracebacks = append(tracebacks, failure.Message+failure.Traceback)
	}
	assert.Contains(t, tracebacks[0], "tail calls")
	assert.Equal(t, tracebacks[0], tracebacks[1])
}

func TestCompiledViewsTakeAndRefuseWhatTheInterpreterDoes(t *testing.T) {
	const script = `local log, values = {}, { 1, 100, 2.0, -1, 255, 256, -129, 65535, 1 << 31, 1 << 32, -1 << 31, 0.5, 1e300, "1", true }
		for _, view in ipairs { ... } do
			local byUpvalue = load("local view = ... return function(i, v) view[i] = v return view[i], view[i + 1], #view end")(view)
			local byArgument = load "local i, v, view = ... view[i] = v return view[i], view[i + 1], #view"
			for _, access in ipairs { byUpvalue, byArgument } do
				for _, value in ipairs(values) do
					for _, index in ipairs { 1, 3.0, 4, 5, 0, 1.5 } do
						for i = 1, 300 do access(i % 3 + 1, i % 100, view) end
						log[#log + 1] = joined(pcall(access, index, value, view))
					end
				end
			end
		end
		return table.concat(log, "\n")`
	var logs []string
	for _, mode := range []lua.CompileMode{lua.CompileOff, lua.CompileOn} {
		L, _ := compiling(t)
		L.SetCompileMode(mode)
		logs = append(logs, run(t, L, script,
			lua.ViewOf(L, make([]float32, 4)), lua.ViewOf(L, make([]float64, 4)), lua.ViewOf(L, make([]int8, 4)), lua.ViewOf(L, make([]uint8, 4)),
			lua.ViewOf(L, make([]int16, 4)), lua.ViewOf(L, make([]uint16, 4)), lua.ViewOf(L, make([]int32, 4)), lua.ViewOf(L, make([]uint32, 4)),
			lua.ViewOf(L, make([]int64, 4)))[0].String())
	}
	assert.Contains(t, logs[0], "outside a view")
	assert.Equal(t, logs[0], logs[1])
}

func TestAMethodCallSeesItsClassChange(t *testing.T) {
	class := lua.NewClass[int]("Counter").Define(lua.Spec[int]{Methods: []lua.Method[int]{
		{Name: "get", Fn: func(*lua.State, *int, lua.Args) lua.Value { return lua.Int(1) }},
	}})
	for _, change := range []string{
		"getmetatable(object).__namecall = two", "debug.setmetatable(object, { __index = { get = two } })",
		"local meta = getmetatable(object) for _ = 1, 5000 do object:get() end meta.__namecall = two",
	} {
		L, _ := compiling(t)
		_, object := class.New(L)
		run(t, L, `local object, sum = ..., 0
			local function two() return 2 end
			for i = 1, 10000 do
				if i % 9000 == 0 then `+change+` end
				sum = sum + object:get()
			end
			equal(sum, 11001)`, object)
	}
}

func TestCodeCountsAsMemoryAndGoesWithItsFunction(t *testing.T) {
	L, units := compiling(t)
	run(t, L, `local function used() collectgarbage() return collectgarbage "count" end
		local functions = {}
		for i = 1, 100 do functions[i] = load "local sum = 0 for i = 1, ... do sum = sum + i end return sum" end
		local cold = used()
		for _, fn in ipairs(functions) do fn(5000) end
		assert(used() > cold + 400)
		functions = nil
		assert(used() < cold)`)
	assert.GreaterOrEqual(t, len(*units), 100)
}

func TestCodeKeepsNoObjectAlive(t *testing.T) {
	L, _ := compiling(t)
	run(t, L, `local finalized = 0
		local function use(object) local sum = 0 for _ = 1, 5000 do sum = sum + object:get() end return sum end
		for round = 1, 30 do
			local class = setmetatable({}, { __gc = function() finalized = finalized + 1 end })
			class.__index, class.get = class, function() return round end
			equal(use(setmetatable({}, class)), 5000 * round)
			class = nil
			collectgarbage()
			equal(finalized, round)
		end`)
}

func TestCraftedBytecodeThatSharesAVariableBetweenFramesStopsTheCompiler(t *testing.T) {
	L, units := compiling(t)
	L.SetGlobal("crafted", lua.String(string(lua.CallingOverAnOpenVariable(t))))
	run(t, L, `assert(load(crafted, "=crafted", "b"))() for _ = 1, 50000 do end`)
	assert.Empty(t, *units)
}

var endlessLoops = []string{
	"while true do end", "local x = 0.5 for i = 1, math.huge do x = math.sin(x) + i end",
	"local function f(n) return f(n + 1) end f(1)", "local function f(n) return n > 0 and f(n - 1) + f(n - 1) or 1 end f(200)",
	"local t = table.pack(table.unpack({}, 1, 50000)) while true do for _ in pairs(t) do end end",
}

// startEndless returns once a loop has been compiled and is running, with the function that stops it.
func startEndless(t testing.TB, loop string) (stop func()) {
	L, _ := compiling(t)
	compiled, ended := make(chan struct{}, 1), make(chan error)
	L.OnCompile(func(lua.Compiled) {
		select {
		case compiled <- struct{}{}:
		default:
		}
	})
	ctx, cancel := context.WithCancel(context.Background())
	L.SetContext(ctx)
	go func() {
		_, err := L.Run(loop, "=loop")
		ended <- err
	}()
	<-compiled
	time.Sleep(20 * time.Millisecond)
	return func() {
		cancel()
		require.ErrorIs(t, <-ended, context.Canceled)
	}
}

func TestAnEndlessLoopLetsGoCollectAndCanBeCancelled(t *testing.T) {
	for _, loop := range endlessLoops {
		stop := startEndless(t, loop)
		runtime.GC()
		stop()
	}
}

// BenchmarkEndlessLoop reports how long a cancellation takes, and stopping the world. The loop
// in Go shows how much of that is the system's scheduler.
func BenchmarkEndlessLoop(b *testing.B) {
	measure := func(name string, start func(testing.TB) (stop func())) {
		b.Run(name, func(b *testing.B) {
			var stopping, cancelling []float64
			for b.Loop() {
				runtime.GC() // so that none is under way, which stopping would wait for
				stop := start(b)
				began := time.Now()
				runtime.ReadMemStats(new(runtime.MemStats))
				stopped := time.Now()
				stop()
				stopping, cancelling = append(stopping, stopped.Sub(began).Seconds()), append(cancelling, time.Since(stopped).Seconds())
			}
			slices.Sort(stopping)
			b.ReportMetric(stopping[len(stopping)/2]*1000, "ms/stop-median")
			b.ReportMetric(slices.Max(stopping)*1000, "ms/stop-worst")
			b.ReportMetric(slices.Max(cancelling)*1000, "ms/cancel-worst")
		})
	}
	for i, loop := range endlessLoops {
		measure(fmt.Sprint(i), func(t testing.TB) func() { return startEndless(t, loop) })
	}
	measure("Go", func(testing.TB) func() {
		var done atomic.Bool
		go func() {
			for !done.Load() {
				continue
			}
		}()
		time.Sleep(20 * time.Millisecond)
		return func() { done.Store(true) }
	})
}

// shuffling moves the only reference to each object between tables, upvalues and registers.
const shuffling = `
	local COUNT, spare = 3000, { id = 0, name = "0" }
	local function swap(node) node, spare = spare, node return node end
	local function descend(node, depth) return depth == 0 and node or (descend(node, depth - 1)) end
	local lists = {}
	for i = 1, COUNT do lists[i] = { { id = i, name = tostring(i) }, field = { id = -i, name = tostring(-i) } } end
	local x, stop = 1, os.clock() + ...
	repeat
		local held = lists[1][1]
		lists[1][1] = false
		for i = 1, 20000 do
			x = x * 1103515245 + 12345
			local a, b = lists[(x >> 20) % (COUNT - 1) + 2], lists[(x >> 40) % (COUNT - 1) + 2]
			a[1], held = held, a[1]
			b.field = swap(b.field)
			if i % 64 == 0 then held = { id = held.id, name = held.name .. "" } end
		end
		lists[1][1] = held
		for i = 2, COUNT do lists[i].field, lists[i - 1][1] = descend(lists[i - 1][1], 2), lists[i].field end
		local sum = spare.id
		for _, list in ipairs(lists) do
			assert(list[1].name == tostring(list[1].id) and list.field.name == tostring(list.field.id))
			sum = sum + list[1].id + list.field.id
		end
		equal(sum, 0)
	until os.clock() > stop`

// TestPointersSurviveGosCollector runs itself again, with the collector always at work and checking itself.
func TestPointersSurviveGosCollector(t *testing.T) {
	const child = "LUAGFX_TEST_COLLECTOR"
	if os.Getenv(child) == "" {
		if compiling(t); testing.Short() {
			t.Log("left to the full run: under emulation, a test cannot start itself")
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
		defer cancel()
		command := exec.CommandContext(ctx, os.Args[0], "-test.run", "^"+t.Name()+"$")
		command.Env = append(os.Environ(), child+"=1", "GOGC=1", "GODEBUG=gccheckmark=1,clobberfree=1")
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%.3000s", output)
		return
	}
	require.NoError(t, pprof.StartCPUProfile(io.Discard))
	defer pprof.StopCPUProfile()
	var states sync.WaitGroup
	for range 3 {
		L, _ := compiling(t)
		states.Go(func() {
			_, err := L.Run(shuffling, "=shuffling", lua.Int(4))
			assert.NoError(t, err)
		})
	}
	// A loop that leaves for nothing else, and ends only when the others have.
	stop := startEndless(t, endlessLoops[0])
	states.Wait()
	runtime.GC()
	stop()
}
