package stdlib_test

import (
	"fmt"
	"io/fs"
	"testing/fstest"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/stdlib"
)

// A script in the sandbox reaches no files but the modules that the host gives it.
func ExampleOpen() {
	modules := fstest.MapFS{"greet.lua": {Data: []byte(`return function(name) return ("Hello, %s"):format(name) end`)}}

	L := lua.New()
	defer L.Close()
	stdlib.Open(L, stdlib.Options{Libraries: stdlib.Sandbox, Modules: []fs.FS{modules}})

	if _, err := L.Run(`print(require("greet")("Lua")); print(io)`, "=example"); err != nil {
		fmt.Println(err)
	}
	// Output:
	// Hello, Lua
	// nil
}
