-- Shows a mesh file.
local app = require "app"
local bgfx = require "bgfx"
local camera = require "camera"
local gui = require "gui"
local math3d = require "math3d"
local mesh = require "mesh"
local panels = require "view_panels"

--- The command's flags.
---@class view.Options
---@field file string
---@field root? string
---@field plain boolean
---@field bare boolean the panels start out hidden
---@field transparent boolean
---@field clear? integer
---@field fov? number
---@field eye? number[]
---@field target? number[]
---@field clip? string
---@field time? number
---@field sun? number[]
---@field environment? string
---@field exposure? number
local options = package.loaded["view.options"]

--- Calls f, and reports its error as one of the user's input, with no place in this script.
---@generic T
---@param prefix string
---@param f fun(...): T
---@return T
local function given(prefix, f, ...)
	local ok, result = pcall(f, ...)
	if not ok then error(prefix .. (prefix ~= "" and result:match "%((.*)%)$" or result), 0) end
	return result
end

local SCRUB_STEPS = 60
--- In a narrower window the panels would hide the model, so they start out hidden.
local ROOM_FOR_PANELS = 720

local model = given("", mesh.load, options.file or "", { progress = true, root = options.root })
local world = mesh.scene()
local instance = given("", world.add, world, model)
local eye ---@type camera.Camera
local wireframe, z_is_up, shows_panels = false, false, false

--- The number of the clip that the flags choose, or 0.
---@return integer
local function first_clip()
	if not options.clip then return (options.time or not options.plain) and math.min(1, #model.clips) or 0 end
	local number, names = math.tointeger(tonumber(options.clip)), {}
	if number and number >= 0 and number <= #model.clips then return number end
	for i, clip in ipairs(model.clips) do
		if clip.name == options.clip then return i end
		names[i] = ("%d %q"):format(i, clip.name)
	end
	error(("--clip: %s has no clip %s; it has %s"):format(options.file, options.clip, #names > 0 and table.concat(names, ", ") or "none"), 0)
end

---@class view.Player
local player = { clip = first_clip(), time = options.time or 0, playing = not options.time, speed = 1 }

local function pose()
	if player.clip == 0 then instance:rest() else instance:animate(player.clip, player.time) end
end

---@param seconds number
local function advance(seconds)
	local duration = player.clip > 0 and model.clips[player.clip].duration or 0
	player.time = duration > 0 and (player.time + seconds) % duration or 0
end

--- The box that the model fills in the world: in all of a clip that plays, if posing it often is quick.
---@return number[] low, number[] high
local function reach()
	local MOMENTS, FEW_VERTICES = 12, 200000
	local low, high = { math.huge, math.huge, math.huge }, { -math.huge, -math.huge, -math.huge }
	local sweeps = player.clip > 0 and player.playing and model.vertices < FEW_VERTICES
	for moment = 0, sweeps and MOMENTS or 0 do
		if sweeps then instance:animate(player.clip, moment / MOMENTS * model.clips[player.clip].duration) else pose() end
		local box = (player.clip > 0 or z_is_up) and instance:bounds() or model.bounds
		for axis = 1, 3 do low[axis], high[axis] = math.min(low[axis], box.min[axis]), math.max(high[axis], box.max[axis]) end
	end
	return low, high
end

--- Backs away until the corners of the model's box are all in view.
local function reset_camera()
	local YAW, PITCH, MARGIN = 0.55, 0.35, 1.08
	local fov, low, high = options.fov or 30, reach()
	local target = options.target or { (low[1] + high[1]) / 2, (low[2] + high[2]) / 2, (low[3] + high[3]) / 2 }
	local back = math3d.vector(math.cos(PITCH) * math.sin(YAW), math.sin(PITCH), math.cos(PITCH) * math.cos(YAW))
	local right = math3d.vector(math.cos(YAW), 0, -math.sin(YAW))
	local up, ends, distance = math3d.cross(back, right), { low, high }, 0
	local width, height = app.size()
	for i = 0, 7 do
		local corner = math3d.vector(ends[1 + i % 2][1] - target[1], ends[1 + i // 2 % 2][2] - target[2], ends[1 + i // 4][3] - target[3])
		local across = math.max(math.abs(math3d.dot(corner, up)), math.abs(math3d.dot(corner, right)) * height / width)
		distance = math.max(distance, math3d.dot(corner, back) + MARGIN * across / math.tan(math.rad(fov / 2)))
	end
	local x, y, z = math3d.index(math3d.mul(back, distance > 0 and distance or 1), 1, 2, 3)
	eye = given("--eye: ", camera.orbit, { fov = fov, target = target, eye = options.eye or { target[1] + x, target[2] + y, target[3] + z } })
end

local function toggle_up_axis()
	z_is_up = not z_is_up
	instance:place(z_is_up and { 1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1 } or {})
	reset_camera()
end

local function toggle_wireframe()
	wireframe = not wireframe
	bgfx.set_debug(wireframe and "W" or "")
end

---@param steps integer
local function scrub(steps)
	player.playing = false
	advance(player.clip > 0 and steps * model.clips[player.clip].duration / SCRUB_STEPS or 0)
end

---@param step integer
local function change_clip(step) player.clip, player.time = (player.clip + step) % (#model.clips + 1), 0 end

local KEYS = {
	h = function() shows_panels = not shows_panels end,
	w = toggle_wireframe, u = toggle_up_axis, r = reset_camera, escape = app.quit,
	space = function() player.playing = not player.playing end,
	down = function() change_clip(1) end, up = function() change_clip(-1) end,
}
local REPEATING_KEYS = { right = function() scrub(1) end, left = function() scrub(-1) end }

local has_lights = false
for _, node in ipairs(model.nodes) do has_lights = has_lights or node.light ~= nil end

if options.environment then world:set { environment = given("--environment: ", mesh.environment, options.environment) } end
local has_own_sun = not (options.plain or options.environment or has_lights)

---@class view.Light
local light = {
	sun = options.sun and 3 or has_own_sun and 2.6 or 0,
	ambient = options.environment and 1 or options.plain and 0 or 0.7,
	stops = 0,
	tone_mapping = options.plain and "none" or "neutral",
	shadows = not options.plain,
	sky = options.environment ~= nil and not (options.clear or options.transparent),
	file_has_lights = has_lights,
	model_lights = not options.sun,
}

local function set_light()
	-- The viewer's own sun stays over the camera's left shoulder, so that every side can be seen in its light.
	local yaw = math.atan(eye.eye[1] - eye.target[1], eye.eye[3] - eye.target[3]) - 0.95
	world:set {
		sun = {
			direction = options.sun or { -math.sin(yaw), -0.8, -math.cos(yaw) }, color = options.sun and 0xffffffff,
			intensity = light.sun, shadows = light.shadows,
		},
		ambient = light.ambient, exposure = (options.exposure or 1) * 2 ^ light.stops, tone_mapping = light.tone_mapping,
		sky = light.sky, model_lights = light.model_lights,
	}
end

local title = options.file:match "[^/\\]*$"
local show_panels = panels.new(title, model, instance, player, light)
model.parts, model.materials, model.tree = {}, {}, nil -- the instance has its own copy of their bytes

app.run {
	title = title,
	clear = options.clear or options.transparent and 0 or 0x24282fff,
	reset = options.plain and "v" or nil,

	init = function()
		shows_panels = not options.bare and app.size() >= ROOM_FOR_PANELS * app.window():scale()
		reset_camera()
	end,

	---@param name string
	---@param down boolean
	---@param repeated boolean
	key = function(name, down, repeated)
		local action = down and (REPEATING_KEYS[name] or not repeated and KEYS[name])
		if action and not gui.wants_keyboard() then action() end
	end,

	---@param dt number
	frame = function(_, dt)
		if shows_panels and not wireframe then show_panels() end -- a wireframe would show only their triangles
		if player.playing then advance(dt * player.speed) end
		pose()
		if not gui.wants_mouse() then eye:update(dt) end
		eye:apply(world)
		set_light()
		given("", world.draw, world)
	end,
}
