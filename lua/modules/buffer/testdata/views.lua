-- Typed views. The long loops are there so that compiled code meets each rule too.
local host, equal, holds, refused = ...
local buffer, stats = host.memory_buffer, host.buffer_stats
local HOT = 3000

do -- one view for each field, padding skipped
	local b = buffer("ff 2x w", { 1, 2, 3, 4, 5, 6 })
	local x, y, id, none = b:view "ff 2x w"
	equal(none, nil)
	equal(#x, 2)
	y[2], id[1] = 0.1, -1
	holds(b, string.pack("<ffxxI2 ffxxI2", 1, 2, 65535, 4, 0.1, 6))
end

do -- a position, a count, and every sort of key
	local b = buffer("b", { 1, 2, 3, 4, 5, 6, 7 })
	local words = b:view("w", 2, 2)
	equal(words[1], 0x0302)
	equal(words[2.0], 0x0504)
	for _, key in ipairs { 0, 3, -1, 1.5, "1", true, math.mininteger, math.maxinteger } do
		equal(words[key], nil)
		refused("a view", function() words[key] = 1 end)
	end
	equal(table.concat(words, " "), "770 1284")
	equal(#b:view "w", 3)
	equal(#b:view("4x d"), 0)
	equal(#b:view("b", 8), 0)
	refused("expected 0 to 3", b.view, b, "w", 2, 4)
	holds(b, "\1\2\3\4\5\6\7")
end

do -- each kind converts and refuses as read and write do, whether open or shut
	local values = { 0.1, -0.0, 1.5, 1e300, 0 / 0, math.huge, "7", true, (1 << 60) + (1 << 36) + 1, math.mininteger }
	for _, bits in ipairs { 0, 7, 8, 15, 16, 31, 32 } do
		for _, n in ipairs { (1 << bits) - 1, 1 << bits, -(1 << bits), -(1 << bits) - 1 } do
			table.move({ n, n + 0.0 }, 1, 2, #values + 1, values)
		end
	end
	for code in ("f F h d w b D W B nw nb nW nB"):gmatch "%S+" do
		for i = 0, 2 * #values - 1 do
			local value, viewed, written = values[i // 2 + 1], buffer(9), buffer(9)
			local v = viewed:view(code, 2, 1)
			if i % 2 == 0 then host.upload(viewed) end
			local ok, why = pcall(function() v[1] = value end)
			local want, reason = pcall(written.write, written, code, 2, value)
			equal(ok, want)
			if not ok then equal(why:match "view: (.*)", reason:match "%((.*)%)") end
			holds(viewed, tostring(written))
			equal(tostring(v[1]), tostring(written:read(code, 2)))
		end
	end
	host.frame()
	host.frame()
end

do -- a hot loop stops at the end, at a bad value and at a close
	local b = buffer(HOT + 1)
	local v = b:view("b", 1, HOT)
	refused("index 3001 is outside", function() for i = 1, HOT + 1 do v[i] = 1 end end)
	equal(v[HOT] + b[HOT + 1], 1)
	refused("does not fit", function() for i = 1, HOT do v[i] = i < HOT and 2 or 256 end end)
	equal(v[HOT - 1] + v[HOT], 3)
	refused("was closed", function()
		for i = 1, HOT do
			if i == HOT then b:close() end
			v[i] = 1
		end
	end)
	equal(v:valid(), false)
	refused("was closed", function() return #v end)
	refused("was closed", function() return v[0] end)
	refused("read%-only", function() buffer("abcd"):view("b")[1] = 0 end)
end

do -- a write after a handoff is not drawn, through a view or through buf[i]
	for _, viewed in ipairs { true, false } do
		local b = buffer(2)
		local v, other, moves = viewed and b:view "b" or b, b:view "w", stats().moves
		for i = 1, HOT do
			v[1], v[2] = i == HOT - 1 and 65 or 0, 66
			equal(other[1] >> 8, 66)
			if i == HOT - 1 then host.upload(b) end
		end
		equal(stats().moves, moves + 1)
		equal(other[1], 66 << 8)
		host.frame()
		equal(host.frame(), "AB")
	end
end

do -- a write beside the bytes in flight copies nothing
	local b = buffer(4)
	local v, moves = b:view "b", stats().moves
	host.upload(b:slice(1, 2))
	v[3], v[4] = 1, 2
	equal(stats().moves, moves)
	holds(b, "\0\0\1\2")
end

do -- buf[i] keeps its own rules once a view serves it
	local b = buffer(2)
	for i = 1, HOT do b[1] = i equal(b[1], i & 255) end
	b[1] = "hi"
	holds(b, "hi")
	b:close()
	refused("was closed", function() return b[1] end)
end

do -- a view keeps its buffer, and no script gets at its metatable
	local v = buffer("d", { 7 }):view "d"
	collectgarbage()
	collectgarbage()
	buffer("d", { 9 })
	equal(v[1], 7)
	equal(debug.getmetatable(v), nil)
	refused("cannot change the metatable", debug.setmetatable, v, {})
	debug.setuservalue(v, nil)
	collectgarbage()
	refused("was freed", function() return v[1] end)
end

return "ok"
