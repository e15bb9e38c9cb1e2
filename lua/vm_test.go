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
		"general": true, "construct": true, "iterate": true, "tailCall": true, "finishHostCall": true, "trap": true, "attend": true,
		"Get": true, "Set": true, "drive": true, "resolveCallee": true, "getElement": true, "setElement": true,
	}, called)
}

// Insertion takes as long as the run of taken nodes that it lands in.
func TestCopyingATableLeavesNoLongRunOfTakenNodes(t *testing.T) {
	L := New()
	source, target := L.NewTable(0, 0), L.NewTable(0, 0)
	for i := range 40_000 {
		source.Set(L, Float(float64(i)+0.5), True)
	}
	longest := 0
	for key, value := range source.All() {
		if target.Set(L, key, value); target.vacancies != 0 {
			continue
		}
		run := 0
		for _, n := range target.allNodes() {
			if run++; n.key.IsNil() {
				run = 0
			}
			longest = max(longest, run)
		}
	}
	assert.Less(t, longest, 2500)
}

func TestIndexAndNamecallNeverCompeteForANode(t *testing.T) {
	assert.NotEqual(t, eventIndex.n&1, eventNamecall.n&1)
}
