package bytecode

// Operand says how an instruction uses one of its fields.
type Operand uint8

// The kinds of operand.
const (
	Unused         Operand = iota // must be zero
	Register                      // a byte offset into the frame
	Target                        // a Register that the instruction sets
	AnyConstant                   // a byte offset into the constants
	NumberConstant                // the same, of a number
	ShortString                   // the same, of a string of at most MaxShortString bytes
	UpvalueIndex                  // a plain index
	ProtoIndex                    // a plain index
	Count                         // a plain number
	Flag                          // 0 or 1
	Forward                       // a jump by at least 1
	Backward                      // a jump by at most 0
)

// Format is an opcode's name and operands. Where it uses W, B and C are Unused.
type Format struct {
	Name          string
	A, B, C, D, W Operand
}

// formats drives the disassembler, the verifier and the naming of values.
var formats = [Trap]Format{
	Move:          {Name: "Move", A: Target, B: Register},
	LoadK:         {Name: "LoadK", A: Target, W: AnyConstant},
	LoadNil:       {Name: "LoadNil", A: Target, B: Count},
	LoadFalseSkip: {Name: "LoadFalseSkip", A: Target},
	GetUpvalue:    {Name: "GetUpvalue", A: Target, B: UpvalueIndex},
	SetUpvalue:    {Name: "SetUpvalue", A: Register, B: UpvalueIndex},

	GetUpField: {Name: "GetUpField", A: Target, B: UpvalueIndex, C: ShortString},
	GetField:   {Name: "GetField", A: Target, B: Register, C: ShortString},
	GetIndex:   {Name: "GetIndex", A: Target, B: Register, C: Register},
	GetInt:     {Name: "GetInt", A: Target, B: Register, C: Count},
	SetUpField: {Name: "SetUpField", A: UpvalueIndex, B: ShortString, C: Register},
	SetField:   {Name: "SetField", A: Register, B: ShortString, C: Register},
	SetIndex:   {Name: "SetIndex", A: Register, B: Register, C: Register},
	SetIndexK:  {Name: "SetIndexK", A: Register, B: Register, C: AnyConstant},
	SetInt:     {Name: "SetInt", A: Register, B: Count, C: Register},
	NewTable:   {Name: "NewTable", A: Target, B: Count, C: Count},
	SetList:    {Name: "SetList", A: Register, W: Count, D: Count},
	Self:       {Name: "Self", A: Target, B: Register, C: ShortString},
	SelfIndex:  {Name: "SelfIndex", A: Target, B: Register, C: Register},

	Add:  {Name: "Add", A: Target, B: Register, C: Register},
	Sub:  {Name: "Sub", A: Target, B: Register, C: Register},
	Mul:  {Name: "Mul", A: Target, B: Register, C: Register},
	Mod:  {Name: "Mod", A: Target, B: Register, C: Register},
	Pow:  {Name: "Pow", A: Target, B: Register, C: Register},
	Div:  {Name: "Div", A: Target, B: Register, C: Register},
	IDiv: {Name: "IDiv", A: Target, B: Register, C: Register},
	BAnd: {Name: "BAnd", A: Target, B: Register, C: Register},
	BOr:  {Name: "BOr", A: Target, B: Register, C: Register},
	BXor: {Name: "BXor", A: Target, B: Register, C: Register},
	Shl:  {Name: "Shl", A: Target, B: Register, C: Register},
	Shr:  {Name: "Shr", A: Target, B: Register, C: Register},

	AddK:  {Name: "AddK", A: Target, B: Register, C: NumberConstant, D: Flag},
	SubK:  {Name: "SubK", A: Target, B: Register, C: NumberConstant},
	MulK:  {Name: "MulK", A: Target, B: Register, C: NumberConstant, D: Flag},
	ModK:  {Name: "ModK", A: Target, B: Register, C: NumberConstant},
	PowK:  {Name: "PowK", A: Target, B: Register, C: NumberConstant},
	DivK:  {Name: "DivK", A: Target, B: Register, C: NumberConstant},
	IDivK: {Name: "IDivK", A: Target, B: Register, C: NumberConstant},
	BAndK: {Name: "BAndK", A: Target, B: Register, C: NumberConstant, D: Flag},
	BOrK:  {Name: "BOrK", A: Target, B: Register, C: NumberConstant, D: Flag},
	BXorK: {Name: "BXorK", A: Target, B: Register, C: NumberConstant, D: Flag},
	ShlK:  {Name: "ShlK", A: Target, B: Register, C: NumberConstant},
	ShrK:  {Name: "ShrK", A: Target, B: Register, C: NumberConstant},

	Neg:    {Name: "Neg", A: Target, B: Register},
	BNot:   {Name: "BNot", A: Target, B: Register},
	Not:    {Name: "Not", A: Target, B: Register},
	Len:    {Name: "Len", A: Target, B: Register},
	Concat: {Name: "Concat", A: Target, B: Register, C: Register},

	Jump: {Name: "Jump", W: Forward},
	Loop: {Name: "Loop", W: Backward},
	Test: {Name: "Test", A: Register, C: Forward, D: Flag},
	Eq:   {Name: "Eq", A: Register, B: Register, C: Forward, D: Flag},
	EqK:  {Name: "EqK", A: Register, B: AnyConstant, C: Forward, D: Flag},
	Lt:   {Name: "Lt", A: Register, B: Register, C: Forward, D: Flag},
	Le:   {Name: "Le", A: Register, B: Register, C: Forward, D: Flag},
	LtK:  {Name: "LtK", A: Register, B: NumberConstant, C: Forward, D: Flag},
	LeK:  {Name: "LeK", A: Register, B: NumberConstant, C: Forward, D: Flag},
	GtK:  {Name: "GtK", A: Register, B: NumberConstant, C: Forward, D: Flag},
	GeK:  {Name: "GeK", A: Register, B: NumberConstant, C: Forward, D: Flag},

	Call:     {Name: "Call", A: Target, B: Count, C: Count},
	TailCall: {Name: "TailCall", A: Target, B: Count},
	Return:   {Name: "Return", A: Register, B: Count},
	Return0:  {Name: "Return0"},
	Return1:  {Name: "Return1", A: Register},
	Closure:  {Name: "Closure", A: Target, W: ProtoIndex},
	Vararg:   {Name: "Vararg", A: Target, C: Count},
	ToClose:  {Name: "ToClose", A: Register},
	Close:    {Name: "Close", A: Register},

	ForPrep:   {Name: "ForPrep", A: Target, W: Forward},
	ForLoop:   {Name: "ForLoop", A: Target, W: Backward},
	ForInPrep: {Name: "ForInPrep", A: Register, W: Forward},
	ForInCall: {Name: "ForInCall", A: Register, C: Count},
	ForInLoop: {Name: "ForInLoop", A: Register, W: Backward},
}

// Format describes an opcode below [Trap].
func (op Op) Format() *Format { return &formats[op] }

// Field is one operand of an instruction.
type Field struct {
	Kind  Operand
	Value int
}

// Fields returns the operands A, B, C and D, with W in place of B if the opcode has it.
func (i *Instruction) Fields() [4]Field {
	f := i.Op.Format()
	fields := [4]Field{{f.A, int(i.A)}, {f.B, int(i.B)}, {f.C, int(i.C)}, {f.D, int(i.D)}}
	if f.W != Unused {
		fields[1], fields[2] = Field{f.W, int(i.Wide())}, Field{}
	}
	return fields
}

// JumpOffset returns how far the instruction may jump, if it can.
func (i *Instruction) JumpOffset() (offset int, ok bool) {
	switch f := i.Op.Format(); {
	case f.C == Forward:
		return int(i.C), true
	case f.W == Forward || f.W == Backward:
		return int(i.Wide()), true
	case i.Op == LoadFalseSkip:
		return 2, true
	}
	return 0, false
}

// IsNumber reports whether c can be an N operand.
func (c Constant) IsNumber() bool { return c.Kind == IntConstant || c.Kind == FloatConstant }

// IsShortString reports whether c can be an S operand.
func (c Constant) IsShortString() bool {
	return c.Kind == StringConstant && len(c.String) <= MaxShortString
}
