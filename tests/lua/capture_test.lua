-- renderer: gl
local bgfx, image = require "bgfx", require "image"

bgfx.init { width = 8, height = 6 }

-- Clears the target to blue, and its top half to 64, 32, 0, 128.
local function paint(target, width, height)
	for view, color in pairs { [0] = 0x0000ffff, 0x40200080 } do
		bgfx.set_view_frame_buffer(view, target)
		bgfx.set_view_rect(view, 0, 0, width, height // (view + 1))
		bgfx.set_view_clear(view, "C", color)
		bgfx.touch(view)
	end
	bgfx.frame()
end

local function expect(picture, y, want)
	local full = ({ RGBA8 = 255, RGBA16 = 65535, RGBA32F = 1 })[picture.format]
	for i, channel in ipairs { picture:get(0, y) } do
		assert(math.abs(channel / full * 255 - want[i]) < 1.1, ("%s, row %d, channel %d: %g"):format(picture.format, y, i, channel))
	end
end

local layers = bgfx.create_texture2d(16, 12, true, 3, "RGBA16F", "rt")
for _, case in ipairs {
	{ "RGBA8" },
	{ "RGBA8", bgfx.create_frame_buffer(8, 6, "RGBA8", "r4") },
	{ "RGBA16", bgfx.create_frame_buffer(8, 6, "RGBA16") },
	{ "RGBA32F", bgfx.create_frame_buffer(8, 6, "RGBA16F", "r4") },
	{ "RGBA32F", bgfx.create_frame_buffer { { handle = layers, mip = 1, layer = 2 } } },
} do
	local format, target = case[1], case[2]
	paint(target, 8, 6)
	local opaque = image.capture(target)
	assert(opaque.format == format and opaque.width == 8 and opaque.height == 6)
	expect(opaque, 0, { 64, 32, 0, 255 })
	expect(opaque, 5, { 0, 0, 255, 255 })
	expect(image.capture(target, { transparent = true }), 0, { 127.5, 64, 0, 128 })
end

-- A resize that is only recorded does not show.
local following = bgfx.create_frame_buffer("1x", "RGBA32F")
paint(following, 8, 6)
bgfx.reset(64, 64)
assert(image.capture(following).width == 8 and image.capture().width == 8)
expect(image.capture(following), 5, { 0, 0, 255, 255 })

bgfx.shutdown()
return "ok"
