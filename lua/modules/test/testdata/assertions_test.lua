local test = require "test"

-- Not through test.fails, which is under test.
local function message(f, ...)
	local ok, why = pcall(f, ...)
	assert(not ok, "accepted")
	return why
end

test.case("equal", function()
	local a, b = { 1, { x = "y" } }, { 1.0, { x = "y" } }
	a.self, b.self = a, b
	test.equal(a, b)
	assert(message(test.equal, { 1, { x = 2 } }, { 1, { x = "2" } }) == 'at [2]["x"]: got 2, want "2"')
	assert(message(test.equal, { 1, 2 }, { 1 }, "list") == "list: at [2]: got 2, want nil")
	assert(message(test.equal, nil, false) == "got nil, want false")
	assert(message(test.equal, 0.1 + 0.2, 0.3) == "got 0.30000000000000004, want 0.3")
	assert(message(test.equal, math.maxinteger, math.maxinteger - 1))
	assert(#message(test.equal, ("x"):rep(1 << 20), "") < 300)
	assert(message(function() test.equal(1, 2) end):find "assertions_test.lua:%d+: got 1, want 2$")
end)

test.case("near", function()
	test.near({ 1, math.huge }, { 1.000001, math.huge })
	test.near(10, 12, 2)
	assert(message(test.near, 10, 13, 2) == "got 10, want 13 within 2")
	assert(message(test.near, 0 / 0, 1, math.huge))
	assert(message(test.near, math.mininteger, 0, 1))
end)

test.case("fails", function()
	assert(test.fails("a.b", error, "(a.b)") == "(a.b)")
	assert(message(test.fails, "a.b", error, "axb") == 'got the error "axb", want one with "a.b"')
	assert(message(test.fails, "", math.abs, 1) == 'got no error, want one with ""')
	assert(message(test.fails, "call", nil):find "function expected, got nil")
end)
