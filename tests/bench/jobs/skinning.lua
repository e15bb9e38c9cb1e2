-- ../frame/skinning.lua, on every core.
local arrays, jobs = require "arrays", require "jobs"
local COUNT, JOINTS, FRAMES = 30000, 40, 200

local rest, posed = arrays.new("f", COUNT * 3), arrays.new("f", COUNT * 3)
local joints, weights, palette = arrays.new("w", COUNT * 4), arrays.new("f", COUNT * 4), arrays.new("f", JOINTS * 12)
for i = 1, COUNT * 3 do rest[i] = arrays.random() * 2 - 1 end
for i = 1, COUNT * 4 do joints[i], weights[i] = math.floor(arrays.random() * JOINTS), 0.1 * (1 + i % 4) end

local function pose(time)
	for joint = 0, JOINTS - 1 do
		local c, s = math.cos(time + joint), math.sin(time + joint)
		for i, value in ipairs { c, -s, 0, joint * 0.1, s, c, 0, 0, 0, 0, 1, s } do palette[joint * 12 + i] = value end
	end
end

local function skin(first, last)
	for vertex = first - 1, last - 1 do
		local x, y, z = rest[vertex * 3 + 1], rest[vertex * 3 + 2], rest[vertex * 3 + 3]
		local px, py, pz = 0.0, 0.0, 0.0
		for slot = vertex * 4 + 1, vertex * 4 + 4 do
			local m, weight = joints[slot] * 12, weights[slot]
			px = px + weight * (palette[m + 1] * x + palette[m + 2] * y + palette[m + 3] * z + palette[m + 4])
			py = py + weight * (palette[m + 5] * x + palette[m + 6] * y + palette[m + 7] * z + palette[m + 8])
			pz = pz + weight * (palette[m + 9] * x + palette[m + 10] * y + palette[m + 11] * z + palette[m + 12])
		end
		posed[vertex * 3 + 1], posed[vertex * 3 + 2], posed[vertex * 3 + 3] = px, py, pz
	end
end

for frame = 1, FRAMES do
	pose(frame / 60)
	jobs.each(COUNT, skin)
end
print("skinning", arrays.digest(posed, COUNT * 3))
