-- renderer: noop
-- Mistakes that scripts make with buffers, and valid calls that look like them.
local bgfx, scene = require "bgfx", require "scene"
local case, equal, buffer = scene.case, scene.equal, bgfx.memory_buffer

-- The error must name the script's line, and the cause.
local function refused(name, cause, f)
	case(name, function() scene.refused("mistakes_test%.lua:%d+: .*" .. cause, f) end)
end

refused("slice past the end", "24 bytes at position 1 run past", function() buffer("abcd", 1, 24) end)
refused("negative size", "out of range", function() buffer(-1) end)
refused("huge size", "out of range", function() buffer(1 << 50) end)
refused("partial record", "partial record", function() buffer("fffd", { 1, 2, 3, 4, 5, 6 }) end)
refused("fraction in an integer field", "1.5 does not fit", function() buffer("w", { 1.5 }) end)
refused("index too large for 16 bits", "element 3: 70000", function() bgfx.create_index_buffer { 0, 1, 70000 } end)
refused("empty layout string", "is empty", function() buffer("", { 1, 2, 3 }) end)
refused("unknown layout letter", "unknown code", function() buffer("ff?", { 1, 2, 3 }) end)
refused("write past the end", "position 5", function() buffer(4)[5] = 1 end)
refused("write to a string slice", "read%-only", function() buffer("abcd")[1] = 1 end)
refused("pointer with too large a size", "extent is 48", function()
	buffer(bgfx.transient_buffer("fffd"):alloc(3, scene.layout), 1 << 28)
end)
refused("handle taken for bytes", "bad argument #1", function() buffer(scene.red) end)
refused("method without its colon", "MemoryBuffer expected", function() buffer(4).read "d" end)
refused("list taken for data", "memory buffer or string expected", function()
	bgfx.create_vertex_buffer({ 1, 2, 3, 4 }, scene.layout)
end)
refused("closed buffer handed over", "was closed", function()
	local closed = scene.triangle(scene.RED)
	closed:close()
	bgfx.create_vertex_buffer(closed, scene.layout)
end)

case("offset without a size", function() equal(tostring(buffer("abcdefgh", 5)), "efgh", "bytes") end)
case("slice of a buffer", function() equal(tostring(buffer(buffer "abcdefgh", 1, 4)), "abcd", "bytes") end)

case("reused storage is zeroed", function()
	for _ = 1, 100 do buffer(512)[1] = ("old data"):rep(64) end
	scene.collect()
	for _ = 1, 100 do equal(tostring(buffer(512)) == ("\0"):rep(512), true, "zeroed") end
end)

return scene.result()
