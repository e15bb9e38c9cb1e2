package math3d

// cloudwu's math3d keeps its values in pools that scripts reset and pin. Ours are collected like
// any other value, so these functions only check their arguments.

import (
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

var poolFuncs = []lua.Func{
	declare.Func("reset()", nothing, "Does nothing: values never expire."),
	declare.Func("mark(v: math) -> MathValue", same, "Returns v, which needs no pinning."),
	declare.Func("mark_clone(v: math) -> MathValue", same, "Returns v."),
	declare.Func("live(v: math) -> MathValue", same, "Returns v."),
	declare.Func("unmark(v?: math)", nothing, "Does nothing."),
	declare.Func("marked_vector(...: any) -> Vector", markedBy(vector), "Is vector."),
	declare.Func("marked_matrix(...: any) -> Matrix", markedBy(matrix), "Is matrix."),
	declare.Func("marked_quat(...: any) -> Quaternion", markedBy(quaternion), "Is quaternion."),
	declare.Func("marked_aabb(...: any) -> Box", newBox, "Is aabb."),
	declare.Func("checkpoint() -> integer", zero, "Returns 0."),
	declare.Func("recover(checkpoint: integer)", nothing, "Does nothing."),
	declare.Func("stacksize() -> integer", zero, "Returns 0."),
	declare.Func("info(counter: string) -> integer", info, "Returns 0 for each counter of the pools."),
	declare.Func("marked_list() -> table", emptyList, "Returns an empty table."),
}

func nothing(L *lua.State, _ lua.Args) lua.Value { return L.Return() }

func zero(*lua.State, lua.Args) lua.Value { return lua.Int(0) }

func emptyList(L *lua.State, _ lua.Args) lua.Value { return L.NewTable(0, 0).Value() }

func same(_ *lua.State, args lua.Args) lua.Value { return wholeArg(args, 1) }

func markedBy(constructor lua.Function) lua.Function {
	return func(L *lua.State, args lua.Args) lua.Value { return withWord(constructor(L, args), marked) }
}

func info(_ *lua.State, args lua.Args) lua.Value {
	args.Choice(1, []string{"transient", "last", "marked", "constant", "ref", "slot", "maxpage", "frame"})
	return lua.Int(0)
}
