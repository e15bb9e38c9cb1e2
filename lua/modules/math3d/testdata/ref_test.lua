local check, math3d, has = require "check", require "math3d", require("common").has
local is, refused = check.is, check.refused
local HALF = math.sqrt(0.5)

local r = math3d.ref()
is({ r.v, tostring(r), r:valid() }, { nil, "NULL", true })
refused("holds nothing", function() return r[1] end)
refused("got a ref that holds null", math3d.dot, r, r)

-- Assignment copies, and so does reading.
r.v = { 1, 2, 3 }
local copy = math3d.ref()
copy.v = r
r[2] = 7
r.v[1] = 100
is(r.v, { 1, 7, 3, 1, type = "v4" })
is(copy.v, { 1, 2, 3, 1 })
is(math3d.ref(copy).v, { 1, 2, 3, 1 })
is({ r[1], r[2.0] }, { 1, 7 })
is(math3d.dot(r, copy), 24)
has(r.i, "v4", { 1, 7, 3, 1 })
has(math3d.vector(r.p), "v4", { 1, 7, 3, 1 })
is(tostring(r), "mVEC4 (1.0,7.0,3.0,1.0)")

-- Only the first letter of a name counts, and any assignment may change the kind.
r.mat = { s = { 2, 3, 4 }, r = { 0, 0, math.pi / 2 }, t = { 5, 6, 7 } }
has(r.scale, "v4", { 2, 3, 4, 0 })
has(r.r, "quat", { 0, 0, HALF, HALF })
has(r.t, "v4", { 5, 6, 7, 1 })
r[4] = { 8, 9, 10 }
has(r[4], "v4", { 8, 9, 10, 1 })
r.m = { s = { -2, 3, 4 } }
has(r.s, "v4", { -2, -3, -4, 0 })
r.q = math3d.matrix { r = { 0, 0, math.pi / 2 } }
has(r, "quat", { 0, 0, HALF, HALF })
r.m = r
has(r[1], "v4", { 0, 1, 0, 0 })
r.q = nil
r[1] = 0.5
has(r, "quat", { 0.5, 0, 0, 1 })
r.m = nil
is(r.i, math3d.matrix())
r.v = nil
has(r, "v4", { 0, 0, 0, 1 })

r:pack(5, 6)
is({ r:unpack() }, { 5, 6, 0, 1 })
is(r(1, 2, 3, 4), r)
is({ r:unpack() }, { 1, 2, 3, 4 })
has(math3d.vector(), "v4", { 0, 0, 0, 1 })

refused("has only 4 components", r, 1, 2, 3, 4, 5)
refused("no field 'm' to read", function() return r.m end)
refused("no field 'k' to assign", function() r.k = 1 end)
refused("no key '5'", function() return r[5] end)
refused("needs a matrix, but the ref holds a vector", function() return r.s end)
refused("vector expected, got matrix", function() r.v = math3d.matrix() end)
refused("number expected, got string", function() r[1] = "1" end)
is({ r:unpack() }, { 1, 2, 3, 4 })

return "ok"
