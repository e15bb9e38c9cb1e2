package draw

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/math3d"
)

var sceneFuncs = []lua.Func{
	declare.Func("line3d(view: integer, from: vec, to: vec, color?: integer, width?: number)", onLayer(line3D),
		"Draws a line in the scene, through the view's camera. Its width is in pixels, 1 by default."),
	declare.Func("box(view: integer, min: vec, max: vec, color?: integer, transform?: mat)", onLayer(box), "Draws the edges of a box in the scene."),
	declare.Func("axes(view: integer, length?: number, transform?: mat)", onLayer(axes), "Draws x in red, y in green and z in blue, 1 long by default."),
	declare.Func("grid(view: integer, cells?: integer, step?: number, color?: integer, transform?: mat)", onLayer(grid),
		"Draws a grid around the origin of the plane y = 0: 10 by 10 cells of size 1 by default."),
	declare.Func("label(view: integer, text: string|number, position: vec, options?: "+styleType+")", onLayer(label),
		"Draws text at a point of the scene, facing the camera and as large at any distance. By default it is centred above the point."),
}

const gridColor = 0xffffff40

func positionArg(args lua.Args, n int) mgl64.Vec3 {
	return mgl64.Vec4(math3d.WideVectorArg(args, n)).Vec3()
}

func transformArg(args lua.Args, n int) mgl64.Mat4 {
	if args.Get(n).IsNil() {
		return mgl64.Ident4()
	}
	return math3d.WideMatrixArg(args, n)
}

func line3D(_ *lua.State, layer *canvas.Layer, args lua.Args) {
	layer.Line3D(positionArg(args, 2), positionArg(args, 3), ColorArg(args, 4), OptionalNumberArg(args, 5, 1))
}

func box(_ *lua.State, layer *canvas.Layer, args lua.Args) {
	layer.Box3D(positionArg(args, 2), positionArg(args, 3), transformArg(args, 5), ColorArg(args, 4), 1)
}

func axes(_ *lua.State, layer *canvas.Layer, args lua.Args) {
	layer.Axes(transformArg(args, 3), float64(OptionalNumberArg(args, 2, 1)), 2)
}

func grid(_ *lua.State, layer *canvas.Layer, args lua.Args) {
	color := canvas.Color(gridColor)
	if !args.Get(4).IsNil() {
		color = ColorArg(args, 4)
	}
	layer.Grid(args.OptIntIn(2, 1, canvas.MaxGridCells, 10), float64(OptionalNumberArg(args, 3, 1)), transformArg(args, 5), color, 1)
}

func label(L *lua.State, layer *canvas.Layer, args lua.Args) {
	style := defaultStyle(L)
	style.Align, style.VAlign = canvas.Center, canvas.Bottom
	layer.Label(args.String(2), positionArg(args, 3), styleArg(args, 4, style))
}
