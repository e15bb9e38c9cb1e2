package lua

import (
	"runtime"
	"slices"
	"sync/atomic"
	"weak"
)

// Ref keeps a Lua value alive for Go.
//
// A Value that only Go holds is always safe to use, but Lua counts it as garbage:
// its finalizer may run and weak tables may drop it. A Ref prevents that.
type Ref struct {
	value    Value
	released atomic.Bool
	// holder, if set, is all that can use the value, so its end releases the Ref.
	holder weak.Pointer[callback]
}

// NewRef roots v until the Ref is released.
func (L *State) NewRef(v Value) *Ref {
	g := L.g
	if len(g.refs) == cap(g.refs) {
		g.dropReleasedRefs()
		g.refs = slices.Grow(g.refs, len(g.refs))
	}
	ref := &Ref{value: v}
	g.refs = append(g.refs, ref)
	if g.marking {
		g.mark(v)
	}
	return ref
}

// Value returns the value, or nil once the Ref is released. Like the state, it is
// for one goroutine at a time.
func (r *Ref) Value() Value {
	if r.released.Load() {
		return Nil
	}
	return r.value
}

// Release lets the value go. Any goroutine may call it, any number of times, even
// after the state has closed.
func (r *Ref) Release() { r.released.Store(true) }

func (g *global) dropReleasedRefs() {
	g.refs = slices.DeleteFunc(g.refs, func(r *Ref) bool {
		released := r.released.Load() || r.holder != (weak.Pointer[callback]{}) && r.holder.Value() == nil
		if released {
			r.value = Nil
		}
		return released
	})
}

// collectCallbacks has Go find the callbacks that the host has dropped, and reports whether there were any.
func (g *global) collectCallbacks() bool {
	if !g.newCallbacks {
		return false
	}
	g.newCallbacks = false
	runtime.GC()
	before := len(g.refs)
	g.dropReleasedRefs()
	return len(g.refs) < before
}

// Key names Go data that a package keeps once in each state.
type Key[T any] struct{ id int }

var keyCount atomic.Int32

// NewKey returns a new key. Make one in a package-level variable.
func NewKey[T any]() Key[T] { return Key[T]{id: int(keyCount.Add(1))} }

// Get returns the state's T, which starts as the zero value. It does not keep Lua
// values alive; use a [Ref] for those.
func (k Key[T]) Get(L *State) *T {
	if keyed := L.g.keyed; k.id < len(keyed) && keyed[k.id] != nil {
		return restore[T](keyed[k.id])
	}
	return k.create(L.g)
}

func (k Key[T]) create(g *global) *T {
	if k.id == 0 {
		panic("lua: Key not made by NewKey")
	}
	data := new(T)
	g.keyed = extend(g.keyed, k.id+1)
	g.keyed[k.id] = erase(data)
	return data
}

func extend[T any](list []T, length int) []T {
	return append(list, make([]T, max(0, length-len(list)))...)
}
