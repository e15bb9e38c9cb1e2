package machine

import (
	"slices"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

// Site is a place at which the code returns to Go.
type Site struct {
	Exit ir.ExitID
	// Origin and Hoisted are those of the instruction that leaves.
	Origin  int32
	Hoisted bool
	// Values has, for each value of the exit, the word of the context that holds it,
	// or else the complement of its index in [Code.Constants].
	Values []int16
	// Pointers lists the words that Go's collector must see.
	Pointers []int16
	// Resume is the offset at which the code goes on after a Helper.
	Resume int32

	saved uint64 // the registers that Go needs to see, or a Helper to get back
}

type sites struct {
	list      []Site
	words     []int16 // shared by the lists of all sites
	constants []int64
}

func saveWord(r Loc) int { return firstSaveWord + int(r) }

// site describes the exit of an instruction, as the registers stand, and returns its index.
func (a *allocator) site(in *ir.Inst) int32 {
	s, site := &a.sites, Site{Exit: in.Exit, Origin: in.Origin, Hoisted: in.Hoisted}
	wordOf := func(ref ir.Ref) int16 {
		loc := a.locate(ref)
		if !loc.IsRegister() {
			return int16(loc.Offset() / 8)
		}
		site.saved |= 1 << loc
		return int16(saveWord(loc))
	}
	values := a.Exits[in.Exit].Values
	first := len(s.words)
	for _, ref := range values {
		if bits, ok := a.Constant(ref); !ok {
			s.words = append(s.words, wordOf(ref))
		} else {
			s.words, s.constants = append(s.words, ^int16(len(s.constants))), append(s.constants, bits)
		}
	}
	site.Values = s.words[first:]
	if last := len(s.list) - 1; in.Op == ir.Guard && last >= 0 && s.list[last].serves(&site) {
		s.words = s.words[:first]
		return int32(last)
	}
	if in.Op == ir.Helper || in.Op == ir.Poll {
		site.saved, site.Resume = a.registers.Free&^a.free, -1
		values = slices.Collect(a.live.all())
	}
	first = len(s.words)
	for _, ref := range values {
		if a.Insts[ref].Type == ir.Pointer && isLocal(a.Func, ref) {
			s.words = append(s.words, wordOf(ref))
		}
	}
	site.Pointers = s.words[first:]
	s.list = append(s.list, site)
	return int32(len(s.list) - 1)
}

func (s *Site) serves(other *Site) bool {
	return s.Resume == 0 && s.Exit == other.Exit && s.Origin == other.Origin && s.Hoisted == other.Hoisted &&
		slices.Equal(s.Values, other.Values)
}
