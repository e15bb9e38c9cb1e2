// Package app is the Lua module "app": the usual main loop, on top of "window" and "bgfx".
//
// It is written in Lua, so that a callback's error has an ordinary traceback and the loop does
// nothing that a script could not. [Install] adds it to a state.
package app

import (
	_ "embed"

	"github.com/luagfx/luagfx/lua"
)

// Source is the module, with its annotations for editors.
//
//go:embed app.lua
var Source string

var transparentKey = lua.NewKey[bool]()

// ClearToNothing makes 0 the clear colour of scenes that give none. It must come before the first require.
func ClearToNothing(L *lua.State) { *transparentKey.Get(L) = true }

// Install lets the state's scripts require "app". Through readFile they read the files that
// belong to them, by paths relative to the script.
func Install(L *lua.State, readFile func(path string) ([]byte, error)) {
	read := lua.NewFunction(func(L *lua.State, args lua.Args) lua.Value {
		path, ok := args.Get(1).AsString()
		if !ok {
			return L.Return(lua.Nil, lua.String("expected a file's path, got "+args.Get(1).TypeName()))
		}
		contents, err := readFile(path)
		if err != nil {
			return L.Return(lua.Nil, lua.String(err.Error()))
		}
		return L.NewString(string(contents))
	})
	L.Preloaded().SetString(L, "app", lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value {
		module, err := L.Load(Source, "=[app]")
		if err != nil {
			L.Errorf("%w", err)
		}
		return L.ReturnCall(nil, module, read, lua.Bool(*transparentKey.Get(L)))
	}))
}
