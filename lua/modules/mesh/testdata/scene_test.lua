local bgfx, check, files, mesh = require "bgfx", require "check", require "files", require "mesh"
local is, near, refused = check.is, check.near, check.refused

local world, box = mesh.scene { camera = { fov = 90 } }, mesh.box()
local near_one, far_one = world:add(box), world:add(box:instance():place(0, 0, -3))
is(world:add(near_one), near_one)
is(world:cast({ 0, 0, 5 }, { 0, 0, -1 }), { instance = near_one, distance = 4.5 })
is({ world:remove(near_one), world:remove(near_one) }, { true, false })
is(world:cast({ 0, 0, 5 }, { 0, 0, -1 }), { instance = far_one, distance = 7.5 })
refused("not running", world.draw, world)

local function start()
	bgfx.init { width = 200, height = 100 }
	bgfx.set_view_rect(0, 100, 0, 100, 100)
end
local function draws()
	world:draw()
	bgfx.frame()
	bgfx.frame()
	return bgfx.get_stats "c".numDraw
end
start()

world:look({ 0, 0, 5 }, { 0, 0, 0 })
near({ world:project { 2.5, 2.5, 0 } }, { 175, 25, 5 })
near({ world:ray(200, 50) }, { { 0, 0, 5 }, { math.sqrt(0.5), 0, -math.sqrt(0.5) } })
is(world:project { 0, 0, 6 }, nil)
world:set { camera = { height = 4 } }
near({ world:project { 1, 1, -9 } }, { 175, 25, 14 })
near({ world:ray(175, 25) }, { { 1, 1, 5 }, { 0, 0, -1 } })

-- A refused setting changes nothing.
refused("field 'sun': unknown field", world.set, world, { camera = { fov = 90 }, sun = { dir = { 0, 1, 0 } } })
refused("field 'lights': element 2: field 'range': -1 is negative", world.set, world, { lights = { {}, { range = -1 } } })
refused("a list of lights expected", world.set, world, { lights = { position = { 0, 0, 0 } } })
refused("apart", world.look, world, { 1, 1, 1 }, { 1, 1, 1 })
near({ world:project { 1, 1, -9 } }, { 175, 25, 14 })

-- Those that share a mesh and a material are one draw, and those out of view none.
world:set { camera = { fov = 90 }, sun = { shadows = false } }
local paint = mesh.material { color = 0xff0000ff }
for i = 1, 50 do world:add(box):place(i / 50, 0, 0):set_tint { i / 50, 1, 1 }:set_shadow(i % 2 == 0) end
is(draws(), 1)
for i = 1, 50 do world:add(box):place(0, i / 50, 0):set_material(paint) end
is(draws(), 2)
world:add(mesh.sphere()):place(0, 0, 50)
is(draws(), 2)
world:add(mesh.load(files.rig())):set_shader "void surface(inout Surface s) { s.metallic = 1.0; }"
world:set { sky = true, environment = mesh.environment "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\128\0\0\129\0\128\0\129" }
is(draws(), 4)

bgfx.shutdown()
start()
is(draws(), 4) -- a scene outlives a renderer

world = mesh.scene()
box, near_one, far_one, paint = nil, nil, nil, nil -- luacheck: ignore 311
for _ = 1, 3 do
	collectgarbage()
	draws()
end
is(bgfx.get_stats "n".numIndexBuffers, 0)
bgfx.shutdown()

return "ok"
