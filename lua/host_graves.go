package lua

import (
	"runtime"
	"weak"
)

// graves remembers which Go objects have been destroyed, for as long as Go keeps them, so
// that one which a host function still finds does not come back to life in a new userdata.
type graves struct {
	byAddress map[graveKey]grave
	// pruneAt is the size at which the objects that Go has freed are forgotten.
	pruneAt int
}

type graveKey struct {
	class   *class
	address uintptr
}

type grave struct {
	object    weak.Pointer[byte] // tells it from a later object at the same address
	tombstone *class
}

func (g *graves) add(data *byte, tombstone *class) {
	if tombstone.living.recycles || !isGoMemory(data) {
		return
	}
	if len(g.byAddress) >= g.pruneAt {
		alive := map[graveKey]grave{}
		for key, dead := range g.byAddress {
			if dead.object.Value() != nil {
				alive[key] = dead
			}
		}
		g.byAddress, g.pruneAt = alive, 2*len(alive)+64
	}
	g.byAddress[graveKey{tombstone.living, Value{p: data}.address()}] = grave{weak.Make(data), tombstone}
}

// tombstoneOf returns nil unless the object has been destroyed.
func (g *graves) tombstoneOf(c *class, data *byte) *class {
	if dead, ok := g.byAddress[graveKey{c, Value{p: data}.address()}]; ok && dead.object.Value() == data {
		return dead.tombstone
	}
	return nil
}

// isGoMemory is false for C's or mapped memory, whose reuse cannot be seen. A weak pointer to
// that would end the process, whereas a cleanup only panics.
func isGoMemory(p *byte) (ok bool) {
	defer func() { ok = recover() == nil }()
	runtime.AddCleanup(p, func(struct{}) {}, struct{}{}).Stop()
	return true
}
