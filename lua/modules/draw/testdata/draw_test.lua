-- luacheck: read globals MONO
local bgfx, check, draw, math3d = require "bgfx", require "check", require "draw", require "math3d"
local is, near, refused = check.is, check.near, check.refused

-- Fonts need no renderer. A cell of Go Mono is 1229 of 2048 units wide.
local mono = draw.font(MONO, { draw.font() })
local cell, line = 1229 / 2048, select(2, mono:measure("", 1))
near({ mono:measure("abc", 20) }, { 60 * cell, 20 * line })
near({ mono:measure(12) }, { 32 * cell, 16 * line })
near({ mono:measure("ab cde", 10, 40 * cell) }, { 30 * cell, 20 * line })
is({ mono:measure("a\xff", 0) }, { 0, 0 })
refused('#1 to \'font\' (not the contents of a TrueType or OpenType font: it begins "a.ttf")', function() draw.font "a.ttf" end)
refused("truncated", draw.font, MONO:sub(1, 9000))
refused("got nil", draw.font, nil)
refused("the renderer is not running", draw.rect, 0, 0, 0, 1, 1)

local function draws(f)
	f()
	bgfx.frame()
	bgfx.frame()
	return bgfx.get_stats "c".numDraw
end

for _ = 1, 2 do -- fonts and paths outlive a renderer
	bgfx.init()
	bgfx.set_view_rect(0, 0, 0, 320, 200)
	local sheet, other = bgfx.create_texture2d(8, 4, false, 1, "RGBA8"), bgfx.create_texture2d(8, 4, false, 1, "RGBA8")
	local sprite = draw.region(sheet, 4, 0, 4, 4)
	local path = draw.path():line(5, 5):clear():move(0, 0):line(40, 0):quadratic(50, 9, 40, 20)
	path:cubic(9, 9, 9, 30, 0, 30):arc(0, 20, 5, 0, 3):close()

	is(draws(function()
		for i = 1, 20 do
			draw.rect(0, i, i, 9, 9, 0xff0000ff, 2, 1)
			local style = { font = mono, size = 10, spacing = 2, align = "right", valign = "middle", color = 0xff, width = 99 }
			near({ draw.text(0, "ab\nc", i, i, style) }, { 20 * cell, 30 * line })
			draw.image(0, sprite, i, i)
			draw.image(0, sheet, i, i, -16, nil, 0xffffff80, 1)
			draw.circle(0, i, i, 3)
			draw.line(0, 0, 0, i, i)
			draw.fill(0, path)
			draw.stroke(0, { 0, 0, i, i })
		end
	end), 1)
	is(draws(function()
		draw.image(0, sheet, 0, 0)
		draw.image(0, other, 0, 0)
		draw.blend(0, "add")
		draw.image(0, other, 0, 0)
		draw.clip(0, 0, 0, 9, 9)
		draw.image(0, other, 0, 0)
	end), 4)
	is(draws(function() for _ = 1, 100000 do draw.image(0, sprite, 0, 0) end end), 7) -- more than the transient pool holds
	local records = bgfx.memory_buffer(12 * 20000)
	is(draws(function() draw.images(0, sheet, records, "x _ y") end), 2)
	is(draws(function() draw.images(0, sprite, records, nil, 16383) end), 1)
	refused('did you mean "color"?', draw.images, 0, sheet, records, "x y colour")
	refused("not whole records of 7 fields", draw.images, 0, sheet, records, "x y width height color angle _")
	is(draws(function()
		draw.grid(0)
		draw.axes(0, 2, math3d.matrix { s = 2 })
		draw.box(0, { 0, 0, 0 }, math3d.vector(1, 1, 1))
		draw.label(0, "here", { 0, 0, 0 })
		draw.on_top(0, true)
		draw.line3d(0, { 0, 0, 0 }, { 1, 0, 0 })
	end), 3)

	draw.translate(0, 10, 20)
	draw.push(0)
	draw.rotate(0, math.pi / 2)
	draw.scale(0, 2)
	near({ draw.point(0, 10, 30) }, { 5, 0 })
	is({ draw.point(1, 10, 30) }, { 10, 30 })
	draw.pop(0)
	is({ draw.point(0, 10, 30) }, { 0, 10 })
	draw.push(0)
	bgfx.frame()
	is({ draw.point(0, 10, 30) }, { 10, 30 })
	refused("a pop without a push", draw.pop, 0)

	refused('unknown field "colour"; did you mean "color"?', draw.text, 0, "", 0, 0, { colour = 0 })
	refused('did you mean "center"?', draw.text, 0, "", 0, 0, { align = "centre" })
	refused("finite number expected", draw.circle, 0, 0 / 0, 0, 1)
	refused("an x and a y for each point", draw.fill, 0, { 1, 2, 3 })
	refused("only a plain 2D texture", draw.image, 0, bgfx.create_texturecube(4, false, 1, "RGBA8"), 0, 0)
	draw.image(0, sprite, 0, 0)
	sheet:destroy()
	refused("destroyed", draw.image, 0, sprite, 0, 0)
	bgfx.shutdown()
end
return "ok"
