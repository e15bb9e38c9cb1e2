-- renderer: noop
-- luacheck: globals SIZE HELPER WINDOW_LIKE LOST math.double
local bgfx = require "bgfx"
local image = require "image"
local jobs = require "jobs"
local math3d = require "math3d"
local mesh = require "mesh"

local function fails(want, f, ...)
	local ok, why = pcall(f, ...)
	if ok then error("accepted; want " .. want, 2) end
	if not why:find(want, 1, true) then error(("got %q; want %q"):format(why, want), 2) end
end

local function run(...) return jobs.start(...):wait() end
local function numbers(count) return bgfx.memory_buffer(count * 4):view "d" end
local function collect() for _ = 1, 3 do collectgarbage() end end

bgfx.init { width = 8, height = 8 }

-- Ranges cover each index once, in jobs inside jobs too.
for _, count in ipairs { 0, 1, 2, 63, 1000, 20011 } do
	local seen = numbers(count + 1)
	jobs.each(count, function(first, last, step)
		jobs.each(last - first + 1, function(from, to)
			for i = first + from - 1, first + to - 1 do seen[i] = seen[i] + step end
		end)
	end, 5)
	for i = 1, count + 1 do assert(seen[i] == (i <= count and 5 or 0)) end
end
jobs.each(math.maxinteger, function(first, last) assert(first >= 1 and first <= last) end)
fails("the count cannot be -1", jobs.each, -1, print)
fails("function expected", jobs.each, 1, "work")

-- Tables keep their keys, cycles, sharing, metatables and order, at any depth.
do
	local Point = {}
	Point.__index = Point
	function Point:sum() return self.x + self.y end
	local key, deep = {}, {}
	for _ = 1, 200000 do deep = { deep } end
	local data = { 1, 2.5, false, "four", [key] = "by table", [true] = key, [("long"):rep(50)] = 7, [0.5] = math.pi, deep = deep }
	data.self, data.point, data.gone = data, setmetatable({ x = 1, y = 2 }, Point), 1
	data.gone = nil
	local fields = { a = 1, b = 2, c = 3, [10] = 4 }
	local function keys(t) local list = {} for k in pairs(t) do list[#list + 1] = k end return table.concat(list) end
	local order = keys(fields)
	local made, given, depth = run(function(t)
		assert(t == data and t.self == t and #t == 4 and t[3] == false and t[t[true]] == "by table" and t[0.5] == math.pi)
		assert(t[("long"):rep(50)] == 7 and t.point:sum() == 3 and t.gone == nil and keys(fields) == order)
		local levels, at = 0, t.deep
		while at[1] do levels, at = levels + 1, at[1] end
		return setmetatable({ x = 3, y = 4, [t.point] = 1 }, Point), t, levels
	end, data)
	assert(getmetatable(made) == Point and made:sum() == 7 and made[data.point] == 1, "what was given comes back as itself")
	assert(given == data and depth == 200000)
	made.x = 0
end

-- Returned functions share their variables, and use the caller's globals.
do
	local add, get = run(function()
		local total = 0
		return function(n) total = total + n * SIZE end, function() return total end
	end)
	SIZE = 10
	add(2)
	assert(get() == 20)
	assert(select("#", run(function() end)) == 0 and select("#", run(function(...) return ... end, nil, nil)) == 2)
end

-- A function gets the globals that it names, and all of them if it uses their table.
do
	WINDOW_LIKE = coroutine.create(print)
	function HELPER(n) return n * SIZE end
	for size = 1, 3 do
		SIZE = size
		assert(run(function() return (function() return HELPER(2) end)() end) == 2 * size)
	end
	fails("cannot send a coroutine to a job, in global 'WINDOW_LIKE'", run, function() return _G["SI" .. "ZE"] end)
	WINDOW_LIKE = nil
	assert(run(function(name) return HELPER(_G[name]) end, "SIZE") == 9)
	function math.double(n) return 2 * n end
	assert(run(function() return math.double(math.floor(2.5)) end) == 4)
	math.double = nil -- luacheck: ignore
	local floor, insert = math.floor, table.insert
	assert(run(function() local list = {} insert(list, floor(1.5)) return list[1] end) == 1)
	assert(run(function() return string.rep end) == string.rep)
end

-- Every way to change a copy is refused, at the line that tries it, in cold and in warm workers.
do
	local count, list, ref = 1, { 3, 2, 1, x = 1.5 }, math3d.ref(math3d.vector(1, 2, 3))
	for _, change in ipairs {
		function() count = count + 1 end, function() list[1] = 4 end, function(i) list[i] = 4 end, function() list.x = 2.5 end,
		function() list.y = 1 end, function() list[#list + 1] = 1 end, function() list.x = nil end, function() LOST = 1 end,
		function() rawset(list, 1, 0) end, function() table.insert(list, 1, 0) end, function() table.remove(list) end,
		function() table.sort(list) end, function() table.move({ 0 }, 1, 1, 1, list) end, function() setmetatable(list, {}) end,
		function() debug.setupvalue(function() return count end, 1, 2) end, function() ref.v = { 0, 0, 0 } end,
		function() for i = 1, 5000 do local t = i < 5000 and { 1, x = 1.5 } or list; t[1], t.x = i, i + 0.5 end end,
	} do
		local line = ("jobs_test.lua:%d: "):format(debug.getinfo(change, "S").linedefined)
		for _, text in ipairs { "read-only in a job", line } do
			jobs.each(1, function() end)
			fails(text, jobs.each, 1, change)
			fails(text, run, change, 1)
		end
	end
	assert(count == 1 and list[1] == 3 and list.x == 1.5 and #list == 3 and LOST == nil)
end

-- What cannot travel is named, with its place, and nothing is handed over.
do
	local buffer, before = bgfx.memory_buffer(4), bgfx.buffer_stats().handoffs
	local level = { sprites = { 1, bgfx.create_texture2d(4, 4, false, 1, "RGBA8") } }
	fails("in upvalue 'level'.sprites[2] of the function at", run, function() return level end)
	fails("cannot send a FILE* to a job, in argument #3", run, print, buffer, io.stdout)
	fails("cannot send a pointer to a job, in argument #3[1]", jobs.each, 0, print, { buffer:pointer() })
	fails("cannot send the function window.open", run, require("window").open)
	fails("cannot return a coroutine from a job, in result #2.co", run, function() return 1, { co = coroutine.create(print) } end)
	assert(bgfx.buffer_stats().handoffs == before)
	buffer:close()
	fails("buffer was closed", run, print, buffer)
	fails("a job has no renderer", run, function() bgfx.frame() end)
	fails("a job has no renderer", run, function() bgfx.init {} end)
end

-- Errors keep their values, and the job's traceback goes under the caller's.
do
	local function innermost() error "deep inside" end
	local function caller() jobs.each(100, function() innermost() end) end
	local _, report = xpcall(caller, debug.traceback)
	assert(report:find "deep inside\nstack traceback:.*'jobs.each'.*\nin the job:\n.*'innermost'", report)
	assert(not debug.traceback():find "in the job")
	local job = jobs.start(function() error { code = 7 } end)
	for _ = 1, 2 do assert(select(2, pcall(job.wait, job)).code == 7) end
	assert(select(2, pcall(run, function() error("bare", 0) end)) == "bare")
	fails("a job called os.exit(3)", run, function() os.exit(3) end)
	fails("stack overflow", run, function() local function f() return 1 + f() end return f() end)
	fails("the first", jobs.each, 1000, function(first) while first > 1 do end error "the first" end) -- luacheck: ignore
	local function nest() return jobs.start(nest):wait() end
	fails("more than 8 deep", nest)
end

-- Shared buffers: slices stay views of one storage, which moves out of flight once.
do
	local buffer = bgfx.memory_buffer(64)
	local low, high = buffer:slice(1, 32), buffer:slice(33)
	bgfx.create_index_buffer(high)
	local moves = bgfx.buffer_stats().moves
	jobs.each(32, function(first, last) for i = first, last do low[i], high[i] = i, 100 + i end end)
	assert(buffer[32] == 32 and buffer[64] == 132 and bgfx.buffer_stats().moves == moves + 1)
	fails("cannot close a buffer that jobs.each shares", jobs.each, 1, function() buffer:close() end)
	fails("read-only", jobs.each, 1, function(_, _, text) text[1] = 0 end, bgfx.memory_buffer "constant")
	jobs.each(1, function()
		local job = jobs.start(function() return buffer[1] end)
		buffer[1] = 9
		assert(job:wait() == 1)
		jobs.start(function() while buffer do end end) -- luacheck: ignore
	end)

	-- What a worker keeps of a job's memory is dead in the next.
	for _ = 1, 4 do
		jobs.each(1, function()
			local own = require("_G")
			assert(not own.kept or not pcall(function() return own.kept[1] end))
			own.kept = buffer:slice(1, 4):view "b"
		end)
	end
end

-- Lent buffers count as handoffs; returned ones move, and their views stay views.
do
	for _ = 1, 3 do bgfx.frame() end
	collect()
	local before, input = bgfx.buffer_stats(), bgfx.memory_buffer("d", { 1, 2 })
	local job = jobs.start(function(second)
		assert(not pcall(input.write, input, "d", 1, 0))
		local output = bgfx.memory_buffer("d", { 5, 6, second[1] })
		return output:slice(5), output:view "d", input, bgfx.memory_buffer("some text", 6)
	end, input:view("d", 5))
	assert(input:refs() == 1)
	input:write("d", 5, 9)
	do
		local part, view, echo, text = job:wait()
		assert(input:refs() == 0 and job:wait() == part and view[3] == 2 and tostring(text) == "text")
		view[2] = 7
		assert(part:read "d" == 7 and echo:read("d", 5) == 2 and bgfx.buffer_stats().bytes == before.bytes + 8 + 12 + 8)
	end
	job = jobs.start(function() while input do end end) -- luacheck: ignore
	assert(input:refs() == 1 and not job:done())
	job, input = nil, nil -- luacheck: ignore
	repeat collect() bgfx.frame() until bgfx.buffer_stats().in_flight == 0
	collect()
	assert(bgfx.buffer_stats().bytes == before.bytes and bgfx.buffer_stats().live == before.live)
end

-- Only so many may wait, and waiting for one does not wait for those before it.
do
	local all = {}
	local function endless() while true do end end -- luacheck: ignore
	for i = 1, 1023 do all[i] = jobs.start(endless) end
	assert(run(function() return 1 end) == 1)
	all[1024] = jobs.start(endless)
	fails("1024 are waiting or running", jobs.start, endless)
	for i = #all, 1, -1 do all[i]:cancel() end
	assert(all[1]:done())
	fails("the job was cancelled", all[1].wait, all[1])
end

-- Models, images and math3d's values come back as the caller's own.
do
	math3d.set_homogeneous_depth(true)
	local lens = { fov = 60, aspect = 1, n = 1, f = 10 }
	local model, picture, projection, moved = run(function(by, list)
		return mesh.load "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", image.decode(image.new(3, 2):encode()),
			math3d.projmat(lens), math3d.add(by, math3d.array_index(list, 1))
	end, math3d.vector(1, 2, 3), math3d.array_vector { { 1, 1, 1 } })
	assert(model.triangles == 1 and picture.width == 3 and math3d.index(moved, 3) == 4)
	assert(math3d.tostring(projection) == math3d.tostring(math3d.projmat(lens)))
	model:draw(0)
	local animated = run(mesh.load, model:glb())
	assert(#animated:instance():corners() == 36)
	picture:texture()
	bgfx.frame()
	assert(run(function() return model.triangles + picture:get(0, 0) end) == 1)
end

return "ok"
