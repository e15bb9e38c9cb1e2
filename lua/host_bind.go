package lua

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"sync"
)

var (
	stateType   = reflect.TypeFor[*State]()
	contextType = reflect.TypeFor[context.Context]()
	errorType   = reflect.TypeFor[error]()
)

// Bind makes a host function of an ordinary Go function. Arguments are checked and
// converted as by [State.Decode], results as by [State.ValueOf], and a non-nil error as
// the last result is raised. A *State or a context.Context parameter takes no argument:
// it gets the calling thread, or [State.Context].
//
// A function of booleans, numbers and strings is called without allocating. Classes must be
// declared before they are bound. Bind panics on a type that it cannot convert, and on one
// that two classes share, since that is a mistake in the program.
func Bind(fn any) Function { return BindFunc("", fn, "").Fn }

// BindFunc is [Bind] for a row of a [Module], whose annotations it takes from the Go types.
// Go does not keep the names of parameters, so they are given here.
func BindFunc(name string, fn any, doc string, paramNames ...string) Func {
	callee := reflect.ValueOf(fn)
	b := bindingOf(callee.Type(), false)
	params, results := b.docs(paramNames)
	return Func{Name: name, Fn: b.function(callee), Doc: doc, Params: params, Results: results}
}

// BindMethod is [Bind] for a method of a class. fn takes the *T first, as a method
// expression such as (*Part).Move does.
func BindMethod[T any](name string, fn any) Method[T] {
	callee := reflect.ValueOf(fn)
	if signature := callee.Type(); signature.NumIn() == 0 || signature.In(0) != reflect.TypeFor[*T]() {
		panic(fmt.Sprintf("lua: method %s must take a %v first", name, reflect.TypeFor[*T]()))
	}
	// The class checks the object, whichever of those over T it is.
	b := bindingOf(callee.Type(), true)
	call := b.function(callee)
	params, results := b.docs(nil)
	return Method[T]{Name: name, Params: params, Results: results, Fn: func(L *State, _ *T, args Args) Value {
		L.linkForReturn(args[0])
		return call(L, args)
	}}
}

// MethodsOf binds the named methods of *T, or else all that it exports, under their Go names.
func MethodsOf[T any](names ...string) []Method[T] {
	t := reflect.TypeFor[*T]()
	if len(names) == 0 {
		for method := range t.Methods() {
			names = append(names, method.Name)
		}
	}
	methods := make([]Method[T], len(names))
	for i, name := range names {
		method, ok := t.MethodByName(name)
		if !ok {
			panic(fmt.Sprintf("lua: %v has no method %s", t, name))
		}
		methods[i] = BindMethod[T](name, method.Func.Interface())
	}
	return methods
}

// binding calls Go functions of one type with Lua's arguments.
type binding struct {
	goType  reflect.Type
	params  []parameter
	results []*converter // without a last error
	fails   bool
	zeros   []reflect.Value // one for each result
	scalars *scalarCall     // nil unless all are scalars
	layout  *registerLayout
	frames  sync.Pool // of *bindFrame
}

// source is where a parameter's value comes from.
type source uint8

const (
	fromArgument source = iota
	fromRest
	fromSelf
	fromState
	fromContext
)

type parameter struct {
	source     source
	argument   int // from 1
	*converter     // of an argument, or of each of the rest
}

// bindFrame holds the parameters and then the results of one call, as the fields of a struct.
type bindFrame struct {
	whole   reflect.Value
	in, out []reflect.Value
}

func bindingOf(t reflect.Type, method bool) (b *binding) {
	build(func(types *builder) { b = types.binding(t, method) })
	b.prepare()
	return b
}

func (types *builder) binding(t reflect.Type, method bool) *binding {
	b := &binding{goType: t, fails: t.NumOut() > 0 && t.Out(t.NumOut()-1) == errorType}
	argument := 1
	for i := range t.NumIn() {
		p := parameter{argument: argument}
		switch in := t.In(i); {
		case method && i == 0:
			p.source = fromSelf
		case in == stateType:
			p.source = fromState
		case in == contextType:
			p.source = fromContext
		case i == t.NumIn()-1 && t.IsVariadic():
			p.source, p.converter = fromRest, types.converter(in.Elem())
		default:
			p.converter = types.converter(in)
		}
		if p.source <= fromSelf {
			argument++
		}
		b.params = append(b.params, p)
	}
	for i := range t.NumOut() {
		b.zeros = append(b.zeros, reflect.Zero(t.Out(i)))
		if !b.fails || i < t.NumOut()-1 {
			b.results = append(b.results, types.converter(t.Out(i)))
		}
	}
	return b
}

// prepare must wait until the converters are complete, which those of a recursive type are late.
func (b *binding) prepare() {
	for _, result := range b.results {
		result.noteReturned()
	}
	var fields []reflect.StructField
	for _, list := range []func(func(reflect.Type) bool){b.goType.Ins(), b.goType.Outs()} {
		for t := range list {
			fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", len(fields)), Type: t})
		}
	}
	frameType := reflect.StructOf(fields)
	b.frames.New = func() any {
		whole, values := reflect.New(frameType).Elem(), make([]reflect.Value, len(fields))
		for i := range values {
			values[i] = whole.Field(i)
		}
		return &bindFrame{whole, values[:len(b.params)], values[len(b.params):]}
	}
	if b.layout = registerLayoutOf(frameType, len(b.params)); b.layout != nil {
		b.scalars = scalarCallOf(b)
	}
}

func (b *binding) function(callee reflect.Value) Function {
	code := closureOf(callee)
	general := func(L *State, args Args) Value { return b.call(L, args, code) }
	switch {
	case b.scalars == nil:
		return general
	case b.scalars.isPlain():
		return b.scalars.plainFunction(code, general)
	}
	return b.scalarFunction(code, general)
}

// call serves every call, and words every error.
func (b *binding) call(L *State, args Args, code *byte) Value {
	L.g.converted = 0
	f := b.frames.Get().(*bindFrame) // an error leaves it to Go's collector
	for i := range b.params {
		b.params[i].fill(L, args, f.in[i])
	}
	if b.layout != nil {
		b.layout.call(code, f.whole)
	} else {
		call := funcOf(b.goType, code).Call
		if b.goType.IsVariadic() {
			call = funcOf(b.goType, code).CallSlice
		}
		for i, result := range call(f.in) {
			f.out[i].Set(result)
		}
	}
	if b.fails && !f.out[len(b.results)].IsNil() {
		err, _ := reflect.TypeAssert[error](f.out[len(b.results)])
		L.Raise(err)
	}
	var room [4]Value
	results := room[:0]
	for i, result := range b.results {
		results = append(results, result.toLua(L, f.out[i], 0))
	}
	f.whole.SetZero()
	b.frames.Put(f)
	if len(results) == 1 {
		return results[0]
	}
	return L.Return(results...)
}

func (p *parameter) fill(L *State, args Args, target reflect.Value) {
	switch p.source {
	case fromArgument:
		p.convertArgument(L, args, p.argument, target)
	case fromRest:
		if rest := args.From(p.argument); len(rest) > 0 {
			remake(target, len(rest))
			if i, err := p.fillItems(L, target, func(i int64) Value { return rest[i-1] }, 0); err != nil {
				args.Errorf(p.argument+i-1, "%w", err)
			}
		}
	case fromSelf:
		*addressOf[*byte](target) = args[0].userdata().data
	case fromState:
		*addressOf[*State](target) = L
	case fromContext:
		*addressOf[context.Context](target) = L.g.context
	}
}

func (c *converter) convertArgument(L *State, args Args, n int, target reflect.Value) {
	if err := c.fromLua(L, args.Get(n), target, 0); err != nil {
		if n > len(args) {
			args.TypeError(n, c.name)
		}
		args.Errorf(n, "%w", err)
	}
}

func (b *binding) docs(names []string) (params, results []Param) {
	for _, p := range b.params {
		name := ""
		if len(params) < len(names) {
			name = names[len(params)]
		}
		switch p.source {
		case fromArgument:
			params = append(params, Param{Name: cmp.Or(name, fmt.Sprint("arg", len(params)+1)), Type: p.annotation(false)})
		case fromRest:
			params = append(params, Param{Name: "...", Type: p.annotation(false)})
		}
	}
	for _, result := range b.results {
		results = append(results, Param{Type: result.annotation(true)})
	}
	return params, results
}
