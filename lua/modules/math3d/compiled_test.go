package math3d_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/scripttest"
)

var programs = flag.Uint64("programs", 30, "how many random programs to compare")

// In these, V is a vector, N a number, X a variable that holds a vector, and S a statement.
var grammar = map[rune][]string{
	'X': {"a", "b", "c", "held.v", "outer"},
	'V': {
		"X", "X", "X", "(V + V)", "(V - V)", "(V * N)", "(N * V)", "(N - V)", "(V / N)", "(V / (V + 9))", "(V * V)", "(-V)", "vector(N, N, N)",
		"vector(N, 1, N, N)", "m.cross(V, V)", "m.normalize(V)", "m.add(V, V, N)", "m.sub(V, V)", "m.mul(N, V)", "V.zx1", "(turn * V)", "half(V)",
		"(V + { 1, 2, 3 })", "(V + ref)", "(i % 7 == 0 and V or V)", "(V * (i % 5 == 0 and V or N))", "(i == 333 and ref or V)",
	},
	'N': {"0.25", "2", "0", "i", "(i / 9)", "V.x", "V.y", "V.z", "V.w", "#V", "m.dot(V, V)", "m.length(V)", "m.length(V, V)"},
	'S': {
		"X = tame(V)", "X = tame(V)", "X = X", "note(V)", "note(N)", "if #V > 1 then S else S end", "for _ = 1, 3 do S end", "note(V == V)",
		"note(rawequal(X, X))", "keys[X] = i note(keys[X])", "if i == 300 then S end", "note(pcall(function() return V + (i < 350 or V) end))",
		"note(type(V))", "note(coroutine.wrap(function(v) return v * 2 end)(V))", "if i % 90 == 0 then collectgarbage() end",
		"if i == 380 then debug.setmetatable(a, { __add = m.sub, __len = function() return 1 end }) note(V + a) debug.setmetatable(a, nil) end",
	},
}

func expand(random *rand.Rand, text string, depth int) string {
	var out strings.Builder
	for _, symbol := range text {
		choices := grammar[symbol]
		if depth > 3 && len(choices) > 0 {
			choices = choices[:3]
		}
		if len(choices) == 0 {
			out.WriteRune(symbol)
		} else {
			out.WriteString(expand(random, choices[random.IntN(len(choices))], depth+1))
		}
	}
	return out.String()
}

const randomProgram = `
	local m = require "math3d"
	local vector, notes, keys = m.vector, {}, setmetatable({}, { __mode = "k" })
	local turn, ref, outer, held = m.quaternion { 1, 2, 3 }, m.ref(vector(3, 1, 2)), vector(1, 0, 0), { v = m.marked_vector(0, 2, 0, 1) }
	local function half(v) return v / 2 end
	local function tame(v) return #v < 1e3 and v.w < 1e3 and v.w > -1e3 and v * 1 or vector(0.1, -0.2, 0.3) end
	local function note(x)
		notes[#notes + 1] = (math.type(x) and ("%%a"):format(x) or m.isvalid(x) and m.tostring(x) or tostring(x)):gsub("-nan", "nan")
	end
	local function run(a, b)
		local c = vector(0.5, 0.25, -1)
		for i = 1, 400 do %s end
		note(a) note(b) note(c)
	end
	for _ = 1, 4 do
		local ok = pcall(run, vector(1, 2, 3), vector(0, 0, 0))
		debug.setmetatable(turn, nil)
		note(ok) note(outer) note(held.v)
	end
	return table.concat(notes, "\n")`

func TestCompiledVectorsHaveTheInterpretersBits(t *testing.T) {
	for seed := range *programs {
		body := expand(rand.New(rand.NewPCG(seed, 1)), "S S S", 0)
		var want string
		for _, mode := range []lua.CompileMode{lua.CompileOff, lua.CompileOn, lua.CompileAlways} {
			L := newState(t)
			L.SetCompileMode(mode)
			got := scripttest.Run(t, L, fmt.Sprintf(randomProgram, body), "random").String(1)
			if L.Close(); mode == lua.CompileOff {
				want = got
			}
			require.True(t, got == want, "seed %d, mode %v: %s", seed, mode, body)
		}
	}
}

func TestCompiledTemporariesAllocateNothing(t *testing.T) {
	L, compiled := newState(t), false
	L.SetCompileMode(lua.CompileOn)
	L.OnCompile(func(lua.Compiled) { compiled = true })
	loop := scripttest.Run(t, L, `
		local math3d = require "math3d"
		local up = math3d.vector(0, 1, 0)
		return function()
			local sum = math3d.vector(1, 0, 0)
			for i = 1, 10000 do
				local side = math3d.normalize(math3d.cross(sum, up)) * (i % 3) - -sum / 2
				if #side > 1.5 then side = side * 0.5 end
				sum = side + math3d.vector(side.y, math3d.dot(side, up), 0.1) * 0.1
			end
		end`, "loop")[0]
	allocations := scripttest.Allocations(t, L, loop)
	if !compiled {
		t.Skip("there is no compiler here")
	}
	assert.Less(t, allocations, 10.0)
}
