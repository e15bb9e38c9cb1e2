local bgfx = require "bgfx"
local files = require "files"
local math3d = require "math3d"
local mesh = require "mesh"
local folder, png = ...

local SIZE, EYE = 32, { 0, 0, -5 }
bgfx.init { width = SIZE, height = SIZE }
math3d.set_homogeneous_depth(true)
bgfx.set_view_rect(0, 0, 0, SIZE, SIZE)
bgfx.set_view_clear(0, "CD", 0x000000ff)
bgfx.set_view_transform(0, math3d.lookat(EYE, { 0, 0, 0 }), math3d.projmat { ortho = true })

-- Returns the colours at the middle of each quarter of the picture, in reading order.
local function quarters(model, transform, eye)
	model:draw(0, transform, eye)
	bgfx.request_screenshot()
	bgfx.frame()
	bgfx.frame()
	local _, _, _, pitch, pixels = bgfx.get_screenshot()
	local colors = {}
	for i = 0, 3 do
		local b, g, r = string.unpack("BBB", pixels, 1 + (8 + i // 2 * 16) * pitch + (8 + i % 2 * 16) * 4)
		colors[i + 1] = { r, g, b }
	end
	return colors
end

-- Names colours roughly: a capital for a strong component and a small letter for a half one.
local function expect(want, ...)
	local names = {}
	for i, color in ipairs(quarters(...)) do
		names[i] = ""
		for k, letter in ipairs { "r", "g", "b" } do
			names[i] = names[i] .. (color[k] > 170 and letter:upper() or color[k] > 90 and letter or "")
		end
		if names[i] == "" then names[i] = "-" end
	end
	local got = table.concat(names, " ")
	if got ~= want then error(("expected %s, got %s"):format(want, got), 2) end
end

local UNLIT = ',"extensions":{"KHR_materials_unlit":{}}'
local function square(material, nodes) return mesh.load(files.square(files.textured .. UNLIT .. material, nodes, png)) end
local HALF_TURN, MIRROR = '{"mesh":0,"rotation":[0,1,0,0]}', '{"mesh":0,"scale":[-1,1,1]}'

expect("R G B RGB", square "") -- upright and unmirrored
expect("R G B -", square ',"alphaMode":"MASK"')
expect("R G B -", square ',"alphaMode":"BLEND"')
expect("- - - -", square("", HALF_TURN))
expect("G R RGB B", square(',"doubleSided":true', HALF_TURN))
expect("G R RGB B", square("", MIRROR))
expect("G R RGB B", square "", { s = { -1, 1, 1 } })
expect("R G B RGB", square("", MIRROR), { s = { -1, 1, 1 } })
expect("G R RGB B", square("", '{"mesh":0,"scale":[-1,1,1],"translation":[0,0,1]},{"mesh":0}')) -- +z is nearer

do -- blended parts are drawn from far to near, whatever their order in the file
	local model = square(',"alphaMode":"BLEND"', '{"mesh":0,"scale":[-1,1,1],"translation":[0,0,1]},{"mesh":0}')
	model.parts[1].material.color[4] = 0.8
	assert(quarters(model)[1][1] > 170)
	local color = quarters(model, nil, EYE)[1]
	assert(math.abs(color[1] - 41) < 3 and math.abs(color[2] - 204) < 3, table.concat(color, " "))
end

local CORNERS = "v -1 -1 0 %s\nv 1 -1 0 %s\nv 1 1 0 %s\nv -1 1 0 %s\n"
do -- OBJ textures are upright too
	files.write(folder .. "/a.png", png)
	files.write(folder .. "/a.mtl", "newmtl a\nmap_Kd -clamp on a.png\n")
	local text = "mtllib a.mtl\nusemtl a\n" .. CORNERS:format("", "", "", "") .. "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4"
	expect("R G B RGB", mesh.load(text, { root = folder }))

	-- one red BC1 block, without mips
	files.write(folder .. "/a.dds", string.pack("<c4 I4I4I4I4 c60 I4c4 c40 I2I2I4", "DDS ", 124, 0, 4, 4, "", 4, "DXT1", "", 0xf800, 0, 0))
	files.write(folder .. "/a.mtl", "newmtl a\nmap_Kd a.dds\n")
	expect("R R R R", mesh.load(text, { root = folder }))
end

do -- vertex colours are lit, on either side
	local painted = CORNERS:format("1 0 0", "1 0 0", "1 0 0", "1 0 0")
	expect("R R R R", mesh.load(painted .. "f 1 2 3 4"))
	expect("R R R R", mesh.load(painted .. "f 4 3 2 1"))
	local model = mesh.load(painted .. "f 1 2 3 4")
	local up, down = quarters(model, { r = { 0.7, 0, 0 } })[1], quarters(model, { r = { -0.7, 0, 0 } })[1]
	assert(up[1] > down[1] + 60, "light comes from above")
end

do -- normals packed into bytes shade as floats do
	local model = mesh.load(CORNERS:format("", "", "", "") .. "vn 0 -0.6 0.8\nf 1//1 2//1 3//1 4//1")
	local plain, part = quarters(model)[1], model.parts[1]
	local packed = bgfx.vertex_layout { { "POSITION", 3, "FLOAT" }, { "NORMAL", 4, "UINT8", true, true } }
	part.vertices, part.layout, part.packed_normals = bgfx.vertex_convert(part.vertices, part.layout, packed), packed, true
	assert(math.abs(quarters(model:upload())[1][1] - plain[1]) < 4)
end

do -- points without normals keep their colour exactly
	local colors = quarters(mesh.load "v -0.47 0.47 0 1 0.2 0\nv 0.53 -0.53 0 0 0 1\n")
	assert(table.concat(colors[1], " ") == "255 51 0" and table.concat(colors[4], " ") == "0 0 255" and colors[2][1] == 0)
end

return "done"
