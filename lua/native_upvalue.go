package lua

// Upvalues, closures and extra arguments. An upvalue that nothing assigns to is a constant
// wherever it is known which upvalue it is.

import (
	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

// ownClosure returns the closure of the path's frame.
func (b *translator) ownClosure() operand {
	if b.frame != b.root {
		return b.get(b.frame.base - 1)
	}
	if p := b.root.proto; p.closures == 1 {
		p.tier.assumesOneClosure = true
		return b.constant(b.L.frame.closure.value())
	}
	return b.typed(operand{types: closureType, p: b.loadPointer(0, threadClass, b.ownFrame(), frameClosureAt)})
}

// upvalue returns the address of an upvalue, and the upvalue if that is constant.
func (b *translator) upvalue(index uint16) (address, needs ir.Ref, up *upvalue) {
	c := b.ownClosure()
	if only, ok := b.frame.proto.tier.closure.only(); ok && b.ir.Insts[c.p].Op != ir.Const && b.mayPeek() {
		c = b.identify(c, only)
	}
	if known, constant := b.known(c); constant && !b.L.g.joined {
		up = *known.closure().upvalue(index)
		return b.object(&up.header), 0, up
	}
	class := fixedClass
	if b.L.g.joined {
		class = metaClass // which every host function may change
	}
	address = b.loadPointer(c.needs, class, c.p, closureUpvaluesAt+int64(index)*int64(pointerSize))
	if only, ok := b.site.upvalues.only(); ok && b.mayPeek() {
		up = restore[upvalue](only.p)
		b.guard(check{cond: ir.Eq, x: address, y: b.object(&up.header)})
		address = b.object(&up.header)
	}
	return address, 0, up
}

func (b *translator) upvaluePlace(address ir.Ref, up *upvalue) place {
	if up != nil && up.value == &up.closed {
		return placeIn(upvalueClass, address, upvalueClosedAt, 0)
	}
	return placeIn(upvalueClass, b.loadPointer(0, openClass, address, upvalueValueAt), 0, 0)
}

func (b *translator) getUpvalue(index uint16) operand {
	g := b.L.g
	address, _, up := b.upvalue(index)
	at := b.upvaluePlace(address, up)
	if !g.joined && !b.frame.proto.changing.Has(int(index)) {
		if isFolded, met := g.folded[up]; up != nil && (isFolded || !met) {
			g.folded[up] = true
			return b.constant(*up.value)
		}
		at.tag, at.bits = metaClass, metaClass // only a host function can change it
	}
	return b.loadValue(at, b.site.operands[0])
}

func (b *translator) setUpvalue(index uint16, slot int) {
	value := b.useReal(slot, b.site.operands[2])
	address, needs, up := b.upvalue(index)
	b.storeInto(address, needs, b.upvaluePlace(address, up), value)
	b.next()
}

func (b *translator) closure(p *proto) {
	if !b.needsFrame() {
		return
	}
	for _, up := range p.Upvalues {
		if slot := b.frame.base + int(up.Index); up.InRegister {
			b.flush(slot, slot+1)
		}
	}
	b.give(b.result(b.help(func(L *State) outcome {
		if L.g.debt > 0 {
			return collect
		}
		L.g.result = L.enclose(L.frame, p).value()
		return goOn
	}, openClass.Set()), closureType))
}

// closeFrom closes the upvalues from a slot up, and guards that there is no variable to close.
func (b *translator) closeFrom(slot int) {
	a := b.frame
	if a != b.root {
		return // an inlined function has neither
	}
	zero := b.ir.Int(0)
	if a.graph.Closes {
		count := b.load(ir.Word, threadClass, b.thread(), threadToCloseAt+sliceLengthAt)
		b.seldom(check{cond: ir.Ne, x: count, y: zero}, func(needs ir.Ref) {
			list := b.ir.Compute(ir.Add, b.load(ir.Word, threadClass, b.thread(), threadToCloseAt), b.shift(ir.Shl, count, 3))
			last := b.shift(ir.Shl, b.loadAfter(needs, ir.Word, threadClass, list, -8), log2(slotSize))
			address := b.ir.Compute(ir.Add, b.load(ir.Word, threadClass, b.thread(), threadStackAt), last)
			b.require(check{ir.Below, address, b.stackAddress(slot), needs}, interpret)
		})
	}
	if !a.graph.OpenAt(b.pc).From(slot - a.base).IsEmpty() {
		b.when(check{cond: ir.Ne, x: b.load(ir.Word, openClass, b.thread(), threadOpenAt+sliceLengthAt), y: zero}, false, func(ir.Ref) {
			b.help(func(L *State) outcome {
				L.closeUpvalues(L.slotOf(L.frame.base) + slot - 1)
				return goOn
			}, openClass.Set()|upvalueClass.Set()|(upvalueClass+1).Set())
		})
	}
}

// withExtraArgs passes on the frame's extra arguments, for each number of them that a site has seen.
func (b *translator) withExtraArgs(seen *site, then func(extra []operand)) {
	a := b.frame
	if a != b.root {
		first := a.home + 1 + a.proto.Params
		then(b.getAll(first, a.base-1-first))
		return
	}
	if !seen.counts.areFew() || !a.proto.IsVararg {
		b.callOut()
		return
	}
	b.chooseCount(b.plus(b.ownShift(), int64(-1-a.proto.Params)), seen.counts, func(count int, needs ir.Ref) {
		extra := make([]operand, count)
		for i := range extra {
			extra[i] = b.loadValue(placeIn(stackClass, ir.BaseRef, int64(i-count-1)*slotSize, needs), anyType)
		}
		then(extra)
	})
}

func (b *translator) ownShift() ir.Ref {
	return b.load(ir.Int32, threadClass, b.ownFrame(), frameShiftAt)
}

func (b *translator) varargs(slot int, want int16) {
	b.withExtraArgs(b.site, func(extra []operand) { b.deliver(call{slot: slot, want: want, keepsRest: true}, extra) })
}
