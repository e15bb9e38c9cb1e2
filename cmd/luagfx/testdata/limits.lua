-- Runs the case that the first argument names, in a process whose memory is capped.
local bgfx, math3d, mesh, window = require "bgfx", require "math3d", require "mesh", require "window"

local VERTEX = "in vec3 a_position; void main() { gl_Position = vec4(a_position, 1); }"
local layout = bgfx.vertex_layout { { "POSITION", 3, "FLOAT" } }

local function refused(text, f, ...)
	local ok, why = pcall(f, ...)
	if ok or not why:find(text, 1, true) then error(("want an error with %q, got %s"):format(text, ok and "none" or why), 2) end
end

-- Exactly so many calls work, and the next is refused.
local function fills(count, text, f, ...)
	for _ = 1, count do f(...) end
	refused(text, f, ...)
end

local function program(body)
	local fragment = bgfx.create_shader("uniform vec4 u; out vec4 c; void main() {" .. body .. "}")
	return bgfx.create_program(bgfx.create_shader(VERTEX), fragment, true)
end
local function texture(side, flags) return bgfx.create_texture2d(side, side, false, 1, "RGBA8", flags) end

local cases = {}

-- Each of these asks for far more than the process may have.
function cases.sizes()
	refused("expected 0 to 2147483647", bgfx.memory_buffer, 1 << 31)
	refused("exceed the largest buffer", bgfx.memory_buffer, "65535x b", { ("\0"):rep(40000):byte(1, -1) })
	refused("65536", bgfx.memory_buffer, "65537b", {})
	refused("outside 0 to 536870912", bgfx.create_dynamic_index_buffer, (1 << 29) + 1)
	refused("outside 0 to 33554432", bgfx.create_indirect_buffer, 1 << 30)
	refused("the width is 16385", texture, 16385)
	refused("the number of layers is 2049", bgfx.create_texture2d, 1, 1, false, 2049, "RGBA8")
	refused("the depth is 2049", bgfx.create_texture3d, 1, 1, 2049, false, "RGBA8")
	refused("limit", bgfx.create_texture3d, 2048, 2048, 2048, false, "RGBA8")
	refused("bytes of device memory", texture, 16384, "r8")
	refused("past the limit", bgfx.reset, 16384, 16384, "mx")
	refused("do not fit", bgfx.transient_buffer("fff").alloc, bgfx.transient_buffer "fff", 1 << 30, layout)
	refused("do not fit", bgfx.instance_buffer("m").alloc, bgfx.instance_buffer "m", 1 << 30)
	refused("at most 4194304 matrices", bgfx.alloc_transform_bulk, 1 << 30)
	refused("expected 1 to 4096", bgfx.create_uniform, "u_many", "m4", 4097)
	refused("limit of 16777216", bgfx.create_shader, (" "):rep((16 << 20) + 1))
	refused("at most 4096 are allowed", bgfx.set_name, texture(1), ("n"):rep(4097))
	refused("from 1 to 16384", window.open, { width = 16385 })
	fills(64, "more than 64 windows", window.open)
end

-- The same under --memory-limit 16M, where small requests add up.
function cases.memory()
	refused("not enough memory", bgfx.memory_buffer, 1 << 30)
	refused("not enough memory", string.rep, "x", 1 << 30)
	refused("not enough memory", function() for i = 1, math.huge do cases[i] = { i } end end)
	for i = #cases, 1, -1 do cases[i] = nil end
	collectgarbage()
	local header = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR" .. string.pack(">I4I4 BBxxx I4", 16384, 8192, 8, 6, 0x227e5c61)
	refused("bytes of device memory", bgfx.create_texture, header .. ("\0"):rep(20000))
	local function piles_up(make)
		refused("bytes of device memory", function() for i = 1, 1000 do cases[i] = make(i) end end)
		bgfx.shutdown()
		bgfx.init()
	end
	piles_up(function() return texture(512) end)
	piles_up(function(i) return bgfx.create_shader(VERTEX .. (" "):rep(100000) .. "//" .. i) end)
	piles_up(function(i) -- a value outlives its handle
		local uniform <close> = bgfx.create_uniform("u_" .. i, "m4", 4096)
		uniform:set(math3d.matrix())
		bgfx.touch(0)
		bgfx.frame()
	end)
end

function cases.handles()
	local limits, kept, serial, target = bgfx.get_caps().limits, {}, 0, texture(1, "rt")
	local function keeping(make)
		return function()
			serial = serial + 1
			kept[serial] = make()
		end
	end
	local function all(count, make) fills(count, "there may be at most", keeping(make)) end
	all(limits.maxDynamicVertexBuffers, function() return bgfx.create_dynamic_vertex_buffer(1, layout) end)
	all(limits.maxIndexBuffers, function() return bgfx.create_index_buffer "ab" end)
	all(limits.maxTextures - 1, function() return texture(1) end)
	all(limits.maxFrameBuffers, function() return bgfx.create_frame_buffer { target } end)
	all(limits.maxOcclusionQueries, bgfx.create_occlusion_query)
	all(limits.maxUniforms, function() return bgfx.create_uniform("u_" .. serial, "v4") end)
	local first, fragment = serial + 1, bgfx.create_shader "void main() {}"
	all(limits.maxShaders - 1, function() return bgfx.create_shader(VERTEX .. "//" .. serial) end)
	local made = 0
	all(limits.maxPrograms, function()
		made = made + 1
		return bgfx.create_program(kept[first + made // 2], made % 2 == 0 and fragment or nil)
	end)
	kept = {}
	collectgarbage()
	bgfx.frame()
	texture(1)
end

function cases.draws()
	local to, from, indices = texture(1, "br"), texture(1), bgfx.create_dynamic_index_buffer(1)
	fills(1 << 21, "at most 2097152 draws", bgfx.touch, 0)
	fills(1 << 16, "at most 65536 blits", bgfx.blit, 0, to, 0, 0, from)
	fills(1 << 16, "in 65536 calls", bgfx.read_texture, to, bgfx.memory_buffer(4))
	bgfx.frame()
	fills(1 << 21, "at most 2097152 creations and updates", bgfx.set_name, indices, "name")
	bgfx.frame()
	bgfx.touch(0)
end

function cases.nesting()
	local function deeper() return 1 + deeper() end
	refused("stack overflow", deeper)
	local function resume() coroutine.wrap(resume)() end
	refused("overflow", resume)
	local function produce() return bgfx.memory_buffer(produce), 0 end
	refused("overflow", produce)
	refused("overflow", assert, load("return " .. ("("):rep(100000) .. "1" .. (")"):rep(100000)))
	local cycle = {}
	cycle[1], cycle.s, cycle.r, cycle.t = cycle, cycle, cycle, cycle
	refused("bad argument #1", math3d.matrix, cycle)
	refused("bad argument #1", math3d.array_matrix, cycle)
	local nodes = {}
	for i = 1, 5000 do nodes[i] = ('{"children":[%d]}'):format(i) end
	refused("4096", mesh.load, '{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[' .. table.concat(nodes, ",") .. ",{}]}")
	refused("depth", mesh.load, '{"asset":{"version":"2.0"},"extras":' .. ("["):rep(1000000) .. "}")
	refused("more than 4096 tokens deep", program, "c = u" .. (" + u"):rep(100000) .. ";")
end

-- On OpenGL: the deepest expression compiles, and a device that cannot allocate says so.
function cases.device()
	program("c = u" .. (" + u"):rep(2046) .. ";")
	refused("1024 deep", program, ("{"):rep(100000) .. ("}"):rep(100000))
	for _, create in ipairs {
		function() return bgfx.create_dynamic_index_buffer(1 << 29) end,
		function() return texture(16384) end,
		function() return bgfx.create_frame_buffer(16384, 16384, "RGBA8") end,
	} do
		local resource = create()
		bgfx.frame()
		refused("the device is out of memory", bgfx.frame)
		resource:destroy()
		bgfx.frame()
		bgfx.frame()
	end
end

bgfx.init { width = 8, height = 8 }
cases[...]()
bgfx.frame()
bgfx.shutdown()
print "ok"
