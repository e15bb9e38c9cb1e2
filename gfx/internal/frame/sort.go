package frame

import (
	"slices"
)

// sortKey places an item: by pass, then by key, then in call order.
type sortKey struct {
	key  uint64
	item uint32
	// pass is the view's id while recording, and its index in Frame.Views when sorting.
	pass uint8
}

// sorter is a stable radix sort that keeps its scratch space.
type sorter struct{ scratch []sortKey }

// sort returns the keys in order, in their own slice or in the sorter's.
// It skips the bytes in which all keys agree, which is usually all but two.
func (s *sorter) sort(keys []sortKey) []sortKey {
	var differing uint64
	sorted, onePass := true, true
	for i := 1; i < len(keys); i++ {
		a, b := keys[i-1], keys[i]
		differing |= a.key ^ b.key
		onePass = onePass && a.pass == b.pass
		sorted = sorted && (a.pass < b.pass || a.pass == b.pass && a.key <= b.key)
	}
	if sorted {
		return keys
	}
	s.scratch = slices.Grow(s.scratch[:0], len(keys))
	from, to := keys, s.scratch[:len(keys)]
	for shift := uint(0); shift < 64; shift += 8 {
		if uint8(differing>>shift) != 0 {
			distribute(to, from, shift, 0)
			from, to = to, from
		}
	}
	if !onePass {
		distribute(to, from, 64, 0xff)
		from = to
	}
	return from
}

// distribute orders by one byte: that of the key at shift, or with shift 64 and a full mask, the pass.
func distribute(to, from []sortKey, shift uint, passMask uint8) {
	var starts [256]uint32
	for i := range from {
		starts[uint8(from[i].key>>shift)|from[i].pass&passMask]++
	}
	var total uint32
	for digit, count := range starts {
		starts[digit], total = total, total+count
	}
	for _, k := range from {
		digit := uint8(k.key>>shift) | k.pass&passMask
		to[starts[digit]] = k
		starts[digit]++
	}
}
