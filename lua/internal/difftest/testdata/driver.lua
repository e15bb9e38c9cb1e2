-- Runs one case and returns a transcript of all that it did. The same file runs on
-- both implementations.

local function show(value)
  local kind = math.type(value) or type(value)
  if value ~= value then
    return "nan"
  elseif kind == "float" then
    return ("%.13g."):format(value) -- The last digits of a power may differ.
  elseif kind == "string" then
    return ("%q"):format(value)
  elseif kind == "integer" or kind == "boolean" then
    return tostring(value)
  end
  return kind
end

local function environment(emit)
  local env = setmetatable({ emit = emit }, { __index = _G })

  -- Every loop and function calls tick, so that every program ends.
  local ticks = 0
  function env.tick()
    ticks = ticks + 1
    if ticks > 60 then error("out of ticks", 0) end
  end

  function env.yield(...)
    if coroutine.isyieldable() then return coroutine.yield(...) end
  end

  -- An object logs each of its metamethods, and yields from it where it can.
  local meta, ids = {}, {}
  for event in ("add sub mul div mod pow idiv band bor bxor shl shr unm bnot concat len "
      .. "eq lt le index newindex call close"):gmatch("%a+") do
    meta["__" .. event] = function(a, b, c)
      emit(event, ids[a] or a, ids[b] or b, c)
      env.yield(event)
      return (event ~= "le" and event ~= "index") and #event or nil
    end
  end
  function env.object(id)
    local object = setmetatable({}, meta)
    ids[object] = "object " .. show(id)
    return object
  end

  -- One variable of each of the grammar's types.
  env.int, env.num, env.str, env.any = 3, 1.5, "s", false
  env.fun = function(...) return ... end
  env.rec = { 10, 20, x = 4, method = env.fun }
  env.obj = env.object(0)
  env.co = coroutine.create(env.fun)
  return env, function() ticks = 0 end
end

-- What the hot loops use. It is loaded anew for each, so that it has no history.
local hotGlobals = [[
local type, math_type, pack, unpack, getinfo, getlocal = type, math.type, string.pack, string.unpack, debug.getinfo, debug.getlocal
math = setmetatable({}, { __index = math })
step = 0

function digest(v)
  local kind = math_type(v) or type(v)
  if kind == "integer" then return v end
  if kind == "float" then return v ~= v and 3 or unpack("i8", pack("d", v)) ~ 5 end
  if kind == "string" then return #v + 256 * (v:byte(-1) or 0) end
  return #kind + (v and 16 or 0)
end
local sum = 0
function see(a, b) sum = (sum * 31 + digest(a)) * 31 + digest(b) end
function seen() return sum end

-- These look at the frame of their caller.
function where() return getinfo(2, "l").currentline, getinfo(2, "t").istailcall end
function variable(n)
  local name, value = getlocal(2, n)
  if name and name:find "^%a" then return value end
end
function setVariable(n)
  local name = getlocal(2, n)
  if name and name:find "^num" then debug.setlocal(2, n, step + 0.5) end
end
function setUpvalue(fn, value)
  for n = 1, 10 do
    local name = debug.getupvalue(fn, n)
    if name and (name:find "^num" or name:find "^int") then debug.setupvalue(fn, n, value) end
  end
end

local Point = { y = 2 }
Point.__index = Point
function point(x, y) return setmetatable({ x = x, y = y }, Point) end
function grown(x)
  local p = setmetatable({}, Point)
  for _, key in ipairs { "a", "b" } do p[key] = x end
  p.x, p.y, p.z = x, 1, 2
  return p
end
function Point.__add(a, b) return point(a.x + b.x, a.y + b.y) end
function Point.__unm(a) return point(-a.x, -a.y) end
function Point.__mul(a, b)
  if type(a) == "number" then a, b = b, a end
  return point(a.x * b, a.y * b)
end
function Point.__lt(a, b) return a.x < b.x end
function Point.__le(a, b) return a.x <= b.x and 1 or nil end
function Point.__len(a) return a.y end
function Point.__call(a, k) return a.x + k end
function Point:sum() return self.x + self.y end
function Point:move(by) self.x = self.x + by end
_ENV.Point, Derived = Point, setmetatable({}, Point)
for name, fn in pairs(Point) do Derived[name] = name:find "^__" and fn or nil end
Derived.__index = Derived
function Derived:sum() return self.x - self.y end

local behind = {}
proxy = setmetatable({}, { __index = function(_, k) return behind[k] or 1 end, __newindex = function(_, k, v) behind[k] = v end })
chain = setmetatable({}, { __index = function(t, n) return n > 0 and t[n - 1] + n or 0.5 end })
closer = setmetatable({}, { __close = function() sum = sum + 1 end })
function upTo(last, i) if i < last then return i + 1, i * i end end
long = {}
for i = 1, 340 do long[i] = i * 7 % 11 end
function fun(_, x) return x end
function maker(x) return point(x, 1) end
vec, list, map = point(1, 2.5), { 1, 2, 3, 4 }, { a = 1 }
]]

--- Mode is "run", "heat" (run a hot loop), "load" (only compile) or "trace" (run, and log line events too).
--- Lua 5.4.4 needs a fifth, since it says that a call's "(" is on the line of its callee.
return function(source, mode)
  local log = {}
  local function emit(...)
    local values = table.pack(...)
    for i = 1, values.n do values[i] = show(values[i]) end
    log[#log + 1] = table.concat(values, " ")
  end

  local env, rewind = environment(emit)
  if mode == "heat" then assert(load(hotGlobals, "=globals", "t", env))() end
  local chunk, message = load(source, "=case", "t", env)
  if mode == "load, but for a call's line" then
    return ((message or "loaded"):gsub(" %(to close '%(' at line %d+%)", ""))
  elseif not chunk or mode == "load" then
    return message or "loaded"
  end
  if mode == "trace" then
    debug.sethook(function(_, line)
      if debug.getinfo(2, "S").source == "=case" then log[#log + 1] = "line " .. line end
    end, "l")
  end
  -- Later runs meet machine code that was built from what the earlier ones did.
  for _ = 1, mode == "run" and 4 or 1 do
    emit(pcall(chunk, 1, nil, "three"))
    rewind()
  end
  debug.sethook()
  return table.concat(log, "\n")
end
