package gfx

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/internal/frame"
	"github.com/luagfx/luagfx/gfx/pipeline"
)

// All is a count that stands for everything from the start on.
const All = math.MaxInt32

// Matrix is column-major, for column vectors.
type Matrix = mgl32.Mat4

// Encoder gathers the state of the next draw. Submit records it, and resets the
// groups that its Discard names. What is not reset outlives the frame, except
// the transform, the pending uniforms and transient storage.
type Encoder struct {
	r     *Renderer
	frame *frame.Frame // nil once ended

	item     frame.Item // all but the fields that a submit works out
	extra    frame.Extra
	hasExtra bool // extra may differ from the default

	streams [driver.MaxStreams]boundStream
	// moreStreams says that one above 0 may be bound.
	moreStreams    bool
	indexCount     uint32
	verticesNeeded int64 // by all of the index buffer

	bindings       []driver.Binding
	bindingsListed bool // item names a copy of bindings in the frame
	writes         []frame.Write
	writesListed   bool // likewise
	writesCarried  bool // some of them went with an earlier draw

	condition        *query
	conditionVisible bool

	floats []float32 // scratch space for Execute
}

// boundStream counts the vertices of a stream: those chosen, and those up to the buffer's end.
type boundStream struct{ count, available uint32 }

var unboundStream = boundStream{math.MaxUint32, math.MaxUint32}

// Encoder returns the encoder that is always open.
func (r *Renderer) Encoder() *Encoder { return &r.encoder }

// BeginEncoder opens a further encoder with fresh state. It records into the same
// frame, on the same goroutine, and must be ended before Frame.
func (r *Renderer) BeginEncoder() (*Encoder, error) {
	const op = "begin encoder"
	if r.closed {
		return nil, shutDown(op)
	}
	for i := range r.encoders {
		if e := &r.encoders[i]; e.frame == nil {
			e.begin(r)
			return e, nil
		}
	}
	return nil, fail(op, ErrLimit, "at most %d encoders may be open", maxEncoders)
}

func (e *Encoder) begin(r *Renderer) {
	*e = Encoder{r: r, frame: r.recording, bindings: e.bindings, writes: e.writes, floats: e.floats, hasExtra: true, moreStreams: true}
	e.reset(DiscardAll)
	e.dropWrites()
}

// End closes an encoder from BeginEncoder, which must not be used afterwards.
func (e *Encoder) End() error {
	const op = "end encoder"
	if e.frame == nil {
		return e.ended(op)
	}
	if e == &e.r.encoder {
		return fail(op, ErrOrder, "the renderer's own encoder is always open")
	}
	e.frame = nil
	return nil
}

func (e *Encoder) ended(op string) error {
	if e.r != nil && e.r.closed {
		return shutDown(op)
	}
	return fail(op, ErrOrder, "the encoder is not open")
}

// Discard resets groups of draw state without drawing. Pending uniforms stay.
func (e *Encoder) Discard(groups Discard) error {
	if e.frame == nil {
		return e.ended("discard")
	}
	e.reset(groups)
	return nil
}

func (e *Encoder) reset(groups Discard) {
	e.condition = nil
	if groups&DiscardState != 0 {
		e.item.State = pipeline.DefaultState
	}
	if groups&DiscardTransform != 0 {
		e.item.Matrix, e.item.MatrixCount = 0, 1
	}
	if groups&DiscardVertexStreams != 0 {
		e.item.Stream, e.streams[0] = frame.Stream{}, unboundStream
	}
	if groups&DiscardIndexBuffer != 0 {
		e.item.IndexBuffer, e.verticesNeeded = 0, 0
	}
	if groups&DiscardBindings != 0 {
		e.bindings, e.bindingsListed = e.bindings[:0], true
		e.item.FirstBinding, e.item.BindingCount = 0, 0
	}
	if e.hasExtra {
		e.resetExtra(groups)
	}
}

func (e *Encoder) resetExtra(groups Discard) {
	more := &e.extra
	more.Indirect, more.Query = driver.Indirect{}, 0
	if groups&DiscardState != 0 {
		more.Factor, more.Front, more.Back, more.Scissor, more.Scissored = 0, 0, 0, driver.Rect{}, false
	}
	if groups&DiscardInstanceData != 0 {
		more.Instances = frame.DefaultExtra.Instances
	}
	if groups&DiscardVertexStreams != 0 && e.moreStreams {
		more.Streams, e.moreStreams = frame.DefaultExtra.Streams, false
		e.streams = [driver.MaxStreams]boundStream{unboundStream, unboundStream, unboundStream, unboundStream}
	}
	e.hasExtra = groups != DiscardAll
}

func (e *Encoder) stream(index int) *frame.Stream {
	if index == 0 {
		return &e.item.Stream
	}
	return &e.extra.Streams[index-1]
}

// pinDrawState holds what the pending draw state names until the next frame ends.
// Doing that once a frame spares every bind a count of its own.
func (r *Renderer) pinDrawState() {
	for _, res := range r.pinned {
		r.release(res)
	}
	r.pinned = frame.Emptied(r.pinned)
	r.encoder.named(r.pin)
}

// pin holds a resource until the frame ends.
func (r *Renderer) pin(id driver.ID) {
	if id >= driver.FirstResourceID {
		res := r.slots[id].object.base()
		res.holds++
		r.pinned = append(r.pinned, res)
	}
}

// named calls visit with the resources of the pending draw state.
func (e *Encoder) named(visit func(driver.ID)) {
	e.item.Named(visit)
	e.extra.Named(visit)
	for _, binding := range e.bindings {
		visit(binding.Resource)
	}
}

// carryOver moves the pending draw state into the next frame.
func (e *Encoder) carryOver(next *frame.Frame) {
	for i := range driver.MaxStreams {
		if s := e.stream(i); s.Buffer == driver.TransientVertexID {
			*s, e.streams[i] = frame.Stream{}, unboundStream
		} else if s.Buffer != 0 {
			s.Layout = next.ListLayout(e.frame.Layouts[s.Layout])
		}
	}
	if e.item.IndexBuffer == driver.TransientIndexID {
		e.indexCount = 0 // unbinding them would draw the vertices in their own order
	}
	if e.extra.Instances.Buffer == driver.TransientVertexID {
		e.extra.Instances = frame.DefaultExtra.Instances
	}
	e.item.Matrix, e.item.MatrixCount = 0, 1
	e.frame, e.bindingsListed = next, false
	e.dropWrites()
}

// SetState sets the fixed-function state. The factor word is the constant blend
// colour, as 0xRRGGBBAA, or the blending of further attachments.
func (e *Encoder) SetState(state pipeline.State, factor uint32) error {
	const op = "set state"
	if e.frame == nil {
		return e.ended(op)
	}
	if state != e.r.checkedState || factor != 0 {
		if err := e.r.checkState(op, state, factor); err != nil {
			return err
		}
	}
	e.item.State = state
	if factor != e.extra.Factor {
		e.extra.Factor, e.hasExtra = factor, true
	}
	return nil
}

func (r *Renderer) checkState(op string, state pipeline.State, factor uint32) error {
	err := invalid(op, state.Check(factor))
	if err == nil && state&pipeline.BlendIndependent != 0 {
		err = r.require(op, driver.FeatureBlendIndependent)
	}
	if err == nil {
		r.checkedState = state
	}
	return err
}

// SetStencil sets the stencil test. A zero back is the same as front; two zeros are off.
func (e *Encoder) SetStencil(front, back pipeline.Stencil) error {
	const op = "set stencil"
	if e.frame == nil {
		return e.ended(op)
	}
	if err := firstError(invalid(op, front.Check()), invalid(op, back.Check())); err != nil {
		return err
	}
	if back == 0 {
		back = front
	}
	e.extra.Front, e.extra.Back, e.hasExtra = front, back, true
	return nil
}

// SetScissor limits the draw to a rectangle of its target, from the top left.
func (e *Encoder) SetScissor(x, y, width, height int) error {
	const op = "set scissor"
	if e.frame == nil {
		return e.ended(op)
	}
	if err := checkRect(op, x, y, width, height); err != nil {
		return err
	}
	e.extra.Scissor = rectOf(x, y, width, height)
	e.extra.Scissored, e.hasExtra = true, true
	return nil
}

// SetTransform sets the model matrix, and returns its slot in this frame's
// cache, for SetTransformCached.
func (e *Encoder) SetTransform(m *Matrix) (int, error) {
	const op = "set transform"
	f := e.frame
	switch {
	case f == nil:
		return 0, e.ended(op)
	case m == nil:
		return 0, fail(op, ErrArgument, "the matrix is nil")
	case len(f.Matrices) >= min(cap(f.Matrices), maxMatrices):
		if err := e.admitMatrices(op, 1); err != nil {
			return 0, err
		}
	}
	slot := len(f.Matrices)
	f.Matrices = append(f.Matrices, *m)
	e.item.Matrix, e.item.MatrixCount = uint32(slot), 1
	return slot, nil
}

func (e *Encoder) admitMatrices(op string, count int) error {
	if count > maxMatrices-len(e.frame.Matrices) {
		return fail(op, ErrLimit, "a frame may have at most %d matrices", maxMatrices)
	}
	err := e.r.admitRecording(op, frame.Growth(e.frame.Matrices, count))
	if err == nil {
		e.frame.Matrices = frame.Grown(e.frame.Matrices, count)
	}
	return err
}

// SetTransformCached uses count consecutive slots of this frame's cache as the
// array of model matrices. Slot 0 is the identity.
func (e *Encoder) SetTransformCached(slot, count int) error {
	const op = "set cached transform"
	if e.frame == nil {
		return e.ended(op)
	}
	if err := e.checkSlots(op, slot, count); err != nil {
		return err
	}
	e.item.Matrix, e.item.MatrixCount = uint32(slot), uint32(count)
	return nil
}

func (e *Encoder) checkSlots(op string, slot, count int) error {
	f := e.frame
	if err := within(op, "the matrix slot", slot, 0, len(f.Matrices)-1); err != nil {
		return err
	}
	return within(op, "the number of matrices", count, 1, len(f.Matrices)-slot)
}

// AllocTransforms reserves count consecutive slots, and returns the first with
// their matrices, all zero. The slice must not be used past the next Frame.
func (e *Encoder) AllocTransforms(count int) (int, []Matrix, error) {
	const op = "allocate transforms"
	f := e.frame
	switch {
	case f == nil:
		return 0, nil, e.ended(op)
	case count < 1:
		return 0, nil, fail(op, ErrRange, "the number of matrices is %d, but must be at least 1", count)
	}
	if err := e.admitMatrices(op, count); err != nil {
		return 0, nil, err
	}
	first := len(f.Matrices)
	f.Matrices = f.Matrices[:first+count]
	matrices := f.Matrices[first : first+count : first+count]
	clear(matrices)
	e.r.reservations = append(e.r.reservations, reservation{first, matrices})
	return first, matrices, nil
}

// reservation is matrices that the caller may fill until the frame ends, by when the frame's may have moved.
type reservation struct {
	first    int
	matrices []Matrix
}
