package app_test

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/luagfx/luagfx/lua/modules/app"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/internal/scripttest"
	"github.com/luagfx/luagfx/lua/modules/math3d"
	"github.com/luagfx/luagfx/lua/modules/window"
)

// The modules that are built on bgfx are swept together, since they need each other.
func TestBadArguments(t *testing.T) {
	files := fstest.MapFS{
		"a.vert": {Data: []byte("void main() { gl_Position = vec4(0); }")},
		"a.frag": {Data: []byte("void main() {}")},
	}
	L := scripttest.NewState(t)
	windows := window.Install(L, window.Config{Headless: true, Done: func() bool { return true }})
	bgfx.Install(L, bgfx.Config{Window: windows.Target})
	math3d.Install(L)
	app.Install(L, func(path string) ([]byte, error) { return fs.ReadFile(files, path) })
	scripttest.Describe(L, window.Module)
	scripttest.RunFile(t, L, "testdata/bad_arguments.lua")
}
