package bytecode_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/compile"
)

func TestChunkID(t *testing.T) {
	x := func(count int) string { return strings.Repeat("x", count) }
	for source, want := range map[string]string{
		"=stdin": "stdin", "=" + x(60): x(59),
		"@" + x(59): x(59), "@a" + x(58) + "z": "..." + x(55) + "z",
		"": `[string ""]`, "a\nb": `[string "a..."]`,
		x(44): `[string "` + x(44) + `"]`, x(45): `[string "` + x(45) + `..."]`, x(99): `[string "` + x(45) + `..."]`,
	} {
		assert.Equal(t, want, bytecode.ChunkID(source))
	}
}

func TestDescribeRegister(t *testing.T) {
	long := strings.Repeat("n", bytecode.MaxShortString+1)
	for call, want := range map[string]string{
		"near()":                   "local near",
		"far()":                    "upvalue far",
		"g()":                      "global g",
		long + "()":                "global " + long,
		"local _ENV = near; g()":   "global g",
		"near.a.b()":               "field b",
		"far.a()":                  "field a",
		"near[1]()":                "field integer index",
		"near[256]()":              "field ?",
		"near[far]()":              "field ?",
		"near:m()":                 "method m",
		"near:" + long + "()":      "method " + long,
		"('text')()":               "constant text",
		"g(near and far or 1 < g)": "global g",
		"if near then g() end":     "global g",
		"for i = 1, 2 do g() end":  "global g",
		"(near or far)()":          " ",
		"g()()":                    " ",
		"local k <const> = 1; k()": " ",
		"do local a end; near.a()": "field a",
	} {
		main, err := compile.Source("local far; return function(near) "+call+" end", "=test")
		require.NoError(t, err)
		p := main.Protos[0]
		pc := len(p.Code) - 1
		for p.Code[pc].Op != bytecode.Call {
			pc--
		}
		kind, name := p.DescribeRegister(pc, int(p.Code[pc].A/bytecode.SlotSize))
		assert.Equal(t, want, kind+" "+name, call)
	}
}

func TestEveryOpcodeHasAFormat(t *testing.T) {
	for op := range bytecode.Trap {
		assert.NotEmpty(t, op.Format().Name, "opcode %d", op)
	}
}
