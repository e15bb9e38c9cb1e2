-- Hangs after a second. The game says where, and goes on without it.
local age = 0

return {
	---@param dt number
	update = function(dt)
		age = age + dt
		while age > 1 do
			age = age + 1
		end
	end,
}
