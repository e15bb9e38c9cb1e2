package lua

// Calls. A Lua function is inlined, and a host function is a helper, unless it needs a frame.

import (
	"math"
	"slices"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

const (
	maxInlineDepth = 8
	maxInlineCode  = 250
)

// call is a function in a slot, with its arguments after it.
type call struct {
	slot, args int
	want       int16
	// isMetamethod says that the instruction is not a call, and keepsRest that no function is run at all.
	isTail, isMetamethod, keepsRest bool
}

// deliver ends the instruction that made a call. It has had its effects, so nothing here may fail.
func (b *translator) deliver(c call, results []operand) {
	first := b.constant(Nil)
	if len(results) > 0 {
		first = results[0]
	}
	if !c.keepsRest {
		b.forgetFrom(c.slot)
	}
	switch c.want {
	case thenStore:
		b.give(first)
		return
	case thenBranch:
		b.branch(b.isFalsy(first), func() { b.conclude(false) }, func() { b.conclude(true) })
		return
	case wantAll:
		b.top, c.want = c.slot+len(results), int16(len(results))
	}
	for i := range int(c.want) {
		if i < len(results) {
			b.set(c.slot+i, results[i])
		} else {
			b.set(c.slot+i, b.constant(Nil))
		}
	}
	b.next()
}

func (b *translator) callMetamethod(handler operand, want int16, args ...operand) {
	c := call{slot: max(b.frame.end, b.top), args: len(args), want: want, isMetamethod: true}
	b.set(c.slot, handler)
	for i, arg := range args {
		b.set(c.slot+1+i, arg)
	}
	b.call(c)
}

func (b *translator) call(c call) {
	callee := b.get(c.slot)
	if known, constant := b.known(callee); constant && known.IsFunction() {
		b.callKnown(c, known)
		return
	}
	seen := b.site.operands[0]
	if c.isMetamethod {
		seen = closureType | hostType
	} else if only := seen & callee.types; only == tableType || only == userdataType {
		b.callObject(c, b.narrow(callee, only))
		return
	}
	// Few enough functions are told apart by their addresses, or else by their prototypes.
	targets := b.site.targets.all()
	if !b.site.targets.isComplete() || b.site.targets.added > b.site.protos.added+b.site.hostTargets() || !b.mayPeek() {
		targets = slices.DeleteFunc(slices.Clone(targets), func(v Value) bool { return !v.is(kindHost) || !v.host().isIntrinsic() })
	}
	targets = slices.DeleteFunc(slices.Clone(targets), func(v Value) bool { return !v.IsFunction() || b.iterates(v) })
	b.callAmong(c, targets, len(targets) == 0 || len(targets) < int(b.site.targets.added) && b.code().Op != bytecode.ForInCall, seen)
}

func (b *translator) iterates(fn Value) bool {
	return b.code().Op == bytecode.ForInCall && (fn.p == Next.p || fn.p == NextIndex.p)
}

func (s *site) hostTargets() (count uint8) {
	for _, v := range s.targets.all() {
		if v.is(kindHost) {
			count++
		}
	}
	return count
}

func (b *translator) callAmong(c call, targets []Value, others bool, seen typeSet) {
	callee := b.get(c.slot)
	if len(targets) > 0 {
		b.choose(b.isFunction(callee, targets[0]), true, len(targets) > 1 || others, func(ir.Ref) {
			b.replace(callee, b.constant(targets[0]))
			b.callKnown(c, targets[0])
		}, func(ir.Ref) { b.callAmong(c, targets[1:], others, seen) })
		return
	}
	b.chooseType(callee, closureType, seen, func(operand) {
		if b.site.protos.isComplete() && !b.site.generic {
			b.callByProto(c, b.site.protos.all())
		} else {
			b.callLua(c, nil)
		}
	}, func(callee operand) {
		if b.narrow(callee, hostType).types == hostType && seen.meets(hostType) {
			b.callHost(c, nil)
		} else {
			b.fail()
		}
	})
}

func (b *translator) callByProto(c call, protos []Value) {
	callee, p := b.get(c.slot), restore[proto](protos[0].p)
	same := check{cond: ir.Eq, x: b.loadPointer(callee.needs, fixedClass, callee.p, closureProtoAt), y: b.object(&p.header)}
	b.choose(same, true, len(protos) > 1, func(needs ir.Ref) {
		checked := callee
		checked.needs = needs // for the number of its upvalues
		b.replace(callee, checked)
		b.callLua(c, p)
	}, func(ir.Ref) { b.callByProto(c, protos[1:]) })
}

func (b *translator) callKnown(c call, fn Value) {
	if fn.is(kindClosure) {
		b.callLua(c, fn.closure().proto)
	} else if h := fn.host(); !h.isIntrinsic() || c.isMetamethod || !h.standard.build(b, c) {
		b.callHost(c, h)
	}
}

// callObject follows a __call.
func (b *translator) callObject(c call, object operand) {
	b.withHandler(object, eventCall, &b.site.access, func(handler operand) {
		fn, constant := b.known(handler)
		values := append([]operand{handler}, b.getAll(c.slot, 1+c.args)...)
		switch {
		case constant && fn.is(kindHost) && b.code().Op == bytecode.Call && (c.want == 0 || c.want == 1):
			b.callMetamethod(handler, c.want*thenStore, values[1:]...)
		case !constant || !fn.is(kindClosure) || !b.inline(c, fn.closure().proto, values, false):
			b.callOut()
		}
	})
}

// callLua calls the closure in the slot, whose prototype may be known.
func (b *translator) callLua(c call, p *proto) {
	switch {
	case p != nil && b.inline(c, p, nil, false):
	case c.want == thenBranch || c.args > maxStaticValues || p == nil && b.site.saw(sawVararg):
		b.callOut()
	case !c.isTail:
		b.pushFrame(c, p)
	case b.frame.parent == nil:
		b.replaceFrame(c, p)
	default:
		b.callOut()
	}
}

func (b *translator) mayInline(c call, p *proto) bool {
	a := b.frame
	return p.tier != nil && p.tier.refusal == "" && p.tier.sites[0].reached && !b.needFrames[p] && len(p.Code) <= maxInlineCode &&
		len(a.inlined) < maxInlineDepth && !slices.Contains(a.inlined, p) && len(b.ir.Insts) < inlineBudget &&
		c.args <= maxStaticValues && (!c.isTail || a.parent != nil || !b.root.proto.IsVararg)
}

// inline builds a call in place, and reports whether it could. The function and its
// arguments are values, or else those in the slots. If it is protected, pcall is in the slot.
func (b *translator) inline(c call, p *proto, values []operand, protected bool) bool {
	if !b.mayInline(c, p) {
		return false
	}
	caller, callPC := b.frame, b.pc
	before, mark, site, origin, fallback := b.fork(b.path, b.ir.Current), b.ir.Mark(), b.site, b.ir.Origin, b.fallback
	if values == nil {
		values = b.getAll(c.slot, 1+c.args)
	}
	var returned []*path
	a := b.newActivation(p, caller, c.slot, 0)
	a.callPC, a.want, a.returned = callPC, c.want, &returned
	if protected {
		b.set(c.slot, b.get(c.slot))
		b.set(c.slot+1, b.constant(Nil))
		a.home, a.protected = c.slot+2, true
	} else if c.isTail {
		b.closeFrom(caller.base)
		a.parent, a.callPC, a.home, a.want, a.protected, a.isTail = caller.parent, caller.callPC, caller.home, caller.want, caller.protected, true
		if caller.returned == nil {
			a.returned = nil
		}
	}
	a.identity = mix(mix(caller.identity, uint64(callPC)+1), uint64(addressWord(erase(p))))
	a.inlined = append(slices.Clip(caller.inlined), p)
	b.object(&p.header)
	b.forgetShared()
	b.beginInlined(a, values)
	b.fallback = nil
	b.translate(a)
	b.site, b.ir.Origin, b.fallback = site, origin, fallback

	if b.cannotInline {
		b.cannotInline, b.needFrames[p] = false, true
		b.ir.Rewind(mark)
		b.resume(before)
		return false
	}
	if a.isTail && caller.returned != nil {
		*caller.returned = append(*caller.returned, returned...)
		return true
	}
	for _, done := range returned {
		b.resume(done)
		results := b.getAll(a.home, b.top-a.home)
		if protected {
			results = slices.Insert(results, 0, b.constant(True))
		}
		b.frame, b.pc, b.top = caller, callPC, 0
		b.deliver(c, results)
	}
	return true
}

func (b *translator) beginInlined(a *activation, values []operand) {
	values, shift := b.layOut(values, a.proto.Params, a.proto.IsVararg)
	b.forgetFrom(a.home)
	for i, v := range values[:shift+1+a.proto.Params] {
		b.set(a.home+i, v)
	}
	a.base = a.home + shift + 1
	a.end, b.frame, b.pc, b.top = a.base+a.proto.FrameSize, a, 0, 0
	b.forgetDead()
	a.arriving[0] = []*path{b.detach()}
}

// callHost calls the host function in the slot, which may be known.
func (b *translator) callHost(c call, h *hostFunction) {
	made := &hostCall{results: int(c.want)}
	switch consumer := b.pc + 1; {
	case b.site.saw(sawFrame) || h != nil && h.standard != nil && h.standard.needsFrame || (c.slot+c.args)*slotSize > math.MaxUint16:
		b.callWithFrame(c)
		return
	case c.want < wantAll:
		made.results = 1
	case c.want == wantAll:
		seen := &b.frame.proto.tier.sites[consumer]
		if made.results = seen.counts.least(); seen.counts.size() != 1 {
			b.callWithFrame(c)
			return
		}
	}
	made.A, made.B, made.C = uint16((c.slot-1)*slotSize), uint16(c.args+1), uint16(c.want+1)
	first, clobbers, self := c.slot, everyHeap, operand{}
	if h != nil && h.method != nil && c.args > 0 {
		self = b.use(c.slot+1, b.site.operands[1])
	}
	if h != nil && len(h.captured) == 0 {
		made.function, first = h, c.slot+1
	}
	if h != nil && h.standard != nil && h.standard.changesNothing {
		clobbers = stackClass.Set()
	}
	end := c.slot + max(1+c.args, made.results)
	b.flush(first, c.slot+1+c.args)
	b.needRoom(end)
	b.storeFrame(b.ownFrame(), framePCAt, b.pointer(erase(&made.Instruction)))
	made.isMethod = self.types == userdataType
	// An interrupt is served before the call, or a profiler would blame the function for what came before it.
	b.ir.Emit(ir.Inst{Op: ir.Helper, Exit: b.exit(exit{call: made, outcome: interrupted}), Clobbers: clobbers | upvalueClassesIf(b.isShared(c.slot))})

	// The function may have written any slot from its own on.
	b.slots, b.exitID = b.slots[:min(c.slot, len(b.slots))], 0
	results := make([]operand, made.results)
	for i := range results {
		results[i] = b.loadValue(placeIn(stackClass, ir.BaseRef, int64(c.slot+i-1)*slotSize, 0), anyType)
	}
	b.deliver(c, results)
}

// callWithFrame calls a host function on a settled thread.
func (b *translator) callWithFrame(c call) {
	if c.isMetamethod {
		b.stepOutside(interpret)
	} else if b.needsFrame() {
		b.flush(0, len(b.slots))
		b.comeBack(b.pc)
		b.top, b.exitID = 0, 0
		b.ir.Emit(ir.Inst{Op: ir.Leave, Exit: b.exit(exit{outcome: callHost, args: uint16(c.args)})})
		b.end()
	}
}

func upvalueClassesIf(shared bool) ir.Classes {
	if shared {
		return upvalueClass.Set() | (upvalueClass + 1).Set()
	}
	return 0
}
