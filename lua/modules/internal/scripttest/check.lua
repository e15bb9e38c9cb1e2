-- Assertions that report the caller's line.
local check = {}

local function show(v)
	if type(v) == "string" then return ("%q"):format(v) end
	if type(v) ~= "table" then return tostring(v) end
	local parts = {}
	for key, value in pairs(v) do parts[#parts + 1] = (math.type(key) and "" or key .. "=") .. show(value) end
	return "{" .. table.concat(parts, ", ") .. "}"
end

-- Lists must agree in length; named fields that want lacks do not count.
local function agrees(got, want, tolerance)
	if type(want) == "number" and type(got) == "number" then
		return got == want or math.abs(got - want) <= tolerance * math.max(1, math.abs(want))
	end
	if type(want) ~= "table" or type(got) ~= "table" then return got == want end
	if (#want > 0 or next(want) == nil) and #got ~= #want then return false end
	for key, value in pairs(want) do
		if not agrees(got[key], value, tolerance) then return false end
	end
	return true
end

function check.is(got, want)
	if not agrees(got, want, 0) then error(("got %s, want %s"):format(show(got), show(want)), 2) end
end

function check.near(got, want, tolerance)
	if not agrees(got, want, tolerance or 2e-6) then error(("got %s, want about %s"):format(show(got), show(want)), 2) end
end

-- The call must raise an error that contains the text.
function check.refused(text, f, ...)
	local ok, why = pcall(f, ...)
	if ok then error("accepted; want an error with " .. show(text), 2) end
	if not why:find(text, 1, true) or why:find "Go panic" then error(("got the error %s, want %s"):format(show(why), show(text)), 2) end
end

return check
