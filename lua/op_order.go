package lua

import "github.com/luagfx/luagfx/lua/internal/bytecode"

// PlainOrder stands in for a function that only compares its two parameters, or a field of
// each, as most that are given to table.sort do. A call from Go costs several times as much
// as such a comparison. The zero PlainOrder decides nothing.
type PlainOrder struct {
	sides [2]orderSide
	known bool
}

// orderSide is a parameter, indexed by key unless that is nil.
type orderSide struct {
	second bool
	key    Value
}

// PlainOrderOf recognizes "return a < b", "return a.depth > b.depth", "return a[1] < b[1]" and the like.
func PlainOrderOf(fn Value) PlainOrder {
	if !fn.is(kindClosure) || fn.closure().proto.directParams != 2 {
		return PlainOrder{}
	}
	p := fn.closure().proto
	held, code := [4]orderSide{1: {second: true}}, p.Code
	loaded := uint16(2) // registers so far
	for ; int(loaded) < len(held) && code[0].A == loaded*slotSize && code[0].B <= slotSize; loaded, code = loaded+1, code[1:] {
		held[loaded].second = code[0].B == slotSize
		switch code[0].Op {
		case bytecode.GetField:
			held[loaded].key = p.constants[code[0].C/slotSize]
		case bytecode.GetInt:
			held[loaded].key = Int(int64(code[0].C))
		default:
			return PlainOrder{}
		}
	}
	less := code[0]
	if less.Op != bytecode.Lt || less.D != 1 || less.C != 2 || max(less.A, less.B) >= loaded*slotSize || !p.returnsCondition(code[1:]) {
		return PlainOrder{}
	}
	return PlainOrder{[2]orderSide{held[less.A/slotSize], held[less.B/slotSize]}, true}
}

// returnsCondition reports whether code returns false, and true if its first instruction is skipped.
func (p *proto) returnsCondition(code []bytecode.Instruction) bool {
	return len(code) >= 3 && code[0].Op == bytecode.LoadFalseSkip &&
		code[1].Op == bytecode.LoadK && code[1].A == code[0].A && RawEqual(p.constants[code[1].Wide()/slotSize], True) &&
		code[2].Op == bytecode.Return1 && code[2].A == code[0].A
}

// Compare returns what the function would. It is not ok, and the function must be called,
// wherever a metamethod, an error or a hook could take part.
func (o *PlainOrder) Compare(L *State, a, b Value) (holds, ok bool) {
	if !o.known || L.hook != nil || L.g.interrupted.Load() {
		return false, false
	}
	return rawOrder(o.sides[0].of(a, b), o.sides[1].of(a, b), false)
}

// of returns nil, which has no order, where more than a raw read is needed.
func (s *orderSide) of(a, b Value) Value {
	if s.second {
		a = b
	}
	switch {
	case s.key.IsNil():
		return a
	case a.is(kindTable):
		return a.table().Get(s.key)
	}
	return Nil
}
