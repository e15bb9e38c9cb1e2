package gfx

import (
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/internal/frame"
)

// Submit records a draw of the pending state in a view. Depth is only a value to
// sort by. Without a vertex stream nothing is drawn, but the view runs and the
// uniforms apply.
func (e *Encoder) Submit(view int, prog Program, depth uint32, discard Discard) error {
	p, err := e.admitDraws("submit", view, prog, 1, true)
	if err != nil {
		return err
	}
	e.recordDraw(view, p, depth)
	e.finishDraw(discard)
	return nil
}

// MultiSubmit records count draws that differ only in their matrices: draw k has
// stride of them from slot+k·stride on. Then it resets everything.
func (e *Encoder) MultiSubmit(view int, prog Program, slot, count, stride int, depth uint32) error {
	const op = "multi submit"
	if err := firstError(within(op, "the number of draws", count, 1, maxDraws), within(op, "the stride", stride, 1, maxMatrices)); err != nil {
		return err
	}
	p, err := e.admitDraws(op, view, prog, count, true)
	if err != nil {
		return err
	}
	if err := e.checkSlots(op, slot, count*stride); err != nil {
		return err
	}
	for k := range count {
		e.item.Matrix, e.item.MatrixCount = uint32(slot+k*stride), uint32(stride)
		e.recordDraw(view, p, depth)
	}
	e.finishDraw(DiscardAll)
	return nil
}

// SubmitQuery is Submit that also counts the samples that pass the depth and
// stencil tests. A query serves one draw a frame.
func (e *Encoder) SubmitQuery(view int, prog Program, counter OcclusionQuery, depth uint32, discard Discard) error {
	const op = "submit occlusion query"
	p, err := e.admitDraws(op, view, prog, 1, true)
	if err != nil {
		return err
	}
	q, err := lookup[*query](e.r, op, Handle(counter), KindOcclusionQuery)
	if err != nil {
		return err
	}
	f := e.frame
	if q.lastFrame == f.Settings.Number {
		return fail(op, ErrOrder, "the %v was already submitted in this frame", &q.resource)
	}
	q.lastFrame = f.Settings.Number
	if e.conditionHolds() {
		f.Queries = append(f.Queries, frame.Query{ID: q.id, Result: &q.result})
	}
	e.extra.Query, e.hasExtra = q.id, true
	e.recordDraw(view, p, depth)
	e.finishDraw(discard)
	return nil
}

// SubmitIndirect is Submit with the counts of count draws taken from commands in a buffer.
func (e *Encoder) SubmitIndirect(view int, prog Program, commands IndirectBuffer, start, count int, depth uint32, discard Discard) error {
	const op = "submit indirect"
	p, err := e.admitDraws(op, view, prog, 1, false)
	if err != nil {
		return err
	}
	indirect, err := e.r.indirectRange(op, commands, start, count, false)
	if err != nil {
		return err
	}
	e.submitIndirect(view, p, indirect, depth, discard)
	return nil
}

// SubmitIndirectCount is SubmitIndirect with the number of draws in 32-bit word
// number word of an index buffer, capped at limit and at the last command.
func (e *Encoder) SubmitIndirectCount(view int, prog Program, commands IndirectBuffer, start int,
	counts IndexBuffer, word, limit int, depth uint32, discard Discard,
) error {
	const op = "submit indirect count"
	p, err := e.admitDraws(op, view, prog, 1, false)
	if err != nil {
		return err
	}
	indirect, err := e.r.indirectRange(op, commands, start, limit, true)
	if err != nil {
		return err
	}
	b, ok := e.r.find(Handle(counts)).(*buffer)
	if !ok || !b.kind.holdsIndices() {
		return e.r.badHandle(op, Handle(counts), "index buffer")
	}
	if err := firstError(e.r.require(op, driver.FeatureDrawIndirectCount), within(op, "the word with the count", word, 0, b.size/4-1)); err != nil {
		return err
	}
	indirect.CountBuffer, indirect.CountOffset = b.id, uint32(4*word)
	e.submitIndirect(view, p, indirect, depth, discard)
	return nil
}

func (e *Encoder) submitIndirect(view int, p *program, indirect driver.Indirect, depth uint32, discard Discard) {
	e.extra.Indirect, e.hasExtra = indirect, true
	e.recordDraw(view, p, depth)
	e.finishDraw(discard)
}

func (r *Renderer) indirectRange(op string, commands IndirectBuffer, start, count int, clip bool) (driver.Indirect, error) {
	b, ok := r.find(Handle(commands)).(*buffer)
	if !ok || b.kind != KindIndirectBuffer {
		return driver.Indirect{}, r.badHandle(op, Handle(commands), "indirect buffer")
	}
	if err := within(op, "the first command", start, 0, b.count); err != nil {
		return driver.Indirect{}, err
	}
	if clip || count == All {
		count = min(count, b.count-start)
	}
	return driver.Indirect{Buffer: b.id, First: uint32(start), Count: uint32(count)}, within(op, "the number of commands", count, 0, b.count-start)
}

// Touch makes a view run, and so clear, even if nothing is drawn in it. It resets
// the draw state, and applies the pending uniforms.
func (e *Encoder) Touch(view int) error {
	if err := e.admitItems("touch", view, 1); err != nil {
		return err
	}
	e.reset(DiscardAll)
	e.listWrites()
	e.frame.Record(view, drawKey(e.r.views[view].mode, 0, 0, 0), &e.item).Kind = frame.Empty
	e.dropWrites()
	return nil
}

// Dispatch runs a compute program over x·y·z groups, before the view's draws; a
// count of 0 is raised to 1. It uses the bindings, the transform and the pending
// uniforms, always consumes those, and resets the bindings if discard names them.
func (e *Encoder) Dispatch(view int, prog Program, x, y, z int, discard Discard) error {
	const op = "dispatch"
	p, err := e.admitDispatch(op, view, prog)
	if err != nil {
		return err
	}
	more := frame.DefaultExtra
	for axis, count := range [3]int{x, y, z} {
		if err := within(op, "the number of groups", count, 0, e.r.caps.Limits.DispatchGroups); err != nil {
			return err
		}
		more.Groups[axis] = uint32(max(count, 1))
	}
	e.recordDispatch(view, p, &more, discard)
	return nil
}

// DispatchIndirect is count dispatches whose groups are given by commands in a buffer.
func (e *Encoder) DispatchIndirect(view int, prog Program, commands IndirectBuffer, start, count int, discard Discard) error {
	const op = "dispatch indirect"
	p, err := e.admitDispatch(op, view, prog)
	if err != nil {
		return err
	}
	more := frame.DefaultExtra
	if more.Indirect, err = e.r.indirectRange(op, commands, start, count, false); err != nil {
		return err
	}
	e.recordDispatch(view, p, &more, discard)
	return nil
}

func (e *Encoder) admitItems(op string, view, count int) error {
	switch f := e.frame; {
	case f == nil:
		return e.ended(op)
	case uint(view) >= MaxViews:
		return outside(op, "the view", view, 0, MaxViews-1)
	case len(f.Items)+count > maxDraws:
		return fail(op, ErrLimit, "a frame may have at most %d draws and dispatches", maxDraws)
	case len(f.Writes)+len(f.Bindings)+len(e.writes)+len(e.bindings) > maxListed:
		return fail(op, ErrLimit, "a frame's draws may carry at most %d uniform writes and bindings", maxListed)
	case len(f.Items)+count > cap(f.Items) || len(f.Writes)+len(e.writes) > cap(f.Writes) || len(f.Bindings)+len(e.bindings) > cap(f.Bindings):
		return e.makeRoom(op, count)
	}
	return nil
}

func (e *Encoder) makeRoom(op string, items int) error {
	f := e.frame
	err := e.r.admitRecording(op, frame.Growth(f.Items, items)+frame.Growth(f.Writes, len(e.writes))+frame.Growth(f.Bindings, len(e.bindings)))
	if err == nil {
		f.MakeRoom(items)
	}
	return err
}

func (e *Encoder) admitDraws(op string, view int, prog Program, count int, direct bool) (*program, error) {
	if err := e.admitItems(op, view, count); err != nil {
		return nil, err
	}
	p, ok := e.r.find(Handle(prog)).(*program)
	if !ok {
		return nil, e.r.badHandle(op, Handle(prog), "program")
	}
	if p.compute {
		return nil, fail(op, ErrArgument, "the %v is a compute program, which is dispatched", &p.resource)
	}
	if !direct && e.item.IndexBuffer == driver.TransientIndexID {
		return nil, fail(op, ErrArgument, "indirect commands count from the start of an index buffer, so the indices cannot be transient")
	}
	if available := e.boundVertices().available; direct && e.verticesNeeded > int64(available) && available != unboundStream.available {
		if err := e.checkIndices(op, available); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (e *Encoder) admitDispatch(op string, view int, prog Program) (*program, error) {
	if err := e.admitItems(op, view, 1); err != nil {
		return nil, err
	}
	p, err := lookup[*program](e.r, op, Handle(prog), KindProgram)
	if err == nil && !p.compute {
		err = fail(op, ErrArgument, "the %v has no compute shader", &p.resource)
	}
	return p, err
}

// boundVertices returns the least of the streams.
func (e *Encoder) boundVertices() boundStream {
	least := e.streams[0]
	if e.moreStreams {
		for _, s := range e.streams[1:] {
			least = boundStream{min(least.count, s.count), min(least.available, s.available)}
		}
	}
	return least
}

func (e *Encoder) conditionHolds() bool {
	return e.condition == nil || e.condition.visible() == e.conditionVisible
}

func (e *Encoder) recordDraw(view int, p *program, depth uint32) {
	f := e.frame
	if !p.used {
		e.r.noteFirstUse(p)
	}
	if !e.writesListed {
		e.listWrites()
	}
	if !e.bindingsListed {
		e.listBindings()
	}
	it := f.Record(view, drawKey(e.r.views[view].mode, e.item.State, p.rank, depth), &e.item)
	vertices := e.boundVertices()
	it.Program, it.Count = p.id, vertices.count
	if it.IndexBuffer != 0 {
		it.Count = e.indexCount
	}
	empty := it.State.Primitive().Count(int(it.Count)) == 0
	if e.hasExtra {
		it.Extra = f.ListExtra(&e.extra)
		empty = empty || e.extra.Instances.Count == 0
		if indirect := &e.extra.Indirect; indirect.Buffer != 0 {
			empty = indirect.Count == 0 || it.IndexBuffer != 0 && it.Count == 0
		}
	}
	switch {
	case !e.conditionHolds():
		it.Kind = frame.Skipped
	case empty || vertices.available == 0 || vertices == unboundStream:
		it.Kind = frame.Empty
	case e.verticesNeeded == changeable && e.extra.Indirect.Buffer == 0:
		e.checkIndicesLater(view)
	}
}

func (e *Encoder) finishDraw(discard Discard) {
	if len(e.writes) > 0 {
		if e.writesCarried = true; discard&DiscardState != 0 {
			e.dropWrites()
		}
	}
	e.reset(discard)
}

func (e *Encoder) recordDispatch(view int, p *program, more *frame.Extra, discard Discard) {
	if !p.used {
		e.r.noteFirstUse(p)
	}
	e.listWrites()
	if !e.bindingsListed {
		e.listBindings()
	}
	it := e.frame.Record(view, 0, &e.item)
	it.Kind, it.Program, it.Extra = frame.Dispatch, p.id, e.frame.ListExtra(more)
	e.dropWrites()
	condition := e.condition
	e.reset(discard & DiscardBindings)
	e.condition = condition
}
