// Package ir is the compiler's intermediate form, and the passes that improve it. It
// knows machine words and memory, and nothing of Lua or of any processor.
//
// A [Func] is in static single assignment form, and keeps these rules:
//   - It may have many entries. No value is live into one.
//   - Blocks are listed so that each follows its predecessors, but for the back edges of
//     loops. A loop is entered only through its header, from that one's first predecessor.
//   - A successor of a Branch has no other predecessor.
//   - Control returns to Go only through an [Exit], which lists the values that Go reads.
package ir

import "math"

// Ref names an instruction and its value. The zero Ref is none.
type Ref int32

// ExitID is an index into [Func.Exits]. The zero ExitID is none.
type ExitID int32

// Inst is an instruction.
type Inst struct {
	Op    Op
	Type  Type
	Cond  Cond
	Width Width
	Scale uint8
	Class Class
	// Pinned keeps a Guard from being hoisted, and Hoisted says that it was.
	Pinned, Hoisted bool
	Args            [4]Ref
	// Needs is the Guard or Pin without which the instruction would be unsafe or senseless.
	Needs Ref
	Exit  ExitID
	// Origin is the builder's own mark. It stays with a Guard that gets another Exit.
	Origin   int32
	block    int32
	Imm      int64
	Clobbers Classes
}

// Exit lists what Go reads when control leaves through it.
type Exit struct{ Values []Ref }

// Block is a run of instructions that ends in a jump of some kind.
type Block struct {
	// Index is the block's place in [Func.Blocks], or -1 until it has one.
	Index        int
	Phis, Insts  []Ref
	Preds, Succs []*Block
	// Label tells an entry from the others. An entry has no predecessors.
	Label int
	// Cold blocks are laid out of the way.
	Cold bool
	// LoopExit, in a loop's header, is where guards leave that were hoisted out of it.
	LoopExit ExitID

	dominator *Block
	depth     int
}

// Func is one unit of compilation.
type Func struct {
	Insts  []Inst
	Blocks []*Block
	Exits  []Exit
	// Inputs holds, at each Phi's Imm, its value for each predecessor.
	Inputs [][]Ref
	// Attention is the offset from the context of a word that makes a Poll leave unless it is 0.
	// Its lower half is the caller's. Shade sets the upper half, which the caller must clear.
	Attention int32
	// Current is the block being built, and Origin the mark that its instructions get.
	Current *Block
	Origin  int32

	constants map[constant]Ref
	// Memory that is kept from one use to the next.
	numbering  numbering
	blocks     []*Block
	blocksUsed int
}

// Cleared returns n zero elements, in the memory of old if that is enough.
func Cleared[S ~[]E, E any](old S, n int) S {
	if cap(old) < n {
		return make(S, n, n+n/2)
	}
	clear(old[:n])
	return old[:n]
}

type constant struct {
	bits int64
	typ  Type
}

// The values that every function has.
const (
	ContextRef Ref = 1 + iota
	BaseRef
)

// Reset empties f for another use.
func (f *Func) Reset() {
	clear(f.constants)
	if f.constants == nil {
		f.constants = map[constant]Ref{}
	}
	f.Insts = append(f.Insts[:0], Inst{}, Inst{Op: Context, Type: Int, block: -1}, Inst{Op: Base, Type: Int, block: -1})
	f.Blocks, f.Exits, f.Inputs, f.Current = f.Blocks[:0], append(f.Exits[:0], Exit{}), f.Inputs[:0], nil
	f.blocksUsed = 0
}

// Const returns a constant.
func (f *Func) Const(typ Type, bits int64) Ref {
	ref, ok := f.constants[constant{bits, typ}]
	if !ok {
		ref = Ref(len(f.Insts))
		f.Insts = append(f.Insts, Inst{Op: Const, Type: typ, Imm: bits, block: -1})
		f.constants[constant{bits, typ}] = ref
	}
	return ref
}

// Unshared returns an integer constant that is unlikely to be asked for again.
func (f *Func) Unshared(i int64) Ref {
	f.Insts = append(f.Insts, Inst{Op: Const, Type: Int, Imm: i, block: -1})
	return Ref(len(f.Insts) - 1)
}

// Int returns an integer constant.
func (f *Func) Int(i int64) Ref { return f.Const(Int, i) }

// Float returns a float constant.
func (f *Func) Float(x float64) Ref { return f.Const(Float, int64(math.Float64bits(x))) }

// Constant returns the bits of a value that is a constant.
func (f *Func) Constant(ref Ref) (bits int64, ok bool) {
	return f.Insts[ref].Imm, f.Insts[ref].Op == Const
}

// NewExit returns an exit that gives Go the values.
func (f *Func) NewExit(values []Ref) ExitID {
	f.Exits = append(f.Exits, Exit{values})
	return ExitID(len(f.Exits) - 1)
}

// NewBlock returns a block that has no place yet. It is as cold as the current one.
func (f *Func) NewBlock() *Block {
	if f.blocksUsed++; f.blocksUsed > len(f.blocks) {
		f.blocks = append(f.blocks, new(Block))
	}
	b := f.blocks[f.blocksUsed-1]
	*b = Block{Index: -1, Cold: f.Current != nil && f.Current.Cold, Phis: b.Phis[:0], Insts: b.Insts[:0], Preds: b.Preds[:0], Succs: b.Succs[:0]}
	return b
}

// place returns the current block's index. A block gets the next one when it is first added to.
func (f *Func) place() int32 {
	if b := f.Current; b.Index < 0 {
		b.Index = len(f.Blocks)
		f.Blocks = append(f.Blocks, b)
	}
	return int32(f.Current.Index)
}

// Emit appends an instruction to the current block, unless it is known to equal
// another value, which it then returns.
func (f *Func) Emit(in Inst) Ref {
	if same, ok := f.simplify(&in); ok {
		return same
	}
	in.block, in.Origin = f.place(), f.Origin
	ref := Ref(len(f.Insts))
	f.Insts = append(f.Insts, in)
	f.Current.Insts = append(f.Current.Insts, ref)
	return ref
}

// Compute emits an arithmetic operation. A unary one takes no b.
func (f *Func) Compute(op Op, a, b Ref) Ref {
	typ := Int
	if op >= FAdd && op != FloatToInt && op != Bits {
		typ = Float
	}
	return f.Emit(Inst{Op: op, Type: typ, Args: [4]Ref{a, b}})
}

// Jump ends the current block.
func (f *Func) Jump(to *Block) {
	f.Emit(Inst{Op: Jump})
	f.link(to)
}

// Branch ends the current block, and returns its two new successors.
func (f *Func) Branch(c Cond, a, b Ref) (yes, no *Block) {
	f.Emit(Inst{Op: Branch, Cond: c, Args: [4]Ref{a, b}})
	yes, no = f.NewBlock(), f.NewBlock()
	f.link(yes)
	f.link(no)
	return yes, no
}

func (f *Func) link(to *Block) {
	f.Current.Succs = append(f.Current.Succs, to)
	to.Preds = append(to.Preds, f.Current)
}

// NewPhi adds a Phi to the current block.
func (f *Func) NewPhi(typ Type, inputs ...Ref) Ref {
	ref := Ref(len(f.Insts))
	f.Insts = append(f.Insts, Inst{Op: Phi, Type: typ, Imm: int64(len(f.Inputs)), block: f.place()})
	f.Inputs = append(f.Inputs, inputs)
	f.Current.Phis = append(f.Current.Phis, ref)
	return ref
}

// InputsOf returns a Phi's value for each predecessor.
func (f *Func) InputsOf(phi Ref) []Ref { return f.Inputs[f.Insts[phi].Imm] }

// AddInput gives a Phi its value for a further predecessor.
func (f *Func) AddInput(phi, value Ref) { f.Inputs[f.Insts[phi].Imm] = append(f.InputsOf(phi), value) }

// Mark is a moment in the building of a function.
type Mark struct {
	block         *Block
	insts, blocks int
}

// Mark returns the present moment.
func (f *Func) Mark() Mark {
	f.place()
	return Mark{f.Current, len(f.Current.Insts), len(f.Blocks)}
}

// Rewind drops what was built since a mark. No block from before it but the then
// current one may have been changed.
func (f *Func) Rewind(m Mark) {
	f.Current, f.Blocks = m.block, f.Blocks[:m.blocks]
	m.block.Insts, m.block.Succs = m.block.Insts[:m.insts], nil
}

// Optimize runs the passes.
func (f *Func) Optimize() {
	forward := make(forwarding, len(f.Insts))
	f.findDominators()
	loops := f.Loops()
	f.mergePhis(forward)
	f.numberValues(forward, loops)
	if f.hoist(loops) {
		f.numberValues(forward, loops)
	}
	f.fuseLoads(f.prune())
}

// forwarding says which value has taken the place of each that a pass removed.
type forwarding []Ref

// gone stands for a Guard that was removed and needed no other.
const gone Ref = -1

func (w forwarding) resolve(ref Ref) Ref {
	for int(ref) < len(w) && w[ref] != 0 {
		if ref = w[ref]; ref == gone {
			return 0
		}
	}
	return ref
}

func (w forwarding) resolveAll(refs []Ref) {
	for i, ref := range refs {
		refs[i] = w.resolve(ref)
	}
}
