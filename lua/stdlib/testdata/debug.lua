local check = require "check"
local gives, fails = check.gives, check.fails

local sample = load("local shared = 1\nreturn function(a, b, ...)\nreturn shared, debug.getinfo(1)\nend", "=sample")()
local _, info = sample()
gives(info.source, info.short_src, info.what, info.linedefined, info.lastlinedefined)("=sample", "sample", "Lua", 2, 4)
gives(info.currentline, info.name, info.namewhat, info.func, info.istailcall)(3, "sample", "local", sample, false)
gives(info.nups, info.nparams, info.isvararg, info.ftransfer, info.activelines)(2, 2, true, 0, nil)
info = debug.getinfo(sample, "Lln")
gives(info.activelines[3], info.activelines[1], info.currentline, info.name, info.source)(true, nil, -1, nil, nil)
gives(debug.getinfo(print).what, debug.getinfo(print, "L").activelines, debug.getinfo(1000))("C", nil, nil)
fails("invalid option", debug.getinfo, 1, "SxS")
fails("invalid option '>'", debug.getinfo, 1, ">S")

gives(debug.getlocal(sample, 2), debug.getlocal(sample, 3))("b", nil)
local co = coroutine.create(function(x, ...)
  coroutine.yield()
  return x, ...
end)
coroutine.resume(co, 1, "extra")
gives(debug.getlocal(co, 1, 1))("x", 1)
gives(debug.getlocal(co, 1, -1))("(vararg)", "extra")
gives(debug.getlocal(co, 1, 50), debug.setlocal(co, 1, 50, 0), debug.setlocal(co, 1, 1, 9))(nil, nil, "x")
fails("level out of range", debug.getlocal, co, 5, 1)
assert(debug.traceback(co, "note"):find("^note\nstack traceback:\n\t%[C%]: in function 'coroutine.yield'"))
gives(coroutine.resume(co))(true, 9, "extra")
gives(debug.traceback(check), debug.traceback(nil, 1000))(check, "stack traceback:")

local other = "other"
local function reader() return other end
gives(debug.setupvalue(sample, 1, 5), debug.getupvalue(sample, 1))("shared", "shared", 5)
gives(debug.getupvalue(sample, 3))()
gives(debug.upvalueid(sample, 1) == debug.upvalueid(reader, 1), debug.upvalueid(sample, 3))(false, nil)
debug.upvaluejoin(sample, 1, reader, 1)
gives(debug.upvalueid(sample, 1) == debug.upvalueid(reader, 1), (sample()))(true, "other")
fails("invalid upvalue index", debug.upvaluejoin, sample, 1, reader, 2)
fails("Lua function expected", debug.upvaluejoin, sample, 1, coroutine.wrap(print), 1)

local meta = { __metatable = "hidden", __tostring = function() return "a number" end }
gives(debug.setmetatable(1, meta), debug.getmetatable(2), tostring(3), ("%s"):format(4))(1, meta, "a number", "a number")
debug.setmetatable(1, nil)
gives(debug.getuservalue(io.stdout), debug.setuservalue(io.stdout, 1), debug.getuservalue(1))(nil, nil, nil)
fails("userdata expected", debug.setuservalue, {}, 1)
gives(debug.getregistry()._LOADED)(package.loaded)

local events = {}
local function hook(event, line) events[#events + 1] = line or event end
local traced = coroutine.create(load("local a = 1\nreturn a"))
debug.sethook(traced, hook, "lcr", 1000)
gives(debug.gethook(traced))(hook, "crl", 1000)
gives(debug.gethook(), debug.getregistry()._HOOKKEY[traced])(nil, hook)
coroutine.resume(traced)
gives(table.concat(events, " "))("call 1 2 return")
debug.sethook(traced)
gives(debug.gethook(traced))(nil)

return "done"
