package bgfx

import (
	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/gfx/shader"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/buffer"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
)

var programFuncs = []lua.Func{
	declare.Func("create_shader(file: data, options?: { path?: string }) -> Shader", creates(createShader),
		"Reads plain GLSL, or a shader that bgfx's shaderc compiled for OpenGL. Mistakes in the GLSL are found by create_program. "+
			"The path names the shader, and is where its includes start; by default that is the script's folder."),
	declare.Func("create_program(vertex: Shader, fragment?: Shader, hand_over?: boolean) -> Program", creates(createProgram),
		"Compiles and links shaders, and keeps them alive. Without a fragment shader it only writes depth. Shaders that are handed over end with the program.",
		declare.Form("(compute: Shader, hand_over?: boolean) -> Program", "Makes a compute program.")),
	declare.Func("get_shader_uniforms(shader: Shader) -> Uniform[]?", getShaderUniforms,
		"Returns the uniforms that a shader declares, without the predefined ones, or no value if there are none. The handles are borrowed."),
}

func createShader(L *lua.State, r *gfx.Renderer, args lua.Args) (gfx.Resource, error) {
	host, o := hostKey.Get(L), options{args: args, n: 2}
	o.table, _ = args.Get(2).AsTable() // anything else is a stray result of another call, such as gsub's count
	o.refuseUnknown([]string{"path"})
	file := shader.File{Path: o.text("path", ""), Data: buffer.Bytes(args, 1), Read: host.config.ReadFile}
	if len(file.Path) > gfx.MaxNameLength {
		args.Errorf(2, "the path has more than %d bytes", gfx.MaxNameLength)
	}
	h, err := host.config.Swaps.LoadShader(r, file)
	if err == nil && file.Path != "" {
		_ = r.SetName(h.Handle(), file.Path) // with no room for a name, it does without
	}
	return h, err
}

func createProgram(L *lua.State, r *gfx.Renderer, args lua.Args) (gfx.Resource, error) {
	first := shaderArg(args, 1)
	var second gfx.Shader
	handOver := args.Bool(3)
	if args.Get(2).Type() == lua.TypeBoolean {
		handOver = args.Bool(2)
	} else if !args.Get(2).IsNil() {
		second = shaderArg(args, 2)
	}
	return r.CreateProgram(first, second, handOver && !hostKey.Get(L).isGuest())
}

func getShaderUniforms(L *lua.State, args lua.Args) lua.Value {
	uniforms, err := rendererOf(L).ShaderUniforms(shaderArg(args, 1))
	if len(uniforms) == 0 {
		return done(L, err)
	}
	list := L.NewTable(len(uniforms), 0)
	for i, uniform := range uniforms {
		list.SetInt(L, int64(i+1), borrowed(L, uniform.Handle(), args[0]))
	}
	return list.Value()
}
