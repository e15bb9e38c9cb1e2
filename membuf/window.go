package membuf

// maxOpenWindows bounds the windows that a pool remembers, since their holders need not
// say when they are done. One more shuts them all.
const maxOpenWindows = 1 << 16

// A Window lets its holder keep a buffer's bytes between calls, and use them unchecked.
type Window struct {
	// Holder is told when the bytes may no longer be used: at a handoff, a move, a
	// close or the end of their storage, and perhaps at other times. It must not use the
	// pool then, and opens the window again when it next needs it.
	Holder interface{ Shut() }

	listed bool
	next   *Window // on the same storage
}

// OpenWindow returns a range of the buffer, to be read until the window is shut. writable
// says whether it may be written too: it is not read-only, and none of it is in flight.
// A window serves one buffer only.
func (b *Buffer) OpenWindow(w *Window, offset, size int) (bytes []byte, writable bool, err error) {
	part, err := b.locate("window", offset, size)
	if err != nil {
		return nil, false, err
	}
	s := b.storage
	if !w.listed {
		pool := s.pool
		if pool.openWindows == maxOpenWindows {
			for other := range pool.windows {
				other.shutWindows()
			}
		}
		w.listed, w.next, pool.windows[s], s.watched = true, pool.windows[s], w, true
		pool.openWindows++
	}
	return s.bytes[part.start:part.end:part.end], !b.readOnly && !s.inFlight(part), nil
}

func (s *storage) shutWindows() {
	if s.watched {
		s.pool.shutWindows(s)
	}
}

func (p *Pool) shutWindows(s *storage) {
	for w := p.windows[s]; w != nil; p.openWindows-- {
		w.Holder.Shut()
		next := w.next
		w.listed, w.next = false, nil
		w = next
	}
	delete(p.windows, s)
	s.watched = false
}
