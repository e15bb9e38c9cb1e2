package difftest

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

// suiteFiles are those that the suite's all.lua runs for users, less the three that
// test only the lua command and its C test library: main, api and code.
var suiteFiles = strings.Fields(`attrib bitwise calls closure constructs coroutine cstack db errors events files gc gengc
	goto literals locals math nextvar pm sort strings tpack utf8 vararg verybig`)

func TestLuaSuite(t *testing.T) {
	folder := os.Getenv("LUAGFX_LUA_TESTS")
	if folder == "" {
		t.Skip("LUAGFX_LUA_TESTS does not name a folder with Lua 5.4.8's tests; see docs/contributing.md")
	}
	t.Chdir(folder)
	for _, name := range suiteFiles {
		t.Run(name, func(t *testing.T) {
			var output strings.Builder
			L := lua.New()
			defer L.Close()
			stdlib.Open(L, stdlib.Options{Stdout: &output, Stderr: &output})
			_, err := L.Run(`_U, _soft, _port, _nomsg = true, true, true, true
				assert(loadfile "`+name+`.lua")()`, "=suite")
			require.NoError(t, err, output.String())
		})
	}
}
