package gfx

import (
	"math"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/internal/frame"
	"github.com/luagfx/luagfx/layout"
)

// This file binds vertices, indices and instances to the next draw.

func checkRange(op string, start, count int) error {
	if start|count < 0 {
		return fail(op, ErrRange, "the start is %d and the count %d, but neither can be negative", start, count)
	}
	return nil
}

// SetVertexBuffer binds count vertices from start on to a stream, clipped to the
// buffer; 0 unbinds it. Indices count from start. The layout is for a typeless
// buffer, and ignored for others.
func (e *Encoder) SetVertexBuffer(index int, vertices VertexBuffer, start, count int, vertex *layout.Vertex) error {
	const op = "set vertex buffer"
	f := e.frame
	if f == nil || uint(index) >= driver.MaxStreams || start|count < 0 {
		return e.badStream(op, index, start, count)
	}
	if vertices == 0 {
		*e.stream(index), e.streams[index] = frame.Stream{}, unboundStream
		return nil
	}
	b, ok := e.r.find(Handle(vertices)).(*buffer)
	if !ok || !b.kind.holdsVertices() {
		return e.r.badHandle(op, Handle(vertices), "vertex buffer")
	}
	if b.layout == nil {
		if vertex == nil {
			return fail(op, ErrArgument, "the %v is typeless, and needs a layout", &b.resource)
		}
		if err := e.r.admitLayout(op); err != nil {
			return err
		}
		stride := vertex.Stride()
		return e.bindStream(op, index, frame.Stream{Buffer: b.id, Layout: f.ListLayout(vertex)}, stride, b.size/stride, start, count)
	}
	if b.layoutFrame != f.Settings.Number {
		b.layoutFrame, b.layoutIndex = f.Settings.Number, f.ListLayout(b.layout)
	}
	return e.bindStream(op, index, frame.Stream{Buffer: b.id, Layout: b.layoutIndex}, b.stride, b.count, start, count)
}

// SetTransientVertices is SetVertexBuffer for transient storage.
func (e *Encoder) SetTransientVertices(index int, vertices *TransientVertices, start, count int) error {
	const op = "set vertex buffer"
	if e.frame == nil || uint(index) >= driver.MaxStreams || start|count < 0 {
		return e.badStream(op, index, start, count)
	}
	if err := firstError(vertices.check(op, e.r), e.r.admitLayout(op)); err != nil {
		return err
	}
	s := frame.Stream{Buffer: driver.TransientVertexID, Offset: uint32(vertices.offset), Layout: e.frame.ListLayout(vertices.layout)}
	return e.bindStream(op, index, s, vertices.stride, vertices.count, start, count)
}

func (e *Encoder) badStream(op string, index, start, count int) error {
	if e.frame == nil {
		return e.ended(op)
	}
	return firstError(within(op, "the stream", index, 0, driver.MaxStreams-1), checkRange(op, start, count))
}

func (e *Encoder) bindStream(op string, index int, s frame.Stream, stride, total, start, count int) error {
	if stride > driver.MaxStride {
		return outside(op, "the stride", stride, 1, driver.MaxStride)
	}
	start = min(start, total)
	s.Offset += uint32(start * stride)
	*e.stream(index) = s
	e.streams[index] = boundStream{uint32(min(count, total-start)), uint32(total - start)}
	if index > 0 {
		e.hasExtra, e.moreStreams = true, true
	}
	return nil
}

// SetIndexBuffer binds count indices from start on, clipped to the buffer; 0 unbinds it.
func (e *Encoder) SetIndexBuffer(indices IndexBuffer, start, count int) error {
	const op = "set index buffer"
	if e.frame == nil {
		return e.ended(op)
	}
	if start|count < 0 {
		return checkRange(op, start, count)
	}
	if indices == 0 {
		e.item.IndexBuffer, e.verticesNeeded = 0, 0
		return nil
	}
	b, ok := e.r.find(Handle(indices)).(*buffer)
	if !ok || !b.kind.holdsIndices() {
		return e.r.badHandle(op, Handle(indices), "index buffer")
	}
	e.bindIndices(b.id, b.stride, 0, b.count, start, count)
	e.verticesNeeded = b.verticesNeeded
	return nil
}

// SetTransientIndices is SetIndexBuffer for transient storage.
func (e *Encoder) SetTransientIndices(indices *TransientIndices, start, count int) error {
	const op = "set index buffer"
	if e.frame == nil {
		return e.ended(op)
	}
	if err := firstError(indices.check(op, e.r), checkRange(op, start, count)); err != nil {
		return err
	}
	e.bindIndices(driver.TransientIndexID, indices.stride, indices.offset/indices.stride, indices.count, start, count)
	e.verticesNeeded = changeable
	return nil
}

func (e *Encoder) bindIndices(id driver.ID, size, base, total, start, count int) {
	start = min(start, total)
	e.item.IndexBuffer, e.item.IndexSize, e.item.FirstIndex = id, uint8(size), uint32(base+start)
	e.indexCount = uint32(min(count, total-start))
}

// SetInstanceData draws once for each of the first count records; All is all of them.
func (e *Encoder) SetInstanceData(data *InstanceData, count int) error {
	const op = "set instance data"
	if e.frame == nil {
		return e.ended(op)
	}
	if err := data.check(op, e.r); err != nil {
		return err
	}
	return e.bindInstances(op, driver.TransientVertexID, data.offset, data.stride, data.count, count)
}

// SetInstanceBuffer takes count instance records, from start on, from a typed vertex buffer.
func (e *Encoder) SetInstanceBuffer(records VertexBuffer, start, count int) error {
	const op = "set instance buffer"
	if e.frame == nil {
		return e.ended(op)
	}
	b, ok := e.r.find(Handle(records)).(*buffer)
	if !ok || !b.kind.holdsVertices() {
		return e.r.badHandle(op, Handle(records), "vertex buffer")
	}
	if b.layout == nil {
		return fail(op, ErrArgument, "the %v is typeless, so its records have no stride", &b.resource)
	}
	if err := firstError(within(op, "the stride", b.stride, 1, driver.MaxStride), within(op, "the start", start, 0, b.count)); err != nil {
		return err
	}
	return e.bindInstances(op, b.id, start*b.stride, b.stride, b.count-start, count)
}

func (e *Encoder) bindInstances(op string, id driver.ID, offset, stride, available, count int) error {
	if count == All {
		count = available
	}
	if err := within(op, "the number of instances", count, 0, available); err != nil {
		return err
	}
	e.extra.Instances, e.hasExtra = driver.Instances{Buffer: id, Offset: uint32(offset), Stride: uint32(stride), Count: uint32(count)}, true
	return nil
}

// SetInstanceCount draws count times, without instance data.
func (e *Encoder) SetInstanceCount(count int) error {
	const op = "set instance count"
	if e.frame == nil {
		return e.ended(op)
	}
	if err := within(op, "the number of instances", count, 0, math.MaxInt32); err != nil {
		return err
	}
	e.extra.Instances, e.hasExtra = driver.Instances{Count: uint32(count)}, true
	return nil
}
