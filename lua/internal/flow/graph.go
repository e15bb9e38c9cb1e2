// Package flow analyses bytecode for the compiler to machine code: the order of its
// instructions, its loops, and which registers matter where. It trusts the verifier's rules.
package flow

import (
	"slices"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

// Graph is the control flow of a function.
type Graph struct {
	// Order lists the instructions so that only a loop's jumps go back. It differs from
	// the code's own in that a generic loop starts with the call of its iterator.
	Order []int32
	// Rank is each instruction's place in Order.
	Rank []int32
	// Kept has the registers whose values can still be seen before each instruction: by
	// the code, a closure, the debug library or the tracer.
	Kept []Set
	// Open has the registers that may be captured before each instruction. It is nil if none ever is.
	Open []Set
	// Loops has each loop, by its first instruction.
	Loops map[int]*Loop
	// Closes is set if the function has to-be-closed variables or generic loops.
	Closes bool
}

// Loop is a run of [Graph.Order] with jumps back to its start. Loops nest properly.
type Loop struct {
	First, Last int32 // ranks
	Writes      Set
	// BackEdges is how many instructions jump back to the start.
	BackEdges int
	// HasSideEntry is set if a jump from outside lands past the start.
	HasSideEntry bool
}

// Contains reports whether the instruction of a rank is in the loop.
func (l *Loop) Contains(rank int32) bool { return l.First <= rank && rank <= l.Last }

// OpenAt returns the registers that may be captured before an instruction.
func (g *Graph) OpenAt(pc int) Set {
	if g.Open == nil {
		return Set{}
	}
	return g.Open[pc]
}

// NewGraph analyses a function. It returns nil for one that is too tangled.
func NewGraph(p *bytecode.Proto) *Graph {
	g := &Graph{Rank: make([]int32, len(p.Code)), Kept: make([]Set, len(p.Code)), Loops: map[int]*Loop{}}
	g.arrange(p)
	if len(p.Protos) > 0 {
		g.Open = make([]Set, len(p.Code))
		walkOpen(p, func(pc int, open Set) { g.Open[pc] = open })
	}
	g.findLoops(p)
	if !g.findKept(p) {
		return nil
	}
	return g
}

func (g *Graph) arrange(p *bytecode.Proto) {
	placed := make([]bool, len(p.Code))
	place := func(pc int) {
		if !placed[pc] {
			placed[pc], g.Rank[pc], g.Order = true, int32(len(g.Order)), append(g.Order, int32(pc))
		}
	}
	for pc := range p.Code {
		place(pc)
		in := &p.Code[pc]
		g.Closes = g.Closes || in.Op == bytecode.ToClose || in.Op == bytecode.ForInPrep
		if call := pc + int(in.Wide()); in.Op == bytecode.ForInPrep && p.Code[call].Op == bytecode.ForInCall {
			place(call)
			place(call + 1)
		}
	}
}

func (g *Graph) findLoops(p *bytecode.Proto) {
	var loops []*Loop
	for rank, pc := range g.Order {
		for next := range Successors(p, int(pc)) {
			if g.Rank[next] > int32(rank) {
				continue
			}
			if g.Loops[next] == nil {
				g.Loops[next] = &Loop{First: g.Rank[next]}
				loops = append(loops, g.Loops[next])
			}
			g.Loops[next].Last = int32(rank)
			g.Loops[next].BackEdges++
		}
	}
	slices.SortFunc(loops, func(a, b *Loop) int { return int(b.First - a.First) })
	for i, loop := range loops {
		for _, later := range slices.Backward(loops[:i]) {
			if loop.Contains(later.First) {
				loop.Last = max(loop.Last, later.Last)
			}
		}
		for _, pc := range g.Order[loop.First : loop.Last+1] {
			_, writes := effects(p, int(pc))
			loop.Writes = loop.Writes.Or(writes)
		}
	}
	for rank, pc := range g.Order {
		for next := range Successors(p, int(pc)) {
			if g.Rank[next] <= int32(rank)+1 {
				continue
			}
			for _, loop := range loops {
				loop.HasSideEntry = loop.HasSideEntry || int32(rank) < loop.First && loop.First < g.Rank[next] && g.Rank[next] <= loop.Last
			}
		}
	}
}

func (g *Graph) findKept(p *bytecode.Proto) bool {
	// Each active local is in the register of its number, so they are counted.
	locals := make([]int, len(p.Code)+1)
	for _, local := range p.Locals {
		if start, end := max(local.Start, 0), min(local.End, len(p.Code)); start < end {
			locals[start]++
			locals[end]--
		}
	}
	seen, writes := make([]Set, len(p.Code)), make([]Set, len(p.Code))
	for pc := range p.Code {
		locals[pc+1] += locals[pc]
		visible := min(locals[pc], p.FrameSize)
		if in := &p.Code[pc]; mayCollect(in.Op) {
			visible = max(visible, Register(in.A))
		}
		seen[pc], writes[pc] = effects(p, pc)
		seen[pc] = seen[pc].Or(span(0, visible)).Or(g.OpenAt(pc))
		if p.Code[pc].Op == bytecode.ToClose && len(p.Lines) == 0 {
			return false // only its name would tell how long the variable lives
		}
	}
	for range maxPasses {
		changed := false
		for _, pc := range slices.Backward(g.Order) {
			var kept Set
			for next := range Successors(p, int(pc)) {
				kept = kept.Or(g.Kept[next])
			}
			kept = kept.without(writes[pc]).Or(seen[pc])
			changed, g.Kept[pc] = changed || kept != g.Kept[pc], kept
		}
		if !changed || len(g.Loops) == 0 {
			return true
		}
	}
	return false
}

// mayCollect picks the instructions at which the tracer sees the registers below R[A], named or not.
func mayCollect(op bytecode.Op) bool {
	return op == bytecode.Call || op == bytecode.ForInCall || op == bytecode.NewTable || op == bytecode.Closure || op == bytecode.Concat
}
