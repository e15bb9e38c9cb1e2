local function events(mask, source, count)
	local f, log = load(source, "=hooked"), {}
	debug.sethook(function(event, line)
		local info = debug.getinfo(2, "S")
		if info.source == "=hooked" then log[#log + 1] = line or event end
	end, mask, count)
	f()
	debug.sethook()
	return joined(table.unpack(log))
end

equal(events("l", "local a = 1\nif a == 2 then\na = 3\nend\na = 4"), "1 2 5")
equal(events("l", "for i = 1, 2 do\nlocal _ = i\nend"), "1 2 1 2 1 3")
equal(events("l", "for _ in pairs { 1, 2 } do\nlocal _\nend"), "1 2 1 2 1 3")
equal(events("cr", "local function f() end\nlocal function g() return f() end\ng()"), "call call tail call return return")
assert(#events("", "for _ = 1, 100 do end", 10) >= #"count " * 9)

-- A hook sees arguments and results, and can stop a loop.
local seen = {}
local function pair(a, b) return b, a end
debug.sethook(function()
	local info = debug.getinfo(2, "fr")
	if info.func ~= pair then return end
	for i = 0, info.ntransfer - 1 do seen[#seen + 1] = select(2, debug.getlocal(2, info.ftransfer + i)) end
end, "cr")
pair("x", "y")
debug.sethook()
equal(table.concat(seen), "xyyx")
fails("enough", function()
	debug.sethook(function() debug.sethook() error "enough" end, "", 1000)
	while true do seen = {} end
end)

local function locals(first, ...)
	local second = first + select("#", ...)
	debug.setlocal(1, 2, second * 10)
	return joined(debug.getlocal(1, 1)), second, joined(debug.getlocal(1, -1))
end
equal(joined(locals(1, "extra")), "first 1 20 (vararg) extra")

-- Whatever the debug library puts in a loop's hidden variables, the VM stays sound.
for hidden = 1, 4 do
	for _, junk in ipairs { {}, "text", 0.5, rawequal, 1 << 40 } do
		for _, loop in ipairs { "for _ = 1, 3 do", "for _ = 1.0, 3 do", "for _ in pairs { 1, 2, x = 3 } do", "for _ in ipairs { 1, 2 } do" } do
			local ok, why = pcall(load("local n, hidden, junk = 0, ... " .. loop
				.. " debug.setlocal(1, 3 + hidden, junk) collectgarbage 'step' n = n + 1 if n > 5 then break end end"), hidden, junk)
			assert(ok or not why:find "Go panic", why)
		end
	end
end
return "done"
