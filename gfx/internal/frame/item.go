package frame

import (
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/layout"
)

// Item is a recorded draw, touch or dispatch. It has no pointers and fills one
// cache line; what few draws use is in an Extra.
type Item struct {
	State        pipeline.State
	Program      driver.ID
	Matrix       uint32
	Stream       Stream
	IndexBuffer  driver.ID
	FirstIndex   uint32
	Count        uint32 // of indices, or without them of vertices
	FirstWrite   uint32
	WriteCount   uint32
	FirstBinding uint32
	Extra        uint32
	MatrixCount  uint32
	BindingCount uint8
	IndexSize    uint8
	Kind         Kind
}

// Kind is what an item does.
type Kind uint8

// The kinds of item.
const (
	Draw Kind = iota
	// Empty only applies its uniforms: a touch, or a draw of nothing.
	Empty
	// Skipped failed its condition, and only makes its view run.
	Skipped
	Dispatch
)

// Stream is a driver.Stream whose layout is an index into Frame.Layouts.
type Stream struct {
	Buffer         driver.ID
	Offset, Layout uint32
}

// Extra is the rest of an item. Neighbours with equal extras share one.
type Extra struct {
	Factor      uint32
	Front, Back pipeline.Stencil
	Scissor     driver.Rect
	Scissored   bool
	Streams     [driver.MaxStreams - 1]Stream
	Instances   driver.Instances
	Indirect    driver.Indirect
	Query       driver.ID
	Groups      [3]uint32
}

// DefaultExtra is that of a plain draw.
var DefaultExtra = Extra{Instances: driver.Instances{Count: 1}}

// Record adds a copy of an item to a view, and returns the copy.
func (f *Frame) Record(view int, key uint64, it *Item) *Item {
	index := len(f.Items)
	f.Used[uint8(view)] = true
	f.keys = append(f.keys, sortKey{key, uint32(index), uint8(view)})
	f.Items = append(f.Items, *it)
	return &f.Items[index]
}

// ListExtra returns the index of an equal Extra.
func (f *Frame) ListExtra(more *Extra) uint32 {
	if *more == DefaultExtra {
		return 0
	}
	if *more != f.Extras[len(f.Extras)-1] {
		f.Extras = append(f.Extras, *more)
	}
	return uint32(len(f.Extras) - 1)
}

// ListLayout returns the index of a layout.
func (f *Frame) ListLayout(l *layout.Vertex) uint32 {
	// A few layouts usually alternate; past that a duplicate costs less than a search.
	for i := len(f.Layouts) - 1; i >= max(len(f.Layouts)-driver.MaxStreams, 0); i-- {
		if f.Layouts[i] == l {
			return uint32(i)
		}
	}
	f.Layouts = append(f.Layouts, l)
	return uint32(len(f.Layouts) - 1)
}

// Named calls visit with every resource that the recorded work names, often more than once.
func (f *Frame) Named(visit func(driver.ID)) {
	for i := range f.Items {
		visit(f.Items[i].Program)
		f.Items[i].Named(visit)
	}
	for i := range f.Extras {
		f.Extras[i].Named(visit)
	}
	for i := range f.Bindings {
		visit(f.Bindings[i].Resource)
	}
	for i := range f.Blits {
		visit(f.Blits[i].Source)
		visit(f.Blits[i].Destination)
	}
	for _, read := range f.Reads {
		visit(read.Texture)
	}
	for _, c := range f.Captures {
		visit(c.Target)
	}
}

// Named calls visit with the item's buffers.
func (it *Item) Named(visit func(driver.ID)) {
	visit(it.Stream.Buffer)
	visit(it.IndexBuffer)
}

// Named calls visit with the buffers and the query.
func (more *Extra) Named(visit func(driver.ID)) {
	for _, s := range more.Streams {
		visit(s.Buffer)
	}
	for _, id := range [...]driver.ID{more.Instances.Buffer, more.Indirect.Buffer, more.Indirect.CountBuffer, more.Query} {
		visit(id)
	}
}
