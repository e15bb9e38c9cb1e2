package bgfx

import (
	"math"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

var submitFuncs = []lua.Func{
	declare.Func("submit(view: integer, program: Program, depth?: integer, discard?: string)", submit,
		"Records a draw of the pending state. Depth is only a value to sort by. Discard names what is reset afterwards, by default everything: "+
			"b bindings, i index buffer, d instance data, s state and uniforms, t transform, v vertex streams."),
	declare.Func("multi_submit(view: integer, program: Program, slot: integer, count: integer, stride?: integer, depth?: integer)", multiSubmit,
		"Records count draws that differ only in their matrices: draw k, from 0, has stride of them from slot + k·stride on."),
	declare.Func("discard(groups?: string)", discard, "Resets draw state, as submit would, without drawing."),
	declare.Func("submit_indirect(view: integer, program: Program, commands: IndirectBuffer, start?: integer, count?: integer, depth?: integer, discard?: string)",
		submitIndirect, "Is submit with the counts of one or more draws taken from a buffer."),
	declare.Func("submit_indirect_count(view: integer, program: Program, commands: IndirectBuffer, start: integer, counts: IndexBuffer, "+
		"word?: integer, most?: integer, depth?: integer, discard?: string)", submitIndirectCount,
		"Is submit_indirect with the number of draws taken from a 32-bit word of an index buffer."),
	declare.Func("dispatch(view: integer, program: Program, x?: integer, y?: integer, z?: integer, discard?: string)", dispatch,
		"Runs a compute program over x·y·z groups, before the view's draws."),
	declare.Func("dispatch_indirect(view: integer, program: Program, commands: IndirectBuffer, start?: integer, count?: integer, discard?: string)",
		dispatchIndirect, "Is dispatch with the groups taken from a buffer."),
	declare.Func("create_occlusion_query() -> OcclusionQuery", creates(createOcclusionQuery), "Makes a counter of visible samples."),
	declare.Func("submit_occlusion_query(view: integer, program: Program, query: OcclusionQuery, depth?: integer, discard?: string)", submitOcclusionQuery,
		"Is submit that also counts the samples that pass the depth and stencil tests. The count arrives with the second frame from now."),
	declare.Func("set_condition(query: OcclusionQuery, visible: boolean)", setCondition,
		"Makes the next draw happen only if visible says whether the query counted any samples. Without a result it counts as visible."),
	declare.Func("get_result(query: OcclusionQuery) -> visible?: boolean, samples: integer", getResult, "Returns the latest count, or nil and 0 before the first."),
}

func submit(L *lua.State, args lua.Args) lua.Value {
	if h, ok := plainCall(args, 2, programClass); ok {
		L.Check(h.host.encoder.Submit(viewArg(args, 1), gfx.Program(h.id), 0, gfx.DiscardAll))
		return L.Return()
	}
	return done(L, encoderOf(L).Submit(viewArg(args, 1), programArg(args, 2), optionalWordArg(args, 3, 0), discardArg(args, 4)))
}

func multiSubmit(L *lua.State, args lua.Args) lua.Value {
	return done(L, encoderOf(L).MultiSubmit(viewArg(args, 1), programArg(args, 2), sizeArg(args, 3), extentArg(args, 4),
		optionalSizeArg(args, 5, 1), optionalWordArg(args, 6, 0)))
}

func discard(L *lua.State, args lua.Args) lua.Value {
	return done(L, encoderOf(L).Discard(discardArg(args, 1)))
}

func submitIndirect(L *lua.State, args lua.Args) lua.Value {
	return done(L, encoderOf(L).SubmitIndirect(viewArg(args, 1), programArg(args, 2), indirectArg(args, 3),
		optionalSizeArg(args, 4, 0), optionalSizeArg(args, 5, 1), optionalWordArg(args, 6, 0), discardArg(args, 7)))
}

func submitIndirectCount(L *lua.State, args lua.Args) lua.Value {
	return done(L, encoderOf(L).SubmitIndirectCount(viewArg(args, 1), programArg(args, 2), indirectArg(args, 3),
		optionalSizeArg(args, 4, 0), indexBufferArg(args, 5), optionalSizeArg(args, 6, 0), optionalSizeArg(args, 7, math.MaxUint16),
		optionalWordArg(args, 8, 0), discardArg(args, 9)))
}

func dispatch(L *lua.State, args lua.Args) lua.Value {
	return done(L, encoderOf(L).Dispatch(viewArg(args, 1), programArg(args, 2),
		optionalSizeArg(args, 3, 1), optionalSizeArg(args, 4, 1), optionalSizeArg(args, 5, 1), discardArg(args, 6)))
}

func dispatchIndirect(L *lua.State, args lua.Args) lua.Value {
	return done(L, encoderOf(L).DispatchIndirect(viewArg(args, 1), programArg(args, 2), indirectArg(args, 3),
		optionalSizeArg(args, 4, 0), optionalSizeArg(args, 5, 1), discardArg(args, 6)))
}

func createOcclusionQuery(L *lua.State, r *gfx.Renderer, _ lua.Args) (gfx.Resource, error) {
	return r.CreateOcclusionQuery()
}

func submitOcclusionQuery(L *lua.State, args lua.Args) lua.Value {
	return done(L, encoderOf(L).SubmitQuery(viewArg(args, 1), programArg(args, 2), queryArg(args, 3), optionalWordArg(args, 4, 0), discardArg(args, 5)))
}

func setCondition(L *lua.State, args lua.Args) lua.Value {
	e, query := encoderOf(L), queryArg(args, 1)
	if args.Get(2).Type() != lua.TypeBoolean {
		args.TypeError(2, "boolean")
	}
	return done(L, e.SetCondition(query, args.Bool(2)))
}

func getResult(L *lua.State, args lua.Args) lua.Value {
	samples, known, err := rendererOf(L).QueryResult(queryArg(args, 1))
	L.Check(err)
	if !known {
		return L.Return(lua.Nil, lua.Int(0))
	}
	return L.Return(lua.Bool(samples > 0), integer(samples))
}
