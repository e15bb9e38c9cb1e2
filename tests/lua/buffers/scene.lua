-- What the buffer tests share: a tiny scene, and a runner of cases.
-- luacheck: read globals RENDERER
local bgfx = require "bgfx"
local scene = { gl = RENDERER == "OPENGL", RED = 0xff0000ff, GREEN = 0xff00ff00 }

scene.VS = [[attribute vec3 a_position; attribute vec4 a_color0; varying vec4 v_color;
	void main() { gl_Position = vec4(a_position, 1.0); v_color = a_color0; }]]
scene.FS = "varying vec4 v_color; void main() { gl_FragColor = v_color; }"
function scene.container(kind, code) return string.pack("<c3B I4I4 I2 s4 x", kind .. "SH", 11, 0, 0, 0, code) end

-- One triangle that covers the screen.
function scene.triangle(abgr) return bgfx.memory_buffer("fffd", { -1, -1, 0, abgr, 3, -1, 0, abgr, -1, 3, 0, abgr }) end

function scene.frames(n) for _ = 1, n do bgfx.frame() end end
function scene.collect() for _ = 1, 3 do collectgarbage() end end

function scene.init()
	bgfx.init { renderer = scene.gl and "OPENGL" or "NOOP", width = 64, height = 64 }
	bgfx.set_view_rect(0, 0, 0, 64, 64)
	bgfx.set_view_clear(0, "CD", 0x303030ff, 1, 0)
	scene.layout = bgfx.vertex_layout { { "POSITION", 3, "FLOAT" }, { "COLOR0", 4, "UINT8", true } }
	scene.vs = bgfx.create_shader(scene.container("V", scene.VS))
	scene.program = bgfx.create_program(scene.vs, bgfx.create_shader(scene.container("F", scene.FS)), false)
	scene.state = bgfx.make_state { WRITE_MASK = "RGBA" }
	scene.red = scene.upload(scene.triangle(scene.RED))
	scene.frames(2)
	scene.collect()
end

function scene.upload(buffer) return bgfx.create_vertex_buffer(buffer, scene.layout) end

function scene.draw(vb, ib, program)
	bgfx.set_vertex_buffer(vb)
	if ib then bgfx.set_index_buffer(ib) end
	bgfx.set_state(scene.state)
	bgfx.submit(0, program or scene.program)
end

function scene.equal(got, want, what)
	if got ~= want then error(("%s: got %s, want %s"):format(what, tostring(got), tostring(want)), 2) end
end

-- Ends the frame and, on OpenGL, checks its centre pixel against RRGGBB.
function scene.shows(want)
	if scene.gl then bgfx.request_screenshot() end
	scene.frames(3)
	if not scene.gl then return end
	local _, w, h, pitch, bgra = assert(bgfx.get_screenshot())
	local b, g, r = string.unpack("BBB", bgra, h // 2 * pitch + w // 2 * 4 + 1)
	scene.equal(("%02x%02x%02x"):format(r, g, b), want, "centre pixel")
end

-- f must raise an error that matches the pattern.
function scene.refused(pattern, f, ...)
	local ok, why = pcall(f, ...)
	if ok then error("accepted", 2) end
	if not why:find(pattern) then error("wrong error: " .. why, 2) end
end

local failures = {}

-- Runs a case on a fresh renderer. It must leave no buffer behind.
function scene.case(name, run)
	local ok, why = pcall(function()
		scene.init()
		run()
		scene.frames(3)
		scene.collect()
		local stats = bgfx.buffer_stats()
		scene.equal(stats.live + stats.bytes + stats.in_flight, 0, "left behind")
		scene.equal(stats.releases, stats.handoffs, "releases")
	end)
	pcall(bgfx.shutdown)
	if not ok then failures[#failures + 1] = name .. ": " .. tostring(why) end
end

function scene.result()
	if #failures > 0 then error(table.concat(failures, "\n"), 0) end
	return "ok"
end

return scene
