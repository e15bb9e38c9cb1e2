-- Four shapes, each in a memory buffer made in a different way.
local app = require "app"
local bgfx = require "bgfx"
local shapes = require "lib.shapes"
local stage = require "lib.stage"

--- From a layout string and a table: the numbers are packed into new storage.
---@param numbers number[]
local function from_table(numbers)
	return bgfx.memory_buffer(shapes.FORMAT, numbers)
end

--- From part of a string, such as a file's contents: read-only, and nothing is copied.
---@param numbers number[]
local function from_string(numbers)
	local header = "A HEADER"
	local file = header .. tostring(from_table(numbers)) .. "A TRAILER"
	return bgfx.memory_buffer(file, #header + 1, 4 * #numbers)
end

--- From a pointer: the bytes are shared, and the anchor lives until the renderer lets go of them.
---@param numbers number[]
local function from_pointer(numbers)
	local anchor = from_table(numbers)
	return bgfx.memory_buffer(anchor:pointer(), #anchor, anchor)
end

--- From a size: zeros, to be written in place through a view.
---@param numbers number[]
local function from_size(numbers)
	local buffer = bgfx.memory_buffer(4 * #numbers)
	local floats = buffer:view "f"
	for i, number in ipairs(numbers) do
		floats[i] = number
	end
	return buffer
end

local exhibits = {
	{ label = "table", make = from_table, shape = shapes.ring(0.42), size = 0.95, hue = 0.25 },
	{ label = "string", make = from_string, shape = shapes.ball(6), size = 0.95, hue = 0.5 },
	{ label = "pointer", make = from_pointer, shape = shapes.knot(), size = 1.1, hue = 0.75 },
	{ label = "size", make = from_size, shape = shapes.ball(1.3), size = 1.4, hue = 0.06 },
}
local program, u_color, backdrop

app.run {
	title = "buffers",

	init = function()
		for _, exhibit in ipairs(exhibits) do
			-- Nothing here keeps the memory buffer: the handoff does, for as long as it is needed.
			exhibit.vertices = bgfx.create_vertex_buffer(exhibit.make(exhibit.shape.vertices), shapes.LAYOUT)
			exhibit.indices = bgfx.create_index_buffer(exhibit.shape.indices)
		end
		program = app.program("../shaders/lit.vert", "../shaders/lit.frag")
		u_color = bgfx.create_uniform("u_color", "v4")
		backdrop = stage.screen_pass "../shaders/backdrop.frag"
		bgfx.set_debug "T"
	end,

	---@param time number
	frame = function(time)
		local width, height = app.size()
		stage.camera(0, { 0, 0, -19 * height / width }, { 0, 0, 0 }) -- the four always span the window
		backdrop(0)
		bgfx.dbg_text_clear()
		for i, exhibit in ipairs(exhibits) do
			bgfx.set_transform { s = exhibit.size, r = { -0.9, 0.5 * time - 0.3 * i + 0.6, 0.4 }, t = { 2.9 * (i - 2.5), 0.2, 0 } }
			bgfx.set_uniform(u_color, { stage.color(exhibit.hue) })
			bgfx.set_vertex_buffer(exhibit.vertices)
			bgfx.set_index_buffer(exhibit.indices)
			bgfx.submit(0, program)

			local column = width * (0.5 + 0.242 * (i - 2.5)) / 8 - #exhibit.label / 2
			bgfx.dbg_text_print(math.floor(column + 0.5), (height // 2 + width // 7) // 16, 0x0f, exhibit.label)
		end
	end,
}
