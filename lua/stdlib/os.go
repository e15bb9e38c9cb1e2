package stdlib

import (
	"os"
	"syscall"

	"github.com/luagfx/luagfx/lua"
)

func openOS(L *lua.State) *lua.Table {
	return functions{
		{"clock", osClock},
		{"date", osDate},
		{"difftime", osDiffTime},
		{"execute", osExecute},
		{"exit", osExit},
		{"getenv", osGetEnv},
		{"remove", osRemove},
		{"rename", osRename},
		{"setlocale", osSetLocale},
		{"time", osTime},
		{"tmpname", osTmpName},
	}.table(L)
}

func osClock(L *lua.State, _ lua.Args) lua.Value {
	used, err := processClock()
	L.Check(err)
	return lua.Float((used - hostKey.Get(L).clockStart).Seconds())
}

func osExit(L *lua.State, args lua.Args) lua.Value {
	exit := &lua.ExitError{Close: args.Bool(2)}
	if status := args.Get(1); status.Type() != lua.TypeBoolean {
		exit.Code = int(args.OptInt(1, 0))
	} else if !status.Truthy() {
		exit.Code = 1
	}
	if err := Flush(L); err != nil {
		L.Warn("error flushing a file ("+err.Error()+")", false)
	}
	return L.Abort(exit)
}

func osGetEnv(L *lua.State, args lua.Args) lua.Value {
	if value, ok := os.LookupEnv(args.String(1)); ok {
		return L.NewString(value)
	}
	return lua.Nil
}

func osRemove(L *lua.State, args lua.Args) lua.Value {
	name := args.String(1)
	noteFile(L, name, true)
	if err := os.Remove(name); err != nil {
		return returnFailure(L, err, name)
	}
	return lua.True
}

// osRename avoids os.Rename, which refuses to replace an empty folder.
func osRename(L *lua.State, args lua.Args) lua.Value {
	from, to := args.String(1), args.String(2)
	noteFile(L, from, true)
	noteFile(L, to, true)
	return returnOutcome(L, lua.True, syscall.Rename(from, to))
}

func osSetLocale(_ *lua.State, args lua.Args) lua.Value {
	locale := args.OptString(1, "")
	option(args, 2, "all", "all", "collate", "ctype", "monetary", "numeric", "time")
	if locale == "" || locale == "C" || locale == "POSIX" {
		return lua.String("C")
	}
	return lua.Nil
}

func osTmpName(L *lua.State, _ lua.Args) lua.Value {
	file, err := os.CreateTemp("", "lua_")
	if err != nil {
		L.Errorf("unable to generate a unique filename")
	}
	defer file.Close()
	return L.NewString(file.Name())
}
