-- The viewer's panels. They change its state, from which it poses and lights the model.
local gui = require "gui"

local panels = {}

local HELP = "Drag orbits, right drag pans and the wheel zooms. W: wireframe, U: up axis, R: reset, H: these panels."
local CLIP_HELP = "Space plays; the arrows scrub and change the clip."
local TONE_MAPPINGS = { "neutral", "filmic", "none" }
--- More would slow every frame, and the filter finds the rest.
local MOST_NODES, MOST_TARGETS = 200, 64

---@param count integer
---@param one string
---@param many? string
local function counted(count, one, many)
	local digits = tostring(count):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", "")
	return digits .. " " .. (count == 1 and one or many or one .. "s")
end

---@param model Model
local function describe(model)
	local counts = {}
	for _, kind in ipairs { "triangle", "line", "point" } do
		if model[kind .. "s"] > 0 then counts[#counts + 1] = counted(model[kind .. "s"], kind) end
	end
	local low, high = model.bounds.min, model.bounds.max
	return ("%s\n%s, %s\n%.4g × %.4g × %.4g"):format(table.concat(counts, ", "), counted(model.vertices, "vertex", "vertices"),
		counted(#model.parts, "part"), high[1] - low[1], high[2] - low[2], high[3] - low[3])
end

---@param name string
---@param what string
---@param number integer
local function named(name, what, number) return name ~= "" and name or what .. " " .. number end

--- Returns the function that shows the panels in a frame.
---@param title string
---@param model Model
---@param instance MeshInstance
---@param player view.Player
---@param light view.Light
---@return fun()
function panels.new(title, model, instance, player, light)
	local description, clips = describe(model), { "at rest" }
	for i, clip in ipairs(model.clips) do clips[i + 1] = named(clip.name, "clip", i) end
	---@type integer[], table<integer, boolean>, table<integer, number[]>
	local depths, hidden, weights = {}, {}, {}
	for i, node in ipairs(model.nodes) do depths[i], hidden[i] = node.parent and depths[node.parent] + 1 or 0, node.hidden end
	local filter, listed = "", nil ---@type string, integer[]?

	local function show_clips()
		local choice, changed = gui.choice("Clip", player.clip + 1, clips)
		if changed then player.clip, player.time = choice - 1, 0 end
		local clip = model.clips[player.clip]
		if not clip or clip.duration <= 0 then return end
		local time, scrubbed = gui.slider("Time", player.time, 0, clip.duration)
		if scrubbed then player.time, player.playing = time, false end
		player.playing = gui.checkbox("Play", player.playing)
		player.speed = gui.slider("Speed", player.speed, 0, 2, 0.05)
	end

	local function show_light()
		light.sun = gui.slider("Sun", light.sun, 0, 6, 0.1)
		light.ambient = gui.slider("Environment", light.ambient, 0, 2, 0.05)
		light.stops = gui.slider("Exposure", light.stops, -8, 4, 0.25)
		local choice = light.tone_mapping == "neutral" and 1 or light.tone_mapping == "filmic" and 2 or 3
		light.tone_mapping = TONE_MAPPINGS[gui.choice("Tones", choice, TONE_MAPPINGS)]
		gui.row(2)
		light.shadows, light.sky = gui.checkbox("Shadows", light.shadows), gui.checkbox("Sky", light.sky)
		if light.file_has_lights then light.model_lights = gui.checkbox("The file's lights", light.model_lights) end
	end

	---@param number integer
	---@param targets string[]
	local function show_weights(number, targets)
		local posed = instance:node(number).weights
		for i = 1, math.min(#targets, MOST_TARGETS) do
			local weight, changed = gui.slider(named(targets[i], "target", i), posed[i], 0, 1)
			if changed then
				weights[number] = weights[number] or {}
				weights[number][i] = weight
				instance:set_weights(number, weights[number])
			end
		end
	end

	---@return integer[]
	local function find_nodes()
		local found = {}
		for i, node in ipairs(model.nodes) do
			if named(node.name, "node", i):lower():find(filter:lower(), 1, true) then found[#found + 1] = i end
		end
		return found
	end

	local function show_nodes()
		local changed
		filter, changed = gui.text_field("Find", filter)
		listed = not changed and listed or find_nodes()
		for i = 1, math.min(#listed, MOST_NODES) do
			local number = listed[i]
			local node = model.nodes[number]
			local kind = node.light and " (light)" or node.camera and " (camera)" or ""
			local indent = ("  "):rep(math.min(depths[number], 8))
			local shown, toggled = gui.checkbox(indent .. named(node.name, "node", number) .. kind, not hidden[number])
			if toggled then
				hidden[number] = not shown
				instance:hide(number, not shown)
			end
			if node.mesh and node.mesh.targets then show_weights(number, node.mesh.targets) end
		end
		if #listed > MOST_NODES then gui.label(("and %s more"):format(counted(#listed - MOST_NODES, "node"))) end
	end

	local has_nodes = #model.nodes > 1 or model.nodes[1].mesh and model.nodes[1].mesh.targets
	return function()
		gui.panel(0, title, { width = 240 })
		gui.label(description)
		if #model.clips > 0 then show_clips() end
		show_light()
		gui.label(#model.clips > 0 and HELP .. " " .. CLIP_HELP or HELP)
		if has_nodes then
			gui.panel(0, "Nodes", { x = -8, width = 220 })
			show_nodes()
		end
	end
end

return panels
