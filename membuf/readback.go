package membuf

// A ReadBack is a promise of bytes that the renderer delivers in a later
// frame. While it is pending the storage stays, even if all its views are
// freed. End it with Deliver or Cancel.
type ReadBack struct {
	target  Buffer // describes the range; never open
	pending bool
}

// CanReadBack returns the reason why the buffer cannot take a read-back, if any.
func (b *Buffer) CanReadBack() error {
	switch {
	case !b.Valid():
		return b.Err()
	case b.readOnly:
		return ErrReadOnly
	case b.kind == perFrame:
		return ErrPerFrame
	}
	return nil
}

// ExpectReadBack reserves the buffer as the target of a read-back.
func (b *Buffer) ExpectReadBack() (*ReadBack, error) {
	if err := b.CanReadBack(); err != nil {
		return nil, err
	}
	readBack := &ReadBack{pending: true}
	readBack.target.describe(b.storage, b.span, false)
	b.storage.users++
	return readBack, nil
}

// Deliver writes data at the start of the buffer and ends the read-back. It is
// a write like any other, so call it on the pool's goroutine; on an error
// nothing is written.
func (r *ReadBack) Deliver(data []byte) error {
	if !r.pending {
		return ErrClosed
	}
	defer r.Cancel()
	if s := r.target.storage; s.flights != nil {
		// This runs inside a frame, whose releases EndFrame has yet to see.
		s.pool.sweep()
	}
	target, err := Pointer{view: &r.target}.Writable(0, len(data))
	copy(target, data)
	return err
}

// Cancel ends the read-back, if it is pending, and writes nothing.
func (r *ReadBack) Cancel() {
	if r.pending {
		r.pending = false
		r.target.storage.drop()
	}
}
