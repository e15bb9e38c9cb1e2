-- Thousands of columns in one draw call, placed and coloured by an instance buffer.
local app = require "app"
local bgfx = require "bgfx"
local shapes = require "lib.shapes"
local stage = require "lib.stage"

local SIDE = 64

--- A six-sided column whose top is at the origin, with flat faces.
---@return Shape
local function column()
	local vertices, indices = {}, {}
	---@param normal number[]
	---@param corners number[][] each is a number of sixths of a turn, and a height
	local function face(normal, corners)
		local first = #vertices // 8
		for i, corner in ipairs(corners) do
			local angle = (corner[1] + 0.5) * math.pi / 3
			local vertex = { math.cos(angle), corner[2], math.sin(angle), normal[1], normal[2], normal[3], 0, 0 }
			table.move(vertex, 1, 8, #vertices + 1, vertices)
			if i > 2 then table.move({ first, first + i - 2, first + i - 1 }, 1, 3, #indices + 1, indices) end
		end
	end
	face({ 0, 1, 0 }, { { 0, 0 }, { 1, 0 }, { 2, 0 }, { 3, 0 }, { 4, 0 }, { 5, 0 } })
	for side = 1, 6 do
		local angle = side * math.pi / 3
		face({ math.cos(angle), 0, math.sin(angle) }, { { side - 1, -4 }, { side, -4 }, { side, 0 }, { side - 1, 0 } })
	end
	return { vertices = vertices, indices = indices }
end

local instances = bgfx.instance_buffer "vv" -- the shader's i_data0 and i_data1
local bind_column, program

app.run {
	title = "instancing",
	clear = 0x121421ff,

	init = function()
		bind_column = shapes.upload(column())
		program = app.program("../shaders/instancing.vert", "../shaders/lit.frag")
	end,

	---@param time number
	frame = function(time)
		stage.camera(0, { 3, 15, -24 }, { 0, -1, -4 })
		instances:alloc(SIDE * SIDE)
		for i = 0, SIDE * SIDE - 1 do
			local row = i // SIDE
			local x, z = i % SIDE + row % 2 / 2 - SIDE / 2, 0.866 * row - 20
			local height = math.sin(0.3 * x + time + 2 * math.sin(0.17 * z)) + math.cos(0.34 * z - 0.7 * time + math.sin(0.21 * x))
			local uneven = 0.12 * math.sin(i * i + 2 * time)
			instances:pack(i, x, 1.1 * height + uneven, z, 0.54, stage.color(0.38 + 0.2 * height))
		end
		instances:set()
		bind_column()
		bgfx.submit(0, program)
	end,
}
