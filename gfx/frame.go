package gfx

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/layout"
	"github.com/luagfx/luagfx/membuf"
)

// Matrix is column-major, for column vectors.
type Matrix = mgl32.Mat4

// frame is one recording and its results. Two of them take turns, and keep the
// capacity of their slices, so that steady recording allocates nothing.
type frame struct {
	settings      FrameSettings
	present       bool
	width, height int // of the back buffer

	changes        []change
	textureUpdates []textureUpdate
	loans          []membuf.Loan
	vertexPool     transientPool
	indexPool      transientPool

	items        []item
	keys         []sortKey // keys[i] is that of items[i]
	extras       []extra   // from 1 on; extras[0] is the default
	matrices     []Matrix  // matrices[0] is the identity
	reservations []reservation
	layouts      []*layout.Vertex
	bindings     []Binding
	writes       []uniformWrite
	uniformWords []float32

	used      [MaxViews]bool
	passes    []pass          // the used views, in the order in which they run
	passIndex [MaxViews]uint8 // by view
	blits     []blit
	text      TextGrid
	hasText   bool

	captures  []capture
	reads     []readBack
	readBytes []byte
	readSize  int
	queries   []queryResult
	destroyed []ID

	stats     FrameStats
	completed bool // the driver did not panic, so the results exist
	err       error
}

// item is a recorded draw, touch or dispatch. It has no pointers and fills one
// cache line; what few draws use is in an extra.
type item struct {
	state        State
	program      ID
	matrix       uint32
	stream       stream
	indexBuffer  ID
	firstIndex   uint32
	count        uint32 // of indices, or without them of vertices
	firstWrite   uint32
	writeCount   uint32
	firstBinding uint32
	extra        uint32
	matrixCount  uint32
	bindingCount uint8
	indexSize    uint8
	kind         itemKind
}

type itemKind uint8

const (
	itemDraw itemKind = iota
	// itemEmpty only applies its uniforms: a touch, or a draw of nothing.
	itemEmpty
	// itemSkipped failed its condition, and only makes its view run.
	itemSkipped
	itemDispatch
)

// stream is a Stream whose layout is an index into frame.layouts.
type stream struct {
	buffer         ID
	offset, layout uint32
}

// extra is the rest of an item. Neighbours with equal extras share one.
type extra struct {
	factor      uint32
	front, back Stencil
	scissor     Rect
	scissored   bool
	streams     [MaxStreams - 1]stream
	instances   Instances
	indirect    Indirect
	query       ID
	groups      [3]uint32
}

var defaultExtra = extra{instances: Instances{Count: 1}}

// change is a creation or update. The updates that recur every frame have forms
// of their own, since a closure would be an allocation.
type change struct {
	apply func(Driver)
	// Without apply, data goes to byte offset of a buffer or, if id is 0, where textureUpdates[offset] says.
	id     ID
	offset uint32
	data   []byte
}

type textureUpdate struct {
	id     ID
	region Region
	pitch  int
}

// reservation is matrices that the caller may fill until the frame ends, by when
// frame.matrices may have moved.
type reservation struct {
	first    int
	matrices []Matrix
}

func newFrame() *frame {
	f := &frame{}
	f.reset(0)
	return f
}

func (f *frame) reset(number int) {
	f.settings.Number = number
	f.changes, f.loans, f.reservations = emptied(f.changes), emptied(f.loans), emptied(f.reservations)
	f.layouts, f.writes, f.blits = emptied(f.layouts), emptied(f.writes), emptied(f.blits)
	f.captures, f.reads, f.queries = emptied(f.captures), emptied(f.reads), emptied(f.queries)
	f.textureUpdates, f.items, f.keys = f.textureUpdates[:0], f.items[:0], f.keys[:0]
	f.bindings, f.uniformWords, f.destroyed = f.bindings[:0], f.uniformWords[:0], f.destroyed[:0]
	f.extras = append(f.extras[:0], defaultExtra)
	f.matrices = append(f.matrices[:0], mgl32.Ident4())
	f.vertexPool.used, f.indexPool.used, f.readSize = 0, 0, 0
	f.used = [MaxViews]bool{}
	f.stats = FrameStats{Views: f.stats.Views[:0]}
	f.completed, f.err = false, nil
}

// emptied truncates a slice whose elements hold pointers.
func emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}

func (f *frame) change(apply func(Driver)) { f.changes = append(f.changes, change{apply: apply}) }

func (f *frame) admitChange(op string) error {
	if len(f.changes) >= maxChanges {
		return fail(op, ErrLimit, "a frame may have at most %d creations and updates", maxChanges)
	}
	return nil
}

// borrow takes a loan that lasts until the frame is settled. Nothing may fail after it.
func (f *frame) borrow(source membuf.Source) []byte {
	loan := source.Lend()
	f.loans = append(f.loans, loan)
	return loan.Bytes
}

func (f *frame) layoutIndex(l *layout.Vertex) uint32 {
	// A few layouts usually alternate; past that a duplicate costs less than a search.
	for i := len(f.layouts) - 1; i >= max(len(f.layouts)-MaxStreams, 0); i-- {
		if f.layouts[i] == l {
			return uint32(i)
		}
	}
	f.layouts = append(f.layouts, l)
	return uint32(len(f.layouts) - 1)
}
