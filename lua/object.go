package lua

import "slices"

// objectCache gives each Go object one userdata, without keeping that alive.
//
// A userdata that the tracer has condemned is never handed out again, as with any
// weak entry. Until its finalizer has run it is still listed, beside the newer
// one, so that destroying the object reaches both.
type objectCache struct {
	current    map[objectKey]*userdata
	superseded map[objectKey][]*userdata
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
// it. A nil object gives nil. The class's Retain runs when a userdata is made, and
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
	L.initUserdata(u, c, data)
	L.g.linkObject(u)
	if c.retain != nil {
		c.retain(L, data)
	}
	return u.value()
}

// Destroy is [State.Destroy] for whatever userdata [Class.Wrap] made for an object.
// Call it when the host ends an object that scripts may still hold.
func (c *Class[T]) Destroy(L *State, object *T) {
	cache, key := &L.g.objects, objectKey{&c.class, erase(object)}
	for _, u := range slices.Clone(cache.superseded[key]) {
		L.Destroy(u.value())
	}
	if u := cache.current[key]; u != nil {
		L.Destroy(u.value())
	}
}

// WrappedObjects returns how many userdata [Class.Wrap] can still find from their objects.
func (L *State) WrappedObjects() int {
	count := len(L.g.objects.current)
	for _, older := range L.g.objects.superseded {
		count += len(older)
	}
	return count
}
