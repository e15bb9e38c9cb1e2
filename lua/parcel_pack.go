package lua

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Trip is a parcel being packed, as the classes that travel see it.
type Trip struct {
	Passage Passage
	L       *State

	*packer
	parcel      *Parcel
	arrival     *Arrival // of which Returned values are the results
	root        func(i int) string
	atDeparture []func()
	checked     int   // the size up to which memory has been checked
	walked      int   // how many objects have had their contents packed
	again       []int // those of them that must have it done again
	// at and key are where the value being packed was found. at is below 0 for a root.
	at  int
	key Value
}

// packer is what a state keeps from one Pack to the next.
type packer struct {
	names *names
	// seen finds an object's index from its address. It is open-addressed, and holds 1 + the index.
	seen      []int32
	upvalues  map[*upvalue]int
	strings   map[*byte]int // the lengths of long ones
	globalsOf map[upvalueOf]*globalsUse
}

var packerKey = NewKey[packer]()

// Pack fills an empty parcel with values. It raises an error for one that cannot travel, which
// root helps to name by describing values[i]. The parcel must be released in either case.
//
// If the values are Returned from work on a parcel, arrival is that one's, and the copies that
// it made go back as their originals. Otherwise it is nil.
func (L *State) Pack(p *Parcel, passage Passage, values []Value, root func(i int) string, arrival *Arrival) {
	k := packerKey.Get(L)
	if k.strings == nil {
		k.names, k.upvalues, k.strings = namesKey.Get(L), map[*upvalue]int{}, map[*byte]int{}
	}
	k.resetSeen(minSeen)
	t := &Trip{Passage: passage, L: L, packer: k, parcel: p, arrival: arrival, root: root}
	defer t.forget()
	p.passage = passage
	for i, v := range values {
		t.at = -1 - i
		p.roots = append(p.roots, t.pack(v))
	}
	// The list grows as it is walked, so no depth of nesting costs any of Go's stack.
	for t.walked < len(p.objects) || len(t.again) > 0 {
		if len(t.again) > 0 {
			t.at, t.again = t.again[0], t.again[1:]
		} else {
			t.at, t.walked = t.walked, t.walked+1
		}
		switch p.objects[t.at].form {
		case formTable:
			t.packTable()
		case formSomeGlobals:
			t.packMetatable()
		case formClosure:
			t.packClosure()
		}
		L.CheckInterrupt()
	}
	for _, depart := range t.atDeparture {
		depart()
	}
	if p.limit = L.g.shared; p.limit != nil {
		if p.claimed = p.size; passage != Returned { // whose sender still has the strings
			p.claimed -= p.text
		}
		p.limit.claimed.Add(int64(p.claimed))
		L.g.declare(L.g.reserved())
	}
}

func (t *Trip) forget() {
	// Clearing takes as long as a map has ever been large.
	const keptEntries = 256
	if len(t.upvalues)+len(t.strings) > keptEntries {
		t.upvalues, t.strings = nil, nil
	}
	clear(t.upvalues)
	clear(t.strings)
	if t.parcel.size-t.parcel.text > maxKeptParcel {
		t.seen = nil
	}
}

const minSeen = 64

func (k *packer) resetSeen(size int) {
	k.seen = slices.Grow(k.seen[:0], size)[:size]
	clear(k.seen)
}

// placeOf returns where in seen an object is, or belongs.
func (t *Trip) placeOf(object *byte) *int32 {
	for hash := mix(uint64(Value{p: object}.address()), 0); ; hash++ {
		if place := &t.seen[hash&uint64(len(t.seen)-1)]; *place == 0 || t.parcel.objects[*place-1].source.p == object {
			return place
		}
	}
}

// indexOf returns the index of an object that has been added.
func (t *Trip) indexOf(v Value) (int, bool) {
	place := *t.placeOf(v.p)
	return int(place) - 1, place != 0
}

// list makes room for one more object.
func (t *Trip) list(v Value) *packedObject {
	p := t.parcel
	if t.Hold(sizeOf[packedObject]()); 2*len(p.objects) >= len(t.seen) {
		t.resetSeen(8 * len(t.seen))
		for i := range p.objects {
			*t.placeOf(p.objects[i].source.p) = int32(i + 1)
		}
	}
	*t.placeOf(v.p) = int32(len(p.objects) + 1)
	p.objects = append(p.objects, packedObject{source: v, form: formOther, parent: int32(t.at), key: t.key})
	return &p.objects[len(p.objects)-1]
}

// Include packs a value that the one being packed refers to. [Arrival.Get] takes the result.
func (t *Trip) Include(v Value) Ticket { return Ticket{t.pack(v)} }

// Ticket stands for a value in a parcel.
type Ticket struct{ packed Value }

// Hold counts bytes that are about to be copied into the parcel, or raises "not enough memory".
func (t *Trip) Hold(bytes int) {
	if t.parcel.size += bytes; t.parcel.size > t.checked {
		t.checked = t.parcel.size + stepInterval
		t.L.CheckMemory(t.parcel.size - t.parcel.text)
	}
}

// Take counts bytes that the state is giving up to the parcel.
func (t *Trip) Take(bytes int) { t.parcel.size += bytes }

// AtDeparture calls fn once all the values have been found able to travel.
func (t *Trip) AtDeparture(fn func()) { t.atDeparture = append(t.atDeparture, fn) }

// AtRelease makes [Parcel.Release] call fn, on any goroutine.
func (t *Trip) AtRelease(fn func()) { t.parcel.atRelease = append(t.parcel.atRelease, fn) }

// pack returns v, or a reference to it. What a table or a closure holds is packed later.
func (t *Trip) pack(v Value) Value {
	switch {
	case v.p == nil || v.IsNumber() || v.n == kindBool:
		return v
	case v.n&kindMask == kindString:
		t.holdString(v)
		return v
	case v.n&kindMask == kindLight:
		if !v.lightInfo().travels {
			t.refuse(v, errStays)
		}
		return v
	}
	index, seen := t.indexOf(v)
	if !seen {
		index = t.add(v)
	} else if o := &t.parcel.objects[index]; o.form == formSomeGlobals {
		t.packAllGlobals(index)
	}
	return reference(index)
}

func (t *Trip) holdString(v Value) {
	p, size := t.parcel, v.length()
	if size >= sharedStringSize {
		size = max(0, size-t.strings[v.p])
		t.strings[v.p] += size
		p.text += size
		t.checked += size
	}
	p.size += size
}

var errStays = errors.New("it cannot leave its state")

func (t *Trip) add(v Value) int {
	p := t.parcel
	index := len(p.objects)
	o := t.list(v)
	o.globals = t.L.g.isGlobals(v)
	o.lasting = o.globals
	if original, ok := t.arrival.originalOf(v); ok {
		o.form, o.key = formOriginal, original
	} else if o.globals && t.Passage == Returned {
		o.form = formGlobals
	} else if name, ok := t.names.nameOf(v); ok {
		p.named = append(p.named, packedName{index, name})
	} else {
		switch {
		case v.n == kindTable:
			o.form = formTable
		case v.n == kindClosure:
			o.form = formClosure
		case v.n == kindUserdata && v.userdata().class.depart != nil:
			arrive, err := v.userdata().class.depart(t, v.userdata())
			if err != nil {
				t.refuse(v, err)
			}
			p.userdata = append(p.userdata, packedUserdata{index, arrive})
		default:
			t.refuse(v, errStays)
		}
	}
	return index
}

// isPlain is true of most values, which need no packing.
func (v Value) isPlain() bool { return v.p == nil || v.IsNumber() }

// The copy of a table is filled again, not made anew, if it is large, or so near to the
// function that machine code may have its address.
const lastingSize, lastingObjects = 4 << 10, 64

func (t *Trip) packTable() {
	p := t.parcel
	table := p.objects[t.at].source.table()
	t.Hold(table.size())
	first := len(p.items)
	p.items = append(p.items, table.Array()...)
	refers, rekeyed, lasting := false, false, t.at < lastingObjects || table.size() > lastingSize
	for i, v := range table.Array() {
		if !v.isPlain() {
			t.key = Int(int64(i + 1))
			v = t.pack(v)
			p.items[first+i], refers = v, refers || v.isReference()
		}
	}
	nodes := t.copyNodes(t.at)
	for i := range nodes {
		n := &nodes[i]
		if n.value.IsNil() || table.has(sweepingState) && n.key.isDeadWeakKey() {
			n.remove()
			continue
		}
		if !n.value.isPlain() {
			t.key, lasting = n.key, lasting || n.value.is(kindClosure)
			n.value = t.pack(n.value)
			refers = refers || n.value.isReference()
		}
		if n.key.isShortString() {
			p.size += n.key.length()
		} else if !n.key.isPlain() {
			t.key = Nil
			n.key = t.pack(n.key)
			rekeyed = rekeyed || n.key.isReference()
		}
	}
	o := &p.objects[t.at]
	o.first, o.arraySize = first, int32(table.arraySize)
	o.refers, o.rekeyed, o.lasting = refers, rekeyed, o.lasting || lasting
	t.packMetatable()
}

// remove leaves in a copied node only what probes need to pass over it.
func (n *node) remove() {
	n.value = Nil
	if !n.key.isPlain() && !n.key.isShortString() {
		n.key = goneKey
	}
}

// copyNodes gives an object the hash part of its table, as it is laid out.
func (t *Trip) copyNodes(object int) []node {
	p := t.parcel
	o := &p.objects[object]
	table := o.source.table()
	o.firstNode, o.filter, o.vacancies = len(p.nodes), table.filter, table.vacancies
	if table.nodes != &noNodes {
		p.nodes = append(p.nodes, table.allNodes()...)
	}
	o.nodeCount = int32(len(p.nodes) - o.firstNode)
	p.tableBytes += table.size()
	return p.nodes[o.firstNode:]
}

func (t *Trip) packMetatable() {
	p := t.parcel
	if meta := p.objects[t.at].source.table().meta; meta != nil {
		t.key = viaMetatable
		index := t.pack(meta.Value()).n >> 32
		p.objects[t.at].meta, p.objects[index].lasting = int32(index+1), true
	}
}

// viaMetatable stands in place of a key.
var viaMetatable = goneKey

func (t *Trip) packClosure() {
	p := t.parcel
	o := &p.objects[t.at]
	c := o.source.closure()
	o.proto, o.first = c.proto.Proto, len(p.links)
	t.Hold(c.proto.closureSize() + len(c.proto.Upvalues)*upvalueSize)
	for i := range c.proto.Upvalues {
		up := *c.upvalue(uint16(i))
		t.key = Int(int64(i))
		index, seen := t.upvalues[up]
		value := *up.value
		if t.Passage != Returned && (t.L.g.isGlobals(value) || t.names.isChangedModule(value)) {
			value = t.packGlobals(value.table(), t.useOf(c.proto.Proto, i))
		} else if !seen {
			value = t.pack(value)
		}
		if !seen {
			index, t.upvalues[up] = len(p.upvalues), len(p.upvalues)
			p.upvalues = append(p.upvalues, packedUpvalue{up, value})
		}
		p.links = append(p.links, int32(index))
	}
}

func (t *Trip) refuse(v Value, why error) {
	what := "a " + v.TypeName()
	switch epitaph, destroyed := v.Destroyed(); {
	case destroyed:
		why = errors.New(epitaph)
	case v.is(kindUserdata) && v.userdata().class.describe != nil:
		what = v.userdata().class.describe(v.userdata().data)
	case v.is(kindThread):
		what = "a coroutine"
	case v.is(kindHost):
		what = "a host function"
		if name := t.L.hostName(v); name != "" {
			what = "the function " + name
		}
	}
	verb := "send %s to"
	if t.Passage == Returned {
		verb = "return %s from"
	}
	t.L.Errorf("cannot "+verb+" a job, in %s: %w", what, t.place(), why)
}

// place says where the value being packed lies, as in "upvalue 'level'.sprites[3]".
func (t *Trip) place() string {
	const maxSteps = 12
	var steps []string
	at, key := t.at, t.key
	for ; at >= 0; at, key = int(t.parcel.objects[at].parent), t.parcel.objects[at].key {
		source := t.parcel.objects[at].source
		if source.is(kindClosure) {
			info := DescribeFunction(source)
			return fmt.Sprintf("upvalue '%s'%s of the function at %s:%d",
				source.closure().proto.Upvalues[key.n].Name, strings.Join(steps, ""), info.ShortSource, info.FirstLine)
		}
		if t.L.g.isGlobals(source) && key.IsString() {
			return fmt.Sprintf("global '%.40s'%s", key, strings.Join(steps, ""))
		}
		switch {
		case len(steps) > maxSteps:
		case len(steps) == maxSteps:
			steps = slices.Insert(steps, 0, "…")
		case key.IsNil():
			steps = slices.Insert(steps, 0, " (a key)")
		case key.identical(&viaMetatable):
			steps = slices.Insert(steps, 0, " (its metatable)")
		case key.IsString():
			steps = slices.Insert(steps, 0, fmt.Sprintf(".%.40s", key))
		default:
			steps = slices.Insert(steps, 0, fmt.Sprintf("[%s]", key))
		}
	}
	return t.root(-1-at) + strings.Join(steps, "")
}
