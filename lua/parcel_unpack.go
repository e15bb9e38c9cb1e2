package lua

import "github.com/luagfx/luagfx/lua/internal/bytecode"

// Arrival is a parcel as one state has unpacked it.
type Arrival struct {
	L *State
	// Values are those that were packed. They stay alive until the running host function returns.
	Values []Value

	parcel    *Parcel
	objects   []Value
	originals map[*byte]Value // by their copies; made when first needed
	atEnd     []func()
}

// unpacker is what a state keeps from one Unpack to the next. Lookup hints and compiled code hang
// on prototypes, and may be specialized for the closures, upvalues and classes that they have met.
// So each of those is filled again when the same original comes again.
type unpacker struct {
	protos        map[*bytecode.Proto]*proto
	recent, older map[*byte]Value // copies by their originals; an upvalue is a kindReference
	// age is what has been unpacked since recent was started, in bytes.
	age int
}

var unpackerKey = NewKey[unpacker]()

// Unpack makes a parcel's values in this state, for a host function. Call [Arrival.End] afterwards.
func (L *State) Unpack(p *Parcel, a *Arrival) {
	g, k := L.g, unpackerKey.Get(L)
	*a = Arrival{L: L, parcel: p, objects: make([]Value, len(p.objects)+len(p.roots))}
	// First, since loading a module lets the tracer run, which knows nothing of the other objects yet.
	for _, named := range p.named {
		a.objects[named.object] = L.valueNamed(named.name)
	}
	if p.passage == Returned {
		k = &unpacker{protos: k.protos}
		p.unclaim()
		g.charge(p.text)
	} else {
		g.borrowed = p.text
		g.expectCopies()
		k.startParcel(p, g.keptBytes())
	}
	g.charge(p.tableBytes)
	for i := range p.objects {
		if o := &p.objects[i]; o.form != formOther {
			a.objects[i] = k.allocate(L, p, o)
		}
	}
	for _, u := range p.userdata {
		a.objects[u.object] = u.arrive(a)
	}
	a.fill(k)
	if g.marking { // the objects that were used again may be marked already
		g.markAll(a.objects)
	}
	a.Values = a.objects[len(p.objects):]
	for i, root := range p.roots {
		a.Values[i] = a.resolve(root)
		L.Push(a.Values[i])
	}
}

// keptBytes bounds a generation of the copies that are kept, which count as the state's memory.
func (p *pacer) keptBytes() int { return min(maxKeptParcel, p.limit/128) }

// markKept keeps alive what later jobs may use again, and so the machine code that was made for it.
func (k *unpacker) markKept(t *tracer) {
	for _, p := range k.protos {
		t.countProto(p)
	}
	for _, generation := range [...]map[*byte]Value{k.recent, k.older} {
		for _, made := range generation {
			if made.n == kindReference {
				t.markUpvalue(restore[upvalue](made.p))
			} else {
				t.mark(made)
			}
		}
	}
}

func (k *unpacker) startParcel(p *Parcel, keptBytes int) {
	const maxParcels = 256
	if k.age += p.size + keptBytes/maxParcels; k.recent == nil || k.age > keptBytes {
		k.older, k.recent, k.age = k.recent, map[*byte]Value{}, 0
	}
}

// copyOf returns the T that was last made for an original, if any.
func copyOf[T any](k *unpacker, original *byte) *T {
	made := k.recent[original]
	if made.p == nil {
		if made = k.older[original]; made.p != nil {
			k.recent[original] = made
		}
	}
	return restore[T](made.p)
}

func (k *unpacker) remember(original *byte, made Value) {
	if k.recent != nil {
		k.recent[original] = made
	}
}

func (k *unpacker) allocate(L *State, p *Parcel, o *packedObject) Value {
	switch o.form {
	case formOriginal:
		return o.key
	case formGlobals:
		if L.g.guestGlobals != nil {
			return L.g.guestGlobals.Value()
		}
		return L.g.globals.Value()
	case formClosure:
		c := copyOf[closure](k, o.source.p)
		if c == nil {
			c = L.newClosure(k.protoFor(L, o.proto))
		}
		return c.value()
	}
	var t *Table
	if o.lasting {
		t = copyOf[Table](k, o.source.p)
	}
	if t == nil {
		if t = allocateTable(int(o.arraySize), int(o.nodeCount)); o.lasting {
			k.remember(o.source.p, t.Value())
		}
	}
	if o.globals && p.passage != Returned {
		L.g.guestGlobals = t
	}
	t.reshape(int(o.arraySize), int(o.nodeCount))
	return t.Value()
}

// reshape gives a table parts of exactly these sizes, with any contents.
func (t *Table) reshape(arraySize, nodeCount int) {
	if int(t.arraySize) != arraySize {
		if t.array, t.arraySize, t.border = nil, uint32(arraySize), 0; arraySize > 0 {
			t.array = &make([]Value, arraySize)[0]
		}
	}
	if nodeCount == 0 {
		t.nodes, t.mask = &noNodes, 0
	} else if int(t.mask+1) != nodeCount {
		t.useNodes(make([]node, nodeCount))
	}
}

func (k *unpacker) protoFor(L *State, source *bytecode.Proto) *proto {
	if p := k.protos[source]; p != nil {
		return p
	}
	kept := unpackerKey.Get(L)
	if kept.protos == nil || len(kept.protos) >= maxKeptProtos {
		kept.protos = map[*bytecode.Proto]*proto{}
	}
	k.protos = kept.protos
	p := L.link(source)
	k.keepProto(p)
	return p
}

func (k *unpacker) keepProto(p *proto) {
	if k.protos[p.Proto] == nil {
		k.protos[p.Proto] = p
	}
	for _, child := range p.children {
		k.keepProto(child)
	}
}

func (a *Arrival) fill(k *unpacker) {
	p, flags := a.parcel, uint32(readOnlyBit)
	if p.passage == Returned {
		flags = 0
	}
	a.L.g.charge(len(p.upvalues) * upvalueSize)
	upvalues := make([]*upvalue, len(p.upvalues))
	for i, packed := range p.upvalues {
		up, value := copyOf[upvalue](k, erase(packed.source)), a.resolve(packed.value)
		if up == nil {
			up = &upvalue{header: header{flags}, closed: value}
			up.value = &up.closed
			k.remember(erase(packed.source), Value{p: erase(up), n: kindReference})
		} else if !up.closed.identical(&value) {
			a.L.g.refillUpvalue(up, value)
		}
		upvalues[i] = up
	}
	for i := range p.objects {
		switch o := &p.objects[i]; o.form {
		case formTable, formSomeGlobals:
			a.fillTable(a.objects[i].table(), o)
		case formClosure:
			for n := range o.proto.Upvalues {
				held, up := a.objects[i].closure().upvalue(uint16(n)), upvalues[p.links[o.first+n]]
				if *held != nil && *held != up {
					a.L.g.discardUsers(a.objects[i].header())
				}
				*held = up
			}
			k.remember(o.source.p, a.objects[i]) // only now can the tracer scan it
		default:
			continue
		}
		a.objects[i].header().state |= flags
	}
}

func (g *global) refillUpvalue(up *upvalue, value Value) {
	g.variableChanged(up)
	up.closed = value
	g.barrier(&up.header, value)
}

func (a *Arrival) fillTable(t *Table, o *packedObject) {
	p := a.parcel
	if t.meta = nil; o.meta != 0 {
		t.meta, _ = a.objects[o.meta-1].AsTable()
	}
	t.filter, t.vacancies = o.filter, o.vacancies
	array, packedNodes := t.Array(), p.nodes[o.firstNode:][:o.nodeCount]
	nodes := t.allNodes()[:o.nodeCount]
	copy(array, p.items[o.first:][:o.arraySize])
	copy(nodes, packedNodes)
	if o.refers {
		for i, v := range array {
			if v.isReference() {
				array[i] = a.resolve(v)
			}
		}
		for i := range nodes {
			if n := &nodes[i]; n.value.isReference() {
				n.value = a.resolve(n.value)
			}
		}
	}
	if o.rekeyed { // objects hash by their addresses
		clear(nodes)
		t.useNodes(nodes)
		t.state &^= readOnlyBit
		for _, n := range packedNodes {
			if !n.value.IsNil() {
				t.Set(a.L, a.resolve(n.key), a.resolve(n.value))
			}
		}
	}
	if o.lasting {
		a.L.g.tableRearranged(t)
	}
}

func (a *Arrival) resolve(v Value) Value {
	if v.isReference() {
		return a.objects[v.n>>32]
	}
	return v
}

// Get returns a value that [Trip.Include] packed. A userdata is whole, but a table is still empty.
func (a *Arrival) Get(ticket Ticket) Value { return a.resolve(ticket.packed) }

// AtEnd makes [Arrival.End] call fn, newest first.
func (a *Arrival) AtEnd(fn func()) { a.atEnd = append(a.atEnd, fn) }

// originalOf returns the object of which v is the read-only copy. a may be nil.
func (a *Arrival) originalOf(v Value) (Value, bool) {
	if a == nil || !v.header().isReadOnly() {
		return Nil, false
	}
	if a.originals == nil {
		a.originals = map[*byte]Value{}
		for i, o := range a.parcel.objects {
			a.originals[a.objects[i].p] = o.source
		}
	}
	original, ok := a.originals[v.p]
	return original, ok
}

// End takes back the memory that was shared or lent. It is due even if Unpack failed.
func (a *Arrival) End() {
	if a.L == nil {
		return
	}
	for i := len(a.atEnd) - 1; i >= 0; i-- {
		a.atEnd[i]()
	}
	if k := unpackerKey.Get(a.L); a.parcel.passage != Returned {
		if a.L.g.guestGlobals = nil; a.parcel.size > a.L.g.keptBytes() {
			k.recent, k.older = nil, nil
		}
	}
	*a = Arrival{}
}
