-- Soft shadows: the scene is drawn from the sun into a depth texture, then from the camera.
local app = require "app"
local bgfx = require "bgfx"
local math3d = require "math3d"
local shapes = require "lib.shapes"
local stage = require "lib.stage"

local SUN_VIEW, CAMERA_VIEW = 1, 0
local MAP_SIZE = 1024
local DEPTH_ONLY = bgfx.make_state { WRITE_MASK = "Z", DEPTH_TEST = "LESS", CULL = "CW" }

local floor, ball, block, knot, shadow_map, casting, receiving, s_shadow, u_color, u_lightViewProj, u_toLight

--- Draws one shape in both views.
---@param bind fun()
---@param transform table
---@param color number[]
local function draw(bind, transform, color)
	bind()
	bgfx.set_transform(transform)
	bgfx.set_state(DEPTH_ONLY)
	bgfx.submit(SUN_VIEW, casting, 0, "s") -- resets only the state: the geometry and transform stay

	bgfx.set_uniform(u_color, color)
	bgfx.set_texture(0, s_shadow, shadow_map)
	bgfx.submit(CAMERA_VIEW, receiving)
end

app.run {
	title = "shadows",

	init = function()
		floor, ball = shapes.upload(shapes.floor()), shapes.upload(shapes.ball())
		block, knot = shapes.upload(shapes.ball(8)), shapes.upload(shapes.knot())
		casting = app.program("../shaders/lit.vert", "../shaders/flat.frag")
		receiving = app.program("../shaders/lit.vert", "../shaders/shadows.frag")
		s_shadow, u_color = bgfx.create_uniform("s_shadow", "s"), bgfx.create_uniform("u_color", "v4")
		u_lightViewProj, u_toLight = bgfx.create_uniform("u_lightViewProj", "m4"), bgfx.create_uniform("u_toLight", "v4")

		shadow_map = bgfx.create_texture2d(MAP_SIZE, MAP_SIZE, false, 1, "D24", "rtacc[") -- a target, clamped, compared with <=
		bgfx.set_view_rect(SUN_VIEW, 0, 0, MAP_SIZE, MAP_SIZE)
		bgfx.set_view_clear(SUN_VIEW, "D")
		bgfx.set_view_order { SUN_VIEW, CAMERA_VIEW }
	end,

	resize = function() -- a change of size points every view at the window again
		bgfx.set_view_frame_buffer(SUN_VIEW, bgfx.create_frame_buffer { shadow_map })
	end,

	---@param time number
	frame = function(time)
		local sun = math3d.normalize(math3d.vector(-math.cos(0.2 * time + 0.3), 0.8, -math.sin(0.2 * time + 0.3)))
		local view = math3d.lookat(math3d.mul(30, sun), { 0, 0, 0 })
		local projection = math3d.projmat { ortho = true, l = -7, r = 7, b = -7, t = 7, n = 1, f = 80 }
		bgfx.set_view_transform(SUN_VIEW, view, projection)
		bgfx.set_uniform(u_lightViewProj, math3d.mul(projection, view))
		bgfx.set_uniform(u_toLight, sun)
		stage.camera(CAMERA_VIEW, { 1, 6.5, -11 }, { 0.5, 0.8, 0 })

		draw(floor, { s = 40 }, { 0.7, 0.6, 0.5 })
		draw(knot, { s = 1.55, r = { -1.2, 0.5 * time + 0.3, 0 }, t = { 0, 2.2, 0 } }, { stage.color(0.74) })
		for i = 1, 10 do
			local x, z = 4.2 * math.cos(i * math.pi / 5), 3.6 * math.sin(i * math.pi / 5)
			local hop = i % 2 * math.abs(math.sin(1.5 * time + i))
			draw(i % 2 == 0 and block or ball, { s = 0.6, r = { 0, i, 0 }, t = { x, 0.6 + hop, z } }, { stage.color(i / 10) })
		end
	end,
}
