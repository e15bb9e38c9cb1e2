package math3d

import (
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

// Adapter describes the table that scripts get from require "math3d.adapter" (math3d._COBJECT).
var Adapter = &lua.Module{
	Name: "math3d.adapter",
	Doc: "For scripts written for lua-bgfx, whose functions take math3d values only once they are wrapped. " +
		"The module is a function that returns this table. New scripts do not need it.",
	Funcs: []lua.Func{
		declare.Func("matrix(f: function, from: integer, count?: integer) -> function", unwrapped, "Returns f."),
		declare.Func("vector(f: function, from: integer) -> function", unwrapped, "Returns f."),
		declare.Func("format(f: function, format: string|function, from: integer) -> function", unwrapped, "Returns f."),
		declare.Func("variant(for_matrix: function, for_vector: function, from: integer) -> function", variant,
			"Returns a function that calls one of the two, by the kind of its argument number from."),
		declare.Func("getter(f: function, format: string)", onlyForC, "Raises an error: it wraps C functions."),
		declare.Func("output_matrix(f: function, from: integer)", onlyForC, "Raises an error: it wraps C functions."),
		declare.Func("output_vector(f: function, from: integer)", onlyForC, "Raises an error: it wraps C functions."),
		declare.Func("output_quat(f: function, from: integer)", onlyForC, "Raises an error: it wraps C functions."),
	},
}

func unwrapped(_ *lua.State, args lua.Args) lua.Value { return args.Function(1) }

func onlyForC(_ *lua.State, args lua.Args) lua.Value {
	return args.Errorf(1, "this adapter wraps C functions, which luagfx does not have; return math3d values instead")
}

func variant(L *lua.State, args lua.Args) lua.Value {
	forMatrix, forVector, from := args.Function(1), args.Function(2), args.IntIn(3, 1, lua.MaxStack)
	return L.NewClosure(func(L *lua.State, args lua.Args) lua.Value {
		chosen := forVector
		if standsForMatrix(args.Get(from)) {
			chosen = forMatrix
		}
		if fn, ok := chosen.AsFunction(); ok {
			return fn(L, args) // in this one's place, so that its errors have the script's line
		}
		return L.ReturnCall(nil, chosen, args...)
	}, forMatrix, forVector)
}

func standsForMatrix(v lua.Value) bool {
	if t, ok := v.AsTable(); ok {
		length := t.Len()
		return length == 0 || length == 9 || length >= 12
	}
	v = deref(v)
	if a, ok := arrayClass.Get(v); ok {
		return a.kind == kindMatrix
	}
	return open(v).kind == kindMatrix
}
