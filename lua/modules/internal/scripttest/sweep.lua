-- Calls every form in FORMS with good arguments, and then with each argument in turn replaced by bad ones.
-- A call must work, or raise an error of its own that names an argument: by its number or, unless
-- its type is wrong, in words.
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

local function names_in_words(why, form, words)
	why = why:gsub("^[^:]*: ", "", 1) -- the operation's name does not count
	for _, param in ipairs(form.params) do
		for word in (param.name .. " " .. (words[param.name] or "")):gmatch "%a+" do
			if why:find("%f[%a]" .. word .. "%f[%A]") then return true end
		end
	end
	return false
end

local function is_go_panic(why) return why:find "Go panic" or why:find "runtime error" end

-- Options:
--   find(form)         the function
--   arguments(form)    fresh good arguments, packed, the object first
--   objects()          a packed list of the module's own values, to try in every place
--   effects()          a number that a refused call must not change
--   rest()             runs after each form
--   refuses            the names of functions that raise an error even for good arguments
--   unnamed            patterns of errors that need not name an argument
--   words              by the name of a parameter, what else errors call it
-- Returns the number of calls.
function sweep.run(options)
	local faults, calls, effects = {}, 0, options.effects or function() end
	local function try(form, args, must)
		local before = effects()
		local ok, why = pcall(options.find(form), table.unpack(args, 1, args.n))
		calls = calls + 1
		local fault = not ok and (must == "work" or is_go_panic(why))
		if not ok and not fault and not why:find "bad argument #%d" then
			fault = must == "name" or not names_in_words(why, form, options.words or {})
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

-- Calls every function in the metatable of what make returns, listed in the module's table or not: with
-- bad values in each place, then with the object after its __gc and __close have run by hand.
function sweep.metamethods(make)
	local meta = getmetatable(make())
	local function try(name, ...)
		local ok, why = pcall(meta[name], ...)
		if not ok and is_go_panic(tostring(why)) then error(("%s.%s: %s"):format(meta.__name, name, why), 0) end
	end
	local names = {}
	for name, value in pairs(meta) do
		if type(value) == "function" then names[#names + 1] = name end
	end
	assert(#names > 0)
	for _, name in ipairs(names) do
		for _, bad in ipairs { NUMBERS_AND_STRINGS, TABLES, OTHERS } do
			for i = 1, bad.n do
				try(name, bad[i], make())
				try(name, make(), bad[i])
				try(name, make(), 1, bad[i])
			end
		end
		for _, ending in ipairs { "__gc", "__close" } do
			local object = make()
			for _ = 1, meta[ending] and 2 or 0 do try(ending, object) end
			try(name, object, 1, 1)
			for _, form in ipairs(FORMS) do
				if form.owner == meta.__name then try(name, object, form.name) end -- as __index and __namecall take them
			end
		end
	end
end

return sweep
