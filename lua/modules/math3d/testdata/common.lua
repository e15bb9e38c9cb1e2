local check, math3d = require "check", require "math3d"
local common = {}

-- The value must be of a kind, with about these numbers.
function common.has(value, kind, numbers, tolerance)
	numbers.type = kind
	return check.near(math3d.totable(value), numbers, tolerance)
end

-- The x, y and z of each vector of an array.
function common.points(array)
	local points = {}
	for i = 1, math3d.array_size(array) do points[i] = { math3d.index(math3d.array_index(array, i), 1, 2, 3) } end
	return points
end

return common
