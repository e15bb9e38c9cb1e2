package bgfx

import (
	"math"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

// Util describes the module "bgfx.util".
var Util = &lua.Module{
	Name: "bgfx.util",
	Doc:  "Helpers for building vertices.",
	Funcs: []lua.Func{
		declare.Func("encodeNormalRgba8(x: number, y?: number, z?: number, w?: number) -> integer", encodeNormal,
			"Packs components from -1 to 1 into the four bytes of a UINT8 attribute, x lowest."),
	},
}

func encodeNormal(_ *lua.State, args lua.Args) lua.Value {
	var packed int64
	for i, component := range [...]float64{args.Number(1), args.OptNumber(2, 0), args.OptNumber(3, 0), args.OptNumber(4, 0)} {
		if math.IsNaN(component) {
			args.Errorf(i+1, "number expected, got NaN")
		}
		packed |= int64(min(max(component/2+0.5, 0), 1)*255+0.5) << (8 * i)
	}
	return lua.Int(packed)
}
