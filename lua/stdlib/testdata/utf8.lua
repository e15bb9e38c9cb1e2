local check = require "check"
local gives, fails = check.gives, check.fails

local text = "aé€😀"
gives(utf8.char(97, 0xe9, 0x20ac, 0x1f600), utf8.char())(text, "")
gives(utf8.codepoint(text, 1, -1))(97, 0xe9, 0x20ac, 0x1f600)
gives(utf8.len(text), utf8.len(text, 4), utf8.len(text, #text + 1), select(2, text:gsub(utf8.charpattern, "")))(4, 2, 0, 4)
local seen = {}
for position, code in utf8.codes(text) do seen[#seen + 1] = position .. ":" .. code end
gives(table.concat(seen, " "))("1:97 2:233 4:8364 7:128512")
gives(utf8.offset(text, 3), utf8.offset(text, 5), utf8.offset(text, 6))(4, 11, nil)
gives(utf8.offset(text, -1), utf8.offset(text, -5), utf8.offset(text, 0, 6))(7, nil, 4)

for size, first in ipairs { 0, 0x80, 0x800, 0x10000, 0x200000, 0x4000000 } do
  gives(#utf8.char(first), utf8.codepoint(utf8.char(first), 1, 1, true))(size, first)
  gives(#utf8.char(math.max(first - 1, 0)))(math.max(size - 1, 1))
end
for _, onlyLax in ipairs { 0xd800, 0x110000, 0x7fffffff } do
  gives(utf8.len(utf8.char(onlyLax), 1, -1, true), utf8.len(utf8.char(onlyLax)))(1, nil, 1)
end
for _, invalid in ipairs { "\xc0\x80", "\xe2\x82", "\x80", "\xfe\x80\x80\x80\x80\x80\x80", "\xe0\x9f\xbf" } do
  gives(utf8.len("a" .. invalid, 1, -1, true))(nil, 2)
  fails("invalid UTF-8 code", utf8.codepoint, invalid)
  fails("invalid UTF-8 code", function() for _, code in utf8.codes("a" .. invalid, true) do assert(code) end end)
end
fails("value out of range", utf8.char, 1 << 31)
fails("out of bounds", utf8.codepoint, "a", 2)
fails("initial position out of bounds", utf8.len, "a", 3)
fails("final position out of bounds", utf8.len, "a", 1, 2)
fails("position out of bounds", utf8.offset, "a", 1, -2)
fails("initial position is a continuation byte", utf8.offset, text, 1, 3)

return "done"
