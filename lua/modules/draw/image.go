package draw

import (
	"slices"
	"strings"

	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/internal/spelling"
)

var imageFuncs = []lua.Func{
	declare.Func("image(view: integer, image: Texture|Region, x: number, y: number, width?: number, height?: number, color?: integer, angle?: number)",
		image, "Draws a texture or a region with its top left at x, y, multiplied by the colour and turned about its centre. "+
			"A missing width or height keeps its proportions, and a negative one mirrors it."),
	declare.Func("images(view: integer, image: Texture|Region, records: data, fields?: string, count?: integer)", onLayer(images),
		`Is image for each record of a buffer, or for the first count. Fields names a record's four-byte parts in order, "x y" by default: `+
			"the floats x, y, width, height and angle, the integer color, and _ for any other."),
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
	img := imageArg(args, 2, new(canvas.Image))
	box, color, angle := canvas.Rect{X: NumberArg(args, 3), Y: NumberArg(args, 4), Width: canvas.Natural, Height: canvas.Natural}, canvas.White, float32(0)
	if len(args) > 4 {
		box.Width, box.Height = OptionalNumberArg(args, 5, canvas.Natural), OptionalNumberArg(args, 6, canvas.Natural)
		color, angle = ColorArg(args, 7), OptionalNumberArg(args, 8, 0)
	}
	layer.Image(img, box, color, angle)
	return done(L, c)
}

// fieldNames is in the order of canvas.Field.
var fieldNames = []string{"x", "y", "width", "height", "color", "angle", "_"}

func images(_ *lua.State, layer *canvas.Layer, args lua.Args) {
	img, records := imageArg(args, 2, new(canvas.Image)), buffer.Bytes(args, 3)
	fields := make([]canvas.Field, 0, 16)
	for name := range strings.FieldsSeq(args.OptString(4, "x y")) {
		field := slices.Index(fieldNames, name)
		if field < 0 {
			args.Errorf(4, "%w", spelling.Unknown("field", name, fieldNames))
		}
		fields = append(fields, canvas.Field(field))
	}
	if !slices.Contains(fields, canvas.FieldX) || !slices.Contains(fields, canvas.FieldY) {
		args.Errorf(4, "the fields must include x and y")
	}
	size := 4 * len(fields)
	if args.Get(5).IsNil() && len(records)%size != 0 {
		args.Errorf(3, "%d bytes are not whole records of %d fields", len(records), len(fields))
	}
	layer.Images(img, records[:size*args.OptIntIn(5, 0, len(records)/size, len(records)/size)], fields)
}

// imageArg returns a region, or else a whole texture in the space given.
func imageArg(args lua.Args, n int, whole *canvas.Image) *canvas.Image {
	if region, ok := regionClass.Get(args.Get(n)); ok {
		return region
	}
	whole.Texture = bgfx.TextureArg(args, n)
	return whole
}
