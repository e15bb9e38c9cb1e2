package lua

import (
	"cmp"
	"slices"
)

// userdata is the Lua side of a Go object.
type userdata struct {
	header
	wrapped   bool // made by Wrap, for an object that lies elsewhere
	linked    bool // listed in the object cache
	condemned bool // found unreachable; its finalizer is due or done
	finalized bool
	class     *class
	meta      *Table
	data      *byte // a *T of the class
	values    *Value
	view      *View // serves integer keys while it is open; nil for most, and once destroyed
}

const userdataSize = 48

func (L *State) initUserdata(u *userdata, c *class, data *byte) {
	u.class, u.meta, u.data = c, cmp.Or(c.living, c).metatable(L), data
	L.g.charge(c.size + c.userValues*slotSize)
	if c.userValues > 0 && u.values == nil {
		u.values = &make([]Value, c.userValues)[0]
	}
	if c.finalize != nil {
		L.g.watch(u.value())
	}
}

// finalize runs the class's finalizer, at most once.
func (u *userdata) finalize(L *State) {
	if u.finalized || u.class.living != nil {
		return
	}
	u.finalized = true
	c := u.class
	if u.linked {
		L.g.objects.unlink(u)
	}
	if u.wrapped {
		u.bury(c.collected)
	} else if c.finalize != nil && !c.outlives {
		defer func() {
			if u.class == c {
				u.bury(c.collected)
			}
		}()
	}
	if c.finalize != nil {
		c.finalize(L, u)
	}
}

func (u *userdata) bury(tombstone *class) {
	if u.class == &viewClass.class {
		*u.view = View{} // lets go of the host's bytes
	}
	u.class, u.view = tombstone, nil
}

// UserValue returns a userdata's user value n, from 1, if it has that many.
func (v Value) UserValue(n int) (Value, bool) {
	if !v.is(kindUserdata) || n < 1 || n > v.userdata().class.userValues {
		return Nil, false
	}
	return v.userdata().userValues()[n-1], true
}

// SetUserValue sets a userdata's user value n, and reports whether it has that many.
// Scripts can change it too, through the debug library.
func (L *State) SetUserValue(obj Value, n int, value Value) bool {
	if _, ok := obj.UserValue(n); !ok {
		return false
	}
	obj.userdata().userValues()[n-1] = value
	L.g.barrier(obj.header(), value)
	return true
}

// Destroy marks a userdata as dead. Each later use is an error that says what it
// was and at which line it was destroyed, valid() is false, and its class's
// Finalize will not run. If it stands for a Go object, that is destroyed as by
// [Class.Destroy]. Destroying it again, or anything else, does nothing.
func (L *State) Destroy(obj Value) {
	if !obj.is(kindUserdata) || obj.userdata().class.living != nil {
		return
	}
	u := obj.userdata()
	switch {
	case u.linked && !u.finalized:
		L.destroyObject(u.class, u.data)
	case L.g.finalizing:
		u.bury(u.class.collected)
	default:
		u.bury(L.tombstoneFor(u.class, u.data))
	}
}

// tombstoneFor returns the class of an object that is being destroyed.
func (L *State) tombstoneFor(c *class, data *byte) *class {
	what, where := c.Name, "by the host"
	if c.describe != nil {
		what = c.describe(data)
	}
	if position := L.ScriptPosition(); position != "" {
		where = "at " + position
	}
	tombstone := c.tombstone(what + " was destroyed " + where)
	// It is the userdata's own, and so counts with it. Destroying must not fail for it.
	bytes := sizeOf[class]() + len(tombstone.epitaph)
	tombstone.size += bytes
	L.g.debt += bytes
	return tombstone
}

// Destroyed reports whether v is a destroyed userdata, and gives the message for its use.
func (v Value) Destroyed() (epitaph string, destroyed bool) {
	if !v.is(kindUserdata) {
		return "", false
	}
	c := v.userdata().class
	return c.epitaph, c.living != nil
}

// objectCache gives each Go object one userdata, without keeping that alive.
//
// A userdata that the tracer has condemned is never handed out again, as with any
// weak entry. Until its finalizer has run it is still listed, beside the newer
// one, so that destroying the object reaches both.
type objectCache struct {
	current    map[objectKey]*userdata
	superseded map[objectKey][]*userdata
	graves     graves
}

type objectKey struct {
	class *class
	data  *byte
}

// linkObject makes u the userdata of its object, until u is finalized or destroyed.
func (g *global) linkObject(u *userdata) {
	cache, key := &g.objects, objectKey{u.class, u.data}
	if cache.current == nil {
		cache.current, cache.superseded = map[objectKey]*userdata{}, map[objectKey][]*userdata{}
	}
	if old := cache.current[key]; old != nil {
		cache.superseded[key] = append(cache.superseded[key], old)
	}
	cache.current[key], u.linked = u, true
	g.watch(u.value())
}

// unlink removes only u's own link: by now the object may have a newer userdata.
func (cache *objectCache) unlink(u *userdata) {
	key := objectKey{u.class, u.data}
	if cache.current[key] == u {
		delete(cache.current, key)
	} else if rest := slices.DeleteFunc(cache.superseded[key], func(other *userdata) bool { return other == u }); len(rest) > 0 {
		cache.superseded[key] = rest
	} else {
		delete(cache.superseded, key)
	}
}

// Wrap returns the userdata of a Go object: the same one for as long as Lua holds
// it. A nil object gives nil, and a destroyed one a destroyed userdata. The class's Retain runs when a userdata is made, and
// its Finalize when that userdata is collected.
//
// It is for objects that Go allocated. One from [Class.New] has its userdata already,
// which Wrap finds only if [Bind] or [NewStruct] hands such pointers to Lua.
func (c *Class[T]) Wrap(L *State, object *T) Value {
	if object == nil {
		return Nil
	}
	return c.wrap(L, erase(object))
}

func (c *class) wrap(L *State, data *byte) Value {
	if u := L.g.objects.current[objectKey{c, data}]; u != nil && !u.condemned {
		return u.value()
	}
	u := &userdata{wrapped: true}
	if tombstone := L.g.objects.graves.tombstoneOf(c, data); tombstone != nil {
		L.initUserdata(u, tombstone, data)
		return u.value()
	}
	L.initUserdata(u, c, data)
	L.g.linkObject(u)
	if c.retain != nil {
		c.retain(L, data)
	}
	return u.value()
}

// Destroy is [State.Destroy] for whatever userdata [Class.Wrap] has made for an object, or
// will make. Call it when the host ends an object that scripts may still reach.
func (c *Class[T]) Destroy(L *State, object *T) {
	if object != nil {
		L.destroyObject(&c.class, erase(object))
	}
}

func (L *State) destroyObject(c *class, data *byte) {
	cache, key := &L.g.objects, objectKey{c, data}
	current, older := cache.current[key], cache.superseded[key]
	if current == nil && older == nil && (c.recycles || cache.graves.tombstoneOf(c, data) != nil) {
		return
	}
	tombstone := c.collected
	if !L.g.finalizing {
		tombstone = L.tombstoneFor(c, data)
	}
	for _, u := range append(older, current) {
		if u != nil {
			u.bury(tombstone)
		}
	}
	delete(cache.current, key)
	delete(cache.superseded, key)
	cache.graves.add(data, tombstone)
}

// WrappedObjects returns how many userdata [Class.Wrap] can still find from their objects.
func (L *State) WrappedObjects() int {
	count := len(L.g.objects.current)
	for _, older := range L.g.objects.superseded {
		count += len(older)
	}
	return count
}
