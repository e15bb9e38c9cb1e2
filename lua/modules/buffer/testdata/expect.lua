-- The checks that the other scripts use.
local function equal(got, want)
	if got ~= want then error(("got %q, want %q"):format(tostring(got), tostring(want)), 2) end
end

local function holds(buffer, want)
	if tostring(buffer) ~= want then error(("holds %q, want %q"):format(tostring(buffer), want), 2) end
end

local function refused(pattern, f, ...)
	local ok, why = pcall(f, ...)
	if ok then error("accepted", 2) end
	if not why:find(pattern) or why:find "Go panic" then error("wrong error: " .. why, 2) end
end

return equal, holds, refused
