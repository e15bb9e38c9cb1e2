package ir

// Op selects what an instruction does. In the comments a, b, c and d are its
// arguments, and M is the memory at a + b<<Scale + Imm, where b may be absent.
type Op uint8

// The operations. Integers have 64 bits and wrap.
const (
	Nop     Op = iota
	Const      // the bits in Imm; belongs to no block
	Context    // the address of the running context; belongs to no block
	Base       // the address that the last entry or Transfer was given; belongs to no block
	Phi        // one input for each predecessor, in Func.Inputs

	Add     // a + b
	Sub     // a - b
	Mul     // a * b
	MulHigh // the upper half of the unsigned a * b
	Div     // a / b, rounded towards zero; b must be positive
	And     // a & b
	Or      // a | b
	Xor     // a ^ b
	Shl     // a << b%64
	Shr     // a >> b%64, filling with zeros
	Sar     // a >> b%64, filling with the sign
	Select  // c if a Cond b, else d; none is a float

	FAdd       // a + b
	FSub       // a - b
	FMul       // a * b
	FDiv       // a / b
	FMin       // a if a < b, else b
	FMax       // a if a > b, else b
	PAdd       // a + b, for each of the two float32 that a Float's bits may hold, like the next three
	PSub       // a - b
	PMul       // a * b
	PDiv       // a / b
	Pack       // a and b, rounded to such a pair
	Low        // the first of the pair a
	High       // the second
	FSqrt      // the square root of a
	FFloor     // a, rounded down
	FCeil      // a, rounded up
	FNeg       // a with the other sign
	FAbs       // a without its sign
	IntToFloat // the float nearest to a
	FloatToInt // a, rounded towards zero; the least integer if that does not fit
	Bits       // the bits of the float a
	FromBits   // the float with the bits a

	Load // M, of Width
	// Probe searches b+1 records of 32 bytes at a, in a circle from record c&b on, for
	// one whose word at offset Imm is d. It gives that one's address, or else the address
	// of another record: the first whose first two words are zero, if it meets one.
	Probe
	Store // M = c, of Width
	// Shade must precede a Store over a pointer that Go's collector may still need.
	// For each bit i of the constant c it covers the word 16*i bytes after M.
	Shade
	Prefetch // start to fetch M, which need not exist

	Pin    // nothing; what Needs it stays in this block or below
	Guard  // leave through Exit unless a Cond b; with a Width, unless M Cond c
	Helper // leave through Exit, from where Go may come back with every value intact
	Poll   // a Helper, if Go or the context wants attention

	Jump     // go to the block's successor
	Branch   // go to the first successor if the condition holds, as for Guard, else to the second
	Leave    // leave through Exit
	Restart  // go to this function's entry with the label Imm
	Transfer // go to the machine code at a, with b as its Base
)

var opNames = [...]string{
	Nop: "nop", Const: "const", Context: "context", Base: "base", Phi: "phi", Add: "add", Sub: "sub", Mul: "mul",
	MulHigh: "mulhigh", Div: "div", And: "and", Or: "or", Xor: "xor", Shl: "shl", Shr: "shr", Sar: "sar", Select: "select",
	FAdd: "fadd", FSub: "fsub", FMul: "fmul", FDiv: "fdiv", FMin: "fmin", FMax: "fmax", FSqrt: "fsqrt", FFloor: "ffloor",
	PAdd: "padd", PSub: "psub", PMul: "pmul", PDiv: "pdiv", Pack: "pack", Low: "low", High: "high",
	FCeil: "fceil", FNeg: "fneg", FAbs: "fabs", IntToFloat: "tofloat", FloatToInt: "toint", Bits: "bits", FromBits: "frombits",
	Load: "load", Probe: "probe", Store: "store", Shade: "shade", Prefetch: "prefetch", Pin: "pin", Guard: "guard", Poll: "poll", Helper: "helper",
	Jump: "jump", Branch: "branch", Leave: "leave", Restart: "restart", Transfer: "transfer",
}

func (op Op) String() string { return opNames[op] }

func (op Op) isArithmetic() bool { return op >= Add && op <= FromBits }

func (op Op) readsMemory() bool { return op == Load || op == Probe }

// Commutes reports whether the first two arguments may change places. Floats never
// do: their order decides which NaN comes out.
func (op Op) Commutes() bool {
	return op == Add || op == Mul || op == MulHigh || op == And || op == Or || op == Xor
}

// Type is the kind of value that an instruction gives.
type Type uint8

// The types. An address that is derived from a Pointer is an Int: Go does not move
// objects, so it stays good while the Pointer is live, or the heap still leads there.
const (
	Void    Type = iota
	Int          // a word that Go's collector need not see
	Pointer      // nil or a valid Go pointer, which is kept alive while Go runs
	Float
)

// Width is the form of a value in memory. Narrow ones are widened by a load.
type Width uint8

// The widths.
const (
	Word Width = iota + 1
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Float32
	Float64
)

var widthNames = [...]string{"", "word", "i8", "u8", "i16", "u16", "i32", "u32", "f32", "f64"}

// Size returns the width in bytes.
func (w Width) Size() int { return [...]int{0, 8, 1, 1, 2, 2, 4, 4, 4, 8}[w] }

// Cond is a comparison. Each is followed or preceded by its opposite.
type Cond uint8

// The comparisons.
const (
	Eq Cond = iota
	Ne
	Lt
	Ge
	Le
	Gt
	Below // unsigned, like the next three
	NotBelow
	NotAbove
	Above
	Disjoint // a & b == 0
	Overlaps
	FEq // of floats, like the rest; only the opposites hold for NaN
	FNe
	FLt
	FNotLt
	FLe
	FNotLe
)

var condNames = [...]string{
	"==", "!=", "<", ">=", "<=", ">", "<u", ">=u", "<=u", ">u", "!&", "&", "==f", "!=f", "<f", "!<f", "<=f", "!<=f",
}

// Not returns the opposite comparison.
func (c Cond) Not() Cond { return c ^ 1 }

// IsFloat reports whether c compares floats.
func (c Cond) IsFloat() bool { return c >= FEq }

// mirrored returns the integer comparison that holds with its operands exchanged.
func (c Cond) mirrored() Cond {
	return [...]Cond{Eq, Ne, Gt, Le, Ge, Lt, Above, NotAbove, NotBelow, Below, Disjoint, Overlaps}[c]
}

// Class names a part of memory, from 0 to 63. A Store can change what a Load gives only
// if it clobbers the Load's class.
type Class uint8

// Classes is a set of classes.
type Classes uint64

// Set returns the set that holds c alone.
func (c Class) Set() Classes { return 1 << c }
