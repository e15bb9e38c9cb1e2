package lua

// An allocation is refused only if what the script can reach leaves no room for it.
// Nothing can be collected in the middle of one, where Go variables hold values and
// tables are half changed. So the tracer only counts there, and lends the room of any
// garbage that awaits a finalizer or lies in a weak table. The next safe point collects it.

import (
	"math"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

// maxAllocation is refused even without a limit: Go would die trying.
const maxAllocation = 1 << 36

// charge counts an allocation that is about to be made, or refuses it.
func (g *global) charge(bytes int) {
	if bytes > -g.debt {
		g.checkLimit(bytes)
	}
	g.debt += bytes
}

func (g *global) checkLimit(bytes int) {
	if g.nesting > 0 && !g.admits(bytes) {
		g.starve()
	}
}

func (g *global) starve() {
	g.current.starved = true
	panic(&raised{value: String(ErrMemory.Error()), cause: ErrMemory, handled: true})
}

func (g *global) admits(bytes int) bool {
	if g.shared == nil {
		return g.hasRoom(bytes)
	}
	// Looking again once the bytes are declared keeps two states from taking the same room.
	if g.declare(g.reserved()); g.hasRoom(bytes) {
		if g.declare(max(g.reserved(), g.inUse()+bytes)); g.hasRoom(bytes) {
			return true
		}
	}
	g.declare(g.reserved())
	return false
}

func (g *global) hasRoom(bytes int) bool {
	switch {
	case bytes > g.limit || bytes > maxAllocation:
		return false
	case bytes-g.credit <= g.limit-g.inUse():
		return true
	}
	garbage := min(g.recount(), g.limit)
	switch missing := bytes - g.roomAfterCollecting(); {
	case missing > garbage:
		return g.collectCallbacks() && g.admits(bytes)
	case missing > 0:
		g.credit = garbage
		g.press(1)
	}
	return true
}

// roomAfterCollecting leaves a margin, which keeps a script at its limit from collecting all the time.
func (p *pacer) roomAfterCollecting() int { return p.limit - p.limit/64 - p.inUse() }

// recount measures the memory in use, with no effect that a script could see, and asks
// for a real cycle at the next safe point. It returns how much of it that cycle should free.
func (g *global) recount() (garbage int) {
	g.current.enter()
	g.measuring = true
	g.beginCycle()
	g.propagate(math.MaxInt)
	live := g.reached + g.external - g.refundsDue()

	g.noneWeak = true
	g.markAll(g.watched)
	g.markAll(g.due)
	for _, weak := range g.weak {
		g.partial = append(g.partial, partialScan{table: weak.Table})
	}
	g.propagate(math.MaxInt)
	g.endMarking()
	g.measuring, g.noneWeak = false, false
	g.debt, g.baseline, g.bonus = 0, g.reached+g.external, 0
	return g.baseline - live
}

// refundsDue estimates what the finalizers of unmarked userdata would refund. One whose
// class does not say may hold all that the others leave unexplained.
func (t *tracer) refundsDue() int {
	refunds, unexplained, anyUnknown := 0, t.external, false
	for _, list := range [...][]Value{t.watched, t.due} {
		for _, v := range list {
			if !v.is(kindUserdata) || v.userdata().class.living != nil {
				continue
			}
			u := v.userdata()
			dead := !t.isMarked(&u.header)
			if u.class.holds == nil {
				anyUnknown = anyUnknown || dead && u.class.finalize != nil
				continue
			}
			held := u.class.holds(u.data)
			if unexplained -= held; dead {
				refunds += held
			}
		}
	}
	if anyUnknown {
		refunds += max(0, unexplained)
	}
	return refunds
}

// liveRegisters counts the registers that the instruction in progress, which is
// allocating, can still need. Those above may hold anything from earlier calls.
func (f *frame) liveRegisters() int {
	p, pc := f.closure.proto, f.pc
	last := pc.A
	switch f.op() {
	case bytecode.NewTable, bytecode.Closure:
	case bytecode.SetIndexK:
		last = max(last, pc.B)
	case bytecode.SetInt, bytecode.SetField, bytecode.Concat:
		last = max(last, pc.C)
	case bytecode.SetIndex:
		last = max(last, pc.B, pc.C)
	default:
		return p.FrameSize
	}
	count := int(last/slotSize) + 1
	for count < p.FrameSize && (len(p.Lines) == 0 || p.LocalName(p.index(pc), count) != "") {
		count++
	}
	return count
}

// repayCredit collects the garbage whose room was lent. If that was kept after all, as a
// finalizer may do, the error comes now.
func (L *State) repayCredit() {
	g := L.g
	// What a finalizer was given is freed only by the cycle after it.
	const maxCycles = 3
	for cycle := 0; cycle < maxCycles && g.roomAfterCollecting() < 0; cycle++ {
		L.collectAll()
	}
	if g.credit = 0; g.inUse() > g.limit {
		g.starve()
	}
}

// MemoryInUse estimates the script's memory in bytes, garbage since the last cycle included.
func (L *State) MemoryInUse() int { return L.g.inUse() }

// SetMemoryLimit makes allocations past so many bytes raise Lua's "not enough
// memory" error. 0 means no limit.
func (L *State) SetMemoryLimit(bytes int) {
	if L.g.limit = bytes; bytes <= 0 {
		L.g.limit = math.MaxInt
	}
	if L.g.shared != nil {
		L.g.shared.total.Store(int64(L.g.limit))
	}
	L.g.bonus = 0
	L.g.grant(-L.g.debt)
}

// CheckMemory raises "not enough memory" unless so many more bytes fit. Call it
// before an allocation whose size a script controls: Go cannot survive a failed one.
func (L *State) CheckMemory(bytes int) {
	if bytes > -L.g.debt {
		L.g.checkLimit(bytes)
	}
}

// Charge counts bytes that a host object holds as the script's, until [State.Refund].
// They count towards the memory limit, which Charge checks, and pace the tracer.
func (L *State) Charge(bytes int) {
	L.g.charge(bytes)
	L.g.external += bytes
}

// Refund undoes [State.Charge].
func (L *State) Refund(bytes int) {
	L.g.external -= bytes
	L.g.baseline -= bytes
}
