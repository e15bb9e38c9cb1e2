package lua

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
)

var packCount, eventPairs = Intern("n"), Intern("__pairs")

// Copied is a slice that Lua gets as a table of its own, even if it holds numbers.
type Copied[T any] []T

func (Copied[T]) isCopied() bool { return true }

// deeper returns the depth of what a Go value contains.
func (c *converter) deeper(L *State, depth int) int {
	if depth >= maxDepth {
		L.Errorf("cannot convert a %v: %w", c.goType, errTooDeep)
	}
	return depth + 1
}

// plainTable refuses a proxy, whose entries are not the ones that a script sees. It returns
// neither a table nor an error if v was a part of a Go object, which it has stored.
func (c *converter) plainTable(v Value, to reflect.Value, depth int) (*Table, error) {
	t, ok := v.AsTable()
	switch {
	case !ok:
		return nil, c.fromPart(v, to)
	case depth >= maxDepth:
		return nil, errTooDeep
	case t.meta != nil && (!t.meta.field(eventLen).IsNil() || !t.meta.field(eventPairs).IsNil()):
		return nil, errors.New("plain table expected, got one with __len or __pairs")
	}
	return t, nil
}

// listLength returns the length of a list, or else a key that no list of that length has.
func listLength(t *Table) (length int, stray Value) {
	length = int(min(t.Len(), maxAllocation))
	for key, value, next := t.entryAt(uint64(min(length, int(t.arraySize)))); next != 0; key, value, next = t.entryAt(next) {
		i, ok := key.AsInt()
		if (!ok || i < 1 || i > int64(length)) && (!RawEqual(key, packCount) || !RawEqual(value, Int(int64(length)))) {
			return length, key
		}
	}
	return length, Nil
}

// asList serves slices and arrays.
func (c *converter) asList(item *converter) {
	element, isView := elementOf(item)
	marked, isMarked := reflect.TypeAssert[interface{ isCopied() bool }](reflect.Zero(c.goType))
	isView = isView && c.goType.Kind() == reflect.Slice && (!isMarked || !marked.isCopied())
	c.name, c.parts, c.refers = "table", []*converter{item}, true
	c.annotate = func(of func(*converter) string, _ bool) string { return grouped(of(item)) + "[]" }
	c.gather = c.decodeChanged
	c.members = listMembers(item)
	c.toLua = func(L *State, from reflect.Value, depth int) Value {
		if isView {
			return L.viewOfBytes(sliceBytes(from), element, true)
		}
		t, depth := L.NewTable(from.Len(), 0), c.deeper(L, depth)
		for i := range from.Len() {
			t.SetInt(L, int64(i+1), item.toLua(L, from.Index(i), depth))
		}
		return t.Value()
	}
	c.fromLua = func(L *State, v Value, to reflect.Value, depth int) error {
		if view, ok := viewClass.Get(v); ok {
			return c.fromView(L, view, to, depth)
		}
		t, err := c.plainTable(v, to, depth)
		if t == nil {
			return err
		}
		length, stray := listLength(t)
		if !stray.IsNil() {
			return fmt.Errorf("list expected, got a table of %d items with the key '%.40s'", length, stray)
		}
		return c.fillList(L, to, length, t.GetInt, depth)
	}
}

func (c *converter) fillList(L *State, to reflect.Value, length int, get func(int64) Value, depth int) error {
	item := c.parts[0]
	if to.Kind() == reflect.Slice {
		L.reserveConverted(length * int(item.goType.Size()))
		remake(to, length)
	} else if length != to.Len() {
		return fmt.Errorf("list of %d items expected, got %d", to.Len(), length)
	}
	if i, err := item.fillItems(L, to, get, depth+1); err != nil {
		return inside(Int(int64(i)), err)
	}
	return nil
}

// remake gives a slice new items, so that whoever shares the old ones keeps them.
func remake(slice reflect.Value, length int) {
	slice.SetZero()
	slice.Grow(max(length, 1))
	slice.SetLen(length)
}

// fillItems fills a list, or returns the place of the item that it refuses, from 1.
func (c *converter) fillItems(L *State, list reflect.Value, get func(int64) Value, depth int) (int, error) {
	if list.Len() == 0 {
		return 0, nil
	}
	bits, first := c.scalarAt(0), addressOf[byte](list.Index(0))
	for i := range list.Len() {
		v := get(int64(i + 1))
		if bits.isBits() && bits.storeAt(first, uintptr(i)*bits.size(), v) {
			continue
		}
		if err := c.fromLua(L, v, list.Index(i), depth); err != nil {
			return i + 1, err
		}
	}
	return 0, nil
}

// fromView gives Go its own slice back. Other views are copied, since their bytes may move.
func (c *converter) fromView(L *State, view *View, to reflect.Value, depth int) error {
	if err := view.ready(); err != nil {
		return err
	}
	element, isNumber := elementOf(c.parts[0])
	if host, ok := view.host.(*sliceHost); ok && host.writable && isNumber && host.element == element && to.Kind() == reflect.Slice {
		setSlice(to, host.bytes)
		return nil
	}
	return c.fillList(L, to, int(view.count), func(i int64) Value { return view.load(uint64(i - 1)) }, depth)
}

// decodeChanged is the gather of what Lua gets as a table.
func (c *converter) decodeChanged(L *State, v Value, to reflect.Value) error {
	return c.fromLua(L, v, to, 0)
}

func (c *converter) asMap(key, item *converter) {
	c.name, c.parts, c.refers = "table", []*converter{key, item}, true
	c.annotate = func(of func(*converter) string, _ bool) string { return "table<" + of(key) + ", " + of(item) + ">" }
	c.members = mapMembers(key, item)
	c.toLua = func(L *State, from reflect.Value, depth int) Value {
		depth = c.deeper(L, depth)
		t, entries := L.NewTable(0, from.Len()), make([]node, 0, from.Len())
		goKey, goItem := reflect.New(key.goType).Elem(), reflect.New(item.goType).Elem()
		for entry := from.MapRange(); entry.Next(); {
			goKey.SetIterKey(entry)
			goItem.SetIterValue(entry)
			entries = append(entries, node{key.toLua(L, goKey, depth), item.toLua(L, goItem, depth)})
		}
		sortByKey(entries)
		for _, entry := range entries {
			t.Set(L, entry.key, entry.value)
		}
		return t.Value()
	}
	c.fromLua = func(L *State, v Value, to reflect.Value, depth int) error {
		t, err := c.plainTable(v, to, depth)
		if t == nil {
			return err
		}
		entries := reflect.MakeMap(c.goType)
		goKey, goItem := reflect.New(key.goType).Elem(), reflect.New(item.goType).Elem()
		for k, v := range t.All() {
			L.reserveConverted(2 * int(key.goType.Size()+item.goType.Size())) // a Go map may be half empty
			goItem.SetZero()
			if err := key.keyFromLua(L, k, goKey, depth+1); err != nil {
				return inside(k, err)
			}
			if err := item.fromLua(L, v, goItem, depth+1); err != nil {
				return inside(k, err)
			}
			before := entries.Len()
			if entries.SetMapIndex(goKey, goItem); entries.Len() == before {
				return inside(k, fmt.Errorf("another key converts to the same %v", key.goType.Kind()))
			}
		}
		to.Set(entries)
		return nil
	}
}

// sortByKey keeps Go's random order from showing in that of pairs.
func sortByKey(entries []node) {
	slices.SortFunc(entries, func(a, b node) int { return cmp.Compare(hashOf(a.key), hashOf(b.key)) })
}

func (c *converter) keyFromLua(L *State, v Value, to reflect.Value, depth int) error {
	to.SetZero()
	if err := c.fromLua(L, v, to, depth); err != nil {
		return fmt.Errorf("bad key: %w", err)
	}
	if c.scalar == notScalar && !to.Comparable() {
		return fmt.Errorf("a %s cannot be the key of a Go map", v.TypeName())
	}
	return nil
}

// asPointer serves a pointer that is not a class's: it is optional, and what it points at is copied.
func (c *converter) asPointer(target *converter) {
	c.parts, c.refers, c.gather = []*converter{target}, true, c.decodeChanged
	c.annotate = func(of func(*converter) string, _ bool) string { return grouped(of(target)) + "?" }
	c.toLua = func(L *State, from reflect.Value, depth int) Value {
		if from.IsNil() {
			return Nil
		}
		return target.toLua(L, from.Elem(), c.deeper(L, depth))
	}
	c.fromLua = func(L *State, v Value, to reflect.Value, depth int) error {
		if p, ok := partClass.Get(v); ok && p.value.CanAddr() && p.value.Type() == target.goType {
			to.Set(p.value.Addr())
			return checkAlive(p.owner)
		}
		if v.IsNil() {
			to.SetZero()
			return nil
		}
		L.reserveConverted(int(target.goType.Size()))
		fresh := reflect.New(target.goType)
		if !to.IsNil() { // its defaults stay, and whoever shares them sees no change
			fresh.Elem().Set(to.Elem())
		}
		to.Set(fresh)
		return target.fromLua(L, v, fresh.Elem(), depth+1)
	}
}
