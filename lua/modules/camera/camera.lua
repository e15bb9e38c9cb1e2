--- Cameras that the mouse and the keyboard move, for a view or a mesh scene. Up is the y axis.
---@class camera
local camera = {}

local app = require "app"
local bgfx = require "bgfx"
local math3d = require "math3d"

---@class camera.Options
---@field eye? MathValue|number[] 0, 2, 5 by default
---@field target? MathValue|number[] the origin by default
---@field fov? number vertical, in degrees; 40 by default
---@field near? number by default a hundredth of the distance to the target
---@field far? number by default 100,000 times near for a view, and no end for a scene
---@field speed? number of flight, in units a second; by default the distance to the target
---@field window? Window whose input it follows; by default app's

--- A script may change eye, target and the other options at any time.
---@class camera.Camera
---@field eye number[]
---@field target number[]
---@field fov number
---@field near? number
---@field far? number
---@field speed? number
---@field window? Window
---@field update fun(self: camera.Camera, dt: number) follows the input since the last frame
---@field apply fun(self: camera.Camera, to?: integer|MeshScene) sets a scene's camera, or a whole-window view, by default 0
---@field ray (fun(self: camera.Camera, x: number, y: number): MathValue, MathValue) the origin and direction of the ray under a pixel
---@field project (fun(self: camera.Camera, point: MathValue|number[]): number?, number?, number?) pixel and depth, or nil if behind
local Camera = {}
local metatable = { __name = "Camera", __index = Camera }

--- What a camera keeps to itself. `hand` is 1 in math3d's left-handed axes, and -1 in a scene's.
---@class (private) camera.State
---@field flies boolean
---@field hand integer
---@field held table<string, boolean>

---@type table<camera.Camera, camera.State>
local states = setmetatable({}, { __mode = "k" })

local RADIANS_PER_HEIGHT, ZOOM_PER_NOTCH, HURRY = 4, 0.88, 4
local STEEPEST = math.pi / 2 - 0.01
local OPTION_TYPES = { eye = "", target = "", fov = "number", near = "number", far = "number", speed = "number", window = "userdata" }

--- Copies a list itself, since a vector would round its numbers.
---@param point any
---@return number[]?
local function to_point(point)
	local ok, vector = pcall(math3d.vector, point)
	if not ok or type(point) == "string" then return nil end
	local list = type(point) == "table" and point or math3d.tovalue(vector)
	return { list[1], list[2], list[3] }
end

---@param name string
---@param options? camera.Options
---@return camera.Camera
local function new(name, options)
	---@param format string
	local function refuse(format, ...) error(("bad argument #1 to '%s' (%s)"):format(name, format:format(...)), 4) end
	if options ~= nil and type(options) ~= "table" then refuse("table expected, got %s", type(options)) end
	---@type table<string, any>
	local self = { eye = { 0, 2, 5 }, target = { 0, 0, 0 }, fov = 40 }
	for key, value in pairs(options or {}) do
		local want = OPTION_TYPES[key]
		if not want then refuse("unknown field '%s'; expected eye, target, fov, near, far, speed or window", key) end
		self[key] = want == "" and to_point(value) or type(value) == want and value
		if not self[key] then refuse("field '%s': %s expected, got %s", key, want == "" and "vector" or want, type(value)) end
	end
	local eye, target = self.eye, self.target
	if eye[1] == target[1] and eye[2] == target[2] and eye[3] == target[3] then refuse "the eye and the target must be apart" end
	states[self] = { flies = name == "fly", hand = 1, held = {} }
	return setmetatable(self, metatable)
end

--- Returns a camera that circles its target: a drag turns it, a right or middle drag pans, and the wheel zooms.
---@param options? camera.Options
---@return camera.Camera
function camera.orbit(options)
	return (new("orbit", options))
end

--- Returns a camera that flies: a drag turns it, W, A, S and D move it, E and Q raise and lower it, Shift hurries,
--- and the wheel changes its speed.
---@param options? camera.Options
---@return camera.Camera
function camera.fly(options)
	return (new("fly", options))
end

---@param self camera.Camera
---@param method string
local function state_of(self, method)
	return states[self] or error(("call this as camera:%s(...), with a colon"):format(method), 3)
end

--- Where the eye is, as seen from the target.
---@param self camera.Camera
---@return number yaw, number pitch, number distance
local function bearing(self)
	local eye, target = self.eye, self.target
	local x, y, z = eye[1] - target[1], eye[2] - target[2], eye[3] - target[3]
	return math.atan(x, z), math.atan(y, math.sqrt(x * x + z * z)), math.sqrt(x * x + y * y + z * z)
end

---@param question "wants_mouse"|"wants_keyboard"
---@return boolean
local function gui_says(question)
	local gui = package.loaded.gui
	return type(gui) == "table" and gui[question] ~= nil and gui[question]()
end

--- Sums up the input of the last poll.
---@param window Window
---@param held table<string, boolean>
---@return number turn_x, number turn_y, number pan_x, number pan_y, number notches
local function gather(window, held)
	local turn_x, turn_y, pan_x, pan_y, notches, is_idle = 0, 0, 0, 0, 0, true
	-- The events say which buttons are held, because the window's own state may be ahead of them after a slow frame.
	for kind, first, second, dx, dy in window:events() do
		is_idle = false
		if kind == "mouse_button" then
			held[first] = second and not gui_says "wants_mouse" or nil
		elseif kind == "mouse_move" and held.left then
			turn_x, turn_y = turn_x + dx, turn_y + dy
		elseif kind == "mouse_move" and (held.right or held.middle) then
			pan_x, pan_y = pan_x + dx, pan_y + dy
		elseif kind == "wheel" and not gui_says "wants_mouse" then
			notches = notches + second
		end
	end
	for button in pairs(held) do -- a release is missed in a frame without an update
		if is_idle and not window:button(button --[[@as "left"]]) then held[button] = nil end
	end
	return turn_x, turn_y, pan_x, pan_y, notches
end

---@param window Window
---@param more string
---@param less string
local function axis(window, more, less)
	return (window:key(more) and 1 or 0) - (window:key(less) and 1 or 0)
end

---@param dt number
function Camera:update(dt)
	local state, window = state_of(self, "update"), self.window or app.window()
	if state.flies and type(dt) ~= "number" then error(("bad argument #1 to 'update' (number expected, got %s)"):format(type(dt)), 2) end
	local turn_x, turn_y, pan_x, pan_y, notches = gather(window, state.held)
	local _, height = window:size()
	local yaw, pitch, distance = bearing(self)
	local per_pixel = 2 * math.tan(math.rad(self.fov / 2)) / math.max(height, 1)
	local right
	local up, back, rise = 0, 0, 0
	local radians = RADIANS_PER_HEIGHT / math.max(height, 1)
	if state.flies then
		turn_x, turn_y, radians = turn_x + pan_x, turn_y + pan_y, 2 * per_pixel
		self.speed = (self.speed or distance) / ZOOM_PER_NOTCH ^ notches
		local step = self.speed * dt * ((window:key "left_shift" or window:key "right_shift") and HURRY or 1)
		if gui_says "wants_keyboard" then step = 0 end
		right, back, rise = step * axis(window, "d", "a"), step * axis(window, "s", "w"), step * axis(window, "e", "q")
	else
		right, up = -pan_x * per_pixel * distance, pan_y * per_pixel * distance
		-- Doubles must still tell the eye from the target.
		local least = 1e-9 * (1e-9 + math.abs(self.target[1]) + math.abs(self.target[2]) + math.abs(self.target[3]))
		distance = math.max(least, math.min(1e30, distance * ZOOM_PER_NOTCH ^ notches))
	end
	if turn_x == 0 and turn_y == 0 and notches == 0 and right == 0 and up == 0 and back == 0 and rise == 0 then return end

	yaw, pitch = yaw + state.hand * radians * turn_x, math.max(-STEEPEST, math.min(STEEPEST, pitch + radians * turn_y))
	local sin_yaw, cos_yaw, sin_pitch, cos_pitch = math.sin(yaw), math.cos(yaw), math.sin(pitch), math.cos(pitch)
	local x, y, z = cos_pitch * sin_yaw, sin_pitch, cos_pitch * cos_yaw
	local pivot, other, reach = self.target, self.eye, distance
	if state.flies then pivot, other, reach = self.eye, self.target, -distance end
	pivot[1] = pivot[1] - state.hand * right * cos_yaw - up * sin_pitch * sin_yaw + back * x
	pivot[2] = pivot[2] + up * cos_pitch + back * y + rise
	pivot[3] = pivot[3] + state.hand * right * sin_yaw - up * sin_pitch * cos_yaw + back * z
	other[1], other[2], other[3] = pivot[1] + reach * x, pivot[2] + reach * y, pivot[3] + reach * z
end

---@param self camera.Camera
---@return MathValue view, MathValue projection, integer width, integer height
local function matrices(self)
	local width, height = (self.window or app.window()):size()
	local _, _, distance = bearing(self)
	local near = self.near or distance / 100
	local view = math3d.lookat(self.eye, self.target)
	if states[self].hand < 0 then view = math3d.mul(math3d.matrix { s = { -1, 1, 1 } }, view) end
	local far = self.far or (1e5 * near)
	return view, math3d.projmat { fov = self.fov, aspect = width / math.max(height, 1), n = near, f = far }, width, height
end

local lens = {}
local settings = { camera = lens }

---@param to? integer|MeshScene
function Camera:apply(to)
	local state = state_of(self, "apply")
	if type(to) == "userdata" then
		state.hand = -1
		lens.eye, lens.target, lens.fov, lens.near, lens.far = self.eye, self.target, self.fov, self.near or 0, self.far or 0
		---@cast to MeshScene
		to:set(settings)
	elseif to == nil or math.type(to) then
		state.hand = 1
		local view, projection = matrices(self)
		bgfx.set_view_transform(to --[[@as integer?]] or 0, view, projection)
	else
		error(("bad argument #1 to 'apply' (view or scene expected, got %s)"):format(type(to)), 2)
	end
end

---@param x number
---@param y number
---@return MathValue origin, MathValue direction
function Camera:ray(x, y)
	state_of(self, "ray")
	local view, projection, width, height = matrices(self)
	return math3d.screen_ray(view, projection, x, y, width, height)
end

---@param point MathValue|number[]
---@return number? x, number? y, number? depth
function Camera:project(point)
	state_of(self, "project")
	local view, projection, width, height = matrices(self)
	return math3d.to_screen(view, projection, point, width, height)
end

return camera
