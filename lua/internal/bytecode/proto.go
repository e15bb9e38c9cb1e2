package bytecode

// Proto is a compiled function. It is immutable and belongs to no state.
type Proto struct {
	Code      []Instruction
	Constants []Constant
	Protos    []*Proto
	Upvalues  []Upvalue
	Params    int
	IsVararg  bool
	// FrameSize is the number of registers: at least 2, and at least Params.
	FrameSize int

	// Source is the chunk's name, or "=?" once stripped.
	Source string
	// FirstLine is 0 for a main chunk.
	FirstLine, LastLine int
	// Lines holds each instruction's line. It, Locals and the upvalues' names are
	// empty once stripped.
	Lines []int32
	// Locals are in order of declaration: the n-th that is active lives in register n.
	Locals []Local
}

// ConstantKind tells which field of a [Constant] holds its value.
type ConstantKind uint8

// The kinds of constant.
const (
	NilConstant ConstantKind = iota
	FalseConstant
	TrueConstant
	IntConstant
	FloatConstant
	StringConstant
)

// Constant is a literal value.
type Constant struct {
	Kind ConstantKind
	// Bits is an integer, or a float's bit pattern.
	Bits   uint64
	String string
}

// Upvalue says where a closure finds a variable when it is made.
type Upvalue struct {
	Name string
	// InRegister chooses between the enclosing function's registers and its upvalues.
	InRegister bool
	// Index is a plain number, not a byte offset.
	Index uint8
}

// Local is a variable, active for the instructions from Start up to, not including, End.
type Local struct {
	Name       string
	Start, End int
}

// LocalName names the local variable in a register at instruction pc, or returns "".
func (p *Proto) LocalName(pc, register int) string {
	for _, local := range p.Locals {
		if local.Start <= pc && pc < local.End {
			if register == 0 {
				return local.Name
			}
			register--
		}
	}
	return ""
}
