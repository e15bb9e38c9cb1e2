local check, math3d, common = require "check", require "math3d", require "common"
local is, refused, has = check.is, check.refused, common.has
local memory_buffer = require("buffer").memory_buffer

local vectors = math3d.array_vector { { 1, 2, 3 }, math3d.vector(4, 5, 6), math3d.ref { 7, 8, 9 } }
is(common.points(vectors), { { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 } })
is(common.points(math3d.array_vector(math3d.serialize(vectors))), common.points(vectors))
is(common.points(math3d.ref(vectors)), common.points(vectors))
has(vectors, "v4", { 1, 2, 3, 1 })
is({ math3d.array_size(math3d.vector()), math3d.array_size(math3d.array_vector {}), math3d.array_size(math3d.constant "null") },
	{ 1, 0, 0 })
has(math3d.array_index(math3d.array_quat { { 0, 0, 0 }, { 1, 0, 0, 0 } }, 2), "quat", { 1, 0, 0, 0 })
is(math3d.tostring(math3d.constant_array("v4", { { 1, 2, 3 }, { 4, 5, 6 } })), "cVEC4[2] (1.0,2.0,3.0,1.0) (4.0,5.0,6.0,1.0)")
refused("4 is out of range; expected 1 to 3", math3d.array_index, vectors, 4)
refused("no whole number of elements of 16", math3d.array_vector, "12345")
refused("element 2: vector expected, got matrix", math3d.array_vector, { { 1, 2, 3 }, math3d.matrix() })
refused("matrix expected, got an array of 3 of kind v4", math3d.array_matrix, vectors)

local function places(array)
	local xs = {}
	for i = 1, math3d.array_size(array) do xs[i] = math3d.tovalue(math3d.array_index(array, i))[13] end
	return xs
end
local moves = math3d.array_matrix { { t = { 1, 0, 0 } }, { t = { 2, 0, 0 } }, { t = { 3, 0, 0 } } }
is(places(math3d.mul_array({ s = 10 }, moves)), { 10, 20, 30 })
is(places(math3d.mul_array(moves, math3d.matrix { t = { 5, 0, 0 } })), { 6, 7, 8 })
is(places(math3d.mul_array({ { s = 2 }, { s = 3 } }, moves)), { 2, 6 })

-- An aliasing array reads and writes the bytes at its pointer, for as long as they last.
local memory = memory_buffer(4 * 64)
local alias = math3d.array_matrix_ref(memory:pointer(), 3, 1)
is(math3d.mul_array({ s = 2 }, moves, alias), alias)
is(tostring(memory):sub(65), math3d.serialize(math3d.mul_array({ s = 2 }, moves)))
math3d.mul_array({ s = 2 }, alias, alias)
memory:write("f", 64 + 12 * 4 + 1, 99)
is(places(alias), { 99, 8, 12 })
is(math3d.tostring(alias):sub(1, 7), "rMAT[3]")
refused("bad argument #1", math3d.array_matrix_ref, memory:pointer(), 4, 1)
refused("array from array_matrix_ref expected", math3d.mul_array, moves, moves, moves)
refused("room for 2 of the 3", math3d.mul_array, moves, moves, math3d.array_matrix_ref(memory:pointer(), 2))
do local _ <close> = memory end
is(math3d.isvalid(alias), false)
refused("freed", math3d.array_index, alias, 1)

-- Arrays count as the script's memory.
local before = collectgarbage "count"
local large = math3d.mul_array({ s = 2 }, ("\0"):rep(1 << 20))
collectgarbage()
assert(collectgarbage "count" - before > 900 and math3d.array_size(large) == 1 << 14)

return "ok"
