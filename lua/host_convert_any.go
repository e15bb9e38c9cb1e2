package lua

import (
	"fmt"
	"reflect"
)

func (c *converter) asInterface() {
	c.name, c.refers, c.annotate = c.goType.String(), true, named("any")
	c.toLua = func(L *State, from reflect.Value, depth int) Value {
		if from.IsNil() {
			return Nil
		}
		if c.goType == errorType {
			err, _ := reflect.TypeAssert[error](from)
			return L.g.causes.remember(L.NewString(err.Error()), err)
		}
		return converterFor(from.Elem().Type()).noteReturned().toLua(L, from.Elem(), depth)
	}
	c.fromLua = func(L *State, v Value, to reflect.Value, depth int) error {
		held, err := L.natural(v, depth)
		switch {
		case err != nil:
			return err
		case c.goType.NumMethod() == 0:
			*addressOf[any](to) = held
		case held == nil:
			to.SetZero()
		case reflect.TypeOf(held).Implements(c.goType) && reflect.TypeOf(held) != reflect.TypeFor[Value]():
			to.Set(reflect.ValueOf(held))
		default:
			return c.mismatch(v)
		}
		return nil
	}
}

// natural returns the Go value that an any gets.
func (L *State) natural(v Value, depth int) (any, error) {
	switch {
	case v.IsNil():
		return nil, nil
	case v.IsInt():
		return int64(v.n), nil
	case v.IsFloat():
		return v.float(), nil
	case v.IsString():
		return v.text(), nil
	case v.Type() == TypeBoolean:
		return v.Truthy(), nil
	}
	t := naturalType(v)
	if t == nil {
		return v, checkAlive(v)
	}
	if t == reflect.TypeFor[map[string]any]() && v.is(kindTable) && v.table().meta == nil && depth < maxDepth {
		return L.naturalRecord(v.table(), depth+1)
	}
	L.reserveConverted(int(t.Size()) + userdataSize)
	held := reflect.New(t).Elem()
	err := converterFor(t).fromLua(L, v, held, depth)
	return held.Interface(), err
}

// naturalRecord is a short cut for the commonest table.
func (L *State) naturalRecord(t *Table, depth int) (_ any, err error) {
	const mapSize, entrySize = 320, 64
	L.reserveConverted(mapSize)
	record := map[string]any{}
	for key, value, next := t.entryAt(0); next != 0; key, value, next = t.entryAt(next) {
		L.reserveConverted(entrySize)
		if record[key.text()], err = L.natural(value, depth); err != nil {
			return nil, inside(key, err)
		}
	}
	return record, nil
}

// naturalType returns nil for a value that has no other form in Go.
func naturalType(v Value) reflect.Type {
	if t, ok := v.AsTable(); ok {
		if length, stray := listLength(t); length > 0 && stray.IsNil() {
			return reflect.TypeFor[[]any]()
		}
		for key := range t.All() {
			if !key.IsString() {
				return reflect.TypeFor[map[any]any]()
			}
		}
		return reflect.TypeFor[map[string]any]()
	}
	if p, ok := partClass.Get(v); ok {
		return p.value.Type()
	}
	if view, ok := viewClass.Get(v); ok {
		return view.element.sliceType()
	}
	if !v.is(kindUserdata) {
		return nil
	}
	u := v.userdata()
	c := u.class.converter
	// Only then is the pointer one that Go knows, and that finds its way back.
	if c == nil || c.class != nil && !u.wrapped && !u.class.returned.Load() {
		return nil
	}
	if current, _ := converters.Load(c.goType); current != c || c.rival != "" {
		return nil
	}
	return c.goType
}

func registerClass[T any](c *Class[T]) {
	conv := &converter{goType: reflect.TypeFor[*T](), name: c.Name, scalar: scalarObject, refers: true, class: &c.class, checkAlive: checkAlive}
	conv.toLua = func(L *State, from reflect.Value, _ int) Value { return c.Wrap(L, (*T)(from.UnsafePointer())) }
	conv.fromLua = func(L *State, v Value, to reflect.Value, _ int) error {
		object, ok := c.Get(v)
		if !ok {
			return conv.fromPartAddress(v, to)
		}
		L.linkForReturn(v)
		*addressOf[*T](to) = object
		return nil
	}
	c.converter = conv
	conv.declare()
}

// fromPartAddress serves an object that is a field of another.
func (c *converter) fromPartAddress(v Value, to reflect.Value) error {
	p, ok := partClass.Get(v)
	if !ok || !p.value.CanAddr() || p.value.Type() != c.goType.Elem() {
		return c.mismatch(v)
	}
	if err := checkAlive(p.owner); err != nil {
		return fmt.Errorf("it is a part of another object: %w", err)
	}
	to.Set(p.value.Addr())
	return nil
}

// linkForReturn lets Go hand a userdata's pointer back to Lua, even if the userdata is older
// than the first function that returns its class.
func (L *State) linkForReturn(v Value) {
	if !v.is(kindUserdata) {
		return
	}
	if u := v.userdata(); !u.linked && u.class.returned.Load() && !u.condemned && !u.finalized {
		L.g.linkObject(u)
	}
}
