-- An OBJ file, loaded into memory buffers and drawn with its own colours.
local app = require "app"
local math3d = require "math3d"
local mesh = require "mesh"
local stage = require "lib.stage"

-- mesh.load takes a path too; this file is built into the command, so it gets the contents.
local knot = mesh.load(app.read "assets/knot.obj")
local backdrop

app.run {
	title = "mesh",

	init = function()
		knot:upload()
		backdrop = stage.screen_pass "../shaders/backdrop.frag"
	end,

	resize = function()
		stage.camera(0, { 0, 0, -2.6 }, { 0, 0, 0 })
	end,

	---@param time number
	frame = function(time)
		local spin = math3d.matrix { r = { 0.1, 0.15 + 0.5 * time, 0 } }
		knot:draw(0, math3d.mul(spin, knot:fit()))
		backdrop(0)
	end,
}
