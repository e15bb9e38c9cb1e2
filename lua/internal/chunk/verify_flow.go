package chunk

import (
	"fmt"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

func producesAll(i *bytecode.Instruction) bool {
	return i.Op == bytecode.TailCall || (i.Op == bytecode.Call || i.Op == bytecode.Vararg) && i.C == 0
}

// consumesAll also gives the offset of the first value that the instruction takes.
func consumesAll(i *bytecode.Instruction) (first uint16, ok bool) {
	switch i.Op {
	case bytecode.Call, bytecode.TailCall:
		return i.A + bytecode.SlotSize, i.B == 0
	case bytecode.SetList:
		return i.A + bytecode.SlotSize, i.D == 0
	case bytecode.Return:
		return i.A, i.B == 0
	}
	return 0, false
}

func fallsThrough(op bytecode.Op) bool {
	switch op {
	case bytecode.Jump, bytecode.Loop, bytecode.LoadFalseSkip, bytecode.ForInPrep,
		bytecode.Return, bytecode.Return0, bytecode.Return1:
		return false
	}
	return true
}

// checkSequence judges an instruction together with those next to it and its target.
func checkSequence(p *bytecode.Proto, pc int) string {
	i := &p.Code[pc]
	offset, jumps := i.JumpOffset()
	if pc+offset >= len(p.Code) || fallsThrough(i.Op) && pc+1 == len(p.Code) {
		return "control runs off the end"
	}
	if _, consumes := consumesAll(&p.Code[pc+offset]); jumps && consumes {
		return "jump into a list of values"
	}
	if _, consumes := consumesAll(i); consumes && (pc == 0 || !producesAll(&p.Code[pc-1])) {
		return "no list of values to take"
	}
	if producesAll(i) {
		if first, consumes := consumesAll(&p.Code[pc+1]); !consumes || first > i.A {
			return "list of values is not taken"
		}
	}
	is := func(pc int, op bytecode.Op) bool { return p.Code[pc].Op == op && p.Code[pc].A == i.A }
	switch i.Op {
	case bytecode.TailCall:
		return unless(is(pc+1, bytecode.Return), "tail call without a return")
	case bytecode.ForInPrep:
		return unless(is(pc+offset, bytecode.ForInCall), "malformed loop")
	case bytecode.ForInCall:
		return unless(is(pc+1, bytecode.ForInLoop), "malformed loop")
	case bytecode.Vararg:
		return unless(p.IsVararg, "'...' outside a vararg function")
	case bytecode.Return0, bytecode.Return1:
		return unless(!p.IsVararg, "plain return from a vararg function")
	}
	return ""
}

// openState is the lowest register that may be open as an upvalue, and as a
// to-be-closed variable. Since Close works from a register up, the lowest tells
// whether any is left.
type openState struct {
	reached          bool
	upvalue, toClose uint8
}

const noRegister = bytecode.MaxRegisters

// verifyClosing follows every path, to see that no instruction leaves the frame
// with something open that it would not close.
func verifyClosing(p *bytecode.Proto) error {
	states := make([]openState, len(p.Code))
	var work []int
	// A state can only fall, so each instruction is visited a bounded number of times.
	reach := func(pc int, state openState) {
		old := states[pc]
		if old.reached {
			state.upvalue, state.toClose = min(state.upvalue, old.upvalue), min(state.toClose, old.toClose)
		}
		if state != old {
			states[pc], work = state, append(work, pc)
		}
	}
	captures := lowestCaptures(p)
	reach(0, openState{true, noRegister, noRegister})
	for len(work) > 0 {
		pc := work[len(work)-1]
		work = work[:len(work)-1]
		i, state := &p.Code[pc], states[pc]
		switch a := uint8(i.A / bytecode.SlotSize); i.Op {
		case bytecode.Closure:
			state.upvalue = min(state.upvalue, captures[i.Wide()])
		case bytecode.ToClose:
			state.toClose = min(state.toClose, a)
		case bytecode.ForInPrep:
			state.toClose = min(state.toClose, a+3)
		case bytecode.Close:
			if state.upvalue >= a {
				state.upvalue = noRegister
			}
			if state.toClose >= a {
				state.toClose = noRegister
			}
		case bytecode.Return0, bytecode.Return1, bytecode.TailCall:
			if state.toClose != noRegister || state.upvalue != noRegister && i.Op != bytecode.TailCall {
				return fmt.Errorf("instruction %d: leaves a variable open", pc)
			}
		}
		if offset, ok := i.JumpOffset(); ok {
			reach(pc+offset, state)
		}
		if fallsThrough(i.Op) {
			reach(pc+1, state)
		}
	}
	return nil
}

// lowestCaptures gives, for each nested function, the lowest register that it captures.
func lowestCaptures(p *bytecode.Proto) []uint8 {
	lowest := make([]uint8, len(p.Protos))
	for n, child := range p.Protos {
		lowest[n] = noRegister
		for _, upvalue := range child.Upvalues {
			if upvalue.InRegister {
				lowest[n] = min(lowest[n], upvalue.Index)
			}
		}
	}
	return lowest
}
