package lua

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Struct is a class whose userdata each hold their own copy of a Go struct. Scripts
// read and assign its exported fields by name, or by a `lua:"name"` tag; a tag of
// "-" hides one. Host objects and Lua values in the copy stay alive with it.
//
// A field that is itself a struct is read as a copy, as in Go.
type Struct[T any] struct {
	class  *Class[structCopy[T]]
	fields []structField
}

type structCopy[T any] struct {
	data T
	// kept has each field that holds references, as a Lua value.
	kept []Value
}

type structField struct {
	name  string
	index int
	*converter
}

// NewStruct declares T, whose fields may be of the types that [Bind] converts,
// except maps and slices, which a copy would share.
func NewStruct[T any](name string) *Struct[T] {
	s := &Struct[T]{class: NewClass[structCopy[T]](name)}
	var docs []Param
	for field := range reflect.TypeFor[T]().Fields() {
		name, tagged := field.Tag.Lookup("lua")
		if !tagged {
			name = field.Name
		}
		if !field.IsExported() || name == "-" {
			continue
		}
		if kind := field.Type.Kind(); kind == reflect.Map || kind == reflect.Slice {
			panic(fmt.Sprintf("lua: field %s is a %v, which copies of the struct would share", field.Name, kind))
		}
		conv := converterFor(field.Type)
		s.fields = append(s.fields, structField{name, field.Index[0], conv})
		docs = append(docs, Param{Name: name, Type: conv.name})
	}
	s.class.Define(Spec[structCopy[T]]{
		Fields: docs, Index: s.index, NewIndex: s.newIndex,
		Trace: func(self *structCopy[T], keep func(Value)) {
			for _, v := range self.kept {
				keep(v)
			}
		},
	})
	s.register()
	return s
}

// New returns a userdata with a copy of data.
func (s *Struct[T]) New(L *State, data T) Value {
	self, obj := s.class.New(L)
	self.data = data
	for i := range s.fields {
		s.keepField(L, self, i)
	}
	return obj
}

// Get returns a copy of what v holds, if it is of this struct.
func (s *Struct[T]) Get(v Value) (data T, ok bool) {
	self, ok := s.class.Get(v)
	if ok {
		data = self.data
	}
	return data, ok
}

// Check returns a copy of what argument n holds.
func (s *Struct[T]) Check(args Args, n int) T { return s.class.Check(args, n).data }

// Docs returns the struct's documentation, for [Module.Classes].
func (s *Struct[T]) Docs() *ClassDoc { return s.class.Docs() }

func (s *Struct[T]) fieldOf(self *structCopy[T], i int) reflect.Value {
	return reflect.ValueOf(&self.data).Elem().Field(s.fields[i].index)
}

func (s *Struct[T]) keepField(L *State, self *structCopy[T], i int) {
	if s.fields[i].refers {
		self.kept = extend(self.kept, len(s.fields))
		self.kept[i] = s.fields[i].toLua(L, s.fieldOf(self, i))
	}
}

func (s *Struct[T]) find(L *State, key Value) int {
	name, _ := key.AsString()
	i := slices.IndexFunc(s.fields, func(field structField) bool { return field.name == name })
	if i < 0 {
		var names []string
		for _, field := range s.fields {
			names = append(names, field.name)
		}
		L.Errorf("%s has no field '%s'; it has %s", s.class.Name, key, strings.Join(names, ", "))
	}
	return i
}

func (s *Struct[T]) index(L *State, self *structCopy[T], key Value) Value {
	i := s.find(L, key)
	if s.fields[i].goType.Kind() == reflect.Pointer {
		// The very userdata that was kept, so that a destroyed object stays destroyed.
		return self.kept[i]
	}
	return s.fields[i].toLua(L, s.fieldOf(self, i))
}

func (s *Struct[T]) newIndex(L *State, self *structCopy[T], key, value Value) {
	i := s.find(L, key)
	if field := s.fieldOf(self, i); value.IsNil() && field.Kind() == reflect.Pointer {
		field.SetZero()
	} else if err := s.fields[i].fromLua(L, value, field); err != nil {
		L.Errorf("bad value for %s.%s (%w)", s.class.Name, key, err)
	}
	s.keepField(L, self, i)
}

func (s *Struct[T]) register() {
	conv := &converter{goType: reflect.TypeFor[T](), name: s.class.Name}
	conv.toLua = func(L *State, from reflect.Value) Value {
		data, _ := reflect.TypeAssert[T](from)
		return s.New(L, data)
	}
	conv.fromLua = func(_ *State, v Value, to reflect.Value) error {
		data, ok := s.Get(v)
		if !ok {
			return conv.mismatch(v)
		}
		to.Set(reflect.ValueOf(data))
		return nil
	}
	conv.refers = slices.ContainsFunc(s.fields, func(field structField) bool { return field.refers })
	declared.Store(conv.goType, conv)
}
