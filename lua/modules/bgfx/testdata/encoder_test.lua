local bgfx, check, scene = require "bgfx", require "check", require "scene"
local is, refused = check.is, check.refused

scene.start()
refused("call bgfx.encoder_init first", bgfx.encoder_begin)
refused("call bgfx.encoder_init first", bgfx.encoder_get)
bgfx.encoder_init()
bgfx.shutdown()
bgfx.encoder_init()
scene.start() -- the switch is for good

refused("call bgfx.encoder_begin first", bgfx.touch, 0)
refused("no encoder is open", bgfx.encoder_end)
local tb = bgfx.transient_buffer "fffd"
tb:alloc(3, scene.layout)
refused("no encoder is open", tb.set, tb)

bgfx.encoder_begin()
bgfx.encoder_init()
is(type(bgfx.encoder_get()), "userdata")
refused("already open", bgfx.encoder_begin)
refused("still open", bgfx.frame)
bgfx.set_transform { t = { 1, 0, 0 } }
tb:set()
bgfx.submit(0, scene.program, 0, "")
bgfx.encoder_end()

bgfx.encoder_begin() -- has none of the first one's state
scene.draw()
bgfx.encoder_end()
is(scene.places(scene.frame().Draws), { 1, 0 })

bgfx.encoder_begin()
bgfx.shutdown()
refused("not running", bgfx.touch, 0)
scene.start()
is(bgfx.frame(), 1)

return "ok"
