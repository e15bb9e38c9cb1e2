-- Smooth shapes for the samples, as plain lists of numbers.
local bgfx = require "bgfx"

local sin, cos, pi = math.sin, math.cos, math.pi

local shapes = {}

--- A vertex is a position, a normal and texture coordinates: eight floats.
shapes.FORMAT = "ffffffff"
shapes.LAYOUT = bgfx.vertex_layout { { "POSITION", 3, "FLOAT" }, { "NORMAL", 3, "FLOAT" }, { "TEXCOORD0", 2, "FLOAT" } }

---@class Shape
---@field vertices number[]
---@field indices integer[]

---@alias Surface fun(u: number, v: number): number, number, number

--- Two triangles for each cell of a grid whose vertices are numbered row by row.
---@param columns integer
---@param rows integer
---@return integer[]
function shapes.grid_indices(columns, rows)
	local indices = {}
	for row = 0, rows - 1 do
		for column = 0, columns - 1 do
			local a = row * (columns + 1) + column
			local b = a + columns + 1
			table.move({ a, a + 1, b, a + 1, b + 1, b }, 1, 6, #indices + 1, indices)
		end
	end
	return indices
end

---@param point Surface
---@param u number
---@param v number
---@return number, number, number
local function normal(point, u, v)
	local STEP = 1e-5
	v = STEP + v * (1 - 3 * STEP) -- just off the poles, where a step in u goes nowhere
	local x, y, z = point(u, v)
	local ux, uy, uz = point(u + STEP, v)
	local vx, vy, vz = point(u, v + STEP)
	ux, uy, uz, vx, vy, vz = ux - x, uy - y, uz - z, vx - x, vy - y, vz - z
	x, y, z = vy * uz - vz * uy, vz * ux - vx * uz, vx * uy - vy * ux
	local length = math.sqrt(x * x + y * y + z * z)
	return x / length, y / length, z / length
end

--- Samples a surface for u and v from 0 to 1. Seen from outside, u runs to the right and v upwards.
---@param columns integer
---@param rows integer
---@param point Surface
---@return Shape
function shapes.surface(columns, rows, point)
	local vertices = {}
	for row = 0, rows do
		for column = 0, columns do
			local u, v = column / columns, row / rows
			local x, y, z = point(u, v)
			local nx, ny, nz = normal(point, u, v)
			table.move({ x, y, z, nx, ny, nz, u, v }, 1, 8, #vertices + 1, vertices)
		end
	end
	return { vertices = vertices, indices = shapes.grid_indices(columns, rows) }
end

--- A square from -1 to 1 that faces up.
---@return Shape
function shapes.floor()
	return shapes.surface(1, 1, function(u, v) return 2 * u - 1, 0, 2 * v - 1 end)
end

--- A ball of radius 1 that swells towards a cube as `power` grows past 2.
---@param power? number
---@return Shape
function shapes.ball(power)
	power = power or 2
	return shapes.surface(64, 40, function(u, v)
		local x, y, z = sin(pi * v) * cos(2 * pi * u), -cos(pi * v), sin(pi * v) * sin(2 * pi * u)
		local size = (math.abs(x) ^ power + math.abs(y) ^ power + math.abs(z) ^ power) ^ (1 / power)
		return x / size, y / size, z / size
	end)
end

--- A ring of radius 1 that lies flat.
---@param thickness number
---@return Shape
function shapes.ring(thickness)
	return shapes.surface(72, 24, function(u, v)
		local radius = 1 + thickness * cos(2 * pi * v)
		return radius * cos(2 * pi * u), thickness * sin(2 * pi * v), radius * sin(2 * pi * u)
	end)
end

--- A trefoil knot, about 1.3 in radius, that lies flat.
---@return Shape
function shapes.knot()
	---@param u number
	---@return number, number, number
	local function path(u)
		local radius = 0.74 + 0.34 * cos(6 * pi * u)
		return radius * cos(4 * pi * u), 0.36 * sin(6 * pi * u), radius * sin(4 * pi * u)
	end
	return shapes.surface(160, 20, function(u, v)
		local x, y, z = path(u)
		local nx, ny, nz = path(u + 1e-3)
		-- A circle around the path, square to its heading and its slope.
		local heading, slope = math.atan(nz - z, nx - x), math.atan(ny - y, math.sqrt((nx - x) ^ 2 + (nz - z) ^ 2))
		local side, up = 0.22 * cos(2 * pi * v), 0.22 * sin(2 * pi * v)
		local back = up * sin(slope)
		return x + side * sin(heading) - back * cos(heading), y + up * cos(slope), z - side * cos(heading) - back * sin(heading)
	end)
end

--- Hands a shape to the renderer.
---@param shape Shape
---@return fun() bind makes it the geometry of the next draw
function shapes.upload(shape)
	local vertices = bgfx.create_vertex_buffer(bgfx.memory_buffer(shapes.FORMAT, shape.vertices), shapes.LAYOUT)
	local indices = bgfx.create_index_buffer(shape.indices)
	return function()
		bgfx.set_vertex_buffer(vertices)
		bgfx.set_index_buffer(indices)
	end
end

return shapes
