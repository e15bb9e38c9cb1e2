local bgfx, check, scene = require "bgfx", require "check", require "scene"
local is, refused = check.is, check.refused

-- These work before init.
is(bgfx.make_state {}, "0000000000000000")
is(bgfx.make_state({}, nil), "010000500000001F")
is(bgfx.make_state { WRITE_MASK = "RGBAZ", DEPTH_TEST = "LESS", CULL = "CW", MSAA = true }, "010000500000001F")
is(bgfx.make_state({ MSAA = false, PT = "LINES", ALPHA_REF = 255.0 }, nil), "0002FF500000001F")
local blended = bgfx.make_state { BLEND_FUNC = "fF", BLEND_FACTOR = 0x11223344 }
is(blended, "000000000DCDC00011223344")
is(bgfx.make_state({ WRITE_MASK = "R" }, blended:lower()), "000000000DCDC00111223344")
is(bgfx.parse_state "010000500000001F", { WRITE_MASK = "RGBAZ", DEPTH_TEST = "LESS", CULL = "CW", MSAA = true })
is(bgfx.make_state(bgfx.parse_state(blended)), blended)
refused('unknown key "DEPHT_TEST"; did you mean "DEPTH_TEST"?', bgfx.make_state, { DEPHT_TEST = "LESS" })
refused([[field 'DEPTH_TEST': unknown value "LEQAUL"; did you mean "LEQUAL"?]], bgfx.make_state, { DEPTH_TEST = "LEQAUL" })
refused("field 'CULL': string expected, got boolean", bgfx.make_state, { CULL = true })
refused("ALPHA_REF is 256", bgfx.make_state, { ALPHA_REF = 256 })
refused('unknown key "1"', bgfx.make_state, { "LESS" })

local front = bgfx.make_stencil { FUNC_REF = 1, FUNC_RMASK = 0xff, TEST = "EQUAL", OP_FAIL_S = "KEEP", OP_FAIL_Z = "REPLACE",
	OP_PASS_Z = "INVERT" }
is(front, 0x7213ff01)
refused('did you mean "FUNC_REF"?', bgfx.make_stencil, { FUNC_RFE = 1 })

scene.start()
bgfx.set_state(blended)
bgfx.set_stencil(front)
bgfx.set_scissor(1, 2, 3, 4)
is(scene.drawn(), { State = 0x0DCDC000, Factor = 0x11223344, Front = front, Back = front,
	Scissor = { X = 1, Y = 2, Width = 3, Height = 4 } })
bgfx.set_state(blended)
bgfx.set_state()
bgfx.set_stencil(front, 0x10000)
is(scene.drawn(), { State = 0x010000500000001F, Factor = 0, Front = front, Back = 0x10000, Scissor = { Width = 0 } })
refused("16 or 24 hex digits", bgfx.set_state, "")
refused("not made of hex digits", bgfx.set_state, ("G"):rep(16))
refused("string from bgfx.make_state expected, got table", bgfx.set_state, { CULL = "CW" })

-- More states than the cache holds.
for factor = 1, 1500 do bgfx.set_state(bgfx.make_state({ BLEND_FACTOR = factor }, blended)) end
is(scene.drawn().Factor, 1500)
bgfx.set_state(blended)
is(scene.drawn().Factor, 0x11223344)

return "ok"
