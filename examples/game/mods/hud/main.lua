-- Shows the scores.
local draw = require "draw"
local game = require "game"

return {
	---@param view integer
	draw = function(view)
		for i, ship in ipairs(game.ships()) do
			draw.text(view, ("%s: %d"):format(ship.name, ship.score), 12, 24 * i - 16, { size = 20, color = ship.color })
		end
	end,
}
