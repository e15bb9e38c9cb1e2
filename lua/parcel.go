package lua

// States share no object that can change, so values cross between them as copies, in two steps:
// [State.Pack] on the goroutine of the state that they leave, and [State.Unpack] on that of each
// state that they reach.
//
//   - Numbers, strings and light userdata that never change belong to no state, and cross as they are.
//   - Tables, Lua functions and their upvalues are copied, with their cycles and their sharing.
//   - A library, and a function in one, crosses as its name: see [State.NameModule].
//   - A userdata crosses as its class says: see [Class.Travels]. Nothing else crosses.

import (
	"slices"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
)

// Passage is why values leave their state.
type Passage uint8

// The passages. Copies that are Shared or Lent are read-only, since a write would be lost.
const (
	Shared   Passage = iota // with any number of states, while their own stands still
	Lent                    // to one state, while their own goes on
	Returned                // for good, by a state that has finished with them
)

// Parcel is a snapshot of some values. It counts towards the memory limit until it is released.
type Parcel struct {
	passage Passage
	// Wherever these hold an object, they hold a reference to an element of objects.
	roots, items []Value
	nodes        []node
	upvalues     []packedUpvalue

	objects  []packedObject
	links    []int32 // each closure's upvalues, as indexes
	named    []packedName
	userdata []packedUserdata

	// size is all the bytes that the parcel holds, and text those of its long strings.
	size, text int
	// tableBytes is what the tables will take once unpacked.
	tableBytes int
	claimed    int // from limit
	limit      *sharedLimit
	atRelease  []func()
}

type packedObject struct {
	// source is the object that was packed. Another state must not look inside it.
	source Value
	form   form
	// lasting marks a table whose copy is used again: a large one, or one that code may be specialized for.
	lasting, globals bool
	// refers says that some value is a reference, and rekeyed that some key is.
	refers, rekeyed bool

	// A table's parts lie in items and nodes, and a closure's upvalues in links from first on.
	first, firstNode     int
	arraySize, nodeCount int32
	filter, vacancies    uint32
	meta                 int32 // 1 + an index, or 0
	parent               int32 // which, with key, is the way by which the object was first reached, for errors
	key                  Value
	proto                *bytecode.Proto
}

type form uint8

const (
	formTable       form = iota
	formSomeGlobals      // a table that has only those fields that the packed functions name
	formClosure
	formOther    // named, or a userdata
	formOriginal // key is the receiver's own object, of which source is a copy
	formGlobals  // the receiver's own
)

type packedUpvalue struct {
	source *upvalue
	value  Value
}

type packedName struct {
	object int
	name   valueName
}

type packedUserdata struct {
	object int
	arrive Arrive
}

// kindReference never leaves a parcel.
const kindReference = kindDeadKey + 1<<kindShift

func reference(object int) Value {
	return Value{p: &placeholder, n: uint64(object)<<32 | kindReference}
}

func (v Value) isReference() bool { return v.p == &placeholder && uint32(v.n) == kindReference }

// Release lets go of all that the parcel holds. Call it once no state uses what it
// unpacked, on any goroutine. The parcel can then be filled again.
func (p *Parcel) Release() {
	for _, release := range p.atRelease {
		release()
	}
	p.unclaim()
	if p.size-p.text > maxKeptParcel {
		*p = Parcel{}
		return
	}
	*p = Parcel{
		roots: emptied(p.roots), items: emptied(p.items), nodes: emptied(p.nodes), upvalues: emptied(p.upvalues),
		objects: emptied(p.objects), links: p.links[:0], named: p.named[:0], userdata: emptied(p.userdata),
	}
}

func (p *Parcel) unclaim() {
	if p.limit != nil {
		p.limit.claimed.Add(-int64(p.claimed))
		p.limit = nil
	}
}

// maxKeptParcel is the most bytes of one parcel for which anything is kept to serve the next.
const maxKeptParcel = 4 << 20

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

// Arrive makes an object that has travelled, in the state that it reaches. For a [Shared]
// parcel it runs once for each state, on their several goroutines. It must not run Lua code.
type Arrive func(a *Arrival) Value

// Travels lets the class's objects into parcels. depart runs in the state that the object leaves.
// It returns how the object arrives, or why it cannot go, and must not run Lua code.
func (c *Class[T]) Travels(depart func(trip *Trip, self *T, obj Value) (Arrive, error)) *Class[T] {
	c.depart = func(trip *Trip, u *userdata) (Arrive, error) { return depart(trip, restore[T](u.data), u.value()) }
	return c
}

// TravelsByCopy is [Class.Travels] for objects that never change. A T is copied by assignment.
func (c *Class[T]) TravelsByCopy() *Class[T] {
	return c.Travels(func(_ *Trip, self *T, _ Value) (Arrive, error) {
		original := *self
		return func(a *Arrival) Value {
			copied, value := c.New(a.L)
			*copied = original
			return value
		}, nil
	})
}

// Travels lets the class's values into parcels, which is right if what they point at never changes.
func (c LightClass[T]) Travels() LightClass[T] {
	Value{n: c.tag}.lightInfo().travels = true
	return c
}

// TravellingViewHost is a [ViewHost] whose views can be packed.
type TravellingViewHost interface {
	ViewHost
	// Depart is as for [Class.Travels]. What it returns gives the new view's host and owner.
	// A view that gets no owner is destroyed by [Arrival.End].
	Depart(trip *Trip, owner Value) (func(a *Arrival) (ViewHost, Value), error)
}

func init() { viewClass.Travels(departView) }

func departView(trip *Trip, v *View, obj Value) (Arrive, error) {
	host, ok := v.host.(TravellingViewHost)
	if !ok {
		return nil, errStays
	}
	owner, _ := obj.UserValue(1)
	arrive, err := host.Depart(trip, owner)
	shape := ViewShape{Element: v.element, Count: int(v.count), Stride: int(v.stride)}
	return func(a *Arrival) Value {
		host, owner := arrive(a)
		view := a.L.NewView(host, shape, owner)
		if owner.IsNil() { // nothing else would take the bytes back
			a.AtEnd(func() { a.L.Destroy(view) })
		}
		return view
	}, err
}

// Depart shares a host's slice only while the host stands still. Otherwise it is copied.
func (h *sliceHost) Depart(trip *Trip, _ Value) (func(*Arrival) (ViewHost, Value), error) {
	sent := *h
	if trip.Passage != Shared {
		trip.Hold(len(h.bytes))
		sent.bytes, sent.writable = slices.Clone(h.bytes), false
	}
	return func(a *Arrival) (ViewHost, Value) {
		if trip.Passage == Returned {
			return &sent, a.L.AdoptString(sent.bytes) // an owner through which the bytes count
		}
		return &sent, Nil
	}, nil
}
