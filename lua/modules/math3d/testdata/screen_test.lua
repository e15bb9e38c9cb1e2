local check, math3d, has = require "check", require "math3d", require("common").has
local HALF = math.sqrt(0.5)

local view = math3d.lookat({ 10, 0, 0 }, { 0, 0, 0 })
for _, homogeneous in ipairs { false, true } do
	math3d.set_homogeneous_depth(homogeneous)
	for choice = 0, 3 do
		local projection = math3d.projmat({ fov = 90, aspect = 2 }, choice & 1 ~= 0, choice & 2 ~= 0)
		local origin, direction = math3d.screen_ray(view, projection, 150, 50, 200, 100)
		has(origin, "v4", { 10, 0, 0, 1 })
		has(direction, "v4", { -HALF, 0, HALF, 0 })
		check.near({ math3d.to_screen(view, projection, { 6, 2, 4 }, 200, 100) }, { 150, 25, 4 })
		check.is(math3d.to_screen(view, projection, { 11, 0, 0 }, 200, 100), nil)
	end
end

local flat = math3d.projmat { ortho = true, l = 0, r = 4, b = -1, t = 1 }
local origin, direction = math3d.screen_ray(view, flat, 150, 25, 200, 100)
has(origin, "v4", { 10, 0.5, 3, 1 })
has(direction, "v4", { -1, 0, 0, 0 })
check.near({ math3d.to_screen(view, flat, { 0, 0.5, 3 }, 200, 100) }, { 150, 25, 10 })

check.refused("no inverse", math3d.screen_ray, { s = 0 }, flat, 0, 0, 1, 1)
check.refused("a size must be above 0", math3d.to_screen, view, flat, origin, 0, 1)

return "ok"
