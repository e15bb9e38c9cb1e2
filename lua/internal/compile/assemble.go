package compile

import (
	"math"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

type instruction = bytecode.Instruction

// label is a place in the code. The zero label is none.
type label int32

// assembler collects instructions that jump to labels, in either direction and
// to any distance, and then finds encodings for them.
type assembler struct {
	code []draft
	// places[l-1] is the index in code of label l, or -1.
	places []int
	// lastPlace is the greatest of those. No instruction merges across it.
	lastPlace int
}

type draft struct {
	instruction
	line   int32
	target label
	// visible marks a jump that threading must not pass over.
	visible bool
}

func (a *assembler) emit(line int32, i instruction) { a.emitJump(line, i, 0) }

func (a *assembler) emitWide(line int32, i instruction, wide int) {
	i.SetWide(int32(wide))
	a.emit(line, i)
}

func (a *assembler) emitJump(line int32, i instruction, target label) {
	a.code = append(a.code, draft{instruction: i, line: line, target: target})
}

func (a *assembler) jump(line int32, target label) {
	a.emitJump(line, instruction{Op: bytecode.Jump}, target)
}

// visibleJump is for where the reference does more than jump, so that line hooks see it.
func (a *assembler) visibleJump(line int32, target label) {
	a.jump(line, target)
	a.code[len(a.code)-1].visible = true
}

func (a *assembler) move(line int32, to, from int) {
	if to != from {
		a.emit(line, instruction{Op: bytecode.Move, A: slot(to), B: slot(from)})
	}
}

// loadNil extends a LoadNil that comes just before, where it can.
func (a *assembler) loadNil(line int32, first, count int) {
	if len(a.code) > a.lastPlace {
		last := &a.code[len(a.code)-1]
		lastFirst := int(last.A / bytecode.SlotSize)
		lastEnd := lastFirst + int(last.B)
		if last.Op == bytecode.LoadNil && first <= lastEnd && lastFirst <= first+count {
			start := min(first, lastFirst)
			last.A, last.B = slot(start), uint16(max(lastEnd, first+count)-start)
			return
		}
	}
	a.emit(line, instruction{Op: bytecode.LoadNil, A: slot(first), B: uint16(count)})
}

func (a *assembler) newLabel() label {
	a.places = append(a.places, -1)
	return label(len(a.places))
}

// place puts l at the next instruction.
func (a *assembler) place(l label) {
	a.places[l-1], a.lastPlace = len(a.code), len(a.code)
}

func (a *assembler) here() label {
	l := a.newLabel()
	a.place(l)
	return l
}

func (a *assembler) placeOf(l label) int { return a.places[l-1] }

func (d *draft) isBranch() bool { return d.Op.Format().C == bytecode.Forward }

// threadJumps sends each jump and branch that lands on a jump straight on.
func (a *assembler) threadJumps() {
	const maxHops = 100 // Gotos can form a ring.
	for pc := len(a.code) - 1; pc >= 0; pc-- {
		d := &a.code[pc]
		if d.Op != bytecode.Jump && !d.isBranch() {
			continue
		}
		for range maxHops {
			next := &a.code[a.placeOf(d.target)]
			if next.Op != bytecode.Jump || next.visible {
				break
			}
			d.target = next.target
		}
	}
}

// needsJump reports whether the draft at pc is a branch that cannot reach its
// target, and so becomes the opposite branch over a jump. Since that at most
// doubles any distance, one pass decides.
func (a *assembler) needsJump(pc int) bool {
	if !a.code[pc].isBranch() {
		return false
	}
	distance := a.placeOf(a.code[pc].target) - pc
	return distance < 1 || distance > math.MaxUint16/2
}

// assemble fills in the code and lines of proto, and adjusts the ranges of its locals.
func (a *assembler) assemble(proto *bytecode.Proto) {
	a.threadJumps()
	final := make([]int, len(a.code)+1)
	for pc := range a.code {
		final[pc+1] = final[pc] + 1
		if a.needsJump(pc) {
			final[pc+1]++
		}
	}
	size := final[len(a.code)]
	proto.Code, proto.Lines = make([]instruction, 0, size), make([]int32, 0, size)
	for pc, d := range a.code {
		if a.needsJump(pc) {
			d.C, d.D = 2, d.D^1
			proto.Code, proto.Lines = append(proto.Code, d.instruction), append(proto.Lines, d.line)
			d.instruction = instruction{Op: bytecode.Jump}
		}
		if d.target != 0 {
			d.setOffset(final[a.placeOf(d.target)] - len(proto.Code))
		}
		proto.Code, proto.Lines = append(proto.Code, d.instruction), append(proto.Lines, d.line)
	}
	for i := range proto.Locals {
		local := &proto.Locals[i]
		local.Start, local.End = final[local.Start], final[local.End]
	}
}

func (d *draft) setOffset(offset int) {
	if d.isBranch() {
		d.C = uint16(offset)
		return
	}
	if d.Op == bytecode.Jump && offset < 1 {
		d.Op = bytecode.Loop
	}
	d.SetWide(int32(offset))
}
