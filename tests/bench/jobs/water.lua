-- ../frame/water.lua, on every core.
local arrays, jobs = require "arrays", require "jobs"
local SIDE, FRAMES = 200, 80
local DROPS = { { x = -2.2, z = -0.6 }, { x = 2.8, z = 1.8 }, { x = 0.4, z = -3.1 } }

local function surface(x, z, time)
	local height, slope_x, slope_z = 0, 0, 0
	for _, drop in ipairs(DROPS) do
		local dx, dz = x - drop.x, z - drop.z
		local distance = math.sqrt(dx * dx + dz * dz + 0.05)
		local size, phase = 0.6 * math.exp(-0.3 * distance), 3.2 * distance - 3 * time
		local slope = -size * 3.2 * math.sin(phase) / distance
		height, slope_x, slope_z = height + size * math.cos(phase), slope_x + slope * dx, slope_z + slope * dz
	end
	return height, slope_x, slope_z
end

local vertices = arrays.new("f", SIDE * SIDE * 5)
local function fill(first, last, frame)
	local to = (first - 1) * SIDE * 5
	for row = first, last do
		for column = 1, SIDE do
			local x, z = 16 * column / SIDE - 8, 16 * row / SIDE - 8
			vertices[to + 1], vertices[to + 2] = x, z
			vertices[to + 3], vertices[to + 4], vertices[to + 5] = surface(x, z, frame / 60)
			to = to + 5
		end
	end
end
for frame = 1, FRAMES do jobs.each(SIDE, fill, frame) end
print("water", arrays.digest(vertices, SIDE * SIDE * 5))
