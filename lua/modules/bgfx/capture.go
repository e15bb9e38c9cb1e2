package bgfx

import (
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/lua"
)

// Capture returns what the last frame left in the frame buffer of argument n, or for nil in the back buffer.
func Capture(L *lua.State, args lua.Args, n int) *texture.Image {
	picture, err := rendererOf(L).CaptureImage(targetArg(args, n))
	L.Check(err)
	return picture
}
