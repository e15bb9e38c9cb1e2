local up = {}

local function arithmetic(a, b)
  local scale <const> = 2 ^ 4 - 6
  a = a * scale + b
  b = 1 + -b // 2 - (3 - a)
  return a & 0xff | ~b << 2, #up .. "-" .. a
end

local function logic(a, b, c)
  a = a or 5
  b = c and a or b
  local less = a < b
  local within = 0 <= a and a < 10
  return not less, within or c.default
end

local function tables(t, k, ...)
  t.name, t[1], t[k] = up.name, up[2], true
  k, t[k] = 1, 2
  return { 1, 2, x = t:method(k), [k] = 0, ... }
end

return arithmetic(logic(tables()))
