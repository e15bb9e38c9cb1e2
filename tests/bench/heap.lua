-- A million live tables, and a frame that replaces some at random and leaves garbage:
-- 5,000 tables and 20 buffers. With the argument "weak", each live table is a weak key too.
local bgfx = require "bgfx"
bgfx.init { renderer = "NOOP" }
math.randomseed(1)

local LIVE = 1000000
local world, notes = {}, ... == "weak" and setmetatable({}, { __mode = "k" })
local function place(i, x, y)
	world[i] = { x = x, y = y }
	if notes then notes[world[i]] = i end
end
for i = 1, LIVE do place(i, i, 0) end
local vertices = bgfx.create_dynamic_vertex_buffer(1024)

return function(frame)
	for _ = 1, 500 do place(math.random(LIVE), frame, 1) end
	local sum = 0
	for i = 1, 4500 do
		local point = { i, frame, 0 }
		sum = sum + point[1]
	end
	for _ = 1, 20 do bgfx.update(vertices, 0, bgfx.memory_buffer(1024)) end
	bgfx.frame()
	return sum + world[1].x
end
