-- A whole game, with a menu and a saved score: roll over the gems, and dodge the hunters.
local app = require "app"
local draw = require "draw"
local files = require "files"
local gui = require "gui"
local math3d = require "math3d"
local mesh = require "mesh"
local rules = require "lib.gem_rules"

local GOLD, RED, LEVELS, PACES = 0xffc840ff, 0xf04848ff, { "Easy", "Normal", "Hard" }, { 0.7, 1, 1.4 }
local MENU = { x = "center", y = "center", width = 240 }
local HEART = draw.path():move(0, 14):cubic(-26, -4, -10, -22, 0, -7):cubic(10, -22, 26, -4, 0, 14)

files.identify "luagfx gems"
local saved_score, saved_name = (files.load "best.txt" or ""):match "^(%d+) (.*)"
local best = { score = tonumber(saved_score) or 0, name = saved_name or "" }

local world = mesh.scene { camera = { eye = { 0, 17, 15 }, target = { 0, 0, 0.6 } }, sun = { direction = { -1, -3, -1 } } }
world:add(mesh.box(2 * rules.REACH, 1, 2 * rules.REACH, { color = 0x405878ff })):place(0, -0.5, 0)
local ball = world:add(mesh.sphere(rules.RADIUS, { color = 0xffffffff, roughness = 0.3 }))
local gem = world:add(mesh.sphere(0.5, 4, { color = GOLD, emissive = 0x604000ff }))
local hunter_model, hunters = mesh.box(0.75, 0.75, 0.75, { color = RED }), {}

math.randomseed(1) -- the same floor behind the menu at every start
local game, level, event, event_time = rules.new(1), 2, nil, 0

---@type fun(dt: number), fun(dt: number), fun(dt: number), fun(dt: number), fun(dt: number)
local screen, menu, playing, paused, over

local function start()
	math.randomseed(math.floor(app.time() * 1000))
	game, event, screen = rules.new(PACES[level]), nil, playing
end

--- Writes a line across the middle of the window, at a part of its height. Sizes are for a height of 720.
---@param text string
---@param y number
---@param size number
---@param color? integer
local function banner(text, y, size, color)
	local width, height = app.size()
	draw.text(0, text, width / 2, y * height, { size = size * height / 720, color = color, align = "center", valign = "middle" })
end

---@param title string
local function curtain(title)
	local width, height = app.size()
	draw.rect(0, 0, 0, width, height, 0x00000070)
	banner(title, 0.16, 96, GOLD)
	gui.panel(0, nil, MENU)
	gui.focus()
end

local function scoreboard()
	local width, height = app.size()
	local scale = height / 720
	draw.push(0)
	draw.scale(0, scale)
	draw.text(0, game.score, width / scale - 24, 12, { size = 48, color = GOLD, align = "right" })
	for life = 1, rules.LIVES do
		draw.translate(0, 44, life == 1 and 40 or 0)
		draw.fill(0, HEART, life <= game.lives and RED or 0xffffff30)
	end
	draw.pop(0)
end

function menu(_)
	curtain "Gems"
	banner(best.score > 0 and ("Best: %d, by %s"):format(best.score, best.name) or "Steer with the arrow keys", 0.86, 28)
	if gui.button "Play" then start() end
	level = gui.choice("Level", level, LEVELS)
	if gui.button "Quit" then app.quit() end
end

---@param key string
---@param other string
---@return integer
local function held(key, other) return (app.window():key(key) or app.window():key(other)) and 1 or 0 end

---@param dt number
function playing(dt)
	local steering = math3d.vector(held("right", "d") - held("left", "a"), 0, held("down", "s") - held("up", "w"))
	local happened = rules.step(game, steering, math.min(dt, 1 / 20))
	if happened then event, event_time = happened, app.time() end
	local age = app.time() - event_time
	if event and age < 0.6 then
		local fading = (event == "gem" and GOLD or RED) - math.floor(age / 0.6 * 0xff)
		draw.label(0, event == "gem" and "+1" or "Ouch", game.ball.position + math3d.vector(0, 1.2 + age, 0), { size = 28, color = fading })
	end
	scoreboard()
	if game.lives == 0 then screen = over end
end

function paused(_)
	curtain "Paused"
	scoreboard()
	if gui.button "Resume" then screen = playing end
	if gui.button "Give up" then screen = over end
end

local player = best.name

function over(_)
	curtain "Game over"
	scoreboard()
	if game.score > best.score then
		banner("A new best!", 0.86, 28)
		local _, entered
		player, _, entered = gui.text_field("Name", player)
		if gui.button "Save" or entered then
			best = { score = game.score, name = player ~= "" and player or "nobody" }
			files.save("best.txt", best.score .. " " .. best.name)
			screen = menu
		end
	else
		if gui.button "Again" then start() end
		if gui.button "Menu" then screen = menu end
	end
end

---@param time number
local function draw_world(time)
	local at = game.ball.position
	ball:place(at.x, rules.RADIUS, at.z):set_tint(game.safe % 0.3 > 0.15 and RED or 0xffffffff)
	gem:place(game.gem.x, 0.7 + 0.1 * math.sin(3 * time), game.gem.z, 2 * time)
	while #hunters > #game.hunters do world:remove(table.remove(hunters)) end
	for i, hunter in ipairs(game.hunters) do
		hunters[i] = hunters[i] or world:add(hunter_model)
		hunters[i]:place(hunter.position.x, 0.375, hunter.position.z, math.atan(hunter.velocity.x, hunter.velocity.z))
	end
	world:draw(0)
	draw.grid(0, rules.REACH, 2, 0xffffff20)
end

screen = menu
app.run {
	title = "gems",

	---@param name string
	---@param down boolean
	---@param repeated boolean
	key = function(name, down, repeated)
		if name ~= "escape" or not down or repeated then return end
		if screen == menu then app.quit() end
		screen = screen == playing and paused or screen == paused and playing or screen
	end,

	---@param focused boolean
	focus = function(focused)
		if not focused and screen == playing then screen = paused end
	end,

	---@param time number
	---@param dt number
	frame = function(time, dt)
		screen(dt)
		draw_world(time)
	end,
}
