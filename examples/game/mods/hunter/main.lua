-- A rival that flies straight at the star, a little slower than you.
local game = require "game"

local ship = game.spawn { name = "hunter", color = 0xff6050ff }

return {
	update = function()
		local star = game.star()
		local x, y = star.x - ship.at.x, star.y - ship.at.y
		local scale = 0.8 / math.sqrt(x * x + y * y)
		ship:steer(x * scale, y * scale)
	end,
}
