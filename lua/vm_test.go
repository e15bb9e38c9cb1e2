package lua

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

func TestLayoutsThatTheVMAssumes(t *testing.T) {
	assert.EqualValues(t, instructionSize, unsafe.Sizeof(bytecode.Instruction{}))
	assert.EqualValues(t, nodeSize, unsafe.Sizeof(node{}))
	assert.EqualValues(t, tableSize, unsafe.Sizeof(Table{}))
	assert.Equal(t, unsafe.Sizeof(closure{}), unsafe.Offsetof(closureWith[[1]*upvalue]{}.upvalues))
	for _, offset := range []uintptr{
		unsafe.Offsetof(Table{}.header), unsafe.Offsetof(closure{}.header), unsafe.Offsetof(hostFunction{}.header),
		unsafe.Offsetof(userdata{}.header), unsafe.Offsetof(State{}.header),
	} {
		assert.Zero(t, offset)
	}
	assert.Equal(t, int(OpShr), int(bytecode.Shr-bytecode.Add))
	assert.Equal(t, int(OpShr), int(bytecode.ShrK-bytecode.AddK))
}

// TestTheLoopCallsOnlyItsSlowPaths fails when a helper has grown too large for Go to inline.
func TestTheLoopCallsOnlyItsSlowPaths(t *testing.T) {
	if testing.Short() {
		t.Log("left to the full run, since it does not depend on how this test was built")
		return
	}
	listing, err := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S", ".").CombinedOutput()
	require.NoError(t, err)
	_, body, found := strings.Cut(string(listing), "lua.(*State).execute STEXT")
	require.True(t, found)
	body, _, _ = strings.Cut(body, " STEXT")
	called := map[string]bool{}
	for _, match := range regexp.MustCompile(`\tCALL\t\S+/lua\.\S*?(\w+)\(SB\)`).FindAllStringSubmatch(body, -1) {
		called[match[1]] = true
	}
	assert.Equal(t, map[string]bool{
		"general": true, "construct": true, "iterate": true, "tailCall": true, "finishHostCall": true, "trap": true, "interrupt": true,
		"Get": true, "Set": true, "drive": true, "resolveCallee": true,
	}, called)
}
