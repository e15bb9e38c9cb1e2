package stdlib

import (
	"math"

	"github.com/luagfx/luagfx/lua"
)

func openTable(L *lua.State) *lua.Table {
	return functions{
		{"concat", tableConcat},
		{"insert", tableInsert},
		{"move", tableMove},
		{"pack", tablePack},
		{"remove", tableRemove},
		{"sort", tableSort},
		{"unpack", tableUnpack},
	}.table(L)
}

// sequence is a table, or anything whose metamethods make it act as one.
type sequence struct {
	value lua.Value
	table *lua.Table // nil if value is not one
}

var (
	keyIndex    = lua.Intern("__index")
	keyNewIndex = lua.Intern("__newindex")
	keyLen      = lua.Intern("__len")
	keyCount    = lua.Intern("n")
)

// The metamethods that a sequence needs for each kind of use.
var (
	forReading  = []lua.Value{keyIndex}
	forWriting  = []lua.Value{keyNewIndex}
	forScanning = []lua.Value{keyIndex, keyLen}
	forEditing  = []lua.Value{keyIndex, keyNewIndex, keyLen}
)

func sequenceOf(v lua.Value) sequence {
	t, _ := v.AsTable()
	return sequence{v, t}
}

func sequenceArgument(L *lua.State, args lua.Args, n int, events []lua.Value) sequence {
	s := sequenceOf(args.Get(n))
	if s.table == nil {
		for _, event := range events {
			if L.Metafield(s.value, event).IsNil() {
				args.TypeError(n, "table")
			}
		}
	}
	return s
}

// isPlain reports whether no metamethod can take part in an access.
func (s sequence) isPlain() bool { return s.table != nil && s.table.Metatable() == nil }

func (s sequence) length(L *lua.State) int64 {
	if s.isPlain() {
		return s.table.Len()
	}
	return L.Len(s.value)
}

func (s sequence) get(L *lua.State, i int64) lua.Value {
	if s.table != nil {
		if v := s.table.GetInt(i); !v.IsNil() || s.table.Metatable() == nil {
			return v
		}
	}
	return L.Index(s.value, lua.Int(i))
}

func (s sequence) set(L *lua.State, i int64, v lua.Value) {
	if s.isPlain() {
		s.table.SetInt(L, i, v)
	} else {
		L.SetIndex(s.value, lua.Int(i), v)
	}
}

// moveItems copies count items from index from to index to, going up or down.
func moveItems(L *lua.State, source, target sequence, from, to, count int64, downwards bool) {
	plain := source.isPlain() && target.isPlain()
	if plain && target.table.MoveItems(L, source.table, from, to, count) {
		return
	}
	step := int64(1)
	if downwards {
		from, to, step = from+count-1, to+count-1, -1
	}
	for ; count > 0; from, to, count = from+step, to+step, count-1 {
		if plain {
			target.table.SetInt(L, to, source.table.GetInt(from))
		} else {
			target.set(L, to, source.get(L, from))
		}
		L.CheckInterrupt()
	}
}

func tableInsert(L *lua.State, args lua.Args) lua.Value {
	list := sequenceArgument(L, args, 1, forEditing)
	end := list.length(L) + 1
	switch len(args) {
	case 2:
		list.set(L, end, args[1])
	case 3:
		position := args.Int(2)
		if uint64(position-1) >= uint64(end) {
			args.Errorf(2, "position out of bounds")
		}
		if end > position {
			list.set(L, end, list.get(L, end-1)) // this one may make the array grow
			moveItems(L, list, list, position, position+1, end-1-position, true)
		}
		list.set(L, position, args[2])
	default:
		L.Errorf("wrong number of arguments to 'insert'")
	}
	return L.Return()
}

func tableRemove(L *lua.State, args lua.Args) lua.Value {
	list := sequenceArgument(L, args, 1, forEditing)
	size := list.length(L)
	position := args.OptInt(2, size)
	if position != size && uint64(position-1) > uint64(size) {
		args.Errorf(2, "position out of bounds")
	}
	removed := list.get(L, position)
	if !list.isPlain() {
		L.Push(removed) // the metamethods may let the tracer run
	}
	if position < size {
		moveItems(L, list, list, position+1, position, size-position, false)
	}
	list.set(L, max(position, size), lua.Nil)
	return removed
}

func tableMove(L *lua.State, args lua.Args) lua.Value {
	first, last, to := args.Int(2), args.Int(3), args.Int(4)
	source := sequenceArgument(L, args, 1, forReading)
	targetArgument := 5
	if args.Get(5).IsNil() {
		targetArgument = 1
	}
	target := sequenceArgument(L, args, targetArgument, forWriting)
	if last < first {
		return target.value
	}
	if uint64(last-first) >= math.MaxInt64 {
		args.Errorf(3, "too many elements to move")
	}
	if to > math.MaxInt64-(last-first) {
		args.Errorf(4, "destination wrap around")
	}
	overlaps := first < to && to <= last && L.Equal(source.value, target.value)
	moveItems(L, source, target, first, to, last-first+1, overlaps)
	return target.value
}

func tableConcat(L *lua.State, args lua.Args) lua.Value {
	list := sequenceArgument(L, args, 1, forScanning)
	size := list.length(L)
	separator, first, last := args.OptString(2, ""), args.OptInt(3, 1), args.OptInt(4, size)
	if first > last {
		return lua.String("")
	}
	if list.table != nil && first >= 1 && last <= int64(len(list.table.Array())) {
		if joined, ok := joinStrings(L, list.table.Array()[first-1:last], separator); ok {
			return joined
		}
	}
	b := takeBuffer(L)
	defer b.release()
	for i := first; ; i++ {
		if item := list.get(L, i); !b.addText(item) {
			L.Errorf("invalid value (%s) at index %d in table for 'concat'", item.Type(), i)
		}
		if i == last {
			return b.result()
		}
		b.add(separator)
		L.CheckInterrupt()
	}
}

// joinStrings joins in one allocation of the exact size, if all the items are strings.
func joinStrings(L *lua.State, items []lua.Value, separator string) (lua.Value, bool) {
	size := int64(len(items)-1) * int64(len(separator))
	for _, item := range items {
		s, ok := item.AsString()
		if !ok {
			return lua.Nil, false
		}
		size += int64(len(s))
	}
	if size > lua.MaxStringLength {
		L.Errorf("resulting string too large")
	}
	joined := allocate(L, int(size))[:0]
	for i, item := range items {
		if i > 0 && separator != "" {
			joined = append(joined, separator...)
		}
		s, _ := item.AsString()
		joined = append(joined, s...)
	}
	return L.AdoptString(joined), true
}

func tablePack(L *lua.State, args lua.Args) lua.Value {
	packed := L.NewTable(len(args), 1)
	for i, v := range args {
		packed.SetInt(L, int64(i+1), v)
	}
	packed.Set(L, keyCount, integer(len(args)))
	return packed.Value()
}

func tableUnpack(L *lua.State, args lua.Args) lua.Value {
	list, first := sequenceOf(args.Get(1)), args.OptInt(2, 1)
	var last int64
	if args.Get(3).IsNil() {
		last = list.length(L)
	} else {
		last = args.Int(3)
	}
	if first > last {
		return L.Return()
	}
	count := int(min(uint64(last-first), lua.MaxStack)) + 1
	// Asking gives this function a frame. A few values that do not fit are a stack overflow.
	if count > 32 && !L.CanPush(count) {
		L.Errorf("too many results to unpack")
	}
	if list.isPlain() && first >= 1 && last <= int64(len(list.table.Array())) {
		return L.Return(list.table.Array()[first-1 : last]...)
	}
	for i := range int64(count) {
		L.Push(list.get(L, first+i))
	}
	return L.ReturnPushed(count)
}
