-- A* over a grid of node objects, with a binary heap as the open list.
local seed = 42
local function random(n) seed = seed * 16807 % 2147483647 return seed % n + 1 end

local Heap = {}
Heap.__index = Heap
function Heap.new(less) return setmetatable({ items = {}, less = less }, Heap) end
function Heap:empty() return #self.items == 0 end
function Heap:push(item)
	local items = self.items
	items[#items + 1] = item
	local i = #items
	while i > 1 do
		local parent = math.floor(i / 2)
		if not self.less(items[i], items[parent]) then break end
		items[i], items[parent] = items[parent], items[i]
		i = parent
	end
end
function Heap:pop()
	local items = self.items
	local top, last = items[1], table.remove(items)
	if #items == 0 then return top end
	items[1] = last
	local i = 1
	while true do
		local least = i
		for child = 2 * i, math.min(2 * i + 1, #items) do
			if self.less(items[child], items[least]) then least = child end
		end
		if least == i then return top end
		items[i], items[least] = items[least], items[i]
		i = least
	end
end

local SIZE = 120
local grid = {}
for y = 1, SIZE do
	grid[y] = {}
	for x = 1, SIZE do grid[y][x] = { x = x, y = y, wall = random(100) < 25, cost = 1 + random(4) / 4 } end
end
local DIRECTIONS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }

local function neighbours(node)
	local list = {}
	for _, d in ipairs(DIRECTIONS) do
		local row = grid[node.y + d[2]]
		local other = row and row[node.x + d[1]]
		if other and not other.wall then table.insert(list, other) end
	end
	return list
end

local function search(start, goal)
	local open, cost, from = Heap.new(function(a, b) return a.f < b.f end), { [start] = 0 }, {}
	open:push { node = start, f = 0 }
	while not open:empty() do
		local node = open:pop().node
		if node == goal then
			local length = 0
			while node do node, length = from[node], length + 1 end
			return length
		end
		for _, other in ipairs(neighbours(node)) do
			local through = cost[node] + other.cost
			if through < (cost[other] or math.huge) then
				cost[other], from[other] = through, node
				open:push { node = other, f = through + math.abs(other.x - goal.x) + math.abs(other.y - goal.y) }
			end
		end
	end
	return 0
end

local total = 0
for _ = 1, 150 do total = total + search(grid[random(SIZE)][random(SIZE)], grid[random(SIZE)][random(SIZE)]) end
print(total)
