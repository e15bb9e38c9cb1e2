-- Shared set-up: a renderer (NOOP unless RENDERER=OPENGL), a shader pair and a cube.
local bgfx = require "bgfx"
-- SCALE multiplies the work in each frame or round.
local M = { scale = tonumber(os.getenv "SCALE") or 1 }

-- A version 11 shader container: magic, input and output hashes, uniforms, code.
local function shader(kind, code)
	return bgfx.create_shader(string.pack("<c3B I4I4 I2 s1BBI2I2xxxx s4 x", kind .. "SH", 11, 0, 0,
		1, "u_modelViewProj", 4, 1, 0, 4, code))
end

function M.init()
	bgfx.init { renderer = os.getenv "RENDERER" or "NOOP", width = 640, height = 360 }
	bgfx.set_view_rect(0, 0, 0, 640, 360)
	bgfx.set_view_clear(0, "CD", 0x303030ff, 1, 0)
	M.layout = bgfx.vertex_layout { { "POSITION", 3, "FLOAT" }, { "COLOR0", 4, "UINT8", true } }
	M.program = bgfx.create_program(
		shader("V", [[attribute vec3 a_position; uniform mat4 u_modelViewProj;
			void main() { gl_Position = u_modelViewProj * vec4(a_position, 1.0); }]]),
		shader("F", "void main() { gl_FragColor = vec4(1.0); }\n"), true)
	local corners = {}
	for i = 0, 7 do
		table.move({ (i & 1) * 2 - 1, 1 - (i & 2), 1 - (i & 4) // 2, 0xff000000 | i * 0x202020 },
			1, 4, #corners + 1, corners)
	end
	M.vb = bgfx.create_vertex_buffer(bgfx.memory_buffer("fffd", corners), M.layout)
	M.ib = bgfx.create_index_buffer {
		0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 4, 2, 2, 4, 6,
		1, 3, 5, 3, 7, 5, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7,
	}
	return M
end

-- Lets set_transform and instance buffers take math3d values, as in the samples.
function M.adapt()
	local adapter = require "math3d.adapter" (require("math3d")._COBJECT)
	bgfx.set_transform = adapter.matrix(bgfx.set_transform, 1, 0)
	local idb = bgfx.instance_buffer_metatable()
	idb.pack = adapter.format(idb.pack, idb.format, 3)
	idb.__call = idb.pack
end

return M
