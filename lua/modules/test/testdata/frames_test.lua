local app = require "app"
local bgfx = require "bgfx"
local test = require "test"

test.case("a scene advances only when asked", function()
	local log = {}
	test.play("game/main.lua", log)
	test.equal(log, {})
	test.frames(2)
	test.equal(log, { "beside the scene", 0, 1 })
	test.frames()
	test.near(app.time(), 2 / 60)
	test.stop()
	test.equal(log, { "beside the scene", 0, 1, 2, "shutdown" })
	test.fails("not running", bgfx.frame)
end)

test.case("a scene's error reaches the test", function()
	test.play(app.run, { frame = function(time) assert(time == 0, "second frame") end })
	test.frames()
	test.fails("second frame\nstack traceback:", test.frames)
	test.fails("not running", bgfx.frame)
	test.fails("absent.lua", test.play, "absent.lua")
end)

test.case("a scene may end early, or never", function()
	test.play(app.run, { frame = app.quit })
	test.fails("ended after 1 of the 3 frames", test.frames, 3)
	test.fails("ended after 0 of the 1 frames", test.frames)
	test.play(bgfx.init)
	test.fails("ended after 0", test.frames)
	test.equal({ bgfx.frame(), bgfx.frame() }, { 1, 2 })
	bgfx.shutdown()
	test.play(function()
		bgfx.init()
		while true do bgfx.frame() end
	end)
	test.frames(2)
	test.stop()
	test.fails("whole number", test.frames, 0.5)
end)

test.case("input", function()
	local log, scene = {}, { width = 8, height = 8 }
	for kind in ("key text mouse_move mouse_button wheel resize"):gmatch "%S+" do
		scene[kind] = function(a, b) log[#log + 1] = ("%s %s %s"):format(kind, a, b) end
	end
	test.play(app.run, scene)
	test.fails("no window", test.send, "text", "a")
	test.frames()
	test.send("resize", 4, 2)
	test.send("key", "space", true)
	test.send("text", "é!")
	test.send("mouse_move", 1, 2)
	test.send("mouse_button", "left", false)
	test.send("wheel", 0, -1)
	test.fails("spase", test.send, "key", "spase", true)
	test.fails("a name and a boolean", test.send, "key", "space")
	test.fails("out of range", test.send, "resize", 0, 1)
	test.frames()
	test.equal(log, {
		"resize 8 8", "resize 4 2", "key space true", "text é nil", "text ! nil", "mouse_move 1.0 2.0",
		"mouse_button left false", "wheel 0.0 -1.0",
	})
	assert(app.window():key "space")
end)
