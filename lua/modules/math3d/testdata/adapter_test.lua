local check, math3d = require "check", require "math3d"
local adapter = require "math3d.adapter" (assert(math3d._COBJECT))

check.is({ adapter.matrix(print, 1, 0), adapter.vector(print, 2), adapter.format(print, "mv", 3) }, { print, print, print })

local choose = adapter.variant(function(...) return "matrix", ... end, function(...) return "vector", ... end, 2)
for _, m in ipairs { math3d.matrix(), math3d.ref(math3d.matrix()), math3d.tovalue(math3d.matrix()), { s = 2 },
	math3d.array_matrix { {} } } do
	check.is({ choose("first", m, 3) }, { "matrix", "first", m, 3 })
end
for _, v in ipairs { math3d.vector(), math3d.ref(math3d.vector()), { 1, 2, 3 }, { 1, 2, 3, 4 } } do
	check.is({ choose("first", v) }, { "vector", "first", v })
end

local length = adapter.variant(math3d.transpose, math3d.length, 1)
check.is(length { 3, 4, 0 }, 5)
check.refused("adapter_test.lua:" .. debug.getinfo(1, "l").currentline .. ": bad argument #1 to 'length'", function() length { 1 } end)

for _, name in ipairs { "getter", "output_matrix", "output_vector", "output_quat" } do
	check.refused("wraps C functions", adapter[name], print, 1)
end

return "ok"
