-- luacheck: globals FORMS
local app, bgfx, math3d = require "app", require "bgfx", require "math3d"
local sweep, window = require "sweep", require "window"

local modules, latest = { app = app, window = window }, {}

-- Few windows may be open, so a new one replaces an older.
local open = window.open
function window.open(...)
	if #latest == 8 then table.remove(latest, 1):close() end
	latest[#latest + 1] = open(...)
	return latest[#latest]
end
local makers = { Window = function() return window.open() end }

local good = {
	["key name"] = "w", ["button name"] = "left", index = 1, capture = true, title = "title", options = {},
	fullscreen = true, shape = "hand", text = "text", mappings = "", file = "\0\0\2" .. string.pack("<xxxxxxxxxI2I2BB", 1, 1, 24, 0) .. "bgr",
	scene = {}, path = "a.vert", first = "a.vert", second = "a.frag",
}

-- app is written in Lua, and has no table of bindings.
local app_params, run_forms = { run = { "scene" }, read = { "path" }, program = { "first", "second" } }, {}
for name in pairs(app) do
	local form = { owner = "app", name = name, params = {} }
	for i, param in ipairs(app_params[name] or {}) do form.params[i] = { name = param } end
	table.insert(name == "run" and run_forms or FORMS, form)
end

local closed, freed = window.open(), bgfx.memory_buffer(8)
local dangling = freed:pointer()
closed:close()
freed:close()
bgfx.init()
local old_texture = bgfx.create_texture2d(1, 1, false, 1, "R8")
bgfx.shutdown()

local options = {
	find = function(form) return (form.is_method and makers[form.owner]() or modules[form.owner])[form.name]
		or getmetatable(makers[form.owner]())[form.name] end,
	arguments = function(form)
		local args = form.is_method and { makers[form.owner]() } or {}
		for _, param in ipairs(form.params) do args[#args + 1] = assert(good[form.name .. " " .. param.name] or good[param.name], param.name) end
		return table.pack(table.unpack(args))
	end,
	objects = function() return table.pack(closed, freed, dangling, old_texture, math3d.matrix(), bgfx.memory_buffer "text") end,
	refuses = {},
	-- A file is named by its path.
	unnamed = { "no such file", "file name too long" },
}

-- With no renderer and no loop, what needs one says so.
for _, form in ipairs(FORMS) do
	local args = options.arguments(form)
	local ok, why = pcall(options.find(form), table.unpack(args, 1, args.n))
	assert(ok or why:find "not running" or why:find "needs a running app", why)
end

local calls
app.run { init = function()
	calls = sweep.run(options)
	for _, make in pairs(makers) do sweep.metamethods(make) end
end }
assert(calls > 1500, calls)

FORMS = run_forms
sweep.run(options)

return "ok"
