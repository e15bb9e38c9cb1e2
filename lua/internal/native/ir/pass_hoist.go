package ir

// After this pass a loop holds nothing whose outcome is the same in every iteration.
//
// Guards are hoisted even from blocks that may never run. That is safe, because a
// hoisted guard leaves from before the loop, where nothing has happened yet. If one
// then fails in vain, the builder is to pin it next time. A load moves only with the
// guard that it needs.

import "slices"

// hoist reports whether it moved anything.
func (f *Func) hoist(loops []*Loop) (moved bool) {
	for _, loop := range slices.Backward(loops) {
		header := loop.Blocks[0]
		before := header.Preds[0]
		jump := before.Insts[len(before.Insts)-1]
		before.Insts = before.Insts[:len(before.Insts)-1]
		for _, b := range loop.Blocks {
			if b.Cold && !header.Cold {
				continue
			}
			b.Insts = slices.DeleteFunc(b.Insts, func(ref Ref) bool {
				in := &f.Insts[ref]
				if !f.isInvariant(in, loop) {
					return false
				}
				if in.Op == Guard {
					in.Exit, in.Hoisted = header.LoopExit, true
				}
				in.block, moved = int32(before.Index), true
				before.Insts = append(before.Insts, ref)
				return true
			})
		}
		before.Insts = append(before.Insts, jump)
	}
	return moved
}

func (f *Func) isInvariant(in *Inst, loop *Loop) bool {
	switch {
	case in.Op == Guard:
		if _, fails := f.Decide(in.Cond, in.Args[0], in.Args[1]); fails || in.Pinned || loop.Blocks[0].LoopExit == 0 {
			return false
		}
	case in.Op.readsMemory():
		if loop.clobbers&in.Class.Set() != 0 {
			return false
		}
	case !in.Op.isArithmetic():
		return false
	}
	for _, ref := range [...]Ref{in.Args[0], in.Args[1], in.Args[2], in.Args[3], in.Needs} {
		if ref != 0 && loop.Defines(&f.Insts[ref]) {
			return false
		}
	}
	return true
}
