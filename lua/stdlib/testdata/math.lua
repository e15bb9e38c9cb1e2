local check = require "check"
local gives, fails = check.gives, check.fails

local min, max = math.mininteger, math.maxinteger
gives(math.abs(-3), math.abs(-0.5), math.abs(min))(3, 0.5, min)
gives(math.floor(-1.5), math.ceil(-1.5), math.floor(max), math.floor(2 ^ 63), math.ceil("1.5"))(-2, -1, max, 2 ^ 63, 2)
gives(math.fmod(-7, 2), math.fmod(min, -1), math.fmod(5.5, -2), math.fmod(1, math.huge))(-1, 0, 1.5, 1.0)
fails("bad argument #2 to 'math.fmod' (zero)", math.fmod, 1, 0)
gives(math.modf(-2.5))(-2, -0.5)
gives(math.modf(4))(4, 0.0)
gives(math.modf(math.huge))(math.huge, 0.0)
gives(math.max(1, 2.5, 2), math.min(1, 1.0), math.max(max, 2 ^ 63))(2.5, 1, 2 ^ 63)
fails("value expected", math.min)
gives(math.tointeger(3.0), math.tointeger(3.5), math.tointeger(2 ^ 63), math.tointeger({}))(3, nil, nil, nil)
gives(math.type(1), math.type(1.0), math.type("1"), math.ult(1, -1), math.ult(-1, 1))("integer", "float", nil, true, false)
fails("number expected, got table", math.sin, {})

gives(math.sqrt(16), math.exp(0), math.exp(1), math.log(1), math.log(0))(4.0, 1.0, 2.718281828459045, 0.0, -math.huge)
gives(math.log(1 << 29, 2), math.log(1000, 10), math.log(81, 3))(29.0, 3.0, 4.0)
gives(math.sin(math.pi), math.cos(math.pi / 2), math.tan(math.pi / 4))(1.2246467991473532e-16, 6.123233995736766e-17, 0.9999999999999999)
gives(math.asin(1), math.acos(-1), math.atan(1), math.atan(0, -1))(math.pi / 2, math.pi, math.pi / 4, math.pi)
gives(math.deg(math.pi), math.rad(180))(180.0, math.pi)

-- These are C Lua's numbers for the seed.
gives(math.randomseed(42))(42, 0)
gives(math.random(0), math.random(), math.random(100), math.random(-5, 5), math.random(min, max))(
  -1276290044721465627, 0.45178389935924312, 76, 0, 2164128405858571189)
local first, second = math.randomseed()
local drawn = math.random(0)
math.randomseed(first, second)
gives(math.random(0), math.random(7, 7))(drawn, 7)
fails("interval is empty", math.random, 2, 1)
fails("wrong number of arguments", math.random, 1, 2, 3)

return "done"
