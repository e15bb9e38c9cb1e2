package lua

import "github.com/luagfx/luagfx/lua/internal/bytecode"

// closure is a Lua function. Its upvalues follow it in the same allocation.
type closure struct {
	header
	proto     *proto
	constants *Value
}

type closureWith[A any] struct {
	closure
	upvalues A
}

// upvalue is a captured variable: a stack slot while it is open, then its own.
type upvalue struct {
	header
	slot   int32
	value  *Value
	closed Value
}

const upvalueSize = 32

func (p *proto) closureSize() int { return 24 + len(p.Upvalues)*pointerSize }

// newClosure returns a closure whose upvalues the caller must fill in.
func (L *State) newClosure(p *proto) *closure {
	L.g.charge(p.closureSize())
	if p.closures < 2 {
		L.g.closureMade(p)
	}
	var c *closure
	switch count := len(p.Upvalues); {
	case count <= 1:
		c = &new(closureWith[[1]*upvalue]).closure
	case count <= 3:
		c = &new(closureWith[[3]*upvalue]).closure
	case count <= 7:
		c = &new(closureWith[[7]*upvalue]).closure
	case count <= 29:
		c = &new(closureWith[[29]*upvalue]).closure
	default:
		c = &new(closureWith[[bytecode.MaxUpvalues]*upvalue]).closure
	}
	c.proto, c.constants = p, &p.constants[0]
	return c
}

// instantiate does the Closure instruction.
func (L *State) instantiate() {
	f := L.frame
	*f.base.at(f.pc.A) = L.enclose(f, f.closure.proto.children[f.pc.Wide()]).value()
	L.safePoint(f.pc.A)
}

// enclose makes a closure of a function that lies directly inside that of a frame.
func (L *State) enclose(f *frame, p *proto) *closure {
	c := L.newClosure(p)
	base := L.slotOf(f.base)
	for i, source := range p.Upvalues {
		if source.InRegister {
			*c.upvalue(uint16(i)) = L.capture(base + int(source.Index))
		} else {
			*c.upvalue(uint16(i)) = *f.closure.upvalue(uint16(source.Index))
		}
	}
	return c
}

// capture returns the open upvalue of a slot, making it if need be.
func (L *State) capture(slot int) *upvalue {
	at := len(L.open)
	for ; at > 0 && int(L.open[at-1].slot) >= slot; at-- {
		if up := L.open[at-1]; int(up.slot) == slot {
			return up
		}
	}
	L.g.debt += upvalueSize
	up := &upvalue{slot: int32(slot), value: &L.stack[slot]}
	L.open = append(L.open, up)
	for i := len(L.open) - 1; i > at; i-- {
		L.open[i], L.open[i-1] = L.open[i-1], up
	}
	return up
}

// closeUpvalues moves the captured variables from a slot up off the stack.
func (L *State) closeUpvalues(from int) {
	for last := len(L.open) - 1; last >= 0 && int(L.open[last].slot) >= from; last-- {
		up := L.open[last]
		up.closed = *up.value
		up.value = &up.closed
		L.g.barrier(&up.header, up.closed)
		L.open[last] = nil
		L.open = L.open[:last]
	}
}
