package lua

import (
	"math"
	"slices"
	"unique"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

// proto is a compiled function as one state runs it.
type proto struct {
	header
	// directParams is the number of parameters, or -1 for a vararg function.
	directParams int32
	frameBytes   uintptr
	entry        *bytecode.Instruction // the first of code
	// code is the state's own copy, since the VM keeps lookup hints in it. It starts
	// with a spare instruction, where a frame stands before its first step.
	code []bytecode.Instruction
	// traps is code with every opcode replaced by Trap, made when a hook needs it.
	traps     []bytecode.Instruction
	constants []Value
	children  []*proto
	interned  []unique.Handle[string]
	nameBytes int // in the names of its variables
	*bytecode.Proto
}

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

func (L *State) link(source *bytecode.Proto) *proto {
	p := &proto{
		Proto: source, directParams: int32(source.Params), frameBytes: uintptr(source.FrameSize) * slotSize,
		code:      slices.Concat([]bytecode.Instruction{{Op: bytecode.Jump}}, source.Code),
		constants: make([]Value, max(1, len(source.Constants))),
	}
	p.entry = &p.code[0]
	if source.IsVararg {
		p.directParams = -1
	}
	for _, local := range source.Locals {
		p.nameBytes += len(local.Name)
	}
	for _, up := range source.Upvalues {
		p.nameBytes += len(up.Name)
	}
	L.g.charge(p.size())
	for i := range p.code {
		shapeAsCall(&p.code[i])
	}
	for i, constant := range source.Constants {
		p.constants[i] = p.linkConstant(L, constant)
	}
	for _, child := range source.Protos {
		p.children = append(p.children, L.link(child))
	}
	return p
}

// shapeAsCall gives the other instructions that call the operands of the Call that
// they amount to, so that one piece of code serves all three.
func shapeAsCall(i *bytecode.Instruction) {
	switch i.Op {
	case bytecode.TailCall:
		i.C = 0
	case bytecode.ForInCall:
		i.A, i.B, i.C = i.A+4*slotSize, 3, i.C+1
	}
}

func (p *proto) linkConstant(L *State, constant bytecode.Constant) Value {
	switch constant.Kind {
	case bytecode.FalseConstant:
		return False
	case bytecode.TrueConstant:
		return True
	case bytecode.IntConstant:
		return Int(int64(constant.Bits))
	case bytecode.FloatConstant:
		return Float(math.Float64frombits(constant.Bits))
	case bytecode.StringConstant:
		handle := unique.Make(constant.String)
		p.interned = append(p.interned, handle)
		return L.NewString(handle.Value())
	}
	return Nil
}

func (p *proto) size() int {
	return 320 + len(p.code)*(2*instructionSize+4) + len(p.constants)*3*slotSize + len(p.Locals)*32 + p.nameBytes
}

// index returns the position in the compiled code of an instruction of code or
// traps. It is -1 before the first step.
func (p *proto) index(pc *bytecode.Instruction) int {
	if offset := instructionsFrom(&p.code[0], pc); offset < uintptr(len(p.code)) {
		return int(offset) - 1
	}
	return int(instructionsFrom(&p.traps[0], pc)) - 1
}

// line returns an instruction's line, or -1 if that was stripped.
func (p *proto) line(index int) int {
	switch {
	case len(p.Lines) == 0:
		return -1
	case index < 0:
		return p.FirstLine
	}
	return int(p.Lines[index])
}

func (p *proto) closureSize() int { return 24 + len(p.Upvalues)*pointerSize }

// newClosure returns a closure whose upvalues the caller must fill in.
func (L *State) newClosure(p *proto) *closure {
	L.g.charge(p.closureSize())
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
	p := f.closure.proto.children[f.pc.Wide()]
	c := L.newClosure(p)
	base := L.slotOf(f.base)
	for i, source := range p.Upvalues {
		if source.InRegister {
			*c.upvalue(uint16(i)) = L.capture(base + int(source.Index))
		} else {
			*c.upvalue(uint16(i)) = *f.closure.upvalue(uint16(source.Index))
		}
	}
	*f.base.at(f.pc.A) = c.value()
	L.safePoint(f.pc.A)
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
