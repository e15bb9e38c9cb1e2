package ir

// After this pass a word that is loaded only to be compared is compared in memory,
// and takes no register. It comes last: the others expect comparisons of two values.

import "slices"

func (f *Func) fuseLoads(uses []int32) {
	// A load can move down as long as nothing is written. Its stamp says which stretch it is in.
	stamps, stretch := make([]int32, len(f.Insts)), int32(0)
	for _, b := range f.Blocks {
		stretch++
		for _, ref := range b.Insts {
			in := &f.Insts[ref]
			switch in.Op {
			case Load:
				if uses[ref] == 1 && (in.Width == Word || in.Width == Uint32) {
					stamps[ref] = stretch
				}
			case Store, Helper, Poll:
				stretch++
			case Guard, Branch:
				f.fuse(in, func(arg Ref) bool { return stamps[arg] == stretch })
			}
		}
		b.Insts = slices.DeleteFunc(b.Insts, func(ref Ref) bool { return f.Insts[ref].Op == Nop })
	}
}

func (f *Func) fuse(in *Inst, movable func(Ref) bool) {
	if !movable(in.Args[0]) && movable(in.Args[1]) {
		in.Cond, in.Args[0], in.Args[1] = in.Cond.mirrored(), in.Args[1], in.Args[0]
	}
	load, other := &f.Insts[in.Args[0]], in.Args[1]
	// Half a word can be compared only with what is known to fit in one.
	k, constant := f.Constant(other)
	narrow := constant && uint64(k) < 1<<32 && (in.Cond <= Ne || in.Cond >= Below)
	if movable(in.Args[0]) && (load.Width == Word || narrow) {
		in.Args, in.Width, in.Scale, in.Imm = [4]Ref{load.Args[0], load.Args[1], other}, load.Width, load.Scale, load.Imm
		load.Op = Nop
	}
}
