local check, math3d, has = require "check", require "math3d", require("common").has
local is, refused = check.is, check.refused
local vector, matrix, quaternion = math3d.vector, math3d.matrix, math3d.quaternion
local IDENTITY = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }
local COUNTING = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 }
local HALF = math.sqrt(0.5)

-- Vectors. Three numbers give w = 0, but a list of three gives 1.
has(vector(), "v4", { 0, 0, 0, 1 })
has(vector(1, 2, 3), "v4", { 1, 2, 3, 0 })
has(vector { 1, 2, 3 }, "v4", { 1, 2, 3, 1 })
has(vector { [3] = 3, [2] = 2, [1] = 1 }, "v4", { 1, 2, 3, 1 })
has(vector(1, 2, 3, 4), "v4", { 1, 2, 3, 4 })
has(vector(vector(1, 2, 3), 9), "v4", { 1, 2, 3, 9 })
has(vector(string.pack("<ffff", 1, 2, 3, 4)), "v4", { 1, 2, 3, 4 })
is(math3d.index(vector(0.1, 0, 0), 1), (string.unpack("f", string.pack("f", 0.1))))
is(type(vector()), "userdata")
refused("3 or 4 numbers, not 2", vector, { 1, 2 })
refused("element 2: number expected, got string", vector, { 1, "2", 3 })
refused("vector expected, got matrix", vector, matrix())
refused("has 16 bytes, not 3", vector, "abc")
refused("expected 0, 1, 2, 3 or 4 arguments", vector, 1, 2, 3, 4, 5)

-- Quaternions.
has(quaternion(), "quat", { 0, 0, 0, 1 })
has(quaternion(1, 2, 3, 4), "quat", { 1, 2, 3, 4 })
has(quaternion { 1, 2, 3, 4 }, "quat", { 1, 2, 3, 4 })
has(quaternion { 0.1, 0.2, 0.3 }, "quat", { 0.034271, 0.106021, 0.143572, 0.983347 })
has(quaternion(vector(0.1, 0.2, 0.3)), "quat", { 0.034271, 0.106021, 0.143572, 0.983347 })
has(quaternion { axis = { 0, 2, 0 }, r = math.pi / 2 }, "quat", { 0, HALF, 0, HALF })
has(quaternion { axis = { 0, 0, 0 }, r = 1 }, "quat", { 0, 0, 0, 1 })
has(quaternion(vector(1, 0, 0), vector(0, 1, 0)), "quat", { 0, 0, HALF, HALF })
has(quaternion(matrix { r = { 0.1, 0.2, 0.3 } }), "quat", { 0.034271, 0.106021, 0.143572, 0.983347 })
has(quaternion(string.pack("<ffff", 1, 2, 3, 4)), "quat", { 1, 2, 3, 4 })
refused("field 'r': number expected, got nil", quaternion, { axis = { 0, 1, 0 } })

-- Matrices.
has(matrix(), "mat", IDENTITY)
has(matrix {}, "mat", IDENTITY)
has(matrix(COUNTING), "mat", COUNTING)
has(matrix(table.unpack(COUNTING)), "mat", COUNTING)
has(matrix(matrix(COUNTING)), "mat", COUNTING)
has(matrix(string.pack("<" .. ("f"):rep(16), table.unpack(COUNTING))), "mat", COUNTING)
has(matrix(vector(1, 2, 3, 4), { 5, 6, 7, 8 }, { 9, 10, 11, 12 }, { 13, 14, 15, 16 }), "mat", COUNTING)
has(matrix(quaternion { 0.1, 0.2, 0.3 }), "mat",
	{ 0.936293, 0.289629, -0.198669, 0, -0.275096, 0.956425, 0.097843, 0, 0.218351, -0.036957, 0.975170, 0, 0, 0, 0, 1 })
has(matrix { s = { 2, 3, 4 }, r = { 0, 0, math.pi / 2 }, t = vector(5, 6, 7, 8) }, "mat",
	{ 0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 5, 6, 7, 1 })
has(matrix { s = 2 }, "mat", { 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1 })
refused("16 numbers, or the fields s, r and t, not 3", matrix, { 1, 2, 3 })
refused("field 'r': quaternion expected, got vector", matrix, { r = vector() })
refused("field 't': element 3: number expected, got boolean", matrix, { t = { 1, 2, true } })

-- Integers keep their bits in float lanes, even those that look like a signalling NaN.
local packed = math3d.pack("ddfd", 1, 0x7f800001, 0.5, -1)
is(math3d.serialize(packed), string.pack("<I4I4fi4", 1, 0x7f800001, 0.5, -1))
is(math3d.serialize(math3d.set_index(packed, 3, 2)), string.pack("<I4I4fi4", 1, 0x7f800001, 2, -1))
has(math3d.pack(("f"):rep(16), table.unpack(COUNTING)), "mat", COUNTING)
refused("expected 4 for a vector or 16 for a matrix", math3d.pack, "fff", 1, 2, 3)
refused("expected f or d", math3d.pack, "fffx", 1, 2, 3, 4)

-- Looking inside.
is(math3d.tovalue(vector(1, 2, 3)), { 1, 2, 3, 0 })
is(math3d.tovalue(vector()).type, nil)
is({ math3d.index(vector(5, 6, 7, 8), 4, 1) }, { 8, 5 })
has(math3d.index(matrix(COUNTING), 2), "v4", { 5, 6, 7, 8 })
has(math3d.set_index(quaternion(), 2, 7, 8), "quat", { 0, 7, 8, 1 })
has(math3d.set_index(matrix(), 4, { 1, 2, 3 }), "mat", { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1 })
has(math3d.set_columns(matrix(), nil, { 5, 6, 7, 8 }), "mat", { 1, 0, 0, 0, 5, 6, 7, 8, 0, 0, 1, 0, 0, 0, 0, 1 })
has(matrix(), "mat", IDENTITY)
refused("5 is out of range; expected 1 to 4", math3d.index, vector(), 5)
refused("there is no part 5", math3d.set_index, vector(), 4, 1, 2)
is(math3d.tostring(vector(1, 2, 3)), "tVEC4 (1.0,2.0,3.0,0.0)")
is(math3d.tostring(quaternion()), "cQUAT (0.0,0.0,0.0,1.0)")
is(math3d.tostring(matrix()), "cMAT (1.0,0.0,0.0,0.0 : 0.0,1.0,0.0,0.0 : 0.0,0.0,1.0,0.0 : 0.0,0.0,0.0,1.0)")
has(vector(math3d.value_ptr(vector(1, 2, 3, 4))), "v4", { 1, 2, 3, 4 })
refused("bad argument #1", matrix, math3d.value_ptr(vector()))

is(math3d.isequal(vector(1, 2, 3, 0), vector(1, 2, 3.000001, 9)), true)
is(math3d.isequal(vector(1, 2, 3), vector(1, 2, 3.1)), false)
is(math3d.isequal(vector(1, 2, 3), vector(1, 2, 3.1), 0.2), true)
is(math3d.isequal(quaternion(1, 2, 3, 0), quaternion(1, 2, 3, 9)), false)
is(math3d.isequal(vector(), quaternion()), false)
is(math3d.isequal(vector(0 / 0, 0, 0), vector(0 / 0, 0, 0)), false)
is({ math3d.isvalid(vector()), math3d.isvalid(math3d.ref()), math3d.isvalid(1) }, { true, true, false })

-- Constants and the pools' functions: nothing expires.
has(math3d.constant "mat", "mat", IDENTITY)
has(math3d.constant("quat", { 0, 0, 1, 0 }), "quat", { 0, 0, 1, 0 })
is(math3d.tostring(math3d.constant { type = "v4", 1, 2, 3 }), "cVEC4 (1.0,2.0,3.0,1.0)")
is(math3d.tostring(math3d.constant "null"), "NULL")
is(math3d.aabb_isvalid(math3d.constant "aabb"), false)
has(math3d.array_index(math3d.constant { type = "aabb", 1, 2, 3, 4, 5, 6 }, 2), "v4", { 4, 5, 6, 0 })
refused('did you mean "quat"', math3d.constant, "qaut")
local kept = vector(1, 2, 3)
is({ math3d.mark(kept), math3d.mark_clone(kept), math3d.live(kept) }, { kept, kept, kept })
math3d.unmark(kept)
math3d.recover(math3d.checkpoint())
for _ = 1, 3 do math3d.reset() collectgarbage() end
has(kept, "v4", { 1, 2, 3, 0 })
is(math3d.tostring(math3d.marked_vector(1, 2, 3)), "mVEC4 (1.0,2.0,3.0,0.0)")
has(math3d.marked_matrix(COUNTING), "mat", COUNTING)
has(math3d.marked_quat(1, 2, 3, 4), "quat", { 1, 2, 3, 4 })
is(math3d.aabb_isvalid(math3d.marked_aabb({ 0, 0, 0 }, { 1, 1, 1 })), true)
is({ math3d.stacksize(), math3d.info "transient", math3d.marked_list() }, { 0, 0, {} })

-- Each instance has its own flags.
local other = math3d.new()
is({ math3d.get_homogeneous_depth(), math3d.get_origin_bottom_left() }, { false, false })
other.set_homogeneous_depth(true)
math3d.set_origin_bottom_left(true)
is({ math3d.get_homogeneous_depth(), math3d.get_origin_bottom_left() }, { false, true })
is({ other.get_homogeneous_depth(), other.get_origin_bottom_left() }, { true, false })
check.near({ math3d.tovalue(other.projmat { ortho = true, n = 0, f = 1 })[11],
	other.tovalue(math3d.projmat { ortho = true, n = 0, f = 1 })[11] },
	{ 2, 1 })

return "ok"
