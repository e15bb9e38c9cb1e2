local meta = {}
local object = setmetatable({}, meta)
local function show(v) return rawequal(v, object) and "o" or tostring(v) end

for event, operator in pairs { add = "+", sub = "-", mul = "*", div = "/", mod = "%", pow = "^", idiv = "//",
	band = "&", bor = "|", bxor = "~", shl = "<<", shr = ">>", concat = ".." } do
	meta["__" .. event] = function(a, b) return show(a) .. event .. show(b) end
	local results = load(("local o, n = ... return o X 2, 2 X o, n X o, o X o"):gsub("X", { X = operator }), "=test")
	equal(joined(results(object, 3)), (("oX2 2Xo 3Xo oXo"):gsub("X", event)))
end
equal("a" .. "b" .. object .. "c" .. 1, "aboconcatc1")

local order
function meta.__lt(a, b) order = show(a) .. "<" .. show(b) return "truthy" end
function meta.__le(a, b) order = show(a) .. "<=" .. show(b) end
equal(joined(object > 1, order), "true 1<o")
equal(joined(1 >= object, order), "false o<=1")
function meta.__eq() return 1 end
equal(joined(object == {}, {} ~= object, object == 1), "true false false")
function meta.__len() return "long" end
function meta.__unm() return "negative" end
equal(joined(#object, -object), "long negative")

-- A metamethod that is added, changed or removed takes effect at a site that has run before.
local function get() return object.x end
local function set(v) object.x = v end
equal(get(), nil)
meta.__index = { x = "inherited" }
equal(get(), "inherited")
meta.__index = function(_, key) return key .. "!" end
equal(get(), "x!")
set(false)
equal(get(), false)
set(nil)
local log = {}
meta.__newindex = log
set(1)
equal(joined(log.x, rawget(object, "x")), "1 nil")
meta.__index, meta.__newindex = nil, nil
equal(get(), nil)

local deep = { value = "found" }
for _ = 1, 30 do deep = setmetatable({}, { __index = deep }) end
equal(deep.value, "found")
meta.__index, meta.__newindex = object, object
fails("'__index' chain too long", get)
fails("'__newindex' chain too long", set, 1)

local callable = select
for _ = 1, 3 do callable = setmetatable({}, { __call = callable }) end
fails("bad argument #1", callable)
meta.__call = function(self, ...) return show(self), ... end
equal(joined(object(1, nil)), "o 1 nil")
equal(joined((function() return object(2) end)()), "o 2")

-- __namecall is for userdata only, and gets the method's name last.
meta.__index = { method = function() return "looked up" end }
function meta.__namecall(_, ...) return joined(...) end
equal(object:method(), "looked up")
local file = io.tmpfile()
local fileMeta = getmetatable(file)
debug.setmetatable(file, meta)
equal(file:method(), "method")
equal(file:other(1, nil, table.unpack { 2, 3 }), "1 nil 2 3 other")
equal((function() return file:tail(file:inner()) end)(), "inner tail")
equal(file:aNameTooLongToBeAShortStringOfFortyBytesOrFewer(), "aNameTooLongToBeAShortStringOfFortyBytesOrFewer")
equal(file.method(), "looked up")
meta.__namecall = function(_, name) return coroutine.yield(name) end
local co = coroutine.wrap(function() return file:waits() end)
equal(joined(co(), co "resumed"), "waits resumed")
debug.setmetatable(file, fileMeta):close()
return "done"
