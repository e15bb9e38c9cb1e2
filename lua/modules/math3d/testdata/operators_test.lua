local check, math3d, has = require "check", require "math3d", require("common").has
local is, refused, vector = check.is, check.refused, math3d.vector
local function same(got, want) is(math3d.serialize(got), math3d.serialize(want)) end

for _, wrap in ipairs { function(value) return value end, math3d.ref } do
	local a, b = wrap(vector(1, 2, 3, 4)), wrap(vector(0.1, -0.7, 5.5))
	local q, p = wrap(math3d.quaternion { 0, 0, math.pi / 2 }), wrap(math3d.quaternion { 1, 2, 3 })
	local m, n = wrap(math3d.matrix { s = 2, t = { 10, 0, 0 } }), wrap(math3d.matrix { r = { 1, 2, 3 } })

	for _, other in ipairs { b, vector(7, 8, 9), { 7, 8, 9 }, 0.3, 2 } do
		same(a + other, math3d.add(a, other))
		same(other - a, math3d.sub(other, a))
		same(a * other, math3d.mul(a, other))
		same(other * a, math3d.mul(other, a))
	end
	has(a / 2, "v4", { 0.5, 1, 1.5, 2 })
	has(b / b, "v4", { 1, 1, 1, 0 })
	has(6 / a, "v4", { 6, 3, 2, 24 })
	same(-a, math3d.inverse(a))
	same(m * n, math3d.mul(m, n))
	same(m * { s = 3 }, math3d.mul(m, { s = 3 }))
	same({ s = 3 } * m, math3d.mul({ s = 3 }, m))
	same(q * p, math3d.mul(q, p))
	same(q * a, math3d.transform(q, a, nil))
	has(m * vector(1, 0, 0), "v4", { 2, 0, 0, 0 })
	has(m * a.xyz1, "v4", { 12, 4, 6, 1 })
	has(m * { 1, 0, 0 }, "v4", { 12, 0, 0, 1 })
	has(wrap(math3d.matrix { t = { -4500000.25, 0, 0 } }) * { 4500000.375, 0, 0 }, "v4", { 0.125, 0, 0, 1 })
	is({ #wrap(vector(3, 4, 0, 9)), a.x, a.y, a.z, a.w, q.x, a["z"] }, { 5, 1, 2, 3, 4, 0, 3 })
	has(a.zyx, "v4", { 3, 2, 1, 0 })
	has(a.x0z, "v4", { 1, 0, 3, 0 })
	has(a.ww, "v4", { 4, 4, 0, 0 })
	is(tostring(a), math3d.tostring(a))

	for _, other in ipairs { vector(1, 2, 3), math3d.ref(vector(1, 2, 3.000001)), math3d.marked_vector(1, 2, 3), math3d.constant("v4", a) } do
		assert(a == other and other == a and not rawequal(a, other))
	end
	for _, other in ipairs { b, m, math3d.quaternion(1, 2, 3, 4), math3d.ref(), math3d.constant "null", { 1, 2, 3 }, 7 << 28, io.stdout } do
		assert(a ~= other and other ~= a)
	end
	assert(m == math3d.mul(m, math3d.matrix()) and m ~= n and q ~= p)

	refused("attempt to add a vector and a matrix", function() return a + m end)
	refused("attempt to multiply a vector by a quaternion", function() return a * q end)
	refused("attempt to multiply a matrix by a number", function() return m * 2 end)
	refused("attempt to subtract a vector from a nil", function() return nil - a end)
	refused("attempt to negate a quaternion", function() return -q end)
	refused("attempt to get length of a matrix", function() return #m end)
	refused("a vector has no field 'xyzzy'", function() return a.xyzzy end)
	refused("a matrix has no field 'x'", function() return m.x end)
end

local v = vector(1, 2, 3)
refused("operators_test.lua:54: the arithmetic", function() return v % 2 end)
refused("attempt to change a vector value", function() v.x = 1 end)
is(setmetatable({}, { __add = function() return "mine" end }) + v, "mine")

local r = math3d.ref(v)
r.y, r.zx = 7, { 8, 9, 0 }
r.v = r + r
is({ r:unpack() }, { 18, 14, 16, 0 })
has(v, "v4", { 1, 2, 3, 0 })
refused("number expected", function() r.x = v end)

-- A script's own operators for light userdata come first.
debug.setmetatable(v, { __add = function() return "the script's" end })
is(v + v, "the script's")
debug.setmetatable(v, nil)

return "ok"
