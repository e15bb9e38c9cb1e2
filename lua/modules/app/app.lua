--- The usual main loop: a window, a renderer that follows its size, and callbacks.
---@class app
local app = {}

local bgfx = require "bgfx"
local math3d = require "math3d"
local window = require "window"

--- From the host: returns a file's contents, or nil and a message.
---@type fun(path: string): string?, string?
local read_file = ...
local DEFAULT_CLEAR = select(2, ...) and 0 or 0x202630ff -- 0 under --transparent

---@class app.Scene
---@field title? string
---@field width? integer 1280 by default; `--size` takes precedence
---@field height? integer 720 by default
---@field resizable? boolean true by default
---@field fullscreen? boolean
---@field icon? string the path of a picture file, as for `app.read`
---@field renderer? string as for `bgfx.init`
---@field format? string of the back buffer
---@field debugTextScale? integer by default the display's density
---@field transientVbSize? integer the bytes of transient vertices and instances in a frame; 6 MiB by default
---@field transientIbSize? integer the bytes of transient indices in a frame; 2 MiB by default
---@field loglevel? integer above 0, prints the device's name
---@field reset? string flags for `bgfx.reset`; "vm4" by default: vsync and 4x multisampling
---@field clear? integer the colour, as 0xRRGGBBAA, to which view 0 is cleared
---@field init? fun() called once the renderer is running
---@field resize? fun(width: integer, height: integer) called after `init` and whenever the size changes
---@field frame? fun(time: number, dt: number) draws one frame; both are in seconds
---@field key? fun(name: string, down: boolean, repeated: boolean) without it, Escape quits
---@field text? fun(text: string) one typed character, in UTF-8
---@field mouse_move? fun(x: number, y: number, dx: number, dy: number) in pixels from the top left
---@field mouse_button? fun(name: string, down: boolean, x: number, y: number)
---@field wheel? fun(dx: number, dy: number)
---@field focus? fun(focused: boolean)
---@field drop? fun(path: string, x: number, y: number) called for each file or folder dropped on the window
---@field shutdown? fun() called when the loop ends without an error, while the renderer still runs

local FIELD_TYPES = {
	title = "string", width = "number", height = "number", resizable = "boolean", fullscreen = "boolean",
	reset = "string", clear = "number", init = "function", resize = "function", frame = "function",
	key = "function", text = "function", mouse_move = "function", mouse_button = "function",
	wheel = "function", focus = "function", drop = "function", shutdown = "function", icon = "string",
}

--- The fields that go to `bgfx.init` as they are.
local RENDERER_FIELDS = {
	renderer = "string", format = "string", debugTextScale = "number", transientVbSize = "number", transientIbSize = "number",
	loglevel = "number",
}
for name, kind in pairs(RENDERER_FIELDS) do FIELD_TYPES[name] = kind end

---@type { window: Window, width: integer, height: integer, time: number, quit: boolean }?
local running

--- A mistyped callback would otherwise never be called, and nothing would say why.
---@param scene app.Scene
local function check(scene)
	if type(scene) ~= "table" then error(("bad argument #1 to 'run' (table expected, got %s)"):format(type(scene)), 3) end
	for name, value in pairs(scene) do
		local want = FIELD_TYPES[name]
		if not want then
			local names = {}
			for known in pairs(FIELD_TYPES) do names[#names + 1] = known end
			table.sort(names)
			error(("bad argument #1 to 'run' (unknown field '%s'; expected %s)"):format(name, table.concat(names, ", ")), 3)
		elseif type(value) ~= want then
			error(("bad argument #1 to 'run' (field '%s': %s expected, got %s)"):format(name, want, type(value)), 3)
		end
	end
end

---@param name string the function that needs the loop
local function loop(name)
	return running or error(("app.%s needs a running app: call it from a callback of app.run"):format(name), 3)
end

--- Passes on the next event, with exactly the values that it has.
---@param scene app.Scene
---@param kind string?
---@return boolean more
local function dispatch(scene, kind, ...)
	if kind == "key" and not scene.key then
		local name, down = ...
		local gui = package.loaded.gui
		if name == "escape" and down and not (gui and gui.wants_keyboard and gui.wants_keyboard()) then app.quit() end
	elseif kind and kind ~= "resize" and scene[kind] then
		scene[kind](...)
	end
	return kind ~= nil
end

---@param win Window
---@param path string
local function set_icon(win, path)
	local contents, why = read_file(path)
	if contents then why = select(2, pcall(win.set_icon, win, contents)) end
	if why then error(("bad argument #1 to 'run' (field 'icon': %s)"):format(why:match "%((.*)%)$" or why), 3) end
end

--- Opens a window, starts the renderer and draws frames until the window closes or `app.quit` is called.
---@param scene app.Scene
function app.run(scene)
	check(scene)
	-- A cancelled run closes no variables, so it is over only once the host has shut its renderer down.
	if running and bgfx.render_frame() == 1 then error("app.run is already running", 2) end

	local win <close> = window.open {
		title = scene.title, width = scene.width, height = scene.height,
		resizable = scene.resizable, fullscreen = scene.fullscreen,
	}
	local state = { window = win, time = 0.0, quit = false }
	state.width, state.height = win:size()
	if scene.icon then set_icon(win, scene.icon) end
	local options = { nwh = win, reset = scene.reset or "vm4" }
	for name in pairs(RENDERER_FIELDS) do options[name] = scene[name] end
	bgfx.init(options)
	running = state
	local _ <close> = setmetatable({}, {
		__close = function()
			running = nil
			bgfx.shutdown()
		end,
	})

	local caps = bgfx.get_caps()
	math3d.set_homogeneous_depth(caps.homogeneousDepth)
	math3d.set_origin_bottom_left(caps.originBottomLeft)
	bgfx.set_view_clear(0, "CDS", scene.clear or DEFAULT_CLEAR, 1, 0)
	bgfx.set_view_rect(0, 0, 0, state.width, state.height)
	if scene.init then scene.init() end
	if scene.resize then scene.resize(state.width, state.height) end

	local start
	while not state.quit and win:poll() do
		local width, height = win:size()
		if width ~= state.width or height ~= state.height then
			state.width, state.height = width, height
			bgfx.resize(width, height)
			bgfx.set_view_rect(0, 0, 0, width, height)
			if scene.resize then scene.resize(width, height) end
		end
		local next_event = win:events()
		repeat until not dispatch(scene, next_event(win))

		local now = window.time()
		start = start or now
		local dt = now - start - state.time
		state.time = now - start
		bgfx.touch(0) -- so that it is cleared even when nothing is drawn
		if scene.frame then scene.frame(state.time, dt) end
		bgfx.frame()
	end
	if scene.shutdown then scene.shutdown() end
end

--- Ends the loop after the current frame.
function app.quit()
	loop("quit").quit = true
end

--- Seconds from the first frame to this one. In a headless run each frame takes exactly 1/60.
---@return number
function app.time()
	return loop("time").time
end

--- The size of the back buffer, in pixels.
---@return integer width, integer height
function app.size()
	local state = loop "size"
	return state.width, state.height
end

--- The window, to ask which keys are held or to change its title.
---@return Window
function app.window()
	return loop("window").window
end

--- Returns the contents of the file that an argument names, and blames the script for an error.
---@param name string the function that has the argument
---@param number integer
---@param path any
---@return string
local function read_argument(name, number, path)
	local contents, why = read_file(path)
	return contents or error(("bad argument #%d to '%s' (%s)"):format(number, name, why), 3)
end

--- The contents of a file. A relative path starts at the script's folder, not the working directory.
---@param path string
---@return string
function app.read(path)
	return (read_argument("read", 1, path)) -- not a tail call, which would hide the caller
end

--- Makes a program from a vertex and a fragment shader file, or from one compute shader file.
--- Paths are as for `app.read`.
---@param first string
---@param second? string
---@return Program
function app.program(first, second)
	local shaders = {}
	for i = 1, second == nil and 1 or 2 do
		local path = select(i, first, second)
		local ok, shader = pcall(bgfx.create_shader, read_argument("program", i, path), { path = path })
		if not ok then error(("%s: %s"):format(path, shader), 2) end
		shaders[i] = shader
	end
	local ok, program = pcall(bgfx.create_program, shaders[1], shaders[2], true)
	if not ok then error(("%s: %s"):format(table.concat({ first, second }, " and "), program), 2) end
	return program
end

return app
