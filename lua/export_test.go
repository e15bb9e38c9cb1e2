package lua

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/chunk"
	"github.com/luagfx/luagfx/lua/internal/compile"
)

// CallingOverAnOpenVariable returns a binary chunk in which a callee's frame has a captured register of its caller.
func CallingOverAnOpenVariable(t *testing.T) []byte {
	p, err := compile.Source("local f, x = type, 1 local function g() return x end f(x)", "=crafted")
	require.NoError(t, err)
	for i := range p.Code {
		if p.Code[i].Op == bytecode.Call {
			p.Code[i].A = 0
		}
	}
	return chunk.Dump(p, false)
}
