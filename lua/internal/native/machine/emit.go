package machine

// The code is laid out as the blocks that are not cold, in their order, then the cold
// ones, then what Shade, Poll and the exits do out of line.

import (
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/luagfx/luagfx/lua/internal/native/ir"
)

// Code is a function's machine code. It runs at any address.
type Code struct {
	Bytes []byte
	// Instructions is how many of the bytes are instructions. The rest are data.
	Instructions int
	// Entries has the offset of each entry, by its label.
	Entries   map[int]int
	Sites     []Site
	Constants []int64
	// Logged is the most words that Shade can log without passing any place twice.
	Logged int
}

// ErrTooLarge refuses a function that is beyond the reach of some part of the encoding.
var ErrTooLarge = errors.New("the function is too large")

// maxCode is the reach of a conditional jump on arm64.
const maxCode = 1 << 20

type emitter struct {
	*allocator
	code      *Code
	addressOf func(*Site) uintptr
	moves     [][]move
	// Labels are given to the blocks, then to the sites, then as they are needed.
	labels  Label
	entries map[int]*ir.Block
	detours []detour
	jumped  []bool // by site
}

// detour is an instruction whose work is seldom needed, and so lies out of line.
type detour struct {
	step
	start, back Label
}

// Generate returns the code of an optimized function. It holds the addresses of its sites.
func Generate(f *ir.Func, target Target, addressOf func(*Site) uintptr) (*Code, error) {
	a := allocate(f, target)
	defer allocators.Put(a)
	e := emitter{
		allocator: a, code: &Code{Entries: map[int]int{}, Sites: slices.Clone(a.sites.list), Constants: a.sites.constants}, addressOf: addressOf,
		moves: make([][]move, len(f.Blocks)), labels: Label(len(f.Blocks) + len(a.sites.list)),
		entries: map[int]*ir.Block{}, jumped: make([]bool, len(a.sites.list)),
	}
	for _, b := range f.Blocks {
		if len(b.Succs) == 1 {
			e.moves[b.Index] = a.edgeMoves(b)
		}
		if len(b.Preds) == 0 {
			if e.entries[b.Label] = b; !isEmpty(a.blocks[b.Index].in) {
				return nil, errors.New("a value is live into an entry")
			}
		}
	}
	if a.nextSpill[0] > FirstPointerWord || a.nextSpill[1] > ContextWords || len(a.sites.constants) > math.MaxInt16 {
		return nil, ErrTooLarge
	}
	order := e.layOut()
	for i, b := range order {
		next := Label(-1)
		if i+1 < len(order) {
			next = Label(order[i+1].Index)
		}
		e.block(b, next)
	}
	e.outOfLine()
	if e.code.Bytes, e.code.Instructions = target.Finish(); len(e.code.Bytes) >= maxCode {
		return nil, ErrTooLarge
	}
	return e.code, nil
}

func isEmpty(set valueSet) bool {
	for range set.all() {
		return false
	}
	return true
}

func (e *emitter) newLabel() Label {
	e.labels++
	return e.labels - 1
}

// onlyJumps reports whether a block can be left out, with jumps to it going on to its successor.
func (e *emitter) onlyJumps(b *ir.Block) bool {
	return len(b.Preds) > 0 && len(b.Succs) == 1 && len(b.Insts) == 1 && len(b.Phis) == 0 && len(e.moves[b.Index]) == 0 &&
		b.LoopExit == 0
}

func (e *emitter) labelOf(b *ir.Block) Label {
	for e.onlyJumps(b) {
		b = b.Succs[0]
	}
	return Label(b.Index)
}

func (e *emitter) layOut() (order []*ir.Block) {
	for _, cold := range [...]bool{false, true} {
		for _, b := range e.Blocks {
			if b.Cold == cold && !e.onlyJumps(b) {
				order = append(order, b)
			}
		}
	}
	return order
}

func (e *emitter) block(b *ir.Block, next Label) {
	loop := e.blocks[b.Index].loop
	if offset := e.target.Bind(Label(b.Index), loop != nil && loop.Blocks[0] == b); len(b.Preds) == 0 {
		e.code.Entries[b.Label] = offset
	}
	if len(b.Phis) > 0 {
		for r, ref := range e.placed[b.Index].atStart {
			if e.Insts[ref].Op == ir.Phi && !e.blocks[b.Index].in.has(ref) {
				e.save(ref, Loc(r))
			}
		}
	}
	jump := func(to *ir.Block) {
		if e.labelOf(to) != next {
			e.target.Jump(e.labelOf(to))
		}
	}
	for _, s := range e.placed[b.Index].steps {
		switch in := &e.Insts[s.ref]; in.Op {
		case ir.Nop:
			e.target.Move(s.result, s.args[0])
		case ir.Guard:
			e.target.JumpIf(in, in.Cond.Not(), s.args, e.siteLabel(s.site))
		case ir.Shade, ir.Poll:
			e.detour(s)
		case ir.Helper:
			e.helper(s.site)
		case ir.Leave:
			e.leave(s.site)
		case ir.Restart:
			jump(e.entries[int(in.Imm)])
		case ir.Jump:
			for _, m := range e.moves[b.Index] {
				e.target.Move(m.to, m.from)
			}
			jump(b.Succs[0])
		case ir.Branch:
			c, taken, other := in.Cond, b.Succs[0], b.Succs[1]
			if e.labelOf(taken) == next || other.Cold && !taken.Cold && e.labelOf(other) != next {
				c, taken, other = c.Not(), other, taken
			}
			e.target.JumpIf(in, c, s.args, e.labelOf(taken))
			jump(other)
		default:
			e.target.Emit(in, s.result, s.args)
			e.save(s.ref, s.result)
		}
	}
}

// save writes a value that was just made to its own word, if it has one.
func (e *emitter) save(ref ir.Ref, r Loc) {
	if e.spill[ref] != 0 {
		e.target.Move(e.spill[ref], r)
	}
}

func (e *emitter) siteLabel(site int32) Label {
	e.jumped[site] = true
	return Label(len(e.Blocks)) + Label(site)
}

func (e *emitter) detour(s step) {
	d := detour{s, e.newLabel(), e.newLabel()}
	e.target.JumpIf(&e.Insts[s.ref], 0, s.args, d.start)
	e.target.Bind(d.back, false)
	e.detours = append(e.detours, d)
}

func (s *Site) eachSaved(do func(r, word Loc)) {
	for set := s.saved; set != 0; set &= set - 1 {
		r := Loc(bits.TrailingZeros64(set))
		do(r, InWord(s.saveWord(r)))
	}
}

func (e *emitter) noteSite(index int32) {
	e.target.Move(InWord(SiteWord), inConstant(e.Unshared(int64(e.addressOf(&e.code.Sites[index])))))
}

func (e *emitter) returnSaving(site *Site) {
	site.eachSaved(func(r, word Loc) { e.target.Move(word, r) })
	e.target.Return()
}

func (e *emitter) leave(index int32) {
	e.noteSite(index)
	e.returnSaving(&e.code.Sites[index])
}

func (e *emitter) helper(index int32) {
	site := &e.code.Sites[index]
	e.leave(index)
	site.Resume = uintptr(e.target.Bind(e.newLabel(), false))
	site.eachSaved(e.target.Move)
}

func (e *emitter) outOfLine() {
	for _, d := range e.detours {
		e.target.Bind(d.start, false)
		if in := &e.Insts[d.ref]; in.Op == ir.Poll {
			e.helper(d.site)
		} else {
			e.target.Emit(in, nowhere, d.args)
			e.code.Logged += bits.OnesCount64(uint64(e.Insts[in.Args[2]].Imm))
		}
		e.target.Jump(d.back)
	}
	// The guards share one tail, which saves every register that any of them needs.
	tail, saved := e.newLabel(), uint64(0)
	for site, jumped := range e.jumped {
		if jumped {
			e.target.Bind(e.siteLabel(int32(site)), false)
			e.noteSite(int32(site))
			e.target.Jump(tail)
			saved |= e.code.Sites[site].saved
		}
	}
	e.target.Bind(tail, false)
	e.returnSaving(&Site{saved: saved})
}
