// Package camera is the Lua module "camera": orbit and fly cameras, on top of "app", "bgfx"
// and "math3d". It is written in Lua, and does nothing that a script could not.
package camera

import (
	_ "embed"

	"github.com/luagfx/luagfx/lua"
)

// Source is the module, with its annotations for editors.
//
//go:embed camera.lua
var Source string

// Install lets the state's scripts require "camera".
func Install(L *lua.State) {
	L.Preloaded().SetString(L, "camera", lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value {
		module, err := L.Load(Source, "=[camera]")
		L.Check(err)
		return L.ReturnCall(nil, module)
	}))
}
