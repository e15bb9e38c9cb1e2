-- luacheck parses and analyses its own parser.
local check = require "luacheck.check"
local file <close> = assert(io.open(package.searchpath("luacheck.parser", package.path)))
local source = file:read "a"
local warnings = 0
for _ = 1, 12 do warnings = warnings + #check(source).warnings end
print(warnings)
