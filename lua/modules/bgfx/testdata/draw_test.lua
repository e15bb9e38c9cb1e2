local bgfx, check, math3d, probe, scene = require "bgfx", require "check", require "math3d", require "probe", require "scene"
local is, refused, id = check.is, check.refused, probe.id
scene.start()

local function bytes(handle)
	scene.frame()
	return probe.object(handle).Bytes
end

-- Creating and updating.
is(bytes(bgfx.create_vertex_buffer(bgfx.memory_buffer("fffd", { 1, 2, 3, 4 }), scene.layout)), string.pack("<fffI4", 1, 2, 3, 4))
is(bytes(bgfx.create_index_buffer { 1, 65535 }), "\1\0\255\255")
is(bytes(bgfx.create_index_buffer({ 70000 }, "d")), string.pack("<I4", 70000))
is(bytes(bgfx.create_index_buffer "abcd"), "abcd")
refused("element 3", bgfx.create_index_buffer, { 0, 1, 70000 })

local A, B = ("a"):rep(16), ("b"):rep(16)
local dynamic = bgfx.create_dynamic_vertex_buffer(3, scene.layout)
bgfx.update(dynamic, 1, A)
dynamic:update(2, bgfx.memory_buffer(B))
is({ dynamic:count(), bytes(dynamic) }, { 3, ("\0"):rep(16) .. A .. B })
local growing = bgfx.create_dynamic_vertex_buffer(A, scene.layout, "a")
growing:update(0, B .. A)
is({ growing:count(), bytes(growing) }, { 2, B .. A })
local typeless = bgfx.create_dynamic_vertex_buffer(64, "a")
is({ typeless:count(), bgfx.create_dynamic_vertex_buffer(A):count() }, { 64, 16 })

local short, long = bgfx.create_dynamic_index_buffer { 1, 2, 3 }, bgfx.create_dynamic_index_buffer(2, "d")
short:update(1, { 9 })
bgfx.update(long, 1, { 70000 })
is({ short:count(), bytes(short), bytes(long) }, { 3, "\1\0\9\0\3\0", string.pack("<I4I4", 0, 70000) })

-- A refused call hands nothing over and makes nothing.
local data, before = bgfx.memory_buffer(64), bgfx.get_stats "n"
refused("update", bgfx.update, dynamic, 0, data)
refused("update", bgfx.update, scene.triangle, 0, data)
refused("bad argument #3", bgfx.create_vertex_buffer, data, scene.layout, "?")
refused("create", bgfx.create_vertex_buffer, data, scene.layout, "a")
is(data:refs(), 0)
is(bgfx.get_stats("n").numVertexBuffers, before.numVertexBuffers)

-- Streams and indices.
local ten, indices = scene.vertices(10), bgfx.create_index_buffer { 0, 1, 2, 3, 4, 5, 6, 7, 8 }
bgfx.set_vertex_buffer(ten)
is(scene.submitted(), { Program = id(scene.program), Vertices = 10,
	Streams = { { Buffer = id(ten), Offset = 0 }, { Buffer = 0 }, {}, {} } })
bgfx.set_vertex_buffer(0, ten, 2, 6)
bgfx.set_vertex_buffer(2, typeless, 1, 0xffffffff, scene.layout)
is(scene.submitted(), { Vertices = 3, Streams = { { Offset = 32 }, { Buffer = 0 }, { Buffer = id(typeless), Offset = 16, Layout = 16 },
	{} } })
bgfx.set_vertex_buffer({ ten, typeless, 0, ten }, 1, 3, scene.layout)
bgfx.set_vertex_buffer(0, nil)
is(scene.submitted(), { Vertices = 3, Streams = { { Buffer = 0 }, { Buffer = id(typeless), Offset = 16 }, { Buffer = 0 },
	{ Buffer = 0 } } })
bgfx.set_vertex_buffer(ten)
refused("element 2: the buffer is typeless", bgfx.set_vertex_buffer, { dynamic, typeless })
refused("element 2: VertexBuffer or TransientBuffer expected, got IndexBuffer", bgfx.set_vertex_buffer, { dynamic, indices })
refused("the list is empty", bgfx.set_vertex_buffer, {})
bgfx.set_index_buffer(indices)
is(scene.submitted(), { Streams = { { Buffer = id(ten) }, {}, {}, {} },
	Indices = { Buffer = id(indices), First = 0, Count = 9, Size = 2 } })
bgfx.set_vertex_buffer(ten)
bgfx.set_index_buffer(indices, 3)
is(scene.submitted().Indices, { First = 3, Count = 6 })
bgfx.set_vertex_buffer(ten)
bgfx.set_index_buffer(indices, 1, 3)
is(scene.submitted().Indices, { First = 1, Count = 3 })
bgfx.set_index_buffer(indices)
bgfx.set_index_buffer(nil)
is(scene.drawn().Indices.Buffer, 0)
bgfx.set_vertex_buffer(ten)
bgfx.set_vertex_buffer()
bgfx.submit(0, scene.program)
is(scene.frame().Draws, {})

bgfx.set_instance_data_buffer(ten, 2, 5)
is(scene.drawn().Instances, { Buffer = id(ten), Offset = 32, Stride = 16, Count = 5 })
bgfx.set_instance_count(7)
is(scene.drawn().Instances, { Buffer = 0, Count = 7 })

-- Transforms.
local function at(x) return math3d.matrix { t = { x, 0, 0 } } end
local slot = bgfx.set_transform(at(1))
is(bgfx.set_transform(math3d.value_ptr(at(2))), slot + 1)
scene.draw()
bgfx.set_transform_cached(slot, 2)
scene.draw()
scene.draw()
local draws = scene.frame().Draws
is({ scene.places(draws), draws[2].Values.u_model[16 + 13] }, { { 2, 1, 0 }, 2 })
refused("slot", bgfx.set_transform_cached, slot)
refused("expected one matrix", bgfx.set_transform, at(1), at(2))
refused("matrix expected, got vector", bgfx.set_transform, math3d.vector())

local first, pointer = bgfx.alloc_transform_bulk(6)
for _ = 1, 5000 do bgfx.set_transform {} end -- the cache grows under the pointer
bgfx.set_transform_bulk(pointer, math3d.array_matrix { at(1), at(2), at(9) }, 2)
bgfx.set_transform_bulk(pointer, math3d.value_ptr(at(3)), 1, 2)
bgfx.set_transform_bulk(pointer, bgfx.memory_buffer(math3d.serialize(at(4))), 1, 3)
bgfx.set_transform_bulk(pointer, { at(5), at(6) }, 2, 4)
refused("bad argument #1", bgfx.set_transform_bulk, pointer, { at(0), at(0) }, 2, 5)
refused("the source has 1 of the 2", bgfx.set_transform_bulk, pointer, at(0), 2)
bgfx.set_vertex_buffer(ten)
bgfx.multi_submit(0, scene.program, first, 6)
bgfx.set_vertex_buffer(ten)
bgfx.multi_submit(1, scene.program, first + 1, 2, 2, 7)
is(scene.places(scene.frame().Draws), { 1, 2, 3, 4, 5, 6, 2, 4 })
refused("after its frame ended", bgfx.set_transform_bulk, pointer, at(0), 1)

-- What submit and discard reset.
bgfx.set_transform(at(8))
bgfx.set_instance_count(2)
bgfx.set_vertex_buffer(ten)
bgfx.submit(0, scene.program, 0, "")
bgfx.submit(0, scene.program, 1, "d")
bgfx.discard "t"
bgfx.submit(0, scene.program, 2, "")
bgfx.discard()
bgfx.submit(0, scene.program, 3)
draws = scene.frame().Draws
is(scene.places(draws), { 8, 8, 0 })
is(draws, { { Instances = { Count = 2 } }, { Instances = { Count = 2 } }, { Instances = { Count = 1 } } })

-- Occlusion queries.
local query = bgfx.create_occlusion_query()
for _, samples in ipairs { 42, 0 } do
	probe.set_samples(query, samples)
	bgfx.set_vertex_buffer(ten)
	bgfx.submit_occlusion_query(0, scene.program, query)
	is(scene.frame().Draws, { { Query = id(query) } })
	if samples == 42 then is(table.pack(query:result()), { n = 2, [2] = 0 }) is(query:result(), nil) end
	bgfx.frame()
	is({ bgfx.get_result(query) }, { samples > 0, samples })
	for x, visible in ipairs { true, false } do
		bgfx.set_transform(at(x))
		bgfx.set_condition(query, visible)
		scene.draw()
	end
	is(scene.places(scene.frame().Draws), { samples > 0 and 1 or 2 })
end
refused("boolean expected, got number", bgfx.set_condition, query, 1)

return "ok"
