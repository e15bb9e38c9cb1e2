package machine

// Which values are live where, and how soon each is next wanted in a register.

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

type valueSet []uint64

func (s valueSet) has(ref ir.Ref) bool { return s[ref>>6]&(1<<(ref&63)) != 0 }
func (s valueSet) add(ref ir.Ref)      { s[ref>>6] |= 1 << (ref & 63) }
func (s valueSet) remove(ref ir.Ref)   { s[ref>>6] &^= 1 << (ref & 63) }

func (s valueSet) all() iter.Seq[ir.Ref] {
	return func(yield func(ir.Ref) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(ir.Ref(i<<6 | bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

type blockInfo struct {
	// in has what is live at the start, apart from the block's phis. out includes what
	// the successor's phis take.
	in, out    valueSet
	start, end int32 // positions
	loop       *ir.Loop
}

type liveness struct {
	*ir.Func
	blocks []blockInfo
	sets   valueSet // the memory of their sets
	// wanted[firstWanted[v]:firstWanted[v+1]] are the positions at which v is an argument.
	wanted, firstWanted []int32
}

// isLocal reports whether a value is made by an instruction of the function.
func isLocal(f *ir.Func, ref ir.Ref) bool { return f.Insts[ref].Op >= ir.Phi }

// phiInputs yields each phi of the block that b jumps to, and the value that b gives it.
func phiInputs(f *ir.Func, b *ir.Block) iter.Seq2[ir.Ref, ir.Ref] {
	return func(yield func(phi, input ir.Ref) bool) {
		if len(b.Succs) == 1 {
			edge := slices.Index(b.Succs[0].Preds, b)
			for _, phi := range b.Succs[0].Phis {
				if !yield(phi, f.InputsOf(phi)[edge]) {
					return
				}
			}
		}
	}
}

// analyse uses the memory of an earlier result again.
func analyse(f *ir.Func, l liveness) liveness {
	words, position := len(f.Insts)/64+1, int32(0)
	sets := ir.Cleared(l.sets, 2*words*len(f.Blocks))
	l.Func, l.blocks, l.sets = f, ir.Cleared(l.blocks, len(f.Blocks)), sets
	for i, b := range f.Blocks {
		l.blocks[i] = blockInfo{in: sets[2*i*words:][:words], out: sets[(2*i+1)*words:][:words], start: position}
		position += int32(len(b.Insts))
		l.blocks[i].end = position
	}
	for _, b := range slices.Backward(f.Blocks) {
		l.findLive(b)
	}
	// What is live into a loop is live all through it.
	for _, loop := range f.Loops() {
		through := l.blocks[loop.Blocks[0].Index].in
		for _, b := range loop.Blocks {
			info := &l.blocks[b.Index]
			info.loop = loop
			for i, word := range through {
				info.in[i] |= word
				info.out[i] |= word
			}
		}
	}
	l.findWanted()
	return l
}

func (l *liveness) findLive(b *ir.Block) {
	info := &l.blocks[b.Index]
	for _, next := range b.Succs {
		for i, word := range l.blocks[next.Index].in {
			info.out[i] |= word
		}
	}
	for _, input := range phiInputs(l.Func, b) {
		if isLocal(l.Func, input) {
			info.out.add(input)
		}
	}
	copy(info.in, info.out)
	use := func(refs []ir.Ref) {
		for _, ref := range refs {
			if isLocal(l.Func, ref) {
				info.in.add(ref)
			}
		}
	}
	var lastExit ir.ExitID
	for _, ref := range slices.Backward(b.Insts) {
		in := &l.Insts[ref]
		info.in.remove(ref)
		use(in.Args[:])
		if in.Exit != 0 && in.Exit != lastExit {
			use(l.Exits[in.Exit].Values)
			lastExit = in.Exit
		}
	}
	for _, phi := range b.Phis {
		info.in.remove(phi)
	}
}

// findWanted leaves out exits and cold blocks, which can as well read from memory.
func (l *liveness) findWanted() {
	each := func(visit func(ref ir.Ref, position int32)) {
		for _, b := range slices.Backward(l.Blocks) {
			if b.Cold {
				continue
			}
			for _, input := range phiInputs(l.Func, b) {
				visit(input, l.blocks[b.Index].end-1)
			}
			for i, ref := range slices.Backward(b.Insts) {
				for _, arg := range l.Insts[ref].Args {
					if arg != 0 {
						visit(arg, l.blocks[b.Index].start+int32(i))
					}
				}
			}
		}
	}
	l.firstWanted = ir.Cleared(l.firstWanted, len(l.Insts)+1)
	each(func(ref ir.Ref, _ int32) { l.firstWanted[ref]++ })
	for i := 1; i < len(l.firstWanted); i++ {
		l.firstWanted[i] += l.firstWanted[i-1]
	}
	l.wanted = ir.Cleared(l.wanted, int(l.firstWanted[len(l.Insts)]))
	each(func(ref ir.Ref, position int32) {
		l.firstWanted[ref]--
		l.wanted[l.firstWanted[ref]] = position
	})
}

// outsideLoop is added to the distance of a use that lies beyond the current loop.
const outsideLoop = 1 << 24

// distance tells how long it is from a position until a value is next an argument.
func (l *liveness) distance(ref ir.Ref, position int32, loop *ir.Loop) int32 {
	uses := l.wanted[l.firstWanted[ref]:l.firstWanted[ref+1]]
	next, _ := slices.BinarySearch(uses, position)
	distance := int32(2 * outsideLoop)
	if next < len(uses) {
		distance = uses[next] - position
	}
	if loop == nil {
		return distance
	}
	start, end := l.blocks[loop.Blocks[0].Index].start, l.blocks[loop.Blocks[len(loop.Blocks)-1].Index].end
	if position+distance < end {
		return distance
	}
	if again, _ := slices.BinarySearch(uses, start); again < next && !loop.Defines(&l.Insts[ref]) {
		return end - position + uses[again] - start
	}
	return distance + outsideLoop
}
