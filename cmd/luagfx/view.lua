-- Shows the mesh file in arg[1].
local app = require "app"
local bgfx = require "bgfx"
local math3d = require "math3d"
local mesh = require "mesh"

local path = arg[1]
local loaded, model = pcall(mesh.load, path, { progress = true, root = arg[2] })
if not loaded then error(model, 0) end

local FIELD_OF_VIEW = 30
local RADIANS_PER_HEIGHT = 4
local ZOOM_PER_NOTCH = 0.88
local STEEPEST = math.pi / 2 - 0.01
local BRIGHT, DIM = 0x0f, 0x07
local HELP = "drag: orbit  right drag: pan  wheel: zoom  W: wireframe  U: up axis  R: reset"

--- The model is fitted into a sphere of radius 1, so the camera need not know its units.
---@type { yaw: number, pitch: number, distance: number, target: number[] }
local camera
local placement = model:fit()
local wireframe, z_is_up = false, false
--- Kept from the events, because the window's own state may be ahead of them after a slow frame.
---@type table<string, boolean>
local held = {}

---@param count integer
---@param one string
---@param many string
local function counted(count, one, many)
	local digits = tostring(count):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", "")
	return digits .. " " .. (count == 1 and one or many)
end

---@return string[]
local function describe()
	local counts = {}
	for _, kind in ipairs { "triangle", "line", "point" } do
		local count = model[kind .. "s"]
		if count > 0 then counts[#counts + 1] = counted(count, kind, kind .. "s") end
	end
	counts[#counts + 1] = counted(model.vertices, "vertex", "vertices")
	counts[#counts + 1] = counted(#model.parts, "part", "parts")
	local low, high = model.bounds.min, model.bounds.max
	return {
		-- The debug font is not UTF-8, and reads escape bytes as colours.
		(path:match("[^/\\]*$"):gsub("[^ -~][\x80-\xbf]*", "?")),
		table.concat(counts, ", "),
		("size %.4g x %.4g x %.4g"):format(high[1] - low[1], high[2] - low[2], high[3] - low[3]),
	}
end

local description = describe()

--- The camera's axes: towards the eye, right and up.
local function camera_axes()
	local level = math.cos(camera.pitch)
	local back = math3d.vector(level * math.sin(camera.yaw), math.sin(camera.pitch), -level * math.cos(camera.yaw))
	local right = math3d.vector(math.cos(camera.yaw), 0, math.sin(camera.yaw))
	return back, right, math3d.cross(right, back)
end

--- Half the height of what is in view, one unit in front of the eye.
local SLOPE = math.tan(math.rad(FIELD_OF_VIEW / 2))

--- Backs away until the corners of the model's box are all in view.
local function reset_camera()
	camera = { yaw = 0.55, pitch = 0.35, distance = 0.1, target = { 0, 0, 0 } }
	local width, height = app.size()
	local back, right, up = camera_axes()
	local ends = { model.bounds.min, model.bounds.max }
	for i = 0, 7 do
		local corner = math3d.transform(placement, { ends[1 + i % 2][1], ends[1 + i // 2 % 2][2], -ends[1 + i // 4][3] }, 1)
		local reach = math.max(math.abs(math3d.dot(corner, up)), math.abs(math3d.dot(corner, right)) * height / width)
		camera.distance = math.max(camera.distance, math3d.dot(corner, back) + 1.08 * reach / SLOPE)
	end
end

local function toggle_up_axis()
	z_is_up = not z_is_up
	placement = math3d.mul(math3d.matrix { r = { z_is_up and math.pi / 2 or 0, 0, 0 } }, model:fit())
	reset_camera()
end

local function toggle_wireframe()
	wireframe = not wireframe
	bgfx.set_debug(wireframe and "TW" or "T")
end

local KEYS = { w = toggle_wireframe, u = toggle_up_axis, r = reset_camera, escape = app.quit }

local function print_text()
	local _, height = app.size()
	bgfx.dbg_text_clear()
	for row, text in ipairs(description) do
		bgfx.dbg_text_print(1, row - 1, row == 1 and BRIGHT or DIM, text)
	end
	bgfx.dbg_text_print(1, math.max(#description, height // 16 - 1), DIM, HELP)
end

app.run {
	title = description[1],
	clear = 0x24282fff,

	init = function()
		model:upload()
		bgfx.set_debug "T"
		reset_camera()
	end,

	---@param name string
	---@param down boolean
	---@param repeated boolean
	key = function(name, down, repeated)
		if down and not repeated and KEYS[name] then KEYS[name]() end
	end,

	---@param name string
	---@param down boolean
	mouse_button = function(name, down)
		held[name] = down
	end,

	---@param dx number
	---@param dy number
	mouse_move = function(_, _, dx, dy)
		local _, height = app.size()
		dx, dy = dx / height, dy / height
		if held.left then
			camera.yaw = camera.yaw - RADIANS_PER_HEIGHT * dx
			camera.pitch = math.max(-STEEPEST, math.min(STEEPEST, camera.pitch + RADIANS_PER_HEIGHT * dy))
		elseif held.right or held.middle then
			local _, right, up = camera_axes()
			local span = 2 * SLOPE * camera.distance
			camera.target = math3d.tovalue(math3d.add(camera.target, math3d.mul(right, -dx * span), math3d.mul(up, dy * span)))
		end
	end,

	---@param notches number
	wheel = function(_, notches)
		camera.distance = math.max(0.001, math.min(100, camera.distance * ZOOM_PER_NOTCH ^ notches))
	end,

	frame = function()
		local width, height = app.size()
		local back = camera_axes()
		local eye = math3d.add(camera.target, math3d.mul(back, camera.distance))
		-- The clip planes hug the model's sphere, which keeps depth precise.
		local to_center = math3d.dot(eye, back)
		local near = math.max(to_center - 1.1, camera.distance / 200)
		local projection = math3d.projmat {
			fov = FIELD_OF_VIEW, aspect = width / height, n = near, f = math.max(to_center + 1.1, 2 * near),
		}
		bgfx.set_view_transform(0, math3d.lookat(eye, camera.target), projection)
		model:draw(0, placement, eye)
		print_text()
	end,
}
