-- 4,000 small buffers a frame go to bgfx.update and are dropped at once, so the
-- collector finalises many of them while the renderer still holds them.
local bgfx = require "bgfx"
local c = require("common").init()

local FRAMES, BUFFERS = 200, 4000 * c.scale
local vb = bgfx.create_dynamic_vertex_buffer(BUFFERS * 4, c.layout)
local quad = { 0, 0, 0, 0xffffffff, 1, 0, 0, 0xffffffff, 0, 1, 0, 0xffffffff, 1, 1, 0, 0xffffffff }
local count, sum = 0, 0
for frame = 1, FRAMES do
	for i = 0, BUFFERS - 1 do
		quad[4] = frame + i
		local buf = bgfx.memory_buffer("fffd", quad)
		sum = (sum * 31 + buf[13]) & 0xffffffff
		bgfx.update(vb, i * 4, buf)
		count = count + 1
	end
	bgfx.frame()
end
bgfx.shutdown()
print(("churn %d %08x"):format(count, sum))
