local app = require "app"
local bgfx = require "bgfx"
local test = require "test"

test.case("collect frees what is not in flight", function()
	bgfx.init()
	bgfx.memory_buffer(6)
	bgfx.create_index_buffer(bgfx.memory_buffer(6))
	test.collect()
	test.equal(bgfx.buffer_stats().live, 1)
	test.frames(2)
	test.collect()
	test.equal(bgfx.buffer_stats().live, 0)
end)

test.case("what is dropped is no leak", function()
	test.no_leaks(function()
		bgfx.init()
		bgfx.create_index_buffer(bgfx.memory_buffer(6))
		bgfx.create_frame_buffer { bgfx.create_texture2d(4, 4, false, 1, "RGBA8", "rt") }
	end)
end)

test.case("what is kept is one", function()
	local kept = {}
	test.fails("leak: memory buffers went from 0 to 1", test.no_leaks, function() kept[1] = bgfx.memory_buffer(1) end)
	test.play(app.run, { frame = function() kept[#kept + 1] = bgfx.create_index_buffer { 0 } end })
	test.frames()
	test.fails("leak: index buffers went from 1 to 6", test.no_leaks, function() test.frames(5) end)
	test.equal(#kept, 7)
end)
