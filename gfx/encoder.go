package gfx

import (
	"math"
	"slices"
)

// All is a count that stands for everything from the start on.
const All = math.MaxInt32

// maxStride is the widest vertex or instance record that OpenGL promises to fetch.
const maxStride = 2048

// Encoder gathers the state of the next draw. Submit records it, and resets the
// groups that its Discard names. What is not reset outlives the frame, except
// the transform, the pending uniforms and transient storage.
type Encoder struct {
	r     *Renderer
	frame *frame // nil once ended

	item     item // all but the fields that a submit works out
	extra    extra
	hasExtra bool // extra may differ from the default

	streams [MaxStreams]boundStream
	// moreStreams says that one above 0 may be bound.
	moreStreams    bool
	indexCount     uint32
	verticesNeeded int64 // by the indices, if that is known

	bindings       []Binding
	bindingsListed bool // item names a copy of bindings in the frame
	writes         []uniformWrite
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
		e.item.state = DefaultState
	}
	if groups&DiscardTransform != 0 {
		e.item.matrix, e.item.matrixCount = 0, 1
	}
	if groups&DiscardVertexStreams != 0 {
		e.item.stream, e.streams[0] = stream{}, unboundStream
	}
	if groups&DiscardIndexBuffer != 0 {
		e.item.indexBuffer, e.verticesNeeded = 0, 0
	}
	if groups&DiscardBindings != 0 {
		e.bindings, e.bindingsListed = e.bindings[:0], true
		e.item.firstBinding, e.item.bindingCount = 0, 0
	}
	if e.hasExtra {
		e.resetExtra(groups)
	}
}

func (e *Encoder) resetExtra(groups Discard) {
	more := &e.extra
	more.indirect, more.query = Indirect{}, 0
	if groups&DiscardState != 0 {
		more.factor, more.front, more.back, more.scissor, more.scissored = 0, 0, 0, Rect{}, false
	}
	if groups&DiscardInstanceData != 0 {
		more.instances = defaultExtra.instances
	}
	if groups&DiscardVertexStreams != 0 && e.moreStreams {
		more.streams, e.moreStreams = defaultExtra.streams, false
		e.streams = [MaxStreams]boundStream{unboundStream, unboundStream, unboundStream, unboundStream}
	}
	e.hasExtra = groups != DiscardAll
}

func (e *Encoder) stream(index int) *stream {
	if index == 0 {
		return &e.item.stream
	}
	return &e.extra.streams[index-1]
}

// pinDrawState holds what the pending draw state names until the next frame ends.
// Doing that once a frame spares every bind a count of its own.
func (r *Renderer) pinDrawState() {
	for _, res := range r.pinned {
		r.release(res)
	}
	r.pinned = emptied(r.pinned)
	pin := func(id ID) {
		if id >= firstResourceID {
			res := r.slots[id].object.base()
			res.holds++
			r.pinned = append(r.pinned, res)
		}
	}
	e := &r.encoder
	for i := range MaxStreams {
		pin(e.stream(i).buffer)
	}
	pin(e.item.indexBuffer)
	pin(e.extra.instances.Buffer)
	for _, binding := range e.bindings {
		pin(binding.Resource)
	}
}

// carryOver moves the pending draw state into the next frame.
func (e *Encoder) carryOver(next *frame) {
	for i := range MaxStreams {
		if s := e.stream(i); s.buffer == TransientVertexID {
			*s, e.streams[i] = stream{}, unboundStream
		} else if s.buffer != 0 {
			s.layout = next.layoutIndex(e.frame.layouts[s.layout])
		}
	}
	if e.item.indexBuffer == TransientIndexID {
		e.indexCount = 0 // unbinding them would draw the vertices in their own order
	}
	if e.extra.instances.Buffer == TransientVertexID {
		e.extra.instances = defaultExtra.instances
	}
	e.item.matrix, e.item.matrixCount = 0, 1
	e.frame, e.bindingsListed = next, false
	e.dropWrites()
}

// SetState sets the fixed-function state. The factor word is the constant blend
// colour, as 0xRRGGBBAA, or the blending of further attachments.
func (e *Encoder) SetState(state State, factor uint32) error {
	const op = "set state"
	if e.frame == nil {
		return e.ended(op)
	}
	if state != e.r.checkedState || factor != 0 {
		if err := e.r.checkState(op, state, factor); err != nil {
			return err
		}
	}
	e.item.state = state
	if factor != e.extra.factor {
		e.extra.factor, e.hasExtra = factor, true
	}
	return nil
}

func (r *Renderer) checkState(op string, state State, factor uint32) error {
	err := state.check(op, factor)
	if err == nil && state&BlendIndependent != 0 {
		err = r.require(op, FeatureBlendIndependent)
	}
	if err == nil {
		r.checkedState = state
	}
	return err
}

// SetStencil sets the stencil test. A zero back is the same as front; two zeros are off.
func (e *Encoder) SetStencil(front, back Stencil) error {
	const op = "set stencil"
	if e.frame == nil {
		return e.ended(op)
	}
	if err := firstError(front.check(op), back.check(op)); err != nil {
		return err
	}
	if back == 0 {
		back = front
	}
	e.extra.front, e.extra.back, e.hasExtra = front, back, true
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
	e.extra.scissor = Rect{int32(x), int32(y), int32(width), int32(height)}
	e.extra.scissored, e.hasExtra = true, true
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
	case len(f.matrices) >= maxMatrices:
		return 0, tooManyMatrices(op)
	}
	slot := len(f.matrices)
	f.matrices = append(f.matrices, *m)
	e.item.matrix, e.item.matrixCount = uint32(slot), 1
	return slot, nil
}

func tooManyMatrices(op string) error {
	return fail(op, ErrLimit, "a frame may have at most %d matrices", maxMatrices)
}

// SetTransformCached uses count consecutive slots of this frame's cache as the
// array of model matrices. Slot 0 is the identity.
func (e *Encoder) SetTransformCached(slot, count int) error {
	const op = "set cached transform"
	if e.frame == nil {
		return e.ended(op)
	}
	if err := e.frame.checkSlots(op, slot, count); err != nil {
		return err
	}
	e.item.matrix, e.item.matrixCount = uint32(slot), uint32(count)
	return nil
}

func (f *frame) checkSlots(op string, slot, count int) error {
	if err := within(op, "the matrix slot", slot, 0, len(f.matrices)-1); err != nil {
		return err
	}
	return within(op, "the number of matrices", count, 1, len(f.matrices)-slot)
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
	case count > maxMatrices-len(f.matrices):
		return 0, nil, tooManyMatrices(op)
	}
	first := len(f.matrices)
	f.matrices = slices.Grow(f.matrices, count)[:first+count]
	matrices := f.matrices[first : first+count : first+count]
	clear(matrices)
	f.reservations = append(f.reservations, reservation{first, matrices})
	return first, matrices, nil
}
