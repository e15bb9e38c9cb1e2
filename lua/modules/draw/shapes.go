package draw

import (
	"math"

	"github.com/luagfx/luagfx/gfx/canvas"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

var shapeFuncs = []lua.Func{
	declare.Func("rect(view: integer, x: number, y: number, width: number, height: number, color?: integer, radius?: number, outline?: number)",
		onLayer(rect), "Fills a rectangle, with corners rounded by the radius. With an outline, it fills only that far in from the edge."),
	declare.Func("circle(view: integer, x: number, y: number, radius: number, color?: integer, outline?: number)",
		onLayer(circle), "Fills a circle around x, y. With an outline, it fills only that far in from the edge."),
	declare.Func("line(view: integer, x1: number, y1: number, x2: number, y2: number, color?: integer, width?: number)",
		onLayer(line), "Draws a line with round ends, 1 wide by default."),
	declare.Func("path() -> Path", newPath, "Returns an empty path, for fill and stroke."),
	declare.Func("fill(view: integer, path: Path|number[], color?: integer)", onLayer(fill),
		"Fills a path, or the polygon of a list x1, y1, x2, y2…. A contour inside another makes a hole if it winds the other way."),
	declare.Func("stroke(view: integer, path: Path|number[], color?: integer, width?: number)", onLayer(stroke),
		"Draws a line with round ends and joins along a path, or through a list x1, y1, x2, y2…."),
}

func rect(_ *lua.State, layer *canvas.Layer, args lua.Args) {
	layer.Rect(rectArg(args, 2), ColorArg(args, 6), OptionalNumberArg(args, 7, 0), OptionalNumberArg(args, 8, 0))
}

func circle(_ *lua.State, layer *canvas.Layer, args lua.Args) {
	layer.Circle(pointArg(args, 2), NumberArg(args, 4), ColorArg(args, 5), OptionalNumberArg(args, 6, 0))
}

func line(_ *lua.State, layer *canvas.Layer, args lua.Args) {
	layer.Line(pointArg(args, 2), pointArg(args, 4), ColorArg(args, 6), OptionalNumberArg(args, 7, 1))
}

func fill(L *lua.State, layer *canvas.Layer, args lua.Args) {
	layer.Fill(pathArg(L, args, 2), ColorArg(args, 3))
}

func stroke(L *lua.State, layer *canvas.Layer, args lua.Args) {
	layer.Stroke(pathArg(L, args, 2), ColorArg(args, 3), OptionalNumberArg(args, 4, 1))
}

// ListArg appends the numbers of argument n, which must be a list of finite ones.
func ListArg(numbers []float32, args lua.Args, n int) []float32 {
	list := args.Table(n)
	for i := range list.Len() {
		x, ok := list.GetInt(i + 1).AsNumber()
		if !ok || !(math.Abs(x) <= math.MaxFloat32) {
			args.Errorf(n, "element %d: finite number expected, got %.40v", i+1, list.GetInt(i+1))
		}
		numbers = append(numbers, float32(x))
	}
	return numbers
}

func pathArg(L *lua.State, args lua.Args, n int) *canvas.Path {
	if args.Get(n).Type() == lua.TypeUserdata {
		return &pathClass.Check(args, n).Path
	}
	h := hostKey.Get(L)
	if h.numbers = ListArg(h.numbers[:0], args, n); len(h.numbers)%2 != 0 {
		args.Errorf(n, "expected an x and a y for each point, got %d numbers", len(h.numbers))
	}
	h.path.Clear()
	for i := 0; i < len(h.numbers); i += 2 {
		h.path.LineTo(canvas.Point(h.numbers[i:]))
	}
	return &h.path
}

// path is a script's path, and the bytes that the state counts for it.
type path struct {
	canvas.Path
	charged int
}

var pathClass = lua.NewClass[path]("Path")

// stepBytes allows for a list that has just doubled.
const stepBytes = 64

// building makes a method that changes a path and returns it.
func building(signature, doc string, change func(p *path, args lua.Args)) lua.Method[path] {
	return declare.Method(signature+" -> Path", func(L *lua.State, p *path, args lua.Args) lua.Value {
		change(p, args)
		if more := p.Len()*stepBytes - p.charged; more > 0 {
			L.Charge(more)
			p.charged += more
		}
		return args.Get(1)
	}, doc)
}

func init() {
	pathClass.Define(lua.Spec[path]{
		Doc: "Lines and curves, in one or more contours. Each method returns the path.",
		Methods: []lua.Method[path]{
			building("move(x: number, y: number)", "Begins a contour.", func(p *path, args lua.Args) { p.MoveTo(pointArg(args, 2)) }),
			building("line(x: number, y: number)", "Adds a straight line.", func(p *path, args lua.Args) { p.LineTo(pointArg(args, 2)) }),
			building("quadratic(cx: number, cy: number, x: number, y: number)", "Adds a Bézier curve with one control point.",
				func(p *path, args lua.Args) { p.QuadTo(pointArg(args, 2), pointArg(args, 4)) }),
			building("cubic(cx1: number, cy1: number, cx2: number, cy2: number, x: number, y: number)", "Adds a Bézier curve with two.",
				func(p *path, args lua.Args) { p.CubicTo(pointArg(args, 2), pointArg(args, 4), pointArg(args, 6)) }),
			building("arc(x: number, y: number, radius: number, from: number, to: number)",
				"Adds a line to the circle around x, y, and the circle between two angles from the right.",
				func(p *path, args lua.Args) {
					p.Arc(pointArg(args, 2), NumberArg(args, 4), NumberArg(args, 5), NumberArg(args, 6))
				}),
			building("close()", "Joins the contour's end to its start, and ends it.", func(p *path, _ lua.Args) { p.Close() }),
			building("clear()", "Empties the path, to build it again without garbage.", func(p *path, _ lua.Args) { p.Clear() }),
		},
		Holds:    func(p *path) int { return p.charged },
		Finalize: func(L *lua.State, p *path, _ lua.Value) { L.Refund(p.charged); *p = path{} },
	})
}

func newPath(L *lua.State, _ lua.Args) lua.Value {
	_, value := pathClass.New(L)
	return value
}
