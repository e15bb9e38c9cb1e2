// Package arm64 writes machine code for 64-bit Arm processors.
//
// R26 holds the context and R25 the base. R16, R17 and F31 are scratch within one
// instruction. R18, R27 to R30 and the stack pointer stay as Go has them.
package arm64

import (
	"math"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
	"github.com/luagfx/luagfx/lua/internal/native/machine"
)

const (
	scratch      register = 16
	spare        register = 17
	platform     register = 18
	base         register = 25
	context      register = 26
	goroutine    register = 28
	floatScratch register = 31
)

// opcodes are the operations that take one instruction, with registers only.
var opcodes = [...]uint32{
	ir.Add: opAdd, ir.Sub: opSub, ir.Mul: 0x9b007c00, ir.MulHigh: 0x9bc07c00, ir.Div: 0x9ac00c00,
	ir.And: opAnd, ir.Or: opOr, ir.Xor: 0xca000000, ir.Shl: 0x9ac02000, ir.Shr: 0x9ac02400, ir.Sar: 0x9ac02800,
	ir.FAdd: 0x1e602800, ir.FSub: 0x1e603800, ir.FMul: 0x1e600800, ir.FDiv: 0x1e601800, ir.FSqrt: 0x1e61c000,
	ir.PAdd: 0x0e20d400, ir.PSub: 0x0ea0d400, ir.PMul: 0x2e20dc00, ir.PDiv: 0x2e20fc00, ir.Low: opWiden,
	ir.FFloor: 0x1e654000, ir.FCeil: 0x1e64c000, ir.FNeg: 0x1e614000, ir.FAbs: 0x1e60c000,
	ir.IntToFloat: 0x9e620000, ir.Bits: opBits, ir.FromBits: opFromBits,
}

var conditions = [...]condition{
	ir.Eq: equal, ir.Ne: notEqual, ir.Lt: less, ir.Ge: notLess, ir.Le: notGreater, ir.Gt: greater,
	ir.Below: below, ir.NotBelow: notBelow, ir.NotAbove: notAbove, ir.Above: above, ir.Disjoint: equal, ir.Overlaps: notEqual,
	ir.FEq: equal, ir.FNe: notEqual, ir.FLt: minus, ir.FNotLt: plus, ir.FLe: notAbove, ir.FNotLe: above,
}

type target struct {
	assembler
	f *ir.Func
}

// New returns a target for one function.
func New(f *ir.Func) machine.Target {
	return &target{assembler{code: make([]byte, 0, 16*len(f.Insts))}, f}
}

func (*target) Registers() machine.Registers {
	const words = (1<<base - 1) &^ (1<<scratch | 1<<spare | 1<<platform)
	const floats = 1<<floatScratch - 1
	return machine.Registers{Free: words | floats<<machine.FirstFloat, Context: machine.Loc(context), Base: machine.Loc(base)}
}

func (*target) Accepts(in *ir.Inst, arg int, value *ir.Inst) bool {
	if value.Op != ir.Const || value.Type == ir.Float {
		return false
	}
	switch in.Op {
	case ir.Shl, ir.Shr, ir.Sar:
		return arg == 1
	case ir.Shade:
		return arg == 2
	case ir.Store:
		return arg == 2 && value.Imm == 0
	case ir.Add:
		return arg == 1 && fitsArithmetic(value.Imm)
	case ir.Guard, ir.Branch, ir.Select:
		right := 1
		if in.Width != 0 {
			right = 2
		}
		return arg == right && in.Cond < ir.Disjoint && fitsArithmetic(value.Imm)
	}
	return false
}

func number(r machine.Loc) register { return register(r % machine.FirstFloat) }

func widthOf(r machine.Loc) ir.Width {
	if r.IsFloat() {
		return ir.Float64
	}
	return ir.Word
}

func (t *target) Move(to, from machine.Loc) {
	bits, constant := from.Constant(t.f)
	switch {
	case to == from:
	case !from.IsRegister() && (!to.IsRegister() || constant && to.IsFloat()):
		t.Move(machine.Loc(scratch), from)
		t.Move(to, machine.Loc(scratch))
	case !to.IsRegister():
		t.access(storeOf(widthOf(from)), number(from), context, int64(to.Offset()), spare)
	case constant:
		t.loadImmediate(number(to), bits)
	case !from.IsRegister():
		t.access(loads[widthOf(to)], number(to), context, int64(from.Offset()), spare)
	case to.IsFloat() && from.IsFloat():
		t.three(opCopyFloat, number(to), number(from), 0)
	case to.IsFloat():
		t.three(opFromBits, number(to), number(from), 0)
	case from.IsFloat():
		t.three(opBits, number(to), number(from), 0)
	default:
		t.three(opOr, number(to), zero, number(from))
	}
}

// start returns a register with an instruction's address, less its displacement.
func (t *target) start(in *ir.Inst, args machine.Operands) register {
	if in.Args[1] == 0 {
		return number(args[0])
	}
	t.addShifted(scratch, number(args[0]), number(args[1]), in.Scale)
	return scratch
}

func (t *target) Emit(in *ir.Inst, result machine.Loc, args machine.Operands) {
	d, n, m := number(result), number(args[0]), number(args[1])
	k, constant := args[1].Constant(t.f)
	switch op := in.Op; {
	case op == ir.Select:
		t.compare(in, args)
		t.three(opSelect|uint32(conditions[in.Cond])<<12, d, number(args[2]), number(args[3]))
	case op == ir.FMin:
		t.three(opFCompare, 0, n, m)
		t.three(opFSelect|uint32(minus)<<12, d, n, m)
	case op == ir.FMax:
		t.three(opFCompare, 0, n, m)
		t.three(opFSelect|uint32(greater)<<12, d, n, m)
	case op == ir.Pack:
		const zip, narrowBoth = 0x4ec03800, 0x0e616800
		t.three(zip, d, n, m)
		t.three(narrowBoth, d, d, 0)
	case op == ir.High:
		const takeSecond = 0x5e0c0400
		t.three(takeSecond, d, n, 0)
		t.three(opWiden, d, d, 0)
	case op == ir.FloatToInt:
		// The instruction gives the greatest integer for what is too large, and 0 for NaN.
		t.loadImmediate(scratch, int64(math.Float64bits(1<<63)))
		t.three(opFromBits, floatScratch, scratch, 0)
		t.three(opFCompare, 0, n, floatScratch)
		t.three(opFloatToInt, d, n, 0)
		t.loadImmediate(scratch, math.MinInt64)
		t.three(opSelect|uint32(minus)<<12, d, d, scratch)
	case op == ir.Load:
		if t.access(loads[in.Width], d, t.start(in, args), in.Imm, spare); in.Width == ir.Float32 {
			t.three(opWiden, d, d, 0)
		}
	case op == ir.Store:
		t.store(in, args)
	case op == ir.Probe:
		t.probe(in.Imm, d, args)
	case op == ir.Shade:
		t.log(in, args)
	case op == ir.Prefetch:
		t.access(prefetch, 0, t.start(in, args), in.Imm, spare)
	case op == ir.Transfer:
		t.Move(machine.Loc(base), args[1])
		t.three(opJumpTo, 0, n, 0)
	case op == ir.Add && constant:
		t.addImmediate(d, n, k)
	case constant:
		t.shiftImmediate(op, d, n, uint32(k&63))
	default:
		t.three(opcodes[op], d, n, m)
	}
}

func (t *target) store(in *ir.Inst, args machine.Operands) {
	value := number(args[2])
	if !args[2].IsRegister() {
		value = zero
	} else if in.Width == ir.Float32 {
		t.three(opNarrow, floatScratch, value, 0)
		value = floatScratch
	}
	t.access(storeOf(in.Width), value, t.start(in, args), in.Imm, spare)
}

// probe counts in the scratch register, and gives the last record if all are taken by others.
func (t *target) probe(offset int64, d register, args machine.Operands) {
	records, mask, first, wanted := number(args[0]), number(args[1]), number(args[2]), number(args[3])
	t.three(opOr, scratch, zero, first)
	again := len(t.code)
	t.three(opAnd, d, scratch, mask)
	t.addShifted(d, records, d, 5)
	t.access(loads[ir.Word], spare, d, offset, spare)
	t.three(opSubFlags, zero, spare, wanted)
	found := t.skipOn(equal)
	t.compareImmediate(spare, 0)
	taken := t.skipOn(notEqual)
	t.access(loads[ir.Word], spare, d, 8-offset, spare)
	t.compareImmediate(spare, 0)
	empty := t.skipOn(equal)
	taken()
	t.addImmediate(scratch, scratch, 1)
	t.three(opSub, spare, scratch, first)
	t.three(opSubFlags, zero, spare, mask)
	t.repeatOn(notAbove, again)
	found()
	empty()
}

func (t *target) log(in *ir.Inst, args machine.Operands) {
	next, from := machine.InWord(machine.LogNextWord), t.start(in, args)
	for slots, offset := uint64(t.f.Insts[in.Args[2]].Imm), in.Imm; slots != 0; slots, offset = slots>>1, offset+16 {
		if slots&1 != 0 {
			t.access(loads[ir.Float64], floatScratch, from, offset, spare)
			t.Move(machine.Loc(spare), next)
			t.access(storeOf(ir.Float64), floatScratch, spare, 0, spare)
			t.addImmediate(spare, spare, 8)
			t.Move(next, machine.Loc(spare))
		}
	}
	t.Move(machine.Loc(scratch), machine.InWord(machine.LogLimitWord))
	t.three(opSubFlags, zero, spare, scratch)
	hasRoom := t.skipOn(below)
	t.loadImmediate(scratch, 1)
	t.access(storeOf(ir.Uint32), scratch, context, int64(t.f.Attention+4), spare)
	hasRoom()
}

func (t *target) compare(in *ir.Inst, args machine.Operands) {
	left, right := number(args[0]), args[1]
	if in.Width != 0 {
		t.access(loads[in.Width], scratch, t.start(in, args), in.Imm, spare)
		left, right = scratch, args[2]
	}
	switch k, constant := right.Constant(t.f); {
	case constant:
		t.compareImmediate(left, k)
	case in.Cond.IsFloat():
		t.three(opFCompare, 0, left, number(right))
	case in.Cond >= ir.Disjoint:
		t.three(opAndFlags, zero, left, number(right))
	default:
		t.three(opSubFlags, zero, left, number(right))
	}
}

func (t *target) JumpIf(in *ir.Inst, c ir.Cond, args machine.Operands, to machine.Label) {
	onWord := func(width ir.Width, n register, offset int32, c condition) {
		t.access(loads[width], scratch, n, int64(offset), spare)
		t.compareImmediate(scratch, 0)
		t.jumpOn(c, to)
	}
	switch in.Op {
	case ir.Poll:
		onWord(ir.Word, goroutine, machine.StackGuardOffset, less)
		onWord(ir.Word, context, t.f.Attention, notEqual)
	case ir.Shade:
		onWord(ir.Word, context, machine.InWord(machine.MarkingWord).Offset(), notEqual)
	default:
		t.compare(in, args)
		t.jumpOn(conditions[c], to)
	}
}
