package flow

import (
	"iter"
	"math/bits"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

// Set holds registers, or upvalues, by their numbers.
type Set [4]uint64

// Has reports whether the set holds i, which may be any number.
func (s *Set) Has(i int) bool { return uint(i) < 256 && s[i>>6]&(1<<(i&63)) != 0 }

// Add puts i in the set.
func (s *Set) Add(i int) { s[i>>6] |= 1 << (i & 63) }

// Or returns the union.
func (s Set) Or(t Set) Set { return Set{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]} }

// And returns the intersection.
func (s Set) And(t Set) Set { return Set{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]} }

func (s Set) without(t Set) Set { return Set{s[0] &^ t[0], s[1] &^ t[1], s[2] &^ t[2], s[3] &^ t[3]} }

// From returns the members that are at least first.
func (s Set) From(first int) Set { return s.without(span(0, first)) }

// IsEmpty reports whether the set holds nothing.
func (s Set) IsEmpty() bool { return s == Set{} }

// All yields the members, least first.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 | bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

func span(from, to int) (s Set) {
	below := func(end int) uint64 { return 1<<max(end, 0) - 1 }
	for i := range s {
		s[i] = below(to-64*i) &^ below(from-64*i)
	}
	return s
}

// Register returns the number of the register that an operand names.
func Register(operand uint16) int { return int(operand) / bytecode.SlotSize }

// TakesAll reports whether an instruction takes the values up to a variable top.
func TakesAll(in *bytecode.Instruction) bool {
	switch in.Op {
	case bytecode.Call, bytecode.TailCall, bytecode.Return:
		return in.B == 0
	}
	return in.Op == bytecode.SetList && in.D == 0
}

// effects returns the registers that an instruction reads, and those in which it leaves
// nothing of what they held. Values up to a variable top are left out.
func effects(p *bytecode.Proto, pc int) (reads, writes Set) {
	in := &p.Code[pc]
	a, b, c := Register(in.A), int(in.B), int(in.C)
	upTo := func(end int) Set {
		if TakesAll(in) {
			end = Register(p.Code[pc-1].A)
		}
		return span(a, end)
	}
	switch in.Op {
	case bytecode.LoadNil:
		return reads, span(a, a+b)
	case bytecode.SetList:
		return upTo(a + 1 + int(in.D)), writes
	case bytecode.Self, bytecode.SelfIndex:
		writes.Add(a + 1)
	case bytecode.Concat:
		reads = span(Register(in.B), Register(in.C)+1)
		writes = reads
	case bytecode.Call, bytecode.TailCall:
		return upTo(a + b), span(a, p.FrameSize)
	case bytecode.Return:
		return upTo(a + b - 1), writes
	case bytecode.Closure:
		reads = captured(p.Protos[in.Wide()]).without(span(a, a+1))
	case bytecode.Vararg:
		if c == 0 {
			return reads, span(a, p.FrameSize)
		}
		return reads, span(a, a+c-1)
	case bytecode.Close:
		return reads, writes
	case bytecode.ForPrep:
		return span(a, a+3), span(a, a+4)
	case bytecode.ForLoop:
		reads = span(a, a+3)
		writes.Add(a + 3)
	case bytecode.ForInPrep:
		return span(a, a+4), span(a+3, a+4)
	case bytecode.ForInCall:
		return span(a, a+4), span(a+2, p.FrameSize)
	case bytecode.ForInLoop:
		return span(a+4, a+5), span(a+2, a+3)
	}
	format := in.Op.Format()
	if format.A == bytecode.Target {
		writes.Add(a)
	}
	if format.A == bytecode.Register {
		reads.Add(a)
	}
	if format.B == bytecode.Register {
		reads.Add(Register(in.B))
	}
	if format.C == bytecode.Register {
		reads.Add(Register(in.C))
	}
	return reads, writes
}

// Successors yields the instructions that may run after one.
func Successors(p *bytecode.Proto, pc int) iter.Seq[int] {
	return func(yield func(int) bool) {
		in := &p.Code[pc]
		if offset, jumps := in.JumpOffset(); jumps && !yield(pc+offset) {
			return
		}
		switch in.Op {
		case bytecode.Jump, bytecode.Loop, bytecode.LoadFalseSkip, bytecode.ForInPrep, bytecode.Return, bytecode.Return0, bytecode.Return1:
		default:
			yield(pc + 1)
		}
	}
}
