package lua

import (
	"errors"
	"fmt"
	"reflect"
)

// part is a struct, list or map inside a Go object, as scripts see it. A copy would lose their
// writes, so it stands for the value in place. It keeps the object alive, and ends with it.
type part struct {
	value reflect.Value
	*converter
	owner    Value
	readOnly bool
}

// members reaches into the values of one type.
type members struct {
	// get returns no converter for a member that is absent.
	get    func(L *State, whole reflect.Value, key Value) (_ reflect.Value, _ *converter, readOnly bool)
	set    func(L *State, whole reflect.Value, key, value Value) error
	keys   func(L *State, whole reflect.Value) []Value
	record *record // of a struct
}

var partClass *Class[part]

func init() {
	partClass = NewClass[part]("GoValue").Define(Spec[part]{
		Trace: func(p *part, keep func(Value)) { keep(p.owner) },
		Index: func(L *State, p *part, key Value) Value { return p.member(L, key) },
		NewIndex: func(L *State, p *part, key, value Value) {
			L.Check(checkAlive(p.owner))
			if p.readOnly {
				L.Errorf("cannot set '%.40s': it is in a read-only value or a copy; assign the whole", key)
			}
			if err := p.members.set(L, p.value, key, value); err != nil {
				L.Errorf("cannot set '%.40s' (%w)", key, err)
			}
		},
		Methods: []Method[part]{{Name: "__len", Fn: partLength}, {Name: "__pairs", Fn: partPairs}},
	})
	partClass.methods = fixedTable(nil) // "valid" may be a key
	partClass.locate = func(data *byte, key Value) (*recordField, *byte) {
		p := restore[part](data)
		if _, destroyed := p.owner.Destroyed(); !destroyed && !p.readOnly && p.members.record != nil {
			if n := p.members.record.byKey.findField(key); n != nil {
				return &p.members.record.fields[n.value.n], addressOf[byte](p.value)
			}
		}
		return nil, nil
	}
}

// inPlace is toLua for a value that lies in an object.
func (c *converter) inPlace(L *State, value reflect.Value, owner Value, readOnly bool) Value {
	if c.members == nil && c.goType.Kind() != reflect.Interface {
		return c.toLua(L, value, 0)
	}
	switch kind := value.Kind(); {
	case (kind == reflect.Pointer || kind == reflect.Interface) && value.IsNil() || c.goType == errorType:
		return c.toLua(L, value, 0)
	case kind == reflect.Interface:
		return converterFor(value.Elem().Type()).noteReturned().inPlace(L, value.Elem(), owner, readOnly)
	case kind == reflect.Pointer:
		return c.parts[0].inPlace(L, value.Elem(), owner, readOnly)
	case kind == reflect.Slice:
		if element, ok := elementOf(c.parts[0]); ok {
			return L.viewOfBytes(sliceBytes(value), element, !readOnly)
		}
	case kind != reflect.Map && !value.CanAddr():
		readOnly = true
	}
	p, obj := partClass.New(L)
	*p = part{value, c, owner, readOnly}
	return obj
}

// assign stores v in a part of an object. A refused value changes nothing.
func (c *converter) assign(L *State, v Value, to reflect.Value) error {
	if c.scalar != notScalar {
		return c.asMember(L, v, to, 0)
	}
	L.g.converted = 0
	fresh := reflect.New(c.goType).Elem()
	if v.IsNil() && c.goType.Kind() == reflect.Func {
		to.SetZero()
		return nil
	}
	err := c.asMember(L, v, fresh, 0)
	if err == nil {
		to.Set(fresh)
	}
	return err
}

// fromPart is fromLua for a value that is no table.
func (c *converter) fromPart(v Value, to reflect.Value) error {
	p, ok := partClass.Get(v)
	if !ok || p.value.Type() != c.goType {
		return c.mismatch(v)
	}
	to.Set(p.value)
	return checkAlive(p.owner)
}

func (p *part) member(L *State, key Value) Value {
	L.Check(checkAlive(p.owner))
	value, c, readOnly := p.members.get(L, p.value, key)
	if c == nil {
		return Nil
	}
	return c.inPlace(L, value, p.owner, p.readOnly || readOnly)
}

func partLength(L *State, p *part, _ Args) Value {
	L.Check(checkAlive(p.owner))
	if p.value.Kind() == reflect.Struct {
		return Int(0)
	}
	return Int(int64(p.value.Len()))
}

// partPairs visits the keys that there are now, as far as they still have values.
func partPairs(L *State, p *part, args Args) Value {
	L.Check(checkAlive(p.owner))
	if p.value.Kind() != reflect.Struct {
		L.CheckMemory(p.value.Len() * nodeSize)
	}
	keys := p.members.keys(L, p.value)
	return L.NewClosure(func(L *State, _ Args) Value {
		for len(keys) > 0 {
			key := keys[0]
			keys = keys[1:]
			if value := p.member(L, key); !value.IsNil() {
				return L.Return(key, value)
			}
		}
		return Nil
	}, append(keys[:len(keys):len(keys)], args[0])...)
}

var errReadOnly = errors.New("it is read-only")

func recordMembers(r *record) *members {
	return &members{
		record: r,
		get: func(L *State, whole reflect.Value, key Value) (reflect.Value, *converter, bool) {
			i, err := r.find(key)
			L.Check(err)
			return r.fields[i].of(whole), r.fields[i].converter, r.fields[i].readOnly
		},
		set: func(L *State, whole reflect.Value, key, value Value) error {
			i, err := r.find(key)
			switch {
			case err != nil:
				return err
			case r.fields[i].readOnly:
				return errReadOnly
			}
			return r.fields[i].assign(L, value, r.fields[i].of(whole))
		},
		keys: func(*State, reflect.Value) (keys []Value) {
			for _, field := range r.fields {
				keys = append(keys, field.key)
			}
			return keys
		},
	}
}

// listMembers keeps the length: a script that appended would take memory that no limit counts.
func listMembers(item *converter) *members {
	place := func(whole reflect.Value, key Value) (int, bool) {
		i, ok := key.AsExactInt()
		return int(i - 1), ok && i >= 1 && i <= int64(whole.Len())
	}
	return &members{
		get: func(_ *State, whole reflect.Value, key Value) (reflect.Value, *converter, bool) {
			if i, ok := place(whole, key); ok {
				return whole.Index(i), item, false
			}
			return reflect.Value{}, nil, false
		},
		set: func(L *State, whole reflect.Value, key, value Value) error {
			if i, ok := place(whole, key); ok {
				return item.assign(L, value, whole.Index(i))
			}
			return fmt.Errorf("it is outside a list of %d items; assign a whole list to change the length", whole.Len())
		},
		keys: func(_ *State, whole reflect.Value) (keys []Value) {
			for i := range whole.Len() {
				keys = append(keys, Int(int64(i+1)))
			}
			return keys
		},
	}
}

// maxMapEntries bounds what scripts add to a Go map, whose memory is the host's.
const maxMapEntries = 1 << 20

func mapMembers(key, item *converter) *members {
	goKey := func(L *State, v Value) (reflect.Value, error) {
		converted := reflect.New(key.goType).Elem()
		L.g.converted = 0
		return converted, key.keyFromLua(L, v, converted, 0)
	}
	return &members{
		get: func(L *State, whole reflect.Value, k Value) (reflect.Value, *converter, bool) {
			if converted, err := goKey(L, k); err == nil {
				if value := whole.MapIndex(converted); value.IsValid() {
					return value, item, false
				}
			}
			return reflect.Value{}, nil, false
		},
		set: func(L *State, whole reflect.Value, k, v Value) error {
			converted, err := goKey(L, k)
			var value reflect.Value // which deletes
			if err == nil && !v.IsNil() {
				value = reflect.New(item.goType).Elem()
				err = item.asMember(L, v, value, 0)
			}
			switch {
			case err != nil:
				return err
			case whole.IsNil() && !whole.CanSet():
				return errors.New("the map is nil")
			case whole.IsNil():
				whole.Set(reflect.MakeMap(whole.Type()))
			case whole.Len() >= maxMapEntries && value.IsValid() && !whole.MapIndex(converted).IsValid():
				return fmt.Errorf("a script cannot grow a Go map past %d entries", maxMapEntries)
			}
			whole.SetMapIndex(converted, value)
			return nil
		},
		keys: func(L *State, whole reflect.Value) (keys []Value) {
			var entries []node
			for k := range whole.Seq() {
				entries = append(entries, node{key: key.toLua(L, k, 0)})
			}
			sortByKey(entries)
			for _, entry := range entries {
				keys = append(keys, entry.key)
			}
			return keys
		},
	}
}
