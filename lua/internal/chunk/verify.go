package chunk

import (
	"errors"
	"fmt"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

// Verify checks p and its nested functions against every rule of package bytecode.
// The VM's memory safety rests on it. It says nothing of the types of values,
// which the VM checks as it runs.
func Verify(p *bytecode.Proto) error {
	if err := verifyFunction(p); err != nil {
		return fmt.Errorf("function at line %d: %w", p.FirstLine, err)
	}
	for _, child := range p.Protos {
		if err := Verify(child); err != nil {
			return err
		}
	}
	return nil
}

func verifyFunction(p *bytecode.Proto) error {
	if err := verifyShape(p); err != nil {
		return err
	}
	if err := verifyDebugInfo(p); err != nil {
		return err
	}
	// Each pass relies on those before it.
	for _, check := range []func(*bytecode.Proto, int) string{checkOperands, checkRanges, checkSequence} {
		for pc := range p.Code {
			if fault := check(p, pc); fault != "" {
				return fmt.Errorf("instruction %d: %s", pc, fault)
			}
		}
	}
	return verifyClosing(p)
}

func verifyShape(p *bytecode.Proto) error {
	switch {
	case p.FrameSize < max(2, p.Params) || p.FrameSize > bytecode.MaxRegisters:
		return errors.New("bad frame size")
	case len(p.Upvalues) > bytecode.MaxUpvalues:
		return errors.New("too many upvalues")
	case len(p.Code) == 0:
		return errors.New("no code")
	}
	for _, child := range p.Protos {
		for _, upvalue := range child.Upvalues {
			limit := len(p.Upvalues)
			if upvalue.InRegister {
				limit = p.FrameSize
			}
			if int(upvalue.Index) >= limit {
				return errors.New("a closure captures a variable that does not exist")
			}
		}
	}
	return nil
}

// verifyDebugInfo makes sure that the debug library stays within the lines and the frame.
func verifyDebugInfo(p *bytecode.Proto) error {
	if len(p.Lines) != 0 && len(p.Lines) != len(p.Code) {
		return errors.New("lines do not match the code")
	}
	changes := make([]int32, len(p.Code)+1)
	for _, local := range p.Locals {
		if local.Start > local.End || local.End > len(p.Code) {
			return errors.New("a local variable lies outside the code")
		}
		changes[local.Start]++
		changes[local.End]--
	}
	active := 0
	for _, change := range changes {
		if active += int(change); active > p.FrameSize {
			return errors.New("more local variables than registers")
		}
	}
	return nil
}

// checkOperands judges each field by itself. Like the other checks, it returns a fault or "".
func checkOperands(p *bytecode.Proto, pc int) string {
	i := &p.Code[pc]
	if i.Op >= bytecode.Trap {
		return "unknown opcode"
	}
	for _, field := range i.Fields() {
		if fault := checkField(p, pc, field); fault != "" {
			return fault
		}
	}
	return ""
}

func checkField(p *bytecode.Proto, pc int, field bytecode.Field) string {
	value := field.Value
	within := func(limit int) bool { return value >= 0 && value < limit }
	isSlot := func(count int) bool { return value%bytecode.SlotSize == 0 && within(count*bytecode.SlotSize) }
	switch field.Kind {
	case bytecode.Register, bytecode.Target:
		return unless(isSlot(p.FrameSize), "register out of range")
	case bytecode.AnyConstant, bytecode.NumberConstant, bytecode.ShortString:
		if !isSlot(len(p.Constants)) {
			return "constant out of range"
		}
		c := p.Constants[value/bytecode.SlotSize]
		return unless((field.Kind != bytecode.NumberConstant || c.IsNumber()) &&
			(field.Kind != bytecode.ShortString || c.IsShortString()), "constant of the wrong kind")
	case bytecode.UpvalueIndex:
		return unless(within(len(p.Upvalues)), "upvalue out of range")
	case bytecode.ProtoIndex:
		return unless(within(len(p.Protos)), "function out of range")
	case bytecode.Count:
		return unless(value >= 0, "negative count")
	case bytecode.Flag:
		return unless(within(2), "flag out of range")
	case bytecode.Forward:
		return unless(value >= 1 && value < len(p.Code)-pc, "jump out of range")
	case bytecode.Backward:
		return unless(value <= 0 && value >= -pc, "jump out of range")
	}
	return unless(value == 0, "unused operand is set")
}

func unless(ok bool, fault string) string {
	if ok {
		return ""
	}
	return fault
}

// checkRanges judges the instructions that use a run of registers.
func checkRanges(p *bytecode.Proto, pc int) string {
	i := &p.Code[pc]
	b, c := int(i.B), int(i.C)
	var count int // registers used from R[A] on
	switch i.Op {
	case bytecode.Concat:
		return unless(b < c, "nothing to concatenate")
	case bytecode.LoadNil, bytecode.TailCall:
		count = b
	case bytecode.SetList:
		count = 1 + int(i.D)
	case bytecode.Self, bytecode.SelfIndex:
		count = 2
	case bytecode.Call:
		count = max(b, c-1)
	case bytecode.Return:
		count = b - 1
	case bytecode.Vararg:
		count = c - 1
	case bytecode.ForPrep, bytecode.ForLoop:
		count = 4
	case bytecode.ForInPrep, bytecode.ForInLoop:
		count = 7
	case bytecode.ForInCall:
		if c == 0 {
			return "loop without variables"
		}
		count = 4 + max(3, c)
	}
	return unless(int(i.A/bytecode.SlotSize)+count <= p.FrameSize, "registers out of range")
}
