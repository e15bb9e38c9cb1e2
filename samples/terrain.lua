-- An endless world of blocks, whose chunks are meshed in the background by jobs.
local app = require "app"
local bgfx = require "bgfx"
local jobs = require "jobs"
local math3d = require "math3d"
local stage = require "lib.stage"

local SIZE, SEA, SPEED = 16, -3, 9 -- blocks along a chunk's side, the water's height, and blocks a second
local ROWS_SHOWN, ROWS_AHEAD, COLUMNS = 7, 2, 8

local layout = bgfx.vertex_layout { { "POSITION", 3, "FLOAT" }, { "NORMAL", 3, "FLOAT" }, { "COLOR0", 3, "FLOAT" } }

---@param x integer
---@param z integer
---@return integer
local function height_at(x, z)
	local height, size, angle = 0, 4.5, 0.6
	for octave = 0, 4 do
		local along, across = x * math.cos(angle) + z * math.sin(angle), z * math.cos(angle) - x * math.sin(angle)
		local frequency = 0.075 * 1.8 ^ octave
		height = height + size * math.sin(along * frequency + octave) * math.cos(across * frequency * 0.8 + 2 * octave)
		size, angle = size * 0.6, angle + 1.1
	end
	return math.max(SEA, math.floor(height))
end

local GROUND = {
	{ below = SEA + 1, 0.01, 0.12, 0.45 }, { below = SEA + 2, 0.7, 0.55, 0.25 }, { below = 3, 0.08, 0.36, 0.05 },
	{ below = 5, 0.26, 0.2, 0.16 }, { below = math.huge, 1.2, 1.2, 1.3 },
}
local CORNERS = { { 0, 0 }, { 0, 1 }, { 1, 0 }, { 1, 1 }, { 0, 1 }, { 1, 0 } }
local SIDES = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }

--- Runs in a job. It takes along all that it names, and its buffer comes back uncopied.
---@param left integer
---@param near integer
---@return MemoryBuffer vertices
local function mesh_chunk(left, near)
	local vertices, position = bgfx.memory_buffer(SIZE * SIZE * 5 * 6 * 36), 1
	local color

	--- Two triangles, from a corner and two edges.
	---@param x number
	---@param y number
	---@param z number
	---@param u number[]
	---@param v number[]
	---@param normal number[]
	local function face(x, y, z, u, v, normal)
		for _, corner in ipairs(CORNERS) do
			local a, b = corner[1], corner[2]
			position = vertices:write("9f", position, x + a * u[1] + b * v[1], y + a * u[2] + b * v[2], z + a * u[3] + b * v[3],
				normal[1], normal[2], normal[3], color[1], color[2], color[3])
		end
	end

	for z = 0, SIZE - 1 do
		for x = 0, SIZE - 1 do
			local top, kind = height_at(left + x, near + z), 1
			while top >= GROUND[kind].below do kind = kind + 1 end
			color = GROUND[kind]
			face(x, top, z, { 1, 0, 0 }, { 0, 0, 1 }, { 0, 1, 0 })
			for _, side in ipairs(SIDES) do
				local dx, dz = side[1], side[2]
				local drop = top - height_at(left + x + dx, near + z + dz)
				if drop > 0 then face(x + (1 + dx + dz) / 2, top, z + (1 + dz - dx) / 2, { -dz, 0, dx }, { 0, -drop, 0 }, { dx, 0, dz }) end
			end
		end
	end
	return vertices:slice(1, position - 1)
end

---@type table<integer, { job: Job?, vertices: VertexBuffer?, left: integer }[]>
local rows = {}
local program, state

---@param row integer
local function start_row(row)
	rows[row] = {}
	for column = 1, COLUMNS do
		local left = (column - 1 - COLUMNS // 2) * SIZE
		rows[row][column] = { left = left, job = jobs.start(mesh_chunk, left, row * SIZE) }
	end
end

app.run {
	title = "terrain",
	clear = 0x121421ff,

	init = function()
		program = app.program("../shaders/terrain.vert", "../shaders/lit.frag")
		state = bgfx.make_state { WRITE_MASK = "RGBAZ", DEPTH_TEST = "LESS", MSAA = true }
	end,

	---@param time number
	frame = function(time)
		stage.camera(0, { 0, 19, -36 }, { 0, 0, 4 })
		local travelled = time * SPEED
		local first = math.floor(travelled / SIZE) - 2
		for row in pairs(rows) do
			if row < first then rows[row] = nil end
		end
		for row = first, first + ROWS_SHOWN + ROWS_AHEAD - 1 do
			if not rows[row] then start_row(row) end
		end
		for row = first, first + ROWS_SHOWN - 1 do
			for _, chunk in ipairs(rows[row]) do
				-- The job started seconds ago, so only the first frame waits. A game would ask job:done().
				if chunk.job then chunk.vertices, chunk.job = bgfx.create_vertex_buffer(chunk.job:wait(), layout), nil end
				bgfx.set_transform(math3d.matrix { t = { chunk.left, 0, row * SIZE - travelled } })
				bgfx.set_vertex_buffer(assert(chunk.vertices))
				bgfx.set_state(state)
				bgfx.submit(0, program)
			end
		end
	end,
}
