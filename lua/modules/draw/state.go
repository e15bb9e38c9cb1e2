package draw

import (
	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

var blendNames = []string{"alpha", "add"}

func stateFunc(signature, doc string, change func(layer *canvas.Layer, args lua.Args)) lua.Func {
	return declare.Func(signature, onLayer(func(_ *lua.State, layer *canvas.Layer, args lua.Args) { change(layer, args) }), doc)
}

var stateFuncs = []lua.Func{
	stateFunc("push(view: integer)", "Saves the view's transform, clip, blend and on_top, which all start anew in each frame.",
		func(layer *canvas.Layer, _ lua.Args) { layer.Push() }),
	stateFunc("pop(view: integer)", "Restores what the latest push saved.", func(layer *canvas.Layer, _ lua.Args) { layer.Pop() }),
	stateFunc("translate(view: integer, x: number, y: number)", "Moves the origin of what follows.",
		func(layer *canvas.Layer, args lua.Args) { layer.Translate(pointArg(args, 2).Elem()) }),
	stateFunc("rotate(view: integer, angle: number)", "Turns what follows about the origin.",
		func(layer *canvas.Layer, args lua.Args) { layer.Rotate(NumberArg(args, 2)) }),
	stateFunc("scale(view: integer, x: number, y?: number)", "Stretches what follows; y defaults to x. Text and edges stay sharp.",
		func(layer *canvas.Layer, args lua.Args) {
			x := NumberArg(args, 2)
			layer.Scale(x, OptionalNumberArg(args, 3, x))
		}),
	stateFunc("clip(view: integer, x: number, y: number, width: number, height: number)",
		"Narrows what follows to a rectangle, until a pop. Under a rotation it is the upright box around that.",
		func(layer *canvas.Layer, args lua.Args) { layer.Clip(rectArg(args, 2)) }),
	stateFunc(`blend(view: integer, mode: "alpha"|"add")`, "Says whether what follows covers the picture, or adds to it as light does.",
		func(layer *canvas.Layer, args lua.Args) { layer.SetAdditive(args.Choice(2, blendNames) == 1) }),
	stateFunc("on_top(view: integer, on_top: boolean)", "Says whether the 3D lines and labels that follow show through the scene.",
		func(layer *canvas.Layer, args lua.Args) { layer.SetOnTop(args.Any(2).Truthy()) }),
	declare.Func("point(view: integer, x: number, y: number) -> x: number, y: number", point,
		"Returns the point that the transform draws at a pixel of the view, such as the one under the mouse."),
}

func point(L *lua.State, args lua.Args) lua.Value {
	return returnPoint(L, Canvas(L).Layer(ViewArg(args, 1)).Unproject(pointArg(args, 2)))
}
