// Package draw is the Lua module "draw": shapes, images and text without a shader, from package
// canvas. [Install] adds it to a state that has "bgfx".
package draw

import (
	"math"
	"slices"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/gfx/canvas/text"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
)

// host is the module's side of one state.
type host struct {
	bgfx    *bgfx.Host
	canvas  *canvas.Canvas
	font    *text.Font
	block   text.Block  // scratch space for measuring
	path    canvas.Path // and for lists of points
	numbers []float32
}

var hostKey = lua.NewKey[host]()

// Install lets the state's scripts require "draw".
func Install(L *lua.State) {
	h := hostKey.Get(L)
	h.bgfx = bgfx.HostOf(L)
	L.Preload(Module)
	L.BeforeClose(func() {
		if h.canvas != nil {
			h.canvas.Close()
			h.canvas = nil
		}
	})
}

// Module describes the module.
var Module = &lua.Module{
	Name: "draw",
	Doc: "Shapes, images and text, and lines and labels in the 3D scene, with no shader to write. Positions are pixels from the view's " +
		"top left, angles are radians clockwise, and colours are 0xRRGGBBAA. What is drawn shows in the order made, over all else in its view.",
}

func init() {
	Module.Funcs = slices.Concat(textFuncs, shapeFuncs, imageFuncs, stateFuncs, sceneFuncs)
	Module.Classes = []*lua.ClassDoc{fontClass.Docs(), pathClass.Docs(), regionClass.Docs()}
}

// Canvas returns the canvas of the running renderer, or raises an error.
func Canvas(L *lua.State) *canvas.Canvas {
	h := hostKey.Get(L)
	r := h.bgfx.Renderer()
	if r == nil {
		L.Errorf("the renderer is not running; draw from a callback of app.run, or call bgfx.init first")
	}
	if h.canvas == nil || h.canvas.Renderer() != r {
		h.canvas = canvas.New(r)
	}
	return h.canvas
}

// onLayer makes a binding of a function that draws in the view of argument 1.
func onLayer(draw func(L *lua.State, layer *canvas.Layer, args lua.Args)) lua.Function {
	return func(L *lua.State, args lua.Args) lua.Value {
		c := Canvas(L)
		draw(L, c.Layer(ViewArg(args, 1)), args)
		return done(L, c)
	}
}

func done(L *lua.State, c *canvas.Canvas) lua.Value {
	if err := c.Err(); err != nil {
		L.Raise(err)
	}
	return L.Return()
}

// ViewArg returns argument n, which must be the number of a view.
func ViewArg(args lua.Args, n int) int { return args.IntIn(n, 0, gfx.MaxViews-1) }

// NumberArg returns argument n, which must be finite as a float32.
func NumberArg(args lua.Args, n int) float32 {
	x, ok := args.Get(n).AsNumber()
	if !ok {
		x = args.Number(n)
	}
	if !(x >= -math.MaxFloat32 && x <= math.MaxFloat32) {
		args.Errorf(n, "finite number expected, got %v", args.Get(n))
	}
	return float32(x)
}

// OptionalNumberArg is NumberArg with a value that stands in for nil.
func OptionalNumberArg(args lua.Args, n int, absent float32) float32 {
	if args.Get(n).IsNil() {
		return absent
	}
	return NumberArg(args, n)
}

// ColorArg returns argument n, which must be a colour. Nil is white.
func ColorArg(args lua.Args, n int) canvas.Color {
	color := args.OptInt(n, int64(canvas.White))
	if color < 0 || color > math.MaxUint32 {
		args.Errorf(n, "%d is not a colour; expected 0xRRGGBBAA", color)
	}
	return canvas.Color(color)
}

func pointArg(args lua.Args, n int) canvas.Point {
	return canvas.Point{NumberArg(args, n), NumberArg(args, n+1)}
}

func rectArg(args lua.Args, n int) canvas.Rect {
	return canvas.Rect{X: NumberArg(args, n), Y: NumberArg(args, n+1), Width: NumberArg(args, n+2), Height: NumberArg(args, n+3)}
}

func returnPoint(L *lua.State, p canvas.Point) lua.Value {
	return L.Return(lua.Float(float64(p[0])), lua.Float(float64(p[1])))
}
