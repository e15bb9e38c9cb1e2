package stdlib

import "github.com/luagfx/luagfx/lua"

func openCoroutine(L *lua.State) *lua.Table {
	return functions{
		{"close", coroutineClose},
		{"create", coroutineCreate},
		{"isyieldable", coroutineIsYieldable},
		{"resume", lua.Resume},
		{"running", coroutineRunning},
		{"status", coroutineStatus},
		{"wrap", coroutineWrap},
		{"yield", lua.Yield},
	}.table(L)
}

func coroutineClose(L *lua.State, args lua.Args) lua.Value {
	if ok, failure := L.CloseCoroutine(args.Thread(1)); !ok {
		return L.Return(lua.False, failure)
	}
	return lua.True
}

func coroutineCreate(L *lua.State, args lua.Args) lua.Value {
	return L.NewCoroutine(args.Function(1)).Value()
}

func coroutineIsYieldable(L *lua.State, args lua.Args) lua.Value {
	if len(args) > 0 {
		L = args.Thread(1)
	}
	return lua.Bool(L.IsYieldable())
}

func coroutineRunning(L *lua.State, _ lua.Args) lua.Value {
	return L.Return(L.Value(), lua.Bool(L == L.Main()))
}

var statusNames = func() (names [lua.Dead + 1]lua.Value) {
	for status := range names {
		names[status] = lua.Intern(lua.Status(status).String())
	}
	return names
}()

func coroutineStatus(_ *lua.State, args lua.Args) lua.Value {
	return statusNames[args.Thread(1).Status()]
}

func coroutineWrap(L *lua.State, args lua.Args) lua.Value {
	return L.WrapCoroutine(L.NewCoroutine(args.Function(1)))
}
