package lua

// Calls that are not inlined, and returns. The caller's code makes the frame and jumps to the
// callee's unit, which jumps back through a cell. Where either has no code, the interpreter does it.

import (
	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

// prepareCall guards that the closure in the call's slot has machine code, and room above the address
// home. It returns that code, the values to lay out from home on, and how far up they have the function.
func (b *translator) prepareCall(c call, p *proto, home ir.Ref) (entry ir.Ref, values []operand, shift int) {
	callee := b.get(c.slot)
	params := int(b.site.depth)
	var frameBytes ir.Ref
	if p != nil {
		params, frameBytes = p.Params, b.ir.Int(int64(p.frameBytes))
		entry = b.load(ir.Word, threadClass, b.object(&p.header), protoEntryAt)
	} else {
		prototype := b.loadPointer(callee.needs, fixedClass, callee.p, closureProtoAt)
		frameBytes, entry = b.load(ir.Word, fixedClass, prototype, protoBytesAt), b.load(ir.Word, threadClass, prototype, protoEntryAt)
		// As unsigned, a vararg function has more than any.
		b.guard(check{cond: ir.NotAbove, x: b.load(ir.Uint32, fixedClass, prototype, protoParamsAt), y: b.ir.Int(int64(max(params, c.args)))})
	}
	for i := range 1 + c.args {
		b.real(b.slot(c.slot + i).operand)
	}
	values, shift = b.layOut(b.getAll(c.slot, 1+c.args), params, p != nil && p.IsVararg)
	b.require(check{cond: ir.Ne, x: entry, y: b.ir.Int(0)}, interpret)
	end := b.ir.Compute(ir.Add, b.plus(home, int64(shift+1)*slotSize), frameBytes)
	if p == nil || len(values) > shift+1+p.FrameSize {
		end = b.plus(end, int64(len(values))*slotSize)
	}
	b.require(check{cond: ir.NotAbove, x: end, y: b.load(ir.Word, threadClass, b.thread(), threadLimitAt)}, interpret)
	return entry, values, shift
}

// layOut arranges a function and its arguments as [State.enterLua] does.
func (b *translator) layOut(values []operand, params int, isVararg bool) (_ []operand, shift int) {
	for len(values) <= params {
		values = append(values, b.constant(Nil))
	}
	if isVararg {
		shift, values = len(values), append(values, values[:1+params]...)
		for i := range params {
			values[1+i] = b.constant(Nil)
		}
	}
	return values, shift
}

// A frame's pointers need no shading. The stack and the function's slot lead to all that they do.

func (b *translator) pushFrame(c call, p *proto) {
	if !b.needsFrame() {
		return
	}
	b.comeBack(b.pc)
	b.flush(0, c.slot)
	own := b.frame.proto
	entry, values, shift := b.prepareCall(c, p, b.stackAddress(c.slot))
	next := b.load(ir.Word, threadClass, b.ownFrame(), frameNextAt)
	b.require(check{cond: ir.Ne, x: next, y: b.ir.Int(0)}, interpret)
	b.writeFrom(c.slot, values)
	base := b.stackAddress(c.slot + shift + 1)
	b.storeFrame(b.ownFrame(), framePCAt, b.pointer(erase(&own.code[b.pc+1])))
	b.storeFrame(next, frameBaseAt, base)
	b.storeFrame(next, frameClosureAt, values[0].p)
	b.storeFrame(next, frameInfoAt, b.ir.Int(callInfo{want: c.want, flags: flagCompiled, shift: int32(shift)}.bits()))
	b.storeFrame(next, frameReturnAt, b.pointer(erase(&own.tier.cells[b.pc+1])))
	b.storeFrame(b.thread(), threadFrameAt, next)
	b.transfer(entry, base)
}

func (b *translator) storeFrame(base ir.Ref, offset int64, value ir.Ref) {
	b.storeClobbering(0, ir.Word, resultClass, base, offset, value)
}

func (b *translator) transfer(address, base ir.Ref) {
	b.ir.Emit(ir.Inst{Op: ir.Transfer, Args: [4]ir.Ref{address, base}})
	b.end()
}

// replaceFrame does a tail call from the unit's own frame.
func (b *translator) replaceFrame(c call, p *proto) {
	if b.frame == b.root {
		b.comeBack(b.pc)
	}
	b.closeFrom(b.frame.base)
	entry, values, shift := b.prepareCall(c, p, b.ownHome())
	b.writeHome(values)
	frame, base := b.ownFrame(), b.plus(b.ownHome(), int64(shift+1)*slotSize)
	flags := b.ir.Compute(ir.Or, b.load(ir.Uint8, threadClass, frame, frameFlagsAt), b.ir.Int(int64(flagTail)))
	b.storeFrame(frame, frameClosureAt, values[0].p)
	b.store(ir.Uint8, resultClass, frame, frameFlagsAt, flags)
	if base != ir.BaseRef {
		b.storeFrame(frame, frameBaseAt, base)
		b.store(ir.Int32, resultClass, frame, frameShiftAt, b.ir.Int(int64(shift)))
	}
	b.transfer(entry, base)
}

// ownHome returns the address of the slot in which the unit's own function was called.
func (b *translator) ownHome() ir.Ref {
	if !b.root.proto.IsVararg {
		return b.stackAddress(0)
	}
	return b.ir.Compute(ir.Sub, b.stackAddress(0), b.shift(ir.Shl, b.ownShift(), log2(slotSize)))
}

// writeHome and writeFrom write values where there is room, after the last guard of a path.

func (b *translator) writeHome(values []operand) {
	if !b.root.proto.IsVararg {
		b.writeFrom(0, values)
		return
	}
	for i, v := range values {
		b.shade(b.ownHome(), int64(i)*slotSize, 1)
		b.storeOver(placeIn(stackClass, b.ownHome(), int64(i)*slotSize, 0), v)
	}
}

func (b *translator) writeFrom(first int, values []operand) {
	for i, v := range values {
		if s := b.slot(first + i); s.dirty || s.operand != v {
			b.set(first+i, v)
		}
	}
	b.write(first, first+len(values))
}

func (b *translator) returnValues(first, count int) {
	a := b.frame
	if a.returned != nil {
		results := b.getAll(first, count)
		b.forgetFrom(a.home)
		for i, v := range results {
			b.set(a.home+i, v)
		}
		b.top = a.home + count
		*a.returned = append(*a.returned, b.detach())
		return
	}
	if b.code().Op == bytecode.Return {
		b.closeFrom(a.base)
	}
	// No one can see the other registers any more.
	results := make([]operand, count)
	for i := range results {
		b.useReal(first+i, anyType)
	}
	for slot := a.base; slot < len(b.slots); slot++ {
		if slot < first || slot >= first+count {
			b.slots[slot].forget()
		}
	}
	toInterpreter := func(ir.Ref) {
		b.flush(first, first+count)
		b.leave(interpret)
	}
	toMachineCode := func(needs ir.Ref) {
		copy(results, b.getAll(first, count))
		for len(results) < int(b.site.depth) {
			results = append(results, b.constant(Nil))
		}
		b.popFrame(results, count, needs)
	}
	flags := b.load(ir.Uint32, threadClass, b.ownFrame(), frameInfoAt)
	isCompiled := check{cond: ir.Overlaps, x: flags, y: b.ir.Int(callInfo{flags: flagCompiled}.bits())}
	switch b.exitID = 0; {
	case count > maxStaticValues:
		toInterpreter(0)
	case b.site.saw(sawSlowCase): // Go has called it, or the interpreter as a metamethod
		b.choose(isCompiled, true, true, toMachineCode, toInterpreter)
	default:
		toMachineCode(b.require(isCompiled, interpret))
	}
}

// popFrame returns count results to machine code. Any others are nil, for a caller that wants more.
func (b *translator) popFrame(results []operand, count int, needs ir.Ref) {
	frame, zero := b.ownFrame(), b.ir.Int(0)
	address := b.load(ir.Word, threadClass, b.loadAfter(needs, ir.Word, threadClass, frame, frameReturnAt), 0)
	b.require(check{cond: ir.Ne, x: address, y: zero}, interpret)
	b.needRoom(len(results))
	want, caller := b.load(ir.Int16, threadClass, frame, frameInfoAt), b.load(ir.Word, threadClass, frame, framePrevAt)
	base := b.load(ir.Word, threadClass, caller, frameBaseAt)
	goBack := func() {
		b.storeFrame(b.thread(), threadFrameAt, caller)
		b.transfer(address, base)
	}
	toSlots := func() {
		if most := int64(len(results)); !b.site.saw(sawWantAll) {
			b.require(check{cond: ir.NotAbove, x: want, y: b.ir.Int(most)}, guardFails)
		} else {
			b.require(check{cond: ir.NotAbove, x: b.plus(want, -wantAll), y: b.ir.Int(most - wantAll)}, guardFails)
			// A caller that wants a number of results does not look at the top.
			b.storeFrame(b.thread(), threadTopAt, b.plus(b.slotNumber(b.ownHome()), int64(count)))
		}
		b.writeHome(results)
		goBack()
	}
	if !b.site.saw(sawHandlerCall) {
		toSlots()
		return
	}
	b.branch(check{cond: ir.Eq, x: want, y: b.ir.Int(thenStore)}, func() {
		target := b.ir.Compute(ir.Add, base, b.load(ir.Uint16, threadClass, b.load(ir.Word, threadClass, caller, framePCAt), operandAAt))
		b.shade(target, 0, 1)
		b.storeOver(placeIn(stackClass, target, 0, 0), append(results, b.constant(Nil))[0])
		goBack()
	}, toSlots)
}
