package lua

// Open views are read and written in place. One that is shut fails a guard, and the interpreter opens it.

import (
	"math/bits"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

var elementWidths = [...]ir.Width{
	Float32: ir.Float32, Float64: ir.Float64, Int8: ir.Int8, Uint8: ir.Uint8, Int16: ir.Int16, Uint16: ir.Uint16,
	Int32: ir.Int32, Uint32: ir.Uint32, Int64: ir.Word,
}

// window is an open view.
type window struct {
	first, count, stride, needs ir.Ref
	element                     Element
}

// openWindow guards that a userdata has a view, open for what the field at an offset allows.
func (b *translator) openWindow(u operand, allowedAt int64) (w window, ok bool) {
	if known, constant := b.known(u); constant && known.userdata().class == &viewClass.class && b.mayPeek() {
		// Its shape never changes, and once it is destroyed it stays shut.
		v := known.userdata().view
		view := b.pointer(erase(v))
		w = window{count: b.ir.Int(int64(v.count)), stride: b.ir.Int(int64(v.stride)), element: v.element}
		w.needs = b.guard(check{cond: ir.Ne, x: b.load(ir.Word, windowClass, view, allowedAt), y: b.ir.Int(0)})
		w.first = b.loadPointer(0, windowClass, view, viewFirstAt)
		return w, v.element != Other
	}
	if w.element = Element(b.site.mask - 1); w.element >= Other {
		return w, false
	}
	view := b.loadPointer(u.needs, windowClass, u.p, userdataViewAt)
	w.needs = b.guard(check{cond: ir.Ne, x: view, y: b.pointer(nil)})
	w.needs = b.guard(check{ir.Eq, b.loadAfter(w.needs, ir.Uint8, windowClass, view, viewElementAt), b.ir.Int(int64(w.element)), w.needs})
	w.stride = b.loadAfter(w.needs, ir.Word, windowClass, view, viewStrideAt)
	if stride := b.ir.Int(int64(b.site.position)); !b.site.saw(sawManyViews) {
		w.needs, w.stride = b.guard(check{ir.Eq, w.stride, stride, w.needs}), stride
	}
	w.first, w.count = b.loadPointer(w.needs, windowClass, view, viewFirstAt), b.loadAfter(w.needs, ir.Word, windowClass, view, allowedAt)
	return w, true
}

// element returns the access to element key, which it guards to be there.
func (b *translator) element(w window, key ir.Ref) ir.Inst {
	index := b.plus(key, -1)
	access := ir.Inst{Width: elementWidths[w.element], Class: elementClass, Args: [4]ir.Ref{w.first, index}}
	access.Needs = b.guard(check{ir.Below, index, w.count, w.needs})
	stride, constant := b.ir.Constant(w.stride)
	if !constant {
		access.Args[1] = b.ir.Compute(ir.Mul, index, w.stride)
		return access
	}
	// Views with one stride share the product, and so do neighbours.
	if in := b.ir.Insts[index]; in.Op == ir.Add && stride < 1<<15 {
		if k, constant := b.ir.Constant(in.Args[1]); constant && k == int64(int16(k)) {
			index, access.Imm = in.Args[0], k*stride
		}
	}
	access.Scale = uint8(min(3, bits.TrailingZeros64(uint64(stride))))
	access.Args[1] = b.ir.Compute(ir.Mul, index, b.ir.Int(stride>>access.Scale))
	return access
}

func (b *translator) getElement(u, key operand) {
	w, ok := b.openWindow(u, viewReadableAt)
	if key = b.narrow(key, numberTypes); !ok || !key.types.within(numberTypes) {
		b.callOut()
		return
	}
	access := b.element(w, b.viewIndex(u, key))
	if access.Op, access.Type = ir.Load, ir.Int; w.element > Float64 {
		b.give(b.integer(b.ir.Emit(access)))
		return
	}
	access.Type = ir.Float
	b.give(b.float(b.ir.Emit(access)))
}

// viewIndex takes a float only for the class of views itself. Another's Index may refuse one.
func (b *translator) viewIndex(u, key operand) ir.Ref {
	if key.types != intType {
		b.guardIsView(u)
	}
	return b.exactInt(key)
}

func (b *translator) guardIsView(u operand) {
	b.guard(check{cond: ir.Eq, x: b.loadPointer(u.needs, metaClass, u.p, userdataClassAt), y: b.pointer(erase(&viewClass.class))})
}

func (b *translator) setElement(u, key, value operand) {
	w, ok := b.openWindow(u, viewWritableAt)
	if key, value = b.narrow(key, numberTypes), b.narrow(value, numberTypes); !ok || !value.types.within(numberTypes) {
		b.callOut()
		return
	}
	access := b.element(w, b.viewIndex(u, key))
	if access.Op, access.Clobbers = ir.Store, elementClass.Set(); w.element <= Float64 {
		access.Args[2] = b.widened(value)
	} else if access.Args[2] = b.exactInt(value); w.element != Int64 {
		limits := &elements[w.element]
		if fits, known := b.ir.Decide(ir.NotAbove, access.Args[2], b.ir.Int(limits.max)); !known || !fits {
			b.guard(check{cond: ir.NotAbove, x: b.plus(access.Args[2], -limits.min), y: b.ir.Int(limits.max - limits.min)})
		}
	}
	b.ir.Emit(access)
	b.next()
}

func (b *translator) viewLength(u operand) {
	if b.site.metas.count != 1 || b.site.metas.list[0].table() != viewClass.metatable(b.L) {
		b.callOperator(eventLen, u, u, thenStore, b.fail)
		return
	}
	needs := b.guard(check{cond: ir.Eq, x: b.loadPointer(u.needs, metaClass, u.p, userdataClassAt), y: b.pointer(erase(&viewClass.class))})
	count := b.loadAfter(needs, ir.Word, windowClass, b.loadPointer(needs, windowClass, u.p, userdataViewAt), viewReadableAt)
	b.guard(check{cond: ir.Ne, x: count, y: b.ir.Int(0)})
	b.give(b.integer(count))
}
