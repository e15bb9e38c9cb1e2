package lua

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"weak"
)

// function serves a func type: a Go func is bound, and a Lua function becomes a callback.
func (types *builder) function(c *converter) {
	b := types.binding(c.goType, false)
	types.last = append(types.last, b.prepare)
	c.name, c.refers, c.annotate = "function", true, b.annotate
	c.toLua = func(L *State, from reflect.Value, _ int) Value {
		if from.IsNil() {
			return Nil
		}
		return NewFunction(b.function(from))
	}
	c.fromLua = func(L *State, v Value, to reflect.Value, _ int) error {
		if !v.IsFunction() {
			return c.mismatch(v)
		}
		for _, p := range b.params {
			if p.converter != nil {
				p.noteReturned()
			}
		}
		back := &callback{binding: b, state: L.Main(), fn: v}
		L.NewRef(v).holder, L.g.newCallbacks = weak.Make(back), true
		to.Set(reflect.MakeFunc(c.goType, back.call))
		return nil
	}
}

// callback is a Lua function behind a Go func. Its Ref lasts until Go has collected the func.
type callback struct {
	*binding
	state *State
	fn    Value
}

// call returns a failure if the func has an error result. Otherwise it raises it in the script
// that led here, or if there is none, panics with it.
func (c *callback) call(in []reflect.Value) []reflect.Value {
	L, out := c.state, c.zeros
	if len(c.results) > 0 {
		out = make([]reflect.Value, len(c.zeros))
		copy(out, c.zeros)
		for i, result := range c.results {
			out[i] = reflect.New(result.goType).Elem()
		}
	}
	switch err := c.run(in, out); {
	case err == nil:
	case c.fails:
		failure := err
		return append(slices.Clone(c.zeros[:len(c.results)]), reflect.ValueOf(&failure).Elem())
	case L.g.nesting > 0:
		L.Raise(err)
	default:
		panic(err)
	}
	return out
}

func (c *callback) run(in, out []reflect.Value) error {
	L := c.state
	var room [6]Value
	args := room[:0]
	var ctx context.Context
	if err := L.converting(func() error {
		for i, p := range c.params {
			switch p.source {
			case fromArgument:
				args = append(args, p.toLua(L, in[i], 0))
			case fromRest:
				for j := range in[i].Len() {
					args = append(args, p.toLua(L, in[i].Index(j), 0))
				}
			case fromContext:
				ctx, _ = reflect.TypeAssert[context.Context](in[i])
			}
		}
		return nil
	}); err != nil {
		return err
	}
	results, err := L.callUncloned(ctx, c.fn, args)
	if err != nil || len(c.results) == 0 {
		return err
	}
	return L.converting(func() error {
		L.g.converted = 0
		for i, result := range c.results {
			if err := result.fromLua(L, Args(results).Get(i+1), out[i], 0); err != nil {
				info := DescribeFunction(c.fn)
				return loadError(fmt.Errorf("bad result #%d from the function at %s:%d (%w)", i+1, info.ShortSource, info.FirstLine, err))
			}
		}
		return nil
	})
}

func (b *binding) annotate(of func(*converter) string, _ bool) string {
	var params, results []string
	for _, p := range b.params {
		switch p.source {
		case fromArgument:
			params = append(params, fmt.Sprintf("arg%d: %s", p.argument, grouped(of(p.converter))))
		case fromRest:
			params = append(params, "...: "+grouped(of(p.converter)))
		}
	}
	for _, result := range b.results {
		results = append(results, grouped(of(result)))
	}
	return strings.TrimSuffix("fun("+strings.Join(params, ", ")+"): "+strings.Join(results, ", "), ": ")
}
