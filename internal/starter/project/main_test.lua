-- Run these with "luagfx test".
local app = require "app"
local test = require "test"

test.case("the cube is in the middle", function()
	test.play "main.lua"
	test.frames(2)
	local width, height = app.size()
	local red, _, blue = table.unpack(test.pixel(width / 2, height * 0.55))
	assert(red > blue, "the middle is not orange")
	-- To pin the whole picture, add test.golden "cube" and run "luagfx test --update" once.
end)

test.case("drawing leaks nothing", function()
	test.play "main.lua"
	test.frames(3) -- the first frames create what the rest reuse
	test.no_leaks(function() test.frames(10) end)
end)
