local log
local function closer(name, action)
	return setmetatable({}, { __close = function(_, e)
		log[#log + 1] = e and name .. ":" .. e or name
		if action then action() end
	end })
end
local function trace(f)
	log = {}
	local results = joined(pcall(f))
	return results .. " | " .. table.concat(log, " ")
end

equal(trace(function()
	local _ <close>, _ = closer "a", nil
	local _ <close> = false
	do local _ <close> = closer "b" end
	local _ <close> = closer "c"
	return table.unpack { 1, 2 }
end), "true 1 2 | b c a")

equal(trace(function()
	for i = 1, 3 do
		local _ <close> = closer(tostring(i))
		if i == 1 then goto continue end
		if i == 2 then break end
		::continue::
	end
end), "true | 1 2")

equal(trace(function()
	local _ <close> = closer "a"
	local _ <close> = closer("b", function() error("second", 0) end)
	error("first", 0)
end), "false second | b:first a:second")

equal(trace(function()
	for _ in next, { 1 }, nil, closer "loop" do return "left" end -- luacheck: ignore 512
end), "true left | loop")

fails("variable 'x' got a non-closable value", function() local x <close> = {} return x end)
fails("variable '(for state)' got a non-closable value", function() for _ in next, {}, nil, 1 do log = nil end end)

-- Each pass of a loop has its own variable, and closures made together share theirs.
local getters, setters = {}, {}
for i = 1, 3 do
	local v = i
	getters[i], setters[i] = function() return v end, function(new) v = new end
end
setters[2](20)
equal(joined(getters[1](), getters[2](), getters[3]()), "1 20 3")

local escaped
pcall(function()
	local v = "captured"
	escaped = function() return v end
	error()
end)
equal(joined(1, 2, 3, 4, escaped()), "1 2 3 4 captured")
return "done"
