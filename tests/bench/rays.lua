-- Casts rays at a million triangles, and prints the milliseconds of the first cast and the microseconds of a later one.
local ball = require "mesh".sphere(1, 1002):instance()
local CASTS = 100000

local origin, direction, start = { 0, 0, 3 }, { 0, 0, -1 }, os.clock()
assert(ball:cast(origin, direction))
local built = os.clock()
math.randomseed(1)
for _ = 1, CASTS do
	local turn, height = math.random() * 2 * math.pi, math.random() * 6 - 3
	origin[1], origin[2], origin[3] = 3 * math.cos(turn), height, 3 * math.sin(turn)
	for axis = 1, 3 do direction[axis] = math.random() - 0.5 - origin[axis] end
	assert(ball:cast(origin, direction))
end
print((built - start) * 1e3, (os.clock() - built) / CASTS * 1e6)
