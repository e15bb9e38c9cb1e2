package lua

// The lists that one instruction fills tend to end up alike. So each gets at once the memory that
// the last two came to need, and its array part doubles in place. The sizes that the table goes
// through are those that it has in the interpreter.

// maxListRoom bounds the items that are allocated ahead, and are not counted until they are used.
const maxListRoom = 16

type listGrowth struct {
	// array is the latest list's array part, with its room as the capacity.
	array []Value
	// earlier is the size that the list before it reached.
	earlier int
}

// listGrowths is dropped in each cycle of the tracer, so that it keeps no list alive for long.
// Instructions share its entries once there are more of them.
type listGrowths struct {
	all  *[256]listGrowth
	next uint8
}

// listFiller returns [setOperand] for one instruction with integer keys.
func (g *global) listFiller() func(*State) outcome {
	g.lists.next++
	entry := g.lists.next
	return func(L *State) outcome {
		t, key, value := L.g.operands[0].table(), L.g.operands[1], L.g.operands[2]
		if t.arraySize >= maxListRoom || t.meta != nil || t.nodes != &noNodes || value.IsNil() || t.isReadOnly() {
			return setOperand(L)
		}
		if size := t.sizeToAppend(key); size != 0 {
			if L.g.lists.all == nil {
				L.g.lists.all = new([256]listGrowth)
			}
			L.g.lists.all[entry].grow(L, t, size)
		}
		t.SetInt(L, int64(key.n), value)
		return goOn
	}
}

func (l *listGrowth) grow(L *State, t *Table, size int) {
	L.g.charge((size - int(t.arraySize)) * slotSize)
	if len(l.array) > 0 && t.array == &l.array[0] {
		if size <= cap(l.array) {
			l.array, t.arraySize = l.array[:size], uint32(size)
			L.g.tableRearranged(t)
			return
		}
		l.array = make([]Value, size)
	} else {
		l.array, l.earlier = make([]Value, size, max(size, min(len(l.array), l.earlier, maxListRoom))), len(l.array)
	}
	t.moveArray(L, l.array)
}
