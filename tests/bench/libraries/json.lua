-- dkjson encodes and decodes a scene description.
local json = require "dkjson"
local nodes = {}
for i = 1, 400 do
	nodes[i] = { name = "node \"" .. i .. "\"", visible = i % 3 > 0, position = { i * 0.5, -i, 1 / i }, children = { i + 1, i + 2 } }
end
local bytes = 0
for _ = 1, 40 do
	local text = json.encode(nodes, { indent = true })
	nodes = json.decode(text)
	bytes = bytes + #text
end
print(bytes, nodes[400].name)
