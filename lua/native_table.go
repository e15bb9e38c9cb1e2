package lua

// Finding keys and metamethods in tables that exist. Each function follows an access, which says
// what to expect: that of the instruction, or one taken just now from a table that is a constant.

import (
	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

// anyAccess expects nothing in particular.
var anyAccess = access{
	events: sawItem | sawKeyButZero | sawNode | sawNoNode | sawHashPart | sawProbe | sawMoved | sawTwin | sawBare | sawMeta | sawMetaProbe | sawHandler,
	found:  anyType,
}

// peek returns what to expect of a key, and failing that of __index, in a table that is not the
// instruction's own operand. For a constant it also returns the value that is there now.
func (b *translator) peek(t, key operand) (*access, Value) {
	table, constant := b.known(t)
	name, constantKey := b.known(key)
	if !constant || !constantKey || !b.mayPeek() {
		return &anyAccess, Nil
	}
	seen := new(access)
	value := seen.note(table.table(), name, name.isShortString())
	if value.IsNil() {
		seen.noteMeta(table.table().meta, eventIndex)
	}
	return seen, value
}

// itemPlace returns the place of an item that counts from 0.
func (b *translator) itemPlace(t operand, index, needs ir.Ref) place {
	array, offset := b.loadPointer(t.needs, arrayClass, t.p, tableArrayAt), int64(0)
	if in := b.ir.Insts[index]; in.Op == ir.Const && uint64(in.Imm) < maxArraySize/slotSize {
		return placeIn(itemClass, array, in.Imm*slotSize, needs)
	} else if k, constant := b.ir.Constant(in.Args[1]); in.Op == ir.Add && constant && k == int64(int16(k)) {
		index, offset = in.Args[0], k*slotSize // neighbours share their address
	}
	return placeIn(itemClass, b.ir.Compute(ir.Add, array, b.shift(ir.Shl, index, log2(slotSize))), offset, needs)
}

// fieldPlace returns the place of the value in a node.
func (b *translator) fieldPlace(node ir.Ref, offset int64, key operand, needs ir.Ref) place {
	at := placeIn(anyFieldClass, node, offset+nodeValueAt, needs)
	if name, constant := b.known(key); constant && name.isShortString() {
		own := placeIn(firstFieldClass+2*ir.Class(name.n%uint64(fieldClasses)), at.base, at.offset, needs)
		own.tagClobber, own.bitsClobber = own.tagClobber|at.tagClobber, own.bitsClobber|at.bitsClobber
		return own
	}
	if key.types.meets(stringType) {
		at.tagClobber, at.bitsClobber = everyField, everyField
	}
	return at
}

// locate finds where a table keeps a key. It goes on with unsure for one that only Go can find.
func (b *translator) locate(t, key operand, seen *access, found func(place), absent, unsure func()) {
	keys := b.site.operands[1]
	if key.types.within(numberTypes) && key.types != intType && !b.site.saw(sawFraction) && !b.site.blind {
		key = b.integer(b.exactInt(key))
	}
	b.chooseType(key, intType, keys, func(key operand) {
		index, size := b.plus(key.n, -1), b.loadAfter(t.needs, ir.Uint32, arrayClass, t.p, tableArraySizeAt)
		b.choose(check{cond: ir.Below, x: index, y: size}, seen.saw(sawItem), seen.saw(sawNode|sawNoNode),
			func(needs ir.Ref) {
				if seen.saw(sawLongList) {
					b.fetchAhead(t, index, size, needs, int64(seen.position))
				}
				found(b.itemPlace(t, index, needs))
			},
			func(ir.Ref) {
				if _, constant := b.known(key); !constant && seen.saw(sawItem) && !seen.saw(sawKeyButZero) {
					b.ir.Current.Cold = true // a list that counts from 0 seldom gets here
				}
				b.locateNode(t, key, seen, found, absent, unsure)
			})
	}, func(key operand) {
		b.chooseType(key, stringType, keys, func(key operand) {
			if name, constant := b.known(key); constant && name.isShortString() {
				b.locateField(t, name, seen, found, absent, unsure)
			} else if seen.saw(sawLongKey) || constant {
				unsure()
			} else {
				b.guard(check{cond: ir.NotAbove, x: b.shift(ir.Shr, key.n, 32), y: b.ir.Int(bytecode.MaxShortString)})
				b.locateNode(t, key, seen, found, absent, unsure)
			}
		}, func(key operand) {
			if key = b.narrow(key, keys); key.types.within(objectTypes) {
				b.locateNode(t, key, seen, found, absent, unsure)
			} else {
				unsure()
			}
		})
	})
}

// longList is the length from which the objects in a list are fetched ahead of a loop over them.
const longList = 4096

// fetchAhead starts to fetch a later item's table, if the index is a loop's counter. Each
// may lie anywhere in the heap, so the processor cannot foresee that.
func (b *translator) fetchAhead(t operand, index, size, needs ir.Ref, bytes int64) {
	const distance, cacheLine = 8, 64
	counter := b.ir.Insts[index]
	if counter.Op == ir.Add && b.ir.Insts[counter.Args[1]].Op == ir.Const {
		counter = b.ir.Insts[counter.Args[0]]
	}
	if op := b.code().Op; counter.Op != ir.Phi && op != bytecode.ForInCall || op == bytecode.SetIndex || op == bytecode.SetIndexK {
		return
	}
	later := b.plus(index, distance)
	at := b.itemPlace(t, b.pick(ir.Int, check{cond: ir.Below, x: later, y: size}, later, index), needs)
	object := b.loadAfter(needs, ir.Word, at.tag, at.base, at.offset)
	for offset := int64(0); offset < bytes+cacheLine-slotSize; offset += cacheLine {
		b.ir.Emit(ir.Inst{Op: ir.Prefetch, Width: ir.Word, Args: [4]ir.Ref{object}, Imm: min(offset, bytes-1)})
	}
}

// sizeInOnePiece guesses how much of a table lies in its own allocation.
func (t *Table) sizeInOnePiece() int {
	if t.mask < fullNodes && t.arraySize <= 8 {
		return min(t.size(), tableSize+fullNodes*nodeSize)
	}
	return tableSize
}

func (b *translator) nodesOf(t operand) (nodes, mask ir.Ref) {
	return b.loadPointer(t.needs, nodesClass, t.p, tableNodesAt), b.loadAfter(t.needs, ir.Uint32, nodesClass, t.p, tableMaskAt)
}

// filterLacks checks that a table's filter rules out a short string.
func (b *translator) filterLacks(t operand, name Value) check {
	return check{cond: ir.Disjoint, x: b.loadAfter(t.needs, ir.Uint32, nodesClass, t.p, tableFilterAt), y: b.ir.Int(int64(filterBit(name.n)))}
}

func (b *translator) locateField(t operand, name Value, seen *access, found func(place), absent, unsure func()) {
	key := b.constant(name)
	search := func(ir.Ref) {
		if !seen.saw(sawNode) || seen.saw(sawMoved|sawProbe) || !b.mayPeek() {
			probed := *seen
			if b.site.blind {
				probed.events |= sawTwin
			}
			b.locateNode(t, key, &probed, found, absent, unsure)
			return
		}
		nodes, mask := b.nodesOf(t)
		needs, offset := b.guard(check{cond: ir.Eq, x: mask, y: b.ir.Int(int64(seen.mask))}), int64(seen.position)*nodeSize
		b.guard(check{cond: ir.Eq, x: b.loadPointer(needs, nodesClass, nodes, offset), y: key.p})
		// Another string with this address has another length. The empty one shares its address with much else.
		if name.length() > 0 {
			b.guard(check{cond: ir.Eq, x: b.loadAfter(needs, ir.Uint32, nodesClass, nodes, offset+bitsAt+4), y: b.ir.Int(int64(name.length()))})
		} else {
			b.guard(check{cond: ir.Eq, x: b.loadAfter(needs, ir.Word, nodesClass, nodes, offset+bitsAt), y: key.n})
		}
		found(b.fieldPlace(nodes, offset, key, needs))
	}
	if seen.saw(sawNoNode) {
		b.choose(b.filterLacks(t, name), true, seen.saw(sawNode|sawProbe), func(ir.Ref) { absent() }, search)
	} else {
		search(0)
	}
}

// hashOf is [hashOf] for an integer, a short string or an object.
func (b *translator) hashOf(key operand) ir.Ref {
	mixed := func(x ir.Ref) ir.Ref {
		ratio := uint64(goldenRatio)
		return b.ir.Compute(ir.Xor, b.ir.Compute(ir.MulHigh, x, b.ir.Int(int64(ratio))), b.ir.Compute(ir.Mul, x, b.ir.Int(int64(ratio))))
	}
	switch key.types {
	case stringType:
		return key.n
	case intType:
		inBlock := b.ir.Compute(ir.Mul, b.ir.Compute(ir.And, key.n, b.ir.Int(1<<hashBlockBits-1)), b.ir.Int(evenStep))
		return b.ir.Compute(ir.Add, mixed(b.shift(ir.Shr, key.n, hashBlockBits)), b.shift(ir.Shr, inBlock, 32))
	}
	return mixed(b.ir.Compute(ir.Xor, key.p, key.n))
}

// probe returns the node whose key has a word, or else the empty one where the search ended, or any.
func (b *translator) probe(t, key operand, offset int64, wanted ir.Ref) ir.Ref {
	nodes, mask := b.nodesOf(t)
	first := b.ir.Compute(ir.And, b.hashOf(key), b.ir.Int(maxNodes-1))
	return b.ir.Emit(ir.Inst{Op: ir.Probe, Type: ir.Int, Class: nodesClass, Args: [4]ir.Ref{nodes, mask, first, wanted}, Imm: offset})
}

func (b *translator) locateNode(t, key operand, seen *access, found func(place), absent, unsure func()) {
	if !seen.saw(sawNode | sawHashPart) {
		_, mask := b.nodesOf(t)
		b.guard(check{cond: ir.Eq, x: mask, y: b.ir.Int(0)})
		absent()
		return
	}
	if seen.saw(sawTwin) { // which gives several ways to one node
		var at place
		b.gatherPlain(func(arrive func()) {
			b.searchNodes(t, key, seen, func(node place) { at = node; arrive() }, absent, unsure)
		}, func() { found(at) })
		return
	}
	b.searchNodes(t, key, seen, found, absent, unsure)
}

func (b *translator) searchNodes(t, key operand, seen *access, found func(place), absent, unsure func()) {
	pointerOf := func(node ir.Ref) ir.Ref { return b.loadPointer(0, nodesClass, node, 0) }
	missing := func(ir.Ref) { absent() }
	if key.types.within(objectTypes) {
		node := b.probe(t, key, 0, key.p)
		b.choose(check{cond: ir.Eq, x: pointerOf(node), y: key.p}, seen.saw(sawNode), seen.saw(sawNoNode),
			func(ir.Ref) { found(b.fieldPlace(node, 0, key, 0)) }, missing)
		return
	}
	node := b.probe(t, key, bitsAt, key.n)
	same := func(ir.Ref) { found(b.fieldPlace(node, 0, key, 0)) }
	b.choose(check{cond: ir.Eq, x: b.load(ir.Word, nodesClass, node, bitsAt), y: key.n}, seen.saw(sawNode), seen.saw(sawNoNode), func(ir.Ref) {
		// An empty node has the bits of the integer 0, too.
		b.choose(check{cond: ir.Eq, x: pointerOf(node), y: key.p}, true, seen.saw(sawTwin) || key.types == intType && seen.saw(sawNoNode),
			same, func(ir.Ref) {
				if _, constant := b.known(key); key.types != stringType || constant {
					unsure() // which gives the node the constant's address
					return
				}
				found := operand{types: stringType | numberTypes, p: pointerOf(node), n: key.n}
				b.branch(b.is(found, numberTypes), unsure, func() { b.compareText(found.p, key.p, key.n, func() { same(0) }, unsure) })
			})
	}, missing)
}

// rawGet passes on t[key], without metamethods. A hint that is an object is expected to be the value.
func (b *translator) rawGet(t, key operand, seen *access, hint Value, then func(operand)) {
	if t.table != nil {
		if v, ok := b.virtualGet(t.table, key); ok {
			then(v)
			return
		}
		t = b.real(t)
	}
	read := func(at place) operand {
		if typeOf(hint).meets(objectTypes) {
			return b.identify(b.loadValue(at, anyType), hint)
		}
		return b.loadValue(at, seen.found)
	}
	b.gather(func(yield func(operand)) {
		b.gatherPlain(func(unsure func()) {
			b.locate(t, key, seen, func(at place) { yield(read(at)) }, func() { yield(b.constant(Nil)) }, unsure)
		}, func() {
			helper := getOperand
			if name, constant := b.known(key); constant && name.isShortString() {
				helper = learnOperand
			}
			yield(read(b.help(helper, 0, t, key)))
		})
	}, then)
}

// gatherPlain merges the paths on which build calls its argument.
func (b *translator) gatherPlain(build func(arrive func()), then func()) {
	b.gather(func(yield func(operand)) { build(func() { yield(b.constant(Nil)) }) }, func(operand) { then() })
}

func getOperand(L *State) outcome {
	L.g.result.set(L.g.operands[0].table().Get(L.g.operands[1]))
	return goOn
}

// learnOperand is getOperand for a constant key, which it also puts in place of an equal string.
func learnOperand(L *State) outcome {
	key, value := L.g.operands[1], Nil
	if n := L.g.operands[0].table().findField(key); n != nil {
		n.key, value = key, n.value
	}
	L.g.result.set(value)
	return goOn
}

// metatableOf returns the address of the metatable of an operand of one type, or of a number.
func (b *translator) metatableOf(v operand) ir.Ref {
	switch {
	case v.table != nil:
		meta := v.table.meta
		if _, constant := b.ir.Constant(meta.p); constant {
			return meta.p
		}
		// What is read through this copy stays behind the guard of its type.
		return b.ir.Emit(ir.Inst{Op: ir.Or, Type: ir.Pointer, Args: [4]ir.Ref{meta.p, meta.p}, Needs: meta.needs})
	case v.types == tableType:
		return b.loadPointer(v.needs, metaClass, v.p, tableMetaAt)
	case v.types == userdataType:
		return b.loadPointer(v.needs, metaClass, v.p, userdataMetaAt)
	}
	typ := TypeNumber
	for kind, types := range kindTypeSets {
		if types.meets(v.types) {
			typ = kindTypes[kind]
		}
	}
	return b.loadPointer(0, metaClass, ir.ContextRef, typeMetasAt+int64(typ)*int64(pointerSize))
}

func (b *translator) tableAt(p, needs ir.Ref) operand {
	return b.typed(operand{types: tableType, p: p, needs: needs})
}

// noFields stands in for a missing metatable. Nothing writes to it.
var noFields = Table{nodes: &noNodes}

// guardNoHandler guards that an operand lacks a metamethod.
func (b *translator) guardNoHandler(v operand, name Value, seen *access) {
	meta := b.metatableOf(v)
	bare := check{cond: ir.Eq, x: meta, y: b.pointer(nil)}
	known, constant := b.knownPointer(meta)
	switch {
	case constant && known == nil:
	case !constant && !seen.saw(sawMeta):
		b.guard(bare)
	case constant:
		b.guardAbsent(b.tableAt(meta, 0), name, restore[Table](known).filter&filterBit(name.n) != 0)
	default:
		b.guardAbsent(b.tableAt(b.pick(ir.Pointer, bare, b.pointer(erase(&noFields)), meta), 0), name, seen.saw(sawMetaProbe))
	}
}

// guardAbsent guards that a table has no node for a short string.
func (b *translator) guardAbsent(t operand, name Value, probe bool) {
	if key := b.constant(name); probe || b.site.blind {
		b.guard(check{cond: ir.Ne, x: b.load(ir.Word, nodesClass, b.probe(t, key, bitsAt, key.n), bitsAt), y: key.n})
	} else {
		b.guard(b.filterLacks(t, name))
	}
}

// withHandler passes on an operand's metamethod, which may be nil.
func (b *translator) withHandler(v operand, name Value, seen *access, then func(handler operand)) {
	none := func(ir.Ref) { then(b.constant(Nil)) }
	if v.types == lightType {
		b.callOut()
		return
	}
	meta := b.metatableOf(v)
	in := func(meta operand) {
		fields, hint := b.peek(meta, b.constant(name))
		b.rawGet(meta, b.constant(name), fields, hint, then)
	}
	if known, constant := b.knownPointer(meta); constant && known != nil {
		in(b.tableAt(meta, 0))
		return
	} else if constant || !seen.saw(sawHandler) {
		b.guardNoHandler(v, name, seen)
		none(0)
		return
	}
	if !seen.metas.isComplete() || !b.mayPeek() {
		b.choose(check{cond: ir.Ne, x: meta, y: b.pointer(nil)}, true, seen.saw(sawBare),
			func(needs ir.Ref) { in(b.tableAt(meta, needs)) }, none)
		return
	}
	var among func(metas []Value)
	among = func(metas []Value) {
		if len(metas) == 0 {
			none(b.guard(check{cond: ir.Eq, x: meta, y: b.pointer(nil)}))
			return
		}
		known := b.constant(metas[0])
		b.choose(check{cond: ir.Eq, x: meta, y: known.p}, true, len(metas) > 1 || seen.saw(sawBare),
			func(ir.Ref) { in(known) }, func(ir.Ref) { among(metas[1:]) })
	}
	among(seen.metas.all())
}
