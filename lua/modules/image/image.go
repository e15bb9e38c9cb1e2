// Package image is the Lua module "image": it loads, makes, captures and saves pictures whose
// pixels lie in a memory buffer. [Install] adds it to a state.
//
// An image is a plain table, so that scripts can build their own and pass it to a job. Each call
// therefore checks its fields afresh.
package image

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/luagfx/luagfx/gfx/texture"
	"github.com/luagfx/luagfx/internal/picture"
	"github.com/luagfx/luagfx/internal/wholefile"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/bgfx"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/internal/spelling"
)

// Files decides which files scripts reach.
type Files interface {
	Read(path string) ([]byte, error)
	// Writing comes before each write, and may refuse it.
	Writing(path string) error
}

type host struct {
	files     Files
	metatable *lua.Ref
}

var hostKey = lua.NewKey[host]()

// Install lets the state's scripts require "image".
func Install(L *lua.State, files Files) {
	hostKey.Get(L).files = files
	L.Preload(Module)
}

const (
	formatType  = `"RGBA8"|"RGBA16"|"RGBA32F"`
	optionsType = "{ quality?: integer }"
)

// methods are functions of the module too, where they take any table with an image's fields.
var methods = []lua.Func{
	declare.Func("save(picture: Image, path: string, options?: "+optionsType+")", save,
		"Writes a .png or .jpg file, whole or not at all. The quality of a JPEG is from 1 to 100, and 90 by default."),
	declare.Func(`encode(picture: Image, type?: "png"|"jpeg", options?: `+optionsType+") -> contents: string", encode,
		"Returns the contents of such a file, a PNG by default."),
	declare.Func("get(picture: Image, x: integer, y: integer) -> r: number, g: number, b: number, a: number", get,
		"Returns a pixel, counted from 0 at the top left. Channels reach 255 in RGBA8, 65535 in RGBA16, and are floats in RGBA32F."),
	declare.Func("set(picture: Image, x: integer, y: integer, r: number, g: number, b: number, a?: number)", set,
		"Changes a pixel, which is opaque by default. Integer channels are rounded and clamped."),
	declare.Func("texture(picture: Image, flags?: string) -> Texture", upload, "Makes a texture of it, with the flags of bgfx.create_texture2d."),
}

// Module describes the module.
var Module = &lua.Module{
	Name: "image",
	Doc:  "Loads, makes, captures and saves pictures. The functions that take an image are its methods too.",
	Funcs: append([]lua.Func{
		declare.Func("new(width: integer, height: integer, format?: "+formatType+") -> Image", create, "Makes a transparent black image, RGBA8 by default."),
		declare.Func("load(path: string) -> Image", load,
			"Reads any file that bgfx.create_texture does, in the smallest format that loses nothing. Of several levels, faces or slices it takes the first."),
		declare.Func("decode(contents: data) -> Image", decode, "Is load, for a file's contents."),
		declare.Func("capture(source?: FrameBuffer, options?: { transparent?: boolean }) -> Image", capture,
			"Waits for the last bgfx.frame, and returns what that left in a frame buffer or the back buffer. It is opaque unless transparent is set."),
	}, methods...),
	Classes: []*lua.ClassDoc{{Name: "Image", Doc: "A picture, as a plain table.", Fields: []lua.Param{
		{Name: "width", Type: "integer"}, {Name: "height", Type: "integer"}, {Name: "format", Type: formatType},
		{Name: "pixels", Type: "MemoryBuffer", Doc: "rows from the top, with no gaps; colours are not multiplied by alpha"},
	}, Methods: methodDocs()}},
}

func methodDocs() []lua.Func {
	docs := slices.Clone(methods)
	for i := range docs {
		docs[i].Params, docs[i].Doc = docs[i].Params[1:], "Is image."+docs[i].Name+"."
	}
	return docs
}

func init() {
	Module.Init = func(L *lua.State, _ *lua.Table) {
		index, metatable := L.NewTable(0, len(methods)), L.NewTable(0, 2)
		L.SetFuncs(index, methods)
		metatable.SetString(L, "__index", index.Value())
		metatable.SetString(L, "__name", lua.String("Image"))
		hostKey.Get(L).metatable = L.NewRef(metatable.Value())
		L.NameValue("image", "Image", metatable.Value())
	}
}

var (
	widthKey, heightKey  = lua.Intern("width"), lua.Intern("height")
	formatKey, pixelsKey = lua.Intern("format"), lua.Intern("pixels")
)

func newImage(L *lua.State, r picture.Raster, pixels lua.Value) lua.Value {
	table := L.NewTable(0, 4)
	table.Set(L, widthKey, lua.Int(int64(r.Width)))
	table.Set(L, heightKey, lua.Int(int64(r.Height)))
	table.Set(L, formatKey, lua.String(r.Format.String()))
	table.Set(L, pixelsKey, pixels)
	metatable, _ := hostKey.Get(L).metatable.Value().AsTable()
	L.SetMetatable(table.Value(), metatable)
	return table.Value()
}

var formatNames = []string{"RGBA8", "RGBA16", "RGBA32F"}

func formatOf(args lua.Args, n int, v lua.Value) texture.Format {
	if v.IsNil() {
		return texture.RGBA8
	}
	name, _ := v.AsString()
	i := slices.Index(formatNames, name)
	if i < 0 {
		args.Errorf(n, "%w", spelling.Unknown("format", v.String(), formatNames))
	}
	return [...]texture.Format{texture.RGBA8, texture.RGBA16, texture.RGBA32F}[i]
}

// imageArg reads argument 1. The raster's pixels are for reading, until Lua code runs.
func imageArg(args lua.Args) (r picture.Raster, pixels lua.Value) {
	table := args.Table(1)
	side := func(key lua.Value) int {
		n, ok := table.Get(key).AsExactInt()
		if !ok || n < 1 || n > texture.MaxDimension {
			args.Errorf(1, "field '%s': expected 1 to %d, got %s", key, texture.MaxDimension, table.Get(key))
		}
		return int(n)
	}
	r = picture.Raster{Width: side(widthKey), Height: side(heightKey), Format: formatOf(args, 1, table.Get(formatKey))}
	if pixels = table.Get(pixelsKey); !buffer.IsData(pixels) {
		args.Errorf(1, "field 'pixels': memory buffer or string expected, got %s", pixels.TypeName())
	}
	if r.Pixels = buffer.Bytes(lua.Args{pixels}, 1); len(r.Pixels) != r.Size() {
		args.Errorf(1, "field 'pixels': %dx%d %v takes %d bytes, not %d", r.Width, r.Height, r.Format, r.Size(), len(r.Pixels))
	}
	return r, pixels
}

// onlyOption returns the value of the one field that the table in argument n may have.
func onlyOption(args lua.Args, n int, name string) lua.Value {
	options := args.OptTable(n)
	if options == nil {
		return lua.Nil
	}
	for key := range options.All() {
		if key.String() != name {
			args.Errorf(n, "%w", spelling.Unknown("option", key.String(), []string{name}))
		}
	}
	return options.GetString(name)
}

func create(L *lua.State, args lua.Args) lua.Value {
	r := picture.Raster{
		Width: args.IntIn(1, 1, texture.MaxDimension), Height: args.IntIn(2, 1, texture.MaxDimension), Format: formatOf(args, 3, args.Get(3)),
	}
	pixels, _ := buffer.New(L, r.Size())
	return newImage(L, r, pixels)
}

func load(L *lua.State, args lua.Args) lua.Value {
	path := args.String(1)
	file, err := hostKey.Get(L).files.Read(path)
	if err != nil {
		args.Errorf(1, "%w", err)
	}
	return decodeFile(L, args, path+": ", file)
}

func decode(L *lua.State, args lua.Args) lua.Value {
	return decodeFile(L, args, "", buffer.Bytes(args, 1))
}

func decodeFile(L *lua.State, args lua.Args, errorPrefix string, file []byte) lua.Value {
	r, err := picture.Decode(file, L.CheckMemory)
	if err != nil {
		args.Errorf(1, "%s%w", errorPrefix, err)
	}
	return newImage(L, r, buffer.Adopt(L, r.Pixels))
}

func capture(L *lua.State, args lua.Args) lua.Value {
	transparent := onlyOption(args, 2, "transparent").Truthy()
	r, err := picture.FromFrame(bgfx.Capture(L, args, 1), transparent, L.CheckMemory)
	L.Check(err)
	return newImage(L, r, buffer.Adopt(L, r.Pixels))
}

// encoder reads the image and the options of save and encode.
func encoder(L *lua.State, args lua.Args, jpeg bool) func(io.Writer) error {
	r, _ := imageArg(args)
	quality := int64(90)
	if option := onlyOption(args, 3, "quality"); !option.IsNil() {
		if quality, _ = option.AsExactInt(); quality < 1 || quality > 100 {
			args.Errorf(3, "field 'quality': expected 1 to 100, got %s", option)
		}
	}
	L.CheckMemory(r.Size())
	return func(w io.Writer) error {
		if jpeg {
			return r.EncodeJPEG(interruptible{L, w}, int(quality))
		}
		return r.EncodePNG(interruptible{L, w})
	}
}

// interruptible ends a long encoding at the state's deadline.
type interruptible struct {
	L *lua.State
	io.Writer
}

func (w interruptible) Write(p []byte) (int, error) {
	if err := w.L.Context().Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}

func save(L *lua.State, args lua.Args) lua.Value {
	path := args.String(2)
	ending := slices.Index([]string{".png", ".jpg", ".jpeg"}, strings.ToLower(filepath.Ext(path)))
	if ending < 0 {
		args.Errorf(2, "expected a file name that ends in .png or .jpg, got %.200q", path)
	}
	contents := encoder(L, args, ending > 0)
	err := hostKey.Get(L).files.Writing(path)
	if err == nil {
		err = wholefile.Write(path, contents)
	}
	L.CheckInterrupt()
	if err != nil {
		args.Errorf(2, "%w", err)
	}
	return L.Return()
}

func encode(L *lua.State, args lua.Args) lua.Value {
	var file bytes.Buffer
	err := encoder(L, args, !args.Get(2).IsNil() && args.Choice(2, []string{"png", "jpeg"}) == 1)(&file)
	L.CheckInterrupt()
	L.Check(err)
	return L.NewString(file.String())
}

// pixelArg returns where the pixel of arguments 2 and 3 lies.
func pixelArg(args lua.Args, r picture.Raster) (offset, size int) {
	size = r.Format.RowSize(1)
	return size * (args.IntIn(2, 0, r.Width-1) + r.Width*args.IntIn(3, 0, r.Height-1)), size
}

func get(L *lua.State, args lua.Args) lua.Value {
	r, _ := imageArg(args)
	offset, _ := pixelArg(args, r)
	for _, channel := range r.Get(r.Pixels[offset:]) {
		if r.Format.IsFloat() {
			L.Push(lua.Float(channel))
		} else {
			L.Push(lua.Int(int64(channel)))
		}
	}
	return L.ReturnPushed(4)
}

func set(L *lua.State, args lua.Args) lua.Value {
	r, pixels := imageArg(args)
	color := [4]float64{args.Number(4), args.Number(5), args.Number(6), args.OptNumber(7, r.Full())}
	pixel, err := buffer.Check(lua.Args{pixels}, 1).Writable(pixelArg(args, r))
	if err != nil {
		args.Errorf(1, "%w", err)
	}
	r.Set(pixel, color)
	return L.Return()
}

func upload(L *lua.State, args lua.Args) lua.Value {
	r, pixels := imageArg(args)
	create := bgfx.Module.Funcs[slices.IndexFunc(bgfx.Module.Funcs, func(f lua.Func) bool { return f.Name == "create_texture2d" })]
	return L.ReturnCall(nil, lua.NewFunction(create.Fn), lua.Int(int64(r.Width)), lua.Int(int64(r.Height)), lua.False, lua.Int(1),
		lua.String(r.Format.String()), lua.String(args.OptString(2, "")), pixels)
}
