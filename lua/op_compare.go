package lua

import "github.com/luagfx/luagfx/lua/internal/number"

// rawOrder compares two numbers or two strings.
func rawOrder(a, b Value, orEqual bool) (holds, ok bool) {
	x, y := int64(a.n), int64(b.n)
	switch {
	case a.IsInt() && b.IsInt():
		return x < y || orEqual && x == y, true
	case a.IsFloat() && b.IsFloat():
		return a.float() < b.float() || orEqual && a.float() == b.float(), true
	case a.IsInt() && b.IsFloat():
		return number.IntLessFloat(x, b.float()) || orEqual && number.IntLessEqualFloat(x, b.float()), true
	case a.IsFloat() && b.IsInt():
		return number.FloatLessInt(a.float(), y) || orEqual && number.FloatLessEqualInt(a.float(), y), true
	case a.IsString() && b.IsString():
		return a.text() < b.text() || orEqual && a.text() == b.text(), true
	}
	return false, false
}

func (L *State) orderHandler(a, b Value, orEqual bool) Value {
	event := eventLt
	if orEqual {
		event = eventLe
	}
	handler := L.binaryMetamethod(a, b, event)
	if handler.IsNil() {
		L.orderError(a, b)
	}
	return handler
}

func (L *State) order(a, b Value, orEqual bool) step {
	if holds, ok := rawOrder(a, b, orEqual); ok {
		L.frame.branch(holds)
		return step{}
	}
	return L.callMetamethod(thenBranch, L.orderHandler(a, b, orEqual), a, b)
}

// Less returns a < b, with metamethods.
func (L *State) Less(a, b Value) bool {
	if holds, ok := rawOrder(a, b, false); ok {
		return holds
	}
	return L.Invoke(L.orderHandler(a, b, false), a, b).Truthy()
}

// equalityHandler returns the __eq that decides a == b, or nil if none does.
func (L *State) equalityHandler(a, b Value) Value {
	if a.p != b.p && (a.is(kindTable) && b.is(kindTable) || a.is(kindUserdata) && b.is(kindUserdata)) {
		return L.binaryMetamethod(a, b, eventEq)
	}
	return Nil
}

func (L *State) equal(a, b Value) step {
	if handler := L.equalityHandler(a, b); !handler.IsNil() {
		return L.callMetamethod(thenBranch, handler, a, b)
	}
	L.frame.branch(L.lightEqual(a, b))
	return step{}
}

// Equal returns a == b, with metamethods.
func (L *State) Equal(a, b Value) bool {
	if handler := L.equalityHandler(a, b); !handler.IsNil() {
		return L.Invoke(handler, a, b).Truthy()
	}
	return L.lightEqual(a, b)
}
