package lua

// Pointer arithmetic over stacks, constants, code, upvalues and tables. Bounds
// checks there cost a quarter of the VM's time.
//
// Each result stays inside its allocation, so Go's collector keeps working:
//   - operands were range-checked by the compiler or the verifier;
//   - a frame is entered only if the stack holds all its registers, and stackSlack more;
//   - a node index is masked, and an array index compared with the array's size.
//
// Go inlines only tiny functions into one as large as execute. A test checks that
// these still qualify, and the race build runs them under checkptr.

import (
	"unsafe"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

const (
	slotSize        = bytecode.SlotSize
	instructionSize = 8
	nodeSize        = 2 * slotSize
	pointerSize     = int(unsafe.Sizeof(uintptr(0)))
)

// A value must be exactly as large as the compiler assumes.
var _ [slotSize]byte = [unsafe.Sizeof(Value{})]byte{}

// at returns the slot that an operand names.
func (v *Value) at(offset uint16) *Value { return (*Value)(unsafe.Add(unsafe.Pointer(v), offset)) }

// atWide is at for a 32-bit operand.
func (v *Value) atWide(offset int32) *Value { return (*Value)(unsafe.Add(unsafe.Pointer(v), offset)) }

// plus steps over n slots.
func (v *Value) plus(n int) *Value { return (*Value)(unsafe.Add(unsafe.Pointer(v), n*slotSize)) }

func (v *Value) location() uintptr { return uintptr(unsafe.Pointer(v)) }

// run returns the n slots from v on.
func (v *Value) run(n uint16) []Value { return (*[1 << 16]Value)(unsafe.Pointer(v))[:n:n] }

// advance steps over n instructions.
func advance(pc *bytecode.Instruction, n int) *bytecode.Instruction {
	return (*bytecode.Instruction)(unsafe.Add(unsafe.Pointer(pc), n*instructionSize))
}

// wide is [bytecode.Instruction.Wide], small enough to be inlined.
func wide(pc *bytecode.Instruction) int32 { return int32(pc.B) | int32(pc.C)<<16 }

// leapBytes is a long jump's operand once linked: the bytes from the jump to the
// instruction before its target. A loop can go no faster than this is read and added.
func leapBytes(pc *bytecode.Instruction) *int32 { return (*int32)(unsafe.Pointer(&pc.B)) }

// leap takes a long jump.
func leap(pc *bytecode.Instruction) *bytecode.Instruction {
	return (*bytecode.Instruction)(unsafe.Add(unsafe.Pointer(pc), *leapBytes(pc)))
}

// instructionsFrom counts from first to pc. The result is huge if pc lies before first.
func instructionsFrom(first, pc *bytecode.Instruction) uintptr {
	return (uintptr(unsafe.Pointer(pc)) - uintptr(unsafe.Pointer(first))) / instructionSize
}

// node returns the node for a hash.
func (t *Table) node(hash uint32) *node {
	return (*node)(unsafe.Add(unsafe.Pointer(t.nodes), uintptr(hash&t.mask)*nodeSize))
}

func (t *Table) allNodes() []node { return unsafe.Slice(t.nodes, t.mask+1) }

// Array returns the slots that hold t[1], t[2] and so on, nil where there is no
// entry. Later entries may lie elsewhere. It is for reading only, until t next changes.
func (t *Table) Array() []Value { return unsafe.Slice(t.array, t.arraySize) }

// upvalue returns the place of upvalue i, which lies after the closure itself.
func (c *closure) upvalue(i uint16) **upvalue {
	return (**upvalue)(unsafe.Add(unsafe.Pointer(c), unsafe.Sizeof(closure{})+uintptr(i)*unsafe.Sizeof(c)))
}

func (u *userdata) userValues() []Value { return unsafe.Slice(u.values, u.class.userValues) }
