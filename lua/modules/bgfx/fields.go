package bgfx

import (
	"errors"
	"fmt"
	"slices"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/spelling"
)

// options reads the named fields of a table that is, or is inside, argument n.
type options struct {
	table *lua.Table // nil has no fields
	args  lua.Args
	n     int
	// place says where in the argument the table is, such as "element 2: ".
	place string
}

func (o options) get(name string) lua.Value {
	if o.table == nil {
		return lua.Nil
	}
	return o.table.GetString(name)
}

func (o options) check(name string, err error) {
	if refusal, ok := errors.AsType[*gfx.Error](err); ok {
		err = refusal.Detail
	}
	if err != nil {
		o.args.Errorf(o.n, "%sfield '%s': %w", o.place, name, err)
	}
}

func (o options) integer(name string, low, high, absent int) int {
	v := o.get(name)
	if v.IsNil() {
		return absent
	}
	i, err := toInteger(v, low, high)
	o.check(name, err)
	return i
}

func (o options) text(name, absent string) string {
	v := o.get(name)
	text, ok := v.AsString()
	if v.IsNil() {
		return absent
	} else if !ok {
		o.check(name, mismatch("string", v))
	}
	return text
}

// parsedField reads a string field with one of gfx's parsers.
func parsedField[T any](o options, name string, parse func(string) (T, error), absent string) T {
	value, err := parse(o.text(name, absent))
	o.check(name, err)
	return value
}

// refuseUnknown refuses a field that is none of the names, since it would have no effect.
func (o options) refuseUnknown(names []string) {
	if o.table == nil {
		return
	}
	for key := range o.table.All() {
		if name, _ := key.AsString(); !slices.Contains(names, name) {
			blame(o.args, o.n, fmt.Errorf("%s%w", o.place, spelling.Unknown("field", key.String(), names)))
		}
	}
}

// record fills the named fields of a table that is a result.
type record struct {
	L *lua.State
	*lua.Table
}

func newRecord(L *lua.State) record { return record{L, L.NewTable(0, 0)} }

func (r record) put(name string, value lua.Value) { r.SetString(r.L, name, value) }

func (r record) putInt(name string, i int) { r.put(name, integer(i)) }

// nested adds a new table as a field.
func (r record) nested(name string) record {
	inner := newRecord(r.L)
	r.put(name, inner.Value())
	return inner
}

func listOf(L *lua.State, values ...lua.Value) lua.Value {
	list := L.NewTable(len(values), 0)
	for i, value := range values {
		list.SetInt(L, int64(i+1), value)
	}
	return list.Value()
}
