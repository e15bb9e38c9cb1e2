-- Everyday Lua whose time is in the runtime and the library, one idiom at a time. Prints each one's name, its
-- best time of three in seconds, and a checksum.   lua runtime.lua [NAME [RUNS]]
local NAMES = {}
for i = 1, 1000 do NAMES[i] = ("%s_%d"):format(({ "goblin", "Torch", "gate", "Crystal", "moss" })[i % 5 + 1], i * 389 % 1009) end
local CSV = {}
for i = 1, 200 do CSV[i] = ("%s,%d,%.3f,  some text here ,yes"):format(NAMES[i], i * 37, i / 7) end
CSV = table.concat(CSV, "\n")

local function scrambled(count)
	local list, x = {}, 7
	for i = 1, count do
		x = x * 16807 % 2147483647
		list[i] = x
	end
	return list
end

local idioms = {}
-- `step(i)` returns a number, and `count` of them take lua5.4 10 to 70 ms.
local function idiom(name, count, step) idioms[#idioms + 1] = { name, count, step } end

idiom("split_fields", 90, function()
	local count = 0
	for line in CSV:gmatch "[^\n]+" do
		local fields = {}
		for field in line:gmatch "([^,]*)" do fields[#fields + 1] = field end
		count = count + #fields
	end
	return count
end)
idiom("trim", 30000, function() return #("   some padded text \t"):gsub("^%s+", ""):gsub("%s+$", "") end)
idiom("starts_ends", 150000, function(i)
	local name = NAMES[i % 1000 + 1]
	return (name:sub(1, 4) == "gate" or name:sub(-2) == "11") and 1 or 0
end)
idiom("template", 30000, function(i) return #("$name has $hp of $max"):gsub("%$(%w+)", { name = "Ann", hp = i, max = "100" }) end)
idiom("escape", 30000, function() return #('a "quoted"\n<line> & more'):gsub('[%c"<>&]', function(c) return "&#" .. c:byte() end) end)
idiom("quote", 80000, function(i) return #("%q %-12s|"):format(NAMES[i % 1000 + 1], "ab") end)
idiom("lower_compare", 150000, function(i) return NAMES[i % 1000 + 1]:lower() < NAMES[i % 997 + 1] and 1 or 0 end)
idiom("bytes_to_string", 60000, function(i) return #string.char(NAMES[i % 1000 + 1]:byte(1, -1)) end)
idiom("balanced_frontier", 60000, function() return select(2, ("call(a, (b + c)) THE end"):find "%b() %f[%u]%u+") end)
idiom("coordinate_keys", 4, function()
	local cells, count = {}, 0
	for x = 1, 100 do for y = 1, 100 do cells[x .. "," .. y] = x end end
	for x = 1, 100 do count = count + cells[x .. "," .. x] end
	return count
end)
idiom("parse_numbers", 120000, function() return tonumber "12.75" + tonumber "1024" + tonumber("ff", 16) end)
idiom("utf8_walk", 20000, function(i)
	local text = utf8.char(0x65e5, 0xe9, 65 + i % 26, 0x2713)
	return utf8.codepoint(text, utf8.offset(text, 3)) + #text:gsub(utf8.charpattern, "%0 ")
end)
idiom("concat_numbers", 15000, function(i) return #table.concat({ i, i + 1, 2.5, "x", i * 3 }, " ") end)
idiom("sort_strings", 15, function() local list = table.move(NAMES, 1, 1000, 1, {}) table.sort(list) return #list[1] end)
idiom("sort_small", 15000, function(i)
	local list = { i % 7, 5, i % 3, 9, 1, i % 11 }
	table.sort(list, function(a, b) return a > b end)
	return list[2]
end)
idiom("sorted_keys", 10000, function()
	local keys = {}
	for key in pairs { width = 1, height = 2, depth = 3, name = 4, colour = 5 } do keys[#keys + 1] = key end
	table.sort(keys)
	return #keys[1]
end)
idiom("insert_middle", 60, function()
	local list = {}
	for i = 1, 300 do table.insert(list, #list // 2 + 1, i) end
	return list[100]
end)
idiom("pack_forward", 80000, function(i) local args = table.pack(i, nil, 3) return select("#", table.unpack(args, 1, args.n)) end)
idiom("short_lists", 40000, function(i)
	local list = {}
	for k = 1, 10 do list[k] = i end
	return #list
end)
idiom("fill_backwards", 40, function()
	local list = {}
	for k = 10000, 1, -1 do list[k] = k end
	return #list
end)
idiom("zero_based", 20000, function(i)
	local row = {}
	for k = 0, 15 do row[k] = i end
	return row[0]
end)
idiom("fields_one_by_one", 30000, function(i)
	local self = {}
	self.x, self.y, self.z, self.name, self.health = i, 0, 0, "a", 10
	self.speed, self.target, self.state, self.timer, self.alive = 1, false, "idle", 0, true
	return self.x
end)
idiom("large_record", 50000, function(i)
	return ({ x = i, y = 0, z = 0, name = "a", health = 10, speed = 1, target = false, state = "idle", timer = 0, alive = true }).x
end)
local function copy(value)
	if type(value) ~= "table" then return value end
	local result = {}
	for k, v in pairs(value) do result[k] = copy(v) end
	return setmetatable(result, getmetatable(value))
end
local prefab = { name = "a", at = { 1, 2, 3 }, parts = { { kind = "box", size = { 1, 1, 1 } }, { kind = "ball", radius = 2 } } }
idiom("deep_copy", 5000, function() return #copy(prefab).parts end)
idiom("object_set", 100, function()
	local set, count = {}, 0
	for _ = 1, 1000 do set[{}] = true end
	for object in pairs(set) do set[object], count = nil, count + 1 end
	return count
end)
idiom("drain_with_next", 300, function()
	local set, count = {}, 0
	for i = 1, 200 do set[NAMES[i]] = true end
	while next(set) do set[next(set)], count = nil, count + 1 end
	return count
end)
idiom("integer_map", 10, function()
	local map, sum = {}, 0
	for i, key in ipairs(scrambled(10000)) do map[key] = i end
	for _, value in pairs(map) do sum = sum + value end
	return sum
end)
local cache = setmetatable({}, { __mode = "k" })
idiom("weak_cache", 60000, function(i) local key = {} cache[key] = i return cache[key] end)
local finalized = { __gc = function() end }
idiom("finalizers", 80000, function(i) return setmetatable({ i }, finalized)[1] end)
local scope = setmetatable({}, { __close = function() end })
idiom("to_be_closed", 200000, function(i) local _ <close> = scope return i end)
local named = setmetatable({}, { __tostring = function() return "thing" end, __concat = function(_, b) return b end })
idiom("meta_tostring", 120000, function() return #tostring(named) + #(named .. "x") end)
idiom("error_message", 50000, function() return #select(2, pcall(function() error "no such level" end)) > 0 and 1 or 0 end)
idiom("error_of_the_vm", 30000, function(i) return pcall(function() return i.x end) and 0 or 1 end)
idiom("failed_assert", 80000, function() return #select(2, pcall(assert, false, "missing")) end)
idiom("traceback", 4000, function() return xpcall(error, debug.traceback, "stop") and 0 or 1 end)
idiom("raw_access", 150000, function(i) rawset(prefab, "id", i) return rawget(prefab, "id") + rawlen(prefab) end)
idiom("closure_iterator", 20000, function()
	local function range(last) local at = 0 return function() at = at + 1 if at <= last then return at end end end
	local sum = 0
	for k in range(10) do sum = sum + k end
	return sum
end)
idiom("coroutine_pcall", 15000, function(i)
	local co = coroutine.wrap(function() return pcall(function() for k = 1, 3 do coroutine.yield(k) end end) end)
	return co() + co() + co() + i
end)
idiom("load_chunk", 5000, function(i) return load("local t = { a = 1, b = " .. i .. " } return t.a + t.b")() end)
idiom("clock_and_date", 10000, function(i) return #os.date("!%Y-%m-%d %H:%M", i * 1000) + (os.clock() < 0 and 1 or 0) end)
idiom("file_lines", 30, function()
	local file <close> = io.tmpfile()
	for i = 1, 2000 do file:write(NAMES[i % 1000 + 1], " ", i, "\n") end
	file:seek "set"
	local bytes = 0
	for line in file:lines() do bytes = bytes + #line end
	return bytes
end)

for _, entry in ipairs(idioms) do
	local name, count, step = table.unpack(entry)
	if not arg[1] or arg[1] == name then
		local best, checksum = math.huge, 0
		for _ = 1, tonumber(arg[2]) or 3 do
			collectgarbage()
			local start = os.clock()
			checksum = 0
			for i = 1, count do checksum = checksum + step(i) end
			best = math.min(best, os.clock() - start)
		end
		print(("%s\t%.5f\t%.9g"):format(name, best, checksum))
	end
end
