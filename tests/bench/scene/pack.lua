-- memory_buffer("fffd", t) on a table of 100,000 vertices.
local bgfx = require "bgfx"
local c = require("common").init()

local ROUNDS, VERTICES = 150, 100000 * c.scale
local t = {}
for i = 0, VERTICES - 1 do
	t[i * 4 + 1], t[i * 4 + 2], t[i * 4 + 3], t[i * 4 + 4] = i * 0.5, i * 0.25, -i * 0.125, 0xff000000 | i
end
local bytes, sum = 0, 0
for round = 1, ROUNDS do
	t[1] = round
	local buf = bgfx.memory_buffer("fffd", t)
	bytes = bytes + #buf
	for i = 3, #buf, 9973 do sum = (sum * 31 + buf[i]) & 0xffffffff end
end
bgfx.shutdown()
print(("pack %d %08x"):format(bytes, sum))
