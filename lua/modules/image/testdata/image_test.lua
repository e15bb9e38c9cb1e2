local bgfx, check, image, sweep = require "bgfx", require "check", require "image", require "sweep"

for format, color in pairs { RGBA8 = { 1, 2, 254, 3 }, RGBA16 = { 1, 258, 65534, 3 } } do
	local made = image.new(3, 2, format)
	made:set(2, 1, table.unpack(color))
	made:save(format .. ".png")
	for _, read in ipairs { image.load(format .. ".png"), image.decode(made:encode()) } do
		check.is({ read.width, read.height, read.format, { read:get(2, 1) } }, { 3, 2, format, color })
		check.is(tostring(read.pixels), tostring(made.pixels))
		read:set(0, 0, -5, 1e9, 0 / 0)
		local full = format == "RGBA8" and 255 or 65535
		check.is({ read:get(0, 0) }, { 0, full, 0, full })
	end
end

local light = image.new(3, 2, "RGBA32F")
light:set(2, 1, -1, 0.5, 7, 0.5)
check.is({ light:get(2, 1) }, { -1, 0.5, 7, 0.5 })
light:save "light.png"
local radiance = image.decode "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\128\64\0\131"
check.is(radiance.format, "RGBA32F")
check.near({ radiance:get(0, 0) }, { 4, 2, 0, 1 }, 0.02)

-- Any table will do, and a JPEG is laid over white.
local plain = { width = 32, height = 16, pixels = (("\200\100\50\255"):rep(16) .. ("\0"):rep(64)):rep(16) }
image.save(plain, "a.JPG")
check.near({ image.load("a.JPG"):get(3, 8) }, { 200, 100, 50, 255 }, 3)
check.near({ image.load("a.JPG"):get(28, 8) }, { 255, 255, 255, 255 }, 3)
assert(#image.encode(plain, "jpeg", { quality = 1 }) < #image.encode(plain, "jpeg", { quality = 100 }))

check.refused("takes 16 bytes, not 3", image.encode, { width = 2, height = 2, pixels = "abc" })
check.refused("ends in .png or .jpg", image.save, plain, "a.gif")
check.refused('did you mean "quality"', image.save, plain, "a.jpg", { qualty = 3 })
check.refused("cannot read absent.png", image.load, "absent.png")
check.refused("not enough memory", image.new, 8192, 8192)
check.refused("bad argument #1", image.decode, light:encode():sub(1, 50))
check.refused("not running", image.capture)

bgfx.init { width = 8, height = 4 }
check.refused("no frame has been ended", image.capture)
bgfx.frame()
local target = bgfx.create_frame_buffer(2, 2, "RGBA8")
check.refused("since its creation", image.capture, target)
bgfx.frame()
check.is(light:texture():info().format, "RGBA32F")

local closed = image.new(1, 1)
closed.pixels:close()
local good = {
	new = { 2, 2, "RGBA8" }, load = { "RGBA8.png" }, decode = { light:encode() }, capture = { target, {} },
	save = { light, "b.png", {} }, encode = { light, "png", {} }, get = { light, 0, 0 }, set = { light, 0, 0, 1, 1, 1, 1 },
	texture = { light, "" },
}
sweep.run {
	find = function(form) return image[form.name] end,
	arguments = function(form) return table.pack(table.unpack(good[form.name])) end,
	objects = function() return table.pack(closed, plain, target, light.pixels) end,
	refuses = {}, unnamed = {},
}
