package stdlib

import (
	"io/fs"
	"slices"

	"github.com/luagfx/luagfx/lua"
)

// confinedNames lists what io and os keep under [Options.Confined]. Whatever is not named here, such as
// a function added later, raises an error.
var confinedNames = map[string][]string{
	"io": {"close", "flush", "input", "lines", "open", "output", "read", "type", "write", "stdin", "stdout", "stderr"},
	"os": {"clock", "date", "difftime", "exit", "setlocale", "time"},
}

func confine(L *lua.State, name string, library *lua.Table) {
	kept, limited := confinedNames[name]
	if !limited {
		return
	}
	for key := range library.All() {
		switch field, _ := key.AsString(); {
		case slices.Contains(kept, field):
		case field == "getenv":
			library.Set(L, key, lua.NewFunction(func(*lua.State, lua.Args) lua.Value { return lua.Nil }))
		default:
			library.Set(L, key, lua.NewFunction(func(L *lua.State, _ lua.Args) lua.Value {
				return L.Errorf("%s.%s is not allowed here: %w", name, field, fs.ErrPermission)
			}))
		}
	}
}
