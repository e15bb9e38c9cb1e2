-- Mistakes that scripts make. Each is an error at the script's line, and the renderer goes on working.
-- luacheck: read globals RENDERER
local bgfx, stage = require "bgfx", require "stage"

local function refused(text, mistake)
	local ok, why = pcall(mistake)
	assert(not ok, "accepted; want an error with: " .. text)
	assert(why:find "^[^:]*%.lua:%d+: " and why:find(text, 1, true), why)
	bgfx.discard()
	stage.draw(stage.green)
	stage.shows "00ff00"
end

stage.case("mistakes", function()
	refused("element 3", function() bgfx.create_index_buffer { 0, 1, 70000 } end)
	refused("bad argument #2", function() bgfx.memory_buffer(bgfx.transient_buffer("fffd"):alloc(3, stage.layout), 1 << 28) end)
	refused("Program expected, got VertexBuffer", function() stage.draw(stage.red, stage.red) end)
	refused("60000", function()
		bgfx.set_index_buffer(bgfx.create_index_buffer { 0, 1, 60000 })
		stage.draw(stage.red)
	end)
	refused("the data has 4 bytes", function() bgfx.create_texture2d(2048, 2048, false, 1, "RGBA8", "", "abcd") end)
	refused("create shader", function() bgfx.create_shader(string.pack("<c3B I4I4 I2 I4", "FSH", 11, 0, 0, 0, 60) .. "void main") end)
	refused("expected 0 to 255", function() bgfx.set_view_rect(60000, 0, 0, 64, 64) end)
	refused('did you mean "DEPTH_TEST"', function() bgfx.make_state { DEPHT_TEST = "LESS" } end)
	if RENDERER == "OPENGL" then refused("misspelt", function() stage.painting "misspelt" end) end

	bgfx.destroy(stage.red)
	refused("vertex buffer was destroyed at", function() stage.draw(stage.red) end)
	refused("vertex buffer was destroyed at", function() bgfx.destroy(stage.red) end)
end)

assert(select(2, pcall(bgfx.frame)):find "not running")

stage.case("destroying a vector uniform", function()
	local before = bgfx.get_stats("n").numUniforms
	bgfx.destroy(bgfx.create_uniform("u_tint", "v4"))
	bgfx.frame()
	stage.equal(bgfx.get_stats("n").numUniforms, before)
end)

stage.case("more than 65535 draws", function()
	bgfx.set_view_rect(0, 0, 0, 1, 1)
	for _ = 1, 69999 do stage.draw(stage.red) end
	stage.draw(stage.green, nil, nil, 1)
	stage.shows "00ff00"
	stage.equal(bgfx.get_stats("c").numDraw, 70000)
end)

return "ok"
