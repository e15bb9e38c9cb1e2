local function message(source) return select(2, pcall(load(source, "=s"))) end

for source, want in pairs {
	["return missing.x"] = "s:1: attempt to index a nil value (global 'missing')",
	["local t = {}\nt.a.b = 1"] = "s:2: attempt to index a nil value (field 'a')",
	["local u\n;(function() return u.x end)()"] = "s:2: attempt to index a nil value (upvalue 'u')",
	["local t = {} t:m()"] = "s:1: attempt to call a nil value (method 'm')",
	["local f = 1 return f()"] = "s:1: attempt to call a number value (local 'f')",
	["local t = {} return 1 + t"] = "s:1: attempt to perform arithmetic on a table value (local 't')",
	["local t = {} return 'a' .. t .. 'b'"] = "s:1: attempt to concatenate a table value (local 't')",
	["return #io.stdout"] = "s:1: attempt to get length of a FILE* value (field 'stdout')",
	["for _ in 1 do end"] = "s:1: attempt to call a number value (for iterator 'for iterator')",
	["return setmetatable({}, { __add = 1 }) + 1"] = "s:1: attempt to call a number value (metamethod 'add')",
	["string.rep('x', {})"] = "s:1: bad argument #2 to 'rep' (number expected, got table)",
	["('x'):rep(1.5)"] = "s:1: bad argument #1 to 'rep' (number has no integer representation)",
	["local t = { rep = string.rep } t:rep(1)"] = "s:1: calling 'rep' on bad self (string expected, got table)",
	["error(select(2, pcall(string.rep)), 0)"] = "bad argument #1 to 'string.rep' (string expected, got no value)",
	["local function f() error('blamed', 2) end\nf()"] = "s:2: blamed",
} do
	equal(message(source), want)
end

local value = {}
equal(select(2, pcall(error, value)), value)

-- The handler runs before the stack is unwound, and a failing one cannot loop.
local _, traceback = xpcall(load("local function inner() error 'x' end\ninner()", "=s"), debug.traceback)
assert(traceback:find("s:1: x\nstack traceback:\n\t[C]: in function 'error'\n\ts:1: in local 'inner'\n\ts:2: in main chunk", 1, true))
local ok, why = xpcall(error, error)
assert(not ok and type(why) == "string")

-- Recursion through a library ends in an error, and does so again.
for _ = 1, 2 do
	local function substitute() return ("x"):gsub(".", substitute) end
	fails("C stack overflow", substitute)
	fails("C stack overflow", tostring, setmetatable({}, { __tostring = function(self) return tostring(self) end }))
end

local function countdown(n, ...)
	if n == 0 then return ... end
	return countdown(n - 1, ...)
end
equal(joined(countdown(600000, "tail", "calls")), "tail calls")
return "done"
