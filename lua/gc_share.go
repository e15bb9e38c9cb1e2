package lua

// States on several goroutines can share one memory limit. Each declares what it uses, with what
// it may allocate before it next looks, and takes as its own limit what the others leave.

import (
	"math"
	"sync/atomic"
)

type sharedLimit struct{ total, claimed atomic.Int64 }

// sharing is a pacer's part in a sharedLimit.
type sharing struct {
	shared   *sharedLimit
	declared int
	// borrowed is the bytes of strings that the state may reach, but that their parcel has claimed.
	borrowed int
	isWorker bool
	// afterMakingRoom is the least that has been in use since MakeRoom last collected.
	afterMakingRoom int
}

// MemoryShare lets other states share the memory limit of the one that it came from.
type MemoryShare struct{ limit *sharedLimit }

// ShareMemoryLimit returns the means by which other states join this one's limit.
func (L *State) ShareMemoryLimit() MemoryShare {
	g := L.g
	if g.shared == nil {
		g.shared = new(sharedLimit)
		L.SetMemoryLimit(g.limit)
	}
	return MemoryShare{g.shared}
}

// Join makes a new state count towards the limit. Workers stop a little short of it, so that one
// that runs away fails before the state that started it does.
func (s MemoryShare) Join(worker *State) {
	worker.g.shared, worker.g.isWorker = s.limit, true
	worker.g.grant(minAllowance)
}

// reserved is the memory in use once the tracer next works.
func (p *pacer) reserved() int { return p.baseline + max(0, p.debt) }

// declare tells the other states what this one needs, and takes note of what they leave.
func (p *pacer) declare(bytes int) {
	if p.shared == nil {
		return
	}
	bytes = max(0, bytes-p.borrowed)
	others := int(p.shared.claimed.Add(int64(bytes-p.declared))) - bytes
	total := int(min(p.shared.total.Load(), math.MaxInt/2))
	if p.isWorker {
		total -= total / 16
	}
	p.declared, p.limit = bytes, max(1, total-others+p.borrowed)
}

// MakeRoom collects garbage that counts against the states which share this one's limit, since
// they cannot. It does so only if there may be enough of it to matter. Call it before they
// start, and in a worker that is about to be idle.
func (L *State) MakeRoom() {
	const maxIdleGarbage = 4 << 20
	g := L.g
	tolerated := (g.limit - g.inUse()) / 2
	if g.isWorker && g.nesting == 0 {
		tolerated = min(maxIdleGarbage, g.limit/256)
	}
	if g.inUse()-g.afterMakingRoom > tolerated || g.borrowed > maxIdleGarbage && g.nesting == 0 {
		L.Collect()
		g.afterMakingRoom = g.inUse()
	}
	g.afterMakingRoom = min(g.afterMakingRoom, g.inUse())
	if g.nesting == 0 {
		g.borrowed = 0
	}
	g.declare(g.reserved())
}
