-- A renderer of 16 by 16 pixels, with a few shaders, for tests of what reaches the screen.
-- luacheck: read globals RENDERER
local bgfx = require "bgfx"
local stage = { RED = 0xff0000ff, GREEN = 0xff00ff00, BLUE = 0xffff0000, BACKGROUND = "303030" }

stage.VERTEX = [[
	in vec3 a_position; in vec4 a_color0; out vec4 v_color; out vec2 v_uv;
	uniform mat4 u_modelViewProj;
	void main() { gl_Position = u_modelViewProj * vec4(a_position, 1.0); v_color = a_color0; v_uv = a_position.xy * 0.5 + 0.5; }]]
stage.layout = bgfx.vertex_layout { { "POSITION", 3, "FLOAT" }, { "COLOR0", 4, "UINT8", true } }
stage.OPAQUE = bgfx.make_state { WRITE_MASK = "RGBA" }

-- A program whose fragments have the colour of a GLSL expression.
function stage.painting(expression, declarations, vertex)
	local fragment = ("in vec4 v_color; in vec2 v_uv; out vec4 color; %s void main() { color = %s; }"):format(declarations or "", expression)
	return bgfx.create_program(bgfx.create_shader(vertex or stage.VERTEX), bgfx.create_shader(fragment), true)
end

-- One triangle that covers the screen.
function stage.cover(abgr, z)
	z = z or 0
	return bgfx.create_vertex_buffer(bgfx.memory_buffer("fffd", { -1, -1, z, abgr, 3, -1, z, abgr, -1, 3, z, abgr }), stage.layout)
end

function stage.draw(vertices, program, state, view)
	bgfx.set_vertex_buffer(vertices)
	bgfx.set_state(state or stage.OPAQUE)
	bgfx.submit(view or 0, program or stage.program)
end

function stage.equal(got, want)
	if got ~= want then error(("got %s, want %s"):format(got, want), 2) end
end

-- Ends the frame and, on OpenGL, checks the colours of its quarters: top left, top right, bottom left, bottom right.
function stage.shows(...)
	bgfx.request_screenshot()
	bgfx.frame()
	bgfx.frame()
	local _, _, _, pitch, pixels = assert(bgfx.get_screenshot())
	if RENDERER == "NOOP" then return end
	local got, want = {}, { ... }
	for i = 0, 3 do
		local b, g, r = pixels:byte((4 + i // 2 * 8) * pitch + (4 + i % 2 * 8) * 4 + 1, -1)
		got[i + 1], want[i + 1] = ("%02x%02x%02x"):format(r, g, b), want[i + 1] or want[1]
	end
	return stage.equal(table.concat(got, " "), table.concat(want, " "))
end

-- Runs a test on a fresh renderer.
function stage.case(name, test)
	bgfx.init { renderer = RENDERER, width = 16, height = 16 }
	for view = 0, 2 do bgfx.set_view_rect(view, 0, 0, 16, 16) end
	bgfx.set_view_clear(0, "CDS", 0x303030ff, 1, 0)
	stage.program, stage.red, stage.green = stage.painting "v_color", stage.cover(stage.RED), stage.cover(stage.GREEN)
	local ok, why = xpcall(test, debug.traceback)
	if not ok then error(name .. ": " .. why, 0) end
	bgfx.shutdown()
end

return stage
