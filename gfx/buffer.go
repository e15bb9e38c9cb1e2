package gfx

import (
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/membuf"
)

// buffer is a vertex, index or indirect buffer.
type buffer struct {
	resource
	flags  BufferFlags
	layout *layout.Vertex // nil for all but typed vertex buffers
	stride int            // of a vertex, index or command; 1 when typeless
	count  int            // of those

	// indices is nil, and verticesNeeded 0, if they are not known. Otherwise that is one more than the largest, or changeable.
	indices        *indexCopy
	verticesNeeded int64

	// layoutIndex is where frame number layoutFrame lists the layout.
	layoutFrame int
	layoutIndex uint32
}

func (*buffer) forget(*Renderer) {}

func (k Kind) holdsVertices() bool { return k == KindVertexBuffer || k == KindDynamicVertexBuffer }
func (k Kind) holdsIndices() bool  { return k == KindIndexBuffer || k == KindDynamicIndexBuffer }
func (k Kind) isDynamic() bool     { return k == KindDynamicVertexBuffer || k == KindDynamicIndexBuffer }

// CreateVertexBuffer makes a buffer that cannot be updated.
func (r *Renderer) CreateVertexBuffer(data membuf.Source, vertex *layout.Vertex, flags BufferFlags) (VertexBuffer, error) {
	const op = "create vertex buffer"
	if vertex == nil {
		return 0, fail(op, ErrArgument, "the layout is nil")
	}
	h, err := r.createFilled(op, KindVertexBuffer, newVertexBuffer(vertex, flags), data)
	return VertexBuffer(h), err
}

// CreateDynamicVertexBuffer makes a buffer of count zeroed vertices. With a nil
// layout it is typeless: it counts in bytes, and gets a layout when it is bound.
func (r *Renderer) CreateDynamicVertexBuffer(count int, vertex *layout.Vertex, flags BufferFlags) (VertexBuffer, error) {
	h, err := r.createZeroed("create dynamic vertex buffer", KindDynamicVertexBuffer, newVertexBuffer(vertex, flags), count)
	return VertexBuffer(h), err
}

// CreateDynamicVertexBufferFrom is CreateDynamicVertexBuffer with first contents.
func (r *Renderer) CreateDynamicVertexBufferFrom(data membuf.Source, vertex *layout.Vertex, flags BufferFlags) (VertexBuffer, error) {
	h, err := r.createFilled("create dynamic vertex buffer", KindDynamicVertexBuffer, newVertexBuffer(vertex, flags), data)
	return VertexBuffer(h), err
}

// CreateIndexBuffer makes a buffer of 16-bit indices, or 32-bit ones with
// BufferIndex32, that cannot be updated.
func (r *Renderer) CreateIndexBuffer(data membuf.Source, flags BufferFlags) (IndexBuffer, error) {
	h, err := r.createFilled("create index buffer", KindIndexBuffer, newIndexBuffer(flags), data)
	return IndexBuffer(h), err
}

// CreateDynamicIndexBuffer makes a buffer of count zeroed indices.
func (r *Renderer) CreateDynamicIndexBuffer(count int, flags BufferFlags) (IndexBuffer, error) {
	h, err := r.createZeroed("create dynamic index buffer", KindDynamicIndexBuffer, newIndexBuffer(flags), count)
	return IndexBuffer(h), err
}

// CreateDynamicIndexBufferFrom is CreateDynamicIndexBuffer with first contents.
func (r *Renderer) CreateDynamicIndexBufferFrom(data membuf.Source, flags BufferFlags) (IndexBuffer, error) {
	h, err := r.createFilled("create dynamic index buffer", KindDynamicIndexBuffer, newIndexBuffer(flags), data)
	return IndexBuffer(h), err
}

// CreateIndirectBuffer makes room for count commands, which a compute shader writes.
func (r *Renderer) CreateIndirectBuffer(count int) (IndirectBuffer, error) {
	const op = "create indirect buffer"
	if err := r.require(op, driver.FeatureDrawIndirect); err != nil {
		return 0, err
	}
	h, err := r.createZeroed(op, KindIndirectBuffer, &buffer{stride: driver.IndirectStride, flags: BufferComputeWrite}, count)
	return IndirectBuffer(h), err
}

func newVertexBuffer(vertex *layout.Vertex, flags BufferFlags) *buffer {
	if vertex == nil {
		return &buffer{flags: flags, stride: 1}
	}
	return &buffer{flags: flags, layout: vertex, stride: vertex.Stride()}
}

func newIndexBuffer(flags BufferFlags) *buffer {
	return &buffer{flags: flags, stride: flags.IndexSize()}
}

func (r *Renderer) createZeroed(op string, kind Kind, b *buffer, count int) (Handle, error) {
	if err := within(op, "the count", count, 0, MaxBufferSize/b.stride); err != nil {
		return 0, err
	}
	size := count * b.stride
	if err := r.admit(op, kind, size+b.copySize(kind, size)); err != nil {
		return 0, err
	}
	b.count = count
	h := r.add(b, kind, size)
	r.keepIndices(b, nil)
	r.recording.Change(func(d driver.Driver) { d.CreateBuffer(h.ID(), size, nil) })
	return h, nil
}

func (r *Renderer) createFilled(op string, kind Kind, b *buffer, source membuf.Source) (Handle, error) {
	bytes, err := b.checkData(op, kind, source)
	if err != nil {
		return 0, err
	}
	if b.flags&BufferGrow != 0 && !kind.isDynamic() {
		return 0, fail(op, ErrArgument, "only a dynamic buffer can grow (flag a)")
	}
	if err := r.admit(op, kind, len(bytes)+b.copySize(kind, len(bytes))); err != nil {
		return 0, err
	}
	b.count = len(bytes) / b.stride
	h := r.add(b, kind, len(bytes))
	r.keepIndices(b, bytes)
	data := r.recording.Borrow(source)
	r.recording.Change(func(d driver.Driver) { d.CreateBuffer(h.ID(), len(data), data) })
	return h, nil
}

// sourceBytes refuses a source that has been closed or revoked, and so would lend nothing.
func sourceBytes(op string, source membuf.Source) ([]byte, error) {
	if source == nil {
		return nil, fail(op, ErrArgument, "the data is nil")
	}
	if lender, ok := source.(interface{ CanLend() error }); ok {
		if err := lender.CanLend(); err != nil {
			return nil, invalid(op, err)
		}
	}
	return source.Bytes(), nil
}

func (b *buffer) checkData(op string, kind Kind, source membuf.Source) ([]byte, error) {
	bytes, err := sourceBytes(op, source)
	switch {
	case err != nil:
		return nil, err
	case b.flags&BufferComputeWrite != 0:
		return nil, fail(op, ErrArgument, "a buffer that compute shaders write (flag w) cannot be given data")
	case len(bytes) > MaxBufferSize:
		return nil, fail(op, ErrLimit, "the data has %d bytes, but a buffer holds at most %d", len(bytes), MaxBufferSize)
	case kind.holdsIndices() && len(bytes)%b.stride != 0:
		return nil, fail(op, ErrArgument, "the data has %d bytes, which is no whole number of %d-byte indices", len(bytes), b.stride)
	}
	return bytes, nil
}

// Update overwrites a dynamic vertex or index buffer from element start on. All
// of a frame's updates precede all of its draws. With BufferGrow, data larger than
// the whole buffer replaces it by one just large enough.
func (r *Renderer) Update(h Handle, start int, data membuf.Source) error {
	const op = "update"
	b, ok := r.find(h).(*buffer)
	if !ok || !b.kind.isDynamic() {
		return r.badHandle(op, h, "dynamic vertex or index buffer")
	}
	f := r.recording
	bytes, err := b.checkData(op, b.kind, data)
	if err != nil {
		return err
	}
	if err := firstError(within(op, "the start", start, 0, b.count), r.admitChange(op)); err != nil {
		return err
	}
	offset := start * b.stride
	if end := offset + len(bytes); end > b.size {
		if b.flags&BufferGrow == 0 || len(bytes) <= b.size {
			return fail(op, ErrRange, "%d bytes at element %d (byte %d) overrun the %d bytes of the %v", len(bytes), start, offset, b.size, &b.resource)
		}
		if err := r.grow(op, b, end); err != nil {
			return err
		}
	}
	if b.indices != nil {
		b.indices.write(offset, bytes)
	}
	f.UpdateBuffer(b.id, offset, f.Borrow(data))
	return nil
}

func (r *Renderer) grow(op string, b *buffer, size int) error {
	copied := b.copySize(b.kind, size-b.size)
	if err := firstError(within(op, "the new size in bytes", size, 0, MaxBufferSize), r.admitBytes(op, size-b.size+copied)); err != nil {
		return err
	}
	if r.charge(&b.resource, copied); b.indices != nil {
		*b.indices = indexCopy{size: b.stride}
	}
	r.resize(&b.resource, size)
	b.count = size / b.stride
	id := b.id
	r.recording.Change(func(d driver.Driver) { d.CreateBuffer(id, size, nil) })
	return nil
}

// BufferInfo describes a vertex, index or indirect buffer.
type BufferInfo struct {
	// Count is the number of vertices, indices or commands, and Stride the bytes of one.
	Count, Stride int
	// Layout is nil for all but typed vertex buffers.
	Layout *layout.Vertex
	Flags  BufferFlags
}

// BufferInfo describes a buffer of any kind.
func (r *Renderer) BufferInfo(h Handle) (BufferInfo, error) {
	b, ok := r.find(h).(*buffer)
	if !ok {
		return BufferInfo{}, r.badHandle("buffer info", h, "buffer")
	}
	return BufferInfo{b.count, b.stride, b.layout, b.flags}, nil
}
