package draw

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/image/font/gofont/gomono"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/internal/scripttest"
	"github.com/luagfx/luagfx/lua/modules/math3d"
)

func newState(t testing.TB) *lua.State {
	L := scripttest.NewState(t)
	bgfx.Install(L, bgfx.Config{Width: 320, Height: 200})
	math3d.Install(L)
	Install(L)
	L.SetGlobal("MONO", lua.String(string(gomono.TTF)))
	return L
}

func TestScripts(t *testing.T) {
	ofEveryClass := func(name string) bool { return strings.HasSuffix(name, ".__gc") || strings.HasSuffix(name, ".valid") }
	scripttest.RunAll(t, func(t *testing.T) *lua.State { return newState(t) }, ofEveryClass, Module)
}

func TestBadArguments(t *testing.T) {
	L := newState(t)
	scripttest.Describe(L, Module)
	scripttest.RunFile(t, L, "testdata/bad_arguments.lua")
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	L := newState(t)
	frame := scripttest.Run(t, L, `
		local bgfx, draw = require "bgfx", require "draw"
		bgfx.init()
		bgfx.set_view_rect(0, 0, 0, 320, 200)
		local texture, style, star, from = bgfx.create_texture2d(4, 4, false, 1, "RGBA8"), { size = 20 }, { 0, 0, 50, 9, 9, 9, 9, 50 }, { 0, 0, 0 }
		local lines, n = {}, 0
		for i = 1, 1000 do lines[i] = "Score " .. i * 7919 end
		local function frame()
			n = n + 1
			for i = 1, 100 do draw.image(0, texture, i, n) end
			draw.text(0, lines[n], 0, 0, style)
			draw.text(0, "Привет", 0, 0)
			draw.images(0, texture, "12345678")
			draw.circle(0, 5, 5, 5)
			draw.fill(0, star)
			draw.stroke(0, star)
			draw.line3d(0, from, from)
			bgfx.frame()
		end
		for _ = 1, 500 do frame() end
		return frame`, "steady").Get(1)
	assert.Zero(t, scripttest.Allocations(t, L, frame))
}
