package bgfx

import (
	"github.com/luagfx/luagfx/gfx/pipeline"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/membuf"
)

const (
	accessType    = `"r"|"w"|"rw"`
	textureParams = "(stage: integer, sampler: Uniform, texture: Texture, flags?: string)"
	storageParams = "(stage: integer, buffer: " + anyBuffer + ", access: " + accessType + ")"
)

var bindingFuncs = []lua.Func{
	declare.Func("set_texture"+textureParams, setTexture,
		"Binds a texture to one of the 16 stages, and points a sampler uniform at it. Flags, if given, replace all the texture's own sampling flags."),
	declare.Func("set_buffer"+storageParams, setBuffer, "Binds a whole buffer to a stage, as a storage buffer."),
	declare.Func("set_image(stage: integer, texture: Texture, mip: integer, access: "+accessType+", format?: string)", setImage,
		"Binds a mip level to a stage, as an image."),
	declare.Func("set_texture_command"+textureParams+" -> string", textureCommand, "Returns set_texture as a command for execute_setter."),
	declare.Func("set_buffer_command"+storageParams+" -> string", bufferCommand, "Returns set_buffer as a command for execute_setter."),
	declare.Func("execute_setter(commands: string)", executeSetter,
		"Runs commands that were joined with \"..\": all of them, or on an error none. Commands do not keep their resources alive."),
}

// samplerArg returns nil if argument n is, and otherwise scratch.
func samplerArg(args lua.Args, n int, scratch *pipeline.Sampler) *pipeline.Sampler {
	if args.Get(n).IsNil() {
		return nil
	}
	*scratch = parsed(args, n, pipeline.ParseSampler)
	return scratch
}

func setTexture(L *lua.State, args lua.Args) lua.Value {
	var sampler pipeline.Sampler
	return done(L, encoderOf(L).SetTexture(stageArg(args, 1), uniformArg(args, 2), textureArg(args, 3), samplerArg(args, 4, &sampler)))
}

func setBuffer(L *lua.State, args lua.Args) lua.Value {
	return done(L, encoderOf(L).SetBuffer(stageArg(args, 1), storageArg(args, 2), parsed(args, 3, parseAccess)))
}

func setImage(L *lua.State, args lua.Args) lua.Value {
	return done(L, encoderOf(L).SetImage(stageArg(args, 1), textureArg(args, 2), sizeArg(args, 3),
		parsed(args, 4, parseAccess), optionalFormatArg(args, 5)))
}

func textureCommand(L *lua.State, args lua.Args) lua.Value {
	var sampler pipeline.Sampler
	command, err := rendererOf(L).AppendSetTexture(nil, stageArg(args, 1), uniformArg(args, 2), textureArg(args, 3), samplerArg(args, 4, &sampler))
	L.Check(err)
	return L.AdoptString(command)
}

func bufferCommand(L *lua.State, args lua.Args) lua.Value {
	command, err := rendererOf(L).AppendSetBuffer(nil, stageArg(args, 1), storageArg(args, 2), parsed(args, 3, parseAccess))
	L.Check(err)
	return L.AdoptString(command)
}

func executeSetter(L *lua.State, args lua.Args) lua.Value {
	blame(args, 1, encoderOf(L).Execute(membuf.StringSource(args.String(1)).Bytes()))
	return L.Return()
}
