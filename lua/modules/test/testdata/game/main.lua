local app = require "app"
local log = ...

log[1] = require "neighbour"
assert(app.read "neighbour.lua")
app.run {
	frame = function(time) log[#log + 1] = math.floor(time * 60 + 0.5) end,
	shutdown = function() log[#log + 1] = "shutdown" end,
}
