// Package math3d is the Lua module "math3d": vectors, quaternions and matrices of float32, with the
// functions of cloudwu's math3d. [Install] adds it to a state.
//
// Values never change and belong to no state. Other modules read them, and the tables that may
// stand for them, with [VectorArg] and [MatrixArg].
package math3d

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

// Install lets the state's scripts require "math3d" and "math3d.adapter".
func Install(L *lua.State) {
	L.Preload(Module)
	L.Preloaded().SetString(L, Adapter.Name, lua.NewFunction(func(*lua.State, lua.Args) lua.Value {
		return lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value { return Adapter.Open(L).Value() })
	}))
}

// Module describes the module.
var Module = &lua.Module{
	Name: "math3d",
	Doc: "Vectors, quaternions and matrices of float32. Space is left-handed, matrices are stored column by column " +
		"and act on column vectors, and angles are in radians. A table may stand for a value: three or four numbers " +
		"for a vector, and 16 numbers or {s =, r =, t =} for a matrix. It may have other keys, but not one such as scale " +
		"in place of s. A matrix that moves things by more than 16,384, or that comes from a model, keeps double precision " +
		"through mul, inverse and transform.",
	Classes: []*lua.ClassDoc{
		{
			Name: "MathValue", Fields: swizzleFields, Methods: refOperators,
			Doc: "A vector, quaternion or matrix, an array of one of those, or null. It never changes, and is collected like any value. " +
				"The first three have the operators + - * / == and #, and tostring shows their numbers.",
		},
		refClass.Docs(),
	},
	Init: func(L *lua.State, module *lua.Table) {
		addPlaceholders(L, module)
		lua.DeclareStandard("math3d", module)
	},
}

func init() {
	Module.Funcs = slices.Concat(constructorFuncs, inspectionFuncs, arithmeticFuncs, transformFuncs,
		arrayFuncs, boxFuncs, planeFuncs, screenFuncs, settingFuncs, poolFuncs)
}

// addPlaceholders sets the fields through which cloudwu's math3d serves C code.
func addPlaceholders(L *lua.State, module *lua.Table) {
	module.SetString(L, "_COBJECT", null())
	module.SetString(L, "CINTERFACE", null())
}

// settings belong to one instance of the module.
type settings struct{ homogeneousDepth, originBottomLeft bool }

var (
	settingsKey   = lua.NewKey[settings]()
	settingsClass = lua.NewClass[settings]("math3d settings")
)

// settingsOf returns those that the running function captured in math3d.new, or else the state's.
func settingsOf(L *lua.State) *settings {
	if own, ok := settingsClass.Get(L.Captured(1)); ok {
		return own
	}
	return settingsKey.Get(L)
}

type warnings struct {
	output io.Writer
	given  bool
}

var warningsKey = lua.NewKey[warnings]()

// WarnTo chooses where the state's math3d warns of a result that is not a number. The default is standard error.
func WarnTo(L *lua.State, output io.Writer) { warningsKey.Get(L).output = output }

func warnOnce(L *lua.State, message string) {
	if w := warningsKey.Get(L); !w.given {
		w.given = true
		fmt.Fprintf(cmp.Or(w.output, io.Writer(os.Stderr)), "warning: %s%s\n", L.Where(1), message)
	}
}

var settingFuncs = []lua.Func{
	declare.Func("set_homogeneous_depth(on: boolean)", func(L *lua.State, args lua.Args) lua.Value {
		settingsOf(L).homogeneousDepth = args.Bool(1)
		return L.Return()
	}, "Chooses clip depths from -1 to 1, as OpenGL has them, instead of 0 to 1."),
	declare.Func("get_homogeneous_depth() -> boolean", func(L *lua.State, _ lua.Args) lua.Value {
		return lua.Bool(settingsOf(L).homogeneousDepth)
	}, "Tells whether clip depths run from -1 to 1."),
	declare.Func("set_origin_bottom_left(on: boolean)", func(L *lua.State, args lua.Args) lua.Value {
		settingsOf(L).originBottomLeft = args.Bool(1)
		return L.Return()
	}, "Sets a flag for scripts to read. It changes no result."),
	declare.Func("get_origin_bottom_left() -> boolean", func(L *lua.State, _ lua.Args) lua.Value {
		return lua.Bool(settingsOf(L).originBottomLeft)
	}, "Returns that flag."),
	declare.Func("new(pages?: integer) -> table", newInstance, "Returns another instance of the module, with flags of its own."),
}

func newInstance(L *lua.State, _ lua.Args) lua.Value {
	_, own := settingsClass.New(L)
	module := L.NewTable(0, len(Module.Funcs))
	for _, f := range Module.Funcs {
		module.SetString(L, f.Name, L.NewClosure(f.Fn, own))
	}
	addPlaceholders(L, module)
	return module.Value()
}
