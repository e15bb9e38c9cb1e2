-- luacheck: read globals WINDOW
local bgfx, check, probe, scene = require "bgfx", require "check", require "probe", require "scene"
local is, refused = check.is, check.refused

is(bgfx.render_frame(), 0)
assert(bgfx.CINTERFACE)
refused("call bgfx.init first", bgfx.frame)
refused('unknown field "widht"; did you mean "width"?', bgfx.init, { widht = 10 })
refused('unknown field "vsync"; expected one of', bgfx.init, { vsync = true })
refused('unknown field "1"', bgfx.init, { 640, 360 })
refused('did you mean "OPENGL"?', bgfx.init, { renderer = "opengl" })
refused("field 'debug': boolean expected, got number", bgfx.init, { debug = 1 })
refused("field 'height': 1.5 is not an integer", bgfx.init, { height = 1.5 })
refused("field 'nwh': expected a window, got number", bgfx.init, { nwh = 1 })

bgfx.init()
is(bgfx.get_stats "s", { width = 1280, height = 720 })
is({ bgfx.render_frame(), bgfx.frame(), bgfx.frame(true), probe.log() }, { 1, 1, 2, "" })
refused("already running", bgfx.init)
bgfx.shutdown()
refused("not running", bgfx.shutdown)

bgfx.set_platform_data { nwh = WINDOW, ndt = 1 }
bgfx.init { height = 100, format = "BGRA8", reset = "vm4", debugTextScale = 2, transientVbSize = 4096, loglevel = 1 }
is(scene.frame().Settings.VSync, true)
is(probe.object(0).Surface, { Width = 300, Height = 100, Format = "BGRA8", Samples = 4 })
is(bgfx.get_stats "d", { textWidth = 18, textHeight = 3 })
assert(probe.log():find "^bgfx: OPENGL on no device, 300x100\n$")

local caps = bgfx.get_caps()
is(caps, { rendererType = "OPENGL", homogeneousDepth = true, originBottomLeft = true, limits = { transientVbSize = 4096, maxViews = 256 } })
is({ caps.supported.COMPUTE, caps.supported.HDR10, caps.formats.RGBA8["2D"], caps.formats.UNKNOWN }, { true, false, true, {} })
is(caps.formats.BC1.FRAMEBUFFER, nil)
is(caps.gpu, { { vendorId = caps.vendorId, deviceId = caps.deviceId } })

bgfx.reset(20, 10, "s", "RGBA8")
bgfx.set_debug "TW"
is(scene.frame().Settings, { VSync = false, Wireframe = true })
is(probe.object(0).Surface, { Width = 20, Height = 10, Format = "RGBA8", Samples = 1, SRGB = true })
bgfx.resize(30, 10)
scene.frame()
is(probe.object(0).Surface, { Width = 30, SRGB = true })
bgfx.resize(20, 10)
refused("bad argument #3 to 'bgfx.reset' (unknown flag \"q\"", bgfx.reset, 20, 10, "q")

-- Screenshots arrive oldest first.
is(select("#", bgfx.get_screenshot()), 0)
local window = bgfx.create_frame_buffer(WINDOW, 3, 2)
bgfx.request_screenshot(nil, "main")
bgfx.request_screenshot(window)
bgfx.frame()
bgfx.frame()
is({ bgfx.get_screenshot() }, { "main", 20, 10, 80, ("\0"):rep(800) })
local name, width, height, pitch, pointer, size = bgfx.get_screenshot(true)
is({ name, width, height, pitch, size, #bgfx.memory_buffer(pointer, size) }, { "", 3, 2, 12, 24, 24 })

-- A driver's failure is an error of a frame that nevertheless ends.
local indices = bgfx.memory_buffer(6)
bgfx.create_index_buffer(indices)
probe.last_frame()
probe.fail "context lost"
local last = bgfx.frame()
refused("context lost", bgfx.frame)
is({ indices:refs(), bgfx.buffer_stats().in_flight, bgfx.frame() }, { 0, 0, last + 2 })
bgfx.shutdown()

bgfx.set_platform_data {}
scene.start()
local texture = bgfx.create_texture2d(4, 4, false, 1, "RGBA8")
bgfx.create_frame_buffer(2, 2, "RGBA8")
bgfx.set_debug "P"
bgfx.set_view_name(1, "scene")
bgfx.touch(0)
bgfx.set_instance_count(5)
scene.draw(1)
bgfx.transient_buffer("fffd"):alloc(2, 3, scene.layout)
local idle = bgfx.get_memory()
bgfx.frame()
bgfx.frame()
local stats = { own = 1, view = { {}, {}, {} } }
local first_view = stats.view[1]
is(bgfx.get_stats("cpntv", stats), stats)
is(stats, {
	own = 1, numDraw = 2, numCompute = 0, numBlit = 0, numTriList = 5, numLineList = 0, numPrograms = 1, numShaders = 2, numTextures = 2,
	numVertexBuffers = 1, numVertexLayouts = 1, textureMemoryUsed = 64, rtMemoryUsed = 16, transientVbUsed = 32, transientIbUsed = 6,
	view = { { view = 0 }, { view = 1, name = "scene" } },
})
assert(stats.view[1] == first_view and stats.cpu > 0 and math.type(stats.fps) == "integer" and texture:valid())
is(bgfx.get_stats("m").numTextures, nil)
refused("unknown letter 'x'", bgfx.get_stats, "sx")
for _ = 1, 1000 do bgfx.set_transform {} end
assert(bgfx.get_memory() >= idle + 60000)

-- A finalizer that runs in frame() may shut the renderer down.
bgfx.set_debug ""
setmetatable({}, { __gc = function() bgfx.shutdown() end })
collectgarbage "stop"
for _ = 1, 3 do bgfx.create_texture2d(1024, 1024, false, 1, "RGBA8") end
collectgarbage "restart"
refused("not running", function() for _ = 1, 10 do bgfx.frame() end end)

return "ok"
