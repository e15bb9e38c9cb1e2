local bgfx, check, probe, scene = require "bgfx", require "check", require "probe", require "scene"
local is, refused = check.is, check.refused
scene.start()

local function settle()
	for _ = 1, 2 do collectgarbage() bgfx.frame() end
	return bgfx.get_stats "n"
end
local function target() return bgfx.create_texture2d(4, 4, false, 1, "RGBA8", "rt") end

local kinds = {
	["vertex buffer"] = { "numVertexBuffers", function() return scene.vertices(1) end },
	["dynamic vertex buffer"] = { "numDynamicVertexBuffers", function() return bgfx.create_dynamic_vertex_buffer(1) end },
	["index buffer"] = { "numIndexBuffers", function() return bgfx.create_index_buffer { 0 } end },
	["indirect buffer"] = { "numIndirectBuffers", function() return bgfx.create_indirect_buffer(1) end },
	["texture"] = { "numTextures", target },
	["frame buffer"] = { "numFrameBuffers", function() return bgfx.create_frame_buffer(4, 4, "RGBA8") end },
	["shader"] = { "numShaders", function() return bgfx.create_shader(scene.COMPUTE) end },
	["program"] = { "numPrograms", function() return bgfx.create_program(bgfx.create_shader(scene.COMPUTE), true) end },
	["uniform"] = { "numUniforms", function() return bgfx.create_uniform("label", "v4") end },
	["occlusion query"] = { "numOcclusionQueries", bgfx.create_occlusion_query },
}
for kind, about in pairs(kinds) do
	local counter, create = table.unpack(about)
	local before = settle()[counter]
	local handle = create()
	if kind ~= "uniform" then handle:set_name "label" end
	is({ handle:valid(), settle()[counter] }, { true, before + 1 })
	handle:destroy()
	local line = debug.getinfo(1, "l").currentline - 1
	is({ handle:valid(), settle()[counter] }, { false, before })
	refused(('%s "label" was destroyed at testdata/handle_test.lua:%d'):format(kind, line), bgfx.destroy, handle)

	do local closing <close> = create() handle = closing end
	is({ handle:valid(), settle()[counter] }, { false, before })
	do local closing <close> = create() bgfx.destroy(closing) end

	handle = create()
	for _ = 1, 2 do getmetatable(handle).__gc(handle) end
	is({ handle:valid(), settle()[counter] }, { false, before })

	create()
	is(settle()[counter], before)
end
bgfx.destroy()
bgfx.destroy(nil)
refused("handle expected, got VertexLayout", bgfx.destroy, scene.layout)
refused("bad argument #2 to 'bgfx.submit' (Program expected, got VertexBuffer)", bgfx.submit, 0, scene.triangle)
bgfx.set_name(scene.triangle, "triangle")
scene.frame()
is(probe.object(scene.triangle).Label, "triangle")

-- A resource that is dropped or destroyed after a draw is still there for it.
for _, finish in ipairs { function() end, bgfx.destroy } do
	local id
	do
		local vertices = scene.vertices(3)
		id = probe.id(vertices)
		bgfx.set_vertex_buffer(vertices)
		bgfx.submit(0, scene.program)
		finish(vertices)
	end
	collectgarbage()
	is(scene.frame(), { Draws = { { Streams = { { Buffer = id }, {}, {}, {} } } }, Destroyed = { id } })
end

-- Each creation of a shared resource needs its own destroy.
local tint = bgfx.create_uniform("u_tint", "v4")
is(bgfx.create_uniform("u_tint", "v4", 3), tint)
tint:destroy()
is({ tint:info() }, { "u_tint", "v4", 3 })
tint:destroy()
is(tint:valid(), false)

-- What is handed over ends with its owner; what is not, stays.
local given, kept = target(), target()
local owner, user = bgfx.create_frame_buffer({ given }, true), bgfx.create_frame_buffer { kept }
is({ given:valid(), owner:texture(), bgfx.get_texture(user, 0) }, { true, given, kept })
owner:destroy()
user:destroy()
is({ given:valid(), kept:valid() }, { false, true })
refused("texture was destroyed at", given.info, given)
kept:destroy()

local shader = bgfx.create_shader(scene.container("C", scene.COMPUTE, { "u_time", 2, 1 }))
local time = shader:uniforms()[1]
bgfx.create_program(shader, true):destroy()
is({ shader:valid(), time:valid() }, { false, false })

-- A frame buffer keeps its textures, a borrowed texture keeps its frame buffer, and a view its target.
local function lend()
	local frame_buffer = bgfx.create_frame_buffer { target() }
	is(settle(), { numTextures = 1 })
	return frame_buffer:texture()
end
local held = { lend() }
is(settle(), { numFrameBuffers = 1, numTextures = 1 })
held[1] = nil
is(settle(), { numFrameBuffers = 0, numTextures = 0 })
bgfx.set_view_frame_buffer(0, bgfx.create_frame_buffer(4, 4, "RGBA8"))
is(settle(), { numFrameBuffers = 1, numTextures = 1 })
bgfx.set_view_frame_buffer(0)
is(settle(), { numFrameBuffers = 0, numTextures = 0 })

-- A resource can get a new handle while the old one awaits its finalizer, which must not end it.
local function drop_and_renew()
	bgfx.create_uniform("u_again", "v4")
	setmetatable({}, { __gc = function() held[1] = bgfx.create_uniform("u_again", "v4") end })
end
drop_and_renew()
settle()
is({ held[1]:info() }, { "u_again", "v4", 1 })

-- A script's finalizer may destroy a handle that was collected first. An error there would be a warning.
local function wrap()
	setmetatable({}, { __gc = function(self) bgfx.destroy(self.texture) held.finalized = true end }).texture = target()
end
wrap()
is({ settle().numTextures, held.finalized }, { 0, true })

-- Dropped handles pile up neither to the limit on their number nor in bytes.
local limit, peak = bgfx.get_caps().limits.maxFrameBuffers, 0
held.ballast = ("x"):rep(32 << 20) -- makes ordinary cycles rare
for _ = 1, 2 * limit // 16 do
	for _ = 1, 16 do bgfx.create_frame_buffer(1, 1, "RGBA8") end
	bgfx.frame()
end
held.ballast = nil
settle()
for _ = 1, 100 do
	bgfx.create_texture2d(2048, 2048, false, 1, "RGBA8")
	bgfx.frame()
	peak = math.max(peak, bgfx.get_stats("n").numTextures)
end
assert(peak <= 4, peak .. " textures at once")

-- Shutdown ends every handle, and a later renderer accepts none of them.
local old = scene.triangle
target()
bgfx.shutdown()
is(old:valid(), false)
scene.start()
refused('vertex buffer "triangle" was destroyed at', bgfx.set_vertex_buffer, old)
is(settle(), { numVertexBuffers = 1, numPrograms = 1 })

return "ok"
