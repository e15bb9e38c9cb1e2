-- Run these with "luagfx test".
local app = require "app"
local test = require "test"

test.case("the cube stands out from the background", function()
	test.play "main.lua"
	test.frames(2)
	local width, height = app.size()
	local corner, middle = test.pixel(0, 0), test.pixel(width / 2, height / 2)
	assert(table.concat(middle, " ") ~= table.concat(corner, " "), "nothing is drawn in the middle")
	-- To pin the whole picture, add test.golden "cube" and run "luagfx test --update" once.
end)

test.case("drawing leaks nothing", function()
	test.play "main.lua"
	test.frames(1)
	test.no_leaks(function() test.frames(10) end)
end)
