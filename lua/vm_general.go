package lua

import "github.com/luagfx/luagfx/lua/internal/bytecode"

// op returns the opcode of the instruction in progress, looking through a trap.
func (f *frame) op() bytecode.Op {
	if op := f.pc.Op; op != bytecode.Trap {
		return op
	}
	return f.instruction().Op
}

// instruction returns the instruction in progress as it was compiled.
func (f *frame) instruction() *bytecode.Instruction {
	p := f.closure.proto
	return &p.Code[p.index(f.pc)]
}

func (f *frame) branch(holds bool) {
	if holds == (f.pc.D != 0) {
		f.pc = advance(f.pc, int(f.pc.C))
	}
}

// general does the instruction in progress in full, whatever its operands. What it
// starts, such as a metamethod, is left on the stack for the loop to run.
func (L *State) general() {
	f := L.frame
	pc, base, k := f.pc, f.base, f.closure.constants
	var next step
	switch op := f.op(); op {
	case bytecode.SetUpvalue:
		up := *f.closure.upvalue(pc.B)
		if up.isReadOnly() {
			L.refuseUpvalue(f.closure, int(pc.B))
		}
		*up.value = *base.at(pc.A)
		L.g.barrier(&up.header, *up.value)

	case bytecode.GetUpField:
		next = L.getField((*f.closure.upvalue(pc.B)).value, *k.at(pc.C))
	case bytecode.GetField:
		next = L.getField(base.at(pc.B), *k.at(pc.C))
	case bytecode.GetIndex:
		next = L.getIndex(base.at(pc.B), *base.at(pc.C))
	case bytecode.GetInt:
		next = L.getIndex(base.at(pc.B), Int(int64(pc.C)))
	case bytecode.Self:
		next = L.getMethod(*k.at(pc.C), true)
	case bytecode.SelfIndex:
		next = L.getMethod(*base.at(pc.C), false)
	case bytecode.SetUpField:
		next = L.setField((*f.closure.upvalue(pc.A)).value, *k.at(pc.B), *base.at(pc.C))
	case bytecode.SetField:
		next = L.setField(base.at(pc.A), *k.at(pc.B), *base.at(pc.C))
	case bytecode.SetIndex:
		next = L.setIndex(base.at(pc.A), *base.at(pc.B), *base.at(pc.C))
	case bytecode.SetIndexK:
		next = L.setIndex(base.at(pc.A), *base.at(pc.B), *k.at(pc.C))
	case bytecode.SetInt:
		next = L.setIndex(base.at(pc.A), Int(int64(pc.B)), *base.at(pc.C))
	case bytecode.SetList:
		L.setList()

	case bytecode.Neg:
		next = L.arithmetic(OpNeg, base.at(pc.B), base.at(pc.B))
	case bytecode.BNot:
		next = L.arithmetic(OpBNot, base.at(pc.B), base.at(pc.B))
	case bytecode.Len:
		next = L.length(base.at(pc.B))
	case bytecode.Concat:
		next = L.concat(L.register(pc.C))

	case bytecode.Eq:
		next = L.equal(*base.at(pc.A), *base.at(pc.B))
	case bytecode.EqK:
		f.branch(RawEqual(*base.at(pc.A), *k.at(pc.B)))
	case bytecode.Lt, bytecode.Le:
		next = L.order(*base.at(pc.A), *base.at(pc.B), op == bytecode.Le)
	case bytecode.LtK, bytecode.LeK:
		next = L.order(*base.at(pc.A), *k.at(pc.B), op == bytecode.LeK)
	case bytecode.GtK, bytecode.GeK:
		next = L.order(*k.at(pc.B), *base.at(pc.A), op == bytecode.GeK)

	case bytecode.Call, bytecode.TailCall, bytecode.ForInCall:
		next = step{kind: stepCall, slot: L.gather(pc.A, pc.B), want: int16(pc.C) - 1}
	case bytecode.Return:
		next = L.returnFromLua(int(pc.B) - 1)
	case bytecode.Return0:
		next = L.returnFromLua(0)
	case bytecode.Return1:
		next = L.returnFromLua(1)
	case bytecode.Closure:
		L.instantiate()
	case bytecode.Vararg:
		L.varargs()
	case bytecode.ToClose:
		L.markToClose(L.register(pc.A))
	case bytecode.Close:
		L.top = L.frameEnd(f)
		next = L.closeFrom(L.register(pc.A))

	case bytecode.ForPrep:
		L.beginNumericLoop()
	case bytecode.ForLoop:
		L.stepFloatLoop()
	case bytecode.ForInPrep:
		L.beginGenericLoop()

	default:
		switch {
		case op < bytecode.AddK:
			next = L.arithmetic(Operator(op-bytecode.Add), base.at(pc.B), base.at(pc.C))
		case pc.D == 0:
			next = L.arithmetic(Operator(op-bytecode.AddK), base.at(pc.B), k.at(pc.C))
		default:
			next = L.arithmetic(Operator(op-bytecode.AddK), k.at(pc.C), base.at(pc.B))
		}
	}
	if next.kind != stepDone {
		L.g.drive(next)
	}
}

// gather sets the top after count slots from a register on, or leaves it where the
// last instruction put it if count is 0. It returns the register's slot.
func (L *State) gather(register, count uint16) int {
	slot := L.register(register)
	if count != 0 {
		L.top = slot + int(count)
	}
	return slot
}

// safePoint lets the tracer work, with the registers above last counted as dead.
func (L *State) safePoint(last uint16) {
	if L.g.debt > 0 {
		L.top = L.register(last) + 1
		L.collectStep()
	}
}

// construct does the NewTable instruction.
func (L *State) construct() {
	f := L.frame
	items := int(f.pc.B)
	if p := f.closure.proto; p.IsVararg && p.packsVarargs(p.index(f.pc)) {
		items = len(L.extraArgs(f))
	}
	*f.base.at(f.pc.A) = L.NewTable(items, int(f.pc.C)).Value()
	L.safePoint(f.pc.A)
}

// packsVarargs reports whether a NewTable starts {...}, whose size is known already.
func (p *proto) packsVarargs(pc int) bool {
	return p.Code[pc+1].Op == bytecode.Vararg && p.Code[pc+1].C == 0
}

func (L *State) setList() {
	pc := L.frame.pc
	slot := L.register(pc.A)
	if pc.D != 0 {
		L.top = slot + 1 + int(pc.D)
	}
	t, ok := L.stack[slot].AsTable()
	if !ok {
		L.typeError(&L.stack[slot], "index")
	}
	t.setList(L, pc, L.stack[slot+1:max(L.top, slot+1)])
}

func (t *Table) setList(L *State, pc *bytecode.Instruction, items []Value) {
	offset := int(uint32(wide(pc)))
	if offset > int(t.arraySize) { // a rehash has shrunk the array, or the bytecode is crafted
		for i, item := range items {
			t.SetInt(L, int64(offset+i+1), item)
		}
		return
	}
	if size := offset + len(items); size > int(t.arraySize) {
		if pc.D != 0 { // more batches may follow
			size = max(size, 2*int(t.arraySize))
		}
		t.growArray(L, size)
	}
	copyValues(t.Array()[offset:], items)
	if size := offset + len(items); pc.D == 0 && size+1 == int(t.arraySize) && t.Array()[size].IsNil() {
		t.arraySize-- // the room for a last call that gave no result, which would change #
		L.g.tableRearranged(t)
	}
	if L.g.marking {
		for _, item := range items {
			L.g.barrier(&t.header, item)
		}
	}
}

// extraArgs returns the values of a vararg frame's "...", which lie below its function.
func (L *State) extraArgs(f *frame) []Value {
	end := L.slotOf(f.base) - 1
	return L.stack[end-max(0, int(f.shift)-1-f.closure.proto.Params) : end]
}

func (L *State) varargs() {
	f := L.frame
	slot := L.register(f.pc.A)
	if f.pc.C == 0 {
		count := len(L.extraArgs(f))
		L.top = slot
		L.ensure(slot + count)
		L.top = slot + count
		copyValues(L.stack[slot:], L.extraArgs(f))
		return
	}
	extra := Args(L.extraArgs(f))
	for i := range int(f.pc.C) - 1 {
		L.stack[slot+i] = extra.Get(i + 1)
	}
}
