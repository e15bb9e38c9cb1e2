-- The forms of memory_buffer.
local host, equal, holds, refused = ...
local buffer = host.memory_buffer

-- A layout and a list.
holds(buffer("fwb", { 1.5, 258, 3 }), string.pack("<fI2B", 1.5, 258, 3))
holds(buffer("dwb", { -1, -1, -1, 0xffffffff, 65535.0, 255 }), ("\255"):rep(14))
holds(buffer("2f F D W B", { 1, 0.1, 0.1, -2, -3, -4 }), string.pack("<ffdi4i2i1", 1, 0.1, 0.1, -2, -3, -4))
holds(buffer("h nb nB", { 1, 0.5, -1 }), "\0\60\128\129")
holds(buffer("f", {}), "")
local six = { 1, 2, 3, 4, 5, 6 }
holds(buffer("bb", six, 2), "\3\4\5\6")
holds(buffer("bb", six, 2, 1), "\3\4")
holds(buffer("bb", six, nil, 1), "\1\2")
holds(buffer("bb", six, 4), "")
holds(buffer("bbbb", six, 1, 1), "\1\2\3\4")
refused("#2 .*partial record: it has 6 elements", buffer, "fffd", six)
refused("#3 .*record 0 is outside", buffer, "bb", six, 0)
refused("#3 .*record 5 is outside", buffer, "bb", six, 5)
refused("#3 .*outside", buffer, "bb", six, math.mininteger)
refused("#4 .*count 3 .* 0 to 2", buffer, "bb", six, 2, 3)
refused("#4 .*count %-1", buffer, "bb", six, 1, -1)
refused("#2 .*element 2: 70000 does not fit 'w'", buffer, "w", { 1, 70000 })
refused("element 4: 1.5 does not fit 'w'", buffer, "fw", { 1, 2, 3, 1.5 }, 2)
refused("element 1: .* does not fit 'd'", buffer, "d", { math.maxinteger })
refused("element 1: 256 does not fit 'b'", buffer, "b", { 256 })
refused("element 2: number expected, got string", buffer, "f", { 1, "2" })
refused("element 2: number expected, got nil", buffer, "f", { 1, nil, 3 })
refused("#1 .*layout string is empty", buffer, "", six)
refused('#1 .*position 3: unknown code "%?"', buffer, "ff?", six)
refused('unknown code "s"', buffer, "s", six)
refused("#2 .*exceed the largest buffer", buffer, "b 65535x", { ("x"):rep(40000):byte(1, -1) })

-- Elements outside the array part, in whole or from the middle of a record.
local backwards, straddling = {}, { 1, 2, 3 }
for i = 6, 1, -1 do backwards[i] = i end
straddling.a, straddling.b, straddling.c, straddling.d, straddling.e = 0, 0, 0, 0, 0
straddling[4], straddling[5], straddling[6] = 4, 5, 6
for _, list in ipairs { backwards, straddling } do
	holds(buffer("bw", list), "\1\2\0\3\4\0\5\6\0")
	holds(buffer("bw", list, 3), "\5\6\0")
	list[6] = true
	refused("element 6: number expected, got boolean", buffer, "bw", list)
end

-- Packing runs no Lua code.
local trap = setmetatable({ 1, nil, 3 }, { __index = function() error "ran" end, __len = function() error "ran" end })
refused("element 2: number expected, got nil", buffer, "b", trap)

-- Reused storage shows nothing of its last owner, in padding or anywhere.
buffer("b", { 9, 9, 9, 9 }):close()
holds(buffer("b 3x", { 1 }), "\1\0\0\0")
buffer("b", { 9, 9, 9, 9 }):close()
holds(buffer(4), "\0\0\0\0")

-- More layouts than the cache keeps.
for padding = 1, 600 do equal(#buffer("b" .. padding .. "x", { 1 }), padding + 1) end

-- A size.
holds(buffer(0), "")
holds(buffer(2.0), "\0\0")
refused("#1 .*out of range", buffer, -1)
refused("#1 .*out of range", buffer, 1 << 31)
refused("#1 .*no integer representation", buffer, 1.5)
refused("#1 .*got no value", buffer)
refused("#1 .*got table", buffer, {})
refused("#1 .*got FILE%*", buffer, io.stdout)

-- Slices follow the same rules for strings, buffers and functions.
holds(buffer "16", "16")
for _, source in ipairs { "abcdef", buffer "abcdef", function() return "abcdefgh", 6 end } do
	for position, want in pairs { [0] = "abcdef", "abcdef", "bcdef", [7] = "", [-1] = "f", [-6] = "abcdef", [-99] = "abcdef" } do
		holds(buffer(source, position), want)
	end
	holds(buffer(source, nil, 2), "ab")
	holds(buffer(source, math.mininteger, 2), "ab")
	refused("#2 .*position 8 is past the end of 6 bytes", buffer, source, 8)
	refused("#3 .*5 bytes at position 3 run past", buffer, source, 3, 5)
	refused("#3 .*run past", buffer, source, 3, math.maxinteger)
	refused("#3 .*negative", buffer, source, 1, -1)
end
local function poke(b) b[1] = 65 end
refused("read%-only", poke, buffer "abc")
refused("read%-only", poke, buffer(buffer "abc"))
local parent = buffer(3)
poke(buffer(parent, 2))
holds(parent, "\0A\0")

-- A pointer.
local pointer = parent:pointer(2)
equal(type(pointer), "userdata")
equal(pointer, parent:pointer(-2))
local copy, shared = buffer(pointer, 2), buffer(pointer, 2, nil)
shared[2] = "B"
holds(copy, "A\0")
holds(parent, "\0AB")
refused("read%-only", poke, buffer(pointer, 2, "a string anchor"))
local text = buffer "abc"
refused("read%-only", poke, buffer(text:pointer(), 3, {}))
poke(buffer(text:pointer(), 3))
refused("#2 .*extent is 2", buffer, pointer, 3)
refused("#2 .*extent is 2", buffer, pointer, 3, parent)
refused("#2 .*extent is 1", buffer, parent:slice(1, 1):pointer(), 2, parent)
refused("#2 .*number expected", buffer, pointer)
holds(buffer(host.floats(), 8, nil), string.pack("<ff", 1, 2))
refused("read%-only", poke, buffer(host.floats(), 8, nil))

-- A function, and its closer.
local closed
local function closer(...)
	closed = { ... }
	parent:fill(0)
	collectgarbage()
end
holds(buffer(function() return pointer, 2, closer end, 2), "B")
assert(closed[1] == pointer and closed[2] == 2 and #closed == 2)
local closable = setmetatable({}, { __close = closer })
refused("past the end", buffer, function() return parent, 3, closable end, 9)
assert(closed[1] == closable and #closed == 1)
refused("length 4; expected 0 to 3", buffer, function() return parent, 4, closer end)
equal(closed[2], 4)
local temporary = buffer("b", { 7 })
holds(buffer(function() return temporary, 1, temporary end), "\7")
refused("function's result: buffer was closed", buffer, function() return temporary, 1 end)
poke(buffer(function() return "abc", 3, "not a closer" end))
refused("length nil", buffer, function() return "abc" end)
refused("returned a table", buffer, function() return {}, 0 end)
refused("its own error", buffer, function() error "its own error" end)

-- Long lists are packed by column, a block at a time.
local long, records = {}, {}
for i = 1, 700 do
	local record = { i % 2 == 0 and i or i / 4, -i, i * 90, i % 256 - 128 }
	if i == 400 then record[2] = 5.0 end
	table.move(record, 1, 4, #long + 1, long)
	records[i] = string.pack("<fi4I2xb", table.unpack(record))
end
holds(buffer("fdwxb", long), table.concat(records))
for element, wrong in pairs { [2001] = "1", [2002] = 1 << 32, [2003] = -32769, [2800] = 256, [2796] = -129 } do
	local right = long[element]
	long[element] = wrong
	refused("element " .. element .. ":", buffer, "fdwxb", long)
	long[element] = right
end

-- memory_texture.
holds(host.memory_texture { 0x04030201 }, "\1\2\3\4")
holds(host.memory_texture({ 1, 2, 3 }, 2, 1), "\2\0\0\0")
holds(host.memory_texture(2), "\0\0")
holds(host.memory_texture("b", { 1 }), "\1")
refused("#1 .*element 1", host.memory_texture, { 0.5 })

-- A long list is packed in parts, on several cores, and its first mistake is the one reported.
long = {}
for i = 1, 3 * 100001 do long[i] = i % 251 end
local packed = buffer("fxbw", long)
for i = 0, 100000 do
	local a, b, c = packed:read("fxbw", 8 * i + 1)
	assert(a == long[3 * i + 1] and b == long[3 * i + 2] and c == long[3 * i + 3], i)
end
for _, at in ipairs { 300003, 150001, 150000, 2 } do
	long[at] = "?"
	refused("element " .. at .. ":", buffer, "fxbw", long)
end
return "ok"
