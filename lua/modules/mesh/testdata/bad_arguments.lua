local bgfx, files, math3d, mesh, sweep = require "bgfx", require "files", require "math3d", require "mesh", require "sweep"
local FOLDER = ...

bgfx.init { width = 8, height = 8 }
local rig, layout = mesh.load(files.rig()), bgfx.vertex_layout { { "POSITION", 3, "FLOAT" } }
local PANORAMA = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\128\0\0\129\0\128\0\129"
local paint, environment, other = mesh.material {}, mesh.environment(PANORAMA), rig:instance()
local makers = {
	Model = function() return mesh.load(files.triangle) end,
	MeshInstance = function() return rig:instance() end,
	MeshScene = function()
		local world = mesh.scene()
		world:add(other)
		return world
	end,
	MeshPaint = function() return paint end,
	MeshEnvironment = function() return environment end,
}

local by_name = {
	source = files.triangle, ["set_shader source"] = "void surface(inout Surface s) {}", options = {}, settings = {}, material = {}, pose = {},
	view = 0, transform = math3d.matrix(), eye = { 0, 0, 1 }, target = { 0, 0, 0 }, up = { 0, 1, 0 }, origin = { 0, 0, 1 },
	direction = { 0, 0, -1 }, point = { 0, 0, 0 }, segments = 4, node = "body", mask = "arm", clip = "bend", weights = { 1 }, name = "skin",
	color = 0xff00ffff, holder = other, what = other, instance = other, path = FOLDER .. "/a.glb", file = PANORAMA,
	parts = { vertices = ("\0"):rep(36), layout = layout }, ["capsule height"] = 4,
}
local by_type = { number = 1, boolean = true }

local freed = bgfx.memory_buffer(8)
freed:close()

local calls = sweep.run {
	find = function(form)
		if not form.is_method then return mesh[form.name] end
		return rawget(getmetatable(makers[form.owner]()), form.name) or makers[form.owner]()[form.name]
	end,
	arguments = function(form)
		local args = form.is_method and { makers[form.owner]() } or {}
		for _, param in ipairs(form.params) do
			args[#args + 1] = assert(by_name[form.name .. " " .. param.name] or by_name[param.name] or by_type[param.type:match "%a+"], param.name)
		end
		return table.pack(table.unpack(args))
	end,
	objects = function()
		return table.pack(freed, rig, other, paint, environment, layout, math3d.matrix(), bgfx.memory_buffer(files.triangle))
	end,
	rest = bgfx.frame,
	refuses = {},
	-- A file is named by its path, and a method's object by the colon.
	unnamed = { "no such file", "too long", "not found", "cannot find", "Invalid name", "syntax is incorrect",
		"^%(mesh data%): ", "with a colon$" },
}
assert(calls > 5000, calls)
for _, make in pairs(makers) do sweep.metamethods(make) end

-- Any value in any field of a model gives a result or an error of ours.
local ODD = { false, true, -1, 1e300, 0 / 0, "", "?", {}, { {} }, { "x" }, print, freed, layout, ("\xff"):rep(48) }
local function spoil(source, choose)
	for key in pairs(choose(mesh.load(source))) do
		for _, odd in ipairs(ODD) do
			local model = mesh.load(source, { quiet = true })
			choose(model)[key] = odd
			for _, method in ipairs { "upload", "fit", "glb", "instance" } do
				local ok, result = pcall(model[method], model)
				if ok and method == "instance" then
					local world = mesh.scene()
					world:add(result):cast({ 0, 0, 1 }, { 0, 0, -1 })
					ok, result = pcall(world.draw, world)
					bgfx.frame()
				end
				assert(ok or not result:find "Go panic", ("%s = %s: %s"):format(key, type(odd), result))
			end
		end
	end
end
for _, source in ipairs { files.triangle, files.square(files.textured) } do
	spoil(source, function(model) return model end)
	spoil(source, function(model) return model.parts[1] end)
	spoil(source, function(model) return model.materials[1] end)
end
spoil(files.square(files.textured), function(model) return model.materials[1].texture end)

return "done"
