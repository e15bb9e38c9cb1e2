package flow

import "github.com/luagfx/luagfx/lua/internal/bytecode"

// Captures tells which of a function's variables can change while a closure has them.
type Captures struct {
	// Assigned has the upvalues that the function, or one inside it, assigns to.
	Assigned Set
	// Shared has the registers that may be assigned to while they are captured.
	Shared Set
	// Irregular is set if a captured register may be left open for another frame to use as
	// its own. Only crafted bytecode does that, and then nothing here can be relied on.
	Irregular bool
}

// FindCaptures analyses a function, given what it returned for each function directly inside it.
func FindCaptures(p *bytecode.Proto, child func(index int) *Captures) (c Captures) {
	for i := range p.Code {
		if p.Code[i].Op == bytecode.SetUpvalue {
			c.Assigned.Add(int(p.Code[i].B))
		}
	}
	for i, inner := range p.Protos {
		for index := range child(i).Assigned.All() {
			if up := inner.Upvalues[index]; up.InRegister {
				c.Shared.Add(int(up.Index))
			} else {
				c.Assigned.Add(int(up.Index))
			}
		}
	}
	if len(p.Protos) == 0 {
		return c
	}
	settled := walkOpen(p, func(pc int, open Set) {
		_, writes := effects(p, pc)
		switch changed := open.And(writes); p.Code[pc].Op {
		case bytecode.Return0, bytecode.Return1:
			c.Irregular = c.Irregular || !open.IsEmpty()
		case bytecode.Call, bytecode.TailCall, bytecode.Vararg:
			// A call's frame starts at its first register, but a result may go to any.
			c.Irregular = c.Irregular || !changed.IsEmpty() && (p.Code[pc].Op != bytecode.Vararg || p.Code[pc].C == 0)
			c.Shared = c.Shared.Or(changed)
		case bytecode.ForInCall:
			c.Irregular = c.Irregular || !changed.IsEmpty()
		case bytecode.Concat:
			c.Irregular = c.Irregular || !open.From(Register(p.Code[pc].B)).IsEmpty()
			fallthrough
		default:
			c.Shared = c.Shared.Or(changed)
		}
	})
	c.Irregular = c.Irregular || !settled
	return c
}

func captured(inner *bytecode.Proto) (registers Set) {
	for _, up := range inner.Upvalues {
		if up.InRegister {
			registers.Add(int(up.Index))
		}
	}
	return registers
}

// maxPasses keeps an analysis from taking quadratic time on a maze of gotos.
const maxPasses = 64

// walkOpen tells visit which registers may be captured before each instruction. It may do so
// several times, with more each time, and reports whether it got to the end of that.
func walkOpen(p *bytecode.Proto, visit func(pc int, open Set)) bool {
	atTarget := map[int]Set{}
	for range maxPasses {
		again, open := false, Set{}
		for pc := range p.Code {
			open = open.Or(atTarget[pc])
			if open.IsEmpty() && p.Code[pc].Op != bytecode.Closure {
				continue
			}
			visit(pc, open)
			if in := &p.Code[pc]; in.Op == bytecode.Closure {
				open = open.Or(captured(p.Protos[in.Wide()]))
			} else if in.Op == bytecode.Close {
				open = open.And(span(0, Register(in.A)))
			}
			var falling Set
			for next := range Successors(p, pc) {
				if next == pc+1 {
					falling = open
				} else if grown := atTarget[next].Or(open); grown != atTarget[next] {
					atTarget[next], again = grown, again || next <= pc
				}
			}
			open = falling
		}
		if !again {
			return true
		}
	}
	return false
}
