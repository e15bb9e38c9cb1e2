-- Draws one mip level of a texture file, a texel to a pixel, over black. A cube's faces go side by side.
local app = require "app"
local bgfx = require "bgfx"

local path, mip = ...
mip = tonumber(mip) or 0
local file = app.read(path)

bgfx.init { width = 1, height = 1 }
local info = {}
local texture = bgfx.create_texture(file, mip > 0 and "mgap" or "ap", info)
local width, height = (info.width >> mip) * (info.cubeMap and 6 or 1), info.height >> mip

-- Sampling decodes an sRGB texture, so the shader has to encode it again. The corpus has two, both KTX.
local format = path:find "%.ktx$" and string.unpack("<I4", file, 29)
local is_srgb = format == 0x8C4D or format == 0x8C4F

local FLAT = [[
	uniform sampler2D s_texture;
	vec4 fetch(vec2 uv, float mip) { return textureLod(s_texture, uv, mip); }]]
local CUBE = [[
	uniform samplerCube s_texture;
	vec4 fetch(vec2 uv, float mip) {
		float s = 2.0 * fract(6.0 * uv.x) - 1.0, t = 2.0 * uv.y - 1.0;
		vec3 faces[6] = vec3[](vec3(1, -t, -s), vec3(-1, -t, s), vec3(s, 1, t), vec3(s, -1, -t), vec3(s, -t, 1), vec3(-s, -t, -1));
		return textureLod(s_texture, faces[int(6.0 * uv.x)], mip);
	}]]
local program = bgfx.create_program(bgfx.create_shader(app.read "../../shaders/screen.vert"), bgfx.create_shader(
	(info.cubeMap and CUBE or FLAT) .. [[
	uniform vec2 u_options;
	varying vec2 v_uv;
	void main() {
		vec4 texel = fetch(vec2(v_uv.x, 1.0 - v_uv.y), u_options.x);
		vec3 encoded = mix(12.92 * texel.rgb, 1.055 * pow(texel.rgb, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, texel.rgb));
		gl_FragColor = vec4(mix(texel.rgb, encoded, u_options.y) * texel.a, 1.0);
	}]]), true)

bgfx.reset(width, height)
bgfx.set_view_rect(0, 0, 0, width, height)
local corners = bgfx.memory_buffer("ff", { -1, -1, 3, -1, -1, 3 })
bgfx.set_vertex_buffer(bgfx.create_vertex_buffer(corners, (bgfx.vertex_layout { { "POSITION", 2, "FLOAT" } })))
bgfx.set_uniform(bgfx.create_uniform("u_options", "v4"), { mip, is_srgb and 1 or 0, 0 })
bgfx.set_texture(0, bgfx.create_uniform("s_texture", "s"), texture)
bgfx.set_state(bgfx.make_state { WRITE_MASK = "RGBA" })
bgfx.submit(0, program)
bgfx.frame()
