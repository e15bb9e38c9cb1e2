package prompt

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx"
)

func TestCompletion(t *testing.T) {
	engine, err := luagfx.New(luagfx.Config{Renderer: luagfx.Noop})
	require.NoError(t, err)
	defer engine.Close()
	_, err = engine.RunString("setup", `
		text, loop = "", {}
		setmetatable(loop, { __index = loop })
		ship = setmetatable({ speed = 1, ["not a name"] = 2, crew = { captain = 1 } }, { __index = { spin = print } })
		trap = setmetatable({}, { __index = error })`)
	require.NoError(t, err)
	for line, want := range map[string]string{
		"x = tos":           "x = |tostring",
		"f(ship.":           "f(ship.|crew speed spin",
		"ship.crew.c":       "ship.crew.|captain",
		"text:re":           "text:|rep reverse",
		"'é' .. math.fl":    "'é' .. math.|floor",
		"m = require 'math": "m = require '|math3d math3d.adapter",
		"trap.a.":           "trap.a.|",
		"loop.a.":           "loop.a.|",
	} {
		head, names := complete(engine.State(), line)
		assert.Equal(t, want, head+"|"+strings.Join(names, " "))
	}
}
