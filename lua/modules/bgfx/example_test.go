package bgfx_test

import (
	"fmt"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/stdlib"
)

func Example() {
	L := lua.New()
	defer L.Close()
	stdlib.Open(L, stdlib.Options{})
	host := bgfx.Install(L, bgfx.Config{}) // with no NewDriver, nothing is drawn

	_, err := L.Run(`
		local bgfx = require "bgfx"
		bgfx.init { width = 64, height = 64 }
		local indices = bgfx.create_index_buffer { 0, 1, 2 }
		indices:set_name "triangle"
		indices:destroy()
		bgfx.set_index_buffer(indices)`, "=scene")
	fmt.Println(err)
	fmt.Println(host.Shutdown())
	// Output:
	// scene:7: bad argument #1 to 'set_index_buffer' (index buffer "triangle" was destroyed at scene:6)
	// <nil>
}
