package ir_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

type function struct{ *ir.Func }

func newFunction() function {
	f := function{new(ir.Func)}
	f.Reset()
	f.Current = f.NewBlock()
	return f
}

func (f function) load(class ir.Class, base ir.Ref, offset int64, needs ir.Ref) ir.Ref {
	return f.Emit(ir.Inst{Op: ir.Load, Type: ir.Int, Width: ir.Word, Class: class, Args: [4]ir.Ref{base}, Imm: offset, Needs: needs})
}

func (f function) store(class ir.Class, offset int64, value ir.Ref) {
	f.Emit(ir.Inst{Op: ir.Store, Width: ir.Word, Class: class, Args: [4]ir.Ref{ir.BaseRef, 0, value}, Imm: offset, Clobbers: class.Set()})
}

func (f function) guard(c ir.Cond, a, b ir.Ref, pinned bool) ir.Ref {
	return f.Emit(ir.Inst{Op: ir.Guard, Cond: c, Args: [4]ir.Ref{a, b}, Pinned: pinned, Exit: f.NewExit(nil)})
}

func (f function) endsAs(t *testing.T, want string, values ...ir.Ref) {
	t.Helper()
	f.Emit(ir.Inst{Op: ir.Leave, Exit: f.NewExit(values)})
	f.Optimize()
	assert.Equal(t, strings.Fields(want), strings.Fields(f.String()), f.String())
}

func TestArithmeticIsSimplified(t *testing.T) {
	f := newFunction()
	x := f.load(0, ir.BaseRef, 0, 0)
	low := f.Compute(ir.And, f.Compute(ir.Sub, f.Compute(ir.Add, f.Int(3), x), f.Int(3)), f.Int(255))
	f.guard(ir.Below, low, f.Int(256), false)
	f.Compute(ir.Mul, x, x)
	f.endsAs(t, `b0: entry 0
		v3 = load word[base+0]
		v8 = and v3, 255
		v12 = shl v8, 3
		leave -> exit 2 (v12)`, f.Compute(ir.Mul, low, f.Int(8)))
}

func TestAStoreForgetsOnlyItsOwnClass(t *testing.T) {
	f := newFunction()
	x, y := f.load(0, ir.BaseRef, 0, 0), f.load(1, ir.BaseRef, 8, 0)
	f.store(1, 16, x)
	f.endsAs(t, `b0: entry 0
		v3 = load word[base+0]
		v4 = load word[base+8]
		store word[base+16] v3
		v7 = load word[base+8]
		leave -> exit 1 (v4, v3, v7, v3)`, y, f.load(0, ir.BaseRef, 0, 0), f.load(1, ir.BaseRef, 8, 0), f.load(1, ir.BaseRef, 16, 0))
}

func TestALoadIsHoistedOnlyWithItsGuard(t *testing.T) {
	f := newFunction()
	header, zero := f.NewBlock(), f.Int(0)
	header.LoopExit = f.NewExit(nil)
	f.Jump(header)
	f.Current = header
	sum, unchanged := f.NewPhi(ir.Int, zero), f.NewPhi(ir.Int, zero)
	p, q := f.load(0, ir.BaseRef, 0, 0), f.load(0, ir.BaseRef, 8, 0)
	x, y := f.load(0, p, 0, f.guard(ir.Ne, p, unchanged, false)), f.load(0, q, 0, f.guard(ir.Ne, q, zero, true))
	next := f.Compute(ir.Add, f.Compute(ir.Add, sum, x), y)
	again, done := f.Branch(ir.Lt, next, f.load(1, ir.BaseRef, 16, 0))
	f.Current = again
	f.store(1, 24, next)
	f.AddInput(sum, next)
	f.AddInput(unchanged, unchanged)
	f.Jump(header)
	f.Current = done
	f.endsAs(t, `b0: entry 0
		v7 = load word[base+0]
		v8 = load word[base+8]
		guard v7 != 0 -> exit 1 ()
		v10 = load word[v7+0]
		jump -> b1
	b1:
		v5 = phi 0, v14
		guard v8 != 0 -> exit 3 ()
		v12 = load word[v8+0]
		v13 = add v5, v10
		v14 = add v13, v12
		branch word[base+16] > v14 -> b2 -> b3
	b2:
		store word[base+24] v14
		jump -> b1
	b3:
		leave -> exit 4 (v14)`, next)
}
