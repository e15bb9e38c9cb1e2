package gui

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/draw"
	"github.com/luagfx/luagfx/lua/modules/internal/scripttest"
	"github.com/luagfx/luagfx/lua/modules/window"
)

// What the widgets do with input is tested through test.send, in the repository's tests folder.

func newState(t *testing.T) *lua.State {
	L := scripttest.NewState(t)
	bgfx.Install(L, bgfx.Config{Width: 320, Height: 200})
	draw.Install(L)
	Install(L, window.Install(L, window.Config{Headless: true}))
	return L
}

func TestBadArguments(t *testing.T) {
	L := newState(t)
	scripttest.Describe(L, Module)
	scripttest.RunFile(t, L, "testdata/bad_arguments.lua")
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	L := newState(t)
	frame := scripttest.Run(t, L, `
		local bgfx, gui = require "bgfx", require "gui"
		bgfx.init()
		bgfx.set_view_rect(0, 0, 0, 320, 200)
		local place, items, values = { x = -8 }, { "a", "b" }, { 1, 3, 2 }
		local function frame()
			gui.panel(0, "Title", place)
			gui.label "Label"
			gui.button "Button"
			gui.checkbox("Checkbox", true)
			gui.slider("Slider", 0.5, 0, 1)
			gui.choice("Choice", 1, items)
			gui.color("Colour", 0xff)
			gui.focus()
			gui.text_field("Field", "text")
			gui.plot("Plot", values)
			bgfx.frame()
		end
		for _ = 1, 5 do frame() end
		return frame`, "steady").Get(1)
	assert.Zero(t, scripttest.Allocations(t, L, frame))
}
