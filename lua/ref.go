package lua

import (
	"slices"
	"sync/atomic"
)

// Ref keeps a Lua value alive for Go.
//
// A Value that only Go holds is always safe to use, but Lua counts it as garbage:
// its finalizer may run and weak tables may drop it. A Ref prevents that.
type Ref struct {
	value    Value
	released atomic.Bool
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
		released := r.released.Load()
		if released {
			r.value = Nil
		}
		return released
	})
}
