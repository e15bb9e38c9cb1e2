package luagfx

import (
	"github.com/luagfx/luagfx/internal/luals"
	"github.com/luagfx/luagfx/lua"
)

// Annotations returns a definition file for the Lua language server, from a host's own module. Rows
// from [lua.BindFunc], [lua.BindMethod] and [lua.FieldsOf] take their types from Go's. A module without
// a name stands for globals, as [lua.State.SetFuncs] makes in [lua.State.Globals].
func Annotations(module *lua.Module) string {
	return luals.Annotations(module, luals.Extras{Notice: "Generated from the host's Go code."})
}
