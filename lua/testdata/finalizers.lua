local function weak(mode) return setmetatable({}, { __mode = mode }) end
local function finalized(gc, object) return setmetatable(object or {}, { __gc = gc }) end

-- Finalizers run once, in the reverse of the order in which they were set.
local order = {}
do
	local kept = {}
	for i = 1, 5 do kept[i] = finalized(function() order[#order + 1] = i end) end
	collectgarbage()
	equal(#order + #kept, 5)
end
collectgarbage()
collectgarbage()
equal(table.concat(order), "54321")

-- A finalizer may keep its object, and ask to be run again.
local runs, saved = 0, nil
finalized(function(self)
	runs = runs + 1
	if runs < 3 then setmetatable(self, getmetatable(self)) else saved = self end
end, { inside = { "intact" } })
for _ = 1, 5 do collectgarbage() end
equal(joined(runs, saved.inside[1]), "3 intact")

-- A finalizer finds its object gone from weak values, but still a weak key.
local values, keys, seen = weak "v", weak "k", nil
local function plant()
	local object = finalized(function(self) seen = joined(values[1], keys[self]) end)
	values[1], keys[object] = object, "property"
end
plant()
collectgarbage()
equal(seen, "nil property")
collectgarbage()
equal(next(keys), nil)

-- Strings, numbers and host functions are values, and stay.
local both = weak "kv"
both[1], both.s, both[print], both[{}], both.f = ("x"):rep(100), 1, print, 1, function() return both end
collectgarbage()
both[1], both.s, both[print] = assert(both[1]) and nil, assert(both.s) and nil, assert(both[print]) and nil
equal(next(both), nil)

-- An ephemeron's value does not keep its own key alive, and a long chain stays whole.
local ephemerons, first = weak "k", {}
local function chain(key)
	for _ = 1, 300 do
		local following = {}
		ephemerons[key], key = { following, key }, following
	end
end
chain(first)
collectgarbage()
local length = 0
while ephemerons[first] do first, length = ephemerons[first][1], length + 1 end
equal(length, 300)
collectgarbage()
equal(next(ephemerons), nil)

-- Large weak tables are scanned and swept in steps. Between any two, and however the
-- tables grow, a key that one of them still shows has its entries in the others.
do
	local members, names, byName, kept = weak "k", weak "k", weak "v", {}
	local function join(i)
		local member = {}
		members[member], names[member], byName[i] = i, { i, member }, member
		if i % 3 == 0 then kept[member] = i end
	end
	local count, cycles = 0, 0
	collectgarbage "stop"
	while cycles < 3 do
		for _ = 1, count == 0 and 1500 or 40 do count = count + 1 join(count) end
		if collectgarbage "step" then cycles = cycles + 1 end
		for member, i in pairs(members) do assert(names[member][1] == i and byName[i] == member) end
		for i, member in pairs(byName) do assert(members[member] == i) end
	end
	collectgarbage "restart"
	collectgarbage()
	local left = 0
	for member, name in pairs(names) do
		equal(name[1], kept[member])
		left = left + 1
	end
	equal(left, count // 3)
end

-- A dropped coroutine goes, but a variable that it shares with a live closure stays.
local shared, alive = nil, weak "v"
local function suspend()
	alive.thread = coroutine.create(function()
		local variable = {}
		alive.variable, shared = variable, function() return variable end
		coroutine.yield()
	end)
	coroutine.resume(alive.thread)
end
collectgarbage "stop"
suspend()
collectgarbage "restart"
collectgarbage()
equal(alive.thread, nil)
equal(alive.variable, shared())

-- Allocating anything is enough to make cycles happen.
for _, allocate in ipairs { function() return {} end, function(i) return "s" .. i end,
	function(i) return function() return i end end, function() return ("x"):rep(100) end } do
	local collected, i = false, 0
	finalized(function() collected = true end)
	repeat i = i + 1 allocate(i) until collected or i == 1000000
	assert(collected)
end

-- Objects that move between every kind of holder during a cycle are never taken for garbage.
local lost = 0
local function precious() return finalized(function() lost = lost + 1 end) end
local holder, upvalue = { field = precious(), precious() }, precious()
local carrier = coroutine.wrap(function(object)
	while true do object = coroutine.yield(object) end
end)
local function swap(object)
	object, upvalue = upvalue, object
	return object
end
local asKey, asMeta = { [precious()] = true }, setmetatable({}, precious())
for _ = 1, 2000 do
	local key, metatable = next(asKey), getmetatable(asMeta)
	asKey[key], asKey[holder[1]] = nil, true
	setmetatable(asMeta, key)
	holder[1], holder.field = holder.field, swap(carrier(metatable))
	collectgarbage "step"
end
equal(lost, 0)

collectgarbage()
local before = collectgarbage "count"
local references = { ("x"):rep(1 << 20) } -- luacheck: ignore 241
for i = 2, 100 do references[i] = references[1] end
collectgarbage()
equal((collectgarbage "count" - before + 512) // 1024, 1.0)
return "done"
