local check, math3d, common = require "check", require "math3d", require "common"
local is, near, refused, has, points = check.is, check.near, check.refused, common.has, common.points

local box = math3d.aabb({ 0, 0, 0 }, { 2, 4, 6 })
local scattered = { { 1, 5, -1 }, { -2, 0, 3 }, { 0, 1, 0 } }
is(points(box), { { 0, 0, 0 }, { 2, 4, 6 } })
is(points(math3d.aabb(scattered)), { { -2, 0, -1 }, { 1, 5, 3 } })
is(points(math3d.minmax(scattered, { s = -2 })), { { -2, -10, -6 }, { 4, 0, 2 } })
is({ math3d.aabb_isvalid(box), math3d.aabb_isvalid(math3d.aabb()) }, { true, false })
is(points(math3d.aabb_merge(box, { -1, 1, 1, 1, 5, 2 })), { { -1, 0, 0 }, { 2, 5, 6 } })
is(points(math3d.aabb_merge(box, math3d.aabb())), points(box))
is(points(math3d.aabb_intersection(box, { -1, 1, 1, 1, 5, 2 })), { { 0, 1, 1 }, { 1, 4, 2 } })
is(math3d.aabb_isvalid(math3d.aabb_intersection(box, { 3, 0, 0, 4, 1, 1 })), false)
is(points(math3d.aabb_expand(box, { 1, 2, 3 })), { { -1, -2, -3 }, { 3, 6, 9 } })
is(points(math3d.aabb_append(box, scattered, math3d.vector(9, 0, 0))), { { -2, 0, -1 }, { 9, 5, 6 } })
refused("below min", math3d.aabb, { 0, 0, 0 }, { 1, -1, 1 })
refused("a box is an array of 2 vectors, not 3", math3d.aabb_isvalid, scattered)

local turned, product = math3d.aabb_transform({ t = { 10, 0, 0 } }, box, { r = { 0, 0, math.pi / 2 } })
near(points(turned), { { 6, 0, 0 }, { 10, 2, 6 } })
has(product, "mat", { 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1 })
is(math3d.aabb_transform({ s = 2 }, nil), nil)
is(math3d.aabb_isvalid((math3d.aabb_transform({ s = -1 }, math3d.aabb()))), false)
local center, extents = math3d.aabb_center_extents { 1, 1, 1, 3, 5, 7 }
has(center, "v4", { 2, 3, 4, 1 })
has(extents, "v4", { 1, 2, 3, 0 })

local corners = math3d.aabb_points(box)
is(points(corners), { { 0, 0, 0 }, { 0, 4, 0 }, { 2, 0, 0 }, { 2, 4, 0 }, { 0, 0, 6 }, { 0, 4, 6 }, { 2, 0, 6 }, { 2, 4, 6 } })
has(math3d.points_center(corners), "v4", { 1, 2, 3, 1 })
is(points(math3d.points_aabb(corners)), points(box))
refused("array of 8 vectors, not 3", math3d.points_center, scattered)
is(points(math3d.aabb_planes(box)), { { 1, 0, 0 }, { -1, 0, 0 }, { 0, 1, 0 }, { 0, -1, 0 }, { 0, 0, 1 }, { 0, 0, -1 } })
has(math3d.array_index(math3d.aabb_planes(box), 4), "v4", { 0, -1, 0, 4 })

local function each(test, subject, ...)
	local results = {}
	for i, other in ipairs { ... } do results[i] = test(subject, other) end
	return results
end
local level = math3d.plane({ 0, 1, 0 }, 3)
has(level, "v4", { 0, 1, 0, -3 })
has(math3d.plane({ 0, 1, 0 }, { 7, 3, 9 }), "v4", { 0, 1, 0, -3 })
is(math3d.point2plane({ 5, 1, 5 }, level), -2)
is(each(math3d.plane_test_point, level, { 0, 4, 0 }, { 9, 3, 9 }, { 0, 2, 0 }), { 1, 0, -1 })
is(each(math3d.aabb_test_point, box, { 1, 1, 1 }, { 2, 1, 1 }, { 2, 5, 1 }), { 1, 0, -1 })
is(each(math3d.aabb_intersect_plane, box, { 0, 1, 0, 1 }, level, { 0, 1, 0, -5 }), { 1, 0, -1 })

-- A right-angled frustum from z = 1 to 3 is where |x| and |y| are at most z, in either depth range.
local HALF = math.sqrt(0.5)
for _, homogeneous in ipairs { false, true } do
	math3d.set_homogeneous_depth(homogeneous)
	local projection = math3d.projmat { fov = 90, n = 1, f = 3 }
	local planes = math3d.frustum_planes(projection)
	near(points(planes), { { HALF, 0, HALF }, { -HALF, 0, HALF }, { 0, HALF, HALF }, { 0, -HALF, HALF }, { 0, 0, 1 }, { 0, 0, -1 } })
	has(math3d.array_index(planes, 5), "v4", { 0, 0, 1, -1 })
	has(math3d.array_index(planes, 6), "v4", { 0, 0, -1, 3 })
	near(points(math3d.frustum_points(projection)),
		{ { -1, -1, 1 }, { -1, 1, 1 }, { 1, -1, 1 }, { 1, 1, 1 }, { -3, -3, 3 }, { -3, 3, 3 }, { 3, -3, 3 }, { 3, 3, 3 } })
	near(points(math3d.frustum_points(projection, 1, 1))[1], { -3, -3, 3 })
	is(each(math3d.frustum_test_point, planes, { 0, 0, 2 }, { 2, 0, 2 }, { 0, 0, 4 }), { 1, 0, -1 })
	local inside, across, outside = { -1, -1, 1.5, 1, 1, 2 }, { -1, -1, 2, 1, 1, 5 }, { 4, 0, 1, 5, 1, 3 }
	is(each(math3d.frustum_intersect_aabb, planes, inside, across, outside, math3d.aabb()), { 1, 0, -1, -1 })
	is(math3d.frustum_intersect_aabb_list(planes, { outside, inside, across }), { 2, 3 })
	is(math3d.frustum_intersect_aabb_list(planes, { outside, inside, across }, true), { 1 })
	is(math3d.frustum_test_point(math3d.frustum_planes(math3d.projmat({ fov = 90 }, false, true)), { 0, 0, 1e6 }), 1)

	for _, case in ipairs { { across, { { -1, -1, 2 }, { 1, 1, 3 } } }, { { -9, -9, 0, 9, 9, 2 }, { { -2, -2, 1 }, { 2, 2, 2 } } } } do
		local overlap = math3d.frustum_aabb_intersect_points(projection, case[1])
		is(math3d.array_size(overlap), 8)
		near(points(math3d.aabb(overlap)), case[2])
	end
	is(math3d.tostring(math3d.frustum_aabb_intersect_points(projection, outside)), "NULL")
end

local t, hit = math3d.plane_ray({ 1, 7, 0 }, { 1, -2, 0 }, level, true)
is(t, 2)
has(hit, "v4", { 3, 3, 0, 1 })
is({ math3d.plane_ray({ 1, 7, 0 }, { 0, 1, 0 }, level) }, { -4 })
is(select("#", math3d.plane_ray({ 1, 7, 0 }, { 1, 0, 0 }, level)), 0)

local a, b, c = { 0, 0, 4 }, { 2, 0, 4 }, { 0, 2, 4 }
is({ math3d.triangle_ray({ 0.5, 0.5, 0 }, { 0, 0, 2 }, a, b, c) }, { true, 2 })
is({ math3d.triangle_ray({ 0.5, 0.5, 6 }, { 0, 0, 1 }, a, c, b) }, { true, -2 })
is({ math3d.triangle_ray({ 1.5, 1.5, 0 }, { 0, 0, 1 }, a, b, c) }, { false })
is({ math3d.triangle_ray({ 0.5, 0.5, 4 }, { 1, 0, 0 }, a, b, c) }, { false })

near(points(math3d.box_ray({ 1, 2, -2 }, { 0, 0, 10 }, corners)), { { 1, 2, 0 }, { 1, 2, 6 } })
near(points(math3d.box_ray({ 1, 2, -2 }, { 0, 0, 4 }, corners)), { { 1, 2, 0 } })
is(math3d.tostring(math3d.box_ray({ 1, 2, -2 }, { 0, 0, 1 }, corners)), "NULL")

return "ok"
