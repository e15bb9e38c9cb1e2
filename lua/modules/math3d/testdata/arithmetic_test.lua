local check, math3d, has = require "check", require "math3d", require("common").has
local is, near, refused = check.is, check.near, check.refused
local vector, matrix, quaternion = math3d.vector, math3d.matrix, math3d.quaternion
local a, b = vector(1, 2, 3, 4), vector(5, -6, 7, 8)

has(math3d.add(a, b, 1, { 1, 1, 1 }), "v4", { 8, -2, 12, 14 })
has(math3d.sub(10, a), "v4", { 9, 8, 7, 6 })
has(math3d.mul(a, b), "v4", { 5, -12, 21, 32 })
has(math3d.mul(2, a), "v4", { 2, 4, 6, 8 })
has(math3d.mul(a, 2), "v4", { 2, 4, 6, 8 })
has(math3d.muladd(a, 2, b), "v4", { 7, -2, 13, 16 })
is(math3d.dot(a, b), 14)
has(math3d.cross(a, b), "v4", { 32, 8, -16, 0 })
is(math3d.length(vector(2, 3, 6, 100)), 7)
is(math3d.length({ 3, 4, 7 }, { 1, 1, 1 }), 7)
has(math3d.normalize(vector(3, 0, 4, 9)), "v4", { 0.6, 0, 0.8, 9 })
has(math3d.normalize(vector(3e30, 0, 4e30)), "v4", { 0.6, 0, 0.8, 0 })
has(math3d.normalize(quaternion(1, 1, 1, 1)), "quat", { 0.5, 0.5, 0.5, 0.5 })

has(math3d.floor(vector(1.5, -1.5, 2, 0.9)), "v4", { 1, -2, 2, 0 })
has(math3d.ceil(vector(1.5, -1.5, 2, 0.1)), "v4", { 2, -1, 2, 1 })
has(math3d.vec_abs(vector(-1, 2, -3, -4)), "v4", { 1, 2, 3, 4 })
has(math3d.reciprocal(vector(2, 4, -8, 5)), "v4", { 0.5, 0.25, -0.125, 5 })
has(math3d.min(a, b), "v4", { 1, -6, 3, 4 })
has(math3d.max(a, b, false), "v4", { 5, 2, 7, 0 })
is({ math3d.vec_min(vector(1, 2, 3, -4)), math3d.vec_min(vector(1, 2, 3, -4), true) }, { -4, 1 })
is({ math3d.vec_max(vector(-3, -2, -5, -1)), math3d.vec_max(vector(-3, -2, -5, -1), true) }, { -1, -2 })
has(math3d.pow(a, 2), "v4", { 2, 4, 8, 16 })
has(math3d.pow(vector(0, 1, 0, 0)), "v4", { 1, 2.7182818, 1, 1 })
has(math3d.log(vector(1, 10, 100, 0.1), 10), "v4", { 0, 1, 2, -1 })
has(math3d.log(vector(2, 1, 1, 1)), "v4", { 0.6931472, 0, 0, 0 })
has(math3d.lerp(a, b, 0.25), "v4", { 2, 0, 4, 5 })
has(math3d.lerp(quaternion(), quaternion(1, 0, 0, 0), 0.5), "quat", { 0.5, 0, 0, 0.5 })

-- The right factor applies first. In quaternions, i·j = k.
local move, grow = matrix { t = { 1, 2, 3 } }, matrix { s = 2 }
near(math3d.tovalue(math3d.index(math3d.mul(move, grow), 4)), { 1, 2, 3, 1 })
near(math3d.tovalue(math3d.index(math3d.mul(grow, move), 4)), { 2, 4, 6, 1 })
has(math3d.mul(quaternion(1, 0, 0, 0), quaternion(0, 1, 0, 0)), "quat", { 0, 0, 1, 0 })
has(math3d.mul(quaternion(1, 2, 3, 4), { 5, 6, 7, 8 }), "quat", { 24, 48, 48, -6 })
refused("math3d.transform", math3d.mul, move, a)
refused("bad argument #2 to 'math3d.add' (vector expected, got nil)", math3d.add, a)
refused("vector or quaternion expected, got matrix", math3d.normalize, move)

return "ok"
