local check = require "check"
local gives, fails = check.gives, check.fails

gives(_VERSION, _G._G)("Lua 5.4", _G)
gives(assert(1))(1)
gives(assert(0, nil, 3))(0, nil, 3)
fails("assertion failed!", assert, false)
fails("value expected", assert)
local marker = {}
gives(pcall(assert, nil, marker))(false, marker)
gives(pcall(error))(false, nil)
gives(pcall(load("error('x')", "=chunk")))(false, "chunk:1: x")
gives(pcall(load("error('x', 0)", "=chunk")))(false, "x")
gives(pcall(load("local function f() error('x', 2) end\nf()", "=chunk")))(false, "chunk:2: x")
gives(pcall(error, 12))(false, 12)
gives(xpcall(error, function(e) return e .. "!" end, "x", 0))(false, "x!")
gives(xpcall(select, print, 2, "a", "b"))(true, "b")
fails("bad argument #2 to 'xpcall' (function expected, got no value)", xpcall, print)

gives(select("#"), select("#", nil, nil))(0, 2)
gives(select(-2, "a", "b", "c"))("b", "c")
gives(select(9, "a"))()
fails("index out of range", select, 0)
fails("index out of range", select, -2, "a")

gives(tonumber(" 0x10 "), tonumber("1e1"), tonumber("1 2"), tonumber({}))(16, 10.0, nil, nil)
gives(tonumber("zZ", 36), tonumber(" -101\n", 2), tonumber("+7", 8))(1295, -5, 7)
gives(tonumber("8", 8), tonumber("-", 10), tonumber("-+1", 10), tonumber("1.0", 10), tonumber("1\0", 10))(nil, nil, nil, nil, nil)
gives(tonumber("ffffffffffffffff", 16))(-1)
fails("base out of range", tonumber, "1", 37)
fails("string expected, got number", tonumber, 1, 10)

gives(tostring(1), tostring(-0.0), tostring(1e100), tostring(nil), tostring(true))("1", "-0.0", "1e+100", "nil", "true")
gives(tostring(setmetatable({}, { __tostring = function() return "me" end })))("me")
assert(tostring(setmetatable({}, { __name = "Point" })):find("^Point: 0x%x+$"))
fails("'__tostring' must return a string", tostring, setmetatable({}, { __tostring = function() return {} end }))
gives(type(nil), type(print), type(io.stdout), (type(coroutine.running())))("nil", "function", "userdata", "thread")

local guarded = setmetatable({}, { __metatable = false, __index = error, __newindex = error, __len = error, __eq = error })
gives(getmetatable(guarded), getmetatable({}), getmetatable("").__index)(false, nil, string)
fails("cannot change a protected metatable", setmetatable, guarded, nil)
fails("nil or table expected, got no value", setmetatable, {})
gives(rawget(rawset(guarded, 1, "x"), 1), rawget(guarded, 2), rawlen(guarded), rawequal(guarded, {}))("x", nil, 1, false)
gives(rawlen("abc"))(3)
fails("table or string expected", rawlen, 1)

gives(pairs(marker))(next, marker, nil)
gives(pairs(setmetatable({}, { __pairs = function() return 1, 2, 3, 4 end })))(1, 2, 3)
local sum = 0
for i, v in ipairs(setmetatable({ 5 }, { __index = { [2] = 7 } })) do sum = sum + i * v end
gives(sum)(19)

-- load
gives(load("return ...")(1, 2))(1, 2)
gives(load("return x", "n", "t", { x = 4 })())(4)
fails("_ENV", load("return x", "n", "t", nil))
gives(load("return 1", "n", "b"))(nil, "attempt to load a text chunk (mode is 'b')")
gives(load("x ="))(nil, [[[string "x ="]:1: unexpected symbol near <eof>]])
gives(load(string.dump(function() return 6 end), "n", "b")())(6)
gives(load(("return 1 + 20"):gmatch("."))())(21)
gives(load(("x x"):gmatch(".")))(nil, "(load):1: syntax error near 'x'")
gives(load(function() error(marker) end))(nil, marker)
assert(select(2, load(function() return true end)):find("reader function must return a string"))

for name, contents in pairs { mark = "\xef\xbb\xbf\n", shebang = "#!lua\n", both = "\xef\xbb\xbf#!lua\r\n" } do
  gives(dofile(check.save(name, contents .. "return debug.getinfo(1).currentline")))(2)
end
gives(dofile(check.save("binary", "#!lua\n" .. string.dump(function() return 8 end))))(8)
gives(dofile(check.save("comment", "# and no line break")))()
gives(loadfile(check.save("env", "return y"), "t", { y = 3 })())(3)
gives(loadfile(check.path("absent")))(nil, "cannot open " .. check.path("absent") .. ": No such file or directory")
fails("cannot read " .. check.path(".") .. ": Is a directory", dofile, check.path("."))

-- collectgarbage
gives(collectgarbage("stop"), collectgarbage("isrunning"), collectgarbage("restart"), collectgarbage("isrunning"))(0, false, 0, true)
collectgarbage("incremental")
gives(collectgarbage("generational"), collectgarbage("incremental", 160, 400))("incremental", "generational")
gives(collectgarbage("setpause", 200), collectgarbage("setstepmul", 100))(160, 400)
fails("invalid option 'sweep'", collectgarbage, "sweep")
local large = { ("x"):rep(1 << 20) }
collectgarbage()
local before = collectgarbage("count")
table.remove(large)
collectgarbage()
assert(before - collectgarbage("count") > 1000)
local finalized = false
setmetatable({}, { __gc = function() finalized = true end })
repeat collectgarbage("step") until finalized

return "done"
