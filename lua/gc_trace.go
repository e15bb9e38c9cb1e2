package lua

// Go's collector frees memory. The tracer only decides what Lua can observe: which
// finalizers are due, what weak tables lose, and how much memory the script holds.
// It marks from Lua's roots, a little at a time, and sweeps nothing.
//
//   - An object is marked if its header holds the current epoch, so starting a cycle
//     unmarks everything. New objects are unmarked.
//   - While marking, no marked object gets an unmarked one stored in it: the barrier
//     marks that first. Stacks, and Go data reached through a class's Trace, have no
//     barrier and are scanned again when the cycle ends.
//   - Strings and light userdata have no header. They are only counted.

import "math"

// header starts every object that can be marked.
type header struct{ state uint32 }

// The bits that lie on either side of the epoch.
const (
	watchedBit = 1 // the object is listed for finalization
	// readOnlyBit is in the tables and upvalues that a job was given. It is above every epoch,
	// so the test for the barrier turns stores into them away from the fast paths too.
	readOnlyBit = 1 << 31
	flagBits    = watchedBit | readOnlyBit
)

// Two states stand in place of an epoch, for weak tables.
const (
	doubtedState  = 2 // a weak key that was unmarked when its table was scanned
	sweepingState = 4 // a table whose dead weak keys are not all gone yet
	firstEpoch    = 6
)

func (h *header) has(state uint32) bool { return h.state&^flagBits == state }

func (h *header) stamp(state uint32) { h.state = h.state&flagBits | state }

func (h *header) isReadOnly() bool { return h.state >= readOnlyBit }

// sharedStringSize is the length from which a string is counted once however many
// references it has. Shorter ones are counted at each, which is cheaper.
const sharedStringSize = 128

// objectWork is what reaching an object counts as, in bytes scanned. It is mostly a cache miss.
const objectWork = 160

// scanBatch is how many slots of one table are scanned between looks at the budget,
// and itemBatch how many items of a long list, with the tables in them.
const (
	scanBatch = 512
	itemBatch = 32
)

type tracer struct {
	pacer
	marking bool
	// guarded is the epoch while marking, and otherwise readOnlyBit, which makes the
	// test for the barrier one comparison.
	guarded uint32
	// measuring is set for a trace that only counts, and noneWeak in its second half.
	measuring, noneWeak bool
	epoch               uint32
	reached             int // bytes marked in this cycle
	work                int // bytes scanned in this cycle
	rescans             int

	gray []Value // marked, but not yet scanned
	// partial holds the large tables being scanned. What one batch marks is scanned
	// before the next batch, which keeps gray short.
	partial []partialScan

	dirtyThreads []*State    // ran during this cycle
	threads      []*State    // marked in this cycle
	traced       []*userdata // marked in this cycle, of a class with Trace
	strings      map[*byte]int
	keep         func(Value) // mark, as a function value
	weakTables
	growing *growingStrings
	unswept []*weakTable

	watched    []Value // have finalizers, oldest first
	due        []Value // unreachable, to be finalized in this order
	finalizing bool
}

type partialScan struct {
	table    *Table
	position int
}

func (t *tracer) isMarked(h *header) bool { return h.has(t.epoch) }

// claim marks an object, and reports whether it was unmarked.
func (t *tracer) claim(h *header) bool {
	if t.isMarked(h) {
		return false
	}
	h.stamp(t.epoch)
	return true
}

// reach is claim for a value, which may be a doubted key.
func (t *tracer) reach(v Value) bool {
	if v.header().has(doubtedState) {
		t.revived = append(t.revived, v)
	}
	return t.claim(v.header())
}

// isObject reports whether v has an identity that the tracer follows. A host
// function without captured values has none, and may be shared between states.
func (v Value) isObject() bool {
	if v.IsNumber() {
		return false
	}
	switch v.n {
	case kindTable, kindClosure, kindUserdata, kindThread:
		return true
	case kindHost:
		return len(v.host().captured) > 0
	}
	return false
}

func (t *tracer) isUnmarked(v Value) bool { return v.isObject() && !t.isMarked(v.header()) }

func (t *tracer) mark(v Value) {
	switch {
	case v.p == nil || v.IsNumber():
	case v.n&kindMask == kindString:
		t.countString(v)
	case v.isObject():
		if t.reach(v) {
			t.gray = append(t.gray, v)
		}
	case v.n&kindMask == kindLight:
		t.reached += v.lightInfo().size
	}
}

func (t *tracer) countString(v Value) {
	size := v.length()
	if size < sharedStringSize {
		t.reached += size
	} else if counted := t.strings[v.p]; counted < size {
		t.strings[v.p] = size
		t.reached += size - counted
	}
}

func (t *tracer) markAll(values []Value) {
	for _, v := range values {
		if v.p != nil && !v.IsNumber() {
			t.mark(v)
		}
	}
	t.work += len(values) * slotSize
}

// barrier must follow each store of v into an object.
func (t *tracer) barrier(holder *header, v Value) {
	if t.guards(holder) && t.marking {
		t.mark(v)
	}
}

// guards reports whether a store into an object needs the barrier, or must be refused.
func (t *tracer) guards(holder *header) bool { return holder.state >= t.guarded }

// touch notes that a thread's stack is about to change.
func (t *tracer) touch(L *State) {
	if t.marking && !L.dirty {
		L.dirty = true
		t.dirtyThreads = append(t.dirtyThreads, L)
	}
}

// tableRearranged notes that a table's entries have moved.
func (t *tracer) tableRearranged(table *Table) {
	if last := len(t.unswept) - 1; last >= 0 && t.unswept[last].Table == table {
		t.unswept[last].position = 0
	}
	if !t.guards(&table.header) {
		return
	}
	if weak := t.weakOf[table]; weak != nil {
		t.queueWeak(weak)
	}
	for i := range t.partial {
		if t.partial[i].table == table {
			t.partial[i].position = 0
		}
	}
}

// beginCycle drops whatever cycle was in progress and marks the roots.
func (g *global) beginCycle() {
	g.endMarking()
	g.sweep(math.MaxInt)
	g.epoch = max((g.epoch+2)%readOnlyBit, firstEpoch)
	g.marking, g.reached, g.work, g.rescans = true, 0, 0, 0
	g.guarded = g.epoch
	g.dropReleasedRefs()
	for _, ref := range g.refs {
		g.mark(ref.value)
	}
	if g.hasCopies {
		unpackerKey.Get(g.main).markKept(&g.tracer)
	}
	if !g.measuring {
		g.markAll(g.due)
	}
	g.markChangingRoots()
}

// markChangingRoots marks the roots that have no barrier.
func (g *global) markChangingRoots() {
	g.mark(g.main.Value())
	for L := g.current; L != nil; L = L.resumer {
		g.mark(L.Value())
	}
	g.touch(g.current)
	g.mark(g.globals.Value())
	g.mark(g.registry.Value())
	for _, meta := range g.typeMetas {
		g.mark(meta.Value())
	}
	for _, meta := range g.classMetas {
		g.mark(meta.Value())
	}
}

func (t *tracer) endMarking() {
	for _, L := range t.dirtyThreads {
		L.dirty = false
	}
	t.marking, t.guarded, t.partial = false, readOnlyBit, nil
	// Dropped rather than truncated, so that they keep nothing alive in Go.
	t.dirtyThreads, t.threads, t.traced, t.weakTables = nil, nil, nil, weakTables{}
	t.strings = map[*byte]int{}
	// This one is kept if it is small: an allocation in a step may be made to help Go's collector.
	if t.gray = t.gray[:0]; cap(t.gray) > 4*scanBatch {
		t.gray = nil
	}
	clear(t.gray[:cap(t.gray)])
}

// propagate scans until about budget bytes are done, and reports whether nothing is left.
func (t *tracer) propagate(budget int) bool {
	for start := t.work; t.work-start < budget; {
		switch last := len(t.gray) - 1; {
		case last >= 0:
			v := t.gray[last]
			t.gray = t.gray[:last]
			t.scan(v)
		case len(t.revived) > 0:
			t.markAwaiting()
		case len(t.partial) > 0:
			t.scanSome()
		case len(t.unscanned) > 0:
			t.scanSomeWeak()
		default:
			return true
		}
	}
	return false
}

func (t *tracer) scan(v Value) {
	t.work += objectWork
	switch v.n {
	case kindTable:
		t.scanTable(v.table())
	case kindClosure:
		t.scanClosure(v.closure())
	case kindHost:
		t.reached += v.host().size()
		t.markAll(v.host().captured)
	case kindUserdata:
		u := v.userdata()
		t.reached += u.class.size + u.class.userValues*slotSize
		t.mark(u.meta.Value())
		t.markAll(u.userValues())
		if u.class.trace != nil {
			u.class.trace(u.data, t.keep)
			t.traced = append(t.traced, u)
		}
	case kindThread:
		L := v.thread()
		t.reached += threadSize + len(L.stack)*slotSize
		for f := L.frame; f != nil; f = f.prev {
			t.reached += frameSize
		}
		t.threads = append(t.threads, L)
		t.scanStack(L)
	}
}

func (t *tracer) scanTable(table *Table) {
	t.reached += table.size()
	if table.meta != nil {
		t.mark(table.meta.Value())
		if !t.noneWeak && t.deferIfWeak(table) {
			return
		}
	}
	if int(table.arraySize)+int(table.mask) > scanBatch {
		t.partial = append(t.partial, partialScan{table: table})
		return
	}
	t.markAll(table.Array())
	if table.nodes != &noNodes {
		t.scanNodes(table.allNodes())
	}
}

func (t *tracer) scanSome() {
	last := len(t.partial) - 1
	scan := &t.partial[last]
	array, nodes := scan.table.Array(), scan.table.allNodes()
	if start := scan.position; start < len(array) {
		scan.position = min(start+itemBatch, len(array))
		t.scanItems(array[start:scan.position])
		return
	}
	start := scan.position - len(array)
	end := min(start+scanBatch, len(nodes))
	t.scanNodes(nodes[start:end])
	if scan.position = len(array) + end; end == len(nodes) {
		t.partial = t.partial[:last]
	}
}

// scanItems marks and scans up to itemBatch items of a long list. They bypass gray,
// where each would cost a write barrier while Go's collector is marking too.
func (t *tracer) scanItems(items []Value) {
	var batch [itemBatch]*Table
	count := 0
	for _, v := range items {
		if !v.is(kindTable) {
			if !v.IsNumber() {
				t.mark(v)
			}
		} else if t.reach(v) {
			batch[count] = v.table()
			count++
		}
	}
	t.work += len(items) * slotSize
	for _, table := range batch[:count] {
		t.scan(table.Value())
	}
}

func (t *tracer) scanNodes(nodes []node) {
	for i := range nodes {
		if n := &nodes[i]; n.value.IsNil() {
			n.forgetKey()
		} else {
			t.mark(n.key)
			t.mark(n.value)
		}
	}
	t.work += len(nodes) * nodeSize
}

// forgetKey lets Go free the key of a removed entry.
func (n *node) forgetKey() {
	if n.key.isObject() || n.key.IsString() && !n.key.isShortString() {
		n.key = deadKey(hashOf(n.key))
	}
}

func (t *tracer) scanClosure(c *closure) {
	t.reached += c.proto.closureSize()
	t.countProto(c.proto)
	for i := range c.proto.Upvalues {
		t.markUpvalue(*c.upvalue(uint16(i)))
	}
}

func (t *tracer) markUpvalue(up *upvalue) {
	if t.claim(&up.header) {
		t.reached += upvalueSize
		t.mark(*up.value)
	}
}

func (t *tracer) countProto(p *proto) {
	if t.claim(&p.header) {
		if t.reached += p.size(); p.tier != nil {
			t.reached += p.tier.size()
		}
		t.mark(String(p.Source)) // for load, the whole source text
		t.markAll(p.constants)
		for _, child := range p.children {
			t.countProto(child)
		}
	}
}

func (t *tracer) scanStack(L *State) {
	top := L.top
	if t.measuring && L.frame.closure != nil { // not at a safe point, so top says nothing
		top = L.slotOf(L.frame.base) + L.frame.liveRegisters()
	}
	t.markAll(L.stack[:top])
	// A closure that is never marked may store into this stack while the thread is
	// not running. A marked upvalue gives that store its barrier.
	for _, up := range L.open {
		t.markUpvalue(up)
	}
	t.mark(L.failure)
	if L.hook != nil {
		t.mark(L.hook.fn)
	}
}

// rescan looks again at everything that changes without a barrier.
func (g *global) rescan() {
	g.markChangingRoots()
	for _, L := range g.dirtyThreads {
		if g.isMarked(&L.header) {
			g.scanStack(L)
			continue
		}
		// An unreachable coroutine may have changed a variable that a live closure shares.
		for _, up := range L.open {
			g.barrier(&up.header, *up.value)
		}
	}
	for _, u := range g.traced {
		u.class.trace(u.data, g.keep)
	}
}
