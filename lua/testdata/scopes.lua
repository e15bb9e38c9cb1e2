-- Variables are closed on every way out of their scope.
-- luacheck: ignore y _ENV 421 431 511

local function results(functions)
  for i, f in ipairs(functions) do functions[i] = f() end
  return table.concat(functions, " ")
end

do -- Each round of a loop has its own variables, however the round ends.
  local list, n = {}, 0
  repeat
    local mine = n
    list[#list + 1] = function() return mine end
    n = n + 1
  until mine == 2
  while true do
    local mine = n
    list[#list + 1] = function() return mine end
    n = n + 1
    if n == 5 then break end
  end
  for i = 5, 7 do
    local mine = i
    list[#list + 1] = function() return mine end
    if i == 6 then goto continue end
    local double = mine * 2
    mine = double
    ::continue::
  end
  equal(results(list), "0 1 2 3 4 10 6 14")
end

do -- A goto closes a variable that is only captured further down.
  local list = {}
  ::again::
  local mine = #list
  ::retry::
  if #list == 2 then goto done end
  if #list > mine then goto again end
  list[#list + 1] = function() return mine end
  goto retry
  ::done::
  equal(results(list), "0 1")
end

do -- So does a return.
  local function make(value)
    local get
    while true do
      if get then return get end
      get = function() return value end
    end
  end
  equal(results { make(1), make(2) }, "1 2")
end

do -- A goto closes at once, even if its label ends a block that has other locals.
  local closed = false
  do
    do
      local _ <close> = setmetatable({}, { __close = function() closed = true end })
      goto out
    end
    local _ = 1
    ::out::
  end
  equal(closed, true)
end

do -- A name means what it did before, until its declaration is over.
  local x <const> = 1
  local function inner()
    local x = x + 1
    do local x <const> = 10; equal(x, 10) end
    return x
  end
  equal(joined(inner(), x, debug.getupvalue(inner, 2)), "2 1")
  local function sandboxed(_ENV) y = x; return y end
  equal(joined(sandboxed {}, y), "1 nil")
end

return "done"
