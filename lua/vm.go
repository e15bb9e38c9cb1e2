package lua

// The instruction loop holds only the common case of each instruction, and ends it
// with continue. Anything else falls out of the switch to [State.general].
//
// Hazards:
//   - Any call out of the loop may raise an error, move the stack or change the
//     running frame. So pc is saved in the frame before it, and pc, base and k are
//     loaded again after it. That also keeps them from being live across a call,
//     which would make Go spill them on every instruction.
//   - Go inlines only the tiniest functions here. A helper that is not inlined is
//     a call, with the same cost; a test watches for that.
//   - Go may turn a chain of && or || with inlined calls into a stored boolean, so
//     some conditions are nested where one would do.
//   - A store into a table or an upvalue that the tracer guards needs a barrier, and
//     so is not a common case.
//
// The D of a loop's jump, and of the spare instruction before a function, counts how often it
// is passed. When it wraps, the function is hot.

import "github.com/luagfx/luagfx/lua/internal/bytecode"

// execute runs Lua frames until the thread's top frame is not one: it has
// returned to Go, or another thread has taken over.
func (L *State) execute() {
	var (
		pc         *bytecode.Instruction
		base, k    *Value
		t          *Table // operands of the shared tails after the switch
		key, value *Value
		holds      bool
		result     Value
	)
reload:
	if f := L.frame; f.closure != nil {
		pc, base, k = f.pc, f.base, f.closure.constants
	} else {
		return
	}
	pc = advance(pc, 1)
	op := pc.Op
dispatch: // written so that the step at the end of the loop falls straight into the switch
	for ; ; pc, op = advance(pc, 1), advance(pc, 1).Op {
		switch op {
		case bytecode.Move:
			*base.at(pc.A) = *base.at(pc.B)
			continue
		case bytecode.LoadK:
			*base.at(pc.A) = *k.atWide(wide(pc))
			continue
		case bytecode.LoadNil:
			for i := range int(pc.B) {
				*base.at(pc.A).plus(i) = Value{}
			}
			continue
		case bytecode.LoadFalseSkip:
			*base.at(pc.A) = Value{n: kindBool}
			pc = advance(pc, 1)
			continue
		case bytecode.GetUpvalue:
			*base.at(pc.A) = *(*L.frame.closure.upvalue(pc.B)).value
			continue
		case bytecode.SetUpvalue:
			if up, from := *L.frame.closure.upvalue(pc.B), base.at(pc.A); !L.g.guards(&up.header) || up.value.p == from.p && up.state < readOnlyBit {
				*up.value = *from
				continue
			}

		case bytecode.GetUpField:
			if value = (*L.frame.closure.upvalue(pc.B)).value; value.is(kindTable) {
				t = value.table()
				goto getField
			}
			goto getMember
		case bytecode.GetField:
			if value = base.at(pc.B); value.is(kindTable) {
				t, key = value.table(), k.at(pc.C)
				if n := t.node(uint32(key.n) + uint32(pc.D)); n.key.identical(key) && n.value.p != nil {
					*base.at(pc.A) = n.value
					continue
				}
				goto getField
			}
			goto getMember
		case bytecode.Self:
			object, callee := *base.at(pc.B), base.at(pc.A)
			if object.IsNumber() {
				break
			}
			if object.n == kindUserdata {
				u := object.userdata()
				if u.meta == nil {
					break
				}
				n := u.meta.node(uint32(eventNamecall.n))
				if n.value.p != u.class.namecall || n.key.n != eventNamecall.n {
					break
				}
				key = k.at(pc.C)
				if n = u.class.methods.node(uint32(key.n) + uint32(pc.D)); n.key.p != key.p {
					break
				}
				method, call := n.value, advance(pc, 1)
				if call.Op == bytecode.Call && call.B == 2 {
					if !L.g.interrupted.Load() {
						// With no arguments to prepare, the call follows at once, and all is checked.
						*callee, *callee.plus(1), L.frame.pc, L.frameless = method, object, call, 2
						result = method.host().method(L, u.data, callee.plus(1).run(1))
						goto returned
					}
				}
				*callee, *callee.plus(1) = method, object
				continue
			}
			*callee.plus(1) = object
			if object.n == kindTable {
				t = object.table()
				goto getField
			}
			if meta := L.g.typeMetas[TypeString]; meta != nil && object.n&kindMask == kindString {
				if n := meta.node(uint32(eventIndex.n)); n.key.identical(&eventIndex) && n.value.is(kindTable) {
					t = n.value.table()
					goto getField
				}
			}
		case bytecode.GetIndex:
			object, index := base.at(pc.B), base.at(pc.C)
			if object.is(kindTable) {
				if t = object.table(); index.IsInt() && index.n-1 < uint64(t.arraySize) {
					if value = t.array.plus(int(index.n - 1)); !value.IsNil() || t.meta == nil {
						*base.at(pc.A) = *value
						continue
					}
					break
				}
				L.frame.pc = pc
				found := t.Get(*index)
				f := L.frame
				pc, base, k = f.pc, f.base, f.closure.constants
				if !found.IsNil() || base.at(pc.B).table().meta == nil {
					*base.at(pc.A) = found
					continue
				}
			} else if object.is(kindUserdata) && index.IsInt() {
				L.frame.pc = pc
				element, ok := object.userdata().getElement(int64(index.n))
				f := L.frame
				pc, base, k = f.pc, f.base, f.closure.constants
				if ok {
					*base.at(pc.A) = element
					continue
				}
			}
		case bytecode.GetInt:
			if object := base.at(pc.B); object.is(kindTable) {
				if t = object.table(); uint32(pc.C)-1 < t.arraySize {
					if value = t.array.plus(int(pc.C) - 1); !value.IsNil() || t.meta == nil {
						*base.at(pc.A) = *value
						continue
					}
				} else if t.meta == nil && t.mask == 0 {
					*base.at(pc.A) = Value{}
					continue
				}
			}

		case bytecode.SetUpField:
			if object := (*L.frame.closure.upvalue(pc.A)).value; object.is(kindTable) {
				t = object.table()
				goto setField
			}
		case bytecode.SetField:
			if object := base.at(pc.A); object.is(kindTable) {
				t = object.table()
				goto setField
			}
		case bytecode.SetIndex:
			value = base.at(pc.C)
			goto setIndex
		case bytecode.SetIndexK:
			value = k.at(pc.C)
			goto setIndex
		case bytecode.SetInt:
			if object := base.at(pc.A); object.is(kindTable) {
				if t = object.table(); uint32(pc.B)-1 < t.arraySize {
					to, from := t.array.plus(int(pc.B)-1), base.at(pc.C)
					if (t.meta == nil || !to.IsNil()) && !L.g.guards(&t.header) {
						*to = *from
						continue
					}
				}
			}
		case bytecode.NewTable:
			L.frame.pc = pc
			L.construct()
			goto reload
		case bytecode.SetList:
			object, count := base.at(pc.A), int(pc.D)
			if !object.is(kindTable) {
				break
			}
			if count == 0 {
				count = L.top - L.slotOf(object) - 1
			}
			if t = object.table(); wide(pc) == 0 && count == int(t.arraySize) && !L.g.guards(&t.header) {
				for i := range count {
					*t.array.plus(i) = *object.plus(i + 1)
				}
				continue
			}

		case bytecode.Add:
			x, y := base.at(pc.B), base.at(pc.C)
			if x.IsInt() && y.IsInt() {
				base.at(pc.A).setInt(x.n + y.n)
				continue
			}
			if x.IsFloat() && y.IsFloat() {
				base.at(pc.A).setFloat(*x.asFloat() + *y.asFloat())
				continue
			}
			if x.IsNumber() && y.IsNumber() {
				base.at(pc.A).setFloat(x.widened() + y.widened())
				continue
			}
		case bytecode.Sub:
			x, y := base.at(pc.B), base.at(pc.C)
			if x.IsInt() && y.IsInt() {
				base.at(pc.A).setInt(x.n - y.n)
				continue
			}
			if x.IsFloat() && y.IsFloat() {
				base.at(pc.A).setFloat(*x.asFloat() - *y.asFloat())
				continue
			}
			if x.IsNumber() && y.IsNumber() {
				base.at(pc.A).setFloat(x.widened() - y.widened())
				continue
			}
		case bytecode.Mul:
			x, y := base.at(pc.B), base.at(pc.C)
			if x.IsInt() && y.IsInt() {
				base.at(pc.A).setInt(x.n * y.n)
				continue
			}
			if x.IsFloat() && y.IsFloat() {
				base.at(pc.A).setFloat(*x.asFloat() * *y.asFloat())
				continue
			}
			if x.IsNumber() && y.IsNumber() {
				base.at(pc.A).setFloat(x.widened() * y.widened())
				continue
			}
		case bytecode.Div:
			x, y := base.at(pc.B), base.at(pc.C)
			if x.IsFloat() && y.IsFloat() {
				base.at(pc.A).setFloat(*x.asFloat() / *y.asFloat())
				continue
			}
			if x.IsNumber() && y.IsNumber() {
				base.at(pc.A).setFloat(x.widened() / y.widened())
				continue
			}
		case bytecode.Mod:
			if x, y := base.at(pc.B), base.at(pc.C); x.IsInt() && y.IsInt() && int64(x.n) >= 0 && int64(y.n) > 0 {
				base.at(pc.A).setInt(x.n % y.n)
				continue
			}
		case bytecode.IDiv:
			if x, y := base.at(pc.B), base.at(pc.C); x.IsInt() && y.IsInt() && int64(x.n) >= 0 && int64(y.n) > 0 {
				base.at(pc.A).setInt(x.n / y.n)
				continue
			}
		case bytecode.BAnd:
			if x, y := base.at(pc.B), base.at(pc.C); x.IsInt() && y.IsInt() {
				base.at(pc.A).setInt(x.n & y.n)
				continue
			}
		case bytecode.BOr:
			if x, y := base.at(pc.B), base.at(pc.C); x.IsInt() && y.IsInt() {
				base.at(pc.A).setInt(x.n | y.n)
				continue
			}
		case bytecode.BXor:
			if x, y := base.at(pc.B), base.at(pc.C); x.IsInt() && y.IsInt() {
				base.at(pc.A).setInt(x.n ^ y.n)
				continue
			}
		case bytecode.Shl:
			if x, y := base.at(pc.B), base.at(pc.C); x.IsInt() && y.IsInt() && y.n < 64 {
				base.at(pc.A).setInt(x.n << y.n)
				continue
			}
		case bytecode.Shr:
			if x, y := base.at(pc.B), base.at(pc.C); x.IsInt() && y.IsInt() && y.n < 64 {
				base.at(pc.A).setInt(x.n >> y.n)
				continue
			}

		case bytecode.AddK:
			x, y := base.at(pc.B), k.at(pc.C)
			if x.IsInt() && y.IsInt() {
				base.at(pc.A).setInt(x.n + y.n)
				continue
			}
			if x.IsFloat() && y.IsFloat() {
				base.at(pc.A).setFloat(*x.asFloat() + *y.asFloat())
				continue
			}
			if x.IsNumber() && y.IsNumber() {
				base.at(pc.A).setFloat(x.widened() + y.widened())
				continue
			}
		case bytecode.SubK:
			x, y := base.at(pc.B), k.at(pc.C)
			if x.IsInt() && y.IsInt() {
				base.at(pc.A).setInt(x.n - y.n)
				continue
			}
			if x.IsFloat() && y.IsFloat() {
				base.at(pc.A).setFloat(*x.asFloat() - *y.asFloat())
				continue
			}
			if x.IsNumber() && y.IsNumber() {
				base.at(pc.A).setFloat(x.widened() - y.widened())
				continue
			}
		case bytecode.MulK:
			x, y := base.at(pc.B), k.at(pc.C)
			if x.IsInt() && y.IsInt() {
				base.at(pc.A).setInt(x.n * y.n)
				continue
			}
			if x.IsFloat() && y.IsFloat() {
				base.at(pc.A).setFloat(*x.asFloat() * *y.asFloat())
				continue
			}
			if x.IsNumber() && y.IsNumber() {
				base.at(pc.A).setFloat(x.widened() * y.widened())
				continue
			}
		case bytecode.DivK:
			x, y := base.at(pc.B), k.at(pc.C)
			if x.IsFloat() && y.IsFloat() {
				base.at(pc.A).setFloat(*x.asFloat() / *y.asFloat())
				continue
			}
			if x.IsNumber() && y.IsNumber() {
				base.at(pc.A).setFloat(x.widened() / y.widened())
				continue
			}
		case bytecode.ModK:
			if x, y := base.at(pc.B), k.at(pc.C); x.IsInt() && y.IsInt() && int64(x.n) >= 0 && int64(y.n) > 0 {
				base.at(pc.A).setInt(x.n % y.n)
				continue
			}
		case bytecode.IDivK:
			if x, y := base.at(pc.B), k.at(pc.C); x.IsInt() && y.IsInt() && int64(x.n) >= 0 && int64(y.n) > 0 {
				base.at(pc.A).setInt(x.n / y.n)
				continue
			}
		case bytecode.BAndK:
			if x, y := base.at(pc.B), k.at(pc.C); x.IsInt() && y.IsInt() {
				base.at(pc.A).setInt(x.n & y.n)
				continue
			}
		case bytecode.BOrK:
			if x, y := base.at(pc.B), k.at(pc.C); x.IsInt() && y.IsInt() {
				base.at(pc.A).setInt(x.n | y.n)
				continue
			}
		case bytecode.BXorK:
			if x, y := base.at(pc.B), k.at(pc.C); x.IsInt() && y.IsInt() {
				base.at(pc.A).setInt(x.n ^ y.n)
				continue
			}
		case bytecode.ShlK:
			if x, y := base.at(pc.B), k.at(pc.C); x.IsInt() && y.IsInt() && y.n < 64 {
				base.at(pc.A).setInt(x.n << y.n)
				continue
			}
		case bytecode.ShrK:
			if x, y := base.at(pc.B), k.at(pc.C); x.IsInt() && y.IsInt() && y.n < 64 {
				base.at(pc.A).setInt(x.n >> y.n)
				continue
			}

		case bytecode.Neg:
			x := base.at(pc.B)
			if x.IsFloat() {
				base.at(pc.A).setFloat(-*x.asFloat())
				continue
			}
			if x.IsInt() {
				base.at(pc.A).setInt(-x.n)
				continue
			}
		case bytecode.Len:
			object := base.at(pc.B)
			if object.is(kindTable) && object.table().meta == nil {
				// The last length found, or one more, is nearly always still a border.
				t = object.table()
				n := int(t.border)
				if n < int(t.arraySize) && !t.array.plus(n).IsNil() {
					n++
				}
				if n > 0 && n <= int(t.arraySize) && !t.array.plus(n-1).IsNil() {
					last := t.array.plus(int(t.arraySize) - 1)
					if last.IsNil() && t.array.plus(n).IsNil() || n == int(t.arraySize) && t.mask == 0 {
						t.border = uint32(n)
						base.at(pc.A).setInt(uint64(n))
						continue
					}
				}
			} else if object.IsString() {
				base.at(pc.A).setInt(object.n >> 32)
				continue
			}
		case bytecode.Not:
			if base.at(pc.B).p == nil {
				*base.at(pc.A) = Value{p: &placeholder, n: kindBool}
			} else {
				*base.at(pc.A) = Value{n: kindBool}
			}
			continue

		case bytecode.Jump:
			pc = leap(pc)
			continue
		case bytecode.Loop:
			goto loop
		case bytecode.Test:
			holds = base.at(pc.A).p != nil
			goto branch
		case bytecode.Eq:
			x, y := base.at(pc.A), base.at(pc.B)
			if x.IsFloat() || y.IsFloat() {
				break
			}
			if x.p == y.p || x.n != y.n {
				if holds = x.n == y.n; holds || x.n&kindMask != kindLight && y.n&kindMask != kindLight {
					goto branch
				}
				break // a light class may have its own equality
			}
			if x.is(kindTable) && y.is(kindTable) && x.table().meta == nil && y.table().meta == nil {
				holds = false
				goto branch
			}
		case bytecode.EqK:
			x, y := base.at(pc.A), k.at(pc.B)
			if x.IsFloat() || y.IsFloat() {
				break
			}
			if x.p == y.p || x.n != y.n { // what remains is two strings that may be alike
				holds = x.n == y.n
				goto branch
			}
		case bytecode.Lt:
			x, y := base.at(pc.A), base.at(pc.B)
			if x.IsInt() && y.IsInt() {
				holds = int64(x.n) < int64(y.n)
				goto branch
			}
			if x.IsFloat() && y.IsFloat() {
				holds = *x.asFloat() < *y.asFloat()
				goto branch
			}
		case bytecode.Le:
			x, y := base.at(pc.A), base.at(pc.B)
			if x.IsInt() && y.IsInt() {
				holds = int64(x.n) <= int64(y.n)
				goto branch
			}
			if x.IsFloat() && y.IsFloat() {
				holds = *x.asFloat() <= *y.asFloat()
				goto branch
			}
		case bytecode.LtK:
			x, y := base.at(pc.A), k.at(pc.B)
			if x.IsInt() && y.IsInt() {
				holds = int64(x.n) < int64(y.n)
				goto branch
			}
			if x.IsFloat() && y.IsFloat() {
				holds = *x.asFloat() < *y.asFloat()
				goto branch
			}
			if x.IsFloat() && y.isSmallInt() {
				holds = *x.asFloat() < float64(int64(y.n))
				goto branch
			}
		case bytecode.LeK:
			x, y := base.at(pc.A), k.at(pc.B)
			if x.IsInt() && y.IsInt() {
				holds = int64(x.n) <= int64(y.n)
				goto branch
			}
			if x.IsFloat() && y.IsFloat() {
				holds = *x.asFloat() <= *y.asFloat()
				goto branch
			}
			if x.IsFloat() && y.isSmallInt() {
				holds = *x.asFloat() <= float64(int64(y.n))
				goto branch
			}
		case bytecode.GtK:
			x, y := base.at(pc.A), k.at(pc.B)
			if x.IsInt() && y.IsInt() {
				holds = int64(x.n) > int64(y.n)
				goto branch
			}
			if x.IsFloat() && y.IsFloat() {
				holds = *x.asFloat() > *y.asFloat()
				goto branch
			}
			if x.IsFloat() && y.isSmallInt() {
				holds = *x.asFloat() > float64(int64(y.n))
				goto branch
			}
		case bytecode.GeK:
			x, y := base.at(pc.A), k.at(pc.B)
			if x.IsInt() && y.IsInt() {
				holds = int64(x.n) >= int64(y.n)
				goto branch
			}
			if x.IsFloat() && y.IsFloat() {
				holds = *x.asFloat() >= *y.asFloat()
				goto branch
			}
			if x.IsFloat() && y.isSmallInt() {
				holds = *x.asFloat() >= float64(int64(y.n))
				goto branch
			}

		case bytecode.TailCall:
			if base.at(pc.A).is(kindHost) {
				goto call
			}
			L.frame.pc = pc
			L.tailCall()
			goto reload
		case bytecode.Call:
			goto call
		case bytecode.Return0:
			if f := L.frame; f.want == 0 {
				f = f.prev
				L.frame = f
				pc, base, k = f.pc, f.base, f.closure.constants
				continue
			}
		case bytecode.Return1:
			switch f := L.frame; {
			case f.want >= wantAll && f.want <= 1:
				*base.plus(-1) = *base.at(pc.A)
				if f.want == wantAll {
					L.top = L.slotOf(base)
				}
				f = f.prev
				L.frame = f
				pc, base, k = f.pc, f.base, f.closure.constants
				continue
			case f.want == thenHost && f.prev.role == roleGoCall:
				*base.plus(-1) = *base.at(pc.A)
				L.top, L.frame = L.slotOf(base), f.prev
				return
			case f.want == thenStore:
				L.frame = f.prev
				*f.prev.base.at(f.prev.pc.A) = *base.at(pc.A)
				goto reload
			case f.want == thenBranch:
				if L.frame = f.prev; (base.at(pc.A).p != nil) == (f.prev.pc.D != 0) {
					f.prev.pc = advance(f.prev.pc, int(f.prev.pc.C))
				}
				goto reload
			}
		case bytecode.Return:
			f := L.frame
			if f.want < wantAll || len(L.toClose) != 0 || L.hook != nil ||
				len(L.open) != 0 && L.open[len(L.open)-1].value.location() >= base.location() {
				break
			}
			from, to, count := base.at(pc.A), base.plus(-1-int(f.shift)), int(pc.B)-1
			if count < 0 {
				count = L.top - L.slotOf(from)
			}
			want := int(f.want)
			if want == wantAll {
				want, L.top = count, L.slotOf(to)+count
			}
			for i := range want {
				if i < count {
					*to.plus(i) = *from.plus(i)
				} else {
					*to.plus(i) = Value{}
				}
			}
			f = f.prev
			L.frame = f
			pc, base, k = f.pc, f.base, f.closure.constants
			continue

		case bytecode.ForPrep:
			start := base.at(pc.A)
			if limit, stride := start.plus(1), start.plus(2); start.IsInt() && limit.IsInt() && stride.IsInt() && stride.n == 1 {
				if int64(start.n) > int64(limit.n) {
					pc = leap(pc)
				}
				start.plus(3).setInt(start.n)
				continue
			}
		case bytecode.ForLoop:
			// The tags are checked because the debug library can change these registers.
			index := base.at(pc.A)
			if last := index.plus(1); index.IsInt() && last.IsInt() {
				if index.n == last.n {
					continue
				}
				index.n += index.plus(2).n
				index.plus(3).setInt(index.n)
				if pc.D++; pc.D != 0 {
					if pc = leap(pc); !L.g.interrupted.Load() {
						continue
					}
					goto attend
				}
				pc = leap(pc)
				goto attend
			}
		case bytecode.ForInCall:
			first := base.at(pc.A) // see adapt
			iterator, state, control := first.plus(-4), first.plus(-3), first.plus(-2)
			if iterator.identical(&Next) {
				L.frame.pc = pc
				L.iterate()
				goto reload
			}
			if iterator.identical(&NextIndex) && state.is(kindTable) && control.IsInt() && pc.C <= 3 &&
				control.n < uint64(state.table().arraySize) {
				if value = state.table().array.plus(int(control.n)); !value.IsNil() {
					control.n++
					first.setInt(control.n)
					*first.plus(1) = *value
					pc = advance(pc, 1)
					goto loop
				}
			}
			*first, *first.plus(1), *first.plus(2) = *iterator, *state, *control
			goto call
		case bytecode.ForInLoop:
			first := base.at(pc.A).plus(4)
			if first.IsNil() {
				continue
			}
			*first.plus(-2) = *first
			goto loop

		case bytecode.Trap:
			L.frame.pc = pc
			if op = L.trap(); op == bytecode.Trap {
				goto reload
			}
			f := L.frame
			pc, base, k = f.pc, f.base, f.closure.constants
			goto dispatch
		}

	general:
		L.frame.pc = pc
		L.general()
		goto reload

	branch:
		if holds == (pc.D != 0) {
			pc = advance(pc, int(pc.C))
		}
		continue

	loop:
		if pc.D++; pc.D == 0 {
			pc = leap(pc)
		} else if pc = leap(pc); !L.g.interrupted.Load() {
			continue
		}
	attend:
		L.frame.pc = pc
		L.attend()
		goto reload

	getField: // R[A] = t[S[C]], following __index through tables
		key = k.at(pc.C)
		for range maxInlineInheritance {
			n := t.node(uint32(key.n) + uint32(pc.D))
			if !n.key.identical(key) && t.filter&filterBit(key.n) != 0 {
				// The hint was for a table of another shape, or the key is absent after all.
				probe := uint32(0)
				for n = t.node(uint32(key.n)); n.key.n != key.n && n.key.p != nil && probe < t.mask; probe++ {
					n = t.node(uint32(key.n) + probe + 1)
				}
				if n.key.identical(key) {
					pc.D = uint8(probe)
				} else if n.key.n == key.n || n.key.n == kindBool {
					break // an equal string elsewhere in memory, or false, which ended the probe too soon
				}
			}
			if n.key.identical(key) && !n.value.IsNil() {
				*base.at(pc.A) = n.value
				goto next
			}
			if t.meta == nil {
				*base.at(pc.A) = Value{}
				goto next
			}
			n = t.meta.node(uint32(eventIndex.n))
			if !n.key.identical(&eventIndex) || !n.value.is(kindTable) {
				break
			}
			t = n.value.table()
		}
		goto general

	getMember: // R[A] = the method S[C] of value, if that is of a class
		if value.is(kindUserdata) && value.userdata().meta != nil {
			u := value.userdata()
			if n := u.meta.node(uint32(eventIndex.n)); n.value.p == u.class.indexer && n.key.n == eventIndex.n {
				key = k.at(pc.C)
				if n = u.class.methods.node(uint32(key.n) + uint32(pc.D)); n.key.p == key.p {
					*base.at(pc.A) = n.value
					continue
				}
			}
		}
		goto general

	setField: // t[S[B]] = R[C]
		key, value = k.at(pc.B), base.at(pc.C)
		if n := t.node(uint32(key.n) + uint32(pc.D)); n.key.identical(key) {
			if value.IsNumber() && n.value.p == value.p && t.state < readOnlyBit {
				n.value.n = value.n
				continue
			}
			if (t.meta == nil || !n.value.IsNil()) && !L.g.guards(&t.header) {
				n.value = *value
				continue
			}
			goto general
		}
		if t.filter&filterBit(key.n) == 0 && t.vacancies > 0 && !value.IsNil() && !L.g.guards(&t.header) &&
			(t.meta == nil || t.meta.filter&filterBit(eventNewIndex.n) == 0) && !takesFirstNode(key.n) {
			hash := uint32(key.n)
			for !t.node(hash).key.IsNil() {
				hash++
			}
			*t.node(hash) = node{*key, *value}
			t.filter |= filterBit(key.n)
			t.vacancies--
			continue
		}
		goto general

	setIndex: // R[A][R[B]] = value
		if object, index := base.at(pc.A), base.at(pc.B); object.is(kindTable) {
			if t = object.table(); index.IsInt() && index.n-1 < uint64(t.arraySize) {
				to := t.array.plus(int(index.n - 1))
				if t.meta != nil && to.IsNil() {
					goto general
				}
				if value.IsNumber() && to.p == value.p && t.state < readOnlyBit { // for other values this would be a guess
					to.n = value.n
					continue
				}
				if !L.g.guards(&t.header) {
					*to = *value
					continue
				}
			}
			if t.meta == nil {
				L.frame.pc = pc
				t.Set(L, *index, *value)
				goto reload
			}
		} else if object.is(kindUserdata) && index.IsInt() {
			L.frame.pc = pc
			ok := object.userdata().setElement(int64(index.n), *value)
			f := L.frame
			pc, base, k = f.pc, f.base, f.closure.constants
			if ok {
				continue
			}
		}
		goto general

	call:
		{
			callee, count := base.at(pc.A), int(pc.B)-1
			if count < 0 {
				count = L.top - L.slotOf(callee) - 1
			}
			L.frame.pc = pc
		resolved:
			if callee.is(kindClosure) {
				c, f := callee.closure(), L.frame.next
				if p := c.proto; p.directParams >= 0 && f != nil && callee.plus(1).location()+p.frameBytes <= L.limit {
					for ; count < int(p.directParams); count++ {
						*callee.plus(count + 1) = Value{}
					}
					f.callInfo = callInfo{want: int16(pc.C) - 1}
					pc, base, k = p.entry, callee.plus(1), c.constants
					f.base, f.closure = base, c
					L.frame = f
					if pc.D++; pc.D != 0 {
						if !L.g.interrupted.Load() {
							continue
						}
					}
					goto attend
				}
			}
			if callee.is(kindHost) && count <= maxFramelessArgs {
				if !L.g.interrupted.Load() {
					L.frameless = int32(count) + 1
					h, self := callee.host(), callee.plus(1)
					if h.method != nil && count > 0 {
						if self.is(kindUserdata) && self.userdata().class == h.class {
							result = h.method(L, self.userdata().data, self.run(uint16(count)))
							goto returned
						}
					}
					result = h.call(L, self.run(uint16(count)))
					goto returned
				}
			}
			L.top = L.slotOf(callee) + 1 + count
			if callee.is(kindClosure) || callee.is(kindHost) {
				L.g.drive(step{kind: stepCall, slot: L.slotOf(callee), want: int16(pc.C) - 1})
				goto reload
			}
			L.resolveCallee(L.slotOf(callee))
			pc, base = L.frame.pc, L.frame.base // every way on from here loads k
			callee = base.at(pc.A)
			count = L.top - L.slotOf(callee) - 1
			goto resolved
		}

	returned: // from a frameless host function
		{
			f := L.frame
			if L.frameless == 0 || L.g.debt > 0 {
				L.finishHostCall(result)
				goto reload
			}
			if L.g.interrupted.Load() {
				L.finishHostCall(result)
				goto reload
			}
			count := int(L.returned) - 1
			L.frameless, L.returned = 0, 0
			pc, base, k = f.pc, f.base, f.closure.constants
			callee := base.at(pc.A)
			*callee = result
			if pc.C-1 <= 1 {
				continue
			}
			for i := range count {
				*callee.plus(i) = *callee.plus(i + 1)
			}
			if count < 0 {
				count = 1
			}
			L.top = L.slotOf(callee) + count
			for ; count < int(pc.C)-1; count++ {
				*callee.plus(count) = Value{}
			}
		}
	next:
	}
}

const (
	maxInlineInheritance = 4
	maxFramelessArgs     = 1<<16 - 1
)

// identical is equality for values that are known to be interned, or are objects.
func (v *Value) identical(other *Value) bool { return v.p == other.p && v.n == other.n }

// The setters leave the tag alone when it is right already: a pointer store costs
// a write barrier while Go's collector is marking.

func (v *Value) setInt(bits uint64) {
	v.n = bits
	if v.p != &numberTags[0] {
		v.p = &numberTags[0]
	}
}

// isSmallInt reports whether v is an integer that a float holds exactly.
func (v *Value) isSmallInt() bool { return v.p == &numberTags[0] && v.n+1<<53 <= 1<<54 }
