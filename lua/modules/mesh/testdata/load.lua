local bgfx = require "bgfx"
local files = require "files"
local mesh = require "mesh"
local folder, png = ...

local function joined(list) return table.concat(list, " ") end

for _, source in ipairs { files.write(folder .. "/Mon modèle.OBJ", files.triangle), files.triangle, bgfx.memory_buffer(files.triangle) } do
	local model = mesh.load(source)
	assert(model.format == "obj" and model.triangles == 1 and model.vertices == 3 and model.points == 0)
	assert(joined(model.bounds.min) == "0.0 0.0 0.0" and joined(model.bounds.max) == "2.0 1.0 3.0")
	local part = model.parts[1]
	assert(#model.parts == 1 and part.primitive == "triangles" and part.index32 == false and part.material.default)
	assert(joined { part.vertices:read("fff", 1 + 2 * bgfx.vertex_layout_stride(part.layout)) } == "0.0 1.0 3.0")
	assert(joined(part.indices:to_table "w") == "0 1 2")
	part.vertices:write("f", 1, 5) -- the bytes are the model's own
end

do -- instances share their buffers and material
	local model = mesh.load(files.square(files.textured .. ',"alphaMode":"MASK"', '{"mesh":0},{"mesh":0,"translation":[7,8,9]}', png))
	local first, second = model.parts[1], model.parts[2]
	assert(model.triangles == 4 and model.linear_colors)
	assert(first.vertices == second.vertices and first.indices == second.indices and first.material == second.material)
	assert(#second.transform == 16 and table.concat(second.transform, " ", 13) == "7.0 8.0 9.0 1.0")
	local material = first.material
	assert(material.alpha_mode == "mask" and material.alpha_cutoff == 0.5 and not material.double_sided)
	assert(tostring(material.texture.data) == png and material.texture.flags == "ucvw+p")
end

do -- a string's bytes are shared, and stay constant
	collectgarbage()
	local before = bgfx.buffer_stats().bytes
	local part = mesh.load(files.square()).parts[1]
	assert(bgfx.buffer_stats().bytes <= before)
	assert(not pcall(function() part.vertices[1] = 1 end))
end

do -- a buffer's bytes are shared, and outlive it
	local file = files.square()
	local source = bgfx.memory_buffer(#file)
	source[1] = file
	local part = mesh.load(source).parts[1]
	source:write("w", #file - 15, 3)
	assert(part.indices:read "w" == 3)
	source:close()
	collectgarbage()
	bgfx.memory_buffer(#file):fill(255)
	assert(joined(part.indices:to_table "w") == "3 1 2 0 2 3")
end

do -- references
	files.write(folder .. "/look.mtl", "newmtl red\nKd 1 0 0\n")
	local text = "mtllib look.mtl\nusemtl red\n" .. files.triangle
	assert(joined(mesh.load(text, { root = folder }).parts[1].material.color) == "1.0 0.0 0.0 1.0")
	assert(mesh.load(text, { quiet = true }).warnings[1]:find "root option")
end

local points = mesh.load("v 1 2 3\n", { format = "OBJ" })
assert(points.points == 1 and points.parts[1].primitive == "points" and points.parts[1].indices == nil)

files.fails("gone.obj: ", function() mesh.load(folder .. "/gone.obj") end)
files.fails("cut.obj:2: a number is missing", function() mesh.load("v 0 0 0\nv 1", { name = "cut.obj" }) end)
files.fails("(mesh data): the file has no triangles", function() mesh.load '{"asset":{"version":"2.0"}}' end)
files.fails("the file is empty", function() mesh.load(bgfx.memory_buffer(0)) end)
files.fails("are empty", function() mesh.load "" end)
files.fails("bad argument #1 to 'load' (path, string or memory buffer expected, got table)", function() mesh.load {} end)
files.fails("root", function() mesh.load(files.triangle, { rot = "." }) end)
files.fails("field 'root': string expected", function() mesh.load(files.triangle, { root = true }) end)
files.fails('unknown mesh format "fbx"', function() mesh.load(files.triangle, { format = "fbx" }) end)

return "done"
