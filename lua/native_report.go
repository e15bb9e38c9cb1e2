package lua

// What the compiler tells of its work.

import (
	"fmt"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

// Compiled describes machine code that has just been made.
type Compiled struct {
	// Name tells the function and, for a loop, the line.
	Name string
	// IR is the intermediate form, with the lines of source that it came from.
	IR string
	// Code is valid until the handler returns.
	Code []byte
}

// OnCompile makes the state tell handler of all machine code that it makes. It must not use the state.
func (L *State) OnCompile(handler func(Compiled)) { L.g.onCompile = handler }

func (g *global) report(u *unit, built *ir.Func) {
	if g.onCompile == nil {
		return
	}
	where := func(p *proto, pc int) string { return fmt.Sprintf("%s:%d", bytecode.ChunkID(p.Source), p.line(pc)) }
	name := "function at " + where(u.proto, -1)
	if u.start != 0 {
		name = "loop at " + where(u.proto, u.start)
	}
	listing := built.Listing(func(i int32) string {
		o := &u.origins[i]
		return where(o.proto, o.pc) + " " + o.proto.Code[o.pc].Op.Format().Name
	})
	g.onCompile(Compiled{Name: name, IR: listing, Code: u.code.Instructions()})
}

// WhyInterpreted tells why machine code leaves the line in progress, or a part of it, to the
// interpreter. It returns "" if it does not, and for a host function.
func (f Frame) WhyInterpreted() string {
	if f.closure == nil {
		return ""
	}
	p := f.closure.proto
	switch t := p.tier; {
	case f.thread.g.compileMode == CompileOff:
		return "the compiler is off"
	case t != nil && t.refusal != "":
		return t.refusal
	case t == nil || !t.sites[max(0, p.index(f.pc))].built:
		return "it had not run often enough yet"
	}
	for pc := range p.Code {
		switch s, name := &p.tier.sites[pc], p.Code[pc].Op.Format().Name; {
		case p.line(pc) != f.Line():
		case s.generic:
			return "what its " + name + " meets keeps changing"
		case s.slow:
			return "its " + name + " has no fast case for what it meets"
		}
	}
	return ""
}
