-- 50,000 cubes a frame, each with its own math3d matrix.
local bgfx = require "bgfx"
local math3d = require "math3d"
local c = require("common").init()
c.adapt()

local FRAMES, CUBES = tonumber(os.getenv "FRAMES") or 20, 50000 * c.scale
local state = bgfx.make_state { WRITE_MASK = "RGBAZ", DEPTH_TEST = "LESS", CULL = "CW" }
local adapter = require "math3d.adapter" (math3d._COBJECT)
adapter.matrix(bgfx.set_view_transform, 2, 2)(0,
	math3d.lookat({ 25, 25, -400 }, { 25, 25, 0 }), math3d.projmat { fov = 60, aspect = 16 / 9, n = 1, f = 2000 })
local r, t = { 0, 0, 0 }, { 0, 0, 0 }
local srt = { r = r, t = t }
local draws, sum = 0, 0
for frame = 1, FRAMES do
	math3d.reset()
	local m
	for i = 1, CUBES do
		r[1], r[2] = frame * 0.01 + i * 0.21, i * 0.37
		t[1], t[2], t[3] = i % 50, i // 50 % 50, i // 2500
		m = math3d.matrix(srt)
		bgfx.set_transform(m)
		bgfx.set_vertex_buffer(c.vb)
		bgfx.set_index_buffer(c.ib)
		bgfx.set_state(state)
		bgfx.submit(0, c.program)
		draws = draws + 1
	end
	for _, v in ipairs(math3d.tovalue(m)) do sum = sum + v end
	bgfx.frame()
end
bgfx.shutdown()
print(("draws %d %.0f"):format(draws, sum))
