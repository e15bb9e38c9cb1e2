package lua

// A path is one way through the code being built, with what each slot of the stack holds on it.
// Paths fork at branches, end at exits, and are merged where they meet.

import (
	"slices"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

type path struct {
	block *ir.Block // while it is not the current path
	frame *activation
	pc    int
	// slots count from the function of the unit's own frame.
	slots []slotState
	// top is where the values end that the last instruction left, if it left all, and otherwise 0.
	top int
	// paced is set once a constructor has been counted since the last entry or start of a loop.
	paced bool
	// exitID is an exit with a snapshot of all this, if one has been made since the last change.
	exitID ir.ExitID
}

type slotState struct {
	// operand has no types if the value is in memory alone, or is dead.
	operand
	// dirty says that memory does not have the value. stored is then what it has instead, if that is known.
	dirty  bool
	stored typeSet
}

// check is a comparison, and the guard without which it is senseless.
type check struct {
	cond        ir.Cond
	x, y, needs ir.Ref
}

func (c check) not() check               { return check{c.cond.Not(), c.x, c.y, c.needs} }
func (c check) after(needs ir.Ref) check { return check{c.cond, c.x, c.y, needs} }

// fork returns a copy of a path, which goes on in another block.
func (b *translator) fork(p *path, block *ir.Block) *path {
	other := new(path)
	if last := len(b.spare) - 1; last >= 0 {
		other, b.spare = b.spare[last], b.spare[:last]
	}
	room := other.slots[:0]
	*other = *p
	other.block, other.slots = block, room
	other.slots = append(other.slots, p.slots...)
	return other
}

// end is for a path that goes on nowhere. Its memory serves the next fork.
func (b *translator) end() { b.spare = append(b.spare, b.detach()) }

func (b *translator) resume(p *path) { b.path, b.ir.Current = p, p.block }

func (b *translator) detach() *path {
	p := b.path
	p.block, b.path = b.ir.Current, nil
	return p
}

func (p *path) slot(slot int) *slotState {
	if slot >= len(p.slots) {
		p.slots = append(p.slots, make([]slotState, slot+1-len(p.slots))...)
	}
	return &p.slots[slot]
}

// isShared reports whether a slot is a variable that closures may assign to. Such a one lives in memory.
func (b *translator) isShared(slot int) bool {
	a := b.frame
	for a.parent != nil {
		a = a.parent
	}
	return a == b.root && a.graph.Open != nil && (b.L.g.joined || a.proto.captures.Shared.Has(slot-1))
}

func (b *translator) stackPlace(slot int) place {
	at := placeIn(stackClass, ir.BaseRef, int64(slot-1)*slotSize, 0)
	if b.isShared(slot) {
		at = placeIn(upvalueClass, at.base, at.offset, 0)
	}
	return at
}

// use returns a slot's value, and guards that it has one of the types that were seen.
func (b *translator) use(slot int, seen typeSet) operand {
	switch s := b.slot(slot); {
	case s.types != 0:
		return b.narrow(s.operand, seen)
	case slot >= b.root.end: // only crafted bytecode reads what it has not written
		return b.constant(Nil)
	}
	v := b.loadValue(b.stackPlace(slot), seen)
	b.slot(slot).operand = v
	return v
}

func (b *translator) get(slot int) operand { return b.use(slot, anyType) }

// useReal is use for a value that goes where a table must have been made.
func (b *translator) useReal(slot int, seen typeSet) operand { return b.real(b.use(slot, seen)) }

func (b *translator) getAll(first, count int) []operand {
	values := make([]operand, count)
	for i := range values {
		values[i] = b.get(first + i)
	}
	return values
}

func (p *path) set(slot int, v operand) {
	s := p.slot(slot)
	s.forget()
	s.operand, s.dirty, p.exitID = v, true, 0
}

func (s *slotState) forget() {
	if !s.dirty && s.types != 0 {
		s.stored = s.types
	}
	s.operand, s.dirty = operand{}, false
}

func (p *path) forgetFrom(slot int) {
	for ; slot < len(p.slots); slot++ {
		p.slots[slot].forget()
	}
	p.exitID = 0
}

// replace puts another form of a value in each slot that holds it.
func (p *path) replace(old, v operand) {
	for i := range p.slots {
		if s := &p.slots[i]; s.p == old.p && s.operand == old {
			s.operand = v
			if s.dirty {
				p.exitID = 0
			}
		}
	}
}

// forgetDead drops what cannot matter at the path's instruction, and writes out what closures can see.
func (b *translator) forgetDead() {
	a := b.frame
	kept, left := &a.graph.Kept[b.pc], len(b.slots)
	if b.top != 0 {
		left = b.register(a.proto.Code[b.pc-1].A)
	}
	for slot := a.base; slot < len(b.slots); slot++ {
		if s := &b.slots[slot]; s.types != 0 && !kept.Has(slot-a.base) && (slot < left || slot >= b.top) {
			s.forget()
		}
	}
	if a == b.root && a.graph.Open != nil {
		for r := range a.graph.Open[b.pc].All() {
			b.flush(a.base+r, a.base+r+1)
		}
		b.forgetShared()
	}
}

// forgetShared drops what is known of the variables that a closure may assign to.
func (b *translator) forgetShared() {
	if a := b.frame; a == b.root {
		for r := range a.graph.OpenAt(b.pc).All() {
			if b.isShared(a.base + r) {
				*b.slot(a.base + r) = slotState{}
			}
		}
	}
}

// flush writes a range of slots to the stack.
func (b *translator) flush(from, to int) {
	last := -1
	for slot := from; slot < min(to, len(b.slots)); slot++ {
		if b.slots[slot].dirty {
			b.real(b.slots[slot].operand)
			last = slot
		}
	}
	b.needRoom(last + 1)
	b.write(from, last+1)
}

// needRoom guards that the stack has the slots below end. Settling makes room for them.
func (b *translator) needRoom(end int) {
	if end > b.root.end {
		limit := b.load(ir.Word, threadClass, b.thread(), threadLimitAt)
		b.require(check{cond: ir.NotAbove, x: b.stackAddress(end), y: limit}, interpret)
	}
}

// write is flush where there is room, and every table has been made.
func (b *translator) write(from, to int) {
	for first := from; first < to; first += 64 {
		var pointers uint64
		for i, s := range b.slots[first:min(to, first+64)] {
			if s.dirty && (s.stored == 0 || s.stored.meets(heapTypes)) {
				pointers |= 1 << i
			}
		}
		if pointers != 0 {
			b.shade(ir.BaseRef, int64(first-1)*slotSize, pointers)
		}
	}
	for slot := from; slot < to; slot++ {
		s := &b.slots[slot]
		if !s.dirty {
			continue
		}
		at, both := b.stackPlace(slot), s.types|s.stored
		if _, fixed := both.fixedPointer(); !fixed || s.stored == 0 {
			b.storePointer(at, s.operand)
		}
		if _, fixed := both.fixedBits(); !fixed || s.stored == 0 {
			b.storeBits(at, s.operand)
		}
		s.dirty, s.stored, b.exitID = false, 0, 0
	}
}

// exit returns a way out from the path as it stands.
func (b *translator) exit(e exit) ir.ExitID {
	if b.exitID == 0 {
		e.snapshot, b.exitID = b.snapshot()
		b.unit.exits = append(b.unit.exits, e)
		return b.exitID
	}
	last := &b.unit.exits[b.exitID]
	if e.snapshot = last.snapshot; e.outcome != last.outcome || e.helper != nil || e.call != nil || last.helper != nil || last.call != nil || e.args != last.args {
		b.exitID, b.unit.exits = b.ir.NewExit(b.ir.Exits[b.exitID].Values), append(b.unit.exits, e)
	}
	return b.exitID
}

func (b *translator) snapshot() (*snapshot, ir.ExitID) {
	s := &snapshot{frame: b.frame, instruction: &b.frame.proto.code[b.pc+1], pc: int32(b.pc), top: int16(b.top), used: int16(max(b.top, b.frame.base))}
	for r := range b.frame.graph.Kept[b.pc].All() {
		s.used = max(s.used, int16(b.frame.base+r+1))
	}
	dirty := 0
	for i := range b.slots {
		if b.slots[i].dirty {
			dirty++
		}
	}
	values, tables := make([]ir.Ref, 0, 2*dirty), []*virtualTable(nil)
	s.slots = make([]savedSlot, 0, dirty)
	add := func(v operand) {
		if v.types == floatType {
			v.n = v.f
		}
		values = append(values, v.p, v.n)
	}
	for i := range b.slots {
		if t := b.slots[i].table; t != nil && !slices.Contains(tables, t) {
			tables, s.tables = append(tables, t), append(s.tables, t.template)
			add(t.meta)
			for _, field := range t.fields {
				if field.types != 0 {
					add(field)
				}
			}
		}
	}
	for i := range b.slots {
		if slot := &b.slots[i]; slot.dirty {
			s.slots = append(s.slots, savedSlot{int16(i), int16(1 + slices.Index(tables, slot.table))})
			if s.used = max(s.used, int16(i+1)); slot.table == nil {
				add(slot.operand)
			}
		}
	}
	s.op, s.isSettled = b.code().Op, b.frame == b.root && len(s.slots) == 0 && s.top == 0
	return s, b.ir.NewExit(values)
}

// leave ends the path at an exit.
func (b *translator) leave(how outcome) {
	if b.ir.Current.Index < 0 && how == guardFails {
		b.ir.Current.Cold = true
	}
	b.ir.Emit(ir.Inst{Op: ir.Leave, Exit: b.exit(exit{outcome: how})})
	b.end()
}

// require leaves unless a check holds. It returns what the code that relies on that needs.
func (b *translator) require(c check, otherwise outcome) ir.Ref {
	if holds, known := b.ir.Decide(c.cond, c.x, c.y); known && holds {
		return c.needs
	}
	return b.ir.Emit(ir.Inst{
		Op: ir.Guard, Cond: c.cond, Args: [4]ir.Ref{c.x, c.y}, Needs: c.needs, Pinned: b.site.pinned || otherwise != guardFails,
		Exit: b.exit(exit{outcome: otherwise}),
	})
}

// guard checks something that was seen to hold.
func (b *translator) guard(c check) ir.Ref {
	if holds, known := b.ir.Decide(c.cond, c.x, c.y); !b.site.generic || known && holds {
		return b.require(c, guardFails)
	}
	yes, no := b.ir.Branch(c.cond, c.x, c.y)
	no.Cold, b.fallback, b.ir.Current = true, append(b.fallback, b.fork(b.path, no)), yes
	return b.pin()
}

// fail ends a path that was not seen, or has no fast case.
func (b *translator) fail() {
	if b.site.generic {
		b.fallback = append(b.fallback, b.detach())
	} else {
		b.leave(guardFails)
	}
}

func (b *translator) pin() ir.Ref { return b.ir.Emit(ir.Inst{Op: ir.Pin}) }

// branch forks the path.
func (b *translator) branch(c check, yes, no func()) {
	if holds, known := b.ir.Decide(c.cond, c.x, c.y); known && holds {
		yes()
	} else if known {
		no()
	} else {
		first, second := b.ir.Branch(c.cond, c.x, c.y)
		other := b.fork(b.path, second)
		b.ir.Current = first
		yes()
		b.resume(other)
		no()
	}
}

// choose is a branch where both outcomes were seen, and otherwise a guard. Each side is
// given what it needs to rely on the check.
func (b *translator) choose(c check, sawYes, sawNo bool, yes, no func(needs ir.Ref)) {
	if holds, known := b.ir.Decide(c.cond, c.x, c.y); known {
		sawYes, sawNo = holds, !holds
	}
	switch {
	case sawYes && sawNo:
		b.branch(c, func() { yes(b.pin()) }, func() { no(b.pin()) })
	case sawNo:
		no(b.guard(c.not()))
	default:
		yes(b.guard(c))
	}
}

// chooseType is choose for whether an operand has a type.
func (b *translator) chooseType(v operand, types, seen typeSet, yes, no func(operand)) {
	if !seen.meets(v.types) {
		seen = v.types
	}
	if seen &= v.types; seen.within(types) {
		yes(b.narrow(v, types))
		return
	}
	if !seen.meets(types) && !v.types.meets(types) {
		no(v)
		return
	}
	b.choose(b.is(v, types), seen.meets(types), true,
		func(needs ir.Ref) { yes(b.assume(v, types, needs)) },
		func(needs ir.Ref) { no(b.assume(v, ^types, needs)) })
}

// when does something if a check holds. That must leave the path as it was.
func (b *translator) when(c check, cold bool, do func(needs ir.Ref)) {
	yes, no := b.ir.Branch(c.cond, c.x, c.y)
	joined := b.ir.NewBlock()
	b.ir.Current = no
	b.ir.Jump(joined)
	yes.Cold, b.ir.Current = yes.Cold || cold, yes
	do(b.pin())
	b.ir.Jump(joined)
	b.ir.Current = joined
}

func (b *translator) seldom(c check, do func(needs ir.Ref)) { b.when(c, true, do) }

// maxOperands is the most values that a helper can be given.
const maxOperands = 16

// help has Go do something, and returns the place of its result.
func (b *translator) help(helper func(L *State) outcome, clobbers ir.Classes, operands ...operand) place {
	for i, v := range operands {
		b.storeOver(place{base: ir.ContextRef, offset: operandsAt + int64(i)*slotSize, tag: resultClass, bits: resultClass}, v)
	}
	b.ir.Emit(ir.Inst{Op: ir.Helper, Exit: b.exit(exit{helper: helper}), Clobbers: clobbers | resultClass.Set()})
	return placeIn(resultClass, ir.ContextRef, resultAt, 0)
}

// result reads a value whose types are certain.
func (b *translator) result(at place, types typeSet) operand {
	v := b.loadValue(at, anyType)
	if v.types = types; types == floatType {
		v.f = b.loadAs(ir.Float, 0, ir.Float64, at.bits, at.base, at.offset+bitsAt)
	}
	return b.typed(v)
}

func (b *translator) poll() { b.ir.Emit(ir.Inst{Op: ir.Poll, Exit: b.exit(exit{helper: poll})}) }

// gather merges the paths on which build yields a value, and passes that on if there are any.
func (b *translator) gather(build func(yield func(operand)), then func(operand)) {
	var paths []*path
	var values []operand
	build(func(v operand) { paths, values = append(paths, b.detach()), append(values, v) })
	if len(paths) == 0 {
		return
	}
	if len(paths) == 1 {
		b.resume(paths[0])
		then(values[0])
		return
	}
	spare := 0
	for _, p := range paths {
		spare = max(spare, len(p.slots))
	}
	for i, p := range paths {
		p.slot(spare).operand = values[i]
	}
	b.merge(paths)
	v := b.slots[spare].operand
	b.slots = b.slots[:spare]
	then(v)
}
