-- A surface whose vertices are worked out afresh every frame, in a transient buffer.
local app = require "app"
local bgfx = require "bgfx"
local shapes = require "lib.shapes"
local stage = require "lib.stage"

local CELLS = 128
local COUNT = (CELLS + 1) * (CELLS + 1)
local DROPS = { { x = -2.2, z = -0.6 }, { x = 2.8, z = 1.8 } }

local layout = bgfx.vertex_layout { { "POSITION", 3, "FLOAT" }, { "NORMAL", 3, "FLOAT" }, { "COLOR0", 3, "FLOAT" } }
local vertices = bgfx.transient_buffer "fffffffff"
local indices, program

--- The height of the water, and its slope along x and z.
---@param x number
---@param z number
---@param time number
---@return number, number, number
local function water(x, z, time)
	local height, slope_x, slope_z = 0, 0, 0
	for _, drop in ipairs(DROPS) do
		local dx, dz = x - drop.x, z - drop.z
		local distance = math.sqrt(dx * dx + dz * dz + 0.05)
		local size, phase = 0.6 * math.exp(-0.3 * distance), 3.2 * distance - 3 * time
		local slope = -size * (0.3 * math.cos(phase) + 3.2 * math.sin(phase)) / distance
		height, slope_x, slope_z = height + size * math.cos(phase), slope_x + slope * dx, slope_z + slope * dz
	end
	return height, slope_x, slope_z
end

app.run {
	title = "ripples",
	clear = 0x121421ff,

	init = function()
		indices = bgfx.create_index_buffer(shapes.grid_indices(CELLS, CELLS))
		program = app.program("../shaders/ripples.vert", "../shaders/lit.frag")
	end,

	---@param time number
	frame = function(time)
		stage.camera(0, { 0, 6, -9 }, { 0, -0.4, 0 })
		local pointer = assert(vertices:alloc(COUNT, layout)) -- lasts until the end of this frame
		local px, py, pz, nx, ny, nz, red, green, blue = bgfx.memory_buffer(pointer, COUNT * 36, vertices):view "9f"
		for row = 0, CELLS do
			for column = 0, CELLS do
				local z = 17 * row / CELLS - 5.5
				local x = (column / CELLS - 0.5) * (z + 17) -- wider further away, like the camera's view
				local y, slope_x, slope_z = water(x, z, time)
				local crest = math.exp(3.5 * y)
				local i = row * (CELLS + 1) + column + 1
				px[i], py[i], pz[i] = x, y, z
				nx[i], ny[i], nz[i] = -slope_x, 1, -slope_z
				red[i], green[i], blue[i] = 0.008 * crest * crest, 0.14 * crest, 0.42
			end
		end
		vertices:setV(0)
		bgfx.set_index_buffer(indices)
		bgfx.submit(0, program)
	end,
}
