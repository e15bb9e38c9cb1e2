local bgfx, check, math3d, probe, scene = require "bgfx", require "check", require "math3d", require "probe", require "scene"
local is, refused = check.is, check.refused
scene.start()

local COUNTING = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 }
local colors, bone = bgfx.create_uniform("u_colors", "v4", 3), bgfx.create_uniform("u_bone", "m4")
local normal, sampler = bgfx.create_uniform("u_normal", "m3", 2), bgfx.create_uniform("s_color", "sampler")
is({ bgfx.get_uniform_info(normal) }, { "u_normal", "m3", 2 })
is({ sampler:info() }, { "s_color", "s", 1 })
refused("exists as", bgfx.create_uniform, "u_bone", "v4")
refused("predefined", bgfx.create_uniform, "u_model", "m4")

bgfx.set_uniform(colors, math3d.vector(1, 2, 3, 4), { 5, 6, 7 }, math3d.ref { 8, 9, 10, 11 })
bone:set(COUNTING)
bgfx.set_uniform(normal, COUNTING, { 1, 2, 3, 4, 5, 6, 7, 8, 9 })
is(scene.drawn().Values, {
	u_colors = { 1, 2, 3, 4, 5, 6, 7, 1, 8, 9, 10, 11 }, u_bone = COUNTING,
		u_normal = { 1, 2, 3, 5, 6, 7, 9, 10, 11, 1, 2, 3, 4, 5, 6, 7, 8, 9 },
})
bgfx.set_uniform_vector(colors, math3d.array_vector { { 0, 0, 0, 0 }, { -1, -1, -1, -1 } })
bgfx.set_uniform_matrix(normal, math3d.array_matrix { { s = 2 }, { s = 3 } })
is(scene.drawn().Values, {
	u_colors = { 0, 0, 0, 0, -1, -1, -1, -1, 8, 9, 10, 11 }, u_normal = { 2, 0, 0, 0, 2, 0, 0, 0, 2, 3, 0, 0, 0, 3, 0, 0, 0, 3 },
})
local v = math3d.vector()
refused("takes 1 to 3 elements, not 4", bgfx.set_uniform, colors, v, v, v, v)
refused("bad argument #2 to 'bgfx.set_uniform' (vector expected, got nil)", bgfx.set_uniform, colors)
refused("bad argument #2 to 'bgfx.set_uniform' (matrix expected, got vector)", bgfx.set_uniform, bone, v)
refused('uniform "s_color" is of type s; expected v4, m3 or m4', bgfx.set_uniform, sampler, v)
refused("expected m3 or m4", bgfx.set_uniform_matrix, colors, v)
refused("expected v4", bgfx.set_uniform_vector_command, bone, COUNTING)

-- Numbers are the elements of an array, and the components of one vector.
local one = bgfx.create_uniform("u_one", "v4")
colors:set(0.5, v, 2)
one:set(7)
is(scene.drawn().Values, { u_colors = { 0.5, 0.5, 0.5, 0.5, 0, 0, 0, 1, 2, 2, 2, 2 }, u_one = { 7, 7, 7, 7 } })
bgfx.execute_setter(bgfx.set_uniform_command(one, 1, 2, 3))
is(scene.drawn().Values.u_one, { 1, 2, 3, 0 })
refused("bad argument #6", bgfx.set_uniform, one, 1, 2, 3, 4, 5)
refused("bad argument #3", bgfx.set_uniform, one, 1, v)
refused("matrix expected, got number", bgfx.set_uniform, bone, 1)

-- A touch applies the pending uniforms.
colors:set { 20, 0, 0 }
bgfx.touch(0)
is(scene.drawn().Values.u_colors[1], 20)

local texture, storage = bgfx.create_texture2d(1, 1, false, 1, "RGBA8", "um-p"), bgfx.create_dynamic_index_buffer(2, "r")
bgfx.set_texture(3, sampler, texture)
local draw = scene.drawn()
is(draw.Bindings, { { Resource = probe.id(texture), Stage = 3, Kind = 0, Sampler = { U = 1, V = 0, Min = 1 } } })
is(string.pack("<f", draw.Values.s_color[1]), "\3\0\0\0")
bgfx.set_texture(3, sampler, texture, "vc")
is(scene.drawn().Bindings[1].Sampler, { U = 0, V = 2, Min = 0 })
refused("bad argument #4", bgfx.set_texture, 3, sampler, texture, "rt")
refused("16 is out of range", bgfx.set_texture, 16, sampler, texture)

-- Commands record nothing until they run, in any later frame.
local commands = bgfx.set_uniform_command(colors, { 30, 0, 0 }) .. bgfx.set_uniform_matrix_command(bone, { s = 5 })
	.. bgfx.set_texture_command(1, sampler, texture, "wb") .. bgfx.set_buffer_command(2, storage, "r")
is(scene.drawn().Values.u_colors[1], 20)
bgfx.execute_setter ""
bgfx.execute_setter(commands)
draw = scene.drawn()
is({ draw.Values.u_colors[1], draw.Values.u_bone[1] }, { 30, 5 })
is(draw.Bindings, { { Resource = probe.id(texture), Stage = 1, Sampler = { W = 3 } },
	{ Resource = probe.id(storage), Stage = 2, Read = true, Write = false } })
local later = bgfx.set_uniform_vector_command(colors, { 40, 0, 0 })
refused("does not begin a whole command", bgfx.execute_setter, later .. commands:sub(1, -2))
texture:destroy()
refused("destroyed", bgfx.execute_setter, later .. commands)
is(scene.drawn().Values.u_colors[1], 30)
bgfx.execute_setter(later)
is(scene.drawn().Values.u_colors[1], 40)

-- Shaders and programs.
local vertex = bgfx.create_shader(bgfx.memory_buffer(scene.container("V", scene.VERTEX, { "u_new", 2, 2 }, { "u_model", 4, 1 },
	{ "u_bone", 4, 1 })))
local declared = bgfx.get_shader_uniforms(vertex)
is({ #declared, declared[2], declared[1]:info() }, { 2, bone, "u_new", "v4", 2 })
is(select("#", bgfx.get_shader_uniforms(bgfx.create_shader(scene.FRAGMENT))), 0)
local depth_only = bgfx.create_program(vertex, nil, false)
scene.frame()
is({ #probe.object(depth_only).Stages, #probe.object(scene.program).Stages }, { 1, 2 })
depth_only:destroy()
is(vertex:valid(), true)
refused("create shader", bgfx.create_shader, scene.container("F", scene.FRAGMENT):sub(1, 30))
refused("create program", bgfx.create_program, vertex, vertex)

return "ok"
