local check, math3d, has = require "check", require "math3d", require("common").has
local is, near, refused = check.is, check.near, check.refused
local vector, matrix, quaternion = math3d.vector, math3d.matrix, math3d.quaternion
local HALF, QUARTER = math.sqrt(0.5), math.pi / 2

local m = matrix { s = 2, r = { 0, 0, QUARTER }, t = { 10, 20, 30 } }
has(math3d.transform(m, vector(1, 2, 3, 5), 1), "v4", { 6, 22, 36, 1 })
has(math3d.transform(m, vector(1, 2, 3, 5), 0), "v4", { -4, 2, 6, 0 })
has(math3d.transform(m, vector(1, 2, 3, 2), nil), "v4", { 16, 42, 66, 2 })
has(math3d.transform(quaternion { 0, QUARTER, 0 }, vector(0, 0, 1, 5), nil), "v4", { 1, 0, 0, 5 })
refused("bad argument #3", math3d.transform, m, vector())

local w_from_z = matrix { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0 }
has(math3d.transformH(w_from_z, vector(2, 4, -2), 1), "v4", { 1, 2, -1, 1 })
has(math3d.transformH(w_from_z, vector(2, 4, 0)), "v4", { 2, 4, 0, 0 })

has(math3d.inverse(m), "mat", { 0, -0.5, 0, 0, 0.5, 0, 0, 0, 0, 0, 0.5, 0, -10, 5, -15, 1 })
has(math3d.inverse(quaternion(1, 1, 1, 1)), "quat", { -0.25, -0.25, -0.25, 0.25 })
has(math3d.inverse(vector(1, 2, 3, 4)), "v4", { -1, -2, -3, 4 })
has(math3d.inverse_fast { r = { 0, 0, QUARTER }, t = { 1, 2, 3 } }, "mat", { 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, -2, 1, -3, 1 })
has(math3d.transpose { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 }, "mat",
	{ 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15, 4, 8, 12, 16 })
local s, r, t = math3d.srt(m)
has(s, "v4", { 2, 2, 2, 0 })
has(r, "quat", { 0, 0, HALF, HALF })
has(t, "v4", { 10, 20, 30, 1 })

-- A camera on +x that looks at the origin has +z on its right.
has(math3d.lookat({ 5, 0, 0 }, { 0, 0, 0 }), "mat", { 0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 5, 1 })
has(math3d.lookto({ 1, 2, 3 }, { 0, 0, 9 }, { 1, 0, 0 }), "mat", { 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 2, -1, -3, 1 })

has(math3d.slerp(quaternion(), quaternion { 0, 0, QUARTER }, 1 / 3), "quat", { 0, 0, 0.258819, 0.965926 })
has(math3d.slerp(quaternion(), quaternion(0, 0, -HALF, -HALF), 1 / 3), "quat", { 0, 0, 0.258819, 0.965926 })
has(math3d.slerp(quaternion(), quaternion(), 0.5), "quat", { 0, 0, 0, 1 })
has(math3d.vectors_quat({ 0, 3, 0 }, { 0, 0, 2 }), "quat", { HALF, 0, 0, HALF })
has(math3d.todirection(quaternion { 0, QUARTER, 0 }), "v4", { 1, 0, 0, 0 })
has(math3d.forward_dir(matrix { r = { QUARTER, 0, 0 } }), "v4", { 0, -1, 0, 0 })
has(math3d.torotation(vector(1, 0, 0)), "quat", { 0, HALF, 0, HALF })
has(math3d.torotation(m), "quat", { 0, 0, HALF, HALF })
for _, case in ipairs {
	{ { 1, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, -1, 0 } },
	{ { 0, 1, 0 }, { 0, 0, -1, 0 }, { 1, 0, 0, 0 } },
	{ { 0, -1, 0 }, { 0, 0, 1, 0 }, { 1, 0, 0, 0 } },
} do
	local up, right = math3d.base_axes(case[1])
	has(up, "v4", case[2])
	has(right, "v4", case[3])
end
local z_x_y = math3d.mul(quaternion { 0, 0.2, 0 }, math3d.mul(quaternion { 0.1, 0, 0 }, quaternion { 0, 0, 0.3 }))
has(math3d.quat2euler(z_x_y), "v4", { 0.1, 0.2, 0.3, 0 })
has(math3d.quat2euler(math3d.mul(quaternion { QUARTER, 0, 0 }, quaternion { 0, 0, 0.3 })), "v4", { QUARTER, 0, 0.3, 0 })
near({ math3d.dir2radian { 0.5, -HALF, -0.5 } }, { math.pi / 4, 3 * math.pi / 4 })

-- Projections: the near and far planes must land on the ends of the depth range.
local function depth(projection, z) return math3d.index(math3d.transformH(projection, { 0, 0, z }), 3) end
for _, homogeneous in ipairs { false, true } do
	math3d.set_homogeneous_depth(homogeneous)
	local low = homogeneous and -1 or 0
	for _, frustum in ipairs { { fov = 60, n = 2, f = 50 }, { n = 2, f = 50 }, { ortho = true, n = 2, f = 50 } } do
		local plain, inverted = math3d.projmat(frustum), math3d.projmat(frustum, true)
		near({ depth(plain, 2), depth(plain, 50), depth(inverted, 2), depth(inverted, 50) }, { low, 1, 1, low })
		is(math3d.tovalue(inverted)[1], math3d.tovalue(plain)[1])
		local endless, both = math3d.projmat(frustum, false, true), math3d.projmat(frustum, true, true)
		near({ depth(endless, 2), depth(both, 2) }, { low, 1 })
		near({ depth(endless, 1e9), depth(both, 1e9) }, frustum.ortho and { low, 1 } or { 1, low })
	end
	-- A screen quad at z = 0 is exactly on a plane.
	is(depth(math3d.projmat { ortho = true, n = 0, f = 100 }, 0), low)
	is(depth(math3d.projmat { ortho = true, n = 100, f = 0 }, 0), 1)
end
has(math3d.projmat { fov = 60, aspect = 2 }, "mat", { 0.866025, 0, 0, 0, 0, 1.732051, 0, 0, 0, 0, 1.002002, 1, 0, 0, -0.200200, 0 })
has(math3d.projmat { l = 0, r = 4, b = 1, t = 3, n = 1, f = 3 }, "mat", { 0.5, 0, 0, 0, 0, 1, 0, 0, 1, 2, 2, 1, 0, 0, -3, 0 })
has(math3d.projmat { ortho = true, l = 0, r = 4, b = 2, t = 0, n = 1, f = 5 }, "mat",
	{ 0.5, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0.5, 0, -1, 1, -1.5, 1 })
refused("field 'aspect': number expected, got string", math3d.projmat, { fov = 60, aspect = "wide" })

return "ok"
