package bgfx

import (
	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

const (
	flatBlit  = "(view: integer, destination: Texture, x: integer, y: integer, source: Texture"
	solidBlit = "(view: integer, destination: Texture, mip: integer, x: integer, y: integer, z: integer, source: Texture"
)

var transferFuncs = []lua.Func{
	declare.Func("blit"+flatBlit+")", blit,
		"Copies as much as fits between textures of one format, when the view's turn comes: after its clear, before its draws.",
		declare.Form(flatBlit+", source_x: integer, source_y: integer, width: integer, height: integer)", "Copies a rectangle."),
		declare.Form(solidBlit+")", "Copies to a mip level, and to a slice, layer or cube face."),
		declare.Form(solidBlit+", source_mip: integer, source_x: integer, source_y: integer, source_z: integer, "+
			"width: integer, height: integer, depth: integer)", "Copies a box.")),
	declare.Func("read_texture(texture: Texture, target: MemoryBuffer, mip?: integer) -> frame: integer", readTexture,
		"Copies a mip level of a texture with the flag br, as it is after this frame. The bytes are there once frame() has returned the number given."),
}

func blit(L *lua.State, args lua.Args) lua.Value {
	e, view := encoderOf(L), viewArg(args, 1)
	desc := gfx.BlitDesc{Destination: textureArg(args, 2)}
	switch len(args) {
	case 5, 9:
		desc.To = gfx.Texel{X: sizeArg(args, 3), Y: sizeArg(args, 4)}
		desc.Source = textureArg(args, 5)
		desc.From = gfx.Texel{X: optionalSizeArg(args, 6, 0), Y: optionalSizeArg(args, 7, 0)}
		desc.Width, desc.Height, desc.Depth = countArg(args, 8), countArg(args, 9), 1
	case 7, 14:
		desc.To = gfx.Texel{Mip: sizeArg(args, 3), X: sizeArg(args, 4), Y: sizeArg(args, 5), Z: sizeArg(args, 6)}
		desc.Source = textureArg(args, 7)
		desc.From = gfx.Texel{
			Mip: optionalSizeArg(args, 8, 0), X: optionalSizeArg(args, 9, 0), Y: optionalSizeArg(args, 10, 0), Z: optionalSizeArg(args, 11, 0),
		}
		desc.Width, desc.Height, desc.Depth = countArg(args, 12), countArg(args, 13), countArg(args, 14)
	default:
		wrongCount(args, "5, 7, 9 or 14")
	}
	return done(L, e.Blit(view, desc))
}

func readTexture(L *lua.State, args lua.Args) lua.Value {
	r, source, mip := rendererOf(L), textureArg(args, 1), optionalSizeArg(args, 3, 0)
	sink := buffer.ReadTarget(L, args, 2)
	number, err := r.ReadTexture(source, mip, sink)
	if err != nil {
		sink.Cancel()
		L.Raise(err)
	}
	return integer(number)
}
