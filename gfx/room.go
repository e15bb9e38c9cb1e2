package gfx

import "github.com/luagfx/luagfx/gfx/driver"

// This file keeps resources, and the recording, within their limits.

// admit checks that there is room for one more resource of a kind and size.
func (r *Renderer) admit(op string, kind Kind, size int) error {
	if r.closed {
		return shutDown(op)
	}
	limit := r.caps.Limits.of(kind)
	if r.counts[kind] >= limit {
		r.reclaim()
	}
	if r.counts[kind] >= limit || r.nextID() >= 1<<slotBits {
		return fail(op, ErrLimit, "there may be at most %d resources of the kind %v; a destroyed one counts while the frame uses it", limit, kind)
	}
	return firstError(r.admitChange(op), r.admitBytes(op, size))
}

func (r *Renderer) admitBytes(op string, size int) error {
	fits := func() bool { return r.bytesInUse+r.bytesKept+int64(size) <= r.config.MemoryLimit }
	if !fits() {
		r.reclaim()
	}
	if !fits() {
		return fail(op, ErrLimit, "%d more bytes beside the %d in use would pass the limit of %d bytes of device memory",
			size, r.bytesInUse+r.bytesKept, r.config.MemoryLimit)
	}
	return nil
}

// charge counts host memory that a resource keeps until it is freed.
func (r *Renderer) charge(res *resource, bytes int) {
	res.kept += bytes
	r.bytesKept += int64(bytes)
}

// reclaim frees, ahead of the frame's end, what is due then and the frame does not use. The driver
// destroys it before it makes anything that takes its room.
func (r *Renderer) reclaim() {
	if len(r.unsure)+len(r.abandoned) == 0 {
		return
	}
	pinned := make([]bool, len(r.slots))
	for _, res := range r.pinned {
		pinned[res.id] = true
	}
	pin := func(id driver.ID) {
		if !pinned[id] {
			pinned[id] = true
			r.pin(id)
		}
	}
	f := r.recording
	f.Named(pin)
	r.encoder.named(pin)
	for i := range r.encoders {
		if e := &r.encoders[i]; e.frame != nil {
			e.named(pin)
		}
	}
	free := len(r.freeIDs)
	r.sweep()
	// A program is created at once, ahead of these changes, so the IDs wait for the frame's end.
	r.freeIDs, r.heldIDs = r.freeIDs[:free], append(r.heldIDs, r.freeIDs[free:]...)
	for _, id := range f.Destroyed {
		f.Change(func(d driver.Driver) { d.Destroy(id) })
	}
	f.Destroyed = f.Destroyed[:0]
}

// admitRecording checks that the two frames' storage may grow by so many bytes.
func (r *Renderer) admitRecording(op string, bytes int) error {
	if bytes == 0 {
		return nil
	}
	if limit := r.recordingLimit(); int64(r.recording.Size())+int64(bytes) > limit {
		return fail(op, ErrLimit, "the frame has recorded %d bytes, and %d more would pass its limit of %d; end it first", r.recording.Size(), bytes, limit)
	}
	return nil
}

// recordingLimit is half the memory limit, since two frames take turns, but never less than a modest frame needs.
func (r *Renderer) recordingLimit() int64 { return max(r.config.MemoryLimit/2, 16<<20) }

// checkEvery is how often a list whose growth is not known ahead is checked against the limit.
const checkEvery = 1024

func (r *Renderer) admitChange(op string) error {
	switch changes := r.recording.Changes(); {
	case changes >= maxChanges:
		return fail(op, ErrLimit, "a frame may have at most %d creations and updates", maxChanges)
	case changes%checkEvery == checkEvery-1:
		return r.admitRecording(op, 1)
	}
	return nil
}

func (r *Renderer) admitLayout(op string) error {
	if len(r.recording.Layouts)%checkEvery == checkEvery-1 {
		return r.admitRecording(op, 1)
	}
	return nil
}
