package lua

// Weak tables are scanned last, a batch at a time, when nearly all that is reachable
// has been marked. Marks only grow, so an entry that is marked then is settled, and the
// end of the cycle need look only at the others:
//
//   - An unmarked weak key is stamped as doubted. Marking it after all takes the stamp
//     off and marks the values that waited for it. Keys that keep the stamp are dead,
//     and are swept out in steps. Only a traversal could find one meanwhile, and that
//     passes over them.
//   - Any index could find a dead weak value, so those are cleared in one go, from a
//     list of the places that were in doubt.

import "strings"

type weakTable struct {
	*Table
	weakKeys, weakValues bool
	queued               bool // listed in unscanned
	lookedUp             bool // listed in largeEphemerons
	doubtsKeys           bool
	// position is how far the scan, or later the sweep, has come. Like those in
	// doubtful, it counts the array and then the nodes.
	position int
	doubtful []uint32
	entries  int // that the scan has met
}

// weakTables is what one cycle knows of its weak tables.
type weakTables struct {
	weak      []*weakTable
	weakOf    map[*Table]*weakTable
	unscanned []*weakTable
	// The values of a doubted key are looked up in the large tables, and for all others
	// kept in waiting, so that neither many entries nor many tables are slow.
	largeEphemerons []*weakTable
	waiting         map[*byte][]Value
	revived         []Value // doubted keys that have been marked since
}

// deferIfWeak sets a weak table aside, to be scanned after the others.
func (t *tracer) deferIfWeak(table *Table) bool {
	mode, _ := table.meta.field(eventMode).AsString()
	if mode == "" {
		return false
	}
	weak := &weakTable{Table: table, weakKeys: strings.Contains(mode, "k"), weakValues: strings.Contains(mode, "v")}
	if !weak.weakKeys && !weak.weakValues {
		return false
	}
	if t.weakOf == nil {
		t.weakOf, t.waiting = map[*Table]*weakTable{}, map[*byte][]Value{}
	}
	t.weak, t.weakOf[table] = append(t.weak, weak), weak
	t.queueWeak(weak)
	return true
}

func (t *tracer) queueWeak(weak *weakTable) {
	weak.position, weak.doubtful, weak.entries = 0, weak.doubtful[:0], 0
	if !weak.queued {
		weak.queued, t.unscanned = true, append(t.unscanned, weak)
	}
}

func (t *tracer) scanSomeWeak() {
	last := len(t.unscanned) - 1
	weak := t.unscanned[last]
	array, nodes := weak.Array(), weak.allNodes()
	end := min(weak.position+scanBatch, len(array)+len(nodes))
	for at := weak.position; at < end; at++ {
		if at < len(array) {
			if !array[at].IsNil() {
				t.scanWeakEntry(weak, Nil, array[at], at)
			}
		} else if n := &nodes[at-len(array)]; n.value.IsNil() {
			n.forgetKey()
		} else {
			t.scanWeakEntry(weak, n.key, n.value, at)
		}
	}
	t.work += (end - weak.position) * weakSlotWork
	if weak.position = end; end == len(array)+len(nodes) {
		weak.queued, t.unscanned = false, t.unscanned[:last]
	}
}

// weakSlotWork is what a slot of a weak table counts as, and weakEntryWork an entry that stays.
// A dead one must count for less than its allocation has paid. Otherwise a script that fills the
// table with garbage adds more during each cycle than the cycle removes.
const weakSlotWork, weakEntryWork = 2, 40

// scanWeakEntry counts an entry's strings only once it is sure to stay.
func (t *tracer) scanWeakEntry(weak *weakTable, key, value Value, position int) {
	keyInDoubt := weak.weakKeys && t.isUnmarked(key)
	if keyInDoubt {
		key.header().stamp(doubtedState)
		weak.doubtsKeys = true
	}
	valueInDoubt := weak.weakValues && t.isUnmarked(value)
	if weak.entries++; !keyInDoubt && !valueInDoubt {
		t.work += weakEntryWork
	}
	switch {
	case valueInDoubt:
		weak.doubtful = append(weak.doubtful, uint32(position))
		if !keyInDoubt && !key.IsString() {
			t.mark(key)
		}
	case !keyInDoubt:
		t.mark(key)
		t.mark(value)
	case weak.lookedUp || !value.IsString() && !t.isUnmarked(value):
	case weak.mask >= scanBatch:
		weak.lookedUp, t.largeEphemerons = true, append(t.largeEphemerons, weak)
	default:
		t.waiting[key.p] = append(t.waiting[key.p], value)
	}
}

// markAwaiting marks the values of the last revived key.
func (t *tracer) markAwaiting() {
	last := len(t.revived) - 1
	key := t.revived[last]
	t.revived = t.revived[:last]
	t.markAll(t.waiting[key.p])
	for _, weak := range t.largeEphemerons {
		if value := weak.Get(key); !weak.weakValues || value.IsString() {
			t.mark(value)
		}
	}
	t.work += (1 + len(t.largeEphemerons)) * objectWork
}

// clearWeakValues removes the entries whose weak values are unmarked.
func (t *tracer) clearWeakValues() {
	for _, weak := range t.weak {
		array, nodes := weak.Array(), weak.allNodes()
		for _, position := range weak.doubtful {
			if at := int(position); at < len(array) {
				if t.isUnmarked(array[at]) {
					array[at] = Nil
				}
			} else if n := &nodes[at-len(array)]; t.isUnmarked(n.value) {
				n.value = Nil
				n.forgetKey()
			} else if n.key.IsString() {
				t.countString(n.key)
			}
		}
		weak.doubtful = nil
	}
}

// weighWeakTables returns their bytes, which must not put off the next cycle: garbage may have made
// them large, and would then have time to make them larger. A table that is far too large loses
// its vacancies, so that the next insertion rebuilds it.
func (t *tracer) weighWeakTables() (bytes int) {
	for _, weak := range t.weak {
		bytes += weak.size()
		if weak.entries < int(weak.mask/8) {
			weak.vacancies = 0
		}
	}
	return bytes
}

// hugeNodes is the size from which a rehash would hold up a frame.
const hugeNodes = 1 << 16

// vacancyTaken speeds the tracer up as a huge table fills, while the keys of such a table are dying.
// The sweep then comes before a rehash is due. Weak tables are slow to scan, and keep their pace.
func (t *tracer) vacancyTaken(table *Table) {
	const maxPress = 4096
	if t.hugeKeysDie && table.meta != nil && (len(t.gray) > 0 || !t.inCycle()) {
		t.press(min(3*t.live/int(table.vacancies+1), maxPress))
	}
}

// beginSweep lists the tables that may have dead keys.
func (t *tracer) beginSweep() {
	t.hugeKeysDie = false
	for _, weak := range t.weak {
		if weak.doubtsKeys {
			t.hugeKeysDie = t.hugeKeysDie || weak.mask >= hugeNodes
			weak.stamp(sweepingState)
			weak.position, t.unswept = 0, append(t.unswept, weak)
		}
	}
}

func (v Value) isDeadWeakKey() bool { return v.isObject() && v.header().has(doubtedState) }

// sweep removes dead weak keys until about budget bytes of work are done.
func (t *tracer) sweep(budget int) {
	for len(t.unswept) > 0 && budget > 0 {
		last := len(t.unswept) - 1
		weak := t.unswept[last]
		nodes := weak.allNodes()
		end := min(weak.position+scanBatch, len(nodes))
		// Backwards, so that no dead key keeps the nodes on its probe path from being vacated.
		for i := len(nodes) - 1 - weak.position; i >= len(nodes)-end; i-- {
			if n := &nodes[i]; n.key.isDeadWeakKey() || n.key.identical(&goneKey) {
				weak.vacate(uint32(i))
			} else if n.key.p != nil {
				budget -= weakEntryWork
			}
		}
		budget -= (end - weak.position) * weakSlotWork
		if weak.position = end; end == len(nodes) {
			weak.stamp(t.epoch)
			t.unswept[last], t.unswept = nil, t.unswept[:last]
		}
	}
}

// vacate removes an entry whose key nobody can hold. Its node becomes a vacancy again, unless a
// probe must pass over it. So a table whose keys come and die needs no rehash, which could not
// be done in steps.
func (t *Table) vacate(index uint32) {
	const farthest = 64
	*t.node(index) = node{key: goneKey}
	for distance := uint32(1); distance <= min(farthest, t.mask); distance++ {
		key := t.node(index + distance).key
		hash := key.n
		switch {
		case key.IsNil():
			*t.node(index) = node{}
			t.vacancies++
			return
		case key.identical(&goneKey):
			continue
		case key.IsNumber() || key.n&kindMask != kindDeadKey:
			hash = hashOf(key)
		}
		if (index+distance-uint32(hash))&t.mask >= distance {
			return
		}
	}
}
