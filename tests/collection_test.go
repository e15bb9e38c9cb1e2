package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
	"github.com/luagfx/luagfx/samples"
)

// collectAroundCalls runs a whole cycle as each host function is entered and as it returns, those
// of the standard library apart. Methods and metamethods count. Its argument bounds the cycles
// between two frames, for the samples that make tens of thousands of calls.
const collectAroundCalls = `
	local standard, getinfo, collect = { [ipairs {}] = true }, debug.getinfo, collectgarbage
	for _, library in ipairs { _G, coroutine, debug, io, math, os, string, table, utf8 } do
		for _, value in pairs(library) do standard[value] = true end
	end
	local frame, budget = require("bgfx").frame, tonumber(...)
	local left = budget
	COLLECTIONS = 0
	debug.sethook(function()
		local called = getinfo(2, "fS")
		if called.func == frame then left = budget end
		if left > 0 and called.what == "C" and not standard[called.func] then
			COLLECTIONS, left = COLLECTIONS + 1, left - 1
			collect()
		end
	end, "cr")`

func TestCollectingChangesNoPicture(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	budget, frames := "400", 3
	if *long {
		budget, frames = "1e18", sampleFrames
	}
	for _, sample := range samples.List() {
		t.Run(sample.Name, func(t *testing.T) {
			run := func(prelude string) *luagfx.Engine {
				engine := newEngine(t, luagfx.Config{Renderer: luagfx.OpenGL, Width: 160, Height: 90, Frames: frames, Screenshot: true})
				_, err := engine.RunString("prelude", prelude, budget)
				requireRan(t, err)
				_, err = engine.RunFS(samples.Files, sample.Script())
				requireRan(t, err)
				return engine
			}
			never, always := run(`collectgarbage "stop"`), run(collectAroundCalls)
			collections, _ := always.State().Global("COLLECTIONS").AsInt()
			t.Logf("%d collections", collections)
			require.Greater(t, collections, int64(100))
			assert.True(t, assert.ObjectsAreEqual(screenshot(t, never), screenshot(t, always)), "the pictures differ")
		})
	}
}
