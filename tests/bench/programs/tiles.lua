-- A tile map: cellular automata, flood fills and light, in nested tables, with a spatial hash of actors.
local seed = 3
local function random() seed = seed * 16807 % 2147483647 return seed / 2147483647 end
local W, H = 160, 100

local function newGrid(fill)
	local grid = {}
	for y = 1, H do
		local row = {}
		for x = 1, W do row[x] = fill(x, y) end
		grid[y] = row
	end
	return grid
end

local function smooth(map)
	return newGrid(function(x, y)
		local walls = 0
		for dy = -1, 1 do
			for dx = -1, 1 do
				if not map[y + dy] or map[y + dy][x + dx] ~= 0 then walls = walls + 1 end
			end
		end
		return walls >= 5 and 1 or 0
	end)
end

local function light(map, x, y)
	local level, pending = newGrid(function() return 0 end), { { x, y, 1.0 } }
	local head, total = 1, 0
	while pending[head] do
		local cx, cy, strength = pending[head][1], pending[head][2], pending[head][3]
		head = head + 1
		if map[cy] and map[cy][cx] == 0 and level[cy][cx] < strength then
			level[cy][cx], total = strength, total + strength
			for _, d in ipairs { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } } do
				pending[#pending + 1] = { cx + d[1], cy + d[2], strength * 0.97 }
			end
		end
	end
	return total
end

local function crowding(actors)
	local cells, pairs_ = {}, 0
	for _, actor in ipairs(actors) do
		local key = math.floor(actor.x / 4) .. ":" .. math.floor(actor.y / 4)
		local cell = cells[key]
		if not cell then cell = {} cells[key] = cell end
		cell[#cell + 1] = actor
	end
	for _, cell in pairs(cells) do pairs_ = pairs_ + #cell * (#cell - 1) end
	return pairs_
end

local total = 0
for _ = 1, 40 do
	local map, actors = newGrid(function() return random() < 0.42 and 1 or 0 end), {}
	for _ = 1, 4 do map = smooth(map) end
	for i = 1, 3000 do actors[i] = { x = random() * W, y = random() * H } end
	total = total + light(map, W / 2, H / 2) + crowding(actors)
end
print(("%.3f"):format(total))
