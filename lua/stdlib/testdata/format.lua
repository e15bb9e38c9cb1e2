local check = require "check"
local gives, fails = check.gives, check.fails

local format = string.format
for _, case in ipairs {
  { "%d", math.mininteger, "-9223372036854775808" }, { "%5d|", 42, "   42|" }, { "%-5d|", 42, "42   |" }, { "%05d", -42, "-0042" },
  { "%+d", 0, "+0" }, { "% i", 7, " 7" }, { "%06.3d", 7, "   007" }, { "%.0d", 0, "" }, { "%d", 3.0, "3" }, { "%d", "12", "12" },
  { "%u", -1, "18446744073709551615" }, { "%x", -1, "ffffffffffffffff" }, { "%#06X", 255, "0X00FF" }, { "%#x", 0, "0" },
  { "%#o", 8, "010" }, { "%#.0o", 0, "0" }, { "%c", 0, "\0" }, { "%-3c|", 65, "A  |" },
  { "%f", 1 / 3, "0.333333" }, { "%.0f", 0.5, "0" }, { "%.0f", 1.5, "2" }, { "%.2f", 0.125, "0.12" }, { "%.2f", 0.375, "0.38" },
  { "%.2f", 2.675, "2.67" }, { "%.2f", 9.999, "10.00" }, { "%.3f", 0.05, "0.050" }, { "%.1f", -0.0, "-0.0" }, { "%#.0f", 2, "2." },
  { "%.0f", 1e22, "10000000000000000000000" }, { "%.20f", 0.1, "0.10000000000000000555" }, { "%+08.2f", 1.5, "+0001.50" },
  { "%e", 12345.678, "1.234568e+04" }, { "%#.0E", 5, "5.E+00" }, { "%g", 100000, "100000" }, { "%g", 1e6, "1e+06" },
  { "%g", 0.0001, "0.0001" }, { "%G", 1e-5, "1E-05" }, { "%#g", 1.5, "1.50000" }, { "%#.3g", 1e10, "1.00e+10" }, { "%.0g", 25, "2e+01" },
  { "%06f", math.huge, "   inf" }, { "%G", -math.huge, "-INF" },
  { "%a", 1, "0x1p+0" }, { "%A", 0.1, "0X1.999999999999AP-4" }, { "%.1a", 1.999, "0x2.0p+0" }, { "%a", 0, "0x0p+0" },
  { "%a", 5e-324, "0x0.0000000000001p-1022" }, { "%010a", -1.5, "-0x01.8p+0" },
  { "%s", 1.0, "1.0" }, { "%s", "a\0b", "a\0b" }, { "%5.2s|", "abc", "   ab|" }, { "%-6s|", true, "true  |" }, { "%p", 1, "(null)" },
  { "%q", 'a"\\\n\r\0001\0x', '"a\\"\\\\\\\n\\13\\0001\\0x"' }, { "100%%", nil, "100%" },
} do
  gives(case[1], format(case[1], case[2]))(case[1], case[3])
end
gives(#format("%99.99f", -1e308))(410)
gives("table: " .. format("%p", check))(tostring(check))
for _, value in ipairs { 0.1, -1e300, 2 ^ 53, math.huge, -math.huge, math.mininteger, 7, true, "\0\1\r\n\127\255" } do
  gives(load("return " .. format("%q", value))())(value)
end
gives(format("%q %q", 0 / 0, nil))("(0/0) nil")
local nested = setmetatable({}, { __tostring = function() return format("[%d]", 5) end })
gives(format("a%sb%5sc", nested, nested))("a[5]b  [5]c")

fails("bad argument #3 to 'string.format' (no value)", format, "%d%d", 1)
fails("number has no integer representation", format, "%d", 1.5)
fails("string contains zeros", format, "%5s", "\0")
fails("value has no literal form", format, "%q", {})
fails("specifier '%q' cannot have modifiers", format, "%1q", "")
fails("invalid conversion '%y' to 'format'", format, "%y", 1)
fails("invalid conversion '%' to 'format'", format, "%", 1)
fails("invalid format (too long)", format, "%" .. ("0"):rep(21) .. "d", 1)
for _, bad in ipairs { "%100d", "%.100f", "%#d", "%+x", "%05s", "%.1c", "%1-d" } do
  fails("invalid conversion specification: '" .. bad .. "'", format, bad, 1)
end

return "done"
