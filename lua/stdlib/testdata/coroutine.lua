local check = require "check"
local gives, fails = check.gives, check.fails

local main, isMain = coroutine.running()
gives(isMain, coroutine.isyieldable(), coroutine.status(main))(true, false, "running")
local co = coroutine.create(function(a, b)
  gives(coroutine.status(main), coroutine.isyieldable(), coroutine.isyieldable(main))("normal", true, false)
  return coroutine.yield(a + b)
end)
gives(coroutine.status(co))("suspended")
gives(coroutine.resume(co, 1, 2))(true, 3)
gives(coroutine.resume(co, "x", nil))(true, "x", nil)
gives(coroutine.status(co), coroutine.resume(co))("dead", false, "cannot resume dead coroutine")
fails("thread expected, got number", coroutine.resume, 1)
fails("function expected", coroutine.wrap)
fails("cannot close a running coroutine", coroutine.close, main)

local closing = coroutine.create(function()
  local _ <close> = setmetatable({}, { __close = function() error("late", 0) end })
  coroutine.yield()
end)
coroutine.resume(closing)
gives(coroutine.close(closing))(false, "late")
gives(coroutine.close(closing))(true)
fails("inside", coroutine.wrap(function() error("inside") end))

-- The library functions that a coroutine can yield across, and some that it cannot.
local function resumedWith(value, f, ...)
  local wrapped = coroutine.wrap(f)
  wrapped(...)
  return wrapped(value)
end
gives(resumedWith(5, pcall, coroutine.yield))(true, 5)
gives(resumedWith(5, xpcall, coroutine.yield, print))(true, 5)
gives(resumedWith(5, dofile, check.save("yields", "return coroutine.yield() + 1")))(6)
gives(resumedWith(5, pairs, setmetatable({}, { __pairs = coroutine.yield })))(5, nil, nil)
fails("attempt to yield across a C-call boundary", coroutine.wrap(table.sort), { 1, 2 }, coroutine.yield)
fails("attempt to yield across a C-call boundary", coroutine.wrap(string.gsub), "a", ".", coroutine.yield)

return "done"
