package lua

// A loop that control never leaves and comes back into is a loop of the IR, with phis of the types
// that its plan has. If a jump back brings another, the plan is widened and the unit built again.
// Any other loop keeps its values in memory, and each iteration starts at an entry.

import (
	"math"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/flow"
	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

// loopPlan is what earlier attempts have learnt of a loop.
type loopPlan struct {
	inMemory bool
	types    map[cell]typeSet
	// made has the slots whose tables must be made before the loop.
	made map[int]bool
}

// openLoop is a loop whose body is being built.
type openLoop struct {
	*flow.Loop
	plan    *loopPlan
	header  *path
	carried []carried
}

// carried is a cell that has phis.
type carried struct {
	cell
	types typeSet
	phis  words
}

func (b *translator) planFor(a *activation, loop *flow.Loop) *loopPlan {
	key := mix(a.identity, uint64(loop.First)+1)
	if b.plans[key] == nil {
		b.plans[key] = &loopPlan{types: map[cell]typeSet{}, made: map[int]bool{}}
		if loop.HasSideEntry {
			b.keepInMemory(a, loop)
		}
	}
	return b.plans[key]
}

// keepInMemory goes for the loops around one too, since its entry lies inside them.
func (b *translator) keepInMemory(a *activation, inner *flow.Loop) {
	for _, loop := range a.graph.Loops {
		if loop.Contains(inner.First) && loop.First >= a.first && !b.planFor(a, loop).inMemory {
			b.planFor(a, loop).inMemory, b.again = true, true
		}
	}
}

// restartLoop leads the paths that arrive at a loop in memory to its entry.
func (b *translator) restartLoop(a *activation, pc int) {
	if b.cannotInline = a != b.root; b.cannotInline {
		return
	}
	for _, p := range a.arriving[pc] {
		b.resume(p)
		b.restart()
	}
	a.arriving[pc], a.isEntry[pc] = nil, true
}

func (b *translator) restart() {
	b.flush(0, len(b.slots))
	b.ir.Emit(ir.Inst{Op: ir.Restart, Imm: int64(b.pc)})
	b.end()
}

// carry returns a register at the start of a loop, with the types that were seen there.
func (b *translator) carry(slot int) operand {
	if b.site.registers == nil || b.site.blind {
		return b.get(slot)
	}
	return b.use(slot, (*b.site.registers)[slot-b.frame.base])
}

func (b *translator) beginLoop(loop *flow.Loop) {
	a := b.frame
	open := &openLoop{Loop: loop, plan: b.planFor(a, loop)}
	isCarried := func(slot int) bool {
		r, captured := slot-a.base, a.graph.OpenAt(b.pc)
		return loop.Writes.Has(r) && a.graph.Kept[b.pc].Has(r) && (!captured.Has(r) || !b.isShared(slot))
	}
	b.slot(a.end - 1)
	for slot := range b.slots {
		if t := b.slots[slot].table; t != nil && (open.plan.made[slot] || len(t.fields) == 0) {
			b.real(b.slots[slot].operand)
		} else if isCarried(slot) {
			b.carry(slot)
		}
	}
	b.unifyCounter(loop)
	add := func(c cell) {
		types := open.plan.types[c] | c.source(b.path).types
		open.carried = append(open.carried, carried{c, types, b.wordsOf(c.source(b.path), types)})
	}
	for slot := range b.slots {
		switch t := b.slots[slot].table; {
		case t == nil && isCarried(slot):
			add(cell{slot, wholeSlot})
		case t != nil && b.firstHolder(slot) == slot:
			b.replace(b.slots[slot].operand, b.virtual(t.clone()))
			for field := range t.fields {
				if t.fields[field].types != 0 {
					add(cell{slot, field})
				}
			}
		}
	}

	header := b.ir.NewBlock()
	header.LoopExit = b.exit(exit{outcome: guardFails})
	b.ir.Jump(header)
	b.ir.Current = header
	for slot := range b.slots {
		// The body may write any of these to the stack.
		if s := &b.slots[slot]; s.dirty || slot >= a.end || loop.Writes.Has(slot-a.base) {
			s.dirty, s.stored = s.types != 0, 0
		}
	}
	for i := range open.carried {
		c := &open.carried[i]
		*c.target(b.path), c.phis = b.phi(c.types, c.source(b.path).needs, c.phis)
	}
	b.exitID, b.paced = 0, false
	open.header, a.loops = b.fork(b.path, header), append(a.loops, open)
	b.poll()
}

// unifyCounter lets a numeric loop's variable share its index's phi, where both come from memory.
func (b *translator) unifyCounter(loop *flow.Loop) {
	last := &b.frame.proto.Code[b.frame.graph.Order[loop.Last]]
	if last.Op != bytecode.ForLoop || loop.BackEdges != 1 || b.site.blind {
		return
	}
	slot := b.register(last.A)
	if index, variable := b.slots[slot].operand, b.slots[slot+3].operand; index.types == intType && variable.types == intType {
		b.guard(check{cond: ir.Eq, x: index.n, y: variable.n})
		b.slots[slot+3].operand, b.exitID = index, 0
	}
}

// repeat ends a path that has jumped back to the start of a loop.
func (b *translator) repeat() {
	a := b.frame
	for _, open := range a.loops {
		if open.First == a.graph.Rank[b.pc] {
			b.aside(a, b.pc, func() { b.closeLoop(open) })
			return
		}
	}
	b.restart()
}

func (b *translator) closeLoop(open *openLoop) {
	header := open.header
	b.slot(len(header.slots) - 1)
	for slot := range header.slots {
		if header.slots[slot].table == nil {
			b.real(b.slots[slot].operand)
		}
	}
	for slot := range header.slots {
		if header.slots[slot].table != nil && !b.holdsAlike(header, slot) {
			open.plan.made[slot], b.again = true, true
		}
	}
	inputs := make([]words, len(open.carried))
	for i, c := range open.carried {
		if c.field != wholeSlot && !b.holdsAlike(header, c.slot) {
			continue
		}
		if c.field == wholeSlot && (b.slots[c.slot].types == 0 || !b.slots[c.slot].types.within(c.types)) {
			b.carry(c.slot)
		}
		if v := c.source(b.path); v.types.within(c.types) {
			inputs[i] = b.wordsOf(v, c.types)
		} else {
			open.plan.types[c.cell], b.again = open.plan.types[c.cell]|v.types, true
		}
	}
	for i, c := range open.carried {
		for j, phi := range c.phis {
			if phi != 0 {
				b.ir.AddInput(phi, inputs[i][j])
			}
		}
	}
	b.ir.Jump(header.block)
	b.end()
}

func (b *translator) beginNumericLoop(slot int) {
	seen := b.site.operands
	start, limit, step := b.use(slot, seen[0]), b.use(slot+1, seen[1]), b.use(slot+2, seen[2])
	if !(start.types | limit.types | step.types).within(numberTypes) {
		b.callOut()
		return
	}
	begin := func(skips check, start operand, limit func() operand, step operand) {
		b.branch(skips.not(), func() {
			for i, v := range [...]operand{start, limit(), step, start} {
				b.set(slot+i, v)
			}
			b.next()
		}, func() { b.goTo(b.pc + int(b.code().Wide())) })
	}
	b.chooseInts(start, step, func(start, step operand) {
		b.chooseSign(step, func(down bool, needs ir.Ref) {
			from, to := start.n, b.integerLimit(limit, down)
			if down {
				from, to = to, from
			}
			begin(check{cond: ir.Gt, x: from, y: to}, start, func() operand { return b.lastIndex(from, to, step.n, down, needs) }, step)
		})
	}, func() {
		first, last, stride := b.float(b.widened(start)), b.float(b.widened(limit)), b.float(b.widened(step))
		b.chooseSign(stride, func(down bool, _ ir.Ref) {
			skips := check{cond: ir.FLt, x: last.f, y: first.f}
			if down {
				skips.x, skips.y = skips.y, skips.x
			}
			begin(skips, first, func() operand { return last }, stride)
		})
	})
}

// chooseSign forks on whether a step is below zero, and guards that it is otherwise above.
func (b *translator) chooseSign(step operand, then func(down bool, needs ir.Ref)) {
	below, above := check{cond: ir.Lt, x: step.n, y: b.ir.Int(0)}, check{cond: ir.Gt, x: step.n, y: b.ir.Int(0)}
	if step.types == floatType {
		below, above = check{cond: ir.FLt, x: step.f, y: b.ir.Float(0)}, check{cond: ir.FLt, x: b.ir.Float(0), y: step.f}
	}
	b.choose(above, true, b.site.saw(sawSlowCase),
		func(needs ir.Ref) { then(false, needs) },
		func(ir.Ref) { then(true, b.guard(below)) })
}

// integerLimit rounds a limit towards the start. One beyond the integers on the far side is the last of them.
func (b *translator) integerLimit(limit operand, down bool) ir.Ref {
	if limit.types == intType {
		return limit.n
	}
	bound, round, farthest := b.widened(limit), ir.FFloor, int64(math.MaxInt64)
	reached := check{cond: ir.FLe, x: b.ir.Float(-0x1p63), y: bound}
	if down {
		round, farthest, reached = ir.FCeil, math.MinInt64, check{cond: ir.FLt, x: bound, y: b.ir.Float(0x1p63)}
	}
	b.guard(reached)
	rounded := b.ir.Compute(ir.FloatToInt, b.ir.Compute(round, bound, 0), 0)
	rounded = b.pick(ir.Int, check{cond: ir.Eq, x: rounded, y: b.ir.Int(math.MinInt64)}, b.ir.Int(farthest), rounded)
	if !down {
		b.guard(check{cond: ir.FNe, x: bound, y: b.ir.Float(-0x1p63)})
	}
	return b.pick(ir.Int, b.is(limit, intType), b.bits(limit), rounded)
}

// lastIndex returns the last value of a loop that runs over from to to, in either direction.
func (b *translator) lastIndex(from, to, step ir.Ref, down bool, needs ir.Ref) operand {
	last, towardsStart := to, ir.Sub
	if down {
		last, towardsStart, step = from, ir.Add, b.ir.Compute(ir.Sub, b.ir.Int(0), step)
		needs = b.guard(check{ir.Gt, step, b.ir.Int(0), needs})
	}
	if size, constant := b.ir.Constant(step); constant && size == 1 {
		return b.integer(last)
	}
	distance := b.ir.Compute(ir.Sub, to, from)
	b.guard(check{cond: ir.Ge, x: distance, y: b.ir.Int(0)})
	return b.integer(b.ir.Compute(towardsStart, last, b.floorMod(distance, step, needs)))
}

func (b *translator) stepNumericLoop(slot int) {
	again := func(goesOn check, index operand) {
		b.branch(goesOn, func() {
			b.set(slot, index)
			b.set(slot+3, index)
			b.goTo(b.pc + int(b.code().Wide()))
		}, b.next)
	}
	seen := b.site.operands[0]
	b.chooseType(b.use(slot, seen), intType, seen, func(index operand) {
		last, step := b.use(slot+1, intType), b.use(slot+2, intType)
		if last.types|step.types != intType {
			b.fail()
			return
		}
		next := b.ir.Compute(ir.Add, index.n, step.n)
		again(check{cond: ir.Ne, x: next, y: b.ir.Compute(ir.Add, last.n, step.n)}, b.integer(next))
	}, func(index operand) {
		index, last, step := b.narrow(index, floatType), b.use(slot+1, floatType), b.use(slot+2, floatType)
		if index.types|last.types|step.types != floatType {
			b.fail()
			return
		}
		b.chooseSign(step, func(down bool, _ ir.Ref) {
			next := b.ir.Compute(ir.FAdd, index.f, step.f)
			if down {
				again(check{cond: ir.FLe, x: last.f, y: next}, b.float(next))
			} else {
				again(check{cond: ir.FLe, x: next, y: last.f}, b.float(next))
			}
		})
	})
}
