-- renderer: gl
-- What the calls do to pixels.
local bgfx, math3d, stage = require "bgfx", require "math3d", require "stage"
local case, draw, shows, NONE = stage.case, stage.draw, stage.shows, stage.BACKGROUND
local RED, GREEN, BLUE, WHITE = "ff0000", "00ff00", "0000ff", "ffffff"
local SAMPLING = { "texture(s_color, v_uv)", "uniform sampler2D s_color;" }

local function show_texture(texture, expression, declarations, view)
	bgfx.set_texture(0, bgfx.create_uniform("s_color", "s"), texture, "apac")
	draw(stage.red, stage.painting(expression or SAMPLING[1], declarations or SAMPLING[2]), nil, view)
end

-- A transient square of two triangles, from -1 to 1.
local function bind_square(abgr)
	local square = bgfx.transient_buffer "fffd"
	square:alloc(4, 6, stage.layout)
	for i = 0, 3 do square(i, i % 2 * 2 - 1, i // 2 * 2 - 1, 0, abgr) end
	square:packI { 0, 1, 2, 2, 1, 3 }
	square:set()
	bgfx.set_state(stage.OPAQUE)
end

case("views and scissors count from the top left", function()
	bgfx.touch(0)
	bgfx.set_view_rect(1, 8, 0, "1/2")
	bgfx.set_view_clear(1, "C", 0x0000ffff)
	bgfx.touch(1)
	bgfx.set_scissor(0, 8, 8, 8)
	draw(stage.red)
	shows(NONE, BLUE, RED, NONE)
end)

case("a camera sees x to the right and y up", function()
	math3d.set_homogeneous_depth(bgfx.get_caps().homogeneousDepth)
	bgfx.set_view_transform(0, math3d.lookat({ 0, 0, -2 }, { 0, 0, 0 }), math3d.projmat { fov = 90 })
	bgfx.set_transform { s = 0.5, t = { 1, 1, 0 } }
	bind_square(stage.GREEN)
	bgfx.submit(0, stage.program)
	shows(NONE, GREEN, NONE, NONE)
end)

case("depth, culling, blending and stencil", function()
	local tested = bgfx.make_state({ CULL = "NONE" }, nil)
	draw(stage.cover(stage.BLUE, -0.5), nil, tested)
	draw(stage.red, nil, tested)
	draw(stage.red, nil, bgfx.make_state({ CULL = "CCW" }, stage.OPAQUE))
	bgfx.set_scissor(0, 0, 8, 16)
	bgfx.set_stencil(bgfx.make_stencil { TEST = "ALWAYS", FUNC_REF = 1, OP_PASS_Z = "REPLACE" })
	draw(stage.red, nil, bgfx.make_state {})
	bgfx.set_stencil(bgfx.make_stencil { TEST = "EQUAL", FUNC_REF = 1, FUNC_RMASK = 255 })
	draw(stage.green, nil, bgfx.make_state({ BLEND = "ADD" }, stage.OPAQUE), 1)
	shows("00ffff", BLUE, "00ffff", BLUE)
end)

case("uniforms, by call and by command", function()
	local colors, turn = bgfx.create_uniform("u_colors", "v4", 2), bgfx.create_uniform("u_turn", "m3")
	local program = stage.painting("vec4(u_turn * u_colors[int(v_uv.x * 2.0)].rgb, 1.0)", "uniform vec4 u_colors[2]; uniform mat3 u_turn;")
	colors:set({ 1, 0, 0 }, { 0, 1, 0 })
	bgfx.execute_setter(bgfx.set_uniform_command(turn, { 0, 1, 0, 0, 0, 1, 1, 0, 0 }))
	draw(stage.red, program)
	shows(GREEN, BLUE, GREEN, BLUE)
end)

case("instances", function()
	local program = stage.painting("v_color", "", [[
		in vec3 a_position; in vec4 i_data0, i_data1, i_data2, i_data3, i_data4; out vec4 v_color; out vec2 v_uv;
		void main() { gl_Position = mat4(i_data0, i_data1, i_data2, i_data3) * vec4(a_position, 1.0); v_color = i_data4; v_uv = vec2(0); }]])
	local instances = bgfx.instance_buffer "mv"
	instances:alloc(2)
	instances(0, { s = 0.5, t = { -0.5, 0.5, 0 } }, 1, 0, 0, 1)
	instances(1, math3d.matrix { s = 0.5, t = { 0.5, -0.5, 0 } }, math3d.vector(0, 0, 1, 1))
	instances:set()
	bind_square(0)
	bgfx.submit(0, program)
	shows(RED, NONE, NONE, BLUE)
end)

case("the first row of a texture is at the bottom", function()
	local texture = bgfx.create_texture2d(2, 2, false, 1, "RGBA8")
	bgfx.update_texture2d(texture, 0, 0, 0, 0, 2, 2, bgfx.memory_texture { stage.RED, stage.GREEN, stage.BLUE, 0 })
	bgfx.update_texture2d(texture, 0, 0, 1, 1, 1, 1, "\255\255\255\255")
	show_texture(texture)
	shows(BLUE, WHITE, RED, GREEN)
end)

case("cube maps and 3D textures", function()
	local cube = bgfx.create_texturecube(1, false, 1, "RGBA8")
	bgfx.update_texturecube(cube, "-X", 0, 0, 0, 0, 1, 1, bgfx.memory_texture { stage.RED })
	bgfx.update_texturecube(cube, "+X", 0, 0, 0, 0, 1, 1, bgfx.memory_texture { stage.BLUE })
	show_texture(cube, "texture(s_color, vec3(v_uv.x - 0.5, 0.0, 0.0))", "uniform samplerCube s_color;")
	shows(RED, BLUE, RED, BLUE)
	local volume = bgfx.create_texture3d(1, 1, 2, false, "RGBA8", "", bgfx.memory_texture { stage.GREEN, stage.RED })
	show_texture(volume, "texture(s_color, vec3(0.5, 0.5, v_uv.y))", "uniform sampler3D s_color;")
	shows(RED, RED, GREEN, GREEN)
end)

case("a frame buffer is drawn into, copied and read back", function()
	local frame_buffer, copy = bgfx.create_frame_buffer(2, 2, "RGBA8"), bgfx.create_texture2d(2, 1, false, 1, "RGBA8", "bwbr")
	bgfx.set_view_frame_buffer(0, frame_buffer)
	bgfx.set_palette_color(1, 0, 0, 1, 1)
	bgfx.set_view_clear_mrt(0, "", 1, 0, 1)
	bgfx.set_scissor(1, 0, 1, 1)
	draw(stage.green)
	show_texture(frame_buffer:texture(), nil, nil, 1)
	bgfx.blit(2, copy, 0, 0, frame_buffer:texture(), 0, 1, 2, 1)
	local pixels = bgfx.memory_buffer(8)
	copy:read(pixels)
	frame_buffer:destroy()
	collectgarbage()
	shows(BLUE, GREEN, BLUE, BLUE)
	stage.equal(tostring(pixels), string.pack("<I4I4", stage.BLUE, stage.GREEN))
end)

case("an occlusion query counts samples", function()
	local query = bgfx.create_occlusion_query()
	bgfx.set_scissor(0, 0, 3, 5)
	bgfx.set_vertex_buffer(stage.red)
	bgfx.set_state(stage.OPAQUE)
	bgfx.submit_occlusion_query(0, stage.program, query)
	shows(NONE)
	stage.equal(select(2, query:result()), 15)
	bgfx.set_condition(query, true)
	draw(stage.green)
	bgfx.set_condition(query, false)
	draw(stage.red)
	shows(GREEN)
end)

case("a compute shader fills an image and a draw command", function()
	if not bgfx.get_caps().supported.COMPUTE then return end
	local image, commands = bgfx.create_texture2d(2, 1, false, 1, "RGBA8", "bc"), bgfx.create_indirect_buffer(1)
	local fill = bgfx.create_program(bgfx.create_shader [[
		layout(local_size_x = 1) in;
		layout(rgba8, binding = 0) writeonly uniform image2D image;
		layout(std430, binding = 1) buffer Commands { uvec4 command; };
		void main() {
			uint x = gl_GlobalInvocationID.x;
			imageStore(image, ivec2(x, 0), vec4(x, 1, 0, 1));
			command = uvec4(3, 1, 0, 0);
		}]], true)
	bgfx.set_image(0, image, 0, "w")
	bgfx.set_buffer(1, commands, "w")
	bgfx.dispatch(0, fill, 2)
	bgfx.set_texture(0, bgfx.create_uniform("s_color", "s"), image, "ap")
	bgfx.set_vertex_buffer(stage.red)
	bgfx.set_state(stage.OPAQUE)
	bgfx.submit_indirect(0, stage.painting(table.unpack(SAMPLING)), commands)
	shows(GREEN, "ffff00", GREEN, "ffff00")
end)

case("debug text covers the picture", function()
	bgfx.set_debug "T"
	bgfx.dbg_text_clear(0, true)
	bgfx.dbg_text_print(1, 0, 0x04, "\219") -- the full block
	bgfx.dbg_text_image(0, 1, 1, 1, " \x20")
	bgfx.touch(0)
	shows(NONE, "cc0000", "4e9a06", NONE)
end)

return "ok"
