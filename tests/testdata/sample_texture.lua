-- Saves every texel of a texture file as the device samples it: four floats each.
local app = require "app"
local bgfx = require "bgfx"

local path, result = ...
bgfx.init { width = 1, height = 1 }
local info = {}
local texture = bgfx.create_texture(app.read(path), "ap", info)
local target = bgfx.create_texture2d(info.width, info.height, false, 1, "RGBA32F", "rt")
local copy = bgfx.create_texture2d(info.width, info.height, false, 1, "RGBA32F", "brbw")
local program = bgfx.create_program(bgfx.create_shader(app.read "../../shaders/screen.vert"), bgfx.create_shader [[
	uniform sampler2D s_texture;
	out vec4 o_color;
	void main() { o_color = texelFetch(s_texture, ivec2(gl_FragCoord.xy), 0); }]], true)

bgfx.set_view_frame_buffer(0, bgfx.create_frame_buffer { target })
bgfx.set_view_rect(0, 0, 0, info.width, info.height)
local corners = bgfx.memory_buffer("ff", { -1, -1, 3, -1, -1, 3 })
bgfx.set_vertex_buffer(bgfx.create_vertex_buffer(corners, (bgfx.vertex_layout { { "POSITION", 2, "FLOAT" } })))
bgfx.set_texture(0, bgfx.create_uniform("s_texture", "s"), texture)
bgfx.set_state(bgfx.make_state { WRITE_MASK = "RGBA" })
bgfx.submit(0, program)
bgfx.blit(1, copy, 0, 0, target)
local texels = bgfx.memory_buffer(16 * info.width * info.height)
bgfx.read_texture(copy, texels)
bgfx.frame()
bgfx.frame()
assert(io.open(result, "wb")):write(tostring(texels)):close()
