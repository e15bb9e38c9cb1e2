// Package amd64 writes machine code for x86-64 processors that have AVX and BMI2.
//
// R15 holds the context and RBX the base. RAX and X14 are scratch within one
// instruction. RSP, R14 (the goroutine) and X15 (zero) stay as Go has them.
package amd64

import (
	"math"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
	"github.com/luagfx/luagfx/lua/internal/native/machine"
)

const (
	scratch      register = 0
	rdx          register = 2
	base         register = 3
	rsp          register = 4
	goroutine    register = 14
	context      register = 15
	floatScratch register = 14
	floatZero    register = 15
)

// The instructions that take a register and an operand.
const (
	opLoad   = wide | 0x8b
	opStore  = wide | 0x89
	opLea    = wide | 0x8d
	opMul    = wide | escape0F | 0xaf
	opTest   = 0x85
	opShift  = wide | 0xc1
	opUnary  = wide | 0xf7
	opMoveIf = wide | escape0F | 0x40

	opLoadFloat  = prefixF2 | escape0F | 0x10
	opStoreFloat = prefixF2 | escape0F | 0x11
	opCopyFloat  = escape0F | 0x28
)

// The arithmetic group. Each is a field of opcode 0x81, and has its own opcodes at 8 times that.
const (
	groupAdd     register = 0
	groupOr      register = 1
	groupAnd     register = 4
	groupSub     register = 5
	groupXor     register = 6
	groupCompare register = 7
)

var groups = [...]register{ir.Add: groupAdd, ir.Sub: groupSub, ir.And: groupAnd, ir.Or: groupOr, ir.Xor: groupXor}

var shifts = [...]struct {
	field  register
	prefix opcode
}{ir.Shl: {4, prefix66}, ir.Shr: {5, prefixF2}, ir.Sar: {7, prefixF3}}

var floatOpcodes = [...]opcode{ir.FAdd: 0x58, ir.FSub: 0x5c, ir.FMul: 0x59, ir.FDiv: 0x5e, ir.FMin: 0x5d, ir.FMax: 0x5f}

var loadOpcodes = [...]opcode{
	ir.Word: opLoad, ir.Int8: wide | escape0F | 0xbe, ir.Uint8: escape0F | 0xb6, ir.Int16: wide | escape0F | 0xbf,
	ir.Uint16: escape0F | 0xb7, ir.Int32: wide | 0x63, ir.Uint32: 0x8b,
}

var storeOpcodes = [...]opcode{1: needsREX | 0x88, 2: prefix66 | 0x89, 4: 0x89, 8: opStore}

var conditions = [...]condition{
	ir.Eq: equal, ir.Ne: notEqual, ir.Lt: less, ir.Ge: notLess, ir.Le: notGreater, ir.Gt: greater,
	ir.Below: below, ir.NotBelow: notBelow, ir.NotAbove: notAbove, ir.Above: above, ir.Disjoint: equal, ir.Overlaps: notEqual,
	// Floats are compared in reverse, since "above" is false for NaN and "below" is not.
	ir.FEq: equal, ir.FNe: notEqual, ir.FLt: above, ir.FNotLt: notAbove, ir.FLe: notBelow, ir.FNotLe: below,
}

type target struct {
	assembler
	f *ir.Func
}

// New returns a target for one function.
func New(f *ir.Func) machine.Target {
	return &target{assembler{code: make([]byte, 0, 12*len(f.Insts)), poolIndex: map[int64]int32{}}, f}
}

func (*target) Registers() machine.Registers {
	const words = 0xffff &^ (1<<scratch | 1<<base | 1<<rsp | 1<<goroutine | 1<<context)
	const floats = 0xffff &^ (1<<floatScratch | 1<<floatZero)
	return machine.Registers{Free: words | floats<<machine.FirstFloat, Context: machine.Loc(context), Base: machine.Loc(base)}
}

func (*target) Accepts(in *ir.Inst, arg int, value *ir.Inst) bool {
	switch op := in.Op; {
	case in.Width != 0:
		return arg == 2 && (op != ir.Store || value.Op == ir.Const && in.Width.Size() >= 4 && in.Width != ir.Float32)
	case op == ir.Shl || op == ir.Shr || op == ir.Sar:
		return arg == 0 || value.Op == ir.Const
	case op >= ir.FAdd && op <= ir.FMax:
		return arg == 1
	case op >= ir.PAdd && op <= ir.High: // what follows a pair in memory could be a slow denormal
		return false
	case in.Cond.IsFloat():
		return arg == 0
	case op == ir.Probe:
		return arg != 3
	}
	return in.Op != ir.FNeg && in.Op != ir.FAbs
}

func number(r machine.Loc) register { return register(r % machine.FirstFloat) }

func word(index int) operand { return at(context, machine.InWord(index).Offset()) }

func (t *target) operand(l machine.Loc) operand {
	if bits, ok := l.Constant(t.f); ok {
		return t.constant(bits)
	}
	if l.IsRegister() {
		return reg(number(l))
	}
	return at(context, l.Offset())
}

func (t *target) immediate(l machine.Loc) (int32, bool) {
	bits, ok := l.Constant(t.f)
	return int32(bits), ok && fitsInt32(bits)
}

// inRegister returns a word's register, which is the scratch one if it has none.
func (t *target) inRegister(l machine.Loc) register {
	if l.IsRegister() {
		return number(l)
	}
	t.Move(machine.Loc(scratch), l)
	return scratch
}

// Move leaves the flags alone.
func (t *target) Move(to, from machine.Loc) {
	bits, constant := from.Constant(t.f)
	switch {
	case to == from:
	case !to.IsRegister():
		t.store(t.operand(to), from)
	case !to.IsFloat() && from.IsFloat():
		t.vex(wide|prefix66|escape0F|0x7e, number(from), 0, t.operand(to))
	case !to.IsFloat() && constant:
		t.loadImmediate(number(to), bits)
	case !to.IsFloat():
		t.legacy(opLoad, number(to), t.operand(from))
	case from.IsFloat():
		t.vex(opCopyFloat, number(to), 0, t.operand(from))
	case from.IsRegister():
		t.vex(wide|prefix66|escape0F|0x6e, number(to), 0, t.operand(from))
	default:
		t.vex(opLoadFloat, number(to), 0, t.operand(from))
	}
}

// store writes 64 bits.
func (t *target) store(to operand, from machine.Loc) {
	if i, ok := t.immediate(from); ok {
		t.withInt32(wide|0xc7, 0, to, i)
	} else if from.IsFloat() {
		t.vex(opStoreFloat, number(from), 0, to)
	} else {
		t.legacy(opStore, t.inRegister(from), to)
	}
}

func address(in *ir.Inst, args machine.Operands) operand {
	m := at(number(args[0]), int32(in.Imm))
	if in.Args[1] != 0 {
		m.kind, m.index, m.scale = indexed, number(args[1]), in.Scale
	}
	return m
}

func (t *target) Emit(in *ir.Inst, result machine.Loc, args machine.Operands) {
	switch op := in.Op; {
	case op == ir.MulHigh || op == ir.Div:
		t.throughRDX(op, result, args)
	case op == ir.Shl || op == ir.Shr || op == ir.Sar:
		if count, ok := args[1].Constant(t.f); ok {
			t.Move(result, args[0])
			t.legacy(opShift, shifts[op].field, t.operand(result), byte(count&63))
		} else {
			t.vex(wide|shifts[op].prefix|escape0F38|0xf7, number(result), number(args[1]), t.operand(args[0]))
		}
	case op == ir.Select:
		t.compare(in, args)
		t.Move(machine.Loc(scratch), args[3])
		t.legacy(opMoveIf|opcode(conditions[in.Cond]), scratch, t.operand(args[2]))
		t.Move(result, machine.Loc(scratch))
	case op < ir.FAdd:
		t.arithmetic(op, result, args[0], args[1])
	case op <= ir.FromBits:
		t.float(op, result, args[0], args[1])
	case op == ir.Load:
		t.load(in.Width, number(result), address(in, args))
	case op == ir.Store:
		t.storeNarrow(in.Width, address(in, args), args[2])
	case op == ir.Probe:
		t.probe(int32(in.Imm), number(result), args)
	case op == ir.Shade:
		t.log(address(in, args), uint64(t.f.Insts[in.Args[2]].Imm))
	case op == ir.Prefetch:
		t.legacy(escape0F|0x18, 1, address(in, args))
	case op == ir.Transfer:
		to := t.inRegister(args[0])
		t.Move(machine.Loc(base), args[1])
		t.legacy(0xff, 4, reg(to))
	}
}

// group does r = r op l, or compares them.
func (t *target) group(op, r register, l machine.Loc) {
	if i, ok := t.immediate(l); ok {
		t.withImmediate(wide|0x81, op, reg(r), i)
	} else {
		t.legacy(wide|opcode(op)<<3|3, r, t.operand(l))
	}
}

func (t *target) arithmetic(op ir.Op, result, a, b machine.Loc) {
	if b == result && op.Commutes() {
		a, b = b, a
	}
	i, immediate := t.immediate(b)
	switch {
	case op == ir.Mul && immediate:
		t.withImmediate(wide|0x69, number(result), t.operand(a), i)
	case op == ir.Add && a != result && a.IsRegister() && immediate:
		t.legacy(opLea, number(result), at(number(a), i))
	case op == ir.Add && a != result && a.IsRegister() && b.IsRegister():
		t.legacy(opLea, number(result), operand{kind: indexed, base: number(a), index: number(b)})
	default:
		work := result
		if b == result && a != result {
			work = machine.Loc(scratch)
		}
		if t.Move(work, a); op == ir.Mul {
			t.legacy(opMul, number(work), t.operand(b))
		} else {
			t.group(groups[op], number(work), b)
		}
		t.Move(result, work)
	}
}

// throughRDX does the operations that overwrite RDX, which may be in use.
func (t *target) throughRDX(op ir.Op, result machine.Loc, args machine.Operands) {
	const mul, div = 4, 7
	saved := machine.InWord(machine.TargetWord)
	t.Move(saved, machine.Loc(rdx))
	t.Move(machine.Loc(scratch), args[0])
	if args[1] == machine.Loc(rdx) {
		args[1] = saved
	}
	if op == ir.Div {
		t.bytes(0x48, 0x99) // cqo
		t.legacy(opUnary, div, t.operand(args[1]))
		t.Move(result, machine.Loc(scratch))
	} else {
		t.legacy(opUnary, mul, t.operand(args[1]))
		t.Move(result, machine.Loc(rdx))
	}
	if result != machine.Loc(rdx) {
		t.Move(machine.Loc(rdx), saved)
	}
}

// float takes the unused half of a result from the zero register, so that it waits for nothing.
func (t *target) float(op ir.Op, result, a, b machine.Loc) {
	const down, up = 9, 10
	switch r := number(result); op {
	case ir.PAdd, ir.PSub, ir.PMul, ir.PDiv:
		t.vex(escape0F|floatOpcodes[op-ir.PAdd+ir.FAdd], r, number(a), t.operand(b))
	case ir.Pack:
		t.vex(prefix66|escape0F|0x14, r, number(a), t.operand(b))
		t.vex(prefix66|escape0F|0x5a, r, 0, reg(r))
	case ir.Low:
		t.load(ir.Float32, r, t.operand(a))
	case ir.High:
		t.vex(prefixF3|escape0F|0x16, r, 0, reg(number(a)))
		t.load(ir.Float32, r, reg(r))
	case ir.FSqrt:
		t.vex(prefixF2|escape0F|0x51, r, floatZero, t.operand(a))
	case ir.FFloor:
		t.vex(prefix66|escape0F3A|0x0b, r, floatZero, t.operand(a), down)
	case ir.FCeil:
		t.vex(prefix66|escape0F3A|0x0b, r, floatZero, t.operand(a), up)
	case ir.FNeg:
		t.vex(escape0F|0x57, r, number(a), t.constant(math.MinInt64))
	case ir.FAbs:
		t.vex(escape0F|0x54, r, number(a), t.constant(math.MaxInt64))
	case ir.IntToFloat:
		t.vex(wide|prefixF2|escape0F|0x2a, r, floatZero, t.operand(a))
	case ir.FloatToInt:
		t.vex(wide|prefixF2|escape0F|0x2c, r, 0, t.operand(a))
	case ir.Bits, ir.FromBits:
		t.Move(result, a)
	default:
		t.vex(prefixF2|escape0F|floatOpcodes[op], r, number(a), t.operand(b))
	}
}

func (t *target) load(width ir.Width, r register, from operand) {
	switch width {
	case ir.Float32:
		t.vex(prefixF3|escape0F|0x5a, r, floatZero, from)
	case ir.Float64:
		t.vex(opLoadFloat, r, 0, from)
	default:
		t.legacy(loadOpcodes[width], r, from)
	}
}

func (t *target) storeNarrow(width ir.Width, to operand, from machine.Loc) {
	switch bits, constant := from.Constant(t.f); {
	case width.Size() == 8:
		t.store(to, from)
	case width == ir.Float32:
		t.vex(prefixF2|escape0F|0x5a, floatScratch, floatZero, t.operand(from))
		t.vex(prefixF3|escape0F|0x11, floatScratch, 0, to)
	case constant:
		t.withInt32(0xc7, 0, to, int32(bits))
	default:
		t.legacy(storeOpcodes[width.Size()], number(from), to)
	}
}

// probe counts in the scratch register, and gives the first record if all are taken by others.
func (t *target) probe(offset int32, r register, args machine.Operands) {
	records, mask, first, wanted := args[0], args[1], args[2], args[3]
	t.Move(machine.Loc(scratch), first)
	again := len(t.code)
	t.legacy(opLoad, r, reg(scratch))
	t.group(groupAnd, r, mask)
	t.legacy(opShift, shifts[ir.Shl].field, reg(r), 5)
	t.group(groupAdd, r, records)
	t.legacy(wide|opcode(groupCompare)<<3|1, number(wanted), at(r, offset))
	found := t.skipOn(equal)
	t.withImmediate(wide|0x81, groupCompare, at(r, 8), 0)
	taken := t.skipOn(notEqual)
	t.withImmediate(wide|0x81, groupCompare, at(r, 0), 0)
	empty := t.skipOn(equal)
	taken()
	t.withImmediate(wide|0x81, groupAdd, reg(scratch), 1)
	t.legacy(opLoad, r, reg(scratch))
	t.group(groupSub, r, first)
	t.group(groupCompare, r, mask)
	t.repeatOn(notAbove, again)
	t.Move(machine.Loc(r), records)
	found()
	empty()
}

func (t *target) log(from operand, slots uint64) {
	t.legacy(opLoad, scratch, word(machine.LogNextWord))
	size := int32(0)
	for ; slots != 0; slots, from.offset = slots>>1, from.offset+16 {
		if slots&1 != 0 {
			t.vex(opLoadFloat, floatScratch, 0, from)
			t.vex(opStoreFloat, floatScratch, 0, at(scratch, size))
			size += 8
		}
	}
	t.withImmediate(wide|0x81, groupAdd, reg(scratch), size)
	t.legacy(opStore, scratch, word(machine.LogNextWord))
	t.group(groupCompare, scratch, machine.InWord(machine.LogLimitWord))
	hasRoom := t.skipOn(below)
	t.withInt32(0xc7, 0, at(context, t.f.Attention+4), 1)
	hasRoom()
}

// compare sets the flags for a comparison of words.
func (t *target) compare(in *ir.Inst, args machine.Operands) {
	var left operand
	size, right := wide, args[1]
	if in.Width != 0 {
		left, right = address(in, args), args[2]
	} else if _, ok := t.immediate(right); ok && args[0] >= 0 {
		left = t.operand(args[0])
	} else {
		left = reg(t.inRegister(args[0]))
	}
	i, immediate := t.immediate(right)
	if in.Width == ir.Uint32 {
		bits, _ := right.Constant(t.f)
		size, i, immediate = 0, int32(bits), true
	}
	switch tests := in.Cond == ir.Disjoint || in.Cond == ir.Overlaps; {
	case tests && immediate:
		t.withInt32(size|0xf7, 0, left, i)
	case immediate:
		t.withImmediate(size|0x81, groupCompare, left, i)
	case tests && left.kind == direct:
		t.legacy(wide|opTest, left.base, t.operand(right))
	case tests:
		t.legacy(wide|opTest, t.inRegister(right), left)
	case left.kind == direct:
		t.group(groupCompare, left.base, right)
	default:
		t.legacy(wide|opcode(groupCompare)<<3|1, t.inRegister(right), left)
	}
}

func (t *target) JumpIf(in *ir.Inst, c ir.Cond, args machine.Operands, to machine.Label) {
	switch {
	case in.Op == ir.Poll:
		t.withImmediate(wide|0x81, groupCompare, at(goroutine, machine.StackGuardOffset), 0)
		t.jumpOn(less, to)
		t.withImmediate(wide|0x81, groupCompare, at(context, t.f.Attention), 0)
		t.jumpOn(notEqual, to)
	case in.Op == ir.Shade:
		t.withImmediate(0x81, groupCompare, word(machine.MarkingWord), 0)
		t.jumpOn(notEqual, to)
	case !c.IsFloat():
		t.compare(in, args)
		t.jumpOn(conditions[c], to)
	default:
		t.vex(prefix66|escape0F|0x2e, number(args[1]), 0, t.operand(args[0]))
		switch c {
		case ir.FEq:
			defer t.skipOn(parity)()
		case ir.FNe:
			t.jumpOn(parity, to)
		}
		t.jumpOn(conditions[c], to)
	}
}
