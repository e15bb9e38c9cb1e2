package lua

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Struct is a class whose userdata each hold their own copy of a Go struct. Scripts
// read and assign its exported fields by name, or by a `lua:"name"` tag; a tag of
// "-" hides one. Host objects and Lua values in the copy, hidden or not, stay alive
// with it. While it holds a destroyed object, it cannot be passed to Go.
//
// A field that is itself a struct is read as a part of the whole, as a nested table is, so
// b.Pos.X = 5 changes b. Assigning to the field copies, and leaves what was read from it
// earlier as it was. s:clone() makes a copy, unless a field has that name.
type Struct[T any] struct {
	class  *Class[structCopy[T]]
	fields []structField
}

type structCopy[T any] struct {
	data T
	// kept has each field that holds references, as a Lua value, and each nested struct that
	// has been read. That struct's userdata, and not data, has its current contents.
	kept  []Value
	state *State // set with kept
}

type structField struct {
	name   string
	index  int
	hidden bool
	*converter
}

// NewStruct declares T, whose fields may be of the types that [Bind] converts,
// except maps, slices and interfaces, which a copy would share.
func NewStruct[T any](name string) *Struct[T] {
	s := &Struct[T]{class: NewClass[structCopy[T]](name)}
	var docs []Param
	for field := range reflect.TypeFor[T]().Fields() {
		name, _, _ := fieldTag(field)
		if name == "" {
			if isReference(field.Type) {
				s.fields = append(s.fields, structField{field.Name, field.Index[0], true, converterFor(field.Type).noteReturned()})
			}
			continue
		}
		if kind := field.Type.Kind(); kind == reflect.Map || kind == reflect.Slice || kind == reflect.Interface {
			panic(fmt.Sprintf("lua: field %s is a %v, which copies of the struct would share", field.Name, kind))
		}
		conv := converterFor(field.Type).noteReturned()
		s.fields = append(s.fields, structField{name, field.Index[0], false, conv})
		docs = append(docs, Param{Name: name, Type: conv.annotation(true)})
	}
	var methods []Method[structCopy[T]]
	if !slices.ContainsFunc(docs, func(field Param) bool { return field.Name == "clone" }) {
		methods = append(methods, Method[structCopy[T]]{
			Name: "clone", Doc: "Returns a copy.", Results: []Param{{Type: name}},
			Fn: func(L *State, _ *structCopy[T], args Args) Value { return s.New(L, s.Check(args, 1)) },
		})
	}
	s.class.Define(Spec[structCopy[T]]{
		Methods: methods, Fields: docs, Index: s.index, NewIndex: s.newIndex,
		Trace: func(self *structCopy[T], keep func(Value)) {
			for _, v := range self.kept {
				keep(v)
			}
		},
	})
	s.register()
	return s
}

// isReference reports whether t is a Lua value, or is declared as a class or a struct.
func isReference(t reflect.Type) bool {
	_, known := declared.Load(t)
	return known || t == reflect.TypeFor[Value]() || t == reflect.TypeFor[*Table]()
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

// Get returns a copy of what v holds, if it is of this struct and holds nothing destroyed.
func (s *Struct[T]) Get(v Value) (data T, ok bool) {
	self, ok := s.class.Get(v)
	if !ok || s.checkAlive(v) != nil {
		return data, false
	}
	data, err := s.current(self)
	return data, err == nil
}

// Check returns a copy of what argument n holds.
func (s *Struct[T]) Check(args Args, n int) T {
	self := s.class.Check(args, n)
	data, err := s.current(self)
	if err := cmp.Or(s.checkAlive(args.Get(n)), err); err != nil {
		args.Errorf(n, "%w", err)
	}
	return data
}

// checkAlive reports the first destroyed object in v, if that is of this struct.
func (s *Struct[T]) checkAlive(v Value) error {
	self, ok := s.class.Get(v)
	if !ok {
		return nil
	}
	for i, kept := range self.kept {
		if field := s.fields[i]; field.checkAlive != nil {
			if err := field.checkAlive(kept); err != nil {
				return fmt.Errorf("field %s: %w", field.name, err)
			}
		}
	}
	return nil
}

// current returns the data, with what scripts have written to its nested structs.
func (s *Struct[T]) current(self *structCopy[T]) (T, error) {
	for i, kept := range self.kept {
		if gather := s.fields[i].gather; gather != nil && !kept.IsNil() {
			if err := gather(self.state, kept, s.fieldOf(self, i)); err != nil {
				return self.data, inside(String(s.fields[i].name), err)
			}
		}
	}
	return self.data, nil
}

// Docs returns the struct's documentation, for [Module.Classes].
func (s *Struct[T]) Docs() *ClassDoc { return s.class.Docs() }

func (s *Struct[T]) fieldOf(self *structCopy[T], i int) reflect.Value {
	field := reflect.ValueOf(&self.data).Elem().Field(s.fields[i].index)
	if s.fields[i].hidden { // reflect would refuse to read an unexported one
		return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
	}
	return field
}

func (s *Struct[T]) keepField(L *State, self *structCopy[T], i int) {
	if s.fields[i].refers {
		self.kept, self.state = extend(self.kept, len(s.fields)), L.Main()
		self.kept[i] = s.fields[i].toLua(L, s.fieldOf(self, i), 0)
	} else if self.kept != nil {
		self.kept[i] = Nil
	}
}

func (s *Struct[T]) find(L *State, key Value) int {
	name, _ := key.AsString()
	i := slices.IndexFunc(s.fields, func(field structField) bool { return field.name == name && !field.hidden })
	if i < 0 {
		var names []string
		for _, field := range s.fields {
			if !field.hidden {
				names = append(names, field.name)
			}
		}
		L.Errorf("%s has no field '%s'; it has %s", s.class.Name, key, strings.Join(names, ", "))
	}
	return i
}

func (s *Struct[T]) index(L *State, self *structCopy[T], key Value) Value {
	i := s.find(L, key)
	switch field := s.fields[i]; {
	case field.refers:
	case field.gather == nil:
		return field.toLua(L, s.fieldOf(self, i), 0)
	case self.kept == nil || self.kept[i].IsNil():
		self.kept, self.state = extend(self.kept, len(s.fields)), L.Main()
		self.kept[i] = field.toLua(L, s.fieldOf(self, i), 0)
	}
	return self.kept[i]
}

func (s *Struct[T]) newIndex(L *State, self *structCopy[T], key, value Value) {
	i := s.find(L, key)
	if field := s.fieldOf(self, i); value.IsNil() && field.Kind() == reflect.Pointer {
		field.SetZero()
	} else if err := s.fields[i].fromLua(L, value, field, 0); err != nil {
		L.Errorf("bad value for %s.%s (%w)", s.class.Name, key, err)
	}
	s.keepField(L, self, i)
}

func (s *Struct[T]) register() {
	conv := &converter{goType: reflect.TypeFor[T](), name: s.class.Name, checkAlive: s.checkAlive}
	conv.gather = func(_ *State, v Value, to reflect.Value) (err error) {
		if self, ok := s.class.Get(v); ok {
			*addressOf[T](to), err = s.current(self)
		}
		return err
	}
	conv.toLua = func(L *State, from reflect.Value, _ int) Value {
		data, _ := reflect.TypeAssert[T](from)
		return s.New(L, data)
	}
	conv.fromLua = func(L *State, v Value, to reflect.Value, _ int) error {
		if _, ok := s.class.Get(v); !ok {
			return conv.fromPart(v, to)
		}
		if err := s.checkAlive(v); err != nil {
			return err
		}
		return conv.gather(L, v, to)
	}
	build(func(types *builder) { conv.members = recordMembers(types.record(conv.goType)) })
	for _, field := range s.fields {
		conv.parts = append(conv.parts, field.converter)
	}
	s.class.converter = conv
	conv.refers = slices.ContainsFunc(s.fields, func(field structField) bool { return field.refers })
	conv.declare()
}
