package lua

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync"
)

// converter carries values of one Go type to Lua and back.
type converter struct {
	goType  reflect.Type
	name    string // what Lua must supply
	toLua   func(L *State, from reflect.Value) Value
	fromLua func(L *State, v Value, to reflect.Value) error
	// refers says that the type may hold host objects, Lua values or strings, which a
	// struct must show to the tracer.
	refers bool
	// classes are those whose pointers toLua hands to Lua.
	classes []*class
	// checkAlive, if set, reports a destroyed object in a value from toLua.
	checkAlive func(v Value) error
	// gather is set for a struct, and stores what a value from toLua now holds.
	gather func(v Value, to reflect.Value)
	// rival names another class or struct that was declared over the same Go type.
	rival string
}

// resultConverter is converterFor for a type that will go from Go to Lua.
func resultConverter(t reflect.Type) *converter {
	c := converterFor(t)
	for _, class := range c.classes {
		class.returned.Store(true)
	}
	return c
}

// reserveConverted counts Go data that is about to be made for an argument. It must
// fit together with the rest, since one table may stand for any number of copies.
func (L *State) reserveConverted(bytes int) {
	L.g.converted += bytes
	L.CheckMemory(L.g.converted)
}

// declared holds the converters of classes and structs, by Go type.
var declared sync.Map

func registerClass[T any](c *Class[T]) {
	conv := &converter{goType: reflect.TypeFor[*T](), name: c.Name, refers: true, classes: []*class{&c.class}, checkAlive: checkAlive}
	conv.toLua = func(L *State, from reflect.Value) Value {
		object, _ := reflect.TypeAssert[*T](from)
		return c.Wrap(L, object)
	}
	conv.fromLua = func(L *State, v Value, to reflect.Value) error {
		object, ok := c.Get(v)
		if !ok {
			return conv.mismatch(v)
		}
		L.linkForReturn(v)
		to.Set(reflect.ValueOf(object))
		return nil
	}
	conv.declare()
}

// linkForReturn lets Go hand a userdata's pointer back to Lua, even if the userdata is older
// than the first function that returns its class.
func (L *State) linkForReturn(v Value) {
	if !v.is(kindUserdata) {
		return
	}
	if u := v.userdata(); u.class.returned.Load() && !u.linked && !u.condemned && !u.finalized {
		L.g.linkObject(u)
	}
}

// declare replaces an earlier declaration of the same name.
func (c *converter) declare() {
	if known, ok := declared.Load(c.goType); ok {
		earlier := known.(*converter)
		if c.rival = earlier.rival; earlier.name != c.name {
			c.rival = earlier.name
		}
	}
	declared.Store(c.goType, c)
}

func checkAlive(v Value) error {
	if epitaph, destroyed := v.Destroyed(); destroyed {
		return errors.New(epitaph)
	}
	return nil
}

func (c *converter) mismatch(v Value) error {
	if err := checkAlive(v); err != nil {
		return err
	}
	return fmt.Errorf("%s expected, got %s", c.name, v.TypeName())
}

// converterFor panics if there is none. within lists the types that t is a part of.
func converterFor(t reflect.Type, within ...reflect.Type) *converter {
	if slices.Contains(within, t) {
		panic(fmt.Sprintf("lua: cannot convert %v, which contains itself", t))
	}
	within = append(within, t)
	if known, ok := declared.Load(t); ok {
		c := known.(*converter)
		if c.rival != "" {
			panic(fmt.Sprintf("lua: cannot tell whether %v is a %s or a %s; give each a Go type of its own", t, c.rival, c.name))
		}
		return c
	}
	c := &converter{goType: t}
	zero := reflect.Zero(t)
	switch {
	case t == reflect.TypeFor[Value]():
		direct(c, "value", func(v Value) Value { return v }, func(v Value) (Value, bool) { return v, true })
	case t == reflect.TypeFor[*Table]():
		direct(c, "table", (*Table).Value, Value.AsTable)
	case t.Kind() == reflect.Bool:
		c.asBool()
	case zero.CanInt() || zero.CanUint():
		c.asInteger()
	case zero.CanFloat():
		c.asFloat()
	case t.Kind() == reflect.String || t.Kind() == reflect.Slice && t.Elem() == reflect.TypeFor[byte]():
		c.asString()
	case t.Kind() == reflect.Slice:
		c.asSequence(converterFor(t.Elem(), within...))
	case t.Kind() == reflect.Map:
		c.asMap(converterFor(t.Key(), within...), converterFor(t.Elem(), within...))
	default:
		panic(fmt.Sprintf("lua: cannot convert %v; declare it with NewClass or NewStruct first", t))
	}
	return c
}

// direct handles a type that is a Lua value already.
func direct[T any](c *converter, name string, wrap func(T) Value, unwrap func(Value) (T, bool)) {
	c.name, c.refers = name, true
	c.toLua = func(_ *State, from reflect.Value) Value {
		value, _ := reflect.TypeAssert[T](from)
		return wrap(value)
	}
	c.fromLua = func(_ *State, v Value, to reflect.Value) error {
		value, ok := unwrap(v)
		if !ok {
			return c.mismatch(v)
		}
		to.Set(reflect.ValueOf(value))
		return nil
	}
}

func (c *converter) asBool() {
	c.name = "boolean"
	c.toLua = func(_ *State, from reflect.Value) Value { return Bool(from.Bool()) }
	c.fromLua = func(_ *State, v Value, to reflect.Value) error {
		to.SetBool(v.Truthy())
		return nil
	}
}

func (c *converter) asInteger() {
	c.name = "number"
	c.toLua = func(L *State, from reflect.Value) Value {
		if from.CanInt() {
			return Int(from.Int())
		}
		if from.Uint() > math.MaxInt64 {
			L.Errorf("%d does not fit a Lua integer", from.Uint())
		}
		return Int(int64(from.Uint()))
	}
	c.fromLua = func(_ *State, v Value, to reflect.Value) error {
		if _, ok := v.ToNumeric(); !ok {
			return c.mismatch(v)
		}
		switch i, ok := v.ToInt(); {
		case !ok:
			return errors.New("number has no integer representation")
		case to.CanInt() && !to.OverflowInt(i):
			to.SetInt(i)
		case to.CanUint() && i >= 0 && !to.OverflowUint(uint64(i)):
			to.SetUint(uint64(i))
		default:
			return fmt.Errorf("%d is out of range for %v", i, to.Kind())
		}
		return nil
	}
}

func (c *converter) asFloat() {
	c.name = "number"
	c.toLua = func(_ *State, from reflect.Value) Value { return Float(from.Float()) }
	c.fromLua = func(_ *State, v Value, to reflect.Value) error {
		f, ok := v.ToNumber()
		if !ok {
			return c.mismatch(v)
		}
		if to.OverflowFloat(f) {
			return fmt.Errorf("%s is out of range for %v", v, to.Kind())
		}
		to.SetFloat(f)
		return nil
	}
}

func (c *converter) asString() {
	c.name, c.refers = "string", true
	c.toLua = func(L *State, from reflect.Value) Value {
		return L.NewString(from.Convert(reflect.TypeFor[string]()).String())
	}
	c.fromLua = func(L *State, v Value, to reflect.Value) error {
		s, ok := v.ToString()
		if !ok {
			return c.mismatch(v)
		}
		if to.Kind() == reflect.Slice {
			L.reserveConverted(len(s))
		}
		to.Set(reflect.ValueOf(s).Convert(c.goType))
		return nil
	}
}

var packCount, eventPairs = Intern("n"), Intern("__pairs")

// plainTable refuses a proxy, whose entries are not the ones that a script sees.
func (c *converter) plainTable(v Value) (*Table, error) {
	t, ok := v.AsTable()
	switch {
	case !ok:
		return nil, c.mismatch(v)
	case !t.meta.field(eventLen).IsNil() || !t.meta.field(eventPairs).IsNil():
		return nil, errors.New("plain table expected, got one with __len or __pairs")
	}
	return t, nil
}

func (c *converter) asSequence(item *converter) {
	c.name, c.classes = "table", item.classes
	c.toLua = func(L *State, from reflect.Value) Value {
		t := L.NewTable(from.Len(), 0)
		for i := range from.Len() {
			t.SetInt(L, int64(i+1), item.toLua(L, from.Index(i)))
		}
		return t.Value()
	}
	c.fromLua = func(L *State, v Value, to reflect.Value) error {
		t, err := c.plainTable(v)
		if err != nil {
			return err
		}
		length := int(min(t.Len(), maxAllocation))
		for key, value := range t.All() {
			i, ok := key.AsInt()
			packed := RawEqual(key, packCount) && RawEqual(value, Int(int64(length)))
			if (!ok || i < 1 || i > int64(length)) && !packed {
				return fmt.Errorf("list expected, got a table of %d items with the key '%.40s'", length, key)
			}
		}
		L.reserveConverted(length * int(item.goType.Size()))
		items := reflect.MakeSlice(c.goType, length, length)
		for i := range length {
			if err := item.fromLua(L, t.GetInt(int64(i+1)), items.Index(i)); err != nil {
				return fmt.Errorf("item %d: %w", i+1, err)
			}
		}
		to.Set(items)
		return nil
	}
}

func (c *converter) asMap(key, item *converter) {
	c.name, c.classes = "table", slices.Concat(key.classes, item.classes)
	c.toLua = func(L *State, from reflect.Value) Value {
		t, entries := L.NewTable(0, from.Len()), make([]node, 0, from.Len())
		for k, v := range from.Seq2() {
			entries = append(entries, node{key.toLua(L, k), item.toLua(L, v)})
		}
		// Go's random order would show in that of pairs.
		slices.SortFunc(entries, func(a, b node) int { return cmp.Compare(hashOf(a.key), hashOf(b.key)) })
		for _, entry := range entries {
			t.Set(L, entry.key, entry.value)
		}
		return t.Value()
	}
	c.fromLua = func(L *State, v Value, to reflect.Value) error {
		t, err := c.plainTable(v)
		if err != nil {
			return err
		}
		entries := reflect.MakeMap(c.goType)
		for k, v := range t.All() {
			L.reserveConverted(2 * int(key.goType.Size()+item.goType.Size())) // a Go map may be half empty
			goKey, goItem := reflect.New(key.goType).Elem(), reflect.New(item.goType).Elem()
			if err := errors.Join(key.fromLua(L, k, goKey), item.fromLua(L, v, goItem)); err != nil {
				return fmt.Errorf("entry %s: %w", k, err)
			}
			if entries.MapIndex(goKey).IsValid() {
				return fmt.Errorf("entry %s: another key converts to the same %v", k, key.goType.Kind())
			}
			entries.SetMapIndex(goKey, goItem)
		}
		to.Set(entries)
		return nil
	}
}
