package lua

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// converter carries values of one Go type to Lua and back. depth counts the tables around a value.
type converter struct {
	goType  reflect.Type
	name    string // what Lua must supply
	toLua   func(L *State, from reflect.Value, depth int) Value
	fromLua func(L *State, v Value, to reflect.Value, depth int) error
	scalar  scalarForm
	// parts are the converters of its items, keys, fields or parameters.
	parts []*converter
	// annotate, if set, is [converter.annotation] for a type that name does not describe.
	annotate func(of func(*converter) string, result bool) string
	// members, if set, lets a script change a value in place; see [part].
	members *members

	// refers says that the type may hold host objects, Lua values or strings, which a
	// struct must show to the tracer.
	refers bool
	// class is set if toLua hands Lua a pointer of that class.
	class    *class
	returned atomic.Bool
	// checkAlive, if set, reports a destroyed object in a value from toLua.
	checkAlive func(v Value) error
	// gather is set for what a script can change, and stores what a value from toLua now holds.
	gather func(L *State, v Value, to reflect.Value) error
	// rival names another class or struct that was declared over the same Go type.
	rival string
}

// maxDepth bounds the tables inside each other that are converted, and so ends a cycle.
const maxDepth = 200

var errTooDeep = fmt.Errorf("it contains itself, or is nested more than %d deep", maxDepth)

// ValueOf converts a Go value for Lua.
//
// Booleans, numbers, strings and []byte become what they are. A time.Duration is seconds, and a
// time.Time seconds since 1970. Structs, arrays, maps and slices are copied to tables, except
// that a slice of numbers becomes a view. A pointer gives what it points at, or the userdata of
// a [Class]; an interface what it holds; a func is bound as by [Bind]. See also [Declare].
func (L *State) ValueOf(from any) (v Value, err error) {
	if from == nil {
		return Nil, nil
	}
	err = L.converting(func() error {
		v = converterFor(reflect.TypeOf(from)).noteReturned().toLua(L, reflect.ValueOf(from), 0)
		return nil
	})
	return v, err
}

// Decode stores v in what target points at, and undoes [State.ValueOf]. It refuses what it would
// lose, with an error that gives the path, as "enemies[3].speed". The fields that a table leaves
// out keep their values.
//
// A field's key is its `lua:"name"` tag, or else its name, also in lower or snake case. After the
// name, a tag may say ",required" or ",omitempty"; "-" hides the field. An any gets a bool, int64,
// float64, string, []any, map[string]any, map[any]any, the Go object behind a userdata, or else
// the Value. A func calls the Lua function, which it keeps alive.
func (L *State) Decode(v Value, target any) error {
	to := reflect.ValueOf(target)
	if to.Kind() != reflect.Pointer || to.IsNil() {
		return fmt.Errorf("lua: Decode needs a pointer to store through, got %T", target)
	}
	return L.converting(func() error {
		L.g.converted = 0
		return converterFor(to.Type().Elem()).fromLua(L, v, to.Elem(), 0)
	})
}

// converting returns what a conversion raises. That runs no Lua code, so it leaves no frames
// behind; and unlike Protect, it gives the tracer no turn while only Go holds the values.
func (L *State) converting(convert func() error) (err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case unconvertible:
			err = failure
		case *raised:
			if failure.abort {
				panic(failure)
			}
			err = failure.export()
		default:
			panic(failure)
		}
	}()
	return convert()
}

// Declare gives a Go type a conversion of the host's own, in every state. name is its type in
// errors and annotations. Both functions may raise errors, but must not run Lua code.
// Call it in init, before the type is bound.
func Declare[T any](name string, toLua func(L *State, from T) Value, fromLua func(L *State, v Value) (T, error)) {
	c := &converter{goType: reflect.TypeFor[T](), name: name, refers: true}
	c.toLua = func(L *State, from reflect.Value, _ int) Value {
		value, _ := reflect.TypeAssert[T](from)
		return toLua(L, value)
	}
	c.fromLua = func(L *State, v Value, to reflect.Value, _ int) error {
		return L.converting(func() error { // so that what it raises gets the path too
			value, err := fromLua(L, v)
			if err == nil {
				*addressOf[T](to) = value
			}
			return err
		})
	}
	c.declare()
}

// Mismatch returns the error for a value that is not what was expected, or was destroyed.
func Mismatch(expected string, got Value) error {
	if err := checkAlive(got); err != nil {
		return err
	}
	return fmt.Errorf("%s expected, got %s", expected, got.TypeName())
}

func (c *converter) mismatch(v Value) error { return Mismatch(c.name, v) }

func checkAlive(v Value) error {
	if epitaph, destroyed := v.Destroyed(); destroyed {
		return errors.New(epitaph)
	}
	return nil
}

// pathError is an error inside a table.
type pathError struct {
	keys []Value // innermost first
	err  error
}

// inside adds a key to the front of an error's path.
func inside(key Value, err error) error {
	path, ok := err.(*pathError) //nolint:errorlint // a wrapped one is another conversion's
	if !ok {
		path = &pathError{err: err}
	}
	path.keys = append(path.keys, key)
	return path
}

func (e *pathError) Unwrap() error { return e.err }

func (e *pathError) Error() string {
	const mostKeys = 12
	var path strings.Builder
	for i, key := range slices.Backward(e.keys) {
		switch name, isString := key.AsString(); {
		case i < len(e.keys)-mostKeys:
			return path.String() + "...: " + e.err.Error()
		case !isString:
			fmt.Fprintf(&path, "[%s]", key)
		case !isName(name):
			fmt.Fprintf(&path, "[%.40q]", name)
		case path.Len() > 0:
			path.WriteString("." + name)
		default:
			path.WriteString(name)
		}
	}
	return path.String() + ": " + e.err.Error()
}

func isName(s string) bool {
	const letters = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return s != "" && len(s) <= 40 && strings.Contains(letters, s[:1]) && strings.Trim(s, letters+"0123456789") == ""
}

// reserveConverted counts Go data that is about to be made from Lua's. It must
// fit together with the rest, since one table may stand for any number of copies.
func (L *State) reserveConverted(bytes int) {
	g := L.g
	if g.nesting > 0 {
		L.CheckInterrupt()
	}
	if g.converted += bytes; g.converted > -g.debt && !g.admits(g.converted) {
		g.starve()
	}
}

// converters holds the complete ones, by Go type, and declared those of them that
// NewClass, NewStruct or Declare made.
var converters, declared sync.Map

// building is held while converters are made or declared.
var building sync.Mutex

// builder makes the converters of a type and its parts, which may lead back to it.
type builder struct {
	made map[reflect.Type]*converter
	// last holds what has to wait until all of them are complete.
	last []func()
}

// unconvertible is the panic for a type that has no conversion.
type unconvertible string

func (u unconvertible) Error() string { return string(u) }

func refuseType(format string, args ...any) {
	panic(unconvertible("lua: " + fmt.Sprintf(format, args...)))
}

func build(use func(*builder)) {
	building.Lock()
	defer building.Unlock()
	types := builder{made: map[reflect.Type]*converter{}}
	use(&types)
	for _, finish := range types.last {
		finish()
	}
	for t, c := range types.made {
		converters.Store(t, c)
	}
}

// converterFor panics if there is none.
func converterFor(t reflect.Type) (c *converter) {
	if c = knownConverter(t); c == nil {
		build(func(types *builder) { c = types.converter(t) })
	}
	return c
}

func knownConverter(t reflect.Type) *converter {
	known, ok := converters.Load(t)
	if !ok {
		return nil
	}
	c := known.(*converter)
	if c.rival != "" {
		refuseType("cannot tell whether %v is a %s or a %s; give each a Go type of its own", t, c.rival, c.name)
	}
	return c
}

// declare replaces an earlier declaration of the same name.
func (c *converter) declare() {
	building.Lock()
	defer building.Unlock()
	if known, ok := declared.Load(c.goType); ok {
		earlier := known.(*converter)
		if c.rival = earlier.rival; earlier.name != c.name {
			c.rival = earlier.name
		}
	} else if known, ok := converters.Load(c.goType); ok && known.(*converter).members != nil {
		// The earlier functions would go on handing out copies, whose changes are lost.
		refuseType("%v was bound as plain data before it was declared as %s; declare it first", c.goType, c.name)
	}
	declared.Store(c.goType, c)
	converters.Store(c.goType, c)
}

func (types *builder) converter(t reflect.Type) *converter {
	if c := knownConverter(t); c != nil {
		return c
	}
	if c := types.made[t]; c != nil {
		return c
	}
	c := &converter{goType: t}
	types.made[t] = c
	if c.asSpecial() || c.asScalar() {
		return c
	}
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		c.asList(types.converter(t.Elem()))
	case reflect.Map:
		c.asMap(types.converter(t.Key()), types.converter(t.Elem()))
	case reflect.Struct:
		c.asRecord(types.record(t))
	case reflect.Pointer:
		c.asPointer(types.converter(t.Elem()))
		types.last = append(types.last, func() { c.name, c.members = c.parts[0].name, c.parts[0].members })
	case reflect.Interface:
		c.asInterface()
	case reflect.Func:
		types.function(c)
	default:
		refuseType("cannot convert %v; declare it with NewClass or NewStruct first", t)
	}
	return c
}

// noteReturned tells the classes in a type that their pointers will go from Go to Lua.
func (c *converter) noteReturned() *converter {
	if !c.returned.Load() && !c.returned.Swap(true) {
		if c.class != nil {
			c.class.returned.Store(true)
		}
		for _, part := range c.parts {
			part.noteReturned()
		}
	}
	return c
}

// annotation returns the type for the Lua language server, of an argument or of a result.
func (c *converter) annotation(result bool) string {
	var within []*converter
	var of func(*converter) string
	of = func(c *converter) string {
		switch {
		case c.annotate == nil:
			return c.name
		case slices.Contains(within, c):
			return "any"
		}
		within = append(within, c)
		defer func() { within = within[:len(within)-1] }()
		return c.annotate(of, result)
	}
	return of(c)
}

func named(annotation string) func(func(*converter) string, bool) string {
	return func(func(*converter) string, bool) string { return annotation }
}

// grouped makes an annotation safe to put "[]" or "?" after.
func grouped(annotation string) string {
	if isName(annotation) || strings.HasPrefix(annotation, "{") && strings.HasSuffix(annotation, "}") {
		return annotation
	}
	return "(" + annotation + ")"
}
