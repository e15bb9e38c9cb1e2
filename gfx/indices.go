package gfx

import (
	"math"
	"slices"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/internal/frame"
)

// This file keeps draws from naming vertices that are not there.

const (
	indexBlock = 128
	// changeable stands for the vertices needed by indices that may change until the frame ends.
	changeable = math.MaxInt64
)

// indexCopy is the contents of an index buffer, kept to find the largest in any range.
type indexCopy struct {
	size   int      // of an index
	bytes  []byte   // up to the last that was written; the rest are zero
	blocks []uint32 // the largest of each indexBlock
}

func (c *indexCopy) write(offset int, data []byte) {
	end := offset + len(data)
	c.bytes = append(c.bytes, make([]byte, max(end-len(c.bytes), 0))...)
	copy(c.bytes[offset:], data)
	span := indexBlock * c.size
	c.blocks = append(c.blocks, make([]uint32, (len(c.bytes)+span-1)/span-len(c.blocks))...)
	for block := offset / span; block*span < end; block++ {
		c.blocks[block] = largestIndex(c.bytes[block*span:min((block+1)*span, len(c.bytes))], c.size)
	}
}

func (c *indexCopy) largest(first, count int) uint32 {
	end := min(first+count, len(c.bytes)/c.size)
	first = min(first, end)
	low, high := (first+indexBlock-1)/indexBlock, end/indexBlock
	scan := func(from, to int) uint32 { return largestIndex(c.bytes[from*c.size:to*c.size], c.size) }
	if low >= high {
		return scan(first, end)
	}
	return max(scan(first, low*indexBlock), slices.Max(c.blocks[low:high]), scan(high*indexBlock, end))
}

func largestIndex(indices []byte, size int) (largest uint32) {
	if size == 2 {
		for ; len(indices) >= 2; indices = indices[2:] {
			largest = max(largest, uint32(little.Uint16(indices)))
		}
		return largest
	}
	for ; len(indices) >= 4; indices = indices[4:] {
		largest = max(largest, little.Uint32(indices))
	}
	return largest
}

// copySize returns the host memory that checking a buffer of so many bytes takes.
func (b *buffer) copySize(kind Kind, size int) int {
	if kind.holdsIndices() && b.flags&BufferComputeWrite == 0 {
		return size
	}
	return 0
}

// keepIndices starts a new buffer's copy, if it has one. The device alone knows what a compute shader writes.
func (r *Renderer) keepIndices(b *buffer, data []byte) {
	if b.copySize(b.kind, 1) == 0 {
		return
	}
	r.charge(&b.resource, b.size)
	b.indices, b.verticesNeeded = &indexCopy{size: b.stride}, changeable
	b.indices.write(0, data)
	if !b.kind.isDynamic() {
		b.verticesNeeded = int64(b.indices.largest(0, b.count)) + 1
	}
}

// checkIndices is for a draw whose buffer has, or may come to have, an index past the available vertices.
func (e *Encoder) checkIndices(op string, available uint32) error {
	if e.verticesNeeded == changeable || e.indexCount == 0 {
		return nil
	}
	if largest := e.r.largestIn(e.item.IndexBuffer, e.item.FirstIndex, e.indexCount, e.item.IndexSize); largest >= available {
		return fail(op, ErrRange, "the index buffer has the index %d, but only %d vertices are bound", largest, available)
	}
	return nil
}

func (r *Renderer) largestIn(id driver.ID, first, count uint32, size uint8) uint32 {
	if id == driver.TransientIndexID {
		return largestIndex(r.recording.Indices.Bytes[int(first)*int(size):][:int(count)*int(size)], int(size))
	}
	if kept := at[*buffer](r, id).indices; kept != nil {
		return kept.largest(int(first), int(count))
	}
	return 0
}

// lateCheck is a draw whose indices are final only when the frame ends, since all updates precede all draws.
type lateCheck struct {
	item      uint32
	transient uint32 // the fewest vertices in a transient stream; the buffers of the others may still grow
	view      uint8
}

func (e *Encoder) checkIndicesLater(view int) {
	check := lateCheck{uint32(len(e.frame.Items) - 1), math.MaxUint32, uint8(view)}
	for i, s := range e.streams {
		if e.stream(i).Buffer == driver.TransientVertexID {
			check.transient = min(check.transient, s.available)
		}
	}
	e.r.lateChecks = append(e.r.lateChecks, check)
}

// sealIndices leaves out each draw with a stray index, and reports the first.
func (r *Renderer) sealIndices(f *frame.Frame) (err error) {
	var last [4]uint32 // draws often repeat a range
	var largest uint32
	for _, check := range r.lateChecks {
		it := &f.Items[check.item]
		if key := [4]uint32{uint32(it.IndexBuffer), it.FirstIndex, it.Count, uint32(it.IndexSize)}; key != last {
			last, largest = key, r.largestIn(it.IndexBuffer, it.FirstIndex, it.Count, it.IndexSize)
		}
		available := min(check.transient, r.verticesIn(it.Stream))
		for _, s := range f.Extras[it.Extra].Streams {
			available = min(available, r.verticesIn(s))
		}
		if largest < available {
			continue
		}
		if it.Kind = frame.Empty; err == nil {
			indices := "a transient index buffer"
			if it.IndexBuffer != driver.TransientIndexID {
				indices = "the " + at[*buffer](r, it.IndexBuffer).String()
			}
			err = fail("frame", ErrRange, "a draw in view %d was left out: %s has the index %d, but only %d vertices are bound", check.view, indices, largest, available)
		}
	}
	r.lateChecks = r.lateChecks[:0]
	return err
}

func (r *Renderer) verticesIn(s frame.Stream) uint32 {
	if s.Buffer < driver.FirstResourceID {
		return math.MaxUint32
	}
	return uint32((at[*buffer](r, s.Buffer).size - int(s.Offset)) / r.recording.Layouts[s.Layout].Stride())
}
