local check, math3d, has = require "check", require "math3d", require("common").has
local is, near, refused = check.is, check.near, check.refused
local vector, matrix, quaternion, projmat = math3d.vector, math3d.matrix, math3d.quaternion, math3d.projmat
local function same(a, b) near(math3d.totable(a), math3d.totable(b)) end

-- Misspelt keys.
refused('unknown field "fovy"; did you mean "fov"?', projmat, { fovy = 60 })
refused('unknown field "near"; did you mean "n"?', projmat, { fov = 60, near = 1 })
refused('unknown field "asepct"; did you mean "aspect"?', projmat, { fov = 60, asepct = 2, n = 1, f = 2 })
refused('did you mean "ortho"?', projmat, { orthographic = true, l = 0, r = 1, b = 0, t = 1, n = 1, f = 2 })
refused('unknown field "fvo"; expected one of fov aspect', projmat, { fvo = 60 })
refused("aspect counts only with fov", projmat, { ortho = true, aspect = 2 })
refused('unknown field "1"', projmat, { 60 })
refused('unknown field "scale"; did you mean "s"?', matrix, { scale = 2 })
refused('unknown field "pos"; did you mean "t"?', matrix, { s = 2, pos = { 1, 2, 3 } })
refused('unknown field "R"; did you mean "r"?', math3d.mul, matrix(), { R = { 1, 2, 3 }, t = { 1, 2, 3 } })
refused("a table for a matrix has 16 numbers, or the fields s, r and t", math3d.mul, { x = 1, y = 2, z = 3 }, matrix())

-- A script's own objects, with other keys and with inherited fields.
same(matrix { s = 2, name = "crate", speed = 3, type = "mat" }, matrix { s = 2 })
same(matrix { s = 2, scale = 3 }, matrix { s = 2 })
same(matrix(setmetatable({ t = { 1, 2, 3 } }, { __index = { s = 2 } })), matrix { s = 2, t = { 1, 2, 3 } })
same(projmat { fov = 60, name = "camera", eye = { 0, 0, 0 } }, projmat { fov = 60 })
same(projmat { fov = 60, aspect = 1, n = 0.1, f = 100, speed = 3 }, projmat(setmetatable({}, { __index = { fov = 60 } })))

-- Projections that show nothing.
refused("n and f are both 1", projmat, { fov = 60, n = 1, f = 1 })
refused("l and r are both 0", projmat, { ortho = true, l = 0, r = 0 })
refused("b and t are both 1", projmat, { b = 1 })
refused("n is 0", projmat, { n = 0 })
refused("fov is 0", projmat, { fov = 0 })
refused("fov is 180", projmat, { fov = 180 })
refused("aspect is 0", projmat, { fov = 60, aspect = 9 // 16 })
refused("field 'aspect' is inf", projmat, { fov = 60, aspect = 1 / 0 })
refused("expected a finite number", projmat, { fov = 60, n = 0 / 0 })
local endless = projmat({ fov = 60 }, false, true)
same(projmat { fov = 60, f = math.huge }, endless)
refused("far plane is at infinity", math3d.frustum_points, endless)
refused("far plane is at infinity", math3d.frustum_aabb_intersect_points, endless, { 0, 0, 0, 1, 1, 1 })

-- Directions of no length. A camera that rises over its target from -z does not spin when it arrives.
for _, eye in ipairs { { 0, 10, 0 }, { 1e-9, 10, 0 }, { 0, 10, -1e-4 } } do
	has(math3d.transform(math3d.lookat(eye, { 0, 0, 0 }), { 3, 0, 4 }, 1), "v4", { 3, 4, 10, 1 }, 1e-4)
end
has(math3d.transform(math3d.lookto({ 0, 0, 0 }, { 0, 2, 0 }), { 3, 10, 4 }, 1), "v4", { 3, -4, 10, 1 })
same(math3d.lookat({ 1, 2, 3 }, { 1, 2, 3 }), matrix { t = { -1, -2, -3 } })
same(math3d.lookto({ 0, 0, 0 }, { 0, 0, 1 }, { 0, 0, 1 }), matrix())
has(math3d.normalize(vector(0, 0, 0, 7)), "v4", { 0, 0, 0, 7 })
for _, q in ipairs {
	math3d.normalize(quaternion(0, 0, 0, 0)), math3d.normalize(quaternion(0, 0, 0, 1e-30)), math3d.inverse(quaternion(0, 0, 0, 0)),
	math3d.vectors_quat({ 0, 0, 0 }, { 0, 0, 0 }), math3d.torotation(vector(0, 0, 0)), quaternion(matrix { s = 0 }),
} do
	same(q, quaternion())
end
same(select(2, math3d.srt { s = { 2, 0, 3 }, r = { 0.1, 0.2, 0.3 } }), quaternion { 0.1, 0.2, 0.3 })
near({ math3d.dir2radian { 0, -5, 5 } }, { math.pi / 4, 0 })

-- Survey coordinates keep their centimetres until they have been brought home.
local place, home = { t = { 500000.01, 4500000.02, 0 } }, matrix { s = 2, t = { -1000000, -9000000, 0 } }
local ref = math3d.ref()
ref.m = matrix(place)
for _, form in ipairs { place, matrix(place), ref, { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 500000.01, 4500000.02, 0, 1 } } do
	has(math3d.index(math3d.mul(math3d.mul({ s = 1e-4 }, home), form), 4), "v4", { 2e-6, 4e-6, 0, 1 }, 1e-9)
	has(math3d.transform(math3d.inverse(form), { 500000, 4500000.05, 0 }, 1), "v4", { -0.01, 0.03, 0, 1 })
end
is(math3d.tostring(math3d.index(matrix(place), 4)), "tVEC4 (500000.0,4500000.0,0.0,1.0)")

return "ok"
