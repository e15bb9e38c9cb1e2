package declare

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/luagfx/luagfx/lua"
)

func TestSignatures(t *testing.T) {
	f := Func("draw(view: integer, options?: { a: integer, b?: table<string, integer> }, file?: data, ...: vec) -> ok: boolean, { n: integer }", nil, "Draws.")
	assert.Equal(t, "draw", f.Name)
	assert.Equal(t, []lua.Param{
		{Name: "view", Type: "integer"},
		{Name: "options", Type: "{ a: integer, b?: table<string, integer> }?"},
		{Name: "file", Type: "(MemoryBuffer|string)?"},
		{Name: "...", Type: "MathValue|MathRef|table|lightuserdata", Doc: "a vector"},
	}, f.Params)
	assert.Equal(t, []lua.Param{{Name: "ok", Type: "boolean"}, {Type: "{ n: integer }"}}, f.Results)
	assert.Equal(t, lua.Signature{Doc: "Rests."}, Form("()", "Rests."))
}
