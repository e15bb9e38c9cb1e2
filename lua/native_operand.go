package lua

// Lua's values as the translator has them, and how they are read from memory and written to it.

import (
	"math/bits"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

// operand is a value in IR, and the types that it may have.
type operand struct {
	types typeSet
	// p and n are the two words of a [Value]. A float has f instead of n, and a number
	// of either subtype may have f too, as the float that it would be converted to.
	p, n, f ir.Ref
	// needs is the guard on which the types rest.
	needs ir.Ref
	// table is set, and p is not, for a table that has not been made yet.
	table *virtualTable
}

// The classes of memory. A store changes what is loaded from the classes that it names, and no others.
const (
	fixedClass   ir.Class = iota // does not change while machine code runs
	threadClass                  // frames and the thread's own fields, which change only as it is left
	openClass                    // which upvalues are open, and where each has its value
	stackClass                   // registers, unless a closure may assign to them
	resultClass                  // what a helper returns
	poolClass                    // tables that are ready for use
	sunkClass                    // the count of constructors passed
	metaClass                    // metatables and the class of a userdata
	arrayClass                   // where an array part lies, and its size
	nodesClass                   // where a hash part lies, its size, its filter and its keys
	borderClass                  // the hint for a table's length
	windowClass                  // where a view's elements lie, and how many there are
	elementClass                 // those elements
	// The rest come in pairs: for a value's pointer, then for its bits.
	upvalueClass
	_
	itemClass
	_
	anyFieldClass // of a key that is not constant
	_
	firstFieldClass // and on, by the key's hash
	fieldClasses    = (64 - firstFieldClass) / 2

	everyField = ^ir.Classes(1<<anyFieldClass - 1)
	// everyHeap is what an unknown host function may change.
	everyHeap = ^ir.Classes(1<<metaClass-1) | 1<<stackClass
)

// place is where a value lies in memory.
type place struct {
	base, needs ir.Ref
	offset      int64
	// The classes of its two words, and what a store to each clobbers.
	tag, bits               ir.Class
	tagClobber, bitsClobber ir.Classes
}

func placeIn(class ir.Class, base ir.Ref, offset int64, needs ir.Ref) place {
	bits := class
	if class >= upvalueClass {
		bits++
	}
	return place{base, needs, offset, class, bits, class.Set(), bits.Set()}
}

func (b *translator) loadAfter(needs ir.Ref, width ir.Width, class ir.Class, base ir.Ref, offset int64) ir.Ref {
	return b.loadAs(ir.Int, needs, width, class, base, offset)
}

func (b *translator) load(width ir.Width, class ir.Class, base ir.Ref, offset int64) ir.Ref {
	return b.loadAfter(0, width, class, base, offset)
}

func (b *translator) loadPointer(needs ir.Ref, class ir.Class, base ir.Ref, offset int64) ir.Ref {
	return b.loadAs(ir.Pointer, needs, ir.Word, class, base, offset)
}

func (b *translator) loadAs(typ ir.Type, needs ir.Ref, width ir.Width, class ir.Class, base ir.Ref, offset int64) ir.Ref {
	return b.ir.Emit(ir.Inst{Op: ir.Load, Type: typ, Width: width, Class: class, Args: [4]ir.Ref{base}, Imm: offset, Needs: needs})
}

func (b *translator) store(width ir.Width, class ir.Class, base ir.Ref, offset int64, value ir.Ref) {
	b.storeClobbering(class.Set(), width, class, base, offset, value)
}

func (b *translator) storeClobbering(clobbers ir.Classes, width ir.Width, class ir.Class, base ir.Ref, offset int64, value ir.Ref) {
	b.ir.Emit(ir.Inst{Op: ir.Store, Width: width, Class: class, Args: [4]ir.Ref{base, 0, value}, Imm: offset, Clobbers: clobbers})
}

// shade must come before the pointers of the slots in a mask are overwritten.
func (b *translator) shade(base ir.Ref, offset int64, slots uint64) {
	b.ir.Emit(ir.Inst{Op: ir.Shade, Width: ir.Word, Args: [4]ir.Ref{base, 0, b.ir.Int(int64(slots))}, Imm: offset})
}

func (b *translator) plus(x ir.Ref, k int64) ir.Ref { return b.ir.Compute(ir.Add, x, b.ir.Int(k)) }

func (b *translator) shift(op ir.Op, x ir.Ref, k int64) ir.Ref {
	return b.ir.Compute(op, x, b.ir.Int(k))
}

// pick gives yes if a check holds, and otherwise no.
func (b *translator) pick(typ ir.Type, c check, yes, no ir.Ref) ir.Ref {
	return b.ir.Emit(ir.Inst{Op: ir.Select, Type: typ, Cond: c.cond, Args: [4]ir.Ref{c.x, c.y, yes, no}})
}

// thread returns the running thread.
func (b *translator) thread() ir.Ref { return b.load(ir.Word, fixedClass, ir.ContextRef, currentAt) }

// ownFrame returns the unit's own frame.
func (b *translator) ownFrame() ir.Ref {
	return b.load(ir.Word, threadClass, b.thread(), threadFrameAt)
}

// pointer returns an address as a constant, and keeps what is there alive.
func (b *translator) pointer(p *byte) ir.Ref {
	if p != nil {
		b.unit.pointers[addressWord(p)] = p
	}
	return b.ir.Const(ir.Pointer, addressWord(p))
}

// object is pointer for something that the tracer may find dead.
func (b *translator) object(h *header) ir.Ref {
	if b.unit.pointers[addressWord(erase(h))] == nil {
		b.unit.objects = append(b.unit.objects, h)
	}
	return b.pointer(erase(h))
}

// knownPointer returns what a constant points at.
func (b *translator) knownPointer(ref ir.Ref) (*byte, bool) {
	address, constant := b.ir.Constant(ref)
	return b.unit.pointers[address], constant
}

func (b *translator) constant(v Value) operand {
	if v.isObject() {
		b.object(v.header())
	}
	if v.IsFloat() {
		return b.float(b.ir.Float(v.float()))
	}
	return operand{types: typeOf(v), p: b.pointer(v.p), n: b.ir.Int(int64(v.n))}
}

// known returns the value of an operand that is constant.
func (b *translator) known(v operand) (Value, bool) {
	p, constant := b.knownPointer(v.p)
	n, alsoConstant := b.ir.Constant(v.n)
	if v.types == floatType {
		n, alsoConstant = b.ir.Constant(v.f)
	}
	return Value{p: p, n: uint64(n)}, constant && alsoConstant
}

func (b *translator) integer(n ir.Ref) operand { return b.typed(operand{types: intType, n: n}) }
func (b *translator) float(f ir.Ref) operand   { return b.typed(operand{types: floatType, f: f}) }

// boolean gives whether a check of words holds.
func (b *translator) boolean(c check) operand {
	if holds, known := b.ir.Decide(c.cond, c.x, c.y); known {
		return b.constant(Bool(holds))
	}
	return b.typed(operand{types: boolTypes, p: b.pick(ir.Pointer, c, b.pointer(True.p), b.pointer(nil))})
}

// fixedPointer and fixedBits return the words that all values of some types share.

func (s typeSet) fixedPointer() (*byte, bool) {
	switch s {
	case intType:
		return &numberTags[0], true
	case floatType:
		return &numberTags[1], true
	case trueType:
		return True.p, true
	}
	return nil, s.within(falsyTypes)
}

func (s typeSet) fixedBits() (int64, bool) {
	for kind, types := range kindTypeSets {
		if s.within(types) && !s.meets(stringType|lightType) {
			return int64(kind) << kindShift, true
		}
	}
	return 0, false
}

// typed puts constants in place of the words that an operand's types settle.
func (b *translator) typed(v operand) operand {
	if p, fixed := v.types.fixedPointer(); fixed {
		v.p = b.pointer(p)
	}
	if n, fixed := v.types.fixedBits(); fixed {
		v.n = b.ir.Int(n)
	}
	switch {
	case v.types != floatType:
		if !v.types.within(numberTypes) || v.types == intType {
			v.f = 0
		}
	case v.f == 0:
		v.n, v.f = 0, b.ir.Compute(ir.FromBits, v.n, 0)
	default:
		v.n = 0
	}
	return v
}

// bits returns an operand's n.
func (b *translator) bits(v operand) ir.Ref {
	if v.types == floatType {
		return b.ir.Compute(ir.Bits, v.f, 0)
	}
	return v.n
}

// widened returns a number of either subtype as a float.
func (b *translator) widened(v operand) ir.Ref {
	switch {
	case v.f != 0:
		return v.f
	case v.types == intType:
		return b.ir.Compute(ir.IntToFloat, v.n, 0)
	}
	converted := b.ir.Compute(ir.Bits, b.ir.Compute(ir.IntToFloat, v.n, 0), 0)
	return b.ir.Compute(ir.FromBits, b.pick(ir.Int, b.is(v, intType), converted, v.n), 0)
}

func (b *translator) always(holds bool) check {
	if holds {
		return check{cond: ir.Eq, x: b.ir.Int(0), y: b.ir.Int(0)}
	}
	return b.always(true).not()
}

func (b *translator) isFalsy(v operand) check {
	if !v.types.meets(falsyTypes) {
		return b.always(false)
	}
	return check{cond: ir.Eq, x: v.p, y: b.pointer(nil)}
}

// canTest reports whether [translator.is] takes a set.
func (s typeSet) canTest() bool { return s.isSingle() || s == numberTypes || s == boolTypes }

// is checks for one type, for numbers or for booleans.
func (b *translator) is(v operand, types typeSet) check {
	switch others := v.types &^ types; {
	case others == 0 || !v.types.meets(types):
		return b.always(others == 0)
	case types == numberTypes:
		offset := b.ir.Compute(ir.Sub, v.p, b.pointer(&numberTags[0]))
		return check{cond: ir.Below, x: offset, y: b.ir.Int(2)}
	case types.within(numberTypes):
		tag, _ := types.fixedPointer()
		return check{cond: ir.Eq, x: v.p, y: b.pointer(tag)}
	case !others.meets(falsyTypes) && types.within(falsyTypes):
		return b.isFalsy(v)
	case others.within(falsyTypes) && !types.meets(falsyTypes):
		return b.isFalsy(v).not()
	case types == nilType:
		return check{cond: ir.Eq, x: b.ir.Compute(ir.Or, v.p, v.n), y: b.ir.Int(0)}
	case types.within(boolTypes) && types != boolTypes:
		p, _ := types.fixedPointer()
		differences := b.ir.Compute(ir.Or, b.ir.Compute(ir.Xor, v.p, b.pointer(p)), b.ir.Compute(ir.Xor, v.n, b.ir.Int(kindBool)))
		return check{cond: ir.Eq, x: differences, y: b.ir.Int(0)}
	}
	c := b.hasKind(v, types)
	c.x = b.pick(ir.Int, b.is(v, numberTypes), b.ir.Int(-1), c.x)
	return c
}

// hasKind is [translator.is] for an operand that is not a number.
func (b *translator) hasKind(v operand, types typeSet) check {
	if n, fixed := types.fixedBits(); fixed {
		return check{cond: ir.Eq, x: v.n, y: b.ir.Int(n)}
	}
	kind := int64(kindString)
	if types == lightType {
		kind = kindLight
	}
	return check{cond: ir.Eq, x: b.ir.Compute(ir.And, v.n, b.ir.Int(kindMask)), y: b.ir.Int(kind)}
}

// assume returns an operand that a guard or a branch has shown to be of some types. Every slot that holds it learns that.
func (b *translator) assume(v operand, types typeSet, needs ir.Ref) operand {
	if v.types.within(types) || !v.types.meets(types) {
		return v
	}
	known := v
	known.types, known.needs = v.types&types, needs
	known = b.typed(known)
	b.replace(v, known)
	return known
}

// narrow guards that an operand has one of the types that were seen, where a simple check tells.
func (b *translator) narrow(v operand, seen typeSet) operand {
	seen &= v.types
	if seen.within(boolTypes) && seen != 0 {
		seen = boolTypes // which of the two it is will change
	}
	if !seen.canTest() || v.types.within(seen) {
		return v
	}
	var needs ir.Ref
	if seen.meets(heapTypes|boolTypes) && v.types.meets(numberTypes) {
		needs = b.guard(b.hasKind(v, seen))
		needs = b.guard(b.is(v, numberTypes).not().after(needs))
	} else {
		needs = b.guard(b.is(v, seen))
	}
	return b.assume(v, seen, needs)
}

// identify guards that an operand is a certain object.
func (b *translator) identify(v operand, object Value) operand {
	known := b.constant(object)
	b.guard(check{cond: ir.Eq, x: v.p, y: known.p})
	b.replace(v, known)
	return known
}

// loadValue reads a value, and guards that it has one of the types that were seen.
func (b *translator) loadValue(at place, seen typeSet) operand {
	v := operand{types: anyType, p: b.loadPointer(at.needs, at.tag, at.base, at.offset)}
	if seen == floatType {
		b.guard(b.is(v, floatType))
		return b.float(b.loadAs(ir.Float, at.needs, ir.Float64, at.bits, at.base, at.offset+bitsAt))
	}
	v.n = b.loadAfter(at.needs, ir.Word, at.bits, at.base, at.offset+bitsAt)
	return b.narrow(v, seen)
}

func (b *translator) storePointer(at place, v operand) {
	b.storeClobbering(at.tagClobber, ir.Word, at.tag, at.base, at.offset, v.p)
}

func (b *translator) storeBits(at place, v operand) {
	if v.types == floatType {
		b.storeClobbering(at.bitsClobber, ir.Float64, at.bits, at.base, at.offset+bitsAt, v.f)
	} else {
		b.storeClobbering(at.bitsClobber, ir.Word, at.bits, at.base, at.offset+bitsAt, v.n)
	}
}

// storeOver writes a value where no collector needs the old one.
func (b *translator) storeOver(at place, v operand) {
	b.storePointer(at, v)
	b.storeBits(at, v)
}

// storeInto writes a value into a table or an upvalue, whose header is at holder.
func (b *translator) storeInto(holder, needs ir.Ref, at place, v operand) {
	b.guardWritable(holder, needs)
	if b.overwritesNumber(v) {
		b.guard(check{cond: ir.Eq, x: b.loadPointer(at.needs, at.tag, at.base, at.offset), y: v.p})
		b.storeBits(at, v)
		return
	}
	b.barrier(holder, needs, v)
	b.shade(at.base, at.offset, 1)
	b.storeOver(at, v)
}

// overwritesNumber reports whether a store will check that it finds a number of the same subtype.
func (b *translator) overwritesNumber(v operand) bool {
	return v.types.within(numberTypes) && !b.site.saw(sawRetyping)
}

func (b *translator) guardWritable(holder, needs ir.Ref) {
	if b.L.g.hasCopies {
		b.guard(check{ir.Below, b.loadAfter(needs, ir.Uint32, fixedClass, holder, 0), b.ir.Int(readOnlyBit), 0})
	}
}

// barrier is the tracer's. An object that it marks is scanned only once the thread is settled,
// so until then a store into that one needs none, and its header may as well be fixed.
func (b *translator) barrier(holder, needs ir.Ref, v operand) {
	if v.types.meets(heapTypes) {
		state, guarded := b.loadAfter(needs, ir.Uint32, fixedClass, holder, 0), b.load(ir.Uint32, fixedClass, ir.ContextRef, guardedAt)
		b.seldom(check{cond: ir.NotBelow, x: state, y: guarded}, func(ir.Ref) { b.help(markOperand, 0, v) })
	}
}

func markOperand(L *State) outcome {
	if L.g.marking {
		L.g.mark(L.g.operands[0])
	}
	return goOn
}

func log2(powerOfTwo int64) int64 { return int64(bits.TrailingZeros64(uint64(powerOfTwo))) }
