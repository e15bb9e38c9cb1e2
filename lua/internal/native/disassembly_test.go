package native

// Both back ends are checked on any machine, against the disassemblers of golang.org/x/arch.

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/arch/arm64/arm64asm"
	"golang.org/x/arch/x86/x86asm"

	"github.com/luagfx/luagfx/lua/internal/native/amd64"
	"github.com/luagfx/luagfx/lua/internal/native/arm64"
	"github.com/luagfx/luagfx/lua/internal/native/ir"
	"github.com/luagfx/luagfx/lua/internal/native/machine"
)

var update = flag.Bool("update", false, "rewrite the listings in testdata")

type backEnd struct {
	name      string
	newTarget func(*ir.Func) machine.Target
	decode    func(code []byte, at int) (text string, size int, err error)
}

var backEnds = []backEnd{
	{"amd64", amd64.New, func(code []byte, at int) (string, int, error) {
		in, err := x86asm.Decode(code[at:], 64)
		return x86asm.IntelSyntax(in, uint64(at), nil), in.Len, err
	}},
	{"arm64", arm64.New, func(code []byte, at int) (string, int, error) {
		in, err := arm64asm.Decode(code[at:])
		return strings.TrimSpace(arm64asm.GNUSyntax(in)), 4, err
	}},
}

// list shows what a target makes of one instruction.
func (e backEnd) list(t *testing.T, f *ir.Func, emit func(machine.Target)) string {
	target := e.newTarget(f)
	emit(target)
	target.Bind(0, false)
	code, length := target.Finish()
	var lines []string
	for at := 0; at < length; {
		text, size, err := e.decode(code, at)
		require.NoError(t, err, "% x", code[at:length])
		lines, at = append(lines, text), at+size
	}
	return strings.Join(lines, "; ")
}

func (e backEnd) listing(t *testing.T) string {
	var out strings.Builder
	f := new(ir.Func)
	f.Reset()
	show := func(name string, emit func(machine.Target)) {
		fmt.Fprintf(&out, "%-24s %s\n", name, e.list(t, f, emit))
	}
	// Registers 5 and 12 take special encodings on amd64.
	words, floats := machine.Operands{12, 5, 6, 9}, machine.Operands{machine.FirstFloat + 9, machine.FirstFloat + 2}
	some := [4]ir.Ref{ir.BaseRef, ir.BaseRef, f.Int(5)}
	for op := ir.Add; op <= ir.FromBits; op++ {
		result, args := machine.Loc(8), words
		if op >= ir.FAdd && op != ir.FloatToInt && op != ir.Bits {
			result += machine.FirstFloat
		}
		if op >= ir.FAdd && op != ir.IntToFloat && op != ir.FromBits {
			args = floats
		}
		if op > ir.Pack {
			args[1] = 0
		}
		show(op.String(), func(to machine.Target) { to.Emit(&ir.Inst{Op: op, Cond: ir.Lt}, result, args) })
	}
	for width := ir.Word; width <= ir.Float64; width++ {
		value := machine.Loc(6)
		if width >= ir.Float32 {
			value += machine.FirstFloat
		}
		for _, op := range []ir.Op{ir.Load, ir.Store} {
			for _, in := range []ir.Inst{{Args: [4]ir.Ref{ir.BaseRef}, Imm: 16}, {Args: some, Scale: 2, Imm: -40000}} {
				in.Op, in.Width = op, width
				show(fmt.Sprint(op, " width ", width, " at ", in.Imm), func(to machine.Target) { to.Emit(&in, value, machine.Operands{12, 5, value}) })
			}
		}
	}
	for c := ir.Eq; c <= ir.FNotLe; c++ {
		args := map[bool]machine.Operands{false: words, true: floats}[c.IsFloat()]
		show(fmt.Sprint("condition ", c), func(to machine.Target) { to.JumpIf(&ir.Inst{Op: ir.Branch, Cond: c}, c, args, 0) })
	}
	for _, op := range []ir.Op{ir.Probe, ir.Shade, ir.Prefetch, ir.Transfer} {
		show(op.String(), func(to machine.Target) { to.Emit(&ir.Inst{Op: op, Args: some, Imm: 8}, 8, words) })
	}
	show("poll", func(to machine.Target) { to.JumpIf(&ir.Inst{Op: ir.Poll}, 0, words, 0) })
	places := []machine.Loc{9, machine.FirstFloat + 9, machine.InWord(100), machine.Loc(-f.Int(-2)), machine.Loc(-f.Int(0x123456789a))}
	for _, to := range places[:3] {
		for _, from := range places {
			show(fmt.Sprint("move ", to, " from ", from), func(target machine.Target) { target.Move(to, from) })
		}
	}
	return strings.ReplaceAll(out.String(), " \n", "\n")
}

func TestInstructionsReadAsTheyWereMeant(t *testing.T) {
	for _, e := range backEnds {
		path, got := "testdata/"+e.name+".txt", e.listing(t)
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(got), 0o600))
		}
		want, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, string(want), got)
	}
}
