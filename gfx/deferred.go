package gfx

import (
	"errors"
	"slices"
)

// Deferred is drawing that is gathered during a frame, and recorded when the frame ends.
type Deferred interface {
	// Record submits what was gathered, through an encoder with fresh state. Its error is the frame's.
	Record(e *Encoder) error
	// Drop forgets what was gathered.
	Drop()
}

// Defer has d called at the end of every frame, until Undefer. The latest is called first, since it
// may draw through an earlier one.
func (r *Renderer) Defer(d Deferred) { r.deferred = append(r.deferred, d) }

// Undefer undoes Defer.
func (r *Renderer) Undefer(d Deferred) {
	r.deferred = slices.DeleteFunc(r.deferred, func(other Deferred) bool { return other == d })
}

func (r *Renderer) recordDeferred() (err error) {
	for _, d := range slices.Backward(r.deferred) {
		r.deferredEncoder.begin(r)
		err = errors.Join(err, d.Record(&r.deferredEncoder))
	}
	r.deferredEncoder.frame = nil
	return err
}

// A HeldTexture can be bound until the frame ends, even if its handle is destroyed before that.
type HeldTexture struct {
	texture *textureObject
	frame   int
	r       *Renderer
}

// HoldTexture is for a Deferred, which binds a texture later than it is asked to draw with it.
func (r *Renderer) HoldTexture(tex Texture) (HeldTexture, error) {
	t, err := r.sampledTexture("hold texture", tex)
	if err != nil {
		return HeldTexture{}, err
	}
	return HeldTexture{t, r.recording.Settings.Number, r}, nil
}

// SetHeldTexture is SetTexture, with the texture's own sampler.
func (e *Encoder) SetHeldTexture(stage int, uniform Uniform, held HeldTexture) error {
	const op = "set texture"
	if err := e.admitWrite(op, 1); err != nil {
		return err
	}
	if held.r != e.r || held.frame != e.frame.Settings.Number {
		return fail(op, ErrExpired, "the texture was not held in this frame")
	}
	binding, v, err := e.r.bindingOf(op, stage, uniform, held.texture, nil)
	if err == nil {
		e.bindTexture(binding, v)
	}
	return err
}
