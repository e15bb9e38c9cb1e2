// Package machine turns a function's IR into machine code, with all that is the same
// on every processor: registers, the layout of blocks, and exits. A [Target] does the rest.
//
// The code keeps nothing on the processor's stack. What does not fit in registers lies
// in the context, an array of [ContextWords] words.
package machine

import "github.com/luagfx/luagfx/lua/internal/native/ir"

// The words of the context.
const (
	TargetWord   = iota // for the target's own use, within one instruction
	swapWord            // breaks a cycle of moves
	SiteWord            // after an exit, the address of its [Site]
	MarkingWord         // not 0 while Go's collector is marking
	LogNextWord         // the address at which Shade logs its next word
	LogLimitWord        // once that has reached this, Shade sets the attention flag
	firstSaveWord
	firstSpillWord = firstSaveWord + registerCount

	// The words from FirstPointerWord on hold only pointers, which Go's collector is to see.
	FirstPointerWord      = 768
	firstPointerSpillWord = FirstPointerWord + int(FirstFloat)
	ContextWords          = 1280
)

// StackGuardOffset is where, in a goroutine's record, Go's runtime puts a negative
// number when it wants the goroutine to stop.
const StackGuardOffset = 16

// Loc is where a value is: a register, a word of the context, or a constant.
type Loc int32

// FirstFloat is the first float register. Those before it hold words.
const FirstFloat Loc = 32

const registerCount = 64

// InWord returns the place of a word of the context.
func InWord(index int) Loc { return Loc(registerCount + index) }

func inConstant(ref ir.Ref) Loc { return Loc(-ref) }

// IsRegister reports whether l is a register of either kind.
func (l Loc) IsRegister() bool { return l >= 0 && l < registerCount }

// IsFloat reports whether l is a float register.
func (l Loc) IsFloat() bool { return l >= FirstFloat && l < registerCount }

// Offset returns the distance in bytes from the context to a word of it.
func (l Loc) Offset() int32 { return int32(l-registerCount) * 8 }

// Constant returns the bits of a constant.
func (l Loc) Constant(f *ir.Func) (bits int64, ok bool) {
	if l >= 0 {
		return 0, false
	}
	return f.Insts[-l].Imm, true
}

// Registers describes a processor's registers.
type Registers struct {
	// Free has a bit for each register that may hold values.
	Free          uint64
	Context, Base Loc
}

// Label names a place in the code. They count from 0.
type Label int32

// Operands are the places of an instruction's arguments.
type Operands [4]Loc

// Target writes the code of one function for a processor.
type Target interface {
	Registers() Registers
	// Accepts reports whether an argument may be a constant, or a word of the context,
	// as the value is. If not, it is given in a register.
	Accepts(in *ir.Inst, arg int, value *ir.Inst) bool

	// Move copies 64 bits between any two places.
	Move(to, from Loc)
	// Emit does an instruction that is not a jump, nor an exit. The result may share
	// its register with an argument, except in a Probe. A Shade is to log at once.
	Emit(in *ir.Inst, result Loc, args Operands)
	// JumpIf jumps if the comparison of a Guard or a Branch comes out as c, if a Poll
	// must leave, or if a Shade must log.
	JumpIf(in *ir.Inst, c ir.Cond, args Operands, to Label)
	Jump(to Label)
	// Return goes back to Go.
	Return()

	// Bind puts a label here, aligned if it heads a loop, and returns its offset.
	Bind(label Label, loop bool) int
	// Finish returns the code, and how much of it is instructions. The rest is data.
	Finish() (code []byte, instructions int)
}
