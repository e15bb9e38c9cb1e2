package lua

import "iter"

// Nodes are visited in runs, and the runs out of order. Keys that came in the order
// of their hashes would pile up in a smaller table that they are copied to, and make
// the copy quadratic.
const (
	// Runs of 16 nodes made the traversal of a table beyond the cache twice as slow.
	runMask = 256 - 1
	// Step s of a traversal is at run s*runStride, and so run r at step r*runStrideInverse.
	runStride        = 7
	runStrideInverse = 0xb6db6db7 // modulo 1<<32
)

func stride(index, by uint32) uint32 { return index&^runMask*by | index&runMask }

// entryAt returns the first entry at or after a position, and the position after
// it, which is 0 if there is none. Positions count the array, then the nodes.
func (t *Table) entryAt(position uint64) (key, value Value, next uint64) {
	size := uint64(t.arraySize)
	for ; position < size; position++ {
		if value := *t.array.plus(int(position)); !value.IsNil() {
			return Int(int64(position + 1)), value, position + 1
		}
	}
	for step, mask := position-size, uint64(t.mask); step <= mask; {
		// The rest of one run, whose nodes are adjacent.
		index := stride(uint32(step), runStride) & t.mask
		run := t.allNodes()[index : min(index|runMask, t.mask)+1]
		for i := range run {
			// One test, with nothing to mispredict in a stretch of removed entries.
			if n := &run[i]; uint64(n.value.address())|n.value.n != 0 && (!t.has(sweepingState) || !n.key.isDeadWeakKey()) {
				return n.key, n.value, size + step + uint64(i) + 1
			}
		}
		step += uint64(len(run))
	}
	return Nil, Nil, 0
}

// positionAfter finds where a traversal goes on from key.
func (t *Table) positionAfter(key Value) (uint64, bool) {
	key = normalizeKey(key)
	switch {
	case key.IsNil():
		return 0, true
	case key.IsInt() && key.n-1 < uint64(t.arraySize):
		return key.n, true
	}
	n, hash := t.find(key)
	if n == nil {
		if n = t.findHashed(deadKey(hashOf(key)), hash); n == nil {
			return 0, false
		}
	}
	return uint64(t.arraySize) + uint64(stride(t.indexOf(n), runStrideInverse)&t.mask) + 1, true
}

func (t *Table) indexOf(n *node) uint32 {
	return uint32((n.key.location() - t.nodes.key.location()) / nodeSize)
}

// deadKey stands for a removed key that the tracer took out so that Go can free
// it. The hash is enough for next to recognize it.
func deadKey(hash uint64) Value { return Value{p: &placeholder, n: hash&^kindMask | kindDeadKey} }

// goneKey stands for a removed key from which no traversal can go on.
var goneKey = deadKey(0)

// All yields the table's entries. The loop may change or remove entries, but not add any.
func (t *Table) All() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		key, value, next := t.entryAt(0)
		for next != 0 && yield(key, value) {
			key, value, next = t.entryAt(next)
		}
	}
}

// Next is Lua's next, and NextIndex the iterator that ipairs returns. A generic
// for recognizes both and runs them without a call.
var Next, NextIndex Value

func init() {
	Next = NewFunction(func(L *State, args Args) Value {
		t := args.Table(1)
		position, ok := t.positionAfter(args.Get(2))
		if !ok {
			L.runtimeError("invalid key to 'next'")
		}
		key, value, next := t.entryAt(position)
		if next == 0 {
			return Nil
		}
		return L.Return(key, value)
	})
	NextIndex = NewFunction(func(L *State, args Args) Value {
		key := Int(args.Int(2) + 1)
		value := L.Index(args.Get(1), key)
		if value.IsNil() {
			return Nil
		}
		return L.Return(key, value)
	})
}
