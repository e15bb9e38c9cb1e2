package lua

import "math/bits"

const (
	maxArraySize = 1 << 30
	maxNodes     = 1 << kindShift // a short string has no more bits of hash
	// fullNodes is the largest hash part that may fill completely.
	fullNodes = 8
	tableSize = 48
)

// withArray and withNodes put a table and a small part in one allocation.
type withArray[A any] struct {
	Table
	items A
}

type withNodes[A any] struct {
	Table
	fields A
}

type withBoth struct {
	Table
	fields [2]node
	items  [4]Value
}

// NewTable returns an empty table with room for items in its sequence and for
// fields besides.
func (L *State) NewTable(items, fields int) *Table {
	t := allocateTable(items, fields)
	L.g.charge(t.size())
	if fields > int(t.vacancies) {
		t.resize(L, max(items, int(t.arraySize)), fields)
	} else if items > int(t.arraySize) {
		t.growArray(L, items)
	}
	return t
}

// allocateTable makes a table with whichever part is small enough to share its allocation.
func allocateTable(items, fields int) *Table {
	var t *Table
	switch {
	case fields > 0 && fields <= 2 && items > 0 && items <= 4:
		all := new(withBoth)
		all.array, all.arraySize = &all.items[0], uint32(items)
		return all.useNodes(all.fields[:])
	case fields > 0 && fields <= 2:
		both := new(withNodes[[2]node])
		return both.useNodes(both.fields[:])
	case fields > 0 && fields <= 4:
		both := new(withNodes[[4]node])
		return both.useNodes(both.fields[:])
	case fields > 0 && fields <= 8:
		both := new(withNodes[[8]node])
		return both.useNodes(both.fields[:])
	case items <= 0 || items > 8:
		return &Table{nodes: &noNodes}
	case items <= 2:
		both := new(withArray[[2]Value])
		t, both.array = &both.Table, &both.items[0]
	case items == 3:
		both := new(withArray[[3]Value])
		t, both.array = &both.Table, &both.items[0]
	case items == 4:
		both := new(withArray[[4]Value])
		t, both.array = &both.Table, &both.items[0]
	default:
		both := new(withArray[[8]Value])
		t, both.array = &both.Table, &both.items[0]
	}
	t.arraySize, t.nodes = uint32(items), &noNodes
	return t
}

func (t *Table) useNodes(nodes []node) *Table {
	t.nodes, t.mask, t.vacancies = &nodes[0], uint32(len(nodes)-1), uint32(capacityOf(len(nodes)))
	return t
}

func capacityOf(nodes int) int {
	if nodes <= fullNodes {
		return nodes
	}
	return nodes / 4 * 3
}

func nodesFor(fields int) int {
	nodes := 2
	for capacityOf(nodes) < fields && nodes <= maxNodes {
		nodes *= 2
	}
	return nodes
}

func (t *Table) size() int {
	size := tableSize + int(t.arraySize)*slotSize
	if t.nodes != &noNodes {
		size += int(t.mask+1) * nodeSize
	}
	return size
}

// insert makes a place for a normalized key that has none.
func (t *Table) insert(L *State, key Value, hash uint32) *Value {
	if size := t.sizeToAppend(key); size != 0 {
		t.growArray(L, size)
		return t.array.plus(int(key.n - 1))
	}
	if slot := t.takeNode(key, hash); slot != nil {
		if takesFirstNode(key.n) {
			L.g.tableRearranged(t)
		} else if t.mask >= hugeNodes {
			L.g.vacancyTaken(t)
		}
		return slot
	}
	t.rehash(L, key)
	if key.IsInt() && key.n-1 < uint64(t.arraySize) {
		return t.array.plus(int(key.n - 1))
	}
	return t.takeNode(key, hash)
}

// sizeToAppend returns the size that the array part grows to for a new key, or 0 if it does not.
func (t *Table) sizeToAppend(key Value) int {
	if key.IsInt() && key.n == uint64(t.arraySize)+1 && t.arrayIsDense() {
		return max(4, 2*int(t.arraySize))
	}
	return 0
}

// takeNode gives key the first free node on its probe path, or returns nil if a
// rehash is due.
func (t *Table) takeNode(key Value, hash uint32) *Value {
	for probe := uint32(0); probe <= t.mask; probe++ {
		n := t.node(hash + probe)
		if !n.value.IsNil() {
			continue
		}
		if n.key.IsNil() {
			if t.vacancies == 0 {
				break
			}
			t.vacancies--
		}
		if key.isShortString() {
			t.filter |= filterBit(key.n)
			if takesFirstNode(key.n) {
				first := t.node(hash)
				*n, n = *first, first
				n.value = Nil
			}
		}
		n.key = key
		return &n.value
	}
	return nil
}

// place adds an entry for which there is a vacancy.
func (t *Table) place(key, value Value) {
	hash := key.n
	if key.IsInt() {
		hash = uint64(hashInt(hash))
	} else if !key.isShortString() {
		hash = hashOf(key)
	}
	*t.takeNode(key, uint32(hash)) = value
}

// takesFirstNode picks out the keys that the VM looks for in their first node only.
// They push whatever is there further along.
func takesFirstNode(key uint64) bool { return key == eventIndex.n || key == eventNamecall.n }

// arrayIsDense reports whether doubling the array is worth its memory.
func (t *Table) arrayIsDense() bool {
	array := t.Array()
	absent, step := 0, len(array)/256|1 // a sample serves for a long one
	for i := len(array) - 1; i >= 0 && absent <= len(array)/4; i -= step {
		if array[i].IsNil() {
			if i == len(array)-1 {
				return false
			}
			absent += step
		}
	}
	return absent <= len(array)/4
}

// growArray enlarges the array part and moves into it the keys that now belong there.
func (t *Table) growArray(L *State, size int) {
	if size > maxArraySize {
		L.runtimeError("table overflow")
	}
	L.g.charge((size - int(t.arraySize)) * slotSize)
	t.moveArray(L, make([]Value, size))
}

// moveArray is growArray into a new, empty array, whose memory has been counted.
func (t *Table) moveArray(L *State, array []Value) {
	old, size := t.Array(), len(array)
	copy(array, old)
	if len(old) <= 8 {
		clear(old) // it may share the table's allocation, which would keep its values alive
	}
	t.array, t.arraySize = &array[0], uint32(size)
	if t.nodes != &noNodes {
		nodes := t.allNodes()
		for i := range nodes {
			if n := &nodes[i]; n.key.IsInt() && n.key.n-1 < uint64(size) {
				array[n.key.n-1] = n.value
				n.key, n.value = goneKey, Nil
			}
		}
	}
	L.g.tableRearranged(t)
}

// keyCensus counts the keys that could live in an array, by the bit length of key-1.
type keyCensus struct {
	byBits [32]int32
	total  int
}

func (c *keyCensus) count(key Value) {
	if key.IsInt() && key.n-1 < maxArraySize {
		c.byBits[bits.Len64(key.n-1)&31]++
		c.total++
	}
}

func (c *keyCensus) countArray(array []Value) (present int) {
	for length, start := 0, 0; start < len(array); length++ {
		end, count := min(1<<length, len(array)), 0
		for _, value := range array[start:end] {
			if !value.IsNil() {
				count++
			}
		}
		c.byBits[length] += int32(count)
		present, start = present+count, end
	}
	c.total += present
	return present
}

// bestArray, after Lua's computesizes, returns the largest power of two that would be more than half full, and how full.
func (c *keyCensus) bestArray() (size, filled int) {
	for length, sum := 0, 0; 1<<length/2 < c.total; length++ {
		if sum += int(c.byBits[length]); sum > 1<<length/2 {
			size, filled = 1<<length, sum
		}
	}
	return size, filled
}

// roomyFields is the size up to which a table with keys that come and go gets ample room.
// Beyond it, memory and the cache matter more than short probes.
const roomyFields = 1 << 12

// rehash sizes both parts for the present entries and one more key.
func (t *Table) rehash(L *State, extra Value) {
	if t.nodes == &noNodes && !extra.IsInt() {
		t.resize(L, int(t.arraySize), 4)
		return
	}
	var census keyCensus
	census.count(extra)
	fields, removed, nodes := 1, false, t.allNodes()
	for i := range nodes {
		if n := &nodes[i]; !n.value.IsNil() {
			fields++
			census.count(n.key)
		} else if !n.key.IsNil() {
			removed = true
		}
	}
	items, counted := int(t.arraySize), census.total > 0
	if counted { // otherwise the array stays
		fields += census.countArray(t.Array())
		var filled int
		items, filled = census.bestArray()
		fields -= filled
	}
	if removed { // leave room, or a table that adds and removes in turn would rehash each time
		fields += max(fields/4+1, min(2*fields, roomyFields))
		if counted {
			fields = max(fields, items/64) // which pays for having counted the array
		}
	} else if t.nodes == &noNodes && fields > 0 {
		fields = max(fields, 4)
	}
	if wanted := nodesFor(fields); removed && items == int(t.arraySize) && len(nodes) > fullNodes &&
		(wanted == len(nodes) || 2*wanted == len(nodes)) {
		t.dropRemoved(L)
		return
	}
	t.resize(L, items, fields)
}

// dropRemoved rehashes in place a hash part that has an empty node. Starting after that
// one, no entry is placed beyond those still to be moved.
func (t *Table) dropRemoved(L *State) {
	start := uint32(0)
	for !t.node(start).key.IsNil() {
		start++
	}
	t.filter = 0
	for i := uint32(1); i <= t.mask; i++ {
		n := t.node(start + i)
		if n.key.IsNil() {
			continue
		}
		key, value := n.key, n.value
		*n = node{}
		if t.vacancies++; !value.IsNil() {
			t.place(key, value)
		}
	}
	L.g.tableRearranged(t)
}

// resize rebuilds the table. The sizes must hold all its entries.
func (t *Table) resize(L *State, items, fields int) {
	nodeCount := 0
	if fields > 0 {
		nodeCount = nodesFor(fields)
	}
	if items > maxArraySize || nodeCount > maxNodes {
		L.runtimeError("table overflow")
	}
	L.g.charge(max(0, tableSize+items*slotSize+nodeCount*nodeSize-t.size()))
	oldArray, oldNodes := t.Array(), t.allNodes()
	t.filter = 0
	if nodeCount > 0 {
		t.useNodes(make([]node, nodeCount))
	} else {
		t.nodes, t.mask, t.vacancies = &noNodes, 0, 0
	}
	if items != len(oldArray) {
		t.array, t.arraySize = nil, uint32(items)
		if items > 0 {
			array := make([]Value, items)
			copy(array, oldArray)
			t.array = &array[0]
		}
		for i := items; i < len(oldArray); i++ {
			if !oldArray[i].IsNil() {
				t.place(Int(int64(i+1)), oldArray[i])
			}
		}
		if len(oldArray) <= 8 {
			clear(oldArray)
		}
	}
	for i := range oldNodes {
		switch n := &oldNodes[i]; {
		case n.value.IsNil():
		case n.key.IsInt() && n.key.n-1 < uint64(items):
			*t.array.plus(int(n.key.n - 1)) = n.value
		default:
			t.place(n.key, n.value)
		}
	}
	if len(oldNodes) <= fullNodes && &oldNodes[0] != &noNodes {
		clear(oldNodes)
	}
	L.g.tableRearranged(t)
}
