package lua

import "fmt"

func (v Value) isText() bool { return v.IsNumber() || v.n&kindMask == kindString }

// concat joins the Concat instruction's operands up to the slot last. It works from
// the right, a run of strings and numbers at a time.
func (L *State) concat(last int) step {
	f := L.frame
	first := L.register(f.pc.B)
	for last > first {
		a, b := &L.stack[last-1], &L.stack[last]
		if !a.isText() || !b.isText() {
			handler := L.binaryMetamethod(*a, *b, eventConcat)
			if handler.IsNil() {
				if a.isText() {
					a = b
				}
				L.typeError(a, "concatenate")
			}
			if L.enterAtOnce(b.plus(1), thenConcat, handler, L.stack[last-1:last+1]) {
				return step{}
			}
			L.top = last + 1
			return L.callAtTop(thenConcat, handler, *a, *b)
		}
		start := last - 1
		for start > first && L.stack[start-1].isText() {
			start--
		}
		L.stack[start] = L.join(L.stack[start : last+1])
		last = start
	}
	*f.base.at(f.pc.A) = L.stack[first]
	L.safePoint(max(f.pc.A, f.pc.B))
	return step{}
}

// join concatenates strings and numbers.
func (L *State) join(pieces []Value) Value {
	var scratch [sharedStringSize]byte
	text := scratch[:0]
	for i, piece := range pieces {
		switch room := len(scratch) - len(text); {
		case !piece.IsNumber() && piece.length() < room:
			text = append(text, piece.text()...)
		case piece.IsNumber() && MaxNumberText < room:
			text = piece.appendNumber(text)
		default:
			return L.joinLong(text, pieces[i:])
		}
	}
	return L.NewString(string(text))
}

// ToString is Lua's tostring, with __tostring and __name.
func (L *State) ToString(v Value) string {
	if handler := L.metamethod(v, eventToString); !handler.IsNil() {
		text, ok := L.Invoke(handler, v).ToString()
		if !ok {
			L.Errorf("'__tostring' must return a string")
		}
		return text
	}
	if spec := L.lightSpec(v); spec != nil {
		return spec.ToString(L, v)
	}
	if v.is(kindTable) || v.is(kindUserdata) {
		return fmt.Sprintf("%s: %#x", v.TypeName(), v.Address())
	}
	return v.String()
}
