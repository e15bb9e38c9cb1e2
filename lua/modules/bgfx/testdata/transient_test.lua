local bgfx, check, math3d, probe, scene = require "bgfx", require "check", require "math3d", require "probe", require "scene"
local is, refused = check.is, check.refused
local VERTEX_POOL, INDEX_POOL = 1, 2

local tb, idb = bgfx.transient_buffer "fsfd", bgfx.instance_buffer "vm"
is({ tb:valid(), idb:valid(), idb:format() }, { true, true, "vm" })
refused("letters m and v", bgfx.instance_buffer, "mq")
scene.start()

refused("no vertices are allocated", tb, 0, 1, 2, 3, 4)
local vertices, indices = tb:alloc(3, 3, scene.layout)
tb:packV(0, 1, 2, 3, 4)
tb(2, 5, 6, 7, 8)
bgfx.memory_buffer(vertices, 48, nil)[17] = ("p"):rep(16)
tb:packI { 2, 1, 0 }
is(tostring(bgfx.memory_buffer(indices, 6)), "\2\0\1\0\0\0")
refused("3 is out of range; expected 0 to 2", tb, 3, 1, 2, 3, 4)
refused("element 3", tb.packI, tb, { 9, 9 })
is(tostring(bgfx.memory_buffer(indices, 6)), "\2\0\1\0\0\0")
refused("bad argument #6", tb, 0, 9, 9, 9, "?")
tb:set()
refused("no vertices are allocated", tb.setV, tb, 0)
refused("no indices are allocated", tb.packI, tb, { 0, 1, 2 })
bgfx.submit(0, scene.program)
tb:set() -- does nothing now
bgfx.submit(0, scene.program)

-- A later allocation leaves the first alone.
tb:alloc(4, 4, true, scene.layout)
tb:updateV(("v"):rep(32), 2)
tb:updateI(bgfx.memory_buffer("d", { 2, 1, 0 }), 1)
refused("the data has 33 bytes, but there is room for 32", tb.updateV, tb, ("v"):rep(33), 2)
refused("5 is out of range", tb.updateI, tb, "", 5)
tb:setV(1, 1, 3)
tb:setI(1)
bgfx.submit(0, scene.program)
is(scene.frame().Draws, {
	{ Streams = { { Buffer = VERTEX_POOL, Offset = 0 }, {}, {}, {} }, Indices = { Buffer = INDEX_POOL, First = 0, Count = 3, Size = 2 } },
	{ Streams = { { Buffer = 0 }, { Buffer = VERTEX_POOL, Offset = 48 + 16 }, {}, {} }, Indices = { First = 4 + 1, Count = 3, Size = 4 } },
})
is(probe.object(VERTEX_POOL).Bytes,
	string.pack("<fffI4 c16 fffI4", 1, 0, 3, 4, ("p"):rep(16), 5, 0, 7, 8) .. ("\0"):rep(32) .. ("v"):rep(32))
is(probe.object(INDEX_POOL).Bytes:sub(17), string.pack("<I4I4I4I4", 0, 2, 1, 0))

-- Passing it as a buffer does not use it up, but the frame's end does.
tb:alloc(6, 6, scene.layout)
bgfx.set_vertex_buffer(0, tb, 3)
bgfx.set_index_buffer(tb, 3, 3)
tb(0, 1, 2, 3, 4)
is(scene.submitted(), { Streams = { { Buffer = VERTEX_POOL, Offset = 48 }, {}, {}, {} }, Indices = { First = 3, Count = 3 } })
refused("lasts only until bgfx.frame", tb, 0, 1, 2, 3, 4)
refused("lasts only until bgfx.frame", tb.set, tb)
refused("earlier frame", bgfx.set_vertex_buffer, tb)
refused("after its frame ended", bgfx.memory_buffer, vertices, 1)

is(tb:alloc(0, 3), nil)
refused("no vertices are allocated", tb.setV, tb, 0)
refused("VertexLayout expected", tb.alloc, tb, 3, 3)
refused("do not fit", tb.alloc, tb, 1 << 20, scene.layout)
refused("C function", tb.apply, tb)
local wide = bgfx.transient_buffer "fffdf"
wide:alloc(1, scene.layout)
refused("takes 20 bytes, but the layout has only 16", wide, 0, 1, 2, 3, 4, 5)
bgfx.frame()

-- Instances.
local m = math3d.matrix { s = 2, t = { 7, 8, 9 } }
refused("no instances are allocated", idb, 0, { 1, 2, 3 }, m)
idb:alloc(3)
idb:pack(0, math3d.vector(1, 2, 3, 4), m)
idb(1, 1, 2, 3, 4, { s = 2, t = { 7, 8, 9 } })
refused("too many arguments", idb, 2, { 1, 2, 3 }, m, m)
refused("matrix expected, got nil", idb, 2, { 1, 2, 3 })
refused("3 is out of range", idb, 3, { 1, 2, 3 }, m)
refused("4 is out of range", idb.set, idb, 4)
idb:set(2)
refused("no instances are allocated", idb.set, idb)
is(scene.drawn().Instances, { Buffer = VERTEX_POOL, Offset = 0, Stride = 80, Count = 2 })
is(probe.object(VERTEX_POOL).Bytes:sub(1, 160), (string.pack("<ffff", 1, 2, 3, 4) .. math3d.serialize(m)):rep(2))
idb:alloc(3)
idb:set()
is(scene.drawn().Instances.Count, 3)
idb:alloc(1)
bgfx.frame()
refused("lasts only until bgfx.frame", idb, 0, { 1, 2, 3 }, m)

local methods = bgfx.instance_buffer_metatable()
local original_pack = methods.pack
methods.pack = function() return "replaced" end
methods.__call = methods.pack
is({ idb:pack(), idb(), methods.__index == methods }, { "replaced", "replaced", true })

-- A refused pack leaves its record as it was, whatever the record's size and place.
for _, floats in ipairs { 2, 20 } do
	local elements, values = {}, { ("\7"):rep(floats):byte(1, -1) }
	for i = 0, (floats - 1) // 4 do elements[i + 1] = { "TEXCOORD" .. i, math.min(floats, 4), "FLOAT" } end
	local packer, size = bgfx.transient_buffer(floats .. "f"), 20 * 4 * floats
	local bytes = bgfx.memory_buffer(packer:alloc(20, bgfx.vertex_layout(elements)), size, nil)
	bytes:fill(1)
	values[floats] = "?"
	for vertex = 0, 19 do refused("number expected", packer, vertex, table.unpack(values)) end
	is(tostring(bytes), ("\1"):rep(size))
end
scene.frame()
local pairs_of_vectors, one, two = bgfx.instance_buffer "vv", math3d.vector(1, 1, 1, 1), math3d.vector(2, 2, 2, 2)
methods.pack = original_pack
pairs_of_vectors:alloc(3)
pairs_of_vectors:pack(0, one, one)
refused("bad argument #4", original_pack, pairs_of_vectors, 0, two, print)
refused("too many arguments", original_pack, pairs_of_vectors, 1, two, two, two)
pairs_of_vectors:pack(2, one, one)
refused("bad argument #4", original_pack, pairs_of_vectors, 2, two)
pairs_of_vectors:set()
scene.drawn()
local ones = math3d.serialize(one):rep(2)
is(probe.object(VERTEX_POOL).Bytes, ones .. ("\0"):rep(32) .. ones)

return "ok"
