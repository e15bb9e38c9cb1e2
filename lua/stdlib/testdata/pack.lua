local check = require "check"
local gives, fails = check.gives, check.fails

local pack, unpack, packsize = string.pack, string.unpack, string.packsize
for _, case in ipairs {
  { "<i2", -2, "\xfe\xff" }, { ">I3", 0x010203, "\1\2\3" }, { "b", -128, "\x80" }, { "B", 255, "\xff" },
  { "<i10", -2, "\xfe" .. ("\xff"):rep(9) }, { ">I9", -1, "\0" .. ("\xff"):rep(8) }, { ">i16", 258, ("\0"):rep(14) .. "\1\2" },
  { ">f", 1.0, "\x3f\x80\0\0" }, { "<d", -2.0, "\0\0\0\0\0\0\0\xc0" },
  { "z", "ab", "ab\0" }, { ">s2", "ab", "\0\2ab" }, { "c2", "ab", "ab" }, { "< !4 x i4", 1, "\0\0\0\0\1\0\0\0" }, { "!2 b Xi8", 1, "\1\0" },
} do
  gives(case[1], pack(case[1], case[2]))(case[1], case[3])
  gives(unpack(case[1], case[3]))(case[2], #case[3] + 1)
end
gives(pack("c4", "a"), packsize("bhijfdn"), packsize("!8 b d c3 h"), packsize("b d"))("a\0\0\0", 35, 22, 9)
gives(unpack("B", "abc", -1))(99, 4)
gives(unpack("", "abc", 4))(4)
for _, count in ipairs { 15, 16, 17, 32, 40 } do
  local results = { unpack(("B"):rep(count), ("\1"):rep(count)) }
  gives(table.concat(results))(("1"):rep(count) .. count + 1)
end

fails("integer overflow", pack, "b", 128)
fails("unsigned overflow", pack, "I2", -1)
fails("bad argument #3 to 'string.pack' (number expected, got nil)", pack, "bb", 1)
fails("string longer than given size", pack, "c1", "ab")
fails("string length does not fit in given size", pack, "s1", ("x"):rep(256))
fails("string contains zeros", pack, "z", "\0")
fails("integral size (17) out of limits [1,16]", pack, "i17", 1)
fails("missing size for format option 'c'", pack, "c", "")
fails("invalid format option 'q'", pack, "q")
fails("invalid next option for option 'X'", pack, "Xz")
fails("format asks for alignment not power of 2", pack, "!4 i3", 1)
fails("variable-length format", packsize, "z")
fails("format result too large", packsize, "c2000000000 c2000000000")
fails("data string too short", unpack, "i4", "abc")
fails("data string too short", unpack, "<s8", ("\xff"):rep(9))
fails("unfinished string for format 'z'", unpack, "z", "abc")
fails("initial position out of string", unpack, "b", "a", 3)
fails("9-byte integer does not fit into Lua Integer", unpack, ">i9", "\1" .. ("\0"):rep(8))

return "done"
