package machine

// The moves on an edge between blocks. They must act as if all were done at once.

import (
	"slices"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

type move struct{ to, from Loc }

// edgeMoves returns, in a safe order, the moves that a block needs before its Jump.
func (a *allocator) edgeMoves(b *ir.Block) []move {
	leaving, arriving := &a.placed[b.Index].end, &a.placed[b.Succs[0].Index].atStart
	find := func(held *holdings, ref ir.Ref) Loc {
		if r := slices.Index(held[:], ref); r >= 0 {
			return Loc(r)
		}
		return a.home(ref)
	}
	var moves []move
	for r, ref := range arriving {
		if ref != 0 && ref != leaving[r] && !slices.Contains(b.Succs[0].Phis, ref) {
			moves = append(moves, move{Loc(r), find(leaving, ref)})
		}
	}
	for phi, input := range phiInputs(a.Func, b) {
		if m := (move{find(arriving, phi), find(leaving, input)}); m.to != m.from {
			moves = append(moves, m)
		}
	}
	return sequence(moves)
}

func sequence(pending []move) (ordered []move) {
	for len(pending) > 0 {
		ready := slices.IndexFunc(pending, func(m move) bool {
			return !slices.ContainsFunc(pending, func(other move) bool { return other.from == m.to })
		})
		if ready < 0 { // only cycles are left
			ready = 0
			ordered = append(ordered, move{InWord(swapWord), pending[0].to})
			for i := range pending {
				if pending[i].from == pending[0].to {
					pending[i].from = InWord(swapWord)
				}
			}
		}
		ordered = append(ordered, pending[ready])
		pending = slices.Delete(pending, ready, ready+1)
	}
	return ordered
}
