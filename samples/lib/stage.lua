-- What most samples need around their subject: a camera, colours and a backdrop.
local app = require "app"
local bgfx = require "bgfx"
local math3d = require "math3d"

local stage = {}

--- Aims a view's camera.
---@param view integer
---@param eye number[]
---@param target number[]
function stage.camera(view, eye, target)
	local width, height = app.size()
	local projection = math3d.projmat { fov = 35, aspect = width / height, n = 0.5, f = 500 }
	bgfx.set_view_transform(view, math3d.lookat(eye, target), projection)
end

local RAMP = {
	{ 0.02, 0.04, 0.4 }, { 0.01, 0.2, 0.7 }, { 0, 0.5, 0.55 }, { 0.2, 0.62, 0.2 }, { 1, 0.62, 0.05 },
	{ 1.1, 0.26, 0.03 }, { 1, 0.07, 0.06 }, { 0.8, 0.04, 0.25 }, { 0.35, 0.03, 0.45 },
}

--- A linear colour that runs from blue through teal, gold and red to purple as t goes from 0 to 1.
---@param t number
---@return number red, number green, number blue, number alpha
function stage.color(t)
	t = 1 + math.min(math.max(t, 0), 0.999) * (#RAMP - 1)
	local from, to, blend = RAMP[t // 1], RAMP[t // 1 + 1], t % 1
	return from[1] + (to[1] - from[1]) * blend, from[2] + (to[2] - from[2]) * blend, from[3] + (to[3] - from[3]) * blend, 1
end

local BEHIND = bgfx.make_state { WRITE_MASK = "RGBA", DEPTH_TEST = "LEQUAL", MSAA = true }

--- Makes a pass that runs a fragment shader wherever a view shows nothing else.
---@param fragment_shader string
---@return fun(view: integer) draw
function stage.screen_pass(fragment_shader)
	local program = app.program("../shaders/screen.vert", fragment_shader)
	local corners = bgfx.memory_buffer("ff", { -1, -1, 3, -1, -1, 3 })
	local triangle = bgfx.create_vertex_buffer(corners, (bgfx.vertex_layout { { "POSITION", 2, "FLOAT" } }))
	return function(view)
		bgfx.set_vertex_buffer(triangle)
		bgfx.set_state(BEHIND)
		bgfx.submit(view, program)
	end
end

return stage
