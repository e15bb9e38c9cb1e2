package buffer

// A buffer crosses to another state uncopied, and each state keeps a pool of its own.
//
//   - Shared, its storage first moves out of flight. The caller then stands still, so the bytes
//     stay where they are, and each worker borrows them as it would a host's memory.
//   - Lent, it is handed over as to a renderer, and the worker borrows the loan's bytes.
//   - Returned, its storage leaves the worker's pool for the caller's.
//
// What a worker has borrowed is revoked when its job ends, whatever it has made of it.

import (
	"errors"
	"slices"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/membuf"
)

type travelState struct {
	// sharing counts the buffers that other workers may be writing.
	sharing int
	// leaving holds the storage being returned in trip, by its first byte.
	leaving map[*byte]*cargo
	trip    *lua.Trip
}

// cargo is the bytes of one storage on their way to the caller, and then the buffer that has them.
type cargo struct {
	bytes []byte
	whole lua.Value
}

func init() { class.Travels(depart) }

// Settle takes note of the loans that jobs have released.
func Settle(L *lua.State) {
	if s := stateKey.Get(L); s.pool != nil {
		s.pool.Settle()
		s.unrootAnchors()
	}
}

func depart(trip *lua.Trip, self *object, value lua.Value) (lua.Arrive, error) {
	if err := self.Err(); err != nil {
		return nil, err
	}
	switch trip.Passage {
	case lua.Shared:
		return self.share(trip)
	case lua.Lent:
		return self.lend(trip)
	}
	return self.giveUp(trip, value), nil
}

func (o *object) share(trip *lua.Trip) (lua.Arrive, error) {
	var memory membuf.HostMemory
	// Host memory in flight cannot move, and so stays unwritable.
	_, err := o.Writable(0, o.Len())
	if memory.ReadOnly = errors.Is(err, membuf.ErrReadOnly) || errors.Is(err, membuf.ErrInFlight); err != nil && !memory.ReadOnly {
		return nil, err
	}
	// Only then, since another view of the storage may yet move it.
	trip.AtDeparture(func() { memory.Bytes = o.Bytes() })
	return func(a *lua.Arrival) lua.Value {
		self, value := borrow(a, memory)
		travel := &stateOf(a.L).travel
		self.shared = true
		travel.sharing++
		a.AtEnd(func() { travel.sharing-- })
		return value
	}, nil
}

func (o *object) lend(trip *lua.Trip) (lua.Arrive, error) {
	var loan membuf.Loan
	if stateOf(trip.L).travel.sharing > 0 && !o.Owned() && !o.Constant() { // no loan would hold it still
		trip.Hold(o.Len())
		loan.Bytes = slices.Clone(o.Bytes())
	} else {
		if err := o.CanLend(); err != nil {
			return nil, err
		}
		trip.AtDeparture(func() { loan = o.source().Lend() })
		trip.AtRelease(func() { loan.Release() })
	}
	return func(a *lua.Arrival) lua.Value {
		_, value := borrow(a, membuf.HostMemory{Bytes: loan.Bytes, ReadOnly: true})
		return value
	}, nil
}

func borrow(a *lua.Arrival, memory membuf.HostMemory) (*object, lua.Value) {
	host, err := Pool(a.L).Borrow(memory)
	a.L.Check(err)
	a.AtEnd(host.Revoke)
	self, value := class.New(a.L)
	a.L.Check(self.InitAt(host.Pointer(), len(memory.Bytes)))
	return self, value
}

func (o *object) giveUp(trip *lua.Trip, value lua.Value) lua.Arrive {
	// A buffer that the job was lent is read-only for no reason of its own.
	size, readOnly := o.Len(), o.ReadOnly() && (o.Owned() || o.Constant())
	if owner, _ := value.UserValue(ownerSlot); o.Constant() && owner.IsString() {
		bytes, text := o.Bytes(), trip.Include(owner)
		return func(a *lua.Arrival) lua.Value {
			pointer, err := Pool(a.L).ConstantPointer(bytes)
			a.L.Check(err)
			self, value := class.New(a.L)
			a.L.Check(self.InitAt(pointer, size))
			self.setOwner(a.L, value, a.Get(text))
			return value
		}
	}
	load, offset := o.cargo(trip)
	return func(a *lua.Arrival) lua.Value {
		if load.whole.IsNil() {
			load.whole = Adopt(a.L, load.bytes)
			if size == len(load.bytes) && !readOnly {
				return load.whole
			}
			whole, _ := Get(load.whole)
			a.AtEnd(whole.Close)
		}
		value := Slice(a.L, load.whole, offset, size)
		if part, _ := Get(value); readOnly {
			part.Freeze()
		}
		return value
	}
}

// cargo returns the buffer's storage, which its other views then share, or else a copy of its bytes.
func (o *object) cargo(trip *lua.Trip) (load *cargo, offset int) {
	if !o.CanSurrender() || o.Len() == 0 {
		trip.Hold(o.Len())
		return &cargo{bytes: slices.Clone(o.Bytes())}, 0
	}
	travel := &stateOf(trip.L).travel
	if travel.trip != trip {
		travel.trip, travel.leaving = trip, map[*byte]*cargo{}
		trip.AtDeparture(func() { travel.trip, travel.leaving = nil, nil })
	}
	bytes, offset := o.Storage()
	if travel.leaving[&bytes[0]] == nil {
		travel.leaving[&bytes[0]] = &cargo{bytes: bytes}
		trip.Take(len(bytes))
		trip.AtDeparture(o.Surrender)
	}
	return travel.leaving[&bytes[0]], offset
}

// Depart sends a view along with its buffer.
func (c *column) Depart(trip *lua.Trip, owner lua.Value) (func(*lua.Arrival) (lua.ViewHost, lua.Value), error) {
	if buffer, _ := Get(owner); buffer != c.buffer {
		return nil, errors.New("it has lost its buffer") // to the debug library
	}
	ticket, offset, size, stride, kind := trip.Include(owner), c.offset, c.size, c.stride, c.kind
	return func(a *lua.Arrival) (lua.ViewHost, lua.Value) {
		buffer, _ := Get(a.Get(ticket))
		return &column{buffer: buffer, offset: offset, size: size, stride: stride, kind: kind}, a.Get(ticket)
	}, nil
}
