package lua

// A table is an array part and a hash part.
//
//   - The keys 1 to arraySize live in the array, and never in the hash.
//   - The hash is open-addressed with linear probing. Small ones may fill completely.
//   - Removing an entry leaves its key, so that next can go on from it and probes
//     pass over it. An insertion may reuse such a node; a rehash drops them.
//   - A float key with an integer's value is stored as that integer.

import (
	"math"
	"sync/atomic"

	"github.com/luagfx/luagfx/lua/internal/bytecode"
	"github.com/luagfx/luagfx/lua/internal/number"
)

// Table is a Lua table. Its methods are raw: they use no metamethods.
type Table struct {
	header
	// filter has a bit set for each short string key, and so rules out most absent
	// fields and metamethods without a probe.
	filter    uint32
	arraySize uint32
	border    uint32 // the last length found in the array; only a hint
	mask      uint32 // the number of nodes, less 1
	vacancies uint32 // how many more nodes may be taken before a rehash
	array     *Value
	nodes     *node
	meta      *Table
}

type node struct{ key, value Value }

// noNodes is the hash part of every table that has none. Nothing writes to it.
var noNodes node

func filterBit(shortString uint64) uint32 { return 1 << (shortString >> 23 & 31) }

// hashOf returns a key's hash. Its low bits choose the first node to probe.
func hashOf(key Value) uint64 {
	switch {
	case key.IsInt():
		return uint64(hashInt(key.n))
	case key.IsNumber():
		return mix(key.n, 0)
	case !key.IsString():
		return mix(uint64(key.address()), key.n)
	case key.isShortString():
		return key.n
	}
	return hashText(key.text())
}

// hashInt spreads neighbouring integers, such as a queue's, so evenly that they seldom share a
// node. For each size of table, evenStep's bits up to there are a fraction far from all simple
// ones. Each block of integers starts at a place of its own, so no stride makes many collide.
func hashInt(i uint64) uint32 {
	return uint32(mix(i>>hashBlockBits, 0) + i%(1<<hashBlockBits)*evenStep>>32)
}

const hashBlockBits, evenStep = 10, 0x593048b43a1

// Hash returns a number that is the same for equal strings. It costs nothing for a short one.
func (v Value) Hash() uint32 { return uint32(hashOf(v)) }

// findField finds the node of a short string.
func (t *Table) findField(key Value) *node {
	if t.filter&filterBit(key.n) == 0 {
		return nil
	}
	for probe := uint32(0); probe <= t.mask; probe++ {
		n := t.node(uint32(key.n) + probe)
		if n.key.n == key.n {
			if n.key.p == key.p || !n.key.IsNumber() && n.key.text() == key.text() {
				return n
			}
		} else if n.key.IsNil() {
			break
		}
	}
	return nil
}

// findInt finds the node of an integer.
func (t *Table) findInt(i uint64) *node {
	if t.nodes == &noNodes {
		return nil
	}
	hash := hashInt(i)
	for probe := uint32(0); probe <= t.mask; probe++ {
		n := t.node(hash + probe)
		if n.key.n == i && n.key.IsInt() {
			return n
		}
		if n.key.IsNil() {
			break
		}
	}
	return nil
}

// findHashed finds the node of a normalized key other than nil.
func (t *Table) findHashed(key Value, hash uint32) *node {
	for probe := uint32(0); probe <= t.mask; probe++ {
		n := t.node(hash + probe)
		if n.key.n == key.n && (n.key.p == key.p || sameKey(n.key, key)) {
			return n
		}
		if n.key.IsNil() {
			break
		}
	}
	return nil
}

// longHashes remembers the hashes of long strings, which have no room for their own, by
// their addresses. An entry may be another string's, or another state's, and so is only a
// guess at where to look: finding the key there is what proves it right.
var longHashes [1 << 15]atomic.Uint32

// findLong finds the node of a long string. If there is none, it returns the hash.
func (t *Table) findLong(key Value) (*node, uint32) {
	remembered := &longHashes[mix(uint64(key.address()), key.n)%uint64(len(longHashes))]
	guess := remembered.Load()
	if n := t.findHashed(key, guess); n != nil {
		return n, guess
	}
	hash := uint32(hashText(key.text()))
	if hash == guess {
		return nil, hash
	}
	n := t.findHashed(key, hash)
	if n != nil {
		remembered.Store(hash)
	}
	return n, hash
}

// find finds the node of a normalized key. If there is none, it returns the key's hash.
func (t *Table) find(key Value) (*node, uint32) {
	switch {
	case key.IsInt():
		hash := hashInt(key.n)
		return t.findHashed(key, hash), hash
	case key.IsNumber():
		hash := uint32(mix(key.n, 0))
		return t.findHashed(key, hash), hash
	case key.n&kindMask != kindString:
		hash := uint32(mix(uint64(key.address()), key.n))
		if key.IsNil() {
			return nil, hash
		}
		return t.findHashed(key, hash), hash
	case key.length() <= bytecode.MaxShortString:
		return t.findField(key), uint32(key.n)
	}
	return t.findLong(key)
}

func normalizeKey(key Value) Value {
	if key.IsFloat() {
		if i, ok := number.FloatToInt(key.float()); ok {
			return Int(i)
		}
	}
	return key
}

// Get returns t[key].
func (t *Table) Get(key Value) Value {
	if key.isShortString() {
		if n := t.node(uint32(key.n)); n.key.p == key.p && n.key.n == key.n {
			return n.value
		}
		return t.field(key)
	}
	if key = normalizeKey(key); key.IsInt() {
		return t.GetInt(int64(key.n))
	}
	if t.nodes != &noNodes {
		if n, _ := t.find(key); n != nil {
			return n.value
		}
	}
	return Nil
}

// GetInt returns t[i].
func (t *Table) GetInt(i int64) Value {
	if uint64(i-1) < uint64(t.arraySize) {
		return *t.array.plus(int(i - 1))
	}
	if n := t.findInt(uint64(i)); n != nil {
		return n.value
	}
	return Nil
}

// GetString returns t[name]. On a hot path, prefer Get with a key from [Intern].
func (t *Table) GetString(name string) Value { return t.Get(String(name)) }

// field returns the value of a short string in a table that may be nil.
func (t *Table) field(key Value) Value {
	if t != nil {
		if n := t.findField(key); n != nil {
			return n.value
		}
	}
	return Nil
}

// Set does t[key] = value. A nil or NaN key raises an error.
func (t *Table) Set(L *State, key, value Value) {
	if t.isReadOnly() {
		L.refuseStore("write to")
	}
	var slot *Value
	if key = normalizeKey(key); key.IsInt() && key.n-1 < uint64(t.arraySize) {
		slot = t.array.plus(int(key.n - 1))
	} else if n, hash := t.find(key); n != nil {
		slot = &n.value
	} else {
		switch {
		case key.IsNil():
			L.runtimeError("table index is nil")
		case key.IsFloat() && math.IsNaN(key.float()):
			L.runtimeError("table index is NaN")
		case value.IsNil():
			return
		}
		slot = t.insert(L, key, hash)
	}
	*slot = value
	if L.g.guards(&t.header) {
		L.g.mark(key)
		L.g.mark(value)
	}
}

// SetInt does t[i] = value.
func (t *Table) SetInt(L *State, i int64, value Value) {
	if uint64(i-1) < uint64(t.arraySize) && !L.g.guards(&t.header) {
		*t.array.plus(int(i - 1)) = value
		return
	}
	t.Set(L, Int(i), value)
}

// MoveItems copies count items of source, from an index on, to an index of t, as if all at once.
// It reports false, and does nothing, unless both ranges lie in the array parts.
func (t *Table) MoveItems(L *State, source *Table, from, to, count int64) bool {
	inArray := func(t *Table, first int64) bool { return first >= 1 && count <= int64(t.arraySize)-(first-1) }
	if count <= 0 || !inArray(source, from) || !inArray(t, to) || L.g.guards(&t.header) {
		return false
	}
	copy(t.Array()[to-1:], source.Array()[from-1:][:count])
	return true
}

// SetString does t[name] = value.
func (t *Table) SetString(L *State, name string, value Value) { t.Set(L, String(name), value) }

// Metatable returns the table's metatable, or nil.
func (t *Table) Metatable() *Table { return t.meta }

// MaxFields returns, at once, a number that the keys outside [Table.Array] do not exceed.
// It is their number if none has been removed.
func (t *Table) MaxFields() int {
	if t.nodes == &noNodes {
		return 0
	}
	return capacityOf(int(t.mask+1)) - int(t.vacancies)
}

// Len returns a border, as # does. Like C Lua it prefers the end of a full array
// part, so that #{1, nil, 3} is 3.
func (t *Table) Len() int64 {
	array := t.Array()
	if len(array) == 0 || !array[len(array)-1].IsNil() {
		if t.border = t.arraySize; t.mask == 0 {
			return int64(t.arraySize)
		}
		return t.hashBorder()
	}
	// Throughout, low is 0 or a present key, and high an absent one.
	low, high := 0, len(array)
	for _, guess := range [...]int{int(t.border), int(t.border) + 1, int(t.border) + 2, int(t.border) - 1} {
		if guess <= low || guess >= high {
			continue
		}
		if array[guess-1].IsNil() {
			high = guess
		} else {
			low = guess
		}
	}
	for high-low > 1 {
		if middle := (low + high) / 2; array[middle-1].IsNil() {
			high = middle
		} else {
			low = middle
		}
	}
	t.border = uint32(low)
	return int64(low)
}

func (t *Table) hashBorder() int64 {
	low := int64(t.arraySize)
	high := low + 1
	for !t.GetInt(high).IsNil() {
		if high == math.MaxInt64 {
			return high
		}
		low, high = high, high+min(high, math.MaxInt64-high)
	}
	for high-low > 1 {
		if middle := low + (high-low)/2; t.GetInt(middle).IsNil() {
			high = middle
		} else {
			low = middle
		}
	}
	return low
}
