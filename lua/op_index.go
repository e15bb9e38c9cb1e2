package lua

import "math"

// maxIndexChain bounds a chain of __index or __newindex tables.
const maxIndexChain = 2000

// lookUp follows __index through tables. It returns the value, or else a handler to
// call with that object. operand is a pointer so that an error can name its variable.
func (L *State) lookUp(operand *Value, key Value) (valueOrObject, handler Value) {
	object := *operand
	for range maxIndexChain {
		if object.is(kindTable) {
			t := object.table()
			if value := t.Get(key); !value.IsNil() {
				return value, Nil
			}
			if handler = t.meta.field(eventIndex); handler.IsNil() {
				return Nil, Nil
			}
		} else {
			if object.is(kindUserdata) && key.IsInt() {
				if value, ok := object.userdata().getElement(int64(key.n)); ok {
					return value, Nil
				}
			}
			if spec := L.lightSpec(object); spec != nil {
				return L.served(spec.Index(L, object, key)), Nil
			}
			if handler = L.metamethod(object, eventIndex); handler.IsNil() {
				L.indexError(operand, object)
			}
		}
		if handler.IsFunction() {
			return object, handler
		}
		object, operand = handler, nil
	}
	L.runtimeError("'__index' chain too long; possible loop")
	return Nil, Nil
}

// store follows __newindex through tables. It returns a handler to call with the
// object, or nil if the value has been stored.
func (L *State) store(operand *Value, key, value Value) (object, handler Value) {
	object = *operand
	for range maxIndexChain {
		if object.is(kindTable) {
			t := object.table()
			if handler = t.meta.field(eventNewIndex); handler.IsNil() || !t.Get(key).IsNil() {
				t.Set(L, key, value)
				return Nil, Nil
			}
		} else {
			if object.is(kindUserdata) && key.IsInt() && object.userdata().setElement(int64(key.n), value) {
				return Nil, Nil
			}
			if L.lightSpec(object) != nil {
				L.runtimeError("attempt to change a %s value, which never changes", object.TypeName())
			}
			if handler = L.metamethod(object, eventNewIndex); handler.IsNil() {
				L.indexError(operand, object)
			}
		}
		if handler.IsFunction() {
			return object, handler
		}
		object, operand = handler, nil
	}
	L.runtimeError("'__newindex' chain too long; possible loop")
	return Nil, Nil
}

func (L *State) indexError(operand *Value, object Value) {
	note := ""
	if operand != nil {
		note = L.describeOperand(operand)
	}
	L.runtimeError("attempt to index a %s value%s", object.TypeName(), note)
}

// Index returns object[key], with metamethods.
func (L *State) Index(object, key Value) Value {
	value, handler := L.lookUp(&object, key)
	if handler.IsNil() {
		return value
	}
	return L.Invoke(handler, value, key)
}

// SetIndex does object[key] = value, with metamethods.
func (L *State) SetIndex(object, key, value Value) {
	if object, handler := L.store(&object, key, value); !handler.IsNil() {
		L.Invoke(handler, object, key, value)
	}
}

func (L *State) getIndex(operand *Value, key Value) step {
	value, handler := L.lookUp(operand, key)
	if !handler.IsNil() {
		return L.callMetamethod(thenStore, handler, value, key)
	}
	f := L.frame
	*f.base.at(f.pc.A) = value
	return step{}
}

func (L *State) setIndex(operand *Value, key, value Value) step {
	if object, handler := L.store(operand, key, value); !handler.IsNil() {
		return L.callMetamethod(0, handler, object, key, value)
	}
	return step{}
}

// learn finds a constant key's node, and arranges that the instruction in progress
// goes straight there next time: it remembers how far the node lies from the key's
// first, and the node takes the constant's pointer in place of an equal string's.
func (L *State) learn(t *Table, key Value) *node {
	n := t.findField(key)
	if n == nil || n.value.IsNil() {
		return nil
	}
	if n.key.p != key.p { // never so in a class's methods, which states share
		n.key = key
	}
	if distance := (t.indexOf(n) - uint32(key.n)) & t.mask; distance <= math.MaxUint8 {
		L.frame.pc.D = uint8(distance)
	}
	return n
}

// getField is getIndex for a constant key.
func (L *State) getField(operand *Value, key Value) step {
	t, _ := operand.AsTable()
	if t == nil {
		if spec := L.lightSpec(*operand); spec != nil {
			*L.frame.base.at(L.frame.pc.A) = L.served(spec.Index(L, *operand, key))
			return step{}
		}
		handler := L.metamethod(*operand, eventIndex)
		if t, _ = handler.AsTable(); operand.is(kindUserdata) && handler.p == operand.userdata().class.indexer {
			if value, ok := operand.userdata().loadField(L, key); ok {
				*L.frame.base.at(L.frame.pc.A) = value
				return step{}
			}
			t = operand.userdata().methodTable()
		}
	}
	for depth := 0; t != nil && depth < 2*maxInlineInheritance; depth++ {
		if n := L.learn(t, key); n != nil {
			*L.frame.base.at(L.frame.pc.A) = n.value
			return step{}
		}
		handler := t.meta.field(eventIndex)
		if handler.IsNil() && operand.is(kindTable) {
			*L.frame.base.at(L.frame.pc.A) = Nil
			return step{}
		}
		if handler.is(kindClosure) {
			return L.callMetamethod(thenStore, handler, t.Value(), key)
		}
		t, _ = handler.AsTable()
	}
	return L.getIndex(operand, key)
}

// setField is setIndex for a constant key.
func (L *State) setField(operand *Value, key, value Value) step {
	if operand.is(kindTable) {
		t := operand.table()
		if n := L.learn(t, key); n != nil && !t.isReadOnly() {
			n.value = value
			L.g.barrier(&t.header, value)
			return step{}
		}
		if handler := t.meta.field(eventNewIndex); handler.is(kindClosure) {
			return L.callMetamethod(0, handler, *operand, key, value)
		}
	} else if operand.is(kindUserdata) && operand.userdata().storeField(key, value) {
		return step{}
	}
	return L.setIndex(operand, key, value)
}

// pendingMethod stands in a call's function slot, between the Self instruction and
// the call, for a __namecall that must be given this name after its arguments.
var pendingMethod = NewLightClass[Value]("method name", slotSize)

// getMethod does the Self instructions.
func (L *State) getMethod(name Value, constant bool) step {
	f := L.frame
	operand, callee := f.base.at(f.pc.B), f.base.at(f.pc.A)
	*callee.plus(1) = *operand
	handler := Nil
	if operand.is(kindUserdata) {
		handler = operand.userdata().meta.field(eventNamecall)
	}
	switch {
	case handler.IsNil() && constant:
		return L.getField(operand, name)
	case handler.IsNil():
		return L.getIndex(operand, name)
	case !constant:
		held := name
		*callee = pendingMethod.New(&held, 0)
		return step{}
	case handler.p == operand.userdata().class.namecall:
		if n := L.learn(operand.userdata().methodTable(), name); n != nil {
			*callee = n.value
			return step{}
		}
	}
	*callee = pendingMethod.New(f.closure.constants.at(f.pc.C), 0)
	return step{}
}

// measure returns an operand's length, or else the __len that gives it.
func (L *State) measure(operand *Value) (length, handler Value) {
	switch v := *operand; {
	case v.is(kindTable):
		if handler = v.table().meta.field(eventLen); handler.IsNil() {
			return Int(v.table().Len()), Nil
		}
	case v.IsString():
		return Int(int64(v.length())), Nil
	case L.lightSpec(v) != nil:
		return L.served(L.lightSpec(v).Len(v)), Nil
	default:
		if handler = L.metamethod(v, eventLen); handler.IsNil() {
			L.typeError(operand, "get length of")
		}
	}
	return Nil, handler
}

func (L *State) length(operand *Value) step {
	length, handler := L.measure(operand)
	if !handler.IsNil() {
		return L.callMetamethod(thenStore, handler, *operand, *operand)
	}
	f := L.frame
	*f.base.at(f.pc.A) = length
	return step{}
}

// Len returns #v, with metamethods. The result must be an integer.
func (L *State) Len(v Value) int64 {
	length, handler := L.measure(&v)
	if !handler.IsNil() {
		length = L.Invoke(handler, v, v)
	}
	n, ok := length.ToInt()
	if !ok {
		L.Errorf("object length is not an integer")
	}
	return n
}
