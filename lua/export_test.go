package lua

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/chunk"
	"github.com/luagfx/luagfx/lua/internal/compile"
)

// LeavingAVariableOpen returns a binary chunk that returns without closing an upvalue.
func LeavingAVariableOpen(t *testing.T) []byte {
	p, err := compile.Source("local x local function f() return x end", "=crafted")
	require.NoError(t, err)
	p.Code[len(p.Code)-1] = bytecode.Instruction{Op: bytecode.Return0}
	return chunk.Dump(p, false)
}
