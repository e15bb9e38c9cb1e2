package membuf

import "sync/atomic"

// A flight is the pool's record of one handoff. Its pending counter is all
// that the renderer's goroutine touches; sweep does the rest of a release on
// the pool's own, so that no other field needs a lock.
type flight struct {
	pending  atomic.Int32
	span     span
	released bool // as sweep found it
	listed   bool // it is in its storage's list of flights
	indexed  bool // the span is in its storage's busy set
	buffer   *Buffer
	// snapshot holds the lent bytes when the buffer's storage does not: after
	// a move, or as the copy that was lent instead.
	snapshot *storage
	older    *flight
}

// Lend hands the buffer's bytes over and adds 1 to its count. Check
// [Buffer.CanLend] first: an unusable buffer lends nothing.
func (b *Buffer) Lend() Loan {
	if !b.Valid() {
		return Loan{}
	}
	s, bytes := b.storage, b.bytes()
	pool := s.pool
	var snapshot *storage
	if b.lendsCopy() {
		snapshot, _ = pool.allocate(len(bytes))
		snapshot.users++
		copy(snapshot.bytes, bytes)
		bytes = snapshot.bytes[:len(bytes):len(bytes)]
	}
	f := pool.newFlight()
	f.buffer, f.span, f.snapshot = b, b.span, snapshot
	if snapshot == nil {
		s.shutWindows()
		f.listed, f.indexed, f.older, s.flights = true, false, s.flights, f
	}
	b.lent++
	s.lent++
	pool.stats.Handoffs++
	pool.report(HandedOver, b)
	return NewLoan(bytes, &f.pending)
}

// lendsCopy is true of per-frame memory, which ends before its release, and of a small part of
// storage that is being rewritten in flight, where each write would otherwise copy the whole.
// So after the first move, no handoff costs more than four times its size.
func (b *Buffer) lendsCopy() bool {
	return b.kind == perFrame || b.storage.rewritten && b.Len() < len(b.storage.bytes)/4
}

// CanLend returns the reason why the buffer cannot be handed over, if any.
// Beyond [Buffer.Err], there must be room for any copy.
func (b *Buffer) CanLend() error {
	if !b.Valid() {
		return b.Err()
	}
	if b.lendsCopy() {
		return b.storage.pool.admit(b.Len())
	}
	return nil
}

func (p *Pool) newFlight() *flight {
	var f *flight
	if top := len(p.spareFlights) - 1; top >= 0 {
		f = p.spareFlights[top]
		p.spareFlights = p.spareFlights[:top]
	} else {
		f = new(flight)
	}
	p.flights = append(p.flights, f)
	return f
}

// trimSpareFlights forgets what a past burst of handoffs left behind.
func (p *Pool) trimSpareFlights() {
	if keep := 1024 + 2*len(p.flights); len(p.spareFlights) > 2*keep {
		p.spareFlights = append([]*flight(nil), p.spareFlights[:keep]...)
		p.flights = append([]*flight(nil), p.flights...)
	}
}

// sweep finishes the flights that were released, in time proportional to the
// flights. It touches only the storage of those that end.
func (p *Pool) sweep() {
	// Each counter is read once, since a release may come at any moment.
	for _, f := range p.flights {
		f.released = f.pending.Load() <= 0
	}
	var drained []*Host
	remaining := p.flights[:0]
	for _, f := range p.flights {
		if !f.released {
			remaining = append(remaining, f)
			continue
		}
		s := f.buffer.storage
		if f.listed {
			s.unlistReleased()
		}
		if s.kind == hosted && s.lent == 1 {
			drained = append(drained, p.hosts[s])
		}
		p.land(f)
	}
	p.flights = remaining
	// The host's code runs last, when the pool is whole again.
	for _, host := range drained {
		host.freeIfDone()
	}
}

func (p *Pool) land(f *flight) {
	b := f.buffer
	b.lent--
	b.storage.lent--
	p.report(Released, b)
	if b.state == closing && b.lent == 0 {
		b.free(closed)
	}
	if f.snapshot != nil {
		f.snapshot.drop()
	}
	f.buffer, f.snapshot, f.older = nil, nil, nil
	p.spareFlights = append(p.spareFlights, f)
	p.stats.Releases++
}
