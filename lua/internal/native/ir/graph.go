package ir

// What the passes know about the shape of a function: dominators and loops.

import "slices"

// findDominators needs one pass, since a loop has only one way in. A block that is
// reached from several entries has no dominator.
func (f *Func) findDominators() {
	for _, b := range f.Blocks {
		for i, pred := range b.Preds {
			if i == 0 {
				b.dominator = pred
			} else if pred.Index < b.Index {
				b.dominator = commonDominator(b.dominator, pred)
			}
		}
		if b.dominator != nil {
			b.depth = b.dominator.depth + 1
		}
	}
}

func commonDominator(a, b *Block) *Block {
	for a != b && a != nil && b != nil {
		if a.depth > b.depth {
			a = a.dominator
		} else {
			b = b.dominator
		}
	}
	if a != b {
		return nil
	}
	return a
}

// dominance answers in constant time whether one block dominates another: the blocks
// below each have a range of numbers.
type dominance []struct{ first, count int32 }

func (f *Func) dominance() dominance {
	ranges := make(dominance, len(f.Blocks))
	for _, b := range slices.Backward(f.Blocks) {
		if ranges[b.Index].count++; b.dominator != nil {
			ranges[b.dominator.Index].count += ranges[b.Index].count
		}
	}
	next := make([]int32, len(f.Blocks)+1) // the last is for blocks with no dominator
	for _, b := range f.Blocks {
		parent := len(f.Blocks)
		if b.dominator != nil {
			parent = b.dominator.Index
		}
		ranges[b.Index].first, next[b.Index] = next[parent], next[parent]+1
		next[parent] += ranges[b.Index].count
	}
	return ranges
}

func (d dominance) holds(above, below int32) bool {
	return uint32(d[below].first-d[above].first) < uint32(d[above].count)
}

// Loop is a header and the blocks from which control can come back to it.
type Loop struct {
	// Blocks are in the function's order, and so start with the header.
	Blocks   []*Block
	contains []bool
	clobbers Classes
}

// Contains reports whether a block is in the loop.
func (l *Loop) Contains(b *Block) bool { return l.contains[b.Index] }

// Defines reports whether a value is made inside the loop.
func (l *Loop) Defines(in *Inst) bool { return in.block >= 0 && l.contains[in.block] }

// Loops returns the function's loops, each before those inside it.
func (f *Func) Loops() []*Loop {
	var loops []*Loop
	for _, header := range f.Blocks {
		if len(header.Preds) < 2 || header.Preds[1].Index < header.Index {
			continue
		}
		loop := &Loop{Blocks: []*Block{header}, contains: make([]bool, len(f.Blocks))}
		loop.contains[header.Index] = true
		for work := slices.Clone(header.Preds[1:]); len(work) > 0; {
			b := work[len(work)-1]
			if work = work[:len(work)-1]; !loop.contains[b.Index] {
				loop.contains[b.Index] = true
				loop.Blocks, work = append(loop.Blocks, b), append(work, b.Preds...)
			}
		}
		slices.SortFunc(loop.Blocks, func(a, b *Block) int { return a.Index - b.Index })
		for _, b := range loop.Blocks {
			for _, ref := range b.Insts {
				loop.clobbers |= f.Insts[ref].Clobbers
			}
		}
		loops = append(loops, loop)
	}
	return loops
}
