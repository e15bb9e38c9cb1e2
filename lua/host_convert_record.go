package lua

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// record lists the fields of a struct that scripts see, those of embedded structs included.
type record struct {
	fields []recordField
	// byKey gives a field's place in fields, under each of its spellings.
	byKey Table
}

type recordField struct {
	key                           Value
	index                         []int
	required, omitEmpty, readOnly bool
	*converter
	// bits reaches a number or a boolean at its offset, sparing reflect.
	bits   scalar
	offset uintptr
}

// fieldTag returns the name that scripts know a field by, or "" if it is hidden.
func fieldTag(field reflect.StructField) (name string, tagged bool, options []string) {
	tag := field.Tag.Get("lua")
	if !field.IsExported() || tag == "-" {
		return "", false, nil
	}
	options = strings.Split(tag, ",")
	return cmp.Or(options[0], field.Name), options[0] != "", options[1:]
}

// snakeCase turns MaxHP into max_hp, and HTTPPort into http_port.
func snakeCase(name string) string {
	letters, snake := []rune(name), ""
	for i, letter := range letters {
		if i > 0 && unicode.IsUpper(letter) && (!unicode.IsUpper(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
			snake += "_"
		}
		snake += string(unicode.ToLower(letter))
	}
	return snake
}

func (types *builder) record(t reflect.Type) *record {
	r := new(record)
	var keys, spellings []node
	var whole [][]int // embedded fields that stay in one piece, or hidden
	for _, field := range reflect.VisibleFields(t) {
		if slices.ContainsFunc(whole, func(outer []int) bool {
			return len(outer) < len(field.Index) && slices.Equal(outer, field.Index[:len(outer)])
		}) {
			continue
		}
		name, tagged, options := fieldTag(field)
		if field.Anonymous && field.Type.Kind() == reflect.Struct && field.Tag.Get("lua") == "" && !isOpaque(field.Type) {
			continue
		}
		if whole = append(whole, field.Index); name == "" || field.Anonymous && isOpaque(field.Type) && !tagged {
			continue
		}
		keys = append(keys, node{Intern(name), Int(int64(len(r.fields)))})
		if !tagged {
			for _, other := range []string{snakeCase(name), strings.ToLower(name)} {
				spellings = append(spellings, node{Intern(other), Int(int64(len(r.fields)))})
			}
		}
		f := recordField{key: Intern(name), index: field.Index, converter: types.converter(field.Type)}
		f.required, f.omitEmpty = slices.Contains(options, "required"), slices.Contains(options, "omitempty")
		f.readOnly, f.bits = slices.Contains(options, "readonly"), f.scalarAt(0)
		for depth := range field.Index {
			f.offset += t.FieldByIndex(field.Index[:depth+1]).Offset
		}
		r.fields = append(r.fields, f)
	}
	r.byKey = fixedTable(slices.Concat(keys, spellings))
	return r
}

// fixedTable returns a table that belongs to no state. The first entry of a key wins.
func fixedTable(entries []node) (t Table) {
	t.useNodes(make([]node, nodesFor(max(1, 2*len(entries)))))
	for _, entry := range entries {
		if t.Get(entry.key).IsNil() {
			t.place(entry.key, entry.value)
		}
	}
	return t
}

// isOpaque reports whether t is a struct, such as a mutex, that shows none of its fields.
func isOpaque(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() > 0 &&
		!slices.ContainsFunc(reflect.VisibleFields(t), reflect.StructField.IsExported)
}

func (r *record) find(key Value) (int, error) {
	if i, ok := r.byKey.Get(key).AsInt(); ok {
		return int(i), nil
	}
	names := make([]string, len(r.fields))
	for i, field := range r.fields {
		names[i] = field.key.text()
	}
	return 0, fmt.Errorf("unknown field '%.40s'; expected %s", key, strings.Join(names, ", "))
}

func (f *recordField) of(whole reflect.Value) reflect.Value {
	if len(f.index) == 1 {
		return whole.Field(f.index[0])
	}
	return whole.FieldByIndex(f.index)
}

func (f *recordField) store(L *State, v Value, whole reflect.Value, depth int) error {
	if f.bits.isBits() && f.bits.storeAt(addressOf[byte](whole), f.offset, v) {
		return nil
	}
	return f.asMember(L, v, f.of(whole), depth)
}

// asMember is fromLua for a field, where a string such as "no" must not pass for true.
func (c *converter) asMember(L *State, v Value, to reflect.Value, depth int) error {
	switch {
	case c.scalar == scalarBool && v.Type() != TypeBoolean:
		return c.mismatch(v)
	case c.class != nil && v.IsNil():
		to.SetZero()
		return nil
	}
	return c.fromLua(L, v, to, depth)
}

// asRecord serves a struct that Lua gets as a table.
func (c *converter) asRecord(r *record) {
	if isOpaque(c.goType) {
		refuseType("cannot convert %v; declare it with NewClass or NewStruct first", c.goType)
	}
	c.name, c.refers, c.gather, c.members = "table", true, c.decodeChanged, recordMembers(r)
	for _, field := range r.fields {
		c.parts = append(c.parts, field.converter)
	}
	c.annotate = r.annotate
	c.toLua = func(L *State, from reflect.Value, depth int) Value {
		t, depth := L.NewTable(0, len(r.fields)), c.deeper(L, depth)
		for i := range r.fields {
			if field := &r.fields[i]; !field.omitEmpty || !field.of(from).IsZero() {
				t.Set(L, field.key, field.toLua(L, field.of(from), depth))
			}
		}
		return t.Value()
	}
	c.fromLua = func(L *State, v Value, to reflect.Value, depth int) error {
		t, err := c.plainTable(v, to, depth)
		if t == nil {
			return err
		}
		return r.decode(L, t, to, depth+1)
	}
}

// decode also takes the fields that a table inherits through __index, where other keys are no mistake.
func (r *record) decode(L *State, t *Table, to reflect.Value, depth int) error {
	var room [32]uint8
	foundAt := append(room[:0], make([]uint8, len(r.fields))...)
	for level := uint8(1); t != nil && level < maxDepth; level++ {
		for key, value, next := t.entryAt(0); next != 0; key, value, next = t.entryAt(next) {
			i, known := r.byKey.Get(key).AsInt()
			switch {
			case !known && level == 1:
				_, err := r.find(key)
				return err
			case known && foundAt[i] == level:
				return inside(key, errors.New("it is also given in another spelling"))
			case known && foundAt[i] == 0:
				foundAt[i] = level
				if err := r.fields[i].store(L, value, to, depth); err != nil {
					return inside(key, err)
				}
			}
		}
		if t.meta == nil {
			break
		}
		inherited := t.meta.field(eventIndex)
		if inherited.IsFunction() {
			return errors.New("plain table expected, got one with an __index function")
		}
		t, _ = inherited.AsTable()
	}
	for i := range r.fields {
		if r.fields[i].required && foundAt[i] == 0 {
			return inside(r.fields[i].key, errors.New("it is required"))
		}
	}
	return nil
}

func (r *record) annotate(of func(*converter) string, result bool) string {
	fields := make([]string, len(r.fields))
	for i, field := range r.fields {
		name, annotation := field.key.text(), of(field.converter)
		if !isName(name) {
			name = fmt.Sprintf("[%q]", name)
		}
		if result && field.omitEmpty || !result && !field.required {
			name, annotation = name+"?", strings.TrimSuffix(annotation, "?")
		}
		if strings.HasPrefix(annotation, "fun(") { // its results would take in the next field
			annotation = grouped(annotation)
		}
		fields[i] = name + ": " + annotation
	}
	return "{ " + strings.Join(fields, ", ") + " }"
}
