package lua_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

func TestAPollerReachesEveryKindOfLoop(t *testing.T) {
	for _, loop := range []string{
		"while true do end", "for i = 1, 1 << 62 do end", "for i = 1.0, 1e300 do end", "::again:: goto again",
		"local function f() return f() end f()", "for _ in function() return 1 end do end",
		"coroutine.wrap(function() repeat until false end)()",
	} {
		L := lua.New()
		stdlib.Open(L, stdlib.Options{})
		stop := errors.New("stop")
		poller := L.NewPoller(func(L *lua.State, _ bool) { L.Abort(stop) })
		L.SetGlobal("start", lua.NewFunction(func(*lua.State, lua.Args) lua.Value {
			go poller.Request()
			return lua.Nil
		}))
		script, err := L.Load("start() "+loop, "=loop")
		require.NoError(t, err)
		_, err = L.Call(script)
		require.ErrorIs(t, err, stop, loop)
		L.Close()
		poller.Request()
	}
}

func TestAPollerIsCalledOnceAndSeesTheHostFunction(t *testing.T) {
	L := lua.New()
	defer L.Close()
	stdlib.Open(L, stdlib.Options{})
	var polls []string
	poller := L.NewPoller(func(L *lua.State, inHost bool) {
		top, _ := L.Frame(0)
		polls = append(polls, fmt.Sprint(top.QualifiedName(), " ", inHost))
	})
	request := func(L *lua.State, _ lua.Args) lua.Value {
		poller.Request()
		poller.Request()
		return L.Return(lua.Int(1), lua.Int(2))
	}
	L.Preload(&lua.Module{Name: "m", Funcs: []lua.Func{{Name: "request", Fn: request}}})
	class := lua.NewClass[int]("Probe").Define(lua.Spec[int]{Methods: []lua.Method[int]{
		{Name: "ask", Fn: func(L *lua.State, _ *int, args lua.Args) lua.Value { return request(L, args) }},
	}})
	_, probe := class.New(L)
	L.SetGlobal("probe", probe)

	script, err := L.Load(`
		local alias = require("m").request
		local a, b = alias()
		assert(a == 1 and b == 2)
		probe:ask()`, "=polls")
	require.NoError(t, err)
	_, err = L.Call(script)
	require.NoError(t, err)
	assert.Equal(t, []string{"m.request true", "Probe:ask true"}, polls)
}
