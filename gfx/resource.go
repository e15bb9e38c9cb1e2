package gfx

import (
	"strings"

	"github.com/luagfx/luagfx/gfx/driver"
)

// This file keeps the counts that decide how long a resource lives.
//
// A resource has two lives. Its handle is valid until it is destroyed
// explicitly or the resource is freed. The resource itself is freed, at the end
// of a frame, once nobody claims it, links to it or holds it. Draws take no
// count: whatever they name was alive when their frame was recorded.

// resource is the part that all kinds share.
type resource struct {
	id   driver.ID
	kind Kind
	name string
	size int // bytes of device memory
	kept int // bytes of host memory

	claims  int // creations not yet destroyed or handed over
	links   int // Retain calls not yet let go
	holds   int // resources, views and pending draw states that name it
	lenders int // holders that are resources with a valid handle

	parts []*resource // what it holds
	lends bool        // it counts among its parts' lenders
}

func (res *resource) base() *resource { return res }

// object is a resource of a particular kind.
type object interface {
	base() *resource
	// forget removes it from whatever the renderer keeps besides its slot.
	forget(r *Renderer)
}

// slot is a row of the resource table. Its handle is 0 once destroyed.
type slot struct {
	handle Handle
	object object
}

// table holds the resources of all kinds, by ID.
type table struct {
	slots     []slot
	freeIDs   []driver.ID
	heldIDs   []driver.ID // freed, but not to be used before the next frame
	counts    [KindCount]int
	unsure    []*resource  // whose counts fell, to examine when the frame ends
	abandoned []Handle     // queued by LetGo
	ended     func(Handle) // Config.HandleEnded
}

// find returns the object that h names, or nil.
func (t *table) find(h Handle) object {
	if id := int(h.ID()); id < len(t.slots) && t.slots[id].handle == h && h != 0 {
		return t.slots[id].object
	}
	return nil
}

// lookup returns the object that h names, which must be of type T.
func lookup[T object](r *Renderer, op string, h Handle, want Kind) (T, error) {
	found, ok := r.find(h).(T)
	if !ok {
		return found, r.badHandle(op, h, want.String())
	}
	return found, nil
}

// at returns an object that the frame being recorded names, and that therefore still has its ID.
func at[T object](r *Renderer, id driver.ID) T { return r.slots[id].object.(T) }

func (r *Renderer) badHandle(op string, h Handle, want string) error {
	switch {
	case r.closed:
		return shutDown(op)
	case h == 0:
		return fail(op, ErrHandle, "%s expected, got no handle", want)
	case r.find(h) != nil:
		return fail(op, ErrHandle, "%s expected, got %s", want, r.find(h).base())
	}
	return fail(op, ErrHandle, "the %v was destroyed, or belongs to another renderer", h.Kind())
}

func (res *resource) String() string {
	if res.name == "" {
		return res.kind.String()
	}
	return res.kind.String() + ` "` + res.name + `"`
}

// nextID returns the ID that add will use.
func (t *table) nextID() driver.ID {
	if n := len(t.freeIDs); n > 0 {
		return t.freeIDs[n-1]
	}
	return driver.ID(len(t.slots))
}

// resourceBytes is about what the renderer and a driver keep for any resource.
const resourceBytes = 512

// add enters an admitted object, and returns the creator's handle.
func (r *Renderer) add(obj object, kind Kind, size int) Handle {
	res := obj.base()
	res.id, res.kind, res.lends = r.nextID(), kind, true
	if n := len(r.freeIDs); n > 0 {
		r.freeIDs = r.freeIDs[:n-1]
	} else {
		r.slots = append(r.slots, slot{})
	}
	r.slots[res.id].object = obj
	r.counts[kind]++
	r.resize(res, size)
	r.charge(res, resourceBytes)
	return r.claim(res)
}

func (r *Renderer) resize(res *resource, size int) {
	r.bytesInUse += int64(size - res.size)
	r.bytesCreated += int64(size)
	res.size = size
}

// claim counts one more creation of a shared resource.
func (t *table) claim(res *resource) Handle {
	res.claims++
	return t.borrow(res)
}

// borrow returns a valid handle: a new one if the last was destroyed.
func (t *table) borrow(res *resource) Handle {
	s := &t.slots[res.id]
	if s.handle == 0 {
		s.handle = newHandle(res.kind, res.id)
		t.startLending(res)
	}
	return s.handle
}

func (t *table) startLending(res *resource) {
	if !res.lends {
		res.lends = true
		for _, part := range res.parts {
			part.lenders++
		}
	}
}

// attach makes res, which has a valid handle, hold part.
func (res *resource) attach(part *resource) {
	res.parts = append(res.parts, part)
	part.holds++
	part.lenders++
}

// handOver gives up a claim on a resource that something now holds. Its handle
// then lasts as long as its holder's.
func (res *resource) handOver() { res.claims = max(res.claims-1, 0) }

func (t *table) release(res *resource) {
	if res.holds--; res.holds == 0 {
		t.unsure = append(t.unsure, res)
	}
}

// invalidate ends the life of a handle, and of those that only it kept valid.
func (t *table) invalidate(res *resource) {
	if h := t.slots[res.id].handle; h != 0 && t.ended != nil {
		t.ended(h)
	}
	t.slots[res.id].handle = 0
	res.claims, res.links = 0, 0
	t.unsure = append(t.unsure, res)
	if !res.lends {
		return
	}
	res.lends = false
	for _, part := range res.parts {
		if part.lenders--; part.lenders == 0 && part.claims == 0 {
			t.invalidate(part)
		}
	}
}

// sweep frees what nothing needs after the frame being recorded. The IDs can be
// used again at once, since the next frame executes after this one.
func (r *Renderer) sweep() {
	for _, h := range r.abandoned {
		if obj := r.find(h); obj != nil {
			res := obj.base()
			if res.links--; res.links <= 0 {
				res.claims, res.links = 0, 0
				r.unsure = append(r.unsure, res)
			}
		}
	}
	r.abandoned = r.abandoned[:0]
	for i := 0; i < len(r.unsure); i++ { // freeing one may append its parts
		if res := r.unsure[i]; res.id != 0 && res.claims == 0 && res.links == 0 && res.holds == 0 {
			r.free(res)
		}
	}
	clear(r.unsure)
	r.unsure = r.unsure[:0]
}

func (r *Renderer) free(res *resource) {
	r.slots[res.id].object.forget(r)
	if res.kind != KindShader && res.kind != KindUniform { // drivers never hear of these
		r.recording.Destroyed = append(r.recording.Destroyed, res.id)
	}
	r.slots[res.id] = slot{}
	r.freeIDs = append(r.freeIDs, res.id)
	r.counts[res.kind]--
	r.resize(res, 0)
	r.charge(res, -res.kept)
	for _, part := range res.parts {
		if res.lends {
			part.lenders--
		}
		r.release(part)
	}
	res.id = 0
}

// Valid reports whether h names a resource that may be used.
func (r *Renderer) Valid(h Handle) bool { return r.find(h) != nil }

// Destroy undoes one creation. Shaders, programs and uniforms are shared, and
// their handle stays valid until each creation is undone. The handles that were
// handed over to the resource, or borrowed from it, end with its own.
//
// The frame being recorded, and whatever names the resource, can still use it.
func (r *Renderer) Destroy(handle Resource) error {
	var h Handle
	if handle != nil {
		h = handle.Handle()
	}
	obj := r.find(h)
	if obj == nil {
		return r.badHandle("destroy", h, "handle")
	}
	if p, ok := obj.(*program); ok {
		r.programOrder.destroyed(p.key)
	}
	res := obj.base()
	if res.claims--; res.claims <= 0 {
		r.invalidate(res)
	}
	return nil
}

// Retain is for garbage-collected hosts. It notes that one more of the host's
// objects stands for h, whose finalizer will call LetGo.
func (r *Renderer) Retain(h Handle) {
	if obj := r.find(h); obj != nil {
		obj.base().links++
	}
}

// LetGo undoes a Retain. After the last, nobody can destroy the resource any
// more, so it is freed as soon as nothing names it.
//
// LetGo only queues work, ignores invalid handles, and never changes a picture.
func (r *Renderer) LetGo(h Handle) {
	if r.find(h) != nil {
		r.abandoned = append(r.abandoned, h)
	}
}

// MaxNameLength limits the bytes in the name of a resource, view or screenshot. It is room for a path.
const MaxNameLength = 4096

func checkName(op, name string) error {
	if len(name) > MaxNameLength {
		return fail(op, ErrLimit, "the name has %d bytes, at most %d are allowed", len(name), MaxNameLength)
	}
	return nil
}

// SetName labels a resource, for messages and graphics debuggers. A uniform
// keeps the name that it was created with.
func (r *Renderer) SetName(h Handle, name string) error {
	const op = "set name"
	obj := r.find(h)
	if obj == nil {
		return r.badHandle(op, h, "handle")
	}
	res := obj.base()
	if res.kind == KindUniform {
		return fail(op, ErrArgument, "%v cannot be renamed", res)
	}
	if err := firstError(checkName(op, name), r.admitChange(op), r.admitBytes(op, len(name))); err != nil {
		return err
	}
	r.charge(res, len(name)-len(res.name))
	res.name = strings.Clone(name)
	if res.kind != KindShader {
		id := res.id
		r.recording.Change(func(d driver.Driver) { d.Label(id, name) })
	}
	return nil
}

// Name returns the label of a resource, or "".
func (r *Renderer) Name(h Handle) string {
	if obj := r.find(h); obj != nil {
		return obj.base().name
	}
	return ""
}

// BytesCreated returns the running total of device memory allocated, by which a
// collector can pace itself.
func (r *Renderer) BytesCreated() int64 { return r.bytesCreated }
