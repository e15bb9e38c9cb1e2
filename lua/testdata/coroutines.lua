local yield, wrap, create, resume = coroutine.yield, coroutine.wrap, coroutine.create, coroutine.resume

local co
co = create(function(...)
	equal(coroutine.status(co), "running")
	equal(wrap(coroutine.status)(co), "normal")
	return "end", yield(...)
end)
equal(joined(resume(co, 1, nil)), "true 1 nil")
equal(coroutine.status(co), "suspended")
equal(joined(resume(co, 2, 3)), "true end 2 3")
equal(joined(resume(co)), "false cannot resume dead coroutine")
equal(joined(resume(coroutine.running())), "false cannot resume non-suspended coroutine")
fails("outside a coroutine", yield)

-- Runs f, answering each yield with the number of yields so far.
local function drive(f)
	local thread, yields = create(f), 0
	while true do
		local results = table.pack(assert(resume(thread, yields)))
		if coroutine.status(thread) == "dead" then return joined(table.unpack(results, 2, results.n)) end
		yields = yields + 1
	end
end

local meta = {}
for event in ("index newindex add unm len concat lt le eq call close"):gmatch "%S+" do meta["__" .. event] = yield end
local a, b = setmetatable({}, meta), setmetatable({}, meta)
equal(drive(function() return a.x, a + 1, -a, #a, a() end), "1 2 3 4 5")
equal(drive(function() return "<" .. a .. b .. ">" end), "<2")
equal(drive(function() return a < b, a >= b, a ~= b end), "true true false")
equal(drive(function()
	a.x = 1
	local _ <close> = a
	return table.unpack { yield(), "kept" }
end), "2 kept")
equal(drive(function()
	for i in yield do
		if i == 3 then return i end
	end
end), "3")
equal(drive(function() return pcall(pcall, function() error(yield(), 0) end) end), "true false 1")
equal(drive(function() return xpcall(function() error(yield()) end, function(e) return e + 10 end) end), "false 11")
equal(drive(function()
	return pcall(function()
		local _ <close> = a
		error("kept", 0)
	end)
end), "false kept")
fails("yield across a C-call boundary", wrap(function() table.sort({ 1, 2, 3 }, yield) end))
equal(("ab"):gsub(".", wrap(function() yield "1" yield "2" end)), "12")

-- A failed coroutine keeps its stack, and its variables until it is closed.
local closedWith
local function failing()
	local _ <close> = setmetatable({}, { __close = function(_, e) closedWith = e end })
	error("failed", 0)
end
co = create(failing)
equal(joined(resume(co)), "false failed")
assert(debug.traceback(co):find "in function 'error'")
equal(closedWith, nil)
equal(joined(coroutine.close(co)), "false failed")
equal(joined(closedWith, coroutine.close(co)), "failed true")
closedWith = nil
fails("failed", wrap(failing))
equal(closedWith, "failed")

local function nest() return wrap(nest)() end
fails("C stack overflow", nest)

-- Any number of values crosses a switch, whatever number the other side takes.
for count = 0, 40 do
	local sent = {}
	for i = 1, count do sent[i] = i end
	local echo = coroutine.create(function(first)
		local x, y = coroutine.yield(first)
		coroutine.yield(x, y)
		return coroutine.yield(coroutine.yield(table.unpack(sent)))
	end)
	equal(joined(coroutine.resume(echo, table.unpack(sent))), joined(true, sent[1]))
	local ok, first, second, third = coroutine.resume(echo, table.unpack(sent))
	equal(joined(ok, first, second, third), joined(true, sent[1], sent[2], nil))
	for _ = 1, 3 do equal(joined(coroutine.resume(echo, table.unpack(sent))), joined(true, table.unpack(sent))) end

	-- It has returned, and another has its stack.
	local heir = coroutine.wrap(function(x, y) return x, y, coroutine.yield() end)
	heir(count)
	equal(joined(coroutine.status(echo), debug.traceback(echo), coroutine.close(echo)), "dead stack traceback: true")
	equal(joined(heir "last"), count .. " nil last")
end
return "done"
