local app, bgfx, camera, mesh, test = require "app", require "bgfx", require "camera", require "mesh", require "test"

local function play(eye, to)
	test.play(function()
		app.run { width = 400, height = 200, frame = function(_, dt)
			eye:update(dt)
			eye:apply(to)
			if to then to:draw() end
		end }
	end)
	test.frames()
	test.send("resize", 400, 200)
	test.frames()
end

local function drag(button, dx, dy)
	test.send("mouse_move", 100, 100)
	test.send("mouse_button", button, true)
	test.send("mouse_move", 100 + dx, 100 + dy)
	test.send("mouse_button", button, false)
	test.frames()
end

local function hold(key, frames)
	test.send("key", key, true)
	test.frames(frames)
	test.send("key", key, false)
	test.frames()
end

-- The same input must look the same in a left-handed view and in a right-handed scene.
for name, make in pairs { view = function() end, scene = mesh.scene } do
	test.case("an orbit camera follows the pointer in a " .. name, function()
		local eye, to = camera.orbit { eye = { 0, 0, 5 }, fov = 90 }, make()
		play(eye, to)
		test.near({ eye:project { 1, 1, 0 } }, { to and 220 or 180, 80, 5 }, 1e-3)
		if to then test.near({ to:project { 1, 1, 0 } }, { 220, 80, 5 }) end
		local origin, direction = eye:ray(to and 220 or 180, 80)
		local met = origin + direction * (origin.z / -direction.z)
		test.near({ met.x, met.y, met.z }, { 1, 1, 0 }, 1e-4)

		drag("right", 30, -10)
		test.near({ eye:project { 0, 0, 0 } }, { 230, 90, 5 }, 1e-3)
		drag("middle", -30, 10)
		drag("left", 20, 10)
		local x, y = eye:project { 0, 0, 1 }
		assert(x > 205 and y > 102, "the near side goes with the drag")
		test.send("wheel", 0, 1)
		test.frames()
		test.near({ eye:project { 0, 0, 0 } }, { 200, 100, 4.4 }, 1e-3)
	end)

	test.case("a fly camera goes where it looks in a " .. name, function()
		local eye = camera.fly { eye = { 0, 0, 5 }, fov = 90, speed = 6 }
		play(eye, make())
		hold("w", 10)
		test.near({ eye.eye, eye.target }, { { 0, 0, 4 }, { 0, 0, -1 } })
		hold("d", 10)
		hold("e", 10)
		test.near({ eye:project { 0, 0, 0 } }, { 175, 125, 4 }, 1e-3)
		drag("left", 10, 10)
		local x, y = eye:project { 0, 0, 0 }
		assert(x < 165 and y < 115, "it turns towards the drag")
	end)
end

test.case("a camera refuses mistakes", function()
	test.fails("unknown field 'position'", camera.orbit, { position = { 1, 2, 3 } })
	test.fails("field 'eye': vector expected, got number", camera.fly, { eye = 1 })
	test.fails("must be apart", camera.fly, { eye = { 0, 0, 0 } })
	test.fails("with a colon", camera.fly().update, 0.1)
	bgfx.init()
	test.fails("view or scene expected", function() camera.fly():apply "0" end)
end)
