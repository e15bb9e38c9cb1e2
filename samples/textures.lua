-- Glazed tiles from a PNG file, reflecting a cube map that the script computes.
local app = require "app"
local bgfx = require "bgfx"
local shapes = require "lib.shapes"
local stage = require "lib.stage"

--- The light that comes from a direction: an evening sky over dark ground, and the sun.
---@param x number
---@param y number
---@param z number
---@return number, number, number
local function daylight(x, y, z)
	local length = math.sqrt(x * x + y * y + z * z)
	local sun = 40 * math.max((-0.6 * x + 0.65 * y - 0.45 * z) / length, 0) ^ 120
	local horizon = (1 - math.abs(y) / length) ^ 5
	local open = math.min(math.max(y / length / 0.08, 0), 1) ^ 2
	return open * (0.03 + 3.5 * horizon) + sun, open * (0.2 + 1.1 * horizon) + sun, 0.02 + open * (0.9 - 0.6 * horizon) + sun
end

---@param size integer
local function create_sky(size)
	local pixels = bgfx.memory_buffer(6 * size * size * 16)
	local red, green, blue, alpha = pixels:view "4f"
	for face = 1, 6 do
		for i = 0, size * size - 1 do
			local s, t = (2 * (i % size) + 1) / size - 1, (2 * (i // size) + 1) / size - 1
			local directions = { { 1, -t, -s }, { -1, -t, s }, { s, 1, t }, { s, -1, -t }, { s, -t, 1 }, { -s, -t, -1 } }
			local n = (face - 1) * size * size + i + 1
			red[n], green[n], blue[n] = daylight(table.unpack(directions[face]))
			alpha[n] = 1
		end
	end
	return bgfx.create_texturecube(size, false, 1, "RGBA32F", "ac", pixels)
end

local things, tiles, sky, program, s_tiles, s_sky, u_material

app.run {
	title = "textures",
	clear = 0x121421ff,

	init = function()
		tiles = bgfx.create_texture(app.read "assets/tiles.png", "Sgmg") -- sRGB; make mips
		sky = create_sky(64)
		things = {
			{ bind = shapes.upload(shapes.floor()), material = { 40, 40, 0.03 }, size = 40, at = { 0, -1.4, 0 }, tilt = 0, spin = 0 },
			{ bind = shapes.upload(shapes.ring(0.45)), material = { 6, 2, 0.05 }, size = 1.1, at = { -1.7, 0.2, 0 }, tilt = -1, spin = 0.4 },
			{ bind = shapes.upload(shapes.ball()), material = { 6, 3, 1 }, size = 1.35, at = { 1.7, 0.1, 0 }, tilt = 0, spin = 0.2 },
		}
		program = app.program("../shaders/textures.vert", "../shaders/textures.frag")
		s_tiles, s_sky = bgfx.create_uniform("s_tiles", "s"), bgfx.create_uniform("s_sky", "s")
		u_material = bgfx.create_uniform("u_material", "v4")
	end,

	---@param time number
	frame = function(time)
		stage.camera(0, { 0.6, 2.4, -6.8 }, { 0, 0, 0 })
		for _, thing in ipairs(things) do
			bgfx.set_transform { s = thing.size, r = { thing.tilt, thing.spin * (time - 1), 0 }, t = thing.at }
			bgfx.set_uniform(u_material, thing.material)
			bgfx.set_texture(0, s_tiles, tiles)
			bgfx.set_texture(1, s_sky, sky)
			thing.bind()
			bgfx.submit(0, program)
		end
	end,
}
