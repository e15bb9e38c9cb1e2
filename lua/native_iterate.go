package lua

// The generic for. Like the interpreter, it runs next and the iterator of ipairs without a call.

import "github.com/luagfx/luagfx/lua/internal/native/ir"

// isFunction checks that an operand is a certain function.
func (b *translator) isFunction(v operand, fn Value) check {
	if !v.types.meets(typeOf(fn)) {
		return b.always(false)
	}
	return check{cond: ir.Eq, x: v.p, y: b.constant(fn).p}
}

func (b *translator) beginGenericLoop(slot int) {
	seen := b.site.operands
	closing := b.use(slot+3, seen[2])
	if closing.types != nilType {
		b.callOut()
		return
	}
	b.real(b.get(slot + 1))
	iterator, control := b.get(slot), b.get(slot+2)
	begin := func(ir.Ref) { b.goTo(b.pc + int(b.code().Wide())) }
	b.choose(b.isFunction(iterator, Next), seen[0].meets(hostType), true, func(ir.Ref) {
		b.branch(b.is(control, nilType), func() {
			b.set(slot+3, b.constant(Int(0)))
			begin(0)
		}, func() { begin(0) })
	}, begin)
}

func (b *translator) stepGenericLoop(slot int) {
	first := b.get(slot + 4)
	b.branch(b.is(first, nilType).not(), func() {
		b.set(slot+2, b.assume(first, ^nilType, first.needs))
		b.goTo(b.pc + int(b.code().Wide()))
	}, b.next)
}

func (b *translator) iterate(slot, variables int) {
	iterator := b.get(slot)
	callIterator := func(ir.Ref) {
		b.guard(b.isFunction(iterator, Next).not()) // which must be told to stop counting
		for i, v := range b.getAll(slot, 3) {
			b.set(slot+4+i, v)
		}
		b.call(call{slot: slot + 4, args: 2, want: int16(variables)})
	}
	saw := func(fn Value) bool { return b.site.targets.has(fn) || !b.site.targets.isComplete() }
	_, isOnly := b.site.targets.only()
	switch {
	case !saw(Next) && !saw(NextIndex):
		callIterator(0)
	case variables > 2 || b.site.saw(sawSlowCase) && isOnly:
		b.callOut()
	default:
		others := func(than ...Value) bool { return !b.site.targets.isComplete() || int(b.site.targets.count) > len(than) }
		ofIPairs := func(tried ...Value) {
			b.choose(b.isFunction(iterator, NextIndex), saw(NextIndex), !saw(NextIndex) || others(append(tried, NextIndex)...),
				func(ir.Ref) { b.nextItem(slot) }, callIterator)
		}
		if !saw(Next) {
			ofIPairs()
			return
		}
		b.choose(b.isFunction(iterator, Next), true, others(Next), func(ir.Ref) { b.nextEntry(slot) }, func(ir.Ref) { ofIPairs(Next) })
	}
}

// yieldEntry does the ForInLoop too, which keeps the two ways on from being merged first.
func (b *translator) yieldEntry(slot int, key, value operand) {
	b.set(slot+2, key)
	b.set(slot+4, key)
	b.set(slot+5, value)
	b.pc++
	b.goTo(b.pc + int(b.code().Wide()))
}

func (b *translator) endIteration() {
	b.pc++
	b.next()
}

func (b *translator) nextItem(slot int) {
	t, index := b.useReal(slot+1, tableType), b.use(slot+2, intType)
	if t.types != tableType || index.types != intType {
		b.fail()
		return
	}
	key, seen := b.integer(b.plus(index.n, 1)), b.site.access
	seen.events |= sawItem | sawNoNode | sawKeyButZero
	b.gatherPlain(func(end func()) {
		b.locate(t, key, &seen, func(at place) {
			// The type that was seen is tested first, since that is all that most iterations need.
			v, types := b.loadValue(at, anyType), seen.found&^nilType
			present := b.is(v, nilType).not()
			if types == intType || types == floatType {
				present = b.is(v, types)
			} else if !types.meets(falseType) {
				present = b.isFalsy(v).not()
			}
			b.branch(present, func() {
				if types == intType || types == floatType {
					b.yieldEntry(slot, key, b.result(at, types))
				} else {
					b.yieldEntry(slot, key, b.narrow(b.assume(v, ^nilType, 0), types))
				}
			}, func() {
				b.guard(b.is(v, nilType))
				end()
			})
		}, end, b.fail)
	}, func() { b.endUnlessInherited(t, key, &seen, 0) })
}

// endUnlessInherited guards that no __index gives the key after an object's last.
func (b *translator) endUnlessInherited(t, key operand, seen *access, depth int) {
	if depth == int(b.site.depth) {
		b.guardNoHandler(t, eventIndex, seen)
		b.endIteration()
		return
	}
	b.withHandler(t, eventIndex, seen, func(handler operand) {
		b.chooseType(handler, tableType, tableType|nilType, func(class operand) {
			b.rawGet(class, key, &access{events: sawNoNode | sawHashPart}, Nil, func(v operand) {
				b.guard(b.is(v, nilType))
				b.endUnlessInherited(class, key, &anyAccess, depth+1)
			})
		}, func(handler operand) {
			b.guard(b.is(handler, nilType))
			b.endIteration()
		})
	})
}

// nextEntry is [Table.entryAt].
func (b *translator) nextEntry(slot int) {
	t, position := b.useReal(slot+1, tableType), b.use(slot+3, intType)
	if t.types != tableType || position.types != intType {
		b.fail()
		return
	}
	state := b.ir.Compute(ir.And, b.loadAfter(t.needs, ir.Uint32, fixedClass, t.p, 0), b.ir.Int(^flagBits))
	b.require(check{cond: ir.Ne, x: state, y: b.ir.Int(sweepingState)}, guardFails)
	size := b.loadAfter(t.needs, ir.Uint32, arrayClass, t.p, tableArraySizeAt)

	search := b.ir.NewBlock()
	b.ir.Jump(search)
	b.ir.Current = search
	at := b.ir.NewPhi(ir.Int, position.n)
	following := b.plus(at, 1)
	examine := func(value place, key func() operand) {
		v := b.loadValue(value, anyType)
		b.branch(b.is(v, nilType).not(), func() {
			v.types &^= nilType
			key, v := b.narrow(key(), b.site.result), b.narrow(v, b.site.found)
			b.set(slot+3, b.integer(following))
			b.yieldEntry(slot, key, v)
		}, func() {
			b.poll()
			b.ir.AddInput(at, following)
			b.ir.Jump(search)
			b.end()
		})
	}
	b.choose(check{cond: ir.Below, x: at, y: size}, b.site.result.meets(intType), true, func(needs ir.Ref) {
		examine(b.itemPlace(t, at, needs), func() operand { return b.integer(following) })
	}, func(ir.Ref) {
		step, mask := b.ir.Compute(ir.Sub, at, size), b.loadAfter(t.needs, ir.Uint32, nodesClass, t.p, tableMaskAt)
		b.branch(check{cond: ir.NotAbove, x: step, y: mask}, func() {
			run := b.ir.Compute(ir.Mul, b.ir.Compute(ir.And, step, b.ir.Int(^runMask)), b.ir.Int(runStride))
			index := b.ir.Compute(ir.And, b.ir.Compute(ir.Or, run, b.ir.Compute(ir.And, step, b.ir.Int(runMask))), mask)
			n := b.ir.Compute(ir.Add, b.loadPointer(t.needs, nodesClass, t.p, tableNodesAt), b.shift(ir.Shl, index, log2(nodeSize)))
			examine(placeIn(anyFieldClass, n, nodeValueAt, 0), func() operand {
				key := b.loadValue(placeIn(nodesClass, n, 0, 0), anyType)
				key.types &^= nilType
				return key
			})
		}, b.endIteration)
	})
}
