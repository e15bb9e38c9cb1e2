-- The shape under the pointer lights up: its number is drawn to a texture and read back.
local app = require "app"
local bgfx = require "bgfx"
local shapes = require "lib.shapes"
local stage = require "lib.stage"

local COLORS, NUMBERS, COPY = 0, 1, 2 -- views
local MAP_SIZE = 256
local COLUMNS, ROWS = 7, 3

local kinds, lit, flat, u_color, backdrop, numbers, readable
local pixel = bgfx.memory_buffer(4)
local pointer = { x = 0.5, y = 0.5 } -- as fractions of the window
local picked, reading = 0, 0

--- Takes last time's answer, and asks for the number under the pointer. That needs two frames.
local function pick()
	reading = reading - 1
	if reading > 0 then return end
	picked, reading = pixel[1], 2
	-- In a rendered texture, row 0 is the bottom of the picture.
	local x, y = math.floor(pointer.x * (MAP_SIZE - 1)), math.floor((1 - pointer.y) * (MAP_SIZE - 1))
	bgfx.blit(COPY, readable, 0, 0, numbers, x, y, 1, 1)
	bgfx.read_texture(readable, pixel)
end

app.run {
	title = "picking",

	init = function()
		kinds = { shapes.upload(shapes.ring(0.4)), shapes.upload(shapes.ball(6)), shapes.upload(shapes.knot()) }
		lit = app.program("../shaders/lit.vert", "../shaders/lit.frag")
		flat = app.program("../shaders/lit.vert", "../shaders/flat.frag")
		u_color = bgfx.create_uniform("u_color", "v4")
		backdrop = stage.screen_pass "../shaders/backdrop.frag"
		numbers = bgfx.create_texture2d(MAP_SIZE, MAP_SIZE, false, 1, "RGBA8", "rt")
		readable = bgfx.create_texture2d(1, 1, false, 1, "RGBA8", "bwbr")
		bgfx.set_view_rect(NUMBERS, 0, 0, MAP_SIZE, MAP_SIZE)
		bgfx.set_view_clear(NUMBERS, "CD", 0)
	end,

	resize = function() -- a change of size points every view at the window again
		local depth = bgfx.create_texture2d(MAP_SIZE, MAP_SIZE, false, 1, "D24", "rw")
		bgfx.set_view_frame_buffer(NUMBERS, bgfx.create_frame_buffer { numbers, depth })
	end,

	---@param x number
	---@param y number
	mouse_move = function(x, y)
		local width, height = app.size()
		pointer.x, pointer.y = math.min(math.max(x / width, 0), 1), math.min(math.max(y / height, 0), 1)
	end,

	---@param time number
	frame = function(time)
		stage.camera(COLORS, { 0, 0, -19 }, { 0, 0, 0 })
		stage.camera(NUMBERS, { 0, 0, -19 }, { 0, 0, 0 })
		backdrop(COLORS)
		for number = 1, COLUMNS * ROWS do
			local x, y = (number - 1) % COLUMNS - COLUMNS // 2, (number - 1) // COLUMNS - ROWS // 2
			local size = number == picked and 1.25 or 0.95
			bgfx.set_transform { s = size, r = { -0.9, 0.4 * time + 0.15 * x + 0.3, 0.5 * y + 0.3 }, t = { 2.9 * x, 3.5 * y, 0 } }
			kinds[(number - 1) % #kinds + 1]()

			bgfx.set_uniform(u_color, { number / 255, 0, 0, 1 })
			bgfx.submit(NUMBERS, flat, 0, "s") -- keeps the geometry and transform
			bgfx.set_uniform(u_color, number == picked and { 1.6, 0.55, 0.06, 1.25 } or { stage.color(0.14 + 0.035 * (x + y)) })
			bgfx.submit(COLORS, lit)
		end
		pick()
	end,
}
