package bgfx

import (
	"math"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

var textFuncs = []lua.Func{
	declare.Func("dbg_text_clear(attribute?: integer, small?: boolean)", clearText,
		"Blanks the debug text, and chooses cells of 8 by 16 pixels, or small ones of 8 by 8. The text shows under the debug flag T."),
	declare.Func("dbg_text_print(x: integer, y: integer, attribute: integer, text: string)", printText,
		"Writes bytes of code page 437 into one row. The attribute's low four bits are the colour and its high four the background; colour 0 is transparent."),
	declare.Func("dbg_text_image(x: integer, y: integer, width: integer, height: integer, cells: data, pitch?: integer)", drawTextImage,
		"Writes a rectangle of cells, each a character and an attribute."),
}

func clearText(L *lua.State, args lua.Args) lua.Value {
	return done(L, rendererOf(L).ClearText(optionalByteArg(args, 1), args.Bool(2)))
}

func printText(L *lua.State, args lua.Args) lua.Value {
	return done(L, rendererOf(L).PrintText(coordinateArg(args, 1), coordinateArg(args, 2), byteArg(args, 3), args.String(4)))
}

func drawTextImage(L *lua.State, args lua.Args) lua.Value {
	r, x, y, width := rendererOf(L), coordinateArg(args, 1), coordinateArg(args, 2), args.IntIn(3, 0, math.MaxUint16)
	return done(L, r.DrawTextImage(x, y, width, sizeArg(args, 4), buffer.Bytes(args, 5), optionalSizeArg(args, 6, 2*width)))
}
