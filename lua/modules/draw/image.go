package draw

import (
	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

var imageFuncs = []lua.Func{
	declare.Func("image(view: integer, image: Texture|Region, x: number, y: number, width?: number, height?: number, color?: integer, angle?: number)",
		onLayer(image), "Draws a texture or a region with its top left at x, y, multiplied by the colour and turned about its centre. "+
			"A missing width or height keeps its proportions, and a negative one mirrors it."),
	declare.Func("region(texture: Texture, x: number, y: number, width: number, height: number) -> Region", newRegion,
		"Returns a part of a texture, such as one sprite of a sheet. One that reaches past the edge repeats the texture."),
}

var regionClass = lua.NewClass[canvas.Image]("Region").Define(lua.Spec[canvas.Image]{
	Doc: "A part of a texture, which it keeps alive.", UserValues: 1,
})

func newRegion(L *lua.State, args lua.Args) lua.Value {
	img := canvas.Image{Texture: bgfx.TextureArg(args, 1), Region: rectArg(args, 2)}
	for i, number := range [...]float32{img.Region.X, img.Region.Y, img.Region.Width, img.Region.Height} {
		if number < 0 || i >= 2 && number == 0 {
			args.Errorf(2+i, "a region's position cannot be negative, and its size must be above 0")
		}
	}
	region, value := regionClass.New(L)
	*region = img
	L.SetUserValue(value, 1, args.Get(1))
	return value
}

func image(_ *lua.State, layer *canvas.Layer, args lua.Args) {
	var img canvas.Image
	if region, ok := regionClass.Get(args.Get(2)); ok {
		img = *region
	} else {
		img.Texture = bgfx.TextureArg(args, 2)
	}
	size := layer.ImageSize(img)
	width, height := OptionalNumberArg(args, 5, size[0]), OptionalNumberArg(args, 6, size[1])
	if hasWidth := !args.Get(5).IsNil(); hasWidth && args.Get(6).IsNil() {
		height *= max(width, -width) / size[0]
	} else if !hasWidth {
		width *= max(height, -height) / size[1]
	}
	layer.Image(img, canvas.Rect{X: NumberArg(args, 3), Y: NumberArg(args, 4), Width: width, Height: height}, ColorArg(args, 7), OptionalNumberArg(args, 8, 0))
}
