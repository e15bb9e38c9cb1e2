package lua

// The length of a table, found by the guesses that the Len instruction and [Table.Len] make,
// so that a table with holes has the same one in each tier.

import "github.com/luagfx/luagfx/lua/internal/native/ir"

// noteLength observes whether the length may lie in a hash part.
func (s *site) noteLength(v Value) {
	if t, ok := v.AsTable(); ok && t.mask != 0 {
		s.events |= sawHashPart
	}
}

func (b *translator) border(t operand, then func(ir.Ref)) {
	if n, ok := t.table.length(); ok {
		then(b.ir.Int(int64(n)))
		return
	}
	t = b.real(t)
	size, zero := b.loadAfter(t.needs, ir.Uint32, arrayClass, t.p, tableArraySizeAt), b.ir.Int(0)
	// ifEnd forks on whether there is no item at an index that counts from 0.
	ifEnd := func(index ir.Ref, end, item func()) {
		b.branch(b.is(b.loadValue(b.itemPlace(t, index, b.pin()), anyType), nilType), end, item)
	}
	b.gather(func(yield func(operand)) {
		found := func(n ir.Ref) func() { return func() { yield(b.integer(n)) } }
		b.gatherPlain(func(inGo func()) {
			// ifBorder is for an index at which there is no item.
			ifBorder := func(n ir.Ref, otherwise func()) {
				b.branch(check{cond: ir.Ne, x: n, y: zero}, func() { ifEnd(b.plus(n, -1), otherwise, found(n)) }, found(zero))
			}
			nearHint := func() {
				hint := b.loadAfter(t.needs, ir.Uint32, borderClass, t.p, tableBorderAt)
				b.branch(check{cond: ir.Below, x: hint, y: size}, func() {
					ifEnd(hint, func() { ifBorder(hint, func() { ifBorder(b.plus(hint, -1), inGo) }) },
						func() { ifEnd(b.plus(hint, 1), found(b.plus(hint, 1)), inGo) })
				}, inGo)
			}
			b.gatherPlain(func(full func()) {
				b.branch(check{cond: ir.Ne, x: size, y: zero}, func() { ifEnd(b.plus(size, -1), nearHint, full) }, full)
			}, func() {
				_, mask := b.nodesOf(t)
				b.branch(check{cond: ir.Eq, x: mask, y: zero}, found(size), func() {
					if !b.site.saw(sawHashPart) {
						inGo()
						return
					}
					next := b.integer(b.plus(size, 1))
					b.branch(check{cond: ir.Ne, x: b.load(ir.Word, nodesClass, b.probe(t, next, bitsAt, next.n), bitsAt), y: next.n}, found(size), inGo)
				})
			})
		}, func() {
			b.ir.Current.Cold = true
			yield(b.result(b.help(measureOperand, 0, t), intType))
		})
	}, func(n operand) {
		b.store(ir.Uint32, borderClass, t.p, tableBorderAt, b.pick(ir.Int, check{cond: ir.Below, x: n.n, y: size}, n.n, size))
		then(n.n)
	})
}

func measureOperand(L *State) outcome {
	L.g.result.setInt(uint64(L.g.operands[0].table().Len()))
	return goOn
}
