-- Operands pass through id so that the VM, not the compiler, computes them.
local function id(x) return x end
local max, min = math.maxinteger, math.mininteger

equal(id(max) + 1, min)
equal(id(min) - id(1), max)
equal(id(3) * 0.5, 1.5)
equal(id(6) / id(3), 2.0)
equal(id(2) ^ 10, 1024.0)
equal(-id(min), min)
equal(1 / -id(0.0), -math.huge)
for _, case in ipairs { { 7, 2, 3, 1 }, { -7, 2, -4, 1 }, { 7, -2, -4, -1 }, { -7, -2, 3, -1 }, { min, -1, min, 0 },
	{ 7.5, 2, 3.0, 1.5 }, { -7.5, 2, -4.0, 0.5 } } do
	equal(case[1] // case[2], case[3])
	equal(case[1] % case[2], case[4])
end
fails("divide by zero", function() return id(1) // 0 end)
fails("attempt to perform 'n%0'", function() return id(1) % 0 end)

equal(id(1) << 63, min)
equal(id(1) << id(64), 0)
equal(id(-1) >> 1, max)
equal(id(8) >> id(-1), 16)
equal(id(-1) >> id(min), 0)
equal(id(3.0) & 1, 1)
equal(~id(0) ~ 1, -2)
fails("number (local 'half') has no integer representation", function() local half = 0.5 return half | 1 end)
fails("bitwise operation on a string value", function() return id "1" | 1 end)
equal(id "10" + 1, 11)

-- Integers and floats compare by their mathematical values.
assert(id(max) < 2.0 ^ 63 and id(max) + 0.0 == 2.0 ^ 63 and id(max) ~= 2.0 ^ 63)
assert(id(2.0 ^ 53) < 9007199254740993)
assert(id(1) == 1.0 and id(1.0) == 1 and id(0.0) == -0.0)
local nan = id(0) / 0
equal(joined(nan == nan, nan < 1, nan >= 1, 1 <= nan), "false false false false")
assert(id "a" < "b" and id "a" <= "a" and id "a\0b" > "a\0a")
fails("attempt to compare number with nil", function() return 1 < id(nil) end)
fails("attempt to compare two table values", function() return {} <= {} end)

-- An integer whose bits look like an object's tag is still an integer.
for kind = 0, 15 do
	local n = kind << 28
	equal(type(n), "number")
	fails("attempt to index a number", function() return n.x end)
	fails("attempt to call a number", function() return n() end)
end

local function steps(from, to, by)
	local list = {}
	for i = from, to, by do list[#list + 1] = i end
	return joined(table.unpack(list))
end
equal(steps(1, 3, 1), "1 2 3")
equal(steps(3, 1.5, -1), "3 2")
equal(steps(1, 0, 1), "")
equal(steps(1, 2, 0.5), "1.0 1.5 2.0")
equal(steps(max - 1, math.huge, 1), joined(max - 1, max))
equal(steps(min + 1, min, -1), joined(min + 1, min))
equal(steps(min, max, max), joined(min, -1, max - 1))
fails("'for' step is zero", steps, 1, 2, 0)
fails("bad 'for' limit (number expected, got table)", steps, 1, {}, 1)

equal(1 .. id(2.0) .. "x" .. -0.5, "12.0x-0.5")
equal(("x"):rep(41) .. "", ("x"):rep(40) .. "x")
return "done"
