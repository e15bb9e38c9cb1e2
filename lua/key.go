package lua

import "sync/atomic"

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
