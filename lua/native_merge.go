package lua

// Where paths meet, a slot that differs between them gets phis: one for each word that its
// types do not settle. A table stays unmade only if it is so in the same way on each.

import (
	"slices"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

// words are the p, n and f that a phi of some types takes. Those that it does not are 0.
type words [3]ir.Ref

var wordTypes = [...]ir.Type{ir.Pointer, ir.Int, ir.Float}

func (b *translator) wordsOf(v operand, types typeSet) (w words) {
	if _, fixed := types.fixedPointer(); !fixed {
		w[0] = v.p
	}
	if _, fixed := types.fixedBits(); !fixed && types != floatType {
		w[1] = b.bits(v)
	}
	if types.within(numberTypes) && types != intType {
		w[2] = b.widened(v)
	}
	return w
}

// phi makes an operand of what each predecessor of the current block gives.
func (b *translator) phi(types typeSet, needs ir.Ref, inputs ...words) (operand, words) {
	var w words
	for i, first := range inputs[0] {
		if first != 0 {
			refs := make([]ir.Ref, len(inputs))
			for j := range inputs {
				refs[j] = inputs[j][i]
			}
			if w[i] = first; len(refs) == 1 || slices.ContainsFunc(refs, func(ref ir.Ref) bool { return ref != first }) {
				w[i] = b.ir.NewPhi(wordTypes[i], refs...)
			}
		}
	}
	return b.typed(operand{types: types, p: w[0], n: w[1], f: w[2], needs: needs}), w
}

// firstHolder returns the first slot with the same unmade table as a slot has.
func (p *path) firstHolder(slot int) int {
	return slices.IndexFunc(p.slots, func(s slotState) bool { return s.table == p.slots[slot].table })
}

// holdsAlike reports whether a slot has no unmade table on either path, or on both one that can be merged.
func (p *path) holdsAlike(other *path, slot int) bool {
	t, u := p.slots[slot].table, other.slots[slot].table
	if t == nil || u == nil {
		return t == u
	}
	return t.template == u.template && t.meta.p == u.meta.p && p.firstHolder(slot) == other.firstHolder(slot)
}

// on builds something at the end of a path that is not the current one.
func (b *translator) on(p *path, build func()) {
	b.resume(p)
	build()
	b.detach()
}

// reconcile makes the tables, and writes the values, that cannot be merged as they are.
func (b *translator) reconcile(paths []*path, size int) {
	for changed := true; changed; {
		changed = false
		for slot := range size {
			inMemory := slices.ContainsFunc(paths, func(p *path) bool { return p.slots[slot].types == 0 })
			if !inMemory && !slices.ContainsFunc(paths[1:], func(p *path) bool { return !p.holdsAlike(paths[0], slot) }) {
				continue
			}
			for _, p := range paths {
				if p.slots[slot].table != nil {
					b.on(p, func() { b.real(p.slots[slot].operand) })
					changed = true
				}
			}
		}
	}
	for _, p := range paths {
		b.on(p, func() {
			for slot := 0; slot < size; slot++ {
				end := slot
				for end < size && slices.ContainsFunc(paths, func(p *path) bool { return p.slots[end].types == 0 }) {
					end++
				}
				b.flush(slot, end)
				slot = end
			}
		})
	}
}

// merge makes one path, the current, of several at the same instruction.
func (b *translator) merge(paths []*path) {
	if len(paths) == 1 {
		b.resume(paths[0])
		return
	}
	size := 0
	for _, p := range paths {
		size = max(size, len(p.slots))
	}
	for _, p := range paths {
		p.slot(size - 1)
	}
	b.reconcile(paths, size)

	merged := b.fork(paths[0], b.ir.NewBlock())
	merged.block.Cold = true
	var joins []join
	for slot := range merged.slots {
		joins = merged.planSlot(paths, slot, joins)
	}
	for i, p := range paths {
		b.resume(p)
		for j := range joins {
			joins[j].inputs[i] = b.wordsOf(joins[j].source(p), joins[j].types)
		}
		merged.block.Cold, merged.paced = merged.block.Cold && b.ir.Current.Cold, merged.paced && p.paced
		b.ir.Jump(merged.block)
	}
	merged.exitID, b.spare = 0, append(b.spare, paths...)
	b.resume(merged)
	var pin ir.Ref
	for _, j := range joins {
		if pin == 0 {
			pin = b.pin()
		}
		*j.target(merged), _ = b.phi(j.types, pin, j.inputs...)
	}
}

// cell is a slot, or a field of the unmade table in it.
type cell struct{ slot, field int }

const wholeSlot = -1

func (c cell) source(p *path) operand { return *c.target(p) }

func (c cell) target(p *path) *operand {
	if c.field == wholeSlot {
		return &p.slots[c.slot].operand
	}
	return &p.slots[c.slot].table.fields[c.field]
}

// join is a cell that differs between paths.
type join struct {
	cell
	types  typeSet
	inputs []words
}

// planSlot sets what the merged path has in a slot, but for the joins, which it adds.
func (p *path) planSlot(paths []*path, slot int, joins []join) []join {
	consider := func(c cell) {
		first, types, differs := c.source(paths[0]), typeSet(0), false
		for _, other := range paths {
			types, differs = types|c.source(other).types, differs || c.source(other) != first
		}
		if differs {
			joins = append(joins, join{c, types, make([]words, len(paths))})
		}
	}
	s, inMemory, stored := &p.slots[slot], false, typeSet(0)
	for _, other := range paths {
		held := other.slots[slot]
		s.dirty, inMemory = s.dirty || held.dirty, inMemory || held.types == 0
		if held.forget(); held.stored == 0 {
			held.stored = anyType
		}
		stored |= held.stored
	}
	switch s.stored = stored; {
	case inMemory:
		s.operand, s.dirty = operand{}, false
	case s.table == nil:
		consider(cell{slot, wholeSlot})
	case paths[0].firstHolder(slot) < slot:
		s.table = p.slots[paths[0].firstHolder(slot)].table
	default:
		s.table = s.table.clone()
		for field := range s.table.fields {
			consider(cell{slot, field})
		}
	}
	return joins
}
