package profiler_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/profiler"
	"github.com/luagfx/luagfx/lua/stdlib"
)

// shares has fractions of a profile's time, by "name@line": flat for the innermost call alone.
type shares struct{ flat, cumulative map[string]float64 }

func profileOf(t *testing.T, source string) shares {
	t.Helper()
	L := lua.New()
	defer L.Close()
	stdlib.Open(L, stdlib.Options{})
	L.Preload(&lua.Module{Name: "host", Funcs: []lua.Func{{Name: "sleep", Fn: func(_ *lua.State, args lua.Args) lua.Value {
		time.Sleep(time.Duration(args.Int(1)) * time.Millisecond)
		return lua.Nil
	}}}})
	start := time.Now()
	L.SetGlobal("enough", lua.NewFunction(func(*lua.State, lua.Args) lua.Value { return lua.Bool(time.Since(start) > 500*time.Millisecond) }))
	script, err := L.Load(source, "@game/a.lua")
	require.NoError(t, err)
	sampler := profiler.Start(L)
	_, err = L.Call(script)
	var file bytes.Buffer
	require.NoError(t, sampler.Stop().Write(&file))
	require.NoError(t, err)
	result, err := profile.Parse(&file)
	require.NoError(t, err)

	s := shares{map[string]float64{}, map[string]float64{}}
	for _, sample := range result.Sample {
		share := float64(sample.Value[1]) / float64(result.DurationNanos)
		for depth, location := range sample.Location {
			place := fmt.Sprintf("%s@%d", location.Line[0].Function.Name, location.Line[0].Line)
			if s.cumulative[place] += share; depth == 0 {
				s.flat[place] += share
			}
		}
	}
	return s
}

func TestHostTimeGoesToTheHostFunctionAndItsLine(t *testing.T) {
	s := profileOf(t, `local sleep = require("host").sleep
		local function wait()
			sleep(300)
			sleep(100)
		end
		coroutine.wrap(function() wait() end)()`)
	assert.Greater(t, s.flat["host.sleep@0"], 0.8)
	assert.Greater(t, s.cumulative["wait a.lua:2@3"], s.cumulative["wait a.lua:2@4"])
	assert.Greater(t, s.cumulative["wait a.lua:2@4"], 0.1)
	assert.Greater(t, s.cumulative["main chunk a.lua@6"], 0.8, "the resumer is part of the stack")
}

func TestAFunctionWithNoLoopOrCallIsSeen(t *testing.T) {
	s := profileOf(t, `local leaf = load("local x = ... \n" .. ("x = x * 0.5 + 1 "):rep(30) .. "\n return x", "@leaf.lua")
		repeat for i = 1, 1000 do leaf(i) end until enough()`)
	assert.Greater(t, s.flat["main chunk leaf.lua@2"], 0.5, s.flat)
}

func TestACheapHostFunctionIsNotBlamedForTheCodeBeforeIt(t *testing.T) {
	s := profileOf(t, "local x, abs = 0, math.abs repeat\n"+strings.Repeat("x = x * 0.5 + 1 ", 100)+"\nabs(x) until enough()")
	assert.Greater(t, s.flat["main chunk a.lua@2"], 0.5, s.flat)
}

func TestScriptsRunAsTheyWouldUnsampled(t *testing.T) {
	s := profileOf(t, `local function count(...) return select("#", ...) end
		local lines = 0
		local function hook() lines = lines + 1 end
		repeat
			local sum = 0
			for n in coroutine.wrap(function() for i = 1, 50 do coroutine.yield(i) end end) do
				local _ <close> = setmetatable({}, { __close = function() sum = sum + count(table.unpack({}, 1, n)) end })
				setmetatable({}, { __gc = function() for _ = 1, 10 do end end })
				assert(not pcall(error) and ("ab"):gsub(".", string.upper) == "AB")
			end
			assert(sum == 1275)
			lines = 0
			debug.sethook(hook, "l")
			for _ = 1, 100 do
				sum = 0
			end
			debug.sethook()
			assert(lines == 202, lines)
		until enough()`)
	assert.NotEmpty(t, s.flat)
}
