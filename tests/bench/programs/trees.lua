-- A balanced search tree, a merge sort, and map, filter and reduce over records.
local seed = 11
local function random(n) seed = seed * 16807 % 2147483647 return seed % n + 1 end

local function height(node) return node and node.height or 0 end
local function measure(node) node.height = 1 + math.max(height(node.left), height(node.right)) return node end
local function rotate(node, to, from)
	local top = node[from]
	node[from], top[to] = top[to], node
	measure(node)
	return measure(top)
end
local function insert(node, key, value)
	if not node then return { key = key, value = value, height = 1 } end
	if key < node.key then
		node.left = insert(node.left, key, value)
	elseif key > node.key then
		node.right = insert(node.right, key, value)
	else
		node.value = value
	end
	local lean = height(node.left) - height(node.right)
	if lean > 1 then
		if key > node.left.key then node.left = rotate(node.left, "left", "right") end
		return rotate(node, "right", "left")
	elseif lean < -1 then
		if key < node.right.key then node.right = rotate(node.right, "right", "left") end
		return rotate(node, "left", "right")
	end
	return measure(node)
end
local function each(node, visit)
	if node then each(node.left, visit) visit(node) each(node.right, visit) end
end

local function sorted(list, less)
	if #list < 2 then return list end
	local left, right, merged = {}, {}, {}
	for i, v in ipairs(list) do table.insert(i <= #list / 2 and left or right, v) end
	left, right = sorted(left, less), sorted(right, less)
	local i, j = 1, 1
	while i <= #left or j <= #right do
		if j > #right or i <= #left and not less(right[j], left[i]) then
			merged[#merged + 1], i = left[i], i + 1
		else
			merged[#merged + 1], j = right[j], j + 1
		end
	end
	return merged
end

local function map(list, fn) local out = {} for i, v in ipairs(list) do out[i] = fn(v) end return out end
local function filter(list, fn) local out = {} for _, v in ipairs(list) do if fn(v) then out[#out + 1] = v end end return out end
local function reduce(list, fn, sum) for _, v in ipairs(list) do sum = fn(sum, v) end return sum end

local total = 0
for round = 1, 25 do
	local root, records = nil, {}
	for i = 1, 10000 do root = insert(root, random(50000), i / 4) end
	each(root, function(node) records[#records + 1] = { id = node.key, price = node.value } end)
	records = sorted(records, function(a, b) return a.price < b.price end)
	table.sort(records, function(a, b) if a.id % 7 ~= b.id % 7 then return a.id % 7 < b.id % 7 end return a.id < b.id end)
	local cheap = filter(records, function(r) return r.id % 3 ~= round % 3 end)
	total = total + reduce(map(cheap, function(r) return r.price * 2 end), function(a, b) return a + b end, 0) + records[100].id
end
print(("%.1f"):format(total))
