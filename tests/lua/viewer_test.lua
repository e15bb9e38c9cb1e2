local gui, mesh, test = require "gui", require "mesh", require "test"

local function click(label)
	test.send("mouse_move", assert(gui.find(label)))
	test.send("mouse_button", "left", true)
	test.send("mouse_button", "left", false)
	test.frames(2)
end

test.case("the viewer's panels choose clips and hide nodes", function()
	local world, new_scene = nil, mesh.scene
	function mesh.scene()
		world = new_scene()
		return world
	end
	local here = debug.getinfo(1, "S").source:match "^@(.-)[^/\\]*$"
	package.loaded["view.options"] = { file = here .. "../../samples/assets/walker.glb", plain = true, bare = true, time = 0.25 }
	test.play "../../cmd/luagfx/view.lua"
	test.frames()
	test.send("resize", 600, 600)
	test.frames()
	test.equal(gui.find "Clip", nil)
	test.send("key", "h", true)
	test.frames(2)

	local function robot() return world:cast({ 0, 1, 5 }, { 0, 0, -1 }) end
	assert(robot().instance:node "head".position[3] < 0.01)
	click "Clip"
	click "run"
	assert(robot().instance:node "head".position[3] > 0.05, "it leans into the run")
	click "body"
	test.equal(robot(), nil)
end)
