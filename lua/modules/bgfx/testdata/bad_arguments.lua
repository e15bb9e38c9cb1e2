-- luacheck: globals EFFECTS WINDOW FORMS
local bgfx, math3d, scene, sweep = require "bgfx", require "math3d", require "scene", require "sweep"
local util = require "bgfx.util"

for i = #FORMS, 1, -1 do -- no script can get at a view's metamethods to call them wrongly
	if FORMS[i].owner == "View" and FORMS[i].name:find "^__" then table.remove(FORMS, i) end
end

local function target(flags) return bgfx.create_texture2d(4, 4, false, 1, "RGBA8", flags) end
local function shader(source) return bgfx.create_shader(source) end
local function allocated(object, ...) object:alloc(...) return object end
local tangent_layout = bgfx.vertex_layout { { "POSITION", 1, "FLOAT" }, { "NORMAL", 1, "FLOAT" }, { "TEXCOORD0", 1, "FLOAT" },
	{ "TANGENT", 1, "FLOAT" } }
local function running() return bgfx.render_frame() == 1 end

-- A good argument is found by "function parameter", then by parameter, then by the first name in its type.
-- Functions make it afresh for each call.
local by_type = {
	integer = 1, number = 1, boolean = false, string = "", table = function() return {} end, any = 1, ["true"] = true,
	["function"] = function() return function() return "bytes", 5 end end,
	MathValue = math3d.vector(1, 2, 3), VertexLayout = tangent_layout, Window = WINDOW,
	MemoryBuffer = function() return bgfx.memory_buffer(64) end,
	View = function() return bgfx.memory_buffer(64):view "f" end,
	lightuserdata = function() return select(2, bgfx.alloc_transform_bulk(4)) end,
	VertexBuffer = function() return bgfx.create_dynamic_vertex_buffer(8, scene.layout) end,
	IndexBuffer = function() return bgfx.create_dynamic_index_buffer(64) end,
	IndirectBuffer = function() return bgfx.create_indirect_buffer(4) end,
	Texture = function() return target "br" end,
	FrameBuffer = function() return bgfx.create_frame_buffer(4, 4, "RGBA8") end,
	Shader = function() return shader(scene.VERTEX) end,
	Program = function() return bgfx.create_program(shader(scene.VERTEX), shader(scene.FRAGMENT), true) end,
	Uniform = function() return bgfx.create_uniform("u_vector", "v4") end,
	OcclusionQuery = bgfx.create_occlusion_query,
	TransientBuffer = function() return allocated(bgfx.transient_buffer "f", 8, 40, scene.layout) end,
	InstanceBuffer = function() return allocated(bgfx.instance_buffer "v", 2) end,
}
local function compute() return bgfx.create_program(shader(scene.COMPUTE), true) end
local function matrix_uniform() return bgfx.create_uniform("u_matrix", "m4") end
local function zeros(count) return function() return bgfx.memory_buffer(count) end end
local by_name = {
	format = "RGBA8", depth_format = "D24S8", ratio = "1/2", access = "r", side = "+X", type = "v4", name = "name", renderer = "NOOP",
	state = "010000500000001F", base = "010000500000001F", settings = {}, options = {}, views = { 1, 0 }, entries = { 4 }, list = { 1, 2 },
	mip = 0, source_mip = 0, layer = 0, z = 0, source_z = 0, attachment = 0, slot = 0, word = 0, pitch = 4, pixels = zeros(4),
	streams = function() return { scene.vertices(3) } end, attachments = function() return { { handle = target "rt" } } end,
	sampler = function() return bgfx.create_uniform("s_sampler", "s") end, counts = function() return bgfx.create_index_buffer({ 1 }, "d") end,
	fragment = function() return shader(scene.FRAGMENT) end, compute = function() return shader(scene.COMPUTE) end,
}
local by_function = {
	["dispatch program"] = compute, ["dispatch_indirect program"] = compute, ["create_shader file"] = scene.VERTEX,
	["create_texture file"] = scene.dds(), ["create_texturecube pixels"] = zeros(24), ["update_texturecube texture"] = function()
		return bgfx.create_texturecube(4, false, 1, "RGBA8")
	end,
	["set_uniform_matrix uniform"] = matrix_uniform, ["set_uniform_matrix_command uniform"] = matrix_uniform,
	["transient_buffer format"] = "fffd", ["instance_buffer format"] = "mv", ["set_platform_data data"] = {},
	["set_transform_bulk source"] = math3d.matrix(), ["calc_tangent indices"] = zeros(6), ["packI indices"] = function()
		return { ("\0"):rep(40):byte(1, -1) }
	end,
	["vertex_layout bytes"] = string.pack("<BI2 I2I2BI2BB", 1, 12, 0, 1, 3, 4, 0, 0),
}
setmetatable(by_function, { __index = function(_, key) -- memory buffers call their layout strings "layout"
	if key:find " layout$" and not key:find "vertex" and not key:find "tangent" and not key:find "^alloc" then return "b" end
end })

local function arguments(form)
	local args = {}
	local function add(value) args[#args + 1] = type(value) == "function" and value() or value end
	if form.is_method then add(by_type[form.owner]) end
	for _, param in ipairs(form.params) do
		add(by_function[form.name .. " " .. param.name] or by_name[param.name] or param.doc == "a matrix" and math3d.matrix()
			or by_type[param.type:match "%a+"])
	end
	if form.name == "__newindex" then return table.pack(args[1], 1, 1) end
	return table.pack(table.unpack(args))
end

-- Before any init. Arguments that need a renderer cannot exist yet.
for _, form in ipairs(FORMS) do
	if form.owner == "bgfx" and form.name ~= "init" and form.name ~= "encoder_init" then
		local ok, why = pcall(bgfx[form.name], 1, 1, 1, 1)
		assert(ok or why:find "not running" or why:find "bad argument #%d" or why:find "encoder_init", why)
	end
end

local function start() bgfx.init { width = 8, height = 8 } end
start()

-- Objects of every class, and the same from an earlier renderer: destroyed, or with expired storage.
local classes, objects = {}, {}
for _, form in ipairs(FORMS) do
	if form.is_method and not classes[form.owner] then
		local make = by_type[form.owner]
		classes[form.owner] = type(make) == "function" and make or function() return make end
	end
end
local stale = { by_type.lightuserdata(), math3d.array_matrix_ref(by_type.lightuserdata(), 1) }
for name, make in pairs(classes) do
	objects[name] = make()
	stale[#stale + 1] = objects[name]
end
do local _ <close> = objects.MemoryBuffer end
bgfx.shutdown()

local function find(form)
	if not form.is_method then return (form.owner == "bgfx" and bgfx or util)[form.name] end
	local object = objects[form.owner]
	return (getmetatable(object) or {})[form.name] or object[form.name]
end

-- These change what the others need, so they are swept by themselves.
local SWITCHES = { init = true, shutdown = true, encoder_init = true, encoder_begin = true, encoder_end = true, encoder_get = true }
local WITHOUT_RENDERER = [[ make_state make_stencil parse_state instance_buffer_metatable instance_buffer transient_buffer set_platform_data
	render_frame memory_buffer memory_texture buffer_stats vertex_layout vertex_layout_stride export_vertex_layout
	vertex_convert calc_tangent ]]
local all_forms, ordinary, switches = FORMS, {}, {}
for _, form in ipairs(all_forms) do table.insert(SWITCHES[form.name] and switches or ordinary, form) end

-- Without a renderer, and with arguments from one that has gone.
for _, form in ipairs(ordinary) do
	start()
	local args = arguments(form)
	bgfx.shutdown()
	local ok, why = pcall(find(form), table.unpack(args, 1, args.n))
	assert(ok or not why:find "Go panic", why)
	if form.owner == "bgfx" and not WITHOUT_RENDERER:find("%s" .. form.name .. "%s") then
		assert(not ok and why:find "not running", form.name .. " without a renderer: " .. tostring(why))
	end
end

local options = {
	find = find, arguments = arguments, refuses = { apply = true }, effects = EFFECTS,
	objects = function()
		local list = { math3d.matrix(), math3d.ref(), bgfx.memory_buffer "constant", WINDOW, table.unpack(stale) }
		for _, make in pairs(classes) do list[#list + 1] = make() end
		for _, name in ipairs { "MemoryBuffer", "VertexBuffer", "Texture", "Program" } do
			local object = classes[name]()
			getmetatable(object).__gc(object)
			list[#list + 1] = object
		end
		return table.pack(table.unpack(list))
	end,
	rest = function() bgfx.frame() bgfx.shutdown() bgfx.set_platform_data {} start() end,
	-- Indexing and metamethods have operands, not numbered arguments.
	unnamed = { "^cannot s.* a memory buffer", "^cannot store", "^buffer ", "^write of", "^not enough memory$" },
	words = {
		file = "text source", pixels = "data", cells = "data", data = "bytes", size = "width", first = "command", start = "command",
		count = "number instances matrices", limit = "number", fragment = "shader", x = "groups", stencil = "stencil", front = "stencil",
		vertices = "count data", indices = "count data index", bytes = "count", ["..."] = "elements",
	},
}
start()
FORMS = ordinary
local calls = sweep.run(options)
assert(calls > 30000, calls)
for _, make in pairs(classes) do
	if make ~= classes.View then sweep.metamethods(make) end
	options.rest()
end

FORMS, options.rest, options.objects = switches, nil, function() return table.pack(table.unpack(stale)) end
function options.arguments(form)
	if running() then bgfx.shutdown() end
	bgfx.encoder_init()
	if form.name ~= "init" then start() end
	if form.name == "encoder_end" then bgfx.encoder_begin() end
	return arguments(form)
end
sweep.run(options)

return "ok"
