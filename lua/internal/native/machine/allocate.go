package machine

// Registers are handed out in one walk over the blocks. When none is free, the value
// that is wanted last gives up its own. A value that ever does so is written to a word
// of its own right where it is made, so from then on that word is always good.

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

// step is an instruction with its places, or with no instruction a move from args[0].
type step struct {
	ref    ir.Ref
	result Loc
	args   Operands
	site   int32
}

// holdings says which value each register holds.
type holdings [registerCount]ir.Ref

type allocation struct {
	steps        []step
	atStart, end holdings
}

const nowhere Loc = -1 << 31

type allocator struct {
	liveness
	target    Target
	registers Registers
	placed    []allocation
	sites     sites

	spill     []Loc  // by value; 0 until it has a word
	nextSpill [2]int // for other values, and for pointers
	hint      []Loc  // by value; the register of the phi that it feeds

	// The state at the instruction in hand.
	held     holdings
	register []Loc // by value
	free     uint64
	live     valueSet
	lastUse  []int32
	position int32
	loop     *ir.Loop
	steps    []step
}

// allocators are kept for their memory, which would otherwise be most of what compiling allocates.
var allocators = sync.Pool{New: func() any { return new(allocator) }}

// allocate's result is to be put back in allocators.
func allocate(f *ir.Func, target Target) *allocator {
	a, values := allocators.Get().(*allocator), len(f.Insts)
	*a = allocator{
		liveness: analyse(f, a.liveness), target: target, registers: target.Registers(), placed: ir.Cleared(a.placed, len(f.Blocks)),
		spill: ir.Cleared(a.spill, values), nextSpill: [2]int{firstSpillWord, firstPointerSpillWord}, lastUse: ir.Cleared(a.lastUse, values),
		hint: ir.Cleared(a.hint, values), register: ir.Cleared(a.register, values), live: ir.Cleared(a.live, values/64+1), steps: a.steps[:0],
		sites: sites{list: a.sites.list[:0], indices: ir.Cleared(a.sites.indices, values)},
	}
	for i := range values {
		a.hint[i], a.register[i] = nowhere, nowhere
	}
	for _, b := range f.Blocks {
		a.begin(b)
		first := len(a.steps)
		a.placed[b.Index].atStart = a.held
		for _, ref := range b.Insts {
			a.place(ref, a.blocks[b.Index].out)
			a.position++
		}
		a.placed[b.Index].steps, a.placed[b.Index].end = a.steps[first:], a.held
	}
	return a
}

func (a *allocator) bank(ref ir.Ref) uint64 {
	const words = 1<<FirstFloat - 1
	if a.Insts[ref].Type == ir.Float {
		return a.registers.Free &^ words
	}
	return a.registers.Free & words
}

func (a *allocator) hold(r Loc, ref ir.Ref) {
	a.held[r], a.register[ref] = ref, r
	a.free &^= 1 << r
}

func (a *allocator) release(ref ir.Ref) {
	if r := a.register[ref]; r != nowhere {
		a.held[r], a.register[ref] = 0, nowhere
		a.free |= 1 << r
	}
}

// home returns where a value is when it has none of the free registers.
func (a *allocator) home(ref ir.Ref) Loc {
	switch a.Insts[ref].Op {
	case ir.Const:
		return inConstant(ref)
	case ir.Context:
		return a.registers.Context
	case ir.Base:
		return a.registers.Base
	}
	if a.spill[ref] == 0 {
		next := &a.nextSpill[0]
		if a.Insts[ref].Type == ir.Pointer {
			next = &a.nextSpill[1]
		}
		a.spill[ref] = InWord(*next)
		*next++
	}
	return a.spill[ref]
}

func (a *allocator) locate(ref ir.Ref) Loc {
	if r := a.register[ref]; r != nowhere {
		return r
	}
	return a.home(ref)
}

// begin chooses what the registers hold at the start of a block.
func (a *allocator) begin(b *ir.Block) {
	info := &a.blocks[b.Index]
	a.position, a.loop = info.start, info.loop
	copy(a.live, info.in)
	for _, ref := range a.held {
		a.register[ref] = nowhere
	}
	a.held, a.free = holdings{}, a.registers.Free
	for i, ref := range b.Insts {
		in := &a.Insts[ref]
		for _, arg := range in.Args {
			a.lastUse[arg] = info.start + int32(i)
		}
		for _, value := range a.Exits[in.Exit].Values {
			a.lastUse[value] = info.start + int32(i)
		}
	}
	if len(b.Preds) == 0 {
		return
	}
	edge := 0
	for i, pred := range b.Preds {
		if pred.Index < b.Index && !pred.Cold {
			edge = i
		}
	}
	inherited := &a.placed[b.Preds[edge].Index].end
	isHeader := info.loop != nil && info.loop.Blocks[0] == b
	for r, ref := range inherited {
		switch {
		case ref == 0:
		case a.Insts[ref].Op == ir.Const && len(b.Preds) == 1,
			info.in.has(ref) && (!isHeader || a.distance(ref, a.position, a.loop) < outsideLoop):
			a.hold(Loc(r), ref)
		}
	}
	for _, phi := range b.Phis {
		a.live.add(phi)
		a.placePhi(phi, Loc(slices.Index(inherited[:], a.InputsOf(phi)[edge])), isHeader)
	}
	if isHeader {
		a.preload(info.in)
	}
}

func (a *allocator) placePhi(phi ir.Ref, inherited Loc, isHeader bool) {
	wanted := isHeader && a.distance(phi, a.position, a.loop) < outsideLoop
	if a.free&a.bank(phi) == 0 && (!wanted || !a.evictInvariant(phi)) {
		a.home(phi)
		return
	}
	r := a.take(phi, 0, a.hint[phi], inherited)
	for _, input := range a.InputsOf(phi) {
		a.hint[input] = r
	}
}

// evictInvariant makes room for a phi at the cost of a value that does not change in the loop.
func (a *allocator) evictInvariant(phi ir.Ref) bool {
	var phis uint64
	for r, ref := range a.held {
		if ref != 0 && a.loop.Defines(&a.Insts[ref]) {
			phis |= 1 << r
		}
	}
	if a.bank(phi)&^phis == 0 {
		return false
	}
	a.evict(a.bank(phi) &^ phis)
	return true
}

// preload brings into registers what a loop uses soonest, but leaves room for it to work.
func (a *allocator) preload(live valueSet) {
	const room = 3
	var wanted []ir.Ref
	for ref := range live.all() {
		if a.register[ref] == nowhere && a.distance(ref, a.position, a.loop) < outsideLoop {
			wanted = append(wanted, ref)
		}
	}
	slices.SortStableFunc(wanted, func(x, y ir.Ref) int {
		return cmp.Compare(a.distance(x, a.position, a.loop), a.distance(y, a.position, a.loop))
	})
	for _, ref := range wanted {
		if bits.OnesCount64(a.free&a.bank(ref)) > room {
			a.take(ref, 0)
		}
	}
}

// take gives a value a register that is not locked: the first preferred one that is free, if any.
func (a *allocator) take(ref ir.Ref, locked uint64, preferred ...Loc) Loc {
	allowed := a.bank(ref) &^ locked
	if a.free&allowed == 0 {
		a.evict(allowed)
	}
	r := Loc(bits.TrailingZeros64(a.free & allowed))
	for _, p := range slices.Backward(preferred) {
		if p.IsRegister() && a.free&allowed&(1<<p) != 0 {
			r = p
		}
	}
	a.hold(r, ref)
	return r
}

func (a *allocator) evict(among uint64) {
	victim, furthest := ir.Ref(0), int64(-1)
	for ; among != 0; among &= among - 1 {
		ref := a.held[bits.TrailingZeros64(among)]
		distance := int64(a.distance(ref, a.position, a.loop))
		if a.Insts[ref].Op == ir.Const {
			distance = 4*distance + 8 // it is cheap to make again
		}
		if distance > furthest {
			victim, furthest = ref, distance
		}
	}
	a.release(victim)
}

// place gives one instruction its operands and its result a register.
func (a *allocator) place(ref ir.Ref, liveOut valueSet) {
	in := &a.Insts[ref]
	s := step{ref: ref}
	var locked uint64
	for _, arg := range in.Args {
		if r := a.register[arg]; r != nowhere {
			locked |= 1 << r
		}
	}
	for i, arg := range in.Args {
		if arg == 0 {
			continue
		}
		if s.args[i] = a.locate(arg); !s.args[i].IsRegister() && !a.target.Accepts(in, i, &a.Insts[arg]) {
			from := s.args[i]
			s.args[i] = a.take(arg, locked)
			locked |= 1 << s.args[i]
			a.steps = append(a.steps, step{result: s.args[i], args: Operands{from}})
		}
	}
	if in.Exit != 0 {
		s.site = a.site(in)
	}
	if in.Op == ir.Probe {
		s.result = a.take(ref, locked)
	}
	for _, refs := range [...][]ir.Ref{in.Args[:], a.Exits[in.Exit].Values} {
		for _, used := range refs {
			if a.lastUse[used] == a.position && a.live.has(used) && !liveOut.has(used) {
				a.live.remove(used)
				a.release(used)
			}
		}
	}
	if in.Type != ir.Void {
		if a.live.add(ref); in.Op != ir.Probe {
			s.result = a.take(ref, 0, a.hint[ref], s.args[0])
		}
	}
	a.steps = append(a.steps, s)
}
