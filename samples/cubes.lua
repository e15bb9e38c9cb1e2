-- A field of tumbling cubes: one vertex buffer, drawn many times.
local app = require "app"
local bgfx = require "bgfx"
local math3d = require "math3d"

local CORNERS = { -1, 1, 1, 1, 1, 1, -1, -1, 1, 1, -1, 1, -1, 1, -1, 1, 1, -1, -1, -1, -1, 1, -1, -1 }
local TRIANGLES = { 0, 1, 2, 1, 3, 2, 4, 6, 5, 5, 6, 7, 0, 2, 4, 4, 2, 6, 1, 5, 3, 5, 7, 3, 0, 4, 1, 4, 5, 1, 2, 3, 6, 6, 3, 7 }

local vertices, indices, program, u_color

app.run {
	title = "cubes",
	clear = 0x121421ff,

	init = function()
		local layout = bgfx.vertex_layout { { "POSITION", 3, "FLOAT" } }
		vertices = bgfx.create_vertex_buffer(bgfx.memory_buffer("fff", CORNERS), layout)
		indices = bgfx.create_index_buffer(TRIANGLES)
		program = app.program("../shaders/cubes.vert", "../shaders/cubes.frag")
		u_color = bgfx.create_uniform("u_color", "v4")
	end,

	---@param width integer
	---@param height integer
	resize = function(width, height)
		local view = math3d.lookat({ 8, 11, -14 }, { 0, -1, 0 })
		bgfx.set_view_transform(0, view, math3d.projmat { fov = 40, aspect = width / height })
	end,

	---@param time number
	frame = function(time)
		for z = -6, 12 do
			for x = -12, 7 do
				local wave = 0.8 * math.sin(0.7 * math.sqrt(x * x + z * z) - 1.5 * time)
				local hue = 0.3 * x + 0.2 * z
				bgfx.set_transform {
					s = 0.66,
					r = { time + 0.21 * x, time + 0.37 * z, 0 },
					t = { 2.2 * x, wave, 2.2 * z },
				}
				bgfx.set_uniform(u_color, { 0.52 + 0.48 * math.sin(hue + 1), 0.33 + 0.28 * math.sin(hue - 1.2), 0.42 - 0.38 * math.sin(hue) })
				bgfx.set_vertex_buffer(vertices)
				bgfx.set_index_buffer(indices)
				bgfx.submit(0, program)
			end
		end
	end,
}
