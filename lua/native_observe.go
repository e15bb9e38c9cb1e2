package lua

// Observing an instruction changes nothing that a script could see, and raises no error.

import (
	"math"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/flow"
)

// observe notes what the instruction in progress is about to meet, and returns as [State.trap] does.
func (L *State) observe(f *frame, pc int) bytecode.Op {
	p := f.closure.proto
	in := &p.Code[pc]
	if p.tier == nil || p.tier.refusal != "" {
		return in.Op
	}
	s := &p.tier.sites[pc]
	before := s.facts
	if s.startsUnit {
		s.noteRegisters(f)
	}
	if flow.TakesAll(in) {
		s.counts.add(L.top - L.register(p.Code[pc-1].A))
	}
	L.noteOperands(s, f, in)
	if s.reached = true; s.facts != before {
		s.version++
	}
	if in.Op == bytecode.ForInCall {
		p.tier.sites[pc+1].reached = true // the instruction loop may do both at once
	}
	if in.Op >= bytecode.Call && in.Op <= bytecode.TailCall || in.Op == bytecode.ForInCall && !s.isBuiltInIteration(f, in) {
		return L.observeCall(s, in)
	}
	return in.Op
}

func (s *site) isBuiltInIteration(f *frame, in *bytecode.Instruction) bool {
	return f.base.at(in.A).identical(&Next) || f.base.at(in.A).identical(&NextIndex)
}

// observeCall calls a host function itself, to see whether that needs a frame.
func (L *State) observeCall(s *site, in *bytecode.Instruction) bytecode.Op {
	f := L.frame
	callee, count := f.base.at(f.pc.A), int(f.pc.B)-1
	if !f.base.at(in.A).is(kindHost) || s.saw(sawFrame) || L.g.interrupted.Load() {
		return in.Op
	}
	if in.Op == bytecode.ForInCall {
		copyValues(callee.run(3), f.base.at(in.A).run(3))
	} else if count < 0 {
		if count = L.top - L.slotOf(callee) - 1; count > maxFramelessArgs {
			return in.Op
		}
	}
	L.frameless = int32(count) + 1
	h := callee.host()
	result := h.call(L, callee.plus(1).run(uint16(count)))
	if L.frameless == 0 && !h.isIntrinsic() {
		s.events |= sawFrame
		s.version++
	}
	L.finishHostCall(result)
	return bytecode.Trap
}

func (s *site) noteRegisters(f *frame) {
	if s.registers == nil {
		types := make([]typeSet, f.closure.proto.FrameSize)
		s.registers = &types
	}
	p := f.closure.proto
	for r := range p.tier.graph.Kept[p.index(f.pc)].All() {
		if types := (*s.registers)[r] | typeOf(*f.base.plus(r)); types != (*s.registers)[r] {
			(*s.registers)[r] = types
			s.version++
		}
	}
}

func (s *site) noteTypes(values ...Value) {
	for i, v := range values {
		s.operands[min(i, len(s.operands)-1)] |= typeOf(v)
		s.noteLight(v)
	}
}

func (L *State) noteOperands(s *site, f *frame, in *bytecode.Instruction) {
	base, k := f.base, f.closure.constants
	switch op := in.Op; op {
	case bytecode.GetUpvalue:
		s.operands[0] |= typeOf(*s.noteUpvalue(f, in.B))
	case bytecode.SetUpvalue:
		s.noteStore(*s.noteUpvalue(f, in.B), *base.at(in.A))
	case bytecode.GetUpField:
		L.noteGet(s, *s.noteUpvalue(f, in.B), *k.at(in.C), true)
	case bytecode.GetField, bytecode.Self:
		L.noteGet(s, *base.at(in.B), *k.at(in.C), true)
	case bytecode.GetIndex:
		L.noteGet(s, *base.at(in.B), *base.at(in.C), false)
	case bytecode.GetInt:
		L.noteGet(s, *base.at(in.B), Int(int64(in.C)), false)
	case bytecode.SetUpField:
		L.noteSet(s, *s.noteUpvalue(f, in.A), *k.at(in.B), *base.at(in.C), true)
	case bytecode.SetField:
		L.noteSet(s, *base.at(in.A), *k.at(in.B), *base.at(in.C), true)
	case bytecode.SetIndex:
		L.noteSet(s, *base.at(in.A), *base.at(in.B), *base.at(in.C), false)
	case bytecode.SetIndexK:
		L.noteSet(s, *base.at(in.A), *base.at(in.B), *k.at(in.C), false)
	case bytecode.SetInt:
		L.noteSet(s, *base.at(in.A), Int(int64(in.B)), *base.at(in.C), false)
	case bytecode.Neg, bytecode.BNot:
		L.noteOperator(s, *base.at(in.B), *base.at(in.B), operatorOf(op).Event())
	case bytecode.Len:
		L.noteOperator(s, *base.at(in.B), *base.at(in.B), eventLen)
		s.noteView(*base.at(in.B), Int(1))
		s.noteLength(*base.at(in.B))
	case bytecode.Concat:
		for at := in.B; at <= in.C; at += slotSize {
			s.noteTypes(*base.at(at))
		}
	case bytecode.Eq:
		if s.noteTypes(*base.at(in.A), *base.at(in.B)); base.at(in.A).n == base.at(in.B).n && base.at(in.A).p != base.at(in.B).p {
			s.events |= sawSlowCase
			L.noteOperator(s, *base.at(in.A), *base.at(in.B), eventEq)
			s.noteMeta(L.metatable(*base.at(in.B)), eventEq)
		}
	case bytecode.EqK, bytecode.LtK, bytecode.LeK, bytecode.GtK, bytecode.GeK:
		s.noteTypes(*base.at(in.A), *k.at(in.B))
	case bytecode.Lt:
		L.noteOperator(s, *base.at(in.A), *base.at(in.B), eventLt)
	case bytecode.Le:
		L.noteOperator(s, *base.at(in.A), *base.at(in.B), eventLe)
	case bytecode.Call, bytecode.TailCall:
		count := int(in.B)
		if count == 0 {
			count = L.top - L.register(in.A)
		}
		L.noteCall(s, *base.at(in.A), L.stack[L.register(in.A)+1:][:max(0, min(count-1, 8))])
	case bytecode.Return, bytecode.Return0, bytecode.Return1:
		if s.depth = max(s.depth, uint8(min(max(f.want, 0), maxStaticValues))); f.want == wantAll {
			s.events |= sawWantAll
		} else if f.want == thenStore {
			s.events |= sawSlowCase | sawHandlerCall
		} else if f.want < wantAll {
			s.events |= sawSlowCase
		}
	case bytecode.Vararg:
		s.counts.add(len(L.extraArgs(f)))
	case bytecode.ForPrep, bytecode.ForLoop:
		s.noteTypes(base.at(in.A).run(3)...)
		if step, _ := base.at(in.A).plus(2).AsNumber(); step < 0 {
			s.events |= sawSlowCase
		}
	case bytecode.ForInPrep:
		s.noteTypes(*base.at(in.A), *base.at(in.A).plus(2), *base.at(in.A).plus(3))
	case bytecode.ForInCall:
		L.noteIteration(s, base.at(in.A).run(4))
	default:
		if op >= bytecode.Add && op < bytecode.AddK {
			L.noteOperator(s, *base.at(in.B), *base.at(in.C), operatorOf(op).Event())
		} else if op >= bytecode.AddK && op <= bytecode.ShrK {
			L.noteOperator(s, *base.at(in.B), *k.at(in.C), operatorOf(op).Event())
		}
	}
}

func operatorOf(op bytecode.Op) Operator {
	if op >= bytecode.Neg {
		return OpNeg + Operator(op-bytecode.Neg)
	}
	return Operator((op - bytecode.Add) % (bytecode.AddK - bytecode.Add))
}

func (s *site) noteUpvalue(f *frame, index uint16) *Value {
	up, closures := *f.closure.upvalue(index), &f.closure.proto.tier.closure
	before := [...]uint8{closures.added, s.upvalues.added}
	closures.add(f.closure.value())
	s.upvalues.add(sampleOf(up))
	for _, list := range [...]*samples{closures, &s.upvalues} {
		if list.count > 1 {
			list.giveUp()
		}
	}
	if before != [...]uint8{closures.added, s.upvalues.added} {
		s.version++
	}
	return up.value
}

func (s *site) noteStore(old, value Value) {
	if s.operands[2] |= typeOf(value); old.p != value.p || !value.IsNumber() {
		s.events |= sawRetyping
	}
}

// note looks a key up without metamethods.
func (a *access) note(t *Table, key Value, constant bool) (value Value) {
	if t.meta == nil {
		a.events |= sawBare
	} else {
		a.events |= sawMeta
	}
	if key.IsString() && !key.isShortString() {
		a.events |= sawLongKey
	}
	if key = normalizeKey(key); key.IsFloat() {
		a.events |= sawFraction
	}
	if key.IsInt() && key.n-1 < uint64(t.arraySize) {
		a.events, value = a.events|sawItem, *t.array.plus(int(key.n - 1))
		if t.arraySize >= longList && value.is(kindTable) && !a.saw(sawLongList) {
			a.events, a.position = a.events|sawLongList, uint32(value.table().sizeInOnePiece())
		}
	} else if n, _ := t.find(key); n != nil {
		if constant {
			n.key = key // as the instruction is about to do
		} else if n.key.p != key.p {
			a.events |= sawTwin
		}
		if !a.saw(sawNode) && constant {
			a.mask, a.position = t.mask, t.indexOf(n)
		} else if !constant || a.mask != t.mask || a.position != t.indexOf(n) {
			a.events |= sawMoved
		}
		a.events, value = a.events|sawNode, n.value
	} else {
		if a.events |= sawNoNode; t.nodes != &noNodes {
			a.events |= sawHashPart
		}
		if key.IsString() && t.filter&filterBit(key.n) != 0 {
			a.events |= sawProbe
		}
	}
	if !key.IsInt() || key.n > uint64(t.arraySize) {
		a.events |= sawKeyButZero
	}
	a.found |= typeOf(value)
	return value
}

// noteMeta looks a metamethod up.
func (a *access) noteMeta(meta *Table, name Value) Value {
	if meta == nil {
		a.events |= sawBare
		return Nil
	}
	a.events |= sawMeta
	a.metas.add(meta.Value())
	handler := meta.field(name)
	if !handler.IsNil() {
		a.events |= sawHandler
	} else if meta.filter&filterBit(name.n) != 0 {
		a.events |= sawMetaProbe
	}
	return handler
}

// noteView reports whether object[key] is an access to a view.
func (s *site) noteView(object, key Value) bool {
	if !object.is(kindUserdata) || object.userdata().view == nil || !key.IsNumber() {
		return false
	}
	v := object.userdata().view
	element, stride := uint32(v.element)+1, uint32(min(v.stride, math.MaxUint32))
	switch {
	case s.mask == 0:
		s.mask, s.position = element, stride
	case s.mask == element && s.position != stride:
		s.events |= sawManyViews
	}
	if index, _ := key.AsExactInt(); uint64(index-1) >= v.count {
		s.events |= sawOutside
	}
	return true
}

func (L *State) noteGet(s *site, object, key Value, constant bool) {
	s.noteTypes(object, key)
	if s.noteView(object, key) {
		return
	}
	value := Nil
	if object.is(kindTable) {
		value = s.note(object.table(), key, constant)
	} else if object.is(kindUserdata) {
		s.classes.add(Value{p: erase(object.userdata().class), n: kindLight})
	}
	if value.IsNil() {
		var handler Value
		if value, handler = s.noteChain(s.noteMeta(L.metatable(object), eventIndex), key); value.IsNil() && handler.IsFunction() {
			s.events |= sawHandlerCall
			L.noteTarget(s, handler)
			return
		}
	}
	if s.result |= typeOf(value); constant && typeOf(value).meets(objectTypes) {
		if s.targets.add(value); s.targets.count > 1 && s.protos.count == 0 && !value.IsFunction() {
			s.targets.giveUp() // an object is of use only if it is always the same
		}
	}
}

// noteChain follows __index through tables. It returns the value, or else the handler at which it stopped.
func (s *site) noteChain(handler, key Value) (value, last Value) {
	for depth := uint8(1); handler.is(kindTable) && value.IsNil() && depth <= maxIndexDepth; depth++ {
		value, s.depth = handler.table().Get(key), max(s.depth, depth)
		handler = handler.table().meta.field(eventIndex)
	}
	return value, handler
}

func (L *State) noteSet(s *site, object, key, value Value, constant bool) {
	s.noteTypes(object, key, value)
	if s.noteView(object, key) {
		return
	}
	old := Nil
	if object.is(kindTable) {
		old = s.note(object.table(), key, constant)
	}
	if s.noteStore(old, value); old.IsNil() {
		L.noteTarget(s, s.noteMeta(L.metatable(object), eventNewIndex))
	}
}

func (L *State) noteOperator(s *site, a, b, name Value) {
	s.noteTypes(a, b)
	if a.IsNumber() {
		a = b
	}
	if !a.IsNumber() && (!a.IsString() || name.n != eventLen.n) {
		L.noteTarget(s, s.noteMeta(L.metatable(a), name))
	}
}

// noteTarget notes a function that the instruction calls. The compiler may want to inline it.
func (L *State) noteTarget(s *site, callee Value) {
	if !callee.IsFunction() {
		return
	}
	if s.targets.add(callee); callee.is(kindClosure) {
		if s.protos.add(sampleOf(callee.closure().proto)); s.protos.isComplete() && callee.closure().proto.tier == nil {
			L.g.startWatching(callee.closure().proto)
		}
	}
}

func (L *State) noteCall(s *site, callee Value, args Args) {
	s.noteTypes(callee)
	for i, arg := range args {
		s.operands[min(i+1, 2)] |= typeOf(arg)
		s.noteLight(arg)
	}
	if callee.is(kindTable) || callee.is(kindUserdata) {
		callee = s.noteMeta(callee.ownMetatable(), eventCall)
	}
	if L.noteTarget(s, callee); callee.is(kindClosure) {
		s.depth = max(s.depth, uint8(min(callee.closure().proto.Params, maxStaticValues)))
		if callee.closure().proto.IsVararg {
			s.events |= sawVararg
		}
	}
	if callee.is(kindHost) && callee.host().isIntrinsic() && callee.host().standard.note != nil {
		callee.host().standard.note(L, s, args)
	}
}

func (L *State) noteIteration(s *site, r []Value) {
	if r[0].identical(&Next) || r[0].identical(&NextIndex) {
		s.noteTypes(r[0])
		s.targets.add(r[0])
	} else {
		L.noteCall(s, r[0], r[1:3])
	}
	t, isTable := r[1].AsTable()
	switch {
	case r[0].identical(&Next) && isTable && r[3].IsInt():
		key, value, _ := t.entryAt(r[3].n)
		s.result, s.found = s.result|typeOf(key)&^nilType, s.found|typeOf(value)&^nilType
	case r[0].identical(&NextIndex) && isTable && r[2].IsInt():
		if key := Int(int64(r[2].n + 1)); s.note(t, key, false).IsNil() {
			if value, handler := s.noteChain(s.noteMeta(t.meta, eventIndex), key); !value.IsNil() || !handler.IsNil() {
				s.events |= sawSlowCase
			}
		}
	case r[0].identical(&Next) || r[0].identical(&NextIndex):
		s.events |= sawSlowCase
	}
}
