package bgfx

import (
	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/math3d"
)

const ratioType = `"1x"|"1/2"|"1/4"|"1/8"|"1/16"|"2x"`

var viewFuncs = []lua.Func{
	declare.Func("set_view_rect(view: integer, x: integer, y: integer, width: integer, height: integer)", setViewRect,
		"Sets the pixels that a view draws on, from the top left. Views are numbered 0 to 255, and keep their settings from frame to frame.",
		declare.Form("(view: integer, x: integer, y: integer, ratio?: "+ratioType+")", "Takes the size from the back buffer as it is now.")),
	declare.Func("set_view_clear(view: integer, flags: string, rgba?: integer, depth?: number, stencil?: integer)", setViewClear,
		"Sets what a view clears when it runs: C colour, D depth, S stencil. The defaults are opaque black, 1 and 0."),
	declare.Func("set_view_clear_mrt(view: integer, flags: string, depth: number, stencil: integer, ...: integer?)", setViewClearPalette,
		"Is set_view_clear with a palette index for each colour attachment. Those without one get entry 15."),
	declare.Func("set_palette_color(index: integer, rgba: integer)", setPaletteColor, "Sets one of the 16 colours for clears and texture borders.",
		declare.Form("(index: integer, r: number, g: number, b: number, a: number)", "Takes components from 0 to 1.")),
	declare.Func("set_view_transform(view: integer, camera?: mat, projection?: mat)", setViewTransform, "Sets u_view and u_proj; nil is the identity."),
	declare.Func("set_view_frame_buffer(view: integer, target?: FrameBuffer)", setViewFrameBuffer, "Sets what a view draws into; nil is the back buffer."),
	declare.Func("set_view_mode(view: integer, mode?: string)", setViewMode,
		"Sets the order of a view's draws: s as submitted, d by rising depth, D by falling depth, and by default by blending, then program, then depth."),
	declare.Func("set_view_order(views?: integer[])", setViewOrder, "Makes the views run in the order listed; nil restores the order of their numbers."),
	declare.Func("set_view_name(view: integer, name: string)", setViewName, "Labels a view, for statistics and graphics debuggers."),
	declare.Func("touch(view: integer)", touch, "Makes a view run, and so clear, without drawing. It resets the draw state and applies the pending uniforms."),
}

func setViewRect(L *lua.State, args lua.Args) lua.Value {
	r, view, x, y := rendererOf(L), viewArg(args, 1), coordinateArg(args, 2), coordinateArg(args, 3)
	if isRatio(args.Get(4)) || args.Get(4).IsNil() && args.Get(5).IsNil() {
		return done(L, r.SetViewRectRatio(view, x, y, optionalParsed(args, 4, parseRatio, "1x")))
	}
	return done(L, r.SetViewRect(view, x, y, sizeArg(args, 4), sizeArg(args, 5)))
}

func setViewClear(L *lua.State, args lua.Args) lua.Value {
	const opaqueBlack = 0x000000ff
	return done(L, rendererOf(L).SetViewClear(viewArg(args, 1), parsed(args, 2, parseClearFlags),
		optionalWordArg(args, 3, opaqueBlack), float32(args.OptNumber(4, 1)), optionalByteArg(args, 5)))
}

func setViewClearPalette(L *lua.State, args lua.Args) lua.Value {
	const first = 5
	r, view, flags := rendererOf(L), viewArg(args, 1), parsed(args, 2, parseClearFlags)
	depth, stencil := float32(args.Number(3)), byteArg(args, 4)
	if len(args) >= first+driver.MaxAttachments {
		args.Errorf(first+driver.MaxAttachments, "there may be at most %d palette indices", driver.MaxAttachments)
	}
	var indices [driver.MaxAttachments]int
	for i := range indices {
		indices[i] = gfx.NoPaletteIndex
		if args.OptInt(first+i, gfx.NoPaletteIndex) != gfx.NoPaletteIndex {
			indices[i] = args.IntIn(first+i, 0, pipeline.PaletteSize-1)
		}
	}
	return done(L, r.SetViewClearPalette(view, flags, depth, stencil, indices[:]...))
}

func setPaletteColor(L *lua.State, args lua.Args) lua.Value {
	r, index := rendererOf(L), args.IntIn(1, 0, pipeline.PaletteSize-1)
	var color pipeline.Color
	switch len(args) {
	case 2:
		color = pipeline.RGBA(wordArg(args, 2))
	case 5:
		for i := range color {
			if color[i] = float32(args.Number(i + 2)); !(color[i] >= 0 && color[i] <= 1) {
				args.Errorf(i+2, "%v is out of range; expected 0 to 1", args[i+1])
			}
		}
	default:
		wrongCount(args, "2 or 5")
	}
	return done(L, r.SetPaletteColor(index, color))
}

func optionalMatrixArg(args lua.Args, n int, scratch *[16]float32) *gfx.Matrix {
	if args.Get(n).IsNil() {
		return nil
	}
	return (*gfx.Matrix)(math3d.MatrixArg(args, n, scratch))
}

func setViewTransform(L *lua.State, args lua.Args) lua.Value {
	var camera, projection [16]float32
	return done(L, rendererOf(L).SetViewTransform(viewArg(args, 1), optionalMatrixArg(args, 2, &camera), optionalMatrixArg(args, 3, &projection)))
}

func setViewFrameBuffer(L *lua.State, args lua.Args) lua.Value {
	return done(L, rendererOf(L).SetViewFrameBuffer(viewArg(args, 1), targetArg(args, 2)))
}

func setViewMode(L *lua.State, args lua.Args) lua.Value {
	return done(L, rendererOf(L).SetViewMode(viewArg(args, 1), optionalParsed(args, 2, parseViewMode, "")))
}

func setViewOrder(L *lua.State, args lua.Args) lua.Value {
	r := rendererOf(L)
	var order []int
	if list := args.OptTable(1); list != nil {
		if list.Len() > gfx.MaxViews {
			args.Errorf(1, "the list has %d views, but there are only %d", list.Len(), gfx.MaxViews)
		}
		order = make([]int, 0, gfx.MaxViews)
		for i := range list.Len() {
			view, err := toInteger(list.GetInt(i+1), 0, gfx.MaxViews-1)
			blameElement(args, 1, i+1, err)
			order = append(order, view)
		}
	}
	blame(args, 1, r.SetViewOrder(order))
	return L.Return()
}

func setViewName(L *lua.State, args lua.Args) lua.Value {
	return done(L, rendererOf(L).SetViewName(viewArg(args, 1), args.String(2)))
}

func touch(L *lua.State, args lua.Args) lua.Value {
	return done(L, encoderOf(L).Touch(viewArg(args, 1)))
}
