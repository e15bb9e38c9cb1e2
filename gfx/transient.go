package gfx

import (
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/internal/frame"
	"github.com/luagfx/luagfx/layout"
)

const (
	maxTransientBytes = 256 << 20
	// transientAlignment suits every attribute and index type.
	transientAlignment = 16
)

// transientPool is a frame's storage for data that lasts one frame. It is
// allocated whole, at first use, so that it never moves under the caller.
type transientPool struct {
	*frame.Pool
	r    *Renderer
	size int
}

func (r *Renderer) vertexPool() transientPool {
	return transientPool{&r.recording.Vertices, r, r.config.TransientVertexBytes}
}

func (r *Renderer) indexPool() transientPool {
	return transientPool{&r.recording.Indices, r, r.config.TransientIndexBytes}
}

func (p transientPool) start() int { return min(alignUp(p.Used, transientAlignment), p.size) }

func alignUp(n, alignment int) int { return (n + alignment - 1) / alignment * alignment }

func (p transientPool) admit(op, what string, count, stride int) error {
	if count < 0 {
		return fail(op, ErrRange, "the number of %s is %d, but cannot be negative", what, count)
	}
	if p.Bytes == nil && count > 0 {
		if err := p.r.admitRecording(op, p.size); err != nil {
			return err
		}
	}
	if left := p.size - p.start(); count > left/stride {
		return fail(op, ErrLimit, "%d %s of %d bytes do not fit in the %d bytes left of this frame's pool of %d", count, what, stride, left, p.size)
	}
	return nil
}

func (p transientPool) take(count, stride int) transient {
	if p.Bytes == nil && count > 0 {
		p.Bytes = make([]byte, p.size)
	}
	offset := p.start()
	p.Used = offset + count*stride
	bytes := []byte{}
	if count > 0 {
		bytes = p.Bytes[offset:p.Used:p.Used]
		clear(bytes)
	}
	return transient{r: p.r, frame: p.r.recording.Settings.Number, bytes: bytes, offset: offset, count: count, stride: stride}
}

// transient is zeroed storage that lasts until the next Frame.
type transient struct {
	r                     *Renderer
	frame                 int
	bytes                 []byte
	offset, count, stride int
}

// Live reports whether the storage was allocated, and its frame has not ended.
func (t *transient) Live() bool {
	return t.r != nil && !t.r.closed && t.r.recording.Settings.Number == t.frame
}

// Bytes returns the storage, or nil if it is not Live. The render thread reads
// it after the next Frame, so the slice must not be used past that.
func (t *transient) Bytes() []byte {
	if !t.Live() {
		return nil
	}
	return t.bytes
}

// Count returns the number of vertices, indices or instances.
func (t *transient) Count() int { return t.count }

// Stride returns the bytes of one of them.
func (t *transient) Stride() int { return t.stride }

func (t *transient) check(op string, r *Renderer) error {
	switch {
	case t.r == nil:
		return fail(op, ErrArgument, "the transient storage was never allocated")
	case t.r != r || !t.Live():
		return fail(op, ErrExpired, "the transient storage was allocated in an earlier frame; allocate it again in each")
	}
	return nil
}

// TransientVertices is vertices that last until the next Frame.
type TransientVertices struct {
	transient
	layout *layout.Vertex
}

// TransientIndices is indices that last until the next Frame.
type TransientIndices struct{ transient }

// InstanceData is instance records that last until the next Frame. A shader's
// i_dataN is the four floats at byte 16·N of a record.
type InstanceData struct{ transient }

// AllocTransient allocates vertices and indices together: both, or on an error
// neither. The layout may be nil when there are no vertices.
func (r *Renderer) AllocTransient(vertices int, vertex *layout.Vertex, indices int, index32 bool) (TransientVertices, TransientIndices, error) {
	const op = "allocate transient buffer"
	stride, indexSize := 1, 2
	if index32 {
		indexSize = 4
	}
	var err error
	switch {
	case r.closed:
		err = shutDown(op)
	case vertex != nil:
		stride = vertex.Stride()
	case vertices > 0:
		err = fail(op, ErrArgument, "%d vertices need a layout", vertices)
	}
	err = firstError(err, r.vertexPool().admit(op, "vertices", vertices, stride),
		r.indexPool().admit(op, "indices", indices, indexSize))
	var v TransientVertices
	var i TransientIndices
	if err != nil {
		return v, i, err
	}
	if vertex != nil {
		v = TransientVertices{r.vertexPool().take(vertices, stride), vertex}
	}
	if indices > 0 {
		i = TransientIndices{r.indexPool().take(indices, indexSize)}
	}
	return v, i, nil
}

// AllocInstanceData allocates count records, from the pool of transient vertices.
// The stride is a multiple of 16.
func (r *Renderer) AllocInstanceData(count, stride int) (InstanceData, error) {
	const op = "allocate instance data"
	if r.closed {
		return InstanceData{}, shutDown(op)
	}
	if stride < 16 || stride > driver.MaxStride || stride%16 != 0 {
		return InstanceData{}, fail(op, ErrArgument, "the stride is %d, expected a multiple of 16 up to %d", stride, driver.MaxStride)
	}
	pool := r.vertexPool()
	if err := pool.admit(op, "instances", count, stride); err != nil {
		return InstanceData{}, err
	}
	return InstanceData{pool.take(count, stride)}, nil
}
