-- Post-processing: the scene goes to a floating-point target, and its brightest light is blurred over it.
local app = require "app"
local bgfx = require "bgfx"
local shapes = require "lib.shapes"
local stage = require "lib.stage"

local SCENE, ACROSS, DOWN, WINDOW = 0, 1, 2, 3 -- views run in the order of their numbers
local GLOW_HEIGHT = 144

local RINGS = {
	{ size = 1.9, tilt = { 1.2, 0.5 }, light = { 1, 0.08, 0.3, 5 } },
	{ size = 2.6, tilt = { -0.45, -0.4 }, light = { 0.05, 0.45, 1, 5 } },
	{ size = 3.5, tilt = { -0.28, 0.3 }, light = { 1, 0.35, 0.05, 5 } },
}

local knot, ring, program, blur, combine, u_color, u_blur, s_image, s_glow
local targets = {}

---@param view integer
---@param source integer the view whose picture is blurred
---@param step number[] the distance between taps in u and v, and the threshold
local function blur_pass(view, source, step)
	bgfx.set_texture(0, s_image, bgfx.get_texture(targets[source]))
	bgfx.set_uniform(u_blur, step)
	blur(view)
end

app.run {
	title = "bloom",
	clear = 0x000000ff,
	reset = "v",

	init = function()
		knot, ring = shapes.upload(shapes.knot()), shapes.upload(shapes.ring(0.011))
		program = app.program("../shaders/lit.vert", "../shaders/bloom_scene.frag")
		blur, combine = stage.screen_pass "../shaders/bloom_blur.frag", stage.screen_pass "../shaders/bloom_combine.frag"
		u_color, u_blur = bgfx.create_uniform("u_color", "v4"), bgfx.create_uniform("u_blur", "v4")
		s_image, s_glow = bgfx.create_uniform("s_image", "s"), bgfx.create_uniform("s_glow", "s")
		bgfx.set_view_clear(WINDOW, "D")
	end,

	---@param width integer
	---@param height integer
	resize = function(width, height) -- the targets that these replace are destroyed once nothing refers to them
		targets[SCENE] = bgfx.create_frame_buffer({
			bgfx.create_texture2d(width, height, false, 1, "RGBA16F", "r4ac"),
			bgfx.create_texture2d(width, height, false, 1, "D24", "r4rw"),
		}, true)
		bgfx.set_view_frame_buffer(SCENE, targets[SCENE])
		for view = ACROSS, DOWN do
			targets[view] = bgfx.create_frame_buffer(2 * GLOW_HEIGHT, GLOW_HEIGHT, "RGBA16F")
			bgfx.set_view_frame_buffer(view, targets[view])
			bgfx.set_view_rect(view, 0, 0, 2 * GLOW_HEIGHT, GLOW_HEIGHT)
		end
		bgfx.set_view_rect(WINDOW, 0, 0, width, height)
	end,

	---@param time number
	frame = function(time)
		stage.camera(SCENE, { 0, 0, -7.6 }, { 0, 0, 0 })
		bgfx.set_transform { s = 1.15, r = { -1.2, 0.4 * time, 0 } }
		bgfx.set_uniform(u_color, { 0.8, 0.8, 0.85, 0 })
		knot()
		bgfx.submit(SCENE, program)
		for i, neon in ipairs(RINGS) do
			bgfx.set_transform { s = neon.size, r = { neon.tilt[1] + 0.5 * time / i, 0.3 * (2 - i), neon.tilt[2] } }
			bgfx.set_uniform(u_color, neon.light)
			ring()
			bgfx.submit(SCENE, program)
		end

		local width, height = app.size()
		blur_pass(ACROSS, SCENE, { 1 / GLOW_HEIGHT * height / width, 0, 0.4 })
		blur_pass(DOWN, ACROSS, { 0, 1 / GLOW_HEIGHT, 0 })
		bgfx.set_texture(0, s_image, bgfx.get_texture(targets[SCENE]))
		bgfx.set_texture(1, s_glow, bgfx.get_texture(targets[DOWN]))
		combine(WINDOW)
	end,
}
