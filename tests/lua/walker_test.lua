local mesh, test = require "mesh", require "test"

test.case("the walker walks, and runs three times as fast", function()
	local world
	local new_scene = mesh.scene
	function mesh.scene(...)
		world = new_scene(...)
		return world
	end
	test.play "../../samples/walker.lua"
	test.frames()
	test.send("resize", 32, 18)
	world:set { sun = { shadows = false } } -- they are slow without a GPU
	local function pace()
		test.frames(50)
		local from = world:ray(0, 0)[1]
		test.frames(6)
		return (world:ray(0, 0)[1] - from) * 10
	end
	test.send("key", "d", true)
	test.near(pace(), 1.5, 0.05)
	test.send("key", "left_shift", true)
	test.near(pace(), 4.5, 0.05)
end)
