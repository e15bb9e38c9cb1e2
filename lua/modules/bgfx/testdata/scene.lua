-- What the scripts share. A recorded frame has the field names of the Go structs in package noop.
local bgfx = require "bgfx"
local scene = {
	VERTEX = "in vec3 a_position; void main() { gl_Position = vec4(a_position, 1.0); }",
	FRAGMENT = "out vec4 color; void main() { color = vec4(1.0); }",
	COMPUTE = "layout(local_size_x = 1) in; void main() {}",
	layout = bgfx.vertex_layout { { "POSITION", 3, "FLOAT" }, { "COLOR0", 4, "UINT8", true } },
}

function scene.start()
	bgfx.init { width = 64, height = 32 }
	for view = 0, 3 do bgfx.set_view_rect(view, 0, 0, 64, 32) end
	scene.program = bgfx.create_program(bgfx.create_shader(scene.VERTEX), bgfx.create_shader(scene.FRAGMENT), true)
	scene.triangle = scene.vertices(3)
end

function scene.vertices(count) return bgfx.create_vertex_buffer(("\0"):rep(16 * count), scene.layout) end

function scene.draw(view, depth)
	bgfx.set_vertex_buffer(scene.triangle)
	bgfx.submit(view or 0, scene.program, depth)
end

-- Ends the frame, and returns what the driver was told.
function scene.frame()
	bgfx.frame()
	return require("probe").last_frame()
end

-- Submits what is pending and ends the frame, which must have that one draw.
function scene.submitted()
	bgfx.submit(0, scene.program)
	local draws = scene.frame().Draws
	assert(#draws == 1, #draws .. " draws")
	return draws[1]
end

function scene.drawn()
	bgfx.set_vertex_buffer(scene.triangle)
	return scene.submitted()
end

-- The x of each draw's translation.
function scene.places(draws)
	local places = {}
	for i, draw in ipairs(draws) do places[i] = draw.Values.u_model[13] end
	return places
end

-- A bgfx shader container. Each uniform is { name, type code, count }.
function scene.container(stage, code, ...)
	local bytes = string.pack("<c3B I4I4 I2", stage .. "SH", 11, 0, 0, select("#", ...))
	for _, uniform in ipairs { ... } do bytes = bytes .. string.pack("<s1BBI2I2xxxx", uniform[1], uniform[2], uniform[3], 0, 1) end
	return bytes .. string.pack("<s4x", code)
end

-- A DDS file of 4 by 2 RGBA8 pixels, with all its mip levels or only the first.
function scene.dds(mips)
	local header = string.pack("<c4 I4I4I4I4I4I4I4", "DDS ", 124, 0x2100f, 2, 4, 16, 0, mips and 3 or 1) .. ("\0"):rep(44)
		.. string.pack("<I4I4I4I4 I4I4I4I4 I4I4I4I4I4", 32, 0x41, 0, 32, 0xff, 0xff00, 0xff0000, 0xff000000, 0x401008, 0, 0, 0, 0)
	return header .. ("a"):rep(32) .. (mips and ("b"):rep(8) .. "cccc" or "")
end

return scene
