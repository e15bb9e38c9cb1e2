package bgfx

import (
	"github.com/luagfx/luagfx/gfx"
	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/modules/internal/declare"
	"github.com/luagfx/luagfx/lua/modules/math3d"
)

var uniformFuncs = []lua.Func{
	declare.Func(`create_uniform(name: string, type: "s"|"v4"|"m3"|"m4", count?: integer) -> Uniform`, creates(createUniform),
		"Returns the uniform of a name, which all programs share: a sampler, or an array of count vectors or matrices."),
	declare.Func("get_uniform_info(uniform: Uniform) -> name: string, type: string, count: integer", getUniformInfo, "Describes a uniform."),
	declare.Func("set_uniform(uniform: Uniform, ...: lanes)", setUniform(anyUniform),
		"Writes a uniform's first elements, from vectors, matrices or array values. A number fills a vector, as a float uniform needs; "+
			"for a uniform of one vector, two to four numbers are its components. The write travels with the next draw, touch or dispatch, "+
			"and holds for all that execute after it."),
	declare.Func("set_uniform_matrix(uniform: Uniform, ...: mat)", setUniform(matrixUniform), "Is set_uniform for m3 and m4 uniforms only."),
	declare.Func("set_uniform_vector(uniform: Uniform, ...: vec)", setUniform(vectorUniform), "Is set_uniform for v4 uniforms only."),
	declare.Func("set_uniform_command(uniform: Uniform, ...: lanes) -> string", uniformCommand(anyUniform),
		"Returns set_uniform as a command for execute_setter, with the values copied in."),
	declare.Func("set_uniform_matrix_command(uniform: Uniform, ...: mat) -> string", uniformCommand(matrixUniform), "Returns set_uniform_matrix as a command."),
	declare.Func("set_uniform_vector_command(uniform: Uniform, ...: vec) -> string", uniformCommand(vectorUniform), "Returns set_uniform_vector as a command."),
}

// uniformTypes is the set of types that a function writes.
type uniformTypes struct {
	vectors, matrices bool
	names             string
}

var (
	anyUniform    = &uniformTypes{vectors: true, matrices: true, names: "v4, m3 or m4"}
	matrixUniform = &uniformTypes{matrices: true, names: "m3 or m4"}
	vectorUniform = &uniformTypes{vectors: true, names: "v4"}
)

func createUniform(L *lua.State, r *gfx.Renderer, args lua.Args) (gfx.Resource, error) {
	return r.CreateUniform(args.String(1), parsed(args, 2, parseUniformType), args.OptIntIn(3, 1, gfx.MaxUniformCount, 1))
}

func getUniformInfo(L *lua.State, args lua.Args) lua.Value {
	info, err := rendererOf(L).UniformInfo(uniformArg(args, 1))
	L.Check(err)
	return L.Return(lua.String(info.Name), lua.String(uniformTypeNames[info.Type]), integer(info.Count))
}

// uniformArgs returns a uniform and the floats of the arguments after it, which last until the next call.
func (h *Host) uniformArgs(L *lua.State, args lua.Args, accepted *uniformTypes) (gfx.Uniform, []float32) {
	u, floats := uniformClass.Check(args, 1), h.floats[:0]
	for n := 2; n <= max(len(args), 2); n++ {
		switch {
		case u.uniformType == gfx.UniformVec4 && accepted.vectors && args.Get(n).IsNumber():
			if n == 2 && len(args) > 2 && h.isSingle(u) {
				return gfx.Uniform(u.id), h.components(args)
			}
			x := float32(args.Number(n))
			floats = append(floats, x, x, x, x)
		case u.uniformType == gfx.UniformVec4 && accepted.vectors:
			floats = math3d.AppendVectors(L, floats, args, n)
		case u.uniformType == gfx.UniformMat4 && accepted.matrices:
			floats = math3d.AppendMatrices(L, floats, args, n)
		case u.uniformType == gfx.UniformMat3 && accepted.matrices:
			floats = math3d.AppendMatrices3(L, floats, args, n)
		default:
			args.Errorf(1, "%s is of type %s; expected %s", describe(u), uniformTypeNames[u.uniformType], accepted.names)
		}
		if len(floats) > gfx.MaxUniformCount*matrixFloats {
			args.Errorf(n, "no uniform has more than %d elements", gfx.MaxUniformCount)
		}
	}
	if cap(floats) != cap(h.floats) {
		h.floats = floats
	}
	return gfx.Uniform(u.id), floats
}

func (h *Host) isSingle(u *handle) bool {
	info, _ := h.renderer.UniformInfo(gfx.Uniform(u.id)) // the handle is valid
	return info.Count == 1
}

// components reads one vector from the numbers after a uniform.
func (h *Host) components(args lua.Args) []float32 {
	if len(args) > 1+vectorFloats {
		args.Errorf(2+vectorFloats, "the uniform is one vector, of %d numbers", vectorFloats)
	}
	h.floats = append(h.floats[:0], 0, 0, 0, 0)
	for n := 2; n <= len(args); n++ {
		h.floats[n-2] = float32(args.Number(n))
	}
	return h.floats
}

func setUniform(accepted *uniformTypes) lua.Function {
	return func(L *lua.State, args lua.Args) lua.Value {
		host := encoding(L)
		return done(L, host.encoder.SetUniform(host.uniformArgs(L, args, accepted)))
	}
}

func uniformCommand(accepted *uniformTypes) lua.Function {
	return func(L *lua.State, args lua.Args) lua.Value {
		host := running(L)
		uniform, floats := host.uniformArgs(L, args, accepted)
		command, err := host.renderer.AppendSetUniform(nil, uniform, floats)
		L.Check(err)
		return L.AdoptString(command)
	}
}
