package draw

import (
	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

var imageFuncs = []lua.Func{
	declare.Func("image(view: integer, image: Texture|Region, x: number, y: number, width?: number, height?: number, color?: integer, angle?: number)",
		image, "Draws a texture or a region with its top left at x, y, multiplied by the colour and turned about its centre. "+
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

// image does without onLayer, since a frame has more sprites than anything else.
func image(L *lua.State, args lua.Args) lua.Value {
	c := Canvas(L)
	layer := c.Layer(ViewArg(args, 1))
	img, isRegion := regionClass.Get(args.Get(2))
	if !isRegion {
		img = &canvas.Image{Texture: bgfx.TextureArg(args, 2)}
	}
	box, color, angle := canvas.Rect{X: NumberArg(args, 3), Y: NumberArg(args, 4), Width: canvas.Natural, Height: canvas.Natural}, canvas.White, float32(0)
	if len(args) > 4 {
		box.Width, box.Height = OptionalNumberArg(args, 5, canvas.Natural), OptionalNumberArg(args, 6, canvas.Natural)
		color, angle = ColorArg(args, 7), OptionalNumberArg(args, 8, 0)
	}
	layer.Image(img, box, color, angle)
	return done(L, c)
}
