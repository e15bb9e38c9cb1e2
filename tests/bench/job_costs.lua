-- Returns what to time for the cost of a warm job over its work: pairs of a name and a function that makes one call.
local bgfx, jobs = require "bgfx", require "jobs"
local view, options = bgfx.memory_buffer(4000):view "f", { scale = 2 }

local function carrying(make)
	local data = {}
	for i = 1, 10000 do
		local key, value = make(i)
		data[key] = value
	end
	return function() jobs.each(1000, function() return data end) end
end

return
	"each, with a view, a small table and math", function()
		jobs.each(1000, function(first) view[first] = math.abs(options.scale) end)
	end,
	"each, with a list of 10,000 numbers", carrying(function(i) return i, i / 2 end),
	"each, with 10,000 string keys", carrying(function(i) return "key" .. i, "value" .. i end),
	"each, with a list of 10,000 tables", carrying(function(i) return i, { x = i, y = 0 } end),
	"start and wait", function() jobs.start(function() return options.scale end):wait() end
