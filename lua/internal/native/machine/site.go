package machine

import (
	"slices"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

// Site is a place at which the code returns to Go.
type Site struct {
	// Owner is for the caller of the compiler, to find what the exit means.
	Owner *byte
	// Resume is where the code goes on after a Helper: at first an offset, later an address.
	Resume uintptr
	Exit   ir.ExitID
	// Origin and Hoisted are those of the instruction that leaves.
	Origin  int32
	Hoisted bool
	// IsGuard says that its registers are all saved where the collector does not see them.
	IsGuard bool
	// Values has, for each value of the exit, the word of the context that holds it,
	// or else the complement of its index in [Code.Constants].
	Values []int16
	// Pointers lists the words that hold live pointers.
	Pointers []int16

	// saved has the registers that Go needs to see, or a Helper to get back, and
	// seen those of them that go where the collector sees them.
	saved, seen uint64
}

type sites struct {
	list      []Site
	words     []int16 // shared by the lists of all sites
	constants []int64
	indices   []int16 // by value; 1 + its index in constants
}

func (s *Site) saveWord(r Loc) int {
	if s.seen&(1<<r) != 0 {
		return FirstPointerWord + int(r)
	}
	return firstSaveWord + int(r)
}

// site describes the exit of an instruction, as the registers stand, and returns its index.
func (a *allocator) site(in *ir.Inst) int32 {
	s, site := &a.sites, Site{Exit: in.Exit, Origin: in.Origin, Hoisted: in.Hoisted, IsGuard: in.Op == ir.Guard}
	wordOf := func(ref ir.Ref) int16 {
		loc := a.locate(ref)
		if !loc.IsRegister() {
			return int16(loc.Offset() / 8)
		}
		if site.saved |= 1 << loc; !site.IsGuard && a.Insts[ref].Type == ir.Pointer {
			site.seen |= 1 << loc
		}
		return int16(site.saveWord(loc))
	}
	values := a.Exits[in.Exit].Values
	first := len(s.words)
	for _, ref := range values {
		if bits, ok := a.Constant(ref); !ok {
			s.words = append(s.words, wordOf(ref))
		} else {
			if s.indices[ref] == 0 {
				s.constants, s.indices[ref] = append(s.constants, bits), int16(len(s.constants)+1)
			}
			s.words = append(s.words, -s.indices[ref])
		}
	}
	site.Values = s.words[first:]
	if last := len(s.list) - 1; last >= 0 && s.list[last].serves(&site) {
		s.words = s.words[:first]
		return int32(last)
	}
	first = len(s.words)
	keep := func(ref ir.Ref) {
		if a.Insts[ref].Type == ir.Pointer && isLocal(a.Func, ref) {
			s.words = append(s.words, wordOf(ref))
		}
	}
	if in.Op == ir.Helper || in.Op == ir.Poll {
		// A constant is made again more cheaply than it is saved.
		for _, ref := range a.held {
			if a.Insts[ref].Op == ir.Const && in.Op == ir.Helper {
				a.release(ref)
			}
		}
		site.saved = a.registers.Free &^ a.free
		for ref := range a.live.all() {
			keep(ref)
		}
	} else {
		for _, ref := range values {
			keep(ref)
		}
	}
	site.Pointers = s.words[first:]
	s.list = append(s.list, site)
	return int32(len(s.list) - 1)
}

func (s *Site) serves(other *Site) bool {
	return s.IsGuard && other.IsGuard && s.Exit == other.Exit && s.Origin == other.Origin && s.Hoisted == other.Hoisted &&
		slices.Equal(s.Values, other.Values)
}
