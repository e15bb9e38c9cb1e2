package lua_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

func newState(t testing.TB) *lua.State {
	L := lua.New()
	stdlib.Open(L, stdlib.Options{})
	t.Cleanup(L.Close)
	return L
}

func run(t testing.TB, L *lua.State, source string, args ...lua.Value) lua.Args {
	t.Helper()
	results, err := L.Run(source, "=test", args...)
	requireNoLuaError(t, err)
	return results
}

func requireNoLuaError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		var failure *lua.Error
		require.ErrorAs(t, err, &failure)
		t.Fatal(failure.Message + "\n" + failure.Traceback)
	}
}

// helpers are globals of every script in testdata.
const helpers = `
function equal(got, want)
	if got ~= want or math.type(got) ~= math.type(want) then
		error(("got %s, want %s"):format(tostring(got), tostring(want)), 2)
	end
end
function fails(text, f, ...)
	local ok, message = pcall(f, ...)
	if ok then error("no error; want " .. text, 2) end
	if not tostring(message):find(text, 1, true) then error(("got error %q, want %q"):format(tostring(message), text), 2) end
end
function joined(...)
	local list = table.pack(...)
	for i = 1, list.n do list[i] = tostring(list[i]) end
	return table.concat(list, " ")
end`

// TestScripts runs each script in testdata, which must end with return "done": as it
// is, and with the tracer stepping and the stack moving at every safe point.
func TestScripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.lua")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		for mode, stress := range map[string]bool{"plain": false, "stress": true} {
			t.Run(filepath.Base(path)+"/"+mode, func(t *testing.T) {
				t.Parallel()
				source, err := os.ReadFile(path)
				require.NoError(t, err)
				L := newState(t)
				run(t, L, helpers)
				L.SetTracerStress(stress)
				results, err := L.Run(string(source), "@"+filepath.Base(path))
				requireNoLuaError(t, err)
				require.Equal(t, "done", lua.Args(results).Get(1).String(), "the script did not reach its end")
			})
		}
	}
}
