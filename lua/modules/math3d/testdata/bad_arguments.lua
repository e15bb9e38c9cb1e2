local math3d, memory_buffer = require "math3d", require("buffer").memory_buffer
local adapter = require "math3d.adapter" (math3d._COBJECT)

local v, m, q = math3d.vector(1, 2, 3), math3d.matrix { s = 2 }, math3d.quaternion { 1, 2, 3 }
local box = math3d.aabb({ 0, 0, 0 }, { 1, 1, 1 })
local memory, freed = memory_buffer(256), memory_buffer(256)
local alias, dangling, dangling_alias = math3d.array_matrix_ref(memory:pointer(), 2), freed:pointer(),
	math3d.array_matrix_ref(freed:pointer(), 2)
do local _ <close> = freed end

local by_name = {
	corners = math3d.aabb_points(box), planes = math3d.aabb_planes(box), points = box, boxes = { box }, max = { 4, 5, 6 },
	pointer = memory:pointer(), out = alias, counter = "frame", kind = "v4", frustum = { fov = 60 }, rotation = q,
	projection = math3d.projmat { fov = 60 },
}
local by_doc = { ["a matrix"] = m, ["a quaternion"] = q, ["a box"] = box }
local by_type = { number = 1, integer = 1, boolean = true, ["function"] = print, string = "mv", any = v }
local by_function = {
	["vector bytes"] = math3d.serialize(v), ["quaternion bytes"] = math3d.serialize(q), ["matrix bytes"] = math3d.serialize(m),
	["transform m"] = m, ["array_matrix elements"] = m, ["array_quat elements"] = q, ["mul_array a"] = m, ["mul_array b"] = alias,
	["pack format"] = "fffd", ["set_index ..."] = 1, ["marked_matrix ..."] = m, ["constant value"] = { type = "v4", 1, 2, 3 },
}
local repeats = { ["math3d matrix"] = 16, ["math3d pack"] = 4 }

local function arguments(form)
	local args = form.is_method and { math3d.ref(v) } or {}
	if form.name == "__newindex" then return table.pack(args[1], "v", v) end
	for _, param in ipairs(form.params) do
		local value = by_function[form.name .. " " .. param.name] or by_name[param.name] or by_doc[param.doc]
			or by_type[param.type:match "%a+"] or v
		for _ = 1, param.name == "..." and repeats[form.owner .. " " .. form.name] or 1 do args[#args + 1] = value end
	end
	return table.pack(table.unpack(args))
end

local calls = require("sweep").run {
	find = function(form)
		if not form.is_method then return (form.owner == "math3d" and math3d or adapter)[form.name] end
		return getmetatable(math3d.ref())[form.name] or math3d.ref()[form.name]
	end,
	arguments = arguments,
	objects = function()
		return table.pack(v, m, q, box, math3d.constant "null", math3d.ref(), math3d.ref(m), math3d.ref(dangling_alias), math3d.array_vector {},
			math3d.array_matrix {}, alias, dangling, dangling_alias, memory:pointer(250), memory, freed)
	end,
	refuses = { getter = true, output_matrix = true, output_vector = true, output_quat = true },
	-- A ref's metamethods have operands, not numbered arguments.
	unnamed = { "^a ref has no ", "^bad value for '.*' of a ref", "^the ref holds nothing", "^attempt to ", "has no field",
		 "^the memory behind the pointer was freed" },
}
assert(calls > 15000, calls)
require("sweep").metamethods(function() return math3d.ref(m) end)

return "ok"
