-- luacheck: read globals MONO
local bgfx, draw, sweep = require "bgfx", require "draw", require "sweep"

bgfx.init()
local texture, font = bgfx.create_texture2d(4, 4, false, 1, "RGBA8"), draw.font()
local objects = { Font = draw.font, Path = draw.path, Region = function() return draw.region(texture, 0, 0, 1, 1) end }
local by_name = {
	view = 0, text = "a", mode = "add", on_top = true, contents = MONO, image = texture, texture = texture, path = { 0, 0, 5, 5, 0, 9 },
	records = ("\0"):rep(8),
}

sweep.run {
	find = function(form)
		if not form.is_method then return draw[form.name] end
		local object = objects[form.owner]()
		return getmetatable(object)[form.name] or object[form.name]
	end,
	arguments = function(form)
		local args = { n = 0 }
		if form.is_method then args = { objects[form.owner](), n = 1 } end
		for _, param in ipairs(form.params) do
			args.n = args.n + 1
			local is_number = param.type:find "^number" or param.type:find "^integer"
			args[args.n] = by_name[param.name] or param.doc == "a vector" and { 0, 0, 0 } or is_number and 1 or nil
		end
		if form.name == "pop" then draw.push(0) end
		return args
	end,
	objects = function() return table.pack(texture, font, draw.path(), draw.region(texture, 0, 0, 1, 1)) end,
	rest = function()
		bgfx.frame()
		collectgarbage()
	end,
	refuses = {}, unnamed = { "pop without a push" },
}
sweep.metamethods(draw.path)
sweep.metamethods(draw.font)
return "ok"
