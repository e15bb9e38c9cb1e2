-- Returns a function that draws frames from resources which it makes and drops, and one that lets all of them go.
local bgfx, math3d = require "bgfx", require "math3d"

local VERTEX = "in vec3 a_position; uniform mat4 u_modelViewProj; void main() { gl_Position = u_modelViewProj * vec4(a_position, 1); }"
local FRAGMENT = [[uniform sampler2D s_image; uniform vec4 u_tint; out vec4 color;
	void main() { color = texture(s_image, u_tint.xy) * %d.0; }]]

bgfx.init { width = 16, height = 16 }
bgfx.set_view_rect(0, 0, 0, 16, 16)
bgfx.set_view_rect(1, 0, 0, 16, 16)
local layout, state = bgfx.vertex_layout { { "POSITION", 3, "FLOAT" } }, bgfx.make_state { CULL = "NONE", DEPTH_TEST = "ALWAYS" }
local frame, program = 0, nil

local function draw_frame()
	if frame % 10 == 0 then
		program = bgfx.create_program(bgfx.create_shader(VERTEX), bgfx.create_shader(FRAGMENT:format(frame)), true)
		bgfx.set_view_frame_buffer(1, bgfx.create_frame_buffer(16, 16, "RGBA8", frame % 20 == 0 and "r4" or "rt"))
		bgfx.read_texture(bgfx.create_texture2d(4, 4, false, 1, "RGBA8", "br"), bgfx.memory_buffer(64))
	end
	frame = frame + 1
	local side, corners = 1 + frame % 61, bgfx.memory_buffer("fff", { -1, -1, 0, 3, -1, 0, -1, 3, 0 })
	local pixels = bgfx.memory_buffer(4 * side * side)
	local texture = bgfx.create_texture2d(side, side, false, 1, "RGBA8", "", bgfx.memory_buffer(pixels:pointer(), #pixels, { pixels }))
	local vertices, indices = bgfx.create_vertex_buffer(corners, layout), bgfx.create_dynamic_index_buffer(3)
	corners[1] = 1 -- in flight, so its storage moves
	indices:update(0, { 0, 1, 2 })
	bgfx.set_transform(math3d.matrix { s = 1 + frame % 3 })
	bgfx.set_vertex_buffer(vertices)
	bgfx.set_index_buffer(indices)
	bgfx.set_texture(0, bgfx.create_uniform("s_image", "s"), texture)
	bgfx.set_uniform(bgfx.create_uniform("u_tint", "v4"), math3d.vector(0.5, 0.5, frame, 1))
	bgfx.set_state(state)
	bgfx.submit_occlusion_query(frame % 2, program, bgfx.create_occlusion_query())
	if frame % 3 == 0 then
		vertices:destroy()
		corners:close()
	end
	bgfx.frame()
end

return function(count)
	for _ = 1, count do draw_frame() end
end, function()
	for _ = 1, 4 do
		collectgarbage()
		bgfx.frame()
	end
	return math.floor(collectgarbage "count" * 1024), bgfx.buffer_stats().live
end
