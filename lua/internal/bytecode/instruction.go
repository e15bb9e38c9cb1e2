// Package bytecode defines what the compiler emits and the VM runs.
//
// The VM indexes registers, constants and upvalues without bounds checks, so a
// [Proto] must keep every rule stated here. The compiler keeps them by
// construction; binary chunks are verified against them.
package bytecode

// SlotSize is the size of a value. Register and constant operands are byte
// offsets, that is, indices already multiplied by it.
const SlotSize = 16

const (
	// MaxRegisters bounds a function's frame.
	MaxRegisters = 255
	// MaxUpvalues bounds a function's upvalues.
	MaxUpvalues = 255
	// MaxDepth bounds the nesting of source text and of functions, and with it the Go stack of
	// everything that walks them.
	MaxDepth = 200
	// MaxNearConstants is how many constants a 16-bit operand reaches. The rest
	// go through LoadK and a register.
	MaxNearConstants = 1 << 16 / SlotSize
	// MaxShortString is the longest string that carries its hash, and so the
	// longest that an S operand may name.
	MaxShortString = 40
)

// Instruction is 64 bits. Its fields are loaded one by one, which is cheaper
// than shifting them out of a word.
type Instruction struct {
	Op      Op
	D       uint8
	A, B, C uint16
}

// Wide is B and C read as one signed operand, called W below.
func (i *Instruction) Wide() int32 { return int32(uint32(i.B) | uint32(i.C)<<16) }

// SetWide stores w in B and C.
func (i *Instruction) SetWide(w int32) { i.B, i.C = uint16(w), uint16(uint32(w)>>16) }

// Op selects an instruction's effect. In the comments:
//
//	R[x]  the register at byte offset x; R[x+1] is the register after it
//	K[x]  the constant at byte offset x; N[x] if it must be a number,
//	      S[x] if it must be a string of at most MaxShortString bytes
//	U[x]  upvalue number x
//
// Jumps count instructions from the jump itself. Only Loop, ForLoop and ForInLoop
// may go backwards (or nowhere), because they poll for cancellation; every other
// offset is at least 1. Control never runs off the end of the code.
//
// An instruction with an S operand leaves D zero: the VM keeps its lookup hint there.
//
// A count of "all" leaves values up to a variable top (Call, Vararg) or takes
// them (Call, TailCall, Return, SetList). Each producer is followed directly by
// one consumer, whose first value lies at or below the producer's R[A], and no
// jump lands on a consumer.
//
// The tracer may run after NewTable, Closure, Concat and Call. It treats as dead
// the registers above R[A] (NewTable, Closure), above both R[A] and R[B]
// (Concat), and above the results (Call).
type Op uint8

// The opcodes.
const (
	Move          Op = iota // R[A] = R[B]
	LoadK                   // R[A] = K[W]
	LoadNil                 // B registers from R[A] on = nil
	LoadFalseSkip           // R[A] = false; skip the next instruction
	GetUpvalue              // R[A] = U[B]
	SetUpvalue              // U[B] = R[A]

	GetUpField // R[A] = U[B][S[C]]
	GetField   // R[A] = R[B][S[C]]
	GetIndex   // R[A] = R[B][R[C]]
	GetInt     // R[A] = R[B][C]
	SetUpField // U[A][S[B]] = R[C]
	SetField   // R[A][S[B]] = R[C]
	SetIndex   // R[A][R[B]] = R[C]
	SetIndexK  // R[A][R[B]] = K[C]
	SetInt     // R[A][B] = R[C]
	NewTable   // R[A] = a table with room for B items and C fields
	SetList    // R[A][W+i] = R[A+i] for i in 1..D; D = 0 takes all
	Self       // R[A+1] = R[B]; R[A] = the method S[C] of R[B]
	SelfIndex  // as Self, with the name in R[C], for names that S cannot reach

	Add  // R[A] = R[B] + R[C]
	Sub  // R[A] = R[B] - R[C]
	Mul  // R[A] = R[B] * R[C]
	Mod  // R[A] = R[B] % R[C]
	Pow  // R[A] = R[B] ^ R[C]
	Div  // R[A] = R[B] / R[C]
	IDiv // R[A] = R[B] // R[C]
	BAnd // R[A] = R[B] & R[C]
	BOr  // R[A] = R[B] | R[C]
	BXor // R[A] = R[B] ~ R[C]
	Shl  // R[A] = R[B] << R[C]
	Shr  // R[A] = R[B] >> R[C]

	// The same twelve, in the same order, with N[C] for R[C]. In the commutative
	// ones D = 1 says that the source had the constant first, which metamethods see.
	AddK
	SubK
	MulK
	ModK
	PowK
	DivK
	IDivK
	BAndK
	BOrK
	BXorK
	ShlK
	ShrK

	Neg    // R[A] = -R[B]
	BNot   // R[A] = ~R[B]
	Not    // R[A] = not R[B]
	Len    // R[A] = #R[B]
	Concat // R[A] = R[B] .. … .. R[C], with B < C; overwrites R[B] to R[C]

	Jump // jump by W
	Loop // jump by W, backwards

	// Each branch jumps by C if its condition equals D (0 or 1).
	Test // R[A] is neither nil nor false
	Eq   // R[A] == R[B]
	EqK  // R[A] == K[B]
	Lt   // R[A] < R[B]
	Le   // R[A] <= R[B]
	LtK  // R[A] < N[B]
	LeK  // R[A] <= N[B]
	GtK  // N[B] < R[A]
	GeK  // N[B] <= R[A]

	Call     // C-1 results from R[A] on = R[A](B-1 arguments); 0 means all, in each
	TailCall // return R[A](B-1 arguments); a producer of all results, consumed by the Return after it
	Return   // close the frame's upvalues and variables; return B-1 values from R[A] on; B = 0 takes all
	Return0  // return nothing; only where nothing is open, and not in a vararg function
	Return1  // return R[A], likewise
	Closure  // R[A] = a closure of Protos[W]
	Vararg   // C-1 registers from R[A] on = ...; C = 0 means all
	ToClose  // R[A] is a to-be-closed variable
	Close    // close upvalues and to-be-closed variables from R[A] up

	// A numeric loop keeps start, limit and step in R[A] to R[A+2], and its variable in R[A+3].
	ForPrep // begin the loop, or jump by W if it runs no times
	ForLoop // step; jump by W, backwards, unless done

	// A generic loop keeps iterator, state, control and closing value in R[A] to
	// R[A+3], and its variables from R[A+4] on. The frame reaches at least R[A+6].
	ForInPrep // make R[A+3] to-be-closed; jump by W, to the ForInCall
	ForInCall // C variables = R[A](R[A+1], R[A+2]); always followed by ForInLoop with the same A
	ForInLoop // if R[A+4] ~= nil then R[A+2] = R[A+4]; jump by W, backwards

	// Trap stands in for every instruction while a debug hook is set. It never
	// occurs in a Proto.
	Trap
)
