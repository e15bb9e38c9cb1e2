package ir

// Value numbering: after this pass nothing is computed, loaded or checked that every
// path to it has computed, loaded, stored or checked already.
//
// Each class of memory has a version, which changes wherever it may be clobbered. Two
// loads are alike only under the same version.

import "math/bits"

type versions [64]int32

// signature is what two instructions share if they give the same value.
type signature struct {
	args           [4]Ref
	imm            int64
	version, needs int32
	op             Op
	typ            Type
	cond           Cond
	width          Width
	scale          uint8
	class          Class
}

func (s *signature) hash() uint32 {
	const odd = 0x9e3779b97f4a7c15
	h := (uint64(s.args[0])<<32 | uint64(s.args[1])<<8 | uint64(s.op)) * odd
	h = (h ^ uint64(s.imm) ^ uint64(s.version)<<24 ^ uint64(s.args[3])<<44) * odd
	return uint32(h >> 32)
}

type known struct {
	signature
	value Ref
	block int32
}

type numbering struct {
	*Func
	forward   forwarding
	dominance dominance
	known     []known
	table     []int32 // open-addressed; 1 + an index into known
	memory    versions
	atEnd     []versions // by block
	latest    int32
}

func (f *Func) numberValues(forward forwarding, loops []*Loop) {
	n := &f.numbering
	*n = numbering{
		Func: f, forward: forward, dominance: f.dominance(), known: n.known[:0],
		table: Cleared(n.table, 2<<bits.Len(uint(len(f.Insts)))), atEnd: Cleared(n.atEnd, len(f.Blocks)),
	}
	atEnd := n.atEnd
	for _, b := range f.Blocks {
		var changed Classes
		if len(b.Preds) == 0 {
			changed = ^changed
		} else if n.memory = atEnd[b.Preds[0].Index]; len(loops) > 0 && loops[0].Blocks[0] == b {
			changed, loops = loops[0].clobbers, loops[1:]
		} else {
			for _, pred := range b.Preds[1:] {
				changed |= n.memory.differences(&atEnd[pred.Index])
			}
		}
		n.clobber(changed)
		kept := b.Insts[:0]
		for _, ref := range b.Insts {
			if n.keeps(ref) {
				kept = append(kept, ref)
			}
		}
		b.Insts, atEnd[b.Index] = kept, n.memory
	}
	for _, inputs := range f.Inputs {
		forward.resolveAll(inputs)
	}
	for _, exit := range f.Exits {
		forward.resolveAll(exit.Values)
	}
}

func (v *versions) differences(other *versions) (differ Classes) {
	if *v != *other {
		for class := range v {
			if v[class] != other[class] {
				differ |= 1 << class
			}
		}
	}
	return differ
}

func (n *numbering) clobber(classes Classes) {
	for n.latest++; classes != 0; classes &= classes - 1 {
		n.memory[bits.TrailingZeros64(uint64(classes))] = n.latest
	}
}

// keeps brings an instruction up to date, and reports whether it is still needed.
func (n *numbering) keeps(ref Ref) bool {
	in := n.Insts[ref]
	n.forward.resolveAll(in.Args[:])
	in.Needs = n.forward.resolve(in.Needs)
	same, redundant := n.simplify(&in)
	n.Insts[ref] = in
	n.clobber(in.Clobbers)
	s := signature{args: in.Args, imm: in.Imm, op: in.Op, typ: in.Type, cond: in.Cond, width: in.Width, scale: in.Scale, class: in.Class}
	switch {
	case redundant:
	case in.Op == Store && (in.Width == Word || in.Width == Float64):
		s.op, s.typ, s.args[2], s.version = Load, n.Insts[in.Args[2]].Type, 0, n.memory[in.Class]
		*n.find(&s) = known{s, in.Args[2], in.block}
	case in.Op.isArithmetic() || in.Op.readsMemory() || in.Op == Guard:
		if in.Op.readsMemory() {
			s.version = n.memory[in.Class]
		} else if in.Op == Guard {
			s.needs = int32(in.Needs) // what needs this guard relies on that one too
		}
		earlier := n.find(&s)
		if redundant = earlier.value != 0 && n.dominance.holds(earlier.block, in.block); redundant {
			same = earlier.value
		} else {
			*earlier = known{s, ref, in.block}
		}
	}
	if redundant {
		if same == 0 {
			same = gone
		}
		n.forward[ref] = same
	}
	return !redundant
}

// find returns the entry for a signature, adding an empty one if there is none.
func (n *numbering) find(s *signature) *known {
	mask := uint32(len(n.table) - 1)
	for at := s.hash() & mask; ; at = (at + 1) & mask {
		if n.table[at] == 0 {
			n.known = append(n.known, known{signature: *s})
			n.table[at] = int32(len(n.known))
		}
		if entry := &n.known[n.table[at]-1]; entry.signature == *s {
			return entry
		}
	}
}
