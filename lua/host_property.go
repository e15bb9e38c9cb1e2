package lua

import (
	"fmt"
	"reflect"
	"strings"
)

// Property is what scripts see as a field of a class's objects.
type Property[T any] struct {
	Name string
	// Type and Doc are for the annotations, as in a [Param].
	Type, Doc string
	// Get is given the object as its userdata too.
	Get func(L *State, self *T, obj Value) Value
	// Set is nil if the property is read-only.
	Set func(L *State, self *T, value Value) error

	field *recordField // if it is from FieldsOf
}

// FieldsOf returns the exported fields of the struct T as properties, named as by [State.Decode].
// A tag that says ",readonly" keeps scripts from assigning the field or anything in it.
//
// The properties may be renamed or left out, but their Get and Set must stay.
//
// Scripts work on the object itself, at any depth: enemy.Pos.X = 5 and enemy.Items[2] = "key" change it.
func FieldsOf[T any]() (properties []Property[T]) {
	var r *record
	build(func(types *builder) { r = types.record(reflect.TypeFor[T]()) })
	for i := range r.fields {
		field := &r.fields[i]
		field.noteReturned()
		p := Property[T]{Name: field.key.text(), Type: field.annotation(true), field: field}
		p.Get = func(L *State, self *T, obj Value) Value {
			return field.inPlace(L, field.of(reflect.ValueOf(self).Elem()), obj, field.readOnly)
		}
		if !field.readOnly {
			p.Set = func(L *State, self *T, value Value) error {
				return field.assign(L, value, field.of(reflect.ValueOf(self).Elem()))
			}
		}
		properties = append(properties, p)
	}
	return properties
}

// BindProperty returns a property that calls Go functions, such as method expressions. set may be nil.
// What get returns is a copy, so a script cannot assign to its fields or items.
func BindProperty[T, V any](name string, get func(*T) V, set func(*T, V)) Property[T] {
	c := converterFor(reflect.TypeFor[V]()).noteReturned()
	p := Property[T]{Name: name, Type: c.annotation(true), Get: func(L *State, self *T, obj Value) Value {
		value := get(self)
		return c.inPlace(L, reflect.ValueOf(&value).Elem(), obj, true)
	}}
	if set != nil {
		p.Set = func(L *State, self *T, v Value) error {
			var value V
			L.g.converted = 0
			err := c.asMember(L, v, reflect.ValueOf(&value).Elem(), 0)
			if err == nil {
				set(self, value)
			}
			return err
		}
	}
	return p
}

// defineProperties puts the properties in front of the Spec's Index and NewIndex.
func (c *Class[T]) defineProperties(spec *Spec[T]) {
	properties, index, newIndex := spec.Properties, spec.Index, spec.NewIndex
	places, names := make([]node, len(properties)), make([]string, len(properties))
	docs := make([]Param, len(properties))
	for i, p := range properties {
		places[i], names[i], docs[i] = node{Intern(p.Name), Int(int64(i))}, p.Name, Param{p.Name, p.Type, p.Doc}
	}
	c.Fields = append(docs, c.Fields...)
	byName := fixedTable(places)
	c.locate = func(data *byte, key Value) (*recordField, *byte) {
		if n := byName.findField(key); n != nil && c.methods.findField(key) == nil {
			return properties[n.value.n].field, data
		}
		return nil, nil
	}
	unknown := func(key Value) error {
		return fmt.Errorf("%s has no field '%.40s'; it has %s", c.Name, key, strings.Join(names, ", "))
	}
	c.index = func(L *State, args Args) Value {
		self, key := c.Check(args, 1), args.Get(2)
		if i, ok := byName.Get(key).AsInt(); ok {
			return properties[i].Get(L, self, args[0])
		}
		if index == nil {
			L.Raise(unknown(key))
		}
		return index(L, self, key)
	}
	c.Methods = append(c.Methods, Func{Name: "__newindex", Fn: func(L *State, args Args) Value {
		self, key, value := c.Check(args, 1), args.Get(2), args.Get(3)
		switch i, ok := byName.Get(key).AsInt(); {
		case !ok && newIndex == nil:
			L.Raise(unknown(key))
		case !ok:
			newIndex(L, self, key, value)
		case properties[i].Set == nil:
			L.Errorf("%s.%s is read-only", c.Name, key)
		default:
			if err := properties[i].Set(L, self, value); err != nil {
				L.Errorf("bad value for %s.%s (%w)", c.Name, key, err)
			}
		}
		return L.Return()
	}})
}

// loadField and storeField spare a number or a boolean in a Go struct the call of the class's
// metamethod. key is a short string.
func (u *userdata) loadField(L *State, key Value) (Value, bool) {
	if u.class.locate != nil {
		if f, whole := u.class.locate(u.data, key); f != nil && f.bits.isBits() && (f.bits.form != scalarUint || f.bits.shift > 0) {
			return f.bits.loadAt(L, whole, f.offset), true
		}
	}
	return Nil, false
}

func (u *userdata) storeField(key, value Value) bool {
	if u.class.locate == nil {
		return false
	}
	if handler := u.meta.field(eventNewIndex); !handler.is(kindHost) || handler.host().class != u.class {
		return false
	}
	f, whole := u.class.locate(u.data, key)
	return f != nil && !f.readOnly && f.bits.isBits() && f.bits.storeAt(whole, f.offset, value)
}
