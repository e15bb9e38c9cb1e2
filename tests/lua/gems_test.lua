local files = require "files"
local gui = require "gui"
local math3d = require "math3d"
local test = require "test"

local rules, game

--- Starts the sample, and keeps its latest game in sight.
local function open()
	test.play "../../samples/gems.lua"
	test.frames()
	test.send("resize", 320, 180)
	test.frames()
	rules = package.loaded["lib.gem_rules"]
	local new = rules.new
	function rules.new(pace)
		game = new(pace)
		return game
	end
end

local function press(...)
	for _, key in ipairs { ... } do
		test.send("key", key, true)
		test.send("key", key, false)
		test.frames(2)
	end
end

local function click(label)
	test.send("mouse_move", assert(gui.find(label)))
	test.send("mouse_button", "left", true)
	test.send("mouse_button", "left", false)
	test.frames(2)
end

local function lose()
	game.lives, game.safe, game.hunters[1].position = 1, 0, game.ball.position
	test.frames(2)
end

test.case("the keys roll the ball over a gem, and the best score is saved", function()
	open()
	press("down", "right", "up", "enter")
	test.equal({ game.pace, game.score, gui.find "Play" }, { 1.4, 0 })
	game.gem = math3d.vector(1.2, 0, 0)
	test.send("key", "right", true)
	test.frames(20)
	test.equal(game.score, 1)
	lose()
	test.send("text", "Zoë")
	press "enter"
	test.equal(files.load "best.txt", "1 Zoë")

	test.stop()
	open()
	click "Play"
	game.score = 1
	lose()
	assert(gui.find "Again" and not gui.find "Name", "equalling the saved score is no record")
	click "Menu"
	test.fails("the scene ended", click, "Quit")
end)

test.case("a pause stops the hunters", function()
	open()
	click "Play"
	press "escape"
	local before = game.hunters[1].position
	test.frames(5)
	assert(game.hunters[1].position == before)
	click "Resume"
	assert(game.hunters[1].position ~= before)
end)

test.case("the rules", function()
	open()
	local still = math3d.vector(0, 0, 0)
	rules.new(1)
	local hits = {}
	for frame = 1, 60 * 60 do
		if game.lives > 0 and rules.step(game, still, 1 / 60) == "hit" then hits[#hits + 1] = frame / 60 end
	end
	test.equal(#hits, rules.LIVES, "a ball that stands still")
	assert(hits[2] - hits[1] >= rules.SAFE_SECONDS - 1e-9)

	rules.new(0)
	for _ = 1, 600 do
		rules.step(game, math3d.vector(1, 0, -1), 1 / 60)
		assert(math.max(game.ball.position.x, -game.ball.position.z) < rules.REACH)
	end

	rules.new(0)
	for _ = 1, 8 do
		game.gem = game.ball.position
		test.equal(rules.step(game, still, 0), "gem")
	end
	test.equal({ game.score, #game.hunters }, { 8, 3 })
end)
