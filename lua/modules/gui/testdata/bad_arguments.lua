local bgfx, check, gui, sweep = require "bgfx", require "check", require "gui", require "sweep"

check.is({ gui.wants_mouse(), gui.wants_keyboard(), gui.find "a" }, { false, false })
check.refused("call gui.panel first", gui.button, "a")
bgfx.init()
bgfx.set_view_rect(0, 0, 0, 320, 200)
check.refused('did you mean "width"?', gui.panel, 0, nil, { widht = 1 })
check.refused([[field 'x': finite number or "center" expected]], gui.panel, 0, nil, { x = "left" })

local by_name = { view = 0, label = "a", text = "a", title = "a", items = { "a" }, values = { 1, 2 }, max = 2 }
sweep.run {
	find = function(form) return gui[form.name] end,
	arguments = function(form)
		local args = { n = #form.params }
		for i, param in ipairs(form.params) do
			args[i] = by_name[param.name] or (param.type:find "^number" or param.type:find "^integer") and 1 or nil
		end
		gui.panel(0)
		return args
	end,
	objects = table.pack, rest = bgfx.frame, refuses = {}, unnamed = {},
}

for _, size in ipairs { 0, 0.01, 3e38 } do
	gui.style { size = size }
	gui.panel(0, "a", { width = size, height = size })
	gui.focus()
	gui.text_field("a", "b")
	gui.plot("a", { -3e38, 3e38 })
	gui.slider("a", 1, 1, 1)
	bgfx.frame()
end
check.refused("at most about 65536", function() while true do gui.panel(0) end end)
return "ok"
