-- Calls every form in FORMS with good arguments, and then with each argument in turn replaced by bad ones.
-- A call must work or raise an error of its own, and an argument of the wrong type must be named.
-- luacheck: read globals FORMS
local sweep = {}

local function list(...) return table.pack(...) end

local holes = {}
for bit = 62, 0, -1 do holes[1 << bit] = 1 end -- its length may be anything up to 2^62

local NUMBERS_AND_STRINGS = list(
	-1, 0, 1, 3, 255, 256, 65535, 65536, (1 << 31) - 1, 1 << 31, (1 << 32) - 1, 1 << 32, 1 << 53, math.maxinteger, math.mininteger,
	0.5, -0.0, 1e39, 1e308, math.huge, -math.huge, 0 / 0, "", "?", "7", "\0", "\xff\xfe", ("m"):rep(5000))
local TABLES = list({}, { 1 }, { "x", "y", "z" }, { {} }, { { {} } }, { 0 / 0, 0, 0 }, { [true] = print }, { s = {}, r = "", t = 1 }, holes)
local OTHERS = list(nil, true, false, print, coroutine.create(print), io.stdout)

local function describe(form, args)
	local shown = {}
	for i = 1, args.n do shown[i] = type(args[i]) == "string" and ("%q"):format(args[i]:sub(1, 20)) or select(2, pcall(tostring, args[i])) end
	return ("%s.%s(%s)"):format(form.owner, form.name, table.concat(shown, ", "))
end

-- Options:
--   find(form)         the function
--   arguments(form)    fresh good arguments, packed, the object first
--   objects()          a packed list of the module's own values, to try in every place
--   effects()          a number that a refused call must not change
--   rest()             runs after each form
--   refuses            the names of functions that raise an error even for good arguments
--   unnamed            patterns of errors that need not name an argument of the wrong type
-- Returns the number of calls.
function sweep.run(options)
	local faults, calls, effects = {}, 0, options.effects or function() end
	local function try(form, args, must)
		local before = effects()
		local ok, why = pcall(options.find(form), table.unpack(args, 1, args.n))
		calls = calls + 1
		local fault = not ok and (must == "work" or why:find "Go panic" or why:find "runtime error")
		if not ok and must == "name" and not why:find "bad argument #%d" then
			fault = true
			for _, pattern in ipairs(options.unnamed) do fault = fault and not why:find(pattern) end
		end
		if not ok and effects() ~= before then fault, why = true, "had an effect, although " .. why end
		if fault then faults[#faults + 1] = describe(form, args) .. ": " .. why end
	end
	for _, form in ipairs(FORMS) do
		local good = options.arguments(form)
		try(form, good, options.refuses[form.name] and "name" or "work")
		for n = 1, good.n + 1 do
			for _, bad in ipairs { NUMBERS_AND_STRINGS, TABLES, OTHERS, options.objects() } do
				for i = 1, bad.n do
					local args = options.arguments(form)
					args[n], args.n = bad[i], math.max(args.n, n)
					try(form, args, bad == OTHERS and "name")
				end
			end
			local short = options.arguments(form)
			short.n = n - 1
			try(form, short, "name")
		end
		if options.rest then options.rest() end
	end
	if #faults > 0 then error(#faults .. " faults:\n" .. table.concat(faults, "\n", 1, math.min(#faults, 40)), 0) end
	return calls
end

return sweep
