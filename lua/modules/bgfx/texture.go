package bgfx

import (
	"math"

	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/membuf"
)

const (
	textureInfoType = "{ format: string, storageSize: integer, width: integer, height: integer, depth: integer, " +
		"numLayers: integer, numMips: integer, bitsPerpixel: integer, cubeMap: boolean }"
	rectParams = "layer: integer, mip: integer, x: integer, y: integer, width: integer, height: integer, pixels: data, pitch?: integer"
)

var textureFuncs = []lua.Func{
	declare.Func("create_texture(file: data, flags?: string, skip?: integer, info?: table) -> Texture", creates(createTexture),
		"Makes a texture from a DDS, KTX, PVR, PNG, JPEG, WebP, BMP or TGA file. The flags are those of create_texture2d, and mg, which makes mip levels "+
			"for a file that has none. Skip drops the largest levels, and info is filled as Texture:info would describe the file.",
		declare.Form("(file: data, skip: integer, info?: table) -> Texture", "Leaves the flags out."),
		declare.Form("(file: data, flags: string, info: table) -> Texture", "Leaves skip out."),
		declare.Form("(file: data, info: table) -> Texture", "Leaves both out.")),
	declare.Func("create_texture2d(width: integer, height: integer, mips: boolean, layers: integer, format: string, flags?: string, pixels?: data) -> Texture",
		creates(createTexture2D),
		"Makes a texture, which cannot be updated if it is given pixels. Flags are pairs of characters. "+
			"Addressing: u, v, w or a for all, then w repeat, m mirror, c clamp, b border. Filters: - minify, + magnify, * mip or a for all, "+
			"then l linear, p point, a anisotropic. c0 to cf: border colour from the palette. c then one of < [ = ] > ! - +: depth comparison. "+
			"ss: sample the stencil. rt: render target; rw: write-only target; r2 r4 r8 rx: multisampled; rs: read per sample. "+
			"br: read back; bw: blit destination; bc: compute write. Sg: sRGB.",
		declare.Form("(ratio: "+ratioType+", mips: boolean, layers: integer, format: string, flags?: string) -> Texture",
			"Makes one that follows the size of the back buffer.")),
	declare.Func("create_texturecube(size: integer, mips: boolean, layers: integer, format: string, flags?: string, pixels?: data) -> Texture",
		creates(createTextureCube), "Makes a cube map. Pixels go by layer, then face, then mip level."),
	declare.Func("create_texture3d(width: integer, height: integer, depth: integer, mips: boolean, format: string, flags?: string, pixels?: data) -> Texture",
		creates(createTexture3D), "Makes a 3D texture."),
	declare.Func("update_texture2d(texture: Texture, "+rectParams+")", updateTexture2D,
		"Overwrites a rectangle. The pitch is the bytes from one row to the next; by default rows are tightly packed."),
	declare.Func(`update_texturecube(texture: Texture, side: "+X"|"-X"|"+Y"|"-Y"|"+Z"|"-Z", `+rectParams+")", updateTextureCube,
		"Overwrites a rectangle of one side of a cube map."),
	declare.Func("is_texture_valid(depth: integer, cube: boolean, layers: integer, format: string, flags: string) -> boolean", isTextureValid,
		"Tells whether the device can make such a texture."),
}

func textureFlagsArg(args lua.Args, n int, absent string) gfx.TextureFlags {
	return optionalParsed(args, n, gfx.ParseTextureFlags, absent)
}

func optionalDataArg(L *lua.State, args lua.Args, n int) membuf.Source {
	if args.Get(n).IsNil() {
		return nil
	}
	return buffer.Data(L, args, n)
}

// parseLoadFlags reads texture flags among which the pair "mg" may stand.
func parseLoadFlags(text string) (options gfx.LoadOptions, err error) {
	others := make([]byte, 0, len(text))
	for i := 0; i < len(text); i += 2 {
		if pair := text[i:min(i+2, len(text))]; pair == "mg" {
			options.Mips = true
		} else {
			others = append(others, pair...)
		}
	}
	options.Flags, err = gfx.ParseTextureFlags(string(others))
	return options, err
}

// infoRoom is more than putShape takes.
const infoRoom = 2048

func createTexture(L *lua.State, r *gfx.Renderer, args lua.Args) (gfx.Resource, error) {
	file, n := buffer.Data(L, args, 1), 2
	var options gfx.LoadOptions
	if args.Get(n).IsString() {
		options = parsed(args, n, parseLoadFlags)
		n++
	}
	if args.Get(n).IsNumber() {
		options.Skip = sizeArg(args, n)
		n++
	}
	info := args.OptTable(n)
	L.CheckMemory(infoRoom) // since a texture that missed its userdata could never be freed
	handle, shape, err := r.LoadTexture(file, options)
	if err != nil {
		return nil, err
	}
	hostKey.Get(L).config.Swaps.NoteTexture(r, handle, buffer.Bytes(args, 1), options)
	if info != nil {
		putShape(record{L, info}, shape)
	}
	return handle, nil
}

func putShape(info record, shape texture.Shape) {
	info.put("format", lua.String(shape.Format.String()))
	info.putInt("storageSize", shape.Size())
	info.putInt("width", shape.Width)
	info.putInt("height", shape.Height)
	info.putInt("depth", shape.Depth)
	info.putInt("numLayers", shape.Layers)
	info.putInt("numMips", shape.Mips)
	info.putInt("bitsPerpixel", shape.Format.BitsPerPixel())
	info.put("cubeMap", lua.Bool(shape.Cube))
}

func textureInfo(L *lua.State, args lua.Args) lua.Value {
	info, err := rendererOf(L).TextureInfo(textureArg(args, 1))
	L.Check(err)
	result := newRecord(L)
	putShape(result, info.Shape)
	return result.Value()
}

// sizeOrRatioArgs reads a width and a height, or a ratio, and returns the number of the next argument.
func sizeOrRatioArgs(args lua.Args) (desc gfx.TextureDesc, next int) {
	if isRatio(args.Get(1)) {
		return gfx.TextureDesc{Ratio: parsed(args, 1, parseRatio)}, 2
	}
	return gfx.TextureDesc{Width: extentArg(args, 1), Height: extentArg(args, 2)}, 3
}

// finishTexture reads the format, the flags and the pixels, from argument n on.
func finishTexture(L *lua.State, r *gfx.Renderer, desc gfx.TextureDesc, args lua.Args, n int) (gfx.Resource, error) {
	desc.Format, desc.Flags = formatArg(args, n), textureFlagsArg(args, n+1, "")
	return r.CreateTexture(desc, optionalDataArg(L, args, n+2))
}

func createTexture2D(L *lua.State, r *gfx.Renderer, args lua.Args) (gfx.Resource, error) {
	desc, n := sizeOrRatioArgs(args)
	desc.Mips, desc.Layers = args.Bool(n), sizeArg(args, n+1)
	return finishTexture(L, r, desc, args, n+2)
}

func createTextureCube(L *lua.State, r *gfx.Renderer, args lua.Args) (gfx.Resource, error) {
	size := extentArg(args, 1)
	return finishTexture(L, r, gfx.TextureDesc{Cube: true, Width: size, Height: size, Mips: args.Bool(2), Layers: sizeArg(args, 3)}, args, 4)
}

func createTexture3D(L *lua.State, r *gfx.Renderer, args lua.Args) (gfx.Resource, error) {
	return finishTexture(L, r, gfx.TextureDesc{
		Volume: true, Width: extentArg(args, 1), Height: extentArg(args, 2), Depth: extentArg(args, 3), Mips: args.Bool(4),
	}, args, 5)
}

// rectArgs reads a rectangle, its pixels and their pitch, from argument n on.
func rectArgs(L *lua.State, args lua.Args, n int) (rect gfx.TextureRect, pixels membuf.Source, pitch int) {
	rect = gfx.TextureRect{
		Layer: sizeArg(args, n), Mip: sizeArg(args, n+1),
		X: sizeArg(args, n+2), Y: sizeArg(args, n+3), Width: sizeArg(args, n+4), Height: sizeArg(args, n+5),
	}
	pixels = buffer.Data(L, args, n+6)
	if pitch = optionalSizeArg(args, n+7, 0); pitch == math.MaxUint16 { // bgfx's word for tightly packed
		pitch = 0
	}
	return rect, pixels, pitch
}

func updateTexture2D(L *lua.State, args lua.Args) lua.Value {
	r, target := rendererOf(L), textureArg(args, 1)
	rect, pixels, pitch := rectArgs(L, args, 2)
	return done(L, r.UpdateTexture(target, rect, pixels, pitch))
}

func updateTextureCube(L *lua.State, args lua.Args) lua.Value {
	r, target, side := rendererOf(L), textureArg(args, 1), parsed(args, 2, parseCubeSide)
	rect, pixels, pitch := rectArgs(L, args, 3)
	return done(L, r.UpdateTextureCube(target, side, rect, pixels, pitch))
}

func isTextureValid(L *lua.State, args lua.Args) lua.Value {
	return lua.Bool(rendererOf(L).CheckTexture(gfx.TextureDesc{
		Depth: sizeArg(args, 1), Cube: args.Bool(2), Layers: sizeArg(args, 3),
		Format: formatArg(args, 4), Flags: parsed(args, 5, gfx.ParseTextureFlags),
	}) == nil)
}
