-- ../frame/voxels.lua, on every core. Each layer is meshed into a place of its own, and then they are joined.
local arrays, bgfx, jobs = require "arrays", require "bgfx", require "jobs"
local SIZE, EDITS = 48, 120

local blocks = arrays.new("b", SIZE * SIZE * SIZE)
local function block(x, y, z)
	if x < 0 or y < 0 or z < 0 or x >= SIZE or y >= SIZE or z >= SIZE then return 0 end
	return blocks[(z * SIZE + y) * SIZE + x + 1]
end

for z = 0, SIZE - 1 do
	for x = 0, SIZE - 1 do
		for y = 0, math.floor(20 + 8 * math.sin(x * 0.2) + 6 * math.cos(z * 0.27)) do
			blocks[(z * SIZE + y) * SIZE + x + 1] = arrays.random() < 0.03 and 0 or 1 + y % 3
		end
	end
end

local FACES = {
	{ normal = { 1, 0, 0 }, corners = { { 1, 0, 0 }, { 1, 1, 0 }, { 1, 1, 1 }, { 1, 0, 1 } } },
	{ normal = { -1, 0, 0 }, corners = { { 0, 0, 1 }, { 0, 1, 1 }, { 0, 1, 0 }, { 0, 0, 0 } } },
	{ normal = { 0, 1, 0 }, corners = { { 0, 1, 0 }, { 0, 1, 1 }, { 1, 1, 1 }, { 1, 1, 0 } } },
	{ normal = { 0, -1, 0 }, corners = { { 0, 0, 1 }, { 0, 0, 0 }, { 1, 0, 0 }, { 1, 0, 1 } } },
	{ normal = { 0, 0, 1 }, corners = { { 1, 0, 1 }, { 1, 1, 1 }, { 0, 1, 1 }, { 0, 0, 1 } } },
	{ normal = { 0, 0, -1 }, corners = { { 0, 0, 0 }, { 0, 1, 0 }, { 1, 1, 0 }, { 1, 0, 0 } } },
}

local LAYER = SIZE * SIZE * 20
local buffer, sizes = bgfx.memory_buffer(SIZE * LAYER * 4), arrays.new("d", SIZE)
local vertices = buffer:view "f"
local function mesh_layers(first, last)
	for z = first - 1, last - 1 do
		local used = z * LAYER
		for y = 0, SIZE - 1 do
			for x = 0, SIZE - 1 do
				local kind = block(x, y, z)
				if kind ~= 0 then
					for _, face in ipairs(FACES) do
						local n = face.normal
						if block(x + n[1], y + n[2], z + n[3]) == 0 then
							for _, c in ipairs(face.corners) do
								local shaded = block(x + c[1] * 2 - 1, y + c[2] * 2 - 1, z + c[3] * 2 - 1) ~= 0
								vertices[used + 1], vertices[used + 2], vertices[used + 3] = x + c[1], y + c[2], z + c[3]
								vertices[used + 4], vertices[used + 5] = kind, shaded and 0.5 or 1.0
								used = used + 5
							end
						end
					end
				end
			end
		end
		sizes[z + 1] = used - z * LAYER
	end
end

local function build()
	jobs.each(SIZE, mesh_layers)
	local used = 0
	for z = 0, SIZE - 1 do
		buffer:copy(used * 4 + 1, buffer, z * LAYER * 4 + 1, sizes[z + 1] * 4)
		used = used + sizes[z + 1]
	end
	return used
end

local used
for _ = 1, EDITS do
	blocks[1 + math.floor(arrays.random() * SIZE * SIZE * SIZE)] = 2
	used = build()
end
print("voxels", ("%d"):format(used), arrays.digest(vertices, used))
