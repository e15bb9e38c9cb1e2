-- ../frame/terrain.lua, on every core.
local arrays, jobs = require "arrays", require "jobs"
local floor, sqrt = math.floor, math.sqrt
local SIDE, FRAMES = 256, 40

local shuffle, slope_x, slope_y = {}, {}, {}
for i = 1, 256 do
	local angle = arrays.random() * 6.283
	shuffle[i], slope_x[i], slope_y[i] = floor(arrays.random() * 256), math.cos(angle), math.sin(angle)
end

local function corner(cell_x, cell_y, dx, dy)
	local which = shuffle[(shuffle[cell_x % 256 + 1] + cell_y) % 256 + 1] + 1
	return slope_x[which] * dx + slope_y[which] * dy
end

local function ease(t) return t * t * (3 - 2 * t) end
local function mix(a, b, t) return a + (b - a) * t end

local function noise(x, y)
	local cx, cy = floor(x), floor(y)
	local dx, dy = x - cx, y - cy
	local u = ease(dx)
	return mix(mix(corner(cx, cy, dx, dy), corner(cx + 1, cy, dx - 1, dy), u),
		mix(corner(cx, cy + 1, dx, dy - 1), corner(cx + 1, cy + 1, dx - 1, dy - 1), u), ease(dy))
end

local heights, vertices = arrays.new("f", SIDE * SIDE), arrays.new("f", SIDE * SIDE * 6)
local indices = arrays.new("d", SIDE * SIDE * 6)

local function raise(first, last, frame)
	for row = first - 1, last - 1 do
		for column = 0, SIDE - 1 do
			local x, y, size, height = (column + frame * 3) * 0.02, row * 0.02, 8.0, 0.0
			for _ = 1, 4 do
				height = height + size * noise(x, y)
				x, y, size = x * 2, y * 2, size * 0.5
			end
			heights[row * SIDE + column + 1] = height
		end
	end
end

local function join(first, last)
	local used = (first - 1) * (SIDE - 2) * 6
	for row = first, last do
		for column = 1, SIDE - 2 do
			local at = row * SIDE + column + 1
			local nx, nz = heights[at - 1] - heights[at + 1], heights[at - SIDE] - heights[at + SIDE]
			local scale, to = 1 / sqrt(nx * nx + 4 + nz * nz), (at - 1) * 6
			vertices[to + 1], vertices[to + 2], vertices[to + 3] = column, heights[at], row
			vertices[to + 4], vertices[to + 5], vertices[to + 6] = nx * scale, 2 * scale, nz * scale
			indices[used + 1], indices[used + 2], indices[used + 3] = at - 1, at, at + SIDE - 1
			indices[used + 4], indices[used + 5], indices[used + 6] = at, at + SIDE, at + SIDE - 1
			used = used + 6
		end
	end
end

for frame = 1, FRAMES do
	jobs.each(SIDE, raise, frame)
	jobs.each(SIDE - 2, join)
end
print("terrain", arrays.digest(vertices, SIDE * SIDE * 6), arrays.digest(indices, SIDE * SIDE * 6))
