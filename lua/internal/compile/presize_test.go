package compile_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

func TestNewTablesHaveRoomForTheFieldsAssignedNext(t *testing.T) {
	for source, fields := range map[string]uint16{
		"local t = {} t.x, t.y = 1, 2 t.x = 3":                      2,
		"local t = setmetatable({ x = 0 }, C) t.x = 1 t.name = 'a'": 2,
		"local t = {} local u = C u.x = 1 t[1] = 2 t.a.b = 3":       0,
	} {
		code := compileVerified(t, source).Code
		creation := slices.IndexFunc(code, func(i bytecode.Instruction) bool { return i.Op == bytecode.NewTable })
		assert.Equal(t, fields, code[creation].C, source)
	}
}
