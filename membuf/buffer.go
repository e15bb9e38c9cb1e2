package membuf

type viewState uint8

const (
	freed viewState = iota // so that the zero Buffer is unusable
	open
	closing // closed, but its own handoffs are still in flight
	closed
)

// A Buffer is a fixed-length view of some storage.
//
// So that it can live inside a larger object without an allocation of its own,
// it is set up in place: call one Init method, once, on a zero Buffer. If that
// fails the Buffer stays zero. It must not be copied.
type Buffer struct {
	_          noCopy
	storage    *storage
	generation uint32 // of the storage, when the view was made
	span       span
	lent       int32 // this view's own count
	state      viewState
	kind       storageKind // kept here, since freed storage is reused
	readOnly   bool
	// recycled marks the pool's own views of per-frame memory; see Pointer.
	recycled bool
}

// noCopy makes go vet report copies.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

// Share returns b's part of the bytes that the pool owns: its storage divided among
// the views of it. It is 0 while freeing b would have to wait for the renderer.
func (b *Buffer) Share() int {
	if b.state != open || b.kind != owned || b.storage.lent > 0 {
		return 0
	}
	return len(b.storage.bytes) / int(b.storage.users)
}

// InitZeroed makes b a buffer of zeroed bytes from the pool.
func (b *Buffer) InitZeroed(pool *Pool, size int) error {
	if err := pool.admit(size); err != nil {
		return err
	}
	s, zeroed := pool.allocate(size)
	if !zeroed {
		clear(s.bytes)
	}
	b.openWhole(s)
	return nil
}

// InitUnfilled makes b a buffer from the pool and returns its bytes, which
// hold whatever their last owner left. The caller must overwrite them all, or
// close b, before anything else sees it.
func (b *Buffer) InitUnfilled(pool *Pool, size int) ([]byte, error) {
	if err := pool.admit(size); err != nil {
		return nil, err
	}
	s, _ := pool.allocate(size)
	b.openWhole(s)
	return b.bytes(), nil
}

// InitOwning makes b a buffer that takes bytes over, uncopied. The caller must
// not write them afterwards. They count as owned, but are never reused.
func (b *Buffer) InitOwning(pool *Pool, bytes []byte) error {
	if err := pool.admit(len(bytes)); err != nil {
		return err
	}
	pool.account(len(bytes))
	b.openWhole(pool.wrap(owned, bytes))
	return nil
}

// InitString makes b a read-only buffer of a string's bytes, uncopied.
func (b *Buffer) InitString(pool *Pool, text string) error {
	if err := checkSize(len(text)); err != nil {
		return err
	}
	b.openWhole(pool.wrap(constant, stringBytes(text)))
	return nil
}

// InitSlice makes b a view of part of parent. It needs the storage only, so it
// outlives a closed parent.
func (b *Buffer) InitSlice(parent *Buffer, offset, size int) error {
	part, err := parent.locate("slice", offset, size)
	if err != nil {
		return err
	}
	b.open(parent.storage, part, parent.readOnly)
	return nil
}

// InitAt makes b a view of size bytes at a pointer.
func (b *Buffer) InitAt(pointer Pointer, size int) error {
	part, err := pointer.locate(size)
	if err != nil {
		return err
	}
	b.open(pointer.view.storage, part, pointer.view.readOnly)
	return nil
}

func (b *Buffer) openWhole(s *storage) {
	b.open(s, span{end: int32(len(s.bytes))}, s.kind == constant)
}

func (b *Buffer) open(s *storage, part span, readOnly bool) {
	if b.storage != nil {
		panic("membuf: Buffer initialized twice")
	}
	b.describe(s, part, readOnly)
	b.state = open
	s.users++
	s.pool.stats.Live++
	s.pool.report(Made, b)
}

// describe fills in what a Pointer needs. Alone, it leaves b no user of s.
func (b *Buffer) describe(s *storage, part span, readOnly bool) {
	b.storage, b.generation, b.kind = s, s.generation, s.kind
	b.span, b.readOnly = part, readOnly
}

// Valid reports whether the buffer can be used.
func (b *Buffer) Valid() bool {
	return b.state == open && b.generation == b.storage.generation
}

// Err returns the reason why the buffer cannot be used, if any.
func (b *Buffer) Err() error {
	switch {
	case b.Valid():
		return nil
	case b.state == freed:
		return ErrFreed
	case b.state != open:
		return ErrClosed
	}
	return b.whyEnded()
}

func (b *Buffer) whyEnded() error {
	switch b.kind {
	case hosted:
		return ErrRevoked
	case perFrame:
		return ErrExpired
	}
	return ErrDangling
}

// Len returns the length in bytes.
func (b *Buffer) Len() int { return int(b.span.end - b.span.start) }

// ReadOnly reports whether writes are refused.
func (b *Buffer) ReadOnly() bool { return b.readOnly }

// Freeze makes this view, and those made from it later, read-only.
func (b *Buffer) Freeze() {
	b.readOnly = true
	if b.Valid() {
		b.storage.shutWindows()
	}
}

// Bytes returns the contents, or nil if the buffer cannot be used. The slice
// is for reading, and only until the next write, close or end of a frame.
func (b *Buffer) Bytes() []byte {
	if !b.Valid() {
		return nil
	}
	return b.bytes()
}

func (b *Buffer) bytes() []byte { return b.storage.bytes[b.span.start:b.span.end:b.span.end] }

// Writable returns a range of the buffer for the caller to change at once. The
// slice must not be written after the next handoff, close or end of a frame.
//
// If the renderer holds any of the range, the storage first moves to a copy.
// Slices that Bytes returned earlier still show the old contents then.
func (b *Buffer) Writable(offset, size int) ([]byte, error) {
	part, err := b.locate("write", offset, size)
	if err != nil {
		return nil, err
	}
	return b.writable(part)
}

// WritableInPlace is the fast part of Writable, small enough to be inlined. It
// returns the whole buffer if nothing stands in the way of writing any of it,
// and nil otherwise.
func (b *Buffer) WritableInPlace() []byte {
	if !b.Valid() || b.readOnly || b.storage.flights != nil {
		return nil
	}
	return b.bytes()
}

// TrySetByte writes one byte if that needs no move, and reports whether it did.
// It never asks the meter.
func (b *Buffer) TrySetByte(offset int, value byte) bool {
	if !b.Valid() || b.readOnly || !within(offset, 1, b.Len()) {
		return false
	}
	start := b.span.start + int32(offset)
	if b.storage.inFlight(span{start, start + 1}) {
		return false
	}
	b.storage.bytes[start] = value
	return true
}

func (b *Buffer) writable(part span) ([]byte, error) {
	if b.readOnly {
		return nil, ErrReadOnly
	}
	if err := b.storage.prepareWrite(part, b); err != nil {
		return nil, err
	}
	return b.storage.bytes[part.start:part.end:part.end], nil
}

// Write copies data into the buffer: all of it, or on an error none. Data may
// be a part of the buffer itself.
func (b *Buffer) Write(offset int, data []byte) error {
	target, err := b.Writable(offset, len(data))
	copy(target, data)
	return err
}

// locate turns a range of the buffer into one of its storage.
func (b *Buffer) locate(operation string, offset, size int) (span, error) {
	if !b.Valid() {
		return span{}, b.Err()
	}
	if !within(offset, size, b.Len()) {
		return span{}, rangeError(operation, offset, size, b.Len())
	}
	start := b.span.start + int32(offset)
	return span{start, start + int32(size)}, nil
}

// Refs returns the handoffs of the buffer's storage, through any of its views,
// that are not yet released. It is 0 once the buffer is freed.
func (b *Buffer) Refs() int {
	if b.state != open && b.state != closing {
		return 0
	}
	return int(b.storage.lent)
}

// InFlight reports whether a handoff of this very view is not yet released.
func (b *Buffer) InFlight() bool { return b.lent > 0 }

// TryFree frees the buffer, unless its own count is above 0: then it changes
// nothing and reports false. It is for finalizers, which try again later.
func (b *Buffer) TryFree() bool {
	if b.lent > 0 {
		b.storage.pool.report(Resurrected, b)
		return false
	}
	if b.state == open {
		b.free(freed)
	}
	return true
}

// Close makes the buffer unusable, and frees it as soon as its own count is 0.
// Closing again does nothing.
func (b *Buffer) Close() {
	switch {
	case b.state != open:
	case b.lent > 0:
		b.state = closing
		b.storage.shutWindows()
		b.storage.pool.report(Closed, b)
	default:
		b.free(closed)
	}
}

func (b *Buffer) free(final viewState) {
	b.state = final
	b.storage.shutWindows()
	b.storage.pool.stats.Live--
	b.storage.pool.report(Freed, b)
	b.storage.drop()
}
