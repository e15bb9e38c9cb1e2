package membuf

import "math"

const (
	// MaxSize is the length of the largest buffer: 2 GiB less one byte.
	MaxSize = math.MaxInt32

	// DefaultRetention is how many bytes of freed storage a pool keeps for reuse.
	DefaultRetention = 128 << 20

	// PoisonByte fills freed storage when [Options.Poison] is set.
	PoisonByte = 0xDB
)

// A Meter follows the bytes that a pool's buffers own, and may limit them.
type Meter interface {
	// Admit is asked before an allocation, which its error refuses.
	Admit(bytes int) error
	// Add reports that the bytes owned have changed by delta.
	Add(delta int)
}

// Options configure a pool. The zero value gives the defaults.
type Options struct {
	// Retention bounds the freed storage kept for reuse, in bytes. Zero means
	// DefaultRetention; a negative value keeps none.
	Retention int
	// Meter, if not nil, is told of the bytes owned.
	Meter Meter
	// Poison overwrites storage as it is freed, so that a test sees at once
	// when something still reads it.
	Poison bool
}

// Stats are a pool's counters.
type Stats struct {
	// Live is the number of buffers not yet freed.
	Live int
	// Bytes is the storage that they own, old copies still in flight
	// included. A string's, a host's or a frame's bytes count 0.
	Bytes int
	// Retained is the freed storage kept for reuse, in bytes.
	Retained int
	// InFlight is the number of handoffs not yet released.
	InFlight int
	// Handoffs, Releases and Moves are running totals. A move is the copy
	// made by a write to bytes in flight.
	Handoffs, Releases, Moves int64
}

// A Pool allocates storage, recycles it, and keeps the count of its handoffs.
type Pool struct {
	meter  Meter
	poison bool
	stats  Stats

	observer func(Event, *Buffer)

	shelves shelves

	flights      []*flight // not yet seen released, oldest first
	spareFlights []*flight

	frame frameRegions
	hosts map[*storage]*Host // those whose free function has yet to run

	windows     map[*storage]*Window // the newest of those that are open
	openWindows int
}

// NewPool returns an empty pool.
func NewPool(options Options) *Pool {
	if options.Retention == 0 {
		options.Retention = DefaultRetention
	}
	return &Pool{
		meter:   options.Meter,
		poison:  options.Poison,
		shelves: shelves{limit: options.Retention},
		hosts:   map[*storage]*Host{},
		windows: map[*storage]*Window{},
	}
}

// New returns a buffer of zeroed bytes. [Buffer] has the other ways to make one.
func (p *Pool) New(size int) (*Buffer, error) {
	buffer := new(Buffer)
	if err := buffer.InitZeroed(p, size); err != nil {
		return nil, err
	}
	return buffer, nil
}

// Stats returns the counters.
func (p *Pool) Stats() Stats {
	stats := p.stats
	stats.InFlight = len(p.flights)
	stats.Retained = p.shelves.retained
	return stats
}

// EndFrame must follow each frame of the renderer, and its shutdown. It
// expires per-frame memory, takes note of the loans that were released, and
// frees what waited for them.
func (p *Pool) EndFrame() {
	p.frame.expire()
	p.sweep()
	p.report(FrameEnded, nil)
	if p.shelves.age() {
		p.trimSpareFlights()
	}
}

// Close ends the frame, revokes all host memory and drops the retained
// storage. Shut the renderer down first: host memory that is still in flight
// is not freed before a later EndFrame has seen it released.
func (p *Pool) Close() {
	p.EndFrame()
	for _, host := range p.hosts {
		host.Revoke()
	}
	p.shelves = shelves{limit: -1}
	p.spareFlights = nil
}

// admit checks a size before anything is allocated, because Go cannot recover
// from a failed allocation.
func (p *Pool) admit(size int) error {
	if err := checkSize(size); err != nil {
		return err
	}
	if p.meter != nil {
		return p.meter.Admit(size)
	}
	return nil
}

func (p *Pool) account(delta int) {
	p.stats.Bytes += delta
	if p.meter != nil {
		p.meter.Add(delta)
	}
}

// allocate returns owned storage, and whether its bytes are known to be zero.
func (p *Pool) allocate(size int) (s *storage, zeroed bool) {
	p.account(size)
	class, capacity := sizeClass(size)
	if s = p.shelves.take(class); s != nil {
		s.kind, s.bytes, s.reusable = owned, s.bytes[:size], true
		return s, false
	}
	reusable := capacity <= p.shelves.limit/2
	if !reusable {
		capacity = size
	}
	return &storage{pool: p, kind: owned, bytes: make([]byte, size, capacity), reusable: reusable}, true
}

// wrap returns storage for bytes that the pool did not allocate.
func (p *Pool) wrap(kind storageKind, bytes []byte) *storage {
	s := p.shelves.take(emptyClass)
	if s == nil {
		s = &storage{pool: p}
	}
	s.kind, s.bytes, s.reusable = kind, bytes, false
	return s
}

// recycle frees storage that nothing uses any more.
func (p *Pool) recycle(s *storage) {
	s.generation++
	s.busy, s.rewritten = nil, false
	if s.kind == owned {
		p.account(-len(s.bytes))
	}
	if !s.reusable {
		s.bytes = nil
	}
	if p.poison {
		Fill(s.bytes, []byte{PoisonByte})
	}
	// Were the generation to wrap, an old pointer could match again.
	if s.generation == math.MaxUint32 || !p.shelves.put(s) {
		s.bytes = nil // a stale pointer may hold s for ever
	}
}

// Owns reports whether b is usable, and its bytes are the pool's own.
func (p *Pool) Owns(b *Buffer) bool {
	return b.Valid() && b.storage.pool == p && b.storage.kind == owned
}
