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
  return env
end

--- Mode is "run", "load" (only compile) or "trace" (run, and log line events too).
--- Lua 5.4.4 needs a fourth, since it says that a call's "(" is on the line of its callee.
return function(source, mode)
  local log = {}
  local function emit(...)
    local values = table.pack(...)
    for i = 1, values.n do values[i] = show(values[i]) end
    log[#log + 1] = table.concat(values, " ")
  end

  local chunk, message = load(source, "=case", "t", environment(emit))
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
  emit(pcall(chunk, 1, nil, "three"))
  debug.sethook()
  return table.concat(log, "\n")
end
