local check = require "check"
local gives, fails = check.gives, check.fails

package.path, package.cpath = check.path("?.lua"), check.path("?.so")
gives(package.loaded.string, package.loaded._G, require("table"), #package.searchers)(string, _G, table, 4)

local file = check.save("echo.lua", "return { ... }")
local module, origin = require("echo")
gives(module[1], module[2], origin)("echo", file, file)
gives(require("echo"))(module)
check.save("silent.lua", "")
check.save("own.lua", "package.loaded[...] = 'mine'")
gives(require("silent"), (require("own")))(true, "mine")
package.preload.early = function(name, data) return name .. data end
gives(require("early"))("early:preload:", ":preload:")

check.save("broken.lua", "return return")
fails("error loading module 'broken' from file '" .. check.path("broken.lua") .. "':\n\t", require, "broken")
check.save("cycle.lua", "require 'cycle'")
fails("stack overflow", require, "cycle")
local _, message = pcall(require, "a.b")
assert(message:find("^module 'a.b' not found:\n\tno field package.preload%['a.b']\n"), message)
local nested = "a" .. check.separator .. "b"
fails(("\n\tno file '%s'"):rep(3):format(check.path(nested .. ".lua"), check.path(nested .. ".so"), check.path("a.so")), require, "a.b")

gives(package.searchpath("echo", "x/?;" .. package.path))(file)
gives(package.searchpath("a.b", "?;x/?-?"))(nil, (("no file '@'\n\tno file 'x/@-@'"):gsub("@", nested)))
gives(package.searchpath("a.b:c", "?", ":", "+"))(nil, "no file 'a.b+c'")
gives(package.searchpath("a.b", "?", ""))(nil, "no file 'a.b'")

table.insert(package.searchers, function(name) return function(_, data) return data end, name:upper() end)
gives(require("custom"))("CUSTOM", "CUSTOM")
package.path = nil
fails("'package.path' must be a string", require, "other")
package.searchers = nil -- luacheck: ignore 122
fails("'package.searchers' must be a table", require, "other")

return "done"
