package bgfx

import (
	"fmt"
	"math"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/driver"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

var frameBufferFuncs = []lua.Func{
	declare.Func("create_frame_buffer(width: integer, height: integer, format: string, flags?: string) -> FrameBuffer", creates(createFrameBuffer),
		`Makes a frame buffer with one texture of its own, colour or depth. The texture's flags default to "ucvc".`,
		declare.Form("(ratio: "+ratioType+", format: string, flags?: string) -> FrameBuffer", "Makes one that follows the size of the back buffer."),
		declare.Form("(attachments: (Texture|{ handle: Texture, mip?: integer, layer?: integer, numlayer?: integer, resolve?: string, access?: string })[], "+
			"hand_over?: boolean) -> FrameBuffer",
			`Joins up to eight render targets, and keeps them alive. Mip levels are made after drawing unless resolve is "". `+
				"Textures that are handed over end with the frame buffer."),
		declare.Form("(window: Window, width: integer, height: integer, format?: string, depth_format?: string) -> FrameBuffer",
			"Makes one that is shown in a further window.")),
	declare.Func("get_texture(frame_buffer: FrameBuffer, attachment?: integer) -> Texture", getTexture,
		"Returns an attachment, by default 0. The handle is borrowed: it needs no destroy, and keeps the frame buffer from being collected."),
}

func createFrameBuffer(L *lua.State, r *gfx.Renderer, args lua.Args) (gfx.Resource, error) {
	switch args.Get(1).Type() {
	case lua.TypeTable:
		return r.CreateFrameBufferFrom(attachmentsArg(args, 1), args.Bool(2) && !hostKey.Get(L).isGuest())
	case lua.TypeNumber, lua.TypeString:
		desc, n := sizeOrRatioArgs(args)
		desc.Format, desc.Flags = formatArg(args, n), textureFlagsArg(args, n+1, "ucvc")
		return r.CreateFrameBuffer(desc)
	case lua.TypeUserdata:
		window, _, _, err := hostKey.Get(L).window(args[0])
		blame(args, 1, err)
		return r.CreateWindowFrameBuffer(window, extentArg(args, 2), extentArg(args, 3), optionalFormatArg(args, 4), optionalFormatArg(args, 5))
	}
	args.TypeError(1, "width, ratio, list of textures or window")
	return nil, nil
}

func attachmentsArg(args lua.Args, n int) []gfx.Attachment {
	list := args.Table(n)
	count := list.Len()
	if count < 1 || count > driver.MaxAttachments {
		args.Errorf(n, "the list has %d attachments; expected 1 to %d", count, driver.MaxAttachments)
	}
	attachments := make([]gfx.Attachment, count)
	for i := range count {
		entry := list.GetInt(i + 1)
		if t, ok := entry.AsTable(); ok {
			attachments[i] = readAttachment(options{table: t, args: args, n: n, place: fmt.Sprintf("element %d: ", i+1)})
		} else if h, ok := textureClass.Get(entry); ok {
			attachments[i].Texture = gfx.Texture(h.id)
		} else {
			blameElement(args, n, i+1, mismatch("Texture or table", entry))
		}
	}
	return attachments
}

func readAttachment(o options) gfx.Attachment {
	o.refuseUnknown([]string{"handle", "access", "resolve", "mip", "layer", "numlayer"})
	h, ok := textureClass.Get(o.get("handle"))
	if !ok {
		o.check("handle", mismatch("Texture", o.get("handle")))
	}
	parsedField(o, "access", parseAccess, "w") // checked, and ignored
	resolve := o.text("resolve", "g")
	if resolve != "g" && resolve != "" {
		o.check("resolve", fmt.Errorf(`expected "g" or "", got %.40q`, resolve))
	}
	return gfx.Attachment{
		Texture: gfx.Texture(h.id), KeepMips: resolve == "", Mip: o.integer("mip", 0, math.MaxInt32, 0),
		Layer: o.integer("layer", 0, math.MaxInt32, 0), Layers: o.integer("numlayer", 1, math.MaxInt32, 1),
	}
}

func getTexture(L *lua.State, args lua.Args) lua.Value {
	part, err := rendererOf(L).FrameBufferTexture(frameBufferArg(args, 1), args.OptIntIn(2, 0, driver.MaxAttachments-1, 0))
	L.Check(err)
	return borrowed(L, part.Handle(), args[0])
}

func frameBufferSize(L *lua.State, args lua.Args) lua.Value {
	width, height, err := rendererOf(L).FrameBufferSize(frameBufferArg(args, 1))
	L.Check(err)
	return L.Return(integer(width), integer(height))
}
