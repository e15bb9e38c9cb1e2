package window

import (
	"image"

	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/gfx/window"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
)

func captureMouse(L *lua.State, self *handle, args lua.Args) lua.Value {
	self.window.CaptureMouse(args.Any(2).Truthy())
	return L.Return()
}

func setTitle(L *lua.State, self *handle, args lua.Args) lua.Value {
	self.window.SetTitle(args.String(2))
	return L.Return()
}

func setFullscreen(L *lua.State, self *handle, args lua.Args) lua.Value {
	self.window.SetFullscreen(args.Any(2).Truthy())
	return L.Return()
}

func fullscreen(_ *lua.State, self *handle, _ lua.Args) lua.Value {
	return lua.Bool(self.window.Fullscreen())
}

func setIcon(L *lua.State, self *handle, args lua.Args) lua.Value {
	if args.Get(2).IsNil() {
		self.window.SetIcon(nil)
		return L.Return()
	}
	file := buffer.Bytes(args, 2)
	L.CheckMemory(texture.DecodedSize(file, texture.Options{Mips: true})) // with mips it counts decompression too
	picture, err := texture.Decode(file, texture.Options{})
	if err == nil {
		picture, err = picture.RGBA8()
	}
	if err != nil {
		args.Errorf(2, "%w", err)
	}
	for _, s := range picture.Surfaces {
		if s.Mip+s.Layer+s.Face == 0 {
			self.window.SetIcon(&image.NRGBA{Pix: picture.Bytes(s), Stride: 4 * s.Width, Rect: image.Rect(0, 0, s.Width, s.Height)})
		}
	}
	return L.Return()
}

func setCursor(L *lua.State, self *handle, args lua.Args) lua.Value {
	cursor, err := window.ParseCursor(args.String(2))
	if err != nil {
		args.Errorf(2, "%w", err)
	}
	self.window.SetCursor(cursor)
	return L.Return()
}

func clipboard(L *lua.State, self *handle, _ lua.Args) lua.Value {
	return L.NewString(self.window.Clipboard())
}

func setClipboard(L *lua.State, self *handle, args lua.Args) lua.Value {
	self.window.SetClipboard(args.String(2))
	return L.Return()
}

func addGamepadMappings(L *lua.State, self *handle, args lua.Args) lua.Value {
	if err := self.window.AddGamepadMappings(args.String(2)); err != nil {
		args.Errorf(2, "%w", err)
	}
	return L.Return()
}
