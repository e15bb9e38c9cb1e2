package membuf

// Storage returns all the bytes that a usable buffer is a view of, on the terms of [Buffer.Bytes],
// and where the buffer starts in them.
func (b *Buffer) Storage() (bytes []byte, offset int) { return b.storage.bytes, int(b.span.start) }

// Owned reports whether the bytes are the pool's.
func (b *Buffer) Owned() bool { return b.kind == owned }

// Constant reports whether the bytes can never change or end, as a string's.
func (b *Buffer) Constant() bool { return b.kind == constant }

// CanSurrender reports whether the pool owns the buffer's storage, and has none of it in flight.
func (b *Buffer) CanSurrender() bool { return b.Valid() && b.Owned() && b.storage.lent == 0 }

// Surrender gives up what [Buffer.Storage] returned, for another pool's [Buffer.InitOwning]. Every
// view of it then gives [ErrDangling]. It does nothing unless [Buffer.CanSurrender].
func (b *Buffer) Surrender() {
	if s := b.storage; b.CanSurrender() {
		s.pool.account(-len(s.bytes))
		s.reusable = false
		s.end()
	}
}

// Settle takes note of the loans that were released, as [Pool.EndFrame] does, for a borrower
// that does not go by frames.
func (p *Pool) Settle() { p.sweep() }
