package membuf

import "fmt"

// A Pointer is a place in some storage, and knows how many bytes follow it. It
// does not keep the storage from being freed; using it afterwards is an error.
// Pointers are comparable. The zero Pointer dangles.
type Pointer struct {
	// view gives the storage and the extent, which stay readable after the
	// view itself is freed.
	view *Buffer
	// word is the offset in the view. The views of per-frame memory are
	// recycled, so there it is the frame's stamp, and the offset is 0.
	word uint32
}

// Pointer returns a pointer whose extent runs from offset to the buffer's end.
func (b *Buffer) Pointer(offset int) (Pointer, error) {
	if _, err := b.locate("pointer", offset, 0); err != nil {
		return Pointer{}, err
	}
	return Pointer{b, uint32(offset)}, nil
}

// ConstantPointer returns a read-only pointer to bytes that nobody will
// change. It never expires: Go's collector frees the bytes.
func (p *Pool) ConstantPointer(bytes []byte) (Pointer, error) {
	if err := checkSize(len(bytes)); err != nil {
		return Pointer{}, err
	}
	r := &region{storage: storage{pool: p, kind: constant, bytes: bytes, users: 1}}
	r.describeWhole(true)
	return Pointer{view: &r.view}, nil
}

// A region is storage that begins with a pointer rather than a buffer. Its
// view only describes it, and is never open.
type region struct {
	storage storage
	view    Buffer
}

func (r *region) describeWhole(readOnly bool) {
	r.view.describe(&r.storage, span{end: int32(len(r.storage.bytes))}, readOnly)
}

// Split takes a pointer apart, for a caller that stores it as one Go pointer
// and 32 bits. The Buffer is good for [JoinPointer] only.
func (p Pointer) Split() (*Buffer, uint32) { return p.view, p.word }

// JoinPointer undoes [Pointer.Split].
func JoinPointer(view *Buffer, word uint32) Pointer { return Pointer{view, word} }

// Err returns the reason why the pointer cannot be used, if any.
func (p Pointer) Err() error {
	view := p.view
	switch {
	case view == nil || view.storage == nil:
		return ErrDangling
	case view.generation != view.storage.generation,
		view.recycled && p.word != view.storage.pool.frame.stamp:
		return view.whyEnded()
	}
	return nil
}

// Extent returns the number of bytes at the pointer, or 0 if it cannot be used.
func (p Pointer) Extent() int {
	if p.Err() != nil {
		return 0
	}
	return p.view.Len() - p.offset()
}

func (p Pointer) offset() int {
	if p.view.recycled {
		return 0
	}
	return int(p.word)
}

func (p Pointer) locate(size int) (span, error) {
	if err := p.Err(); err != nil {
		return span{}, err
	}
	if !within(p.offset(), size, p.view.Len()) {
		return span{}, fmt.Errorf("%w: %d bytes at a pointer whose extent is %d", ErrRange, size, p.Extent())
	}
	start := p.view.span.start + int32(p.offset())
	return span{start, start + int32(size)}, nil
}

// Bytes returns size bytes at the pointer, on the terms of [Buffer.Bytes].
func (p Pointer) Bytes(size int) ([]byte, error) {
	part, err := p.locate(size)
	if err != nil {
		return nil, err
	}
	return p.view.storage.bytes[part.start:part.end:part.end], nil
}

// Writable returns size bytes, from offset bytes after the pointer, on the
// terms of [Buffer.Writable].
func (p Pointer) Writable(offset, size int) ([]byte, error) {
	whole, err := p.locate(p.Extent())
	if err != nil {
		return nil, err
	}
	if !within(offset, size, p.Extent()) {
		return nil, fmt.Errorf("%w: write of %d bytes at offset %d from a pointer whose extent is %d",
			ErrRange, size, offset, p.Extent())
	}
	start := whole.start + int32(offset)
	return p.view.writable(span{start, start + int32(size)})
}
