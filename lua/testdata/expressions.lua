-- Code generation for expressions: operands that alias their result, short circuits,
-- constants and adjustment of lists.
-- luacheck: ignore 311 531

do -- A variable keeps its old value until the whole right side has been read.
  local a, b = 1, false
  a = b or a + 1; equal(a, 2)
  a = (a > 1 and b) or a; equal(a, 2)
  a = a and b and 5; equal(a, false)
  local t = { next = { value = 7 }, value = 1 }
  t = t.next.value + t.value; equal(t, 8)
  t = { t, t }; equal(t[2], 8)
  local kept = "old"
  pcall(function() kept = "new" .. {} end); equal(kept, "old")
end

do -- Every shape of three operands, as a value, assigned to an operand, and as a condition.
  local function both(x, y) if x then return y end return x end
  local function either(x, y) if x then return x end return y end
  local operators = { ["and"] = both, ["or"] = either }
  local operands = table.pack(nil, false, 3, true, false, true)
  local texts = { "a", "b", "c", "c > 2", "c == nil", "not a" }
  for first, f in pairs(operators) do
    for second, g in pairs(operators) do
      for n = 0, 6 * 6 * 6 - 1 do
        local i, j, k = n % 6 + 1, n // 6 % 6 + 1, n // 36 + 1
        local x, y, z = operands[i], operands[j], operands[k]
        local shape, want = "(%s %s %s) %s %s", g(f(x, y), z)
        if (i + j + k) % 2 == 0 then shape, want = "%s %s (%s %s %s)", f(x, g(y, z)) end
        local text = shape:format(texts[i], first, texts[j], second, texts[k])
        local source = [[
          local a, b, c = ...
          local v, n, taken = E, not (E), false
          if E then taken = true end
          c = E
          return v, c, n, taken]]
        equal(joined(load((source:gsub("E", text)))(nil, false, 3)), joined(want, want, not want, not not want))
      end
    end
  end
end

do -- A multiple assignment uses the tables and keys as they were before it.
  local t, i = {}, 1
  local old = t
  t[i], i, t.x, t = "first", 2, "field", {}
  equal(joined(old[1], old[2], old.x, next(t)), "first nil field nil")
  local function throughUpvalue() t.y, t = 5, nil end
  old = t
  throughUpvalue()
  equal(joined(old.y, t), "5 nil")
end

do -- Lists are cut and filled, and surplus values are still evaluated.
  local calls = 0
  local function three() calls = calls + 1; return 1, 2, 3 end
  local a, b, c, d = three(), three()
  equal(joined(a, b, c, d), "1 1 2 3")
  a, b = 4, 5, three(), three()
  equal(joined(a, b, calls), "4 5 4")
  local e, f <const> = three(), 9
  equal(joined(e, f), "1 9")
  equal(joined((three())), "1")
  equal(joined(true and three()), "1")
  equal(#{ three(), three() }, 4)
  equal(#{ three(), key = 1 }, 1)
  local function steps(...) for i = 1, 5, ... do a = i end return a end
  equal(steps(3, 100), 4)
end

do -- Folding changes no result, and constants that look alike stay apart.
  equal(joined(1, 1.0, 0.0, -0.0, "1", 2 ^ 53, 1 << 53), "1 1.0 0.0 -0.0 1 9.007199254741e+15 9007199254740992")
  equal(joined(-7 // 2, -7 % 2, 7.5 % -2, -1 >> 63, 1 << 64, ~5, 3.0 | 0, -2 ^ 2, 2 ^ 3 ^ 2), "-4 1 -0.5 1 0 -6 3 -4.0 512.0")
  equal(0x7fffffffffffffff + 1, math.mininteger)
  fails("attempt to divide by zero", function() return 1 // 0 end)
  fails("no integer representation", function() return 1.5 & 1 end)
end

do -- Metamethods get a constant on the side where it was written.
  local o = setmetatable({}, {
    __add = function(a) return type(a) end,
    __band = function(a) return type(a) end,
    __lt = function(a) return a == 1 end,
  })
  equal(joined(o + 1, 1 + o, o & 1, 1 & o), "table number table number")
  equal(joined(1 < o, o > 1, o < 1, 1 > o), "true true false false")
end

return "done"
