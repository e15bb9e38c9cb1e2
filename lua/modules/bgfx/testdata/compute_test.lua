local bgfx, check, probe, scene = require "bgfx", require "check", require "probe", require "scene"
local is, refused, id = check.is, check.refused, probe.id
scene.start()

local compute = bgfx.create_program(bgfx.create_shader(scene.COMPUTE))
local commands, image = bgfx.create_indirect_buffer(5), bgfx.create_texture2d(4, 4, true, 1, "RGBA8", "bc")
is(commands:count(), 5)

bgfx.set_buffer(0, commands, "w")
bgfx.set_image(1, image, 2, "rw")
bgfx.dispatch(1, compute, 2, 0, 4, "")
bgfx.set_image(1, image, 0, "r", "R32U")
bgfx.dispatch(1, compute)
bgfx.dispatch_indirect(1, compute, commands, 1, 2)
local storage = { Resource = id(commands), Stage = 0, Kind = 2, Read = false, Write = true }
is(scene.frame().Dispatches, {
	{ View = 1, Program = id(compute), Groups = { 2, 1, 4 },
		Bindings = { storage, { Resource = id(image), Mip = 2, Read = true, Write = true, Format = "RGBA8" } } },
	{ Groups = { 1, 1, 1 }, Bindings = { storage, { Stage = 1, Kind = 1, Mip = 0, Read = true, Write = false, Format = "R32U" } } },
	{ Indirect = { Buffer = id(commands), First = 1, Count = 2 }, Bindings = {} },
})
refused("dispatch", bgfx.dispatch, 0, scene.program)
refused("VertexBuffer, IndexBuffer or IndirectBuffer expected, got Texture", bgfx.set_buffer, 0, image, "r")

local counts = bgfx.create_index_buffer({ 0, 0, 3 }, "d")
bgfx.set_vertex_buffer(scene.triangle)
bgfx.submit_indirect(0, scene.program, commands, 2, 3, 9, "")
bgfx.submit_indirect_count(0, scene.program, commands, 1, counts, 2, 3, 8, "")
bgfx.submit_indirect_count(0, scene.program, commands, 0, counts, nil, nil, 7, "")
bgfx.submit_indirect(0, scene.program, commands)
is(scene.frame().Draws, {
	{ Indirect = { Buffer = id(commands), First = 0, Count = 1, CountBuffer = 0 } },
	{ Indirect = { First = 0, Count = 5, CountBuffer = id(counts), CountOffset = 0 } },
	{ Indirect = { First = 1, Count = 3, CountBuffer = id(counts), CountOffset = 8 } },
	{ Indirect = { First = 2, Count = 3 } },
})

return "ok"
