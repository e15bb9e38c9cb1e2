package lua

// measure returns an operand's length, or else the __len that gives it.
func (L *State) measure(operand *Value) (length, handler Value) {
	switch v := *operand; {
	case v.is(kindTable):
		if handler = v.table().meta.field(eventLen); handler.IsNil() {
			return Int(v.table().Len()), Nil
		}
	case v.IsString():
		return Int(int64(v.length())), Nil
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
