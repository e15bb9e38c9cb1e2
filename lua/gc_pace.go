package lua

import (
	"math"
	"time"
)

// pacer decides when the tracer works, and keeps the script within its memory limit.
type pacer struct {
	// debt grows with each allocation. Once it is positive, the next safe point works.
	debt int
	// baseline + debt is the memory in use: what the last cycle reached, what has been
	// allocated since, and external.
	baseline int
	external int
	limit    int
	// credit is how far the limit is raised, for garbage that the next safe point collects.
	credit int
	// live is what the last cycle reached from the roots, less its weak tables.
	live int
	// allowance is how much was granted before the next cycle; bonus is the part of
	// it that was given because cycles have been finding nothing to do.
	allowance, bonus int
	idleCycles       int
	// hugeKeysDie says that the last cycle doubted keys of a huge weak table.
	hugeKeysDie bool
	// sunk counts down as machine code passes constructors whose tables it may never make. They
	// start cycles too, since a script may wait for one, but ever more seldom, by sunkDelay.
	sunk, sunkDelay int

	stopped, stress bool
	mode            CollectorMode
	cycles          int
	spent           time.Duration

	sharing
	grayLeft int // how long the last step left gray
}

// CollectorMode holds the settings of Lua's collectgarbage.
type CollectorMode struct {
	// Generational only makes each [State.CollectStep] a whole cycle: the tracer is
	// always incremental.
	Generational bool
	// Pause is the memory in use, in percent of what the last cycle left, at which
	// the next one starts. StepMultiplier is the tracer's speed, in percent.
	Pause, StepMultiplier int
}

const (
	minAllowance = 128 << 10
	// stepInterval is how much may be allocated between two steps of a cycle.
	stepInterval = 32 << 10
	// workPerByte is how many bytes are scanned for each one allocated, at normal speed.
	workPerByte = 2
	// workPerFinalizer is what running one finalizer counts as.
	workPerFinalizer = 128
	// idleWork bounds one CollectIdle.
	idleWork = 512 << 10
	// maxRescans is how often marking goes back to the stacks before it finishes in one go.
	maxRescans = 2
)

func (t *tracer) init() {
	t.limit, t.mode = math.MaxInt, CollectorMode{Pause: 200, StepMultiplier: 100}
	t.keep, t.guarded = t.mark, readOnlyBit
	t.grant(minAllowance)
	t.sunk = minAllowance / tableSize
}

func (p *pacer) inUse() int { return p.baseline + p.debt }

// grant allows so many bytes before the next step, but never the whole way to the
// limit, so that passing the limit always shows as debt first.
func (p *pacer) grant(bytes int) {
	used, parts := p.inUse(), 2
	if p.shared != nil {
		p.declare(used)
		parts = 8 // what is granted here is lost to the others
	}
	p.debt = -max(0, min(bytes, (p.limit-used)/parts))
	if p.stress {
		p.debt = 1
	}
	p.baseline = used - p.debt
	p.declare(p.reserved())
}

// press brings the next step nearer without counting memory.
func (p *pacer) press(bytes int) {
	p.debt += bytes
	p.baseline -= bytes
}

// hurry takes back the bonus: there is now something that a cycle might find.
func (p *pacer) hurry() {
	p.press(p.bonus)
	p.allowance -= p.bonus
	p.bonus, p.idleCycles = 0, 0
	p.sunk, p.sunkDelay = min(p.sunk, p.allowance/tableSize), 0
}

// paceSunk makes a step due.
func (t *tracer) paceSunk() {
	const maxDelay = 1 << 12
	if !t.inCycle() {
		t.sunkDelay = min(2*t.sunkDelay+1, maxDelay)
	}
	t.press(max(0, -t.debt) + 1)
	t.sunk = stepInterval / tableSize
}

// collectStep pays off the debt. The stack must be in use up to top, and no further.
func (L *State) collectStep() {
	g := L.g
	switch {
	case g.finalizing || g.closing:
		g.grant(stepInterval)
	case g.credit > 0:
		L.repayCredit()
	case g.stopped:
		g.grant(stepInterval)
	case g.stress:
		L.moveStack(len(L.stack) - stackSlack)
		L.advanceCycle(4 * objectWork)
	case g.nearLimit():
		L.advanceCycle(math.MaxInt)
	default:
		L.advanceCycle(g.workFor(g.debt))
	}
}

// nearLimit reports that a cycle must end now, since a recount cannot free garbage
// that awaits finalizers. Nearer still, cycles would leave the script no time.
func (p *pacer) nearLimit() bool {
	room := p.limit - p.inUse()
	return room < p.limit/16 && room > p.limit/64
}

func (p *pacer) workFor(bytes int) int {
	return (min(bytes, maxAllocation) + stepInterval) * workPerByte / 100 * max(10, min(p.mode.StepMultiplier, 1000))
}

// advanceCycle does about budget bytes of work, starting a cycle if need be, and
// reports whether the cycle is over, finalizers included.
func (L *State) advanceCycle(budget int) bool {
	g := L.g
	defer func(start time.Time) { g.spent += time.Since(start) }(time.Now())
	if !g.inCycle() {
		g.beginCycle()
	}
	if g.marking {
		// What the barrier has marked is extra, or it could take the whole of every step.
		budget += min(max(0, len(g.gray)-g.grayLeft)*objectWork, math.MaxInt-budget)
		start := g.work
		for g.marking && g.propagate(budget-(g.work-start)) {
			if g.rescans == maxRescans {
				g.finishMarking()
			} else {
				g.rescans++
				g.rescan()
			}
		}
		budget, g.grayLeft = budget-(g.work-start), len(g.gray)
	}
	if !g.marking && len(g.due) > 0 {
		L.runFinalizers(max(1, budget/workPerFinalizer))
	}
	g.sweep(max(budget, stepInterval))
	if g.inCycle() {
		g.grant(stepInterval)
		return false
	}
	g.rest()
	return true
}

func (t *tracer) inCycle() bool { return t.marking || len(t.due)+len(t.unswept) > 0 }

// finishMarking is the one part of a cycle that is not incremental.
func (g *global) finishMarking() {
	g.rescan()
	g.propagate(math.MaxInt)
	g.live = g.reached - g.weighWeakTables()
	g.cycles++
	// Values go before resurrection and keys after it, so that a finalizer finds its
	// object's properties, but nobody finds an object being finalized.
	g.clearWeakValues()
	g.condemn(false)
	g.markAll(g.due)
	g.propagate(math.MaxInt)
	g.clearWeakValues()
	g.beginSweep()
	g.growing.forgetIdle(g.strings)
	g.forgetDead()
	if g.idleCycles++; len(g.due)+len(g.weak) > 0 {
		g.idleCycles = 0
	}
	for _, L := range g.threads {
		L.trimStack()
	}
	g.endMarking()
	g.debt, g.baseline = 0, g.reached+g.external
}

// rest sets when the next cycle starts. A cycle is pure cost to a script that has
// neither finalizers nor weak tables at work, so then they get rarer.
func (p *pacer) rest() {
	const maxBonus = 7
	normal := max(minAllowance, (p.live+p.external)/100*(min(p.mode.Pause, 1000)-100))
	p.grant(normal * (1 + min(maxBonus, max(0, p.idleCycles-1))))
	p.allowance = -p.debt
	p.bonus = max(0, p.allowance-normal)
	p.sunk = p.allowance / tableSize * (1 + p.sunkDelay)
}

// asHost runs fn where finalizers may be called: in the running host function, or
// in one of its own if no script is running.
func (L *State) asHost(fn func(L *State)) {
	L = L.g.current
	if L.g.finalizing || L.g.closing {
		return
	}
	if L.g.nesting == 0 {
		// Errors in finalizers are warnings, and an abort has no script to stop.
		_ = L.Protect(func() { fn(L) })
		return
	}
	L.enter()
	fn(L)
}

// Collect runs a whole cycle and the finalizers that it finds. Inside a finalizer
// it does nothing, like the other methods that run the tracer.
func (L *State) Collect() { L.asHost((*State).collectAll) }

func (L *State) collectAll() {
	L.runFinalizers(math.MaxInt)
	L.g.beginCycle()
	L.advanceCycle(math.MaxInt)
}

// CollectStep works as if so many more bytes had been allocated, or does one small
// step if that is 0. It reports whether a cycle ended.
func (L *State) CollectStep(bytes int) (ended bool) {
	g := L.g
	if g.mode.Generational {
		L.Collect()
		return true
	}
	L.asHost(func(L *State) {
		if bytes > 0 {
			if g.press(min(bytes, maxAllocation)); g.debt > 0 {
				ended = L.advanceCycle(g.workFor(g.debt))
			}
			return
		}
		ended = L.advanceCycle(g.workFor(0))
	})
	return ended
}

// CollectIdle does a bounded share of the work that will soon be due, so that the
// script is not interrupted for it. Call it where the script would wait anyway.
func (L *State) CollectIdle() {
	g := L.g
	if !g.stopped && (g.inCycle() || -g.debt < g.allowance/2) {
		L.asHost(func(L *State) {
			if !L.advanceCycle(max(idleWork, g.workFor(g.debt))) && !g.stress {
				g.grant(idleWork / workPerByte) // the allocation that this work has paid for
			}
		})
	}
}

// InFinalizer reports whether a finalizer is running.
func (L *State) InFinalizer() bool { return L.g.finalizing }

// IsClosing reports whether [State.Close] has begun.
func (L *State) IsClosing() bool { return L.g.closing }

// CollectorRunning reports whether the tracer runs by itself.
func (L *State) CollectorRunning() bool { return !L.g.stopped }

// SetCollectorRunning stops or restarts the tracer. Go frees memory either way.
func (L *State) SetCollectorRunning(running bool) {
	L.g.stopped, L.g.bonus = !running, 0
	L.g.grant(0)
}

// CollectorMode returns the tracer's settings.
func (L *State) CollectorMode() CollectorMode { return L.g.mode }

// SetCollectorMode changes the tracer's settings.
func (L *State) SetCollectorMode(mode CollectorMode) { L.g.mode = mode }

// SetTracerStress makes the tracer take a small step, and the stack move, at every
// safe point. It is for tests: a value that a host forgot to keep alive shows soon.
func (L *State) SetTracerStress(on bool) {
	L.g.stress = on
	L.g.grant(0)
}

// TracerStats returns how many cycles the tracer has finished, and the time that it
// and the finalizers have taken.
func (L *State) TracerStats() (cycles int, spent time.Duration) { return L.g.cycles, L.g.spent }

// Pressure paces the tracer as an allocation would, for memory that is not the
// script's, such as a GPU's.
func (L *State) Pressure(bytes int) { L.g.press(min(bytes, maxAllocation)) }
