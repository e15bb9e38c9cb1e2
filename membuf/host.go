package membuf

// HostMemory is memory that a program lends to a pool: a Go slice, a mapped
// file or C memory.
type HostMemory struct {
	// Bytes must stay in place until Free runs, and the host must not write
	// those that are in flight.
	Bytes []byte
	// ReadOnly refuses writes. Set it for memory that is mapped read-only.
	ReadOnly bool
	// Free, if not nil, runs once, on the pool's goroutine, when the memory
	// has been revoked and the renderer holds none of it.
	Free func()
}

// A Host is host memory in use as storage. It lasts until it is revoked,
// whether or not any buffer views it. It cannot move, so a write that overlaps
// a range in flight is an error.
type Host struct {
	region  region
	free    func()
	revoked bool
}

// Borrow makes storage of the host's memory. On an error, Free is not called.
func (p *Pool) Borrow(memory HostMemory) (*Host, error) {
	if err := checkSize(len(memory.Bytes)); err != nil {
		return nil, err
	}
	host := &Host{free: memory.Free}
	host.region.storage = storage{pool: p, kind: hosted, bytes: memory.Bytes}
	host.region.describeWhole(memory.ReadOnly)
	p.hosts[&host.region.storage] = host
	return host, nil
}

// Pointer returns a pointer to the start of the memory.
func (h *Host) Pointer() Pointer { return Pointer{view: &h.region.view} }

// Refs returns the handoffs of the memory that are not yet released.
func (h *Host) Refs() int { return int(h.region.storage.lent) }

// Revoke takes the memory back: from now on its buffers and pointers give
// [ErrRevoked]. The free function runs now if nothing is in flight, and
// otherwise in the [Pool.EndFrame] that sees the last release. Revoking again
// does nothing.
func (h *Host) Revoke() {
	if !h.revoked {
		h.revoked = true
		h.region.storage.end()
		h.freeIfDone()
	}
}

func (h *Host) freeIfDone() {
	if !h.revoked || h.Refs() > 0 {
		return
	}
	delete(h.region.storage.pool.hosts, &h.region.storage)
	if free := h.free; free != nil {
		h.free = nil
		free()
	}
}
