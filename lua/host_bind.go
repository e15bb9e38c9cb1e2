package lua

import (
	"fmt"
	"reflect"
)

var (
	stateType = reflect.TypeFor[*State]()
	errorType = reflect.TypeFor[error]()
)

// Bind makes a host function of an ordinary Go function, by reflection. Arguments
// are checked and converted, and a non-nil error as the last result is raised.
//
// Parameters and results may be booleans, numbers, strings, []byte, [Value], [*Table],
// pointers to the T of a [Class], structs declared with [NewStruct], and slices
// and maps of those. A first parameter may be the *State, and the last variadic.
// Only a [Value] or a boolean may be nil or absent; a nil pointer returns nil.
// Classes must be declared before they are bound. Bind panics on any other type, and on one
// that two classes share, since that is a mistake in the program.
func Bind(fn any) Function {
	call := bindFrom(fn, 0)
	return func(L *State, args Args) Value { return call(L, args, reflect.Value{}) }
}

// bindFrom leaves the first parameter to its caller, if skipped is 1.
func bindFrom(fn any, skipped int) func(L *State, args Args, self reflect.Value) Value {
	callee := reflect.ValueOf(fn)
	signature := callee.Type()
	takesState := signature.NumIn() > 0 && signature.In(0) == stateType
	fails := signature.NumOut() > 0 && signature.Out(signature.NumOut()-1) == errorType

	var params, results []*converter
	var rest *converter
	for i := range signature.NumIn() {
		switch {
		case i == 0 && takesState || i < skipped:
		case i == signature.NumIn()-1 && signature.IsVariadic():
			rest = converterFor(signature.In(i).Elem())
		default:
			params = append(params, converterFor(signature.In(i)))
		}
	}
	for i := range signature.NumOut() {
		if !fails || i < signature.NumOut()-1 {
			results = append(results, resultConverter(signature.Out(i)))
		}
	}

	return func(L *State, args Args, self reflect.Value) Value {
		L.g.converted = 0
		in := make([]reflect.Value, 0, max(len(params), len(args))+1)
		if takesState {
			in = append(in, reflect.ValueOf(L))
		} else if skipped > 0 {
			in = append(in, self)
		}
		for i, param := range params {
			in = append(in, param.argument(L, args, skipped+i+1))
		}
		for n := skipped + len(params) + 1; rest != nil && n <= len(args); n++ {
			in = append(in, rest.argument(L, args, n))
		}
		out := callee.Call(in)
		if fails {
			err, _ := reflect.TypeAssert[error](out[len(out)-1])
			L.Check(err)
		}
		for i, result := range results {
			L.Push(result.toLua(L, out[i]))
		}
		return L.ReturnPushed(len(results))
	}
}

func (c *converter) argument(L *State, args Args, n int) reflect.Value {
	target := reflect.New(c.goType).Elem()
	if err := c.fromLua(L, args.Get(n), target); err != nil {
		if n > len(args) {
			args.TypeError(n, c.name)
		}
		args.Errorf(n, "%w", err)
	}
	return target
}

// BindMethod is [Bind] for a method of a class. fn takes the *T first, as a method
// expression such as (*Part).Move does.
func BindMethod[T any](name string, fn any) Method[T] {
	if signature := reflect.TypeOf(fn); signature.NumIn() == 0 || signature.In(0) != reflect.TypeFor[*T]() {
		panic(fmt.Sprintf("lua: method %s must take a %v first", name, reflect.TypeFor[*T]()))
	}
	call := bindFrom(fn, 1) // the class checks the object, whichever of those over T it is
	return Method[T]{Name: name, Fn: func(L *State, self *T, args Args) Value {
		L.linkForReturn(args.Get(1))
		return call(L, args, reflect.ValueOf(self))
	}}
}
