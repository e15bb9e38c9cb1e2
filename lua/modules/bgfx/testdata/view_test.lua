local bgfx, check, math3d, probe, scene = require "bgfx", require "check", require "math3d", require "probe", require "scene"
local is, refused = check.is, check.refused
scene.start()

local function pass()
	bgfx.touch(1)
	return scene.frame().Passes[1]
end

is(scene.frame().Passes, {})
bgfx.set_view_rect(1, 2, 3, 10.0, "20")
bgfx.set_view_name(1, "shadows")
is(pass(), { View = 1, Name = "shadows", Target = 0, ClearColor = false, Rect = { X = 2, Y = 3, Width = 10, Height = 20 } })
bgfx.set_view_rect(1, -5, 1, "1/4")
is(pass().Rect, { X = 0, Y = 1, Width = 16, Height = 8 })
bgfx.set_view_rect(1, 0, 0)
is(pass().Rect, { Width = 64, Height = 32 })
refused("bad argument #1 to 'bgfx.set_view_rect' (256 is out of range; expected 0 to 255)", bgfx.set_view_rect, 256, 0, 0, 1, 1)
refused("expected one of 1x 1/2", bgfx.set_view_rect, 1, 0, 0, "1/3")
refused("bad argument #4 to 'bgfx.set_view_rect' (number has no integer", bgfx.set_view_rect, 1, 0, 0, 1.5, 1)

bgfx.set_view_clear(1, "CDS", 0xff003300, 0.5, 7)
local cleared = pass()
is(cleared, { ClearColor = true, ClearDepth = true, ClearStencil = true, Depth = 0.5, Stencil = 7 })
check.near(cleared.Colors[1], { 1, 0, 0.2, 0 })
bgfx.set_view_clear(1, "CD")
cleared = pass()
is({ cleared.ClearDepth, cleared.ClearStencil, cleared.Depth, cleared.Colors[1] }, { true, false, 1, { 0, 0, 0, 1 } })

local function target() return bgfx.create_texture2d(8, 8, false, 1, "RGBA8", "rt") end
local three = bgfx.create_frame_buffer { target(), target(), target() }
bgfx.set_view_frame_buffer(1, three)
bgfx.set_palette_color(2, 0x00ff00ff)
bgfx.set_palette_color(3, 0.25, 0.5, 0.75, 1)
bgfx.set_palette_color(15, 0xffffffff)
bgfx.set_view_clear_mrt(1, "D", 0.25, 4, 3, nil, 2)
cleared = pass()
is(cleared, { Target = probe.id(three), ClearColor = true, ClearDepth = true, Depth = 0.25, Stencil = 4 })
is({ table.unpack(cleared.Colors, 1, 3) }, { { 0.25, 0.5, 0.75, 1 }, { 1, 1, 1, 1 }, { 0, 1, 0, 1 } })
refused("bad argument #13", bgfx.set_view_clear_mrt, 1, "", 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
refused("bad argument #3 to 'bgfx.set_palette_color' (255 is out of range; expected 0 to 1)", bgfx.set_palette_color, 0, 0, 255, 0, 1)
refused("expected 2 or 5 arguments", bgfx.set_palette_color, 0, 1, 1, 1)
bgfx.set_view_frame_buffer(1, nil)
is(pass().Target, 0)

bgfx.set_view_transform(0, { t = { 1, 2, 3 } }, math3d.ref(math3d.matrix { s = 4 }))
local values = scene.drawn().Values
is({ values.u_view[14], values.u_proj[1], values.u_viewProj[14] }, { 2, 4, 8 })
bgfx.set_view_transform(0, nil, { s = 5 })
values = scene.drawn().Values
is({ values.u_view[14], values.u_proj[1] }, { 0, 5 })

local function order(view_of, depth_of)
	for i = 1, 3 do
		bgfx.set_transform { t = { i, 0, 0 } }
		scene.draw(view_of[i], depth_of[i])
	end
	return scene.places(scene.frame().Draws)
end
for mode, want in pairs { s = { 1, 2, 3 }, d = { 2, 3, 1 }, Descending = { 1, 3, 2 }, [""] = { 2, 3, 1 } } do
	bgfx.set_view_mode(0, mode)
	is(order({ 0, 0, 0 }, { 0xffffffff, 1, 2 }), want)
end
bgfx.set_view_order { 2, 0, 1 }
is(order({ 0, 1, 2 }, {}), { 3, 1, 2 })
refused("bad argument #1", bgfx.set_view_order, { 1, 1 })
refused("element 2: 256 is not an integer from 0 to 255", bgfx.set_view_order, { 1, 256 })
bgfx.set_view_order()
is(order({ 0, 1, 2 }, {}), { 1, 2, 3 })

-- Debug text: each cell is a character and an attribute.
bgfx.set_debug "T"
bgfx.dbg_text_clear(0x10, true)
bgfx.dbg_text_print(1, 0, 0x0f, "5%d")
bgfx.dbg_text_print(6, 1, 0x02, 123)
bgfx.dbg_text_image(0, 2, 1, 2, bgfx.memory_buffer "A\1..B\2", 4)
local text = scene.frame().Text
is(text, { Columns = 8, Rows = 4, CellHeight = 8 })
local BLANK = "\0\x10"
is(text.Cells, BLANK .. "5\15%\15d\15" .. BLANK:rep(10) .. "1\0022\2" .. "A\1" .. BLANK:rep(7) .. "B\2" .. BLANK:rep(7))
refused("bytes", bgfx.dbg_text_image, 0, 0, 2, 2, "1234567")

return "ok"
