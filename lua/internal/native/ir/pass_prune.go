package ir

// After this pass every value is used by something that has an effect.

import "slices"

// prune returns how often each value is used, counting each exit once.
func (f *Func) prune() (uses []int32) {
	uses = make([]int32, len(f.Insts))
	exitSeen := make([]bool, len(f.Exits))
	var work []Ref
	use := func(refs []Ref) {
		for _, ref := range refs {
			if uses[ref]++; uses[ref] == 1 && ref != 0 {
				work = append(work, ref)
			}
		}
	}
	for _, b := range f.Blocks {
		for _, ref := range b.Insts {
			if op := f.Insts[ref].Op; op >= Store && op != Pin {
				uses[ref], work = 1, append(work, ref)
			}
		}
	}
	for len(work) > 0 {
		ref := work[len(work)-1]
		work = work[:len(work)-1]
		in := &f.Insts[ref]
		use(in.Args[:])
		if in.Op == Phi {
			use(f.InputsOf(ref))
		} else if !exitSeen[in.Exit] {
			exitSeen[in.Exit] = true
			use(f.Exits[in.Exit].Values)
		}
	}
	unused := func(ref Ref) bool { return uses[ref] == 0 }
	for _, b := range f.Blocks {
		b.Phis, b.Insts = slices.DeleteFunc(b.Phis, unused), slices.DeleteFunc(b.Insts, unused)
	}
	return uses
}
