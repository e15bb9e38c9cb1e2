-- The rules of the gems sample, which know nothing of the screen. The floor is the plane y = 0.
local math3d = require "math3d"

local rules = { REACH = 8, RADIUS = 0.45, LIVES = 3, SAFE_SECONDS = 2 }

---@class gems.Body
---@field position MathValue
---@field velocity MathValue

---@class gems.Game
---@field ball gems.Body
---@field hunters gems.Body[]
---@field gem MathValue
---@field score integer
---@field lives integer
---@field safe number the seconds for which no hunter can hurt
---@field pace number multiplies the hunters' speed

local STILL = math3d.vector(0, 0, 0)

---@param from MathValue
---@param distance number
---@return MathValue
local function somewhere_away(from, distance)
	while true do
		local place = math3d.vector(math.random() * 2 - 1, 0, math.random() * 2 - 1) * (rules.REACH - 1)
		if #(place - from) >= distance then return place end
	end
end

---@param game gems.Game
local function add_hunter(game)
	table.insert(game.hunters, { position = somewhere_away(game.ball.position, 7), velocity = STILL })
end

---@param pace number
---@return gems.Game
function rules.new(pace)
	local ball = { position = STILL, velocity = STILL }
	local game = { ball = ball, hunters = {}, gem = somewhere_away(STILL, 3), score = 0, lives = rules.LIVES, safe = 0, pace = pace }
	add_hunter(game)
	return game
end

--- Moves a body against friction, and bounces it off the walls.
---@param body gems.Body
---@param push MathValue
---@param dt number
local function roll(body, push, dt)
	body.velocity = (body.velocity + push * dt) * math.exp(-2 * dt)
	local free, limit = body.position + body.velocity * dt, rules.REACH - rules.RADIUS
	body.position = math3d.vector(math.min(math.max(free.x, -limit), limit), 0, math.min(math.max(free.z, -limit), limit))
	if free ~= body.position then body.velocity = body.velocity + (body.position - free) * (1.6 / dt) end
end

---@param way MathValue
---@return MathValue
local function unit(way) return #way > 0 and way / #way or STILL end

---@param game gems.Game
---@param steering MathValue
---@param dt number
---@return ("gem"|"hit")? event
function rules.step(game, steering, dt)
	local ball, event = game.ball, nil
	roll(ball, unit(steering) * 18, dt)
	game.safe = math.max(game.safe - dt, 0)
	for i, hunter in ipairs(game.hunters) do
		-- Each aims further ahead of the ball than the last, so that they spread out.
		local aim = ball.position + ball.velocity * (0.3 * (i - 1))
		roll(hunter, unit(aim - hunter.position) * (6 * game.pace), dt)
		local apart = hunter.position - ball.position
		if #apart < 2 * rules.RADIUS then
			hunter.velocity = unit(apart) * 12
			if game.safe == 0 then game.lives, game.safe, event = game.lives - 1, rules.SAFE_SECONDS, "hit" end
		end
	end
	if #(game.gem - ball.position) < 2 * rules.RADIUS then
		game.score, game.gem, event = game.score + 1, somewhere_away(ball.position, 5), event or "gem"
		if game.score % 4 == 0 then add_hunter(game) end
	end
	return event
end

return rules
