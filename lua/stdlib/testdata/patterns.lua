local check = require "check"
local gives, fails = check.gives, check.fails

gives(("a.b"):find(".", 1, true))(2, 2)
gives(("abc"):find("", 4))(4, 3)
gives(("abc"):find("", 5))(nil)
gives(("f(x)"):find(")"))(4, 4)
gives(("abcabc"):find("(b)()c", -3))(5, 6, "b", 6)
gives(("abc"):match("^b"), ("abc"):match("^b", 2), ("a^b$c"):match("a^b$c"), ("abc"):match("b$"))(nil, "b", "a^b$c", nil)

local everyByte = {}
for i = 0, 255 do everyByte[i + 1] = string.char(i) end
everyByte = table.concat(everyByte)
for class, size in pairs { a = 52, c = 33, d = 10, g = 94, l = 26, p = 32, s = 6, u = 26, w = 62, x = 22 } do
  gives(select(2, everyByte:gsub("%" .. class, "")))(size)
  gives(select(2, everyByte:gsub("[%" .. class:upper() .. "]", "")))(256 - size)
end
for set, members in pairs {
  ["[a-c]"] = "abc", ["[]a]"] = "]a", ["[a-]"] = "-a", ["[%]%-]"] = "-]", ["[c-a]"] = "", ["[x^]"] = "^x", ["[^\1-\255]"] = "\0",
} do
  local found = ""
  for member in everyByte:gmatch(set) do found = found .. member end
  gives(found)(members)
end

-- Repetitions give back exactly as much as what follows needs.
gives(("aaab"):match("(a*)(ab)"))("aa", "ab")
gives(("aaab"):match("(a+)(a+)(b?)"))("aa", "a", "b")
gives(("aaab"):match("(a-)(a?b)"))("aa", "ab")
gives(("ab"):match("a?ab"), ("ab"):match("a?c"), ("aa"):match("a+b*a"), ("b"):match("a+"))("ab", nil, "aa", nil)
gives(("<a><b>"):match("<(.*)>"), ("<a><b>"):match("<(.-)>"))("a><b", "a")
gives(("  x y "):match("^%s*(.-)%s*$"))("x y")
gives(("12 x"):match("%d+%f[%d]"), ("x12"):match("%a*%f[%d]%d"))(nil, "x1")
gives(("f(a(b))c)"):match("%b()"), ("'a'b'"):match("%b''"), ("(("):match("%b()"))("(a(b))", "'a'", nil)
gives(([[say "it's" now]]):match("([\"'])(.-)%1"))('"', "it's")
gives(("abc"):match("((a)(b))()"))("ab", "a", "b", 3)
gives(select("#", ("x"):rep(32):match(("(.)"):rep(32))))(32)

-- A malformed piece is an error only once a match reaches it.
for pattern, message in pairs {
  ["a%"] = "malformed pattern (ends with '%')", ["a[b"] = "malformed pattern (missing ']')", ["a[]"] = "missing ']'",
  ["a%b("] = "missing arguments to '%b'", ["a%fb"] = "missing '[' after '%f' in pattern", ["a)"] = "invalid pattern capture",
  ["a("] = "unfinished capture", ["a%1"] = "invalid capture index %1", ["(a%1)"] = "invalid capture index %1",
  ["a%0"] = "invalid capture index %0", ["a" .. ("()"):rep(33)] = "too many captures",
} do
  fails(message, string.match, "a", pattern)
  gives(string.match("b", pattern))(nil)
end
fails("pattern too complex", string.match, ("a"):rep(300), ("a?"):rep(300))
gives(#("a"):rep(5000):match(("."):rep(4000)))(4000)

local function all(...)
  local found = {}
  for a, b in string.gmatch(...) do found[#found + 1] = a .. (b or "") end
  return table.concat(found, "|")
end
gives(all("a=1, b=2", "(%w)=(%w)"), all("ab c", "%a*"), all("abc", "()", 3), all("a^a", "^a"))("a1|b2", "ab|c", "3|4", "^a")
gives(all("abc", ".", 5), all(("x"):rep(600), "()" .. ("x"):rep(300)))("", "1|301")

gives(("abc"):gsub("", "-"))("-a-b-c-", 4)
gives(("ab c"):gsub("%a*", "x"))("x x", 2)
gives(("aaa"):gsub("^a", "b"))("baa", 1)
gives(("aaa"):gsub("a", 1.5, 2))("1.51.5a", 2)
gives(("aaa"):gsub("a", "b", -1))("aaa", 0)
gives(("k=v"):gsub("(%w)()=(%w)", "%3%%%2%1%0"))("v%2kk=v", 1)
gives(("abc"):gsub(".", { a = 1, b = false }))("1bc", 3)
gives(("ab"):gsub("(.)(.)", function(a, b) return b .. a end))("ba", 1)
fails("invalid use of '%' in replacement string", string.gsub, "a", "a", "%")
fails("invalid capture index %2", string.gsub, "a", "a", "%2")
fails("invalid replacement value (a table)", string.gsub, "a", "a", { a = {} })
fails("string/function/table expected, got no value", string.gsub, "a", "a")

-- A replacement may use the same pattern and buffers, fail, or push the pattern out of the cache.
gives(("ab cd"):gsub("%a+", function(word)
  pcall(string.gsub, "junk", "k", error)
  for i = 1, 300 do word:match(i .. ".") end
  return (word:gsub("%a+", function(same) return ("<%s>"):format(same) end))
end))("<ab> <cd>", 2)
local function endless() return ("a"):gsub(".", endless) end
fails("stack overflow", endless)

return "done"
