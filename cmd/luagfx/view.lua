-- Shows a mesh file.
local app = require "app"
local bgfx = require "bgfx"
local camera = require "camera"
local math3d = require "math3d"
local mesh = require "mesh"

--- The command's flags.
---@class view.Options
---@field file string
---@field root? string
---@field plain boolean
---@field bare boolean nothing is drawn over the model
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

local BRIGHT, DIM = 0x0f, 0x07
local HELP = "drag: orbit  right drag: pan  wheel: zoom  W: wireframe  U: up axis  R: reset"
local CLIP_HELP = "space: play  left, right: scrub  up, down: clip"
local SCRUB_STEPS = 60

local model = given("", mesh.load, options.file or "", { progress = true, root = options.root })
local world = mesh.scene { exposure = options.exposure }
local instance = given("", world.add, world, model)
local eye ---@type camera.Camera
local wireframe, z_is_up = false, false

---@param count integer
---@param one string
---@param many string
local function counted(count, one, many)
	local digits = tostring(count):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", "")
	return digits .. " " .. (count == 1 and one or many)
end

--- The debug font is not UTF-8, and reads escape bytes as colours.
---@param text string
local function printable(text) return (text:gsub("[^ -~][\x80-\xbf]*", "?")) end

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
		printable(options.file:match "[^/\\]*$"),
		table.concat(counts, ", "),
		("size %.4g x %.4g x %.4g"):format(high[1] - low[1], high[2] - low[2], high[3] - low[3]),
	}
end

local description = describe()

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

local player = { clip = first_clip(), time = options.time or 0, playing = not options.time }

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

local function set_debug() bgfx.set_debug((options.bare and "" or "T") .. (wireframe and "W" or "")) end

---@param steps integer
local function scrub(steps)
	player.playing = false
	advance(player.clip > 0 and steps * model.clips[player.clip].duration / SCRUB_STEPS or 0)
end

---@param step integer
local function change_clip(step) player.clip, player.time = (player.clip + step) % (#model.clips + 1), 0 end

local KEYS = {
	w = function() wireframe = not wireframe; set_debug() end,
	u = toggle_up_axis, r = reset_camera, escape = app.quit,
	space = function() player.playing = not player.playing end,
	down = function() change_clip(1) end, up = function() change_clip(-1) end,
}
local REPEATING_KEYS = { right = function() scrub(1) end, left = function() scrub(-1) end }

local has_lights = false
for _, node in ipairs(model.nodes) do has_lights = has_lights or node.light ~= nil end

if options.environment then
	local environment = given("--environment: ", mesh.environment, options.environment)
	world:set { environment = environment, sky = not (options.clear or options.transparent) }
elseif options.plain then
	world:set { ambient = 0 }
end
if options.plain then world:set { tone_mapping = "none", sun = { shadows = false } } end
local has_own_sun = not (options.sun or options.plain or options.environment or has_lights)
if options.sun then
	world:set { sun = { direction = options.sun, color = 0xffffffff, intensity = 3 }, model_lights = false }
elseif not has_own_sun then
	world:set { sun = false }
end

--- The viewer's own sun stays over the camera's left shoulder, so that every side can be seen in its light.
local function follow_with_sun()
	local yaw = math.atan(eye.eye[1] - eye.target[1], eye.eye[3] - eye.target[3]) - 0.95
	world:set { ambient = 0.7, sun = { direction = { -math.sin(yaw), -0.8, -math.cos(yaw) }, intensity = 2.6 } }
end

local function print_text()
	local _, height = app.size()
	bgfx.dbg_text_clear()
	for row, text in ipairs(description) do
		bgfx.dbg_text_print(1, row - 1, row == 1 and BRIGHT or DIM, text)
	end
	local last, clip = math.max(#description + 2, height // 16 - 1), model.clips[player.clip]
	if clip then
		bgfx.dbg_text_print(1, #description, DIM,
			("clip %d of %d %s  %.2f / %.2f s"):format(player.clip, #model.clips, printable(clip.name), player.time, clip.duration))
	end
	if #model.clips > 0 then bgfx.dbg_text_print(1, last - 1, DIM, CLIP_HELP) end
	bgfx.dbg_text_print(1, last, DIM, HELP)
end

app.run {
	title = description[1],
	clear = options.clear or options.transparent and 0 or 0x24282fff,
	reset = options.plain and "v" or nil,

	init = function()
		set_debug()
		reset_camera()
	end,

	---@param name string
	---@param down boolean
	---@param repeated boolean
	key = function(name, down, repeated)
		local action = down and (REPEATING_KEYS[name] or not repeated and KEYS[name])
		if action then action() end
	end,

	---@param dt number
	frame = function(_, dt)
		if player.playing then advance(dt) end
		pose()
		eye:update(dt)
		eye:apply(world)
		if has_own_sun then follow_with_sun() end
		given("", world.draw, world)
		if not options.bare then print_text() end
	end,
}
