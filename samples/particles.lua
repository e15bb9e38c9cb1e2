-- A galaxy of 32,768 stars, moved by a compute shader. Needs OpenGL 4.3.
local app = require "app"
local bgfx = require "bgfx"
local stage = require "lib.stage"

local STARS, GROUP_SIZE = 32768, 64
local GLOW = bgfx.make_state { WRITE_MASK = "RGB", BLEND = "SCREEN", PT = "TRISTRIP" }

local orbits, stars, square, move, draw, u_time

--- A radius, a phase, a height and a size for each star.
---@return MemoryBuffer
local function random_orbits()
	math.randomseed(1)
	local buffer = bgfx.memory_buffer(STARS * 16)
	local radius, phase, height, size = buffer:view "4f"
	for i = 1, STARS do
		local r = 5.2 * math.random() ^ 0.9 * math.random() ^ 0.2
		radius[i] = r
		height[i] = (math.random() - math.random()) * (0.08 + 0.45 * math.exp(-r * r))
		size[i] = i % 4 == 1 and 0.24 or 0.011 + 0.022 * math.random() ^ 12
		phase[i] = 2 * math.pi * math.random()
	end
	return buffer
end

app.run {
	title = "particles",
	clear = 0x05050dff,
	reset = "v",

	init = function()
		assert(bgfx.get_caps().supported.COMPUTE, "this sample needs compute shaders (OpenGL 4.3)")
		local orbit_layout = bgfx.vertex_layout { { "TEXCOORD0", 4, "FLOAT" } }
		local star_layout = bgfx.vertex_layout { { "TEXCOORD0", 4, "FLOAT" }, { "TEXCOORD1", 4, "FLOAT" } }
		local corner_layout = bgfx.vertex_layout { { "POSITION", 2, "FLOAT" } }
		orbits = bgfx.create_vertex_buffer(random_orbits(), orbit_layout, "r")
		stars = bgfx.create_dynamic_vertex_buffer(STARS, star_layout, "w")
		square = bgfx.create_vertex_buffer(bgfx.memory_buffer("ff", { -1, -1, 1, -1, -1, 1, 1, 1 }), corner_layout)
		move = app.program "../shaders/particles.comp"
		draw = app.program("../shaders/particles.vert", "../shaders/particles.frag")
		u_time = bgfx.create_uniform("u_time", "v4")
	end,

	---@param time number
	frame = function(time)
		bgfx.set_uniform(u_time, { time, 0, 0 })
		bgfx.set_buffer(0, orbits, "r")
		bgfx.set_buffer(1, stars, "w")
		bgfx.dispatch(0, move, STARS // GROUP_SIZE)

		stage.camera(0, { 0, 5.6, -7.6 }, { 0, -0.55, 0 })
		bgfx.set_vertex_buffer(square)
		bgfx.set_instance_data_buffer(stars, 0, STARS) -- the stars never leave the GPU
		bgfx.set_state(GLOW)
		bgfx.submit(0, draw)
	end,
}
