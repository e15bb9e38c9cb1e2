package membuf

// storageKind says who owns some bytes, and so when they end.
type storageKind uint8

const (
	// owned bytes are the pool's. They end with their last view, and can move.
	owned storageKind = iota
	// constant bytes are Go's and never change.
	constant
	// hosted bytes end when the host revokes them.
	hosted
	// perFrame bytes are the renderer's, and end with the frame.
	perFrame
)

// storage is the bytes that views share. A storage value is reused for other
// bytes only when users is 0, so an unfreed view can always trust its fields;
// anything else must compare generation first. It fits one 64-byte cache line.
type storage struct {
	bytes []byte
	// flights lists the handoffs of the current bytes, newest first.
	flights *flight
	// busy indexes the ranges of those flights. It is made by the first write
	// that needs it.
	busy *spanSet
	pool *Pool
	// generation grows whenever the bytes end. It never wraps: see recycle.
	generation uint32
	// users counts the views not yet freed and the pending read-backs.
	users int32
	// lent counts the handoffs not yet released: the sum over the views.
	lent int32
	kind storageKind
	// reusable says that bytes has a size class's capacity and no other owner.
	reusable bool
	// watched says that the pool lists open windows on the bytes.
	watched bool
	// rewritten says that a write has moved the bytes, so that the next probably would too.
	rewritten bool
}

// drop removes one user.
func (s *storage) drop() {
	s.users--
	if s.users == 0 && (s.kind == owned || s.kind == constant) {
		s.pool.recycle(s)
	}
}

// end makes every view of the storage, and every pointer into it, invalid.
func (s *storage) end() {
	s.shutWindows()
	s.generation++
	s.bytes = nil
}

// inFlight reports whether the renderer holds any of the bytes in a range.
func (s *storage) inFlight(target span) bool {
	newest := s.flights
	switch {
	case newest == nil || target.start == target.end:
		return false
	case newest.span.overlaps(target):
		return true
	case newest.older == nil:
		return false
	}
	if s.busy == nil {
		s.busy = new(spanSet)
	}
	for f := newest; f != nil && !f.indexed; f = f.older {
		f.indexed = true
		s.busy.add(f.span)
	}
	return s.busy.overlaps(target)
}

// prepareWrite makes a range safe to write, by moving the storage to a copy
// if the renderer holds any of it.
func (s *storage) prepareWrite(target span, writer *Buffer) error {
	if !s.inFlight(target) {
		return nil
	}
	if s.kind != owned {
		return ErrInFlight
	}
	if err := s.pool.admit(len(s.bytes)); err != nil {
		return err
	}
	// The views keep pointing at s, so s takes the new bytes, and the new
	// storage keeps the old ones for the flights.
	s.shutWindows()
	old, _ := s.pool.allocate(len(s.bytes))
	copy(old.bytes, s.bytes)
	old.bytes, s.bytes = s.bytes, old.bytes
	old.reusable, s.reusable = s.reusable, old.reusable
	for f := s.flights; f != nil; f = f.older {
		f.snapshot, f.listed = old, false
		old.users++
	}
	s.flights, s.rewritten = nil, true
	s.busy.reset()
	s.pool.stats.Moves++
	s.pool.report(Copied, writer)
	return nil
}

// unlistReleased takes the released flights off the list, and empties its index.
func (s *storage) unlistReleased() {
	link := &s.flights
	for f := s.flights; f != nil; f = f.older {
		f.indexed, f.listed = false, !f.released
		if f.listed {
			*link, link = f, &f.older
		}
	}
	*link = nil
	s.busy.reset()
}
