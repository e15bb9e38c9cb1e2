local check = require "check"
local gives, fails = check.gives, check.fails

local min, max = math.mininteger, math.maxinteger
for _, s in ipairs { "abcdef", "abcdef" .. ("."):rep(100) } do
  gives(s:sub(2, 4), s:sub(0, 1), s:sub(3, 2), s:sub(min, 2), s:sub(max), s:sub(1, min))("bcd", "a", "", "ab", "", "")
  gives(s:sub(-#s + 1, -#s + 2), s:sub(1, max), s:len())("bc", s, #s)
end
gives(string.sub(12345, 2, 3))("23")
gives(("abc"):byte())(97)
gives(("abc"):byte(-2, 9))(98, 99)
gives(("abc"):byte(0))()
gives(("abc"):byte(3, 1))()
gives(string.char(("0123456789\0\255"):byte(1, -1)))("0123456789\0\255")
gives(string.char(), string.char(65))("", "A")
fails("bad argument #2 to 'string.char' (value out of range)", string.char, 1, 256)
fails("string slice too long", string.byte, ("x"):rep(2e6), 1, -1)
gives(("@aZ[`z{\xe9"):upper(), ("@Az[`Z{\xc9"):lower(), ("12"):upper())("@AZ[`Z{\xe9", "@az[`z{\xc9", "12")
gives(("ab\0"):reverse(), (""):reverse())("\0ba", "")

gives(("ab"):rep(3), ("ab"):rep(3, ","), ("ab"):rep(1, ","), ("ab"):rep(0), (""):rep(3, "-"))("ababab", "ab,ab,ab", "ab", "", "--")
gives((("abc"):rep(40000, "-") .. "-"):gsub("abc%-", ""))("", 40000)
fails("resulting string too large", string.rep, "ab", 1 << 30)
fails("resulting string too large", string.rep, "a", max, "b")
fails("unable to dump given function", string.dump, print)

gives("1" + 2, 2 * "0x10", "7" // "2", "7" % 2, "1" / 2, "2" ^ 2, -"3", "1.5" - 1)(3, 32, 3, 1, 0.5, 4.0, -3, 0.5)
gives("a" + setmetatable({}, { __add = function(a) return a .. "!" end }))("a!")
fails("attempt to add a 'string' with a 'number'", function() return "a" + 1 end)
fails("attempt to mul a 'table' with a 'string'", function() return {} * "1" end)

-- Long strings, which are changed a word at a time, agree with their bytes one by one.
for shift = 0, 8 do
  local all = ("aZ"):rep(shift):sub(1, shift + 2)
    .. ("."):rep(256):gsub("().", function(at) return string.char((at * 37 + shift) % 256) end)
  assert(all:upper() == all:gsub(".", string.upper) and all:lower() == all:gsub(".", string.lower))
  for at = 1, #all do assert(all:reverse():byte(-at) == all:byte(at)) end
end

return "done"
