local check = require "check"
local gives, fails = check.gives, check.fails

local max = math.maxinteger
local function proxyOf(list)
  return setmetatable({}, { __index = list, __newindex = list, __len = function() return #list end })
end

for _, view in ipairs { function(list) return list end, proxyOf } do
  local items = {}
  local list = view(items)
  table.insert(list, "b")
  table.insert(list, 1, "a")
  table.insert(list, 3, "d")
  table.insert(list, 3, "c")
  gives(table.concat(items), table.concat(list, ", ", 2, 3), table.concat(list, "x", 3, 2))("abcd", "b, c", "")
  gives(table.unpack(list, 3, 5))("c", "d", nil)
  gives(table.remove(list, 1), table.remove(list), table.remove(list, 3), table.unpack(list))("a", "d", nil, "b", "c")
  fails("position out of bounds", table.insert, list, 4, "x")
  fails("position out of bounds", table.insert, list, 0, "x")
  fails("position out of bounds", table.remove, list, 4)
  fails("invalid value (nil) at index 3 in table for 'concat'", table.concat, list, "", 1, 3)

  gives(table.concat(table.move(view { 1, 2, 3, 4 }, 1, 3, 2)))("1123")
  gives(table.concat(table.move(view { 1, 2, 3, 4 }, 2, 4, 1)))("2344")
  gives(table.concat(table.move(view { 1, 2 }, 1, 2, 2, view { 9 })))("912")

  for _, case in ipairs {
    { { 3, -1, 2, 2 }, "-1 2 2 3" }, { { 2.5, -0.5, 1.5 }, "-0.5 1.5 2.5" }, { { 2, 0.5, 1 }, "0.5 1 2" }, { { "b", "", "ab" }, " ab b" },
  } do
    table.sort(view(case[1]))
    gives(table.concat(case[1], " "))(case[2])
  end
end
fails("wrong number of arguments to 'insert'", table.insert, {})
fails("table expected, got string", table.insert, "abc", 1)
gives(table.remove({}), table.remove({ [0] = "zero" }, 0))(nil, "zero")
gives(table.concat({ 1, 2.0, "x" }, "-"), table.concat({ [max] = "end" }, "", max, max))("1-2.0-x", "end")
gives(table.pack().n, table.pack(nil, nil).n, table.pack(4, 5)[2])(0, 2, 5)
gives(table.unpack({ [max] = 1 }, max - 1, max))(nil, 1)
fails("too many results to unpack", table.unpack, {}, math.mininteger, max)
fails("too many elements to move", table.move, {}, 0, max, 1)
fails("destination wrap around", table.move, {}, 1, 2, max)

fails("attempt to compare", table.sort, { 1, "a" })
fails("attempt to compare", table.sort, { 1, nil, 3 })
fails("invalid order function for sorting", table.sort, { 1, 1, 1, 1, 1 }, function(a, b) return a <= b end)
fails("array too big", table.sort, setmetatable({}, { __len = function() return max end }))

-- Ties end up where C Lua puts them.
local words = {}
for word in ("the quick brown fox jumps over a lazy dog and runs far away"):gmatch("%a+") do words[#words + 1] = word end
table.sort(words, function(a, b) return #a < #b end)
gives(table.concat(words, " "))("a dog and far the fox over runs away lazy jumps quick brown")

-- An error in a comparison loses no item.
local numbers, calls = {}, 0
for i = 1, 50 do numbers[i] = i * 37 % 50 end
fails("enough", table.sort, numbers, function(a, b)
  calls = calls + 1
  assert(calls < 100, "enough")
  return a < b
end)
table.sort(numbers)
for i = 1, 50 do gives(numbers[i])(i - 1) end

-- McIlroy's adversary settles each value as late as it can, so that every pivot is bad.
local size, order, settled, count, candidate, comparisons = 1000, {}, {}, 0, nil, 0
for i = 1, size do order[i] = i end
table.sort(order, function(a, b)
  comparisons = comparisons + 1
  if not settled[a] and not settled[b] then
    count = count + 1
    settled[a == candidate and a or b] = count
  end
  candidate = not settled[a] and a or not settled[b] and b or candidate
  return (settled[a] or size) < (settled[b] or size)
end)
for i = 2, size do assert((settled[order[i - 1]] or size) <= (settled[order[i]] or size)) end
assert(comparisons < 60 * size, comparisons)

-- Comparisons that sort makes without a call give what the call would.
do
  local function sorted(list, before) table.sort(list, before) return list end
  local function records(make) local list = {} for i = 1, 50 do list[i] = make(i * 37 % 11, i) end return list end
  for _, case in ipairs {
    { function(a, b) return a > b end, function(n) return n end },
    { function(a, b) return b < a end, function(n, i) return i % 2 == 0 and n or n + 0.5 end },
    { function(a, b) return a.depth < b.depth end, function(n, i) return { depth = n, i } end },
    { function(a, b) return b.name > a.name end, function(n, i) return { name = "n" .. n, i } end },
    { function(a, b) return a[2] > b[2] end, function(n, i) return { i, n } end },
    { function(a, b) return a.depth < b.depth end, function(n, i) return setmetatable({ i }, { __index = { depth = n } }) end },
  } do
    local before, list = case[1], records(case[2])
    local called = sorted(table.move(list, 1, #list, 1, {}), function(a, b) return (before(a, b)) end)
    gives(table.unpack(sorted(list, before)))(table.unpack(called))
  end
  fails("attempt to compare", table.sort, { { depth = 1 }, {}, { depth = 2 } }, function(a, b) return a.depth < b.depth end)
  fails("attempt to index", table.sort, { 1, 2, 3 }, function(a, b) return a.depth < b.depth end)
  gives(table.unpack(sorted({ 2, 3, 1 }, function(a, b) return a >= b and a ~= b end)))(3, 2, 1)
  local hooked = 0
  debug.sethook(function() hooked = hooked + 1 end, "c")
  table.sort({ 2, 1 }, function(a, b) return a < b end)
  debug.sethook()
  assert(hooked == 3, hooked)
end

return "done"
