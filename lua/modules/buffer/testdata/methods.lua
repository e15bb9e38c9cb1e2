-- Indexing and methods.
local host, equal, holds, refused = ...
local buffer = host.memory_buffer
local function text(s) return buffer("b", { s:byte(1, -1) }) end
local function set(b, key, value) b[key] = value end

local b = text "abcd"
equal(#b, 4)
equal(b[1] + b[4.0], 197)
for _, key in ipairs { 0, 5, -1, 1.5, math.mininteger, math.maxinteger, "nothing", true } do equal(b[key], nil) end
local count = 0
for _ in ipairs(b) do count = count + 1 end
equal(count, 4)
b[1], b[2.0], b[3] = 0x141, -1.0, "7z"
b[5] = ""
holds(b, "A\2557z")
refused("position 5 is outside a 4%-byte buffer", set, b, 5, 1)
refused("position 0", set, b, 0, 1)
refused("outside", set, b, math.mininteger, 1)
refused("2 bytes at position 4", set, b, 4, "xy")
refused("no integer representation", set, b, 1, 0.5)
refused("cannot store a table", set, b, 1, {})
refused("cannot set 'name'", set, b, "name", 1)
holds(b, "A\2557z")

-- read and write.
b = buffer(16)
equal(b:write("f W nb", 2, 0.5, -3, 1), 9)
equal(table.concat({ b:read("f W nb", 2) }, " "), "0.5 -3 1.0")
equal(b:read("w", 6), 65533)
equal(b:write("d", -4, 7), 17)
equal(b:read("d", -4), 7)
equal(select("#", buffer(5000):read "5000b"), 5000)
b = text "abcd"
b:write("b 2x b", 1, 65, 68)
holds(b, "AbcD")
refused("#5 .*300 does not fit", b.write, b, "bb", 1, 0, 300)
refused("#5 .*value expected", b.write, b, "bb", 1, 0)
refused("#5 .*too many values", b.write, b, "b", 1, 0, 0)
refused("#3 .*4 bytes at position 2 run past", b.write, b, "d", 2, 0)
refused("#3 .*position 0 .*count from 1", b.write, b, "b", 0, 0)
refused("#3 .*run past", b.read, b, "b", 5)
refused("#3 .*position %-5", b.read, b, "b", -5)
refused("#2 .*layout string expected", b.read, b, 1)
holds(b, "AbcD")

-- to_table and from_table.
b = text "abcdef"
equal(table.concat(b:to_table "b", " "), "97 98 99 100 101 102")
equal(table.concat(b:to_table("x b", 3, 1), " "), "100")
equal(#b:to_table("d", 7), 0)
refused("partial record", b.to_table, b, "d")
refused("#4 .*expected 0 to 1", b.to_table, b, "d", 1, 2)
equal(b:from_table("x b", 1, { 0, 66, 68, 0 }, 2, 2), 5)
holds(b, "aBcDef")
refused("#4 .*element 3", b.from_table, b, "b", 1, { 1, 2, "3" })
refused("#3 .*run past", b.from_table, b, "w", 2, { 1, 2, 3 })
holds(b, "aBcDef")
local large = buffer(1 << 17)
large:from_table("b 32767x", 1, { 1, 2, 3, 4 })
equal(table.concat(large:to_table "w 32766x", " "), "1 2 3 4")

-- fill and copy.
b:fill(46)
holds(b, "......")
b:fill("xy", 2, 4)
holds(b, ".xyxy.")
b:fill(b:slice(4, 3))
holds(b, "xy.xy.")
refused("not a whole number of 4%-byte", b.fill, b, "four")
refused("0%-byte", b.fill, b, "")
refused("#2 .*out of range", b.fill, b, 256)
refused("#2 .*got nil", b.fill, b, nil)
refused("#4 .*run past", b.fill, b, 0, 2, 6)
equal(b:copy(1, "abcdef"), 7)
equal(b:copy(2, b, 1, 4), 6)
holds(b, "aabcdf")
b:copy(-2, "wxyz", -2)
holds(b, "aabcyz")
refused("#2 .*run past", b.copy, b, 6, "ab")
refused("#5 .*run past", b.copy, b, 1, "ab", 2, 2)
refused("#3 .*memory buffer or string expected", b.copy, b, 1, 7)

-- slice.
holds(b:slice(3), "bcyz")
holds(b:slice(3):slice(2, 2), "cy")
holds(b:slice(7), "")
refused("#2 .*position 8", b.slice, b, 8)
refused("#3 .*run past", b.slice, b, 3, 5)
refused("#1 .*MemoryBuffer expected, got string", b.slice, "abc", 1)

-- Each way to write, tried on each sort of buffer.
local writes = {
	function(v) v[1] = 88 end,
	function(v) v[1] = "X" end,
	function(v) v:write("b", 1, 88) end,
	function(v) v:from_table("b", 1, { 88 }) end,
	function(v) v:fill(88, 1, 1) end,
	function(v) v:copy(1, "X") end,
	host.scribble,
}
local reads = {
	tostring, buffer, host.upload, b.refs, b.pointer,
	function(v) return #v end,
	function(v) return v[1] end,
	function(v) return v:read "b" end,
	function(v) return v:to_table "b" end,
	function(v) return v:slice(1) end,
	function(v) b:copy(1, v) end,
	function(v) b:fill(v) end,
}
for _, write in ipairs(writes) do
	local lent = text "ab"
	host.upload(lent)
	write(lent)
	host.frame()
	equal(host.frame(), "ab")
	holds(lent, "Xb")
	refused("read%-only", write, buffer "ab")

	local hosted = buffer(host.lend "ab", 2, nil)
	host.upload(hosted)
	refused("host memory cannot be written", write, hosted)
	host.frame()
	host.frame()
	write(hosted)
	holds(hosted, "Xb")
end
local closed, freed = text "ab", text "ab"
closed:close()
closed:close()
getmetatable(freed).__gc(freed)
local expired = buffer(host.transient "ab", 2, nil)
host.frame()
local pointer, revoke = host.lend "ab"
local revoked = buffer(pointer, 2, nil)
revoke()
for why, dead in pairs { ["was closed"] = closed, ["was freed"] = freed, ["frame ended"] = expired, revoked = revoked } do
	equal(dead:valid(), false)
	for _, use in ipairs(writes) do refused(why, use, dead) end
	for _, use in ipairs(reads) do refused(why, use, dead) end
	refused(why, host.read_back, dead, "")
	dead:close()
end
equal(b:valid(), true)
return "ok"
