package flow_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/compile"
	"github.com/luagfx/luagfx/lua/internal/flow"
)

func compiled(t *testing.T, source string) *bytecode.Proto {
	p, err := compile.Source(source, "=test")
	require.NoError(t, err)
	return p
}

func captures(t *testing.T, p *bytecode.Proto) *flow.Captures {
	c := flow.FindCaptures(p, func(i int) *flow.Captures { return captures(t, p.Protos[i]) })
	assert.False(t, c.Irregular, "%s:%d", p.Source, p.FirstLine)
	return &c
}

func TestWhichVariablesChangeOnceCaptured(t *testing.T) {
	for source, shared := range map[string][]int{
		"local a, b = 1, 2 a = 3 local function f() return a, b, f end":                    nil,
		"local a, b = 1, 2 local function f() return a, b end b = 3":                       {1},
		"local a, b = 1, 2 return function() return a, function() b = 3 end end":           {1},
		"local a = 1 while a do a = function() return a end end":                           {0},
		"for i = 1, 2 do local x = i g = function() return x, i end end":                   nil,
		"local a ::again:: a = 1 g = function() return a end if h then goto again end g()": {0},
	} {
		assert.Equal(t, shared, slices.Collect(captures(t, compiled(t, source)).Shared.All()), source)
	}
}

func TestCompiledSourceIsNeverIrregular(t *testing.T) {
	for _, pattern := range []string{"../../testdata/*.lua", "../../stdlib/testdata/*.lua", "../../../samples/*.lua"} {
		paths, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		for _, path := range paths {
			source, err := os.ReadFile(path)
			require.NoError(t, err)
			captures(t, compiled(t, string(source)))
		}
	}
}

func TestAGenericLoopStartsWithItsCall(t *testing.T) {
	p := compiled(t, "local sum = 0 for _, v in ... do sum = sum + v end")
	g := flow.NewGraph(p)
	require.Len(t, g.Loops, 1)
	for start, loop := range g.Loops {
		assert.Equal(t, bytecode.ForInCall, p.Code[start].Op)
		assert.False(t, loop.HasSideEntry)
		assert.Equal(t, []int{0, 1, 2, 3, 4}, slices.Collect(g.Kept[start].All()), "sum and the loop's own four")
		assert.True(t, loop.Writes.Has(0))
		assert.False(t, loop.Writes.Has(2))
	}
}

func TestOverlappingLoopsAreNested(t *testing.T) {
	g := flow.NewGraph(compiled(t, "if z then goto b end ::a:: f() ::b:: f() if x then goto a end if y then goto b end"))
	var loops []*flow.Loop
	for _, pc := range g.Order {
		if loop := g.Loops[int(pc)]; loop != nil {
			loops = append(loops, loop)
		}
	}
	require.Len(t, loops, 2)
	assert.Equal(t, loops[1].Last, loops[0].Last)
	assert.True(t, loops[0].HasSideEntry)
}
