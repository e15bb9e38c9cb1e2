--- Assertions, frame stepping, a leak check and golden images, for the scripts that `luagfx test` runs.
---@class test
local test = {}

local bgfx = require "bgfx"

--- Each function returns its result, or nil and a message.
---@type table<string, fun(...): any, string?>
local host = ...

---@generic T
---@param result T?
---@param why string?
---@return T
local function checked(result, why)
	return result or error(why, 3)
end

---@param name string
---@param position integer
---@param value any
---@param want string
local function expect(name, position, value, want)
	if type(value) ~= want then error(("bad argument #%d to '%s' (%s expected, got %s)"):format(position, name, want, type(value)), 3) end
end

--- Declares a test. The file is run anew for each one, on a fresh state, and then its body.
---@param name string
---@param body fun()
function test.case(name, body)
	expect("case", 1, name, "string")
	expect("case", 2, body, "function")
	checked(host.declare(name, body))
end

-- Assertions

local LONGEST_SHOWN = 200

---@param value any
---@return string
local function show(value)
	local text = tostring(value)
	-- 14 digits would show different floats alike.
	if math.type(value) == "float" and tonumber(text) ~= value then return ("%.17g"):format(value) end
	local rest = #text > LONGEST_SHOWN and ("... (%d bytes)"):format(#text) or ""
	text = text:sub(1, LONGEST_SHOWN)
	if type(value) == "string" or text:find "%c" then text = ("%q"):format(text):gsub("\n", "n") end
	return text .. rest
end

--- Describes a place where two values differ.
---@param got any
---@param want any
---@param tolerance number
---@param entered table<table, table<table, true>> the pairs already being compared, since tables may have cycles
---@return string? path, string? what
local function difference(got, want, tolerance, entered)
	if got == want then return nil end
	if type(got) == "number" and type(want) == "number" and tolerance > 0 then
		if math.abs(got + 0.0 - want) <= tolerance then return nil end
		return "", ("got %s, want %s within %s"):format(show(got), show(want), show(tolerance))
	end
	if type(got) ~= "table" or type(want) ~= "table" then return "", ("got %s, want %s"):format(show(got), show(want)) end
	entered[got] = entered[got] or {}
	if entered[got][want] then return nil end
	entered[got][want] = true
	for _, side in ipairs { want, got } do
		for key in pairs(side) do
			local path, what = difference(got[key], want[key], tolerance, entered)
			if path then return ("[%s]%s"):format(show(key), path), what end
		end
	end
end

---@param got any
---@param want any
---@param tolerance number
---@param label string?
local function compare(got, want, tolerance, label)
	local path, what = difference(got, want, tolerance, {})
	if path then error((label and tostring(label) .. ": " or "") .. (path == "" and "" or "at " .. path .. ": ") .. what, 3) end
end

--- Fails unless two values are equal. Tables are compared key by key, at any depth.
---@param got any
---@param want any
---@param label? string goes before the message
function test.equal(got, want, label)
	compare(got, want, 0, label)
end

--- Is `equal`, but numbers may differ by a tolerance.
---@param got any
---@param want any
---@param tolerance? number 1e-5 by default
---@param label? string goes before the message
function test.near(got, want, tolerance, label)
	expect("near", 3, tolerance or 0, "number")
	compare(got, want, tolerance or 1e-5, label)
end

--- Calls a function, and fails unless that raises an error which contains the text. Returns the error.
---@param text string plain text, not a pattern
---@param f function
---@param ... any its arguments
---@return any
function test.fails(text, f, ...)
	expect("fails", 1, text, "string")
	expect("fails", 2, f, "function")
	local ok, why = pcall(f, ...)
	if ok then error(("got no error, want one with %s"):format(show(text)), 2) end
	if not tostring(why):find(text, 1, true) then error(("got the error %s, want one with %s"):format(show(why), show(text)), 2) end
	return why
end

-- Frames

--- A scene runs in a coroutine, which yields when it has ended the frames that it was allowed.
---@type { thread: thread, allowed: integer, started: boolean? }?
local scene
local end_frame = bgfx.frame

---@param capture? boolean
---@return integer
local function end_frame_and_pause(capture)
	local ok, number = pcall(end_frame, capture)
	if not ok then error(number, 2) end
	if not scene then return number end
	local status = coroutine.status(scene.thread)
	if status == "suspended" or status == "dead" then return number end -- the test itself has ended this frame
	scene.allowed = scene.allowed - 1
	if scene.allowed <= 0 then
		if coroutine.running() ~= scene.thread or not coroutine.isyieldable() then
			error("a test cannot pause a scene that ends its frame inside require or a coroutine of its own", 2)
		end
		coroutine.yield()
	end
	return number
end
-- Before the test runs, since its modules may keep the function in a local.
rawset(bgfx, "frame", end_frame_and_pause)

--- Lets the scene run for at most some frames, and returns how many were left when it ended.
---@param count integer
---@return integer
local function resume(count)
	local playing = assert(scene)
	playing.allowed, playing.started = count, true
	local ok, why = coroutine.resume(playing.thread)
	if not ok then
		local report = debug.traceback(playing.thread, tostring(why))
		scene = nil
		coroutine.close(playing.thread)
		error(report, 0)
	end
	return playing.allowed
end

--- Loads a scene, which `frames` then runs. A path starts at the test's folder; `require` and `app.read` then start at the scene's.
---@param script string|function a script, or a function that draws frames
---@param ... any its arguments
function test.play(script, ...)
	if type(script) ~= "function" then expect("play", 1, script, "string") end
	test.stop()
	local main, arguments = type(script) == "function" and script or checked(host.load(script)), table.pack(...)
	scene = { thread = coroutine.create(function() main(table.unpack(arguments, 1, arguments.n)) end), allowed = 0 }
end

--- Runs the scene until it has ended that many frames. With no scene, calls `bgfx.frame` that often.
---@param count? integer 1 by default
function test.frames(count)
	count = count or 1
	expect("frames", 1, count, "number")
	if not math.tointeger(count) or count < 1 then error("bad argument #1 to 'frames' (expected a whole number from 1 up)", 2) end
	if not scene then
		for _ = 1, count do
			local ok, why = pcall(end_frame)
			if not ok then error(why, 2) end
		end
		return
	end
	local left = coroutine.status(scene.thread) == "dead" and count or resume(count)
	if left > 0 then error(("the scene ended after %d of the %d frames asked for"):format(count - left, count), 2) end
end

--- Closes the scene's windows as a user would, and lets it end. A scene that draws on is cut off. The end of a test does this too.
function test.stop()
	if not scene then return end
	local thread = scene.thread
	if not scene.started then
		scene = nil
		error("the scene never ran: call test.frames after test.play", 0)
	end
	if coroutine.status(thread) == "suspended" then
		host.close_windows()
		resume(2) -- a loop may notice the close only after its next frame
	end
	scene = nil
	local ok, why = coroutine.close(thread)
	if not ok then error(why, 0) end
end

--- Gives the first window an event, which its next poll delivers: `"key", name, down`; `"text", text`; `"mouse_move", x, y`;
--- `"mouse_button", name, down`; `"wheel", dx, dy`; `"resize", width, height`; `"drop", path`.
---@param kind "key"|"text"|"mouse_move"|"mouse_button"|"wheel"|"resize"|"drop"
---@param ... string|number|boolean
function test.send(kind, ...)
	checked(host.send(kind, ...))
end

-- Lifetimes

--- Collects all garbage and runs its finalizers, then does the same for what those let go. It ends no frame, so buffers in flight stay.
function test.collect()
	collectgarbage()
	collectgarbage()
end

local RESOURCES = {
	numVertexBuffers = "vertex buffers", numDynamicVertexBuffers = "dynamic vertex buffers", numIndexBuffers = "index buffers",
	numDynamicIndexBuffers = "dynamic index buffers", numIndirectBuffers = "indirect buffers", numTextures = "textures",
	numFrameBuffers = "frame buffers", numShaders = "shaders", numPrograms = "programs", numUniforms = "uniforms",
	numOcclusionQueries = "occlusion queries",
}
--- A dropped object may hold others, each of which takes a round to go.
local MOST_ROUNDS = 8

--- Counts what is left once all that can be freed has been.
---@return table<string, integer>
local function settled_counts()
	local counts
	for _ = 1, MOST_ROUNDS do
		local running, previous = bgfx.render_frame() == 1, counts
		test.collect()
		if running then
			end_frame()
			end_frame()
			test.collect()
		end
		counts = { ["memory buffers"] = bgfx.buffer_stats().live }
		local stats = running and bgfx.get_stats "n" or {}
		for field, name in pairs(RESOURCES) do counts[name] = stats[field] or 0 end
		if not difference(counts, previous, 0, {}) then break end
	end
	return counts
end

--- Calls a function, and fails if more memory buffers, or more resources of any kind, are alive afterwards than before.
--- Before each count it collects and ends empty frames, until the renderer has let go.
---@param f fun()
function test.no_leaks(f)
	expect("no_leaks", 1, f, "function")
	local before = settled_counts()
	f()
	local leaks = {}
	for name, count in pairs(settled_counts()) do
		if count > before[name] then leaks[#leaks + 1] = ("%s went from %d to %d"):format(name, before[name], count) end
	end
	table.sort(leaks)
	if #leaks > 0 then error("leak: " .. table.concat(leaks, ", "), 2) end
end

-- Pictures

--- Returns the colour of a pixel of the last frame, counted from 0 at the top left.
---@param x number
---@param y number
---@return integer[] rgb each from 0 to 255
function test.pixel(x, y)
	expect("pixel", 1, x, "number")
	expect("pixel", 2, y, "number")
	return (checked(host.pixel(x, y)))
end

--- Fails unless the last frame matches `golden/NAME.png` in the test's folder. `--update` writes that file.
---@param name string
function test.golden(name)
	expect("golden", 1, name, "string")
	checked(host.golden(name))
end

return test
