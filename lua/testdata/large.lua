-- Sources that outgrow the instructions' operands.

local function repeated(count, template)
  local parts = {}
  for i = 1, count do parts[i] = template:gsub("#", i) end
  return table.concat(parts)
end

local function run(source, ...)
  local f = assert(load(source))
  local results = joined(f(...))
  equal(joined(assert(load(string.dump(f, true)))(...)), results)
  return results
end

-- Constants beyond the reach of a 16-bit operand, in every position.
local crowd = "local _ = {" .. repeated(4200, "#.5,") .. "}\n"
equal(run(crowd .. [[
  local t = { far = 1, [70000] = 2 }
  function t:method(n) return self.far + n end
  t.far, farGlobal = t.far + 0.25, 3
  t[t] = "value"
  return t:method(t[70000]), 10 - farGlobal, t.far < 1.75, t[t] == "value", t[t]:upper()
]]), "3.25 7 true true VALUE")
fails("global 'absent'", load(crowd .. "absent()"))
fails("field 'absent'", load(crowd .. "local t = {}; t.absent()"))
fails("method 'absent'", load(crowd .. "local t = {}; t:absent()"))

-- Branches beyond the reach of one.
local far = ("n = n + 1 "):rep(66000)
equal(run("local n = 0; repeat if n ~= 66000 then " .. far .. " else n = n + 1 end until n > 70000; return n"), "132001")

-- More items and more fields than a new table is told of.
equal(run("local t = {" .. ("1,"):rep(66000) .. "...}; return #t, t[66002]", "a", "b"), "66002 b")
equal(run("local t = {" .. ("nil,"):rep(100) .. repeated(66000, "[-#]=1,") .. "7}; return t[101], t[-66000]"), "7 1")

-- A full frame.
equal(run("return select('#', " .. ("0,"):rep(250) .. "0)"), "251")

return "done"
