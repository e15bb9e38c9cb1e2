-- Views, single records and lists each have a fast path. All must store, and refuse, the same.
local bgfx = ...

local values = { 0.5, -0.0, 1e39, 1 / 0, 0 / 0, 255.0, math.maxinteger, math.mininteger, (1 << 53) + (1 << 29) + 1, "1", true }
for _, bits in ipairs { 0, 7, 8, 15, 16, 31, 32 } do
	for near = -1, 1 do
		values[#values + 1] = (1 << bits) + near
		values[#values + 1] = -(1 << bits) + near
	end
end

for code in ("f h F d w b D W B nw nb nW nB"):gmatch "%S+" do
	local size = #bgfx.memory_buffer(code, { 0 })
	for _, value in ipairs(values) do
		local function outcome(store)
			local buffer = bgfx.memory_buffer(8 * size)
			return pcall(store, buffer) and tostring(buffer):sub(1, size)
		end
		local want = outcome(function(buffer) buffer:write(code, 1, value) end)
		for way, store in pairs {
			view = function(buffer) buffer:view(code)[1] = value end,
			row = function(buffer) buffer:from_table(code, 1, { value }) end,
			column = function(buffer) buffer:from_table(code, 1, { value, 0, 0, 0, 0, 0, 0, 0 }) end,
		} do
			assert(outcome(store) == want, ("%s as '%s' by %s"):format(value, code, way))
		end
	end
end

return "ok"
