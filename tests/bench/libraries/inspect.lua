-- inspect prints a nested table with sorted keys.
local inspect = require "inspect"
local function tree(depth)
	local node = { depth, depth * 2, label = "level " .. depth }
	for i = 1, depth do node["child" .. i] = tree(depth - 1) end
	return node
end
local root, bytes = tree(6), 0
for _ = 1, 20 do bytes = bytes + #inspect(root) end
print(bytes)
