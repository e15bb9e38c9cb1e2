package stdlib

// table.sort is Sedgewick's median-of-three quicksort, as in C Lua, and so leaves
// equal items in the order that C Lua does: scripts that sort with ties draw the
// same pictures. Where that would turn to random pivots, this one bounds its depth
// and then uses heapsort, so that it stays repeatable and O(n log n).

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/luagfx/luagfx/lua"
)

func tableSort(L *lua.State, args lua.Args) lua.Value {
	list := sequenceArgument(L, args, 1, forEditing)
	size := list.length(L)
	if size <= 1 {
		return L.Return()
	}
	if size >= math.MaxInt32 {
		args.Errorf(1, "array too big")
	}
	s := sorter{L: L, list: list}
	if !args.Get(2).IsNil() {
		s.order = args.Function(2)
		s.plain = lua.PlainOrderOf(s.order)
	} else if sortUniform(L, list, size) {
		return L.Return()
	}
	s.quicksort(1, size, 3*bits.Len64(uint64(size)))
	return L.Return()
}

// maxUniformSort bounds the copy that sortUniform makes, and the time for which it
// cannot be interrupted.
const maxUniformSort = 1 << 21

// sortUniform sorts items of one type whose ties cannot be told apart.
func sortUniform(L *lua.State, list sequence, size int64) bool {
	if list.table == nil || size > min(int64(len(list.table.Array())), maxUniformSort) {
		return false
	}
	switch first := list.table.GetInt(1); {
	case first.IsInt():
		return sortAs(L, list.table, size, lua.Value.AsInt, lua.Int)
	case first.IsFloat():
		return sortAs(L, list.table, size, asOrderedFloat, lua.Float)
	}
	return sortAs(L, list.table, size, asBriefString, lua.String)
}

func asOrderedFloat(v lua.Value) (float64, bool) {
	f, _ := v.AsNumber()
	return f, v.IsFloat() && !math.IsNaN(f) && (f != 0 || !math.Signbit(f))
}

// asBriefString leaves out strings that may take long to compare.
func asBriefString(v lua.Value) (string, bool) {
	s, ok := v.AsString()
	return s, ok && len(s) <= 256
}

func sortAs[T cmp.Ordered](L *lua.State, t *lua.Table, size int64, unwrap func(lua.Value) (T, bool), wrap func(T) lua.Value) bool {
	if _, ok := unwrap(t.GetInt(1)); !ok {
		return false
	}
	keys := make([]T, size)
	for i, item := range t.Array()[:size] {
		var ok bool
		if keys[i], ok = unwrap(item); !ok {
			return false
		}
	}
	slices.Sort(keys)
	for i, key := range keys {
		t.SetInt(L, int64(i+1), wrap(key))
	}
	return true
}

// sorter works in the list itself, and only by swaps, so that an error in a
// comparison loses no item.
type sorter struct {
	L     *lua.State
	list  sequence
	order lua.Value
	plain lua.PlainOrder
}

func (s *sorter) at(i int64) lua.Value { return s.list.get(s.L, i) }

func (s *sorter) less(a, b lua.Value) bool {
	if s.order.IsNil() {
		s.L.CheckInterrupt()
		return s.L.Less(a, b)
	}
	if holds, ok := s.plain.Compare(s.L, a, b); ok {
		return holds
	}
	return s.L.Invoke(s.order, a, b).Truthy()
}

func (s *sorter) swap(i, j int64) {
	a, b := s.at(i), s.at(j)
	s.list.set(s.L, i, b)
	s.list.set(s.L, j, a)
}

// arrange puts two items in order, and reports whether they were not.
func (s *sorter) arrange(i, j int64) bool {
	reversed := s.less(s.at(j), s.at(i))
	if reversed {
		s.swap(i, j)
	}
	return reversed
}

func (s *sorter) quicksort(low, high int64, depthLeft int) {
	for ; low < high; depthLeft-- {
		if depthLeft == 0 {
			s.heapsort(low, high)
			return
		}
		s.arrange(low, high)
		middle := (low + high) / 2
		if middle != low && !s.arrange(low, middle) {
			s.arrange(middle, high)
		}
		if high-low < 3 {
			return
		}
		split := s.partition(low, middle, high)
		if split-low < high-split {
			s.quicksort(low, split-1, depthLeft-1)
			low = split + 1
		} else {
			s.quicksort(split+1, high, depthLeft-1)
			high = split - 1
		}
	}
}

// partition returns where the middle item belongs. The items at low and high are on
// their sides already, so only an inconsistent order lets a scan pass them.
func (s *sorter) partition(low, middle, high int64) int64 {
	pivot, parked := s.at(middle), high-1
	s.swap(middle, parked)
	for up, down := low+1, parked-1; ; up, down = up+1, down-1 {
		for ; s.less(s.at(up), pivot); up++ {
			s.checkOrder(up < parked)
		}
		for ; s.less(pivot, s.at(down)); down-- {
			s.checkOrder(down >= up)
		}
		if down < up {
			s.swap(parked, up)
			return up
		}
		s.swap(up, down)
	}
}

func (s *sorter) checkOrder(consistent bool) {
	if !consistent {
		s.L.Errorf("invalid order function for sorting")
	}
}

func (s *sorter) heapsort(low, high int64) {
	size := high - low + 1
	for root := size/2 - 1; root >= 0; root-- {
		s.siftDown(low, root, size)
	}
	for size--; size > 0; size-- {
		s.swap(low, low+size)
		s.siftDown(low, 0, size)
	}
}

func (s *sorter) siftDown(base, root, size int64) {
	for child := 2*root + 1; child < size; root, child = child, 2*child+1 {
		if child+1 < size && s.less(s.at(base+child), s.at(base+child+1)) {
			child++
		}
		if !s.arrange(base+child, base+root) {
			return
		}
	}
}
