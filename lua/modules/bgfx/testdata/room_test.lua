local bgfx, check, scene = require "bgfx", require "check", require "scene"
local is, refused = check.is, check.refused
scene.start()

-- A layout written inside a call leaves its stride behind, which is not flags. No other number is either.
local POSITION = { { "POSITION", 3, "FLOAT" } }
is(bgfx.create_vertex_buffer(("\0"):rep(24), bgfx.vertex_layout(POSITION)):count(), 2)
is(bgfx.create_dynamic_vertex_buffer(5, bgfx.vertex_layout(POSITION)):count(), 5)
refused("string expected, got number", bgfx.create_dynamic_vertex_buffer, 5, scene.layout, 4)
refused("string expected, got number", bgfx.set_view_clear, 0, 1)

-- What the script has dropped makes room within one frame, and what it holds does not.
collectgarbage "stop"
local function gibibyte() return bgfx.create_texture2d(16384, 16384, false, 1, "RGBA8") end
for _ = 1, 10 do gibibyte() end
local held = { gibibyte(), gibibyte(), gibibyte() }
refused("device memory", gibibyte)
held[1]:destroy()
is(gibibyte():valid(), true)
collectgarbage "restart"

-- Objects count with all that they hold.
for make, least in pairs {
	[function() return bgfx.vertex_layout(POSITION) end] = 100, [function() return bgfx.transient_buffer "1000b" end] = 4000,
	[function() return bgfx.instance_buffer(("m"):rep(32)) end] = 2048,
} do
	collectgarbage()
	local before, kept = collectgarbage "count", {}
	for i = 1, 100 do kept[i] = make() end
	assert((collectgarbage "count" - before) * 1024 > #kept * least, least)
end

return "ok"
