local function count(t)
	local n = 0
	for _ in pairs(t) do n = n + 1 end
	return n
end

local t = {}
t[1.0], t[2 ^ 53], t[false], t[0.5], t[0] = "one", "big", "no", "half", "zero"
equal(joined(t[1], t[1 << 53], t[false], t[0.5], t[-0.0], t[nil], t[0 / 0]), "one big no half zero nil nil")
fails("table index is nil", function() t[nil] = 1 end)
fails("table index is NaN", function() t[0 / 0] = 1 end)

-- Strings are keys by content, however they were made and however long.
for _, length in ipairs { 0, 1, 40, 41, 500 } do
	t[("k"):rep(length)] = length
	equal(t[("k"):rep(length + 1):sub(2)], length)
end
t["bu" .. ("ilt"):lower()] = 1
equal(t.built, 1)

equal(#{ 1, nil, 3 }, 3)
equal(#{ n = 1 }, 0)
equal(#{ 1, nil, 3, table.unpack {} }, 3)
equal(#{ nil, table.unpack({ nil, 3 }, 1, 2) }, 3)
local list = {}
for i = 100, 1, -1 do list[i] = i end
equal(#list, 100)
for i = 100, 1, -1 do
	list[i] = nil
	equal(#list, i - 1)
end
local sparse = {}
for bit = 0, 62 do sparse[1 << bit] = true end
assert(sparse[#sparse] and not sparse[#sparse + 1])

-- One site sees tables of many shapes.
local function field(object) return object.wanted end
for others = 0, 40 do
	local object = { [false] = others % 2 == 0 or nil }
	for i = 1, others do object["other" .. i] = i end
	equal(field(object), nil)
	object.wanted = others
	equal(field(object), others)
	object.wanted = false
	equal(field(object), false)
end

-- Entries may be removed during a traversal, even if their keys are then collected.
for _, iterate in ipairs { pairs, function(u) return function(_, key) return next(u, key) end end } do
	local u, seen = {}, 0
	for i = 1, 20 do u[{}], u[("s"):rep(50) .. i], u[i] = i, i, i end
	for key in iterate(u) do
		u[key], seen = nil, seen + 1
		collectgarbage()
	end
	equal(seen, 60)
	equal(next(u), nil)
end
fails("invalid key to 'next'", next, { a = 1 }, "b")

for key, value, extra in pairs { "a" } do equal(joined(key, value, extra), "1 a nil") end
local visited = 0
for i, value in ipairs(setmetatable({ 1, nil, 3 }, { __index = function(_, i) return i < 5 and i or nil end })) do
	equal(value, i)
	visited = visited + 1
end
equal(visited, 4)

-- A queue does not grow with the number of items that have passed through it.
local queue = {}
collectgarbage()
local before = collectgarbage "count"
for i = 1, 20000 do queue[i], queue[i - 10] = i, nil end
collectgarbage()
equal(count(queue), 10)
assert(collectgarbage "count" - before < 100) -- which is room for machine code, but for few items

-- Long keys are found by their text, wherever it lies and whatever lay there before.
local long, padding = {}, ("-"):rep(300)
for round = 1, 3 do
	for i = 1, 300 do
		equal(long[padding .. i .. padding], round > 1 and i * (round - 1) or nil)
		long[padding .. i .. padding] = i * round
	end
	collectgarbage()
end
equal(count(long), 300)
-- The nodes of dead weak keys are used again, and hide neither a live key nor a traversal's place.
do
  local notes, live = setmetatable({}, { __mode = "k" }), {}
  for round = 1, 6 do
    for i = 1, 120 do
      if round == 1 or i % round == 0 then live[i] = i % 4 == 0 and i * 1000 + round or {} end
      notes[live[i]], notes[{}] = i, 0
    end
    collectgarbage()
    for i, key in ipairs(live) do assert(notes[key] == i) end
  end
  local seen = 0
  for key, i in pairs(notes) do
    notes[key] = nil
    if live[i] == key then seen = seen + 1 end
    if seen % 40 == 0 then collectgarbage() end
  end
  assert(seen == #live and next(notes) == nil)
end

return "done"
