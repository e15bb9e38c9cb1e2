package lua

import (
	"math"
	"slices"
	"unique"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/flow"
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

	tier *tier
	// wraps counts how often its counters have, until it is hot, and closures its closures, up to two.
	wraps, closures uint8
	// machineEntry is where machine code calls the function, or 0.
	machineEntry uintptr
	captures     flow.Captures
	// changing has the upvalues that some function may assign to once they are captured.
	changing flow.Set
	*bytecode.Proto
}

// link prepares a function that lies in no other.
func (L *State) link(source *bytecode.Proto) *proto {
	p := L.linkTree(source)
	p.inheritChanging(p.captures.Assigned)
	return p
}

func (p *proto) inheritChanging(changing flow.Set) {
	p.changing = changing
	for _, child := range p.children {
		var inherited flow.Set
		for i, up := range child.Upvalues {
			if up.InRegister && p.captures.Shared.Has(int(up.Index)) || !up.InRegister && changing.Has(int(up.Index)) {
				inherited.Add(i)
			}
		}
		child.inheritChanging(inherited)
	}
}

func (L *State) linkTree(source *bytecode.Proto) *proto {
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
	if len(p.code) > math.MaxInt32/instructionSize {
		L.runtimeError("function too long")
	}
	for i := range p.code {
		adapt(&p.code[i])
	}
	for i, constant := range source.Constants {
		p.constants[i] = p.linkConstant(L, constant)
	}
	for _, child := range source.Protos {
		p.children = append(p.children, L.linkTree(child))
	}
	p.captures = flow.FindCaptures(source, func(i int) *flow.Captures { return &p.children[i].captures })
	if p.captures.Irregular {
		L.g.irregular = true
		L.SetCompileMode(CompileOff)
	}
	if L.g.compileMode == CompileAlways {
		p.entry.D = math.MaxUint8
	}
	return p
}

// adapt puts operands in the form that the loop uses. Jumps aim one instruction short,
// since the loop steps first. The other instructions that call get the operands of
// the Call that they amount to, so that one piece of code serves all three.
func adapt(i *bytecode.Instruction) {
	switch i.Op {
	case bytecode.Jump, bytecode.Loop, bytecode.ForPrep, bytecode.ForLoop, bytecode.ForInPrep, bytecode.ForInLoop:
		*leapBytes(i) = (i.Wide() - 1) * instructionSize
	case bytecode.Test, bytecode.Eq, bytecode.EqK, bytecode.Lt, bytecode.Le, bytecode.LtK, bytecode.LeK, bytecode.GtK, bytecode.GeK:
		i.C--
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
	return 440 + len(p.code)*(2*instructionSize+4) + len(p.constants)*3*slotSize + len(p.Locals)*32 + p.nameBytes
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
