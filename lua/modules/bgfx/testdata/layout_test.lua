local bgfx, check, util = require "bgfx", require "check", require "bgfx.util"
local is, refused = check.is, check.refused

local layout, stride = bgfx.vertex_layout { { "COLOR0", 3, "UINT8", true }, 2, { "POSITION", 3, "INT16", false, true } }
is({ stride, bgfx.vertex_layout_stride(layout), layout:stride(), layout:valid() }, { 12, 12, 12, true })
is(bgfx.export_vertex_layout(layout), { { "POSITION", 3, "INT16", false, true }, { "COLOR0", 3, "UINT8", true, false } })
is(bgfx.vertex_layout(layout:export(), "VULKAN"):stride(), 8 + 4)
assert(tostring(layout):find "POSITION 3×INT16@6")
refused('element 1: unknown attribute "POSITON"; did you mean "POSITION"?', bgfx.vertex_layout, { { "POSITON", 3, "FLOAT" } })
refused("element 2: the count: 5 is not an integer from 1 to 4", bgfx.vertex_layout, { 4, { "POSITION", 5, "FLOAT" } })
refused("element 1: the type: string expected, got nil", bgfx.vertex_layout, { { "POSITION", 3 } })
refused("bad argument #1", bgfx.vertex_layout, {})

-- As a mesh file has it: the number of attributes, the stride, then offset, attribute, count, type and two flags.
local stored = string.pack("<BI2 I2I2BI2BB", 1, 20, 4, 0x0001, 3, 0x0004, 0, 0)
local read, read_stride, after = bgfx.vertex_layout("skip" .. stored .. "more", 5)
is({ read:export(), read_stride, after }, { { { "POSITION", 3, "FLOAT", false, false } }, 20, 5 + #stored })
refused("bad argument #1", bgfx.vertex_layout, stored:sub(1, -2))

local wide = bgfx.vertex_layout { { "POSITION", 2, "FLOAT" }, { "COLOR0", 4, "FLOAT" } }
local narrow = bgfx.vertex_layout { { "COLOR0", 4, "UINT8" }, { "POSITION", 2, "HALF" }, { "NORMAL", 1, "FLOAT" } }
is(tostring(bgfx.vertex_convert(bgfx.memory_buffer("ffffff", { 1, -2, 1, 0, 2, 1 }), wide, narrow)),
	string.pack("<BBBB I2I2 f", 255, 0, 255, 255, 0x3c00, 0xc000, 0))

-- u grows along y, and v along x, so the frame is mirrored.
local surface = bgfx.vertex_layout { { "POSITION", 3, "FLOAT" }, { "NORMAL", 3, "FLOAT" }, { "TEXCOORD0", 2, "FLOAT" },
	{ "TANGENT", 4, "FLOAT" } }
local vertices = bgfx.memory_buffer("fffffffff12x", { 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 1, 0, 0, 2, 0, 0, 0, 1, 1, 0, 0 })
is(bgfx.calc_tangent(vertices, surface, bgfx.memory_buffer("w", { 0, 1, 2 })), vertices)
is({ vertices:read("ffff", 48 + 33) }, { 0, 1, 0, -1 })
refused("3", bgfx.calc_tangent, vertices, surface, bgfx.memory_buffer("w", { 0, 1, 3 }))
refused("read-only", bgfx.calc_tangent, bgfx.memory_buffer(tostring(vertices)), surface, bgfx.memory_buffer("w", { 0, 1, 2 }))

is(util.encodeNormalRgba8(0, 1, 0), 0x8080FF80)
is(util.encodeNormalRgba8(-3, 0.5, 3, -1), 0x00FFBF00)

return "ok"
