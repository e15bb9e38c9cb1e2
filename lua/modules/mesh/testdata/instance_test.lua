local bgfx, check, files, math3d, mesh = require "bgfx", require "check", require "files", require "math3d", require "mesh"
local is, near, refused = check.is, check.near, check.refused
local HALF = math.sqrt(0.5)

local model = mesh.load(files.rig())
is(model.warnings, {})
is(model.clips, { { name = "bend", duration = 2 }, { name = "slide", duration = 1 } })
near(model.nodes, {
	{ name = "hip", extras = { tags = { "a", 2, true }, mass = 1.5 } }, { name = "arm", parent = 1 }, { name = "hand", parent = 2 },
	{ name = "body", mesh = { targets = { "bulge" } } }, { name = "prop", hidden = true },
	{ camera = { fov = 90, near = 0.5 }, light = { kind = "spot", intensity = 4, outer = 45 } },
})
is({ math.type(model.nodes[1].extras.tags[2]), model.parts[1].node, model.materials[1] == model.parts[1].material }, { "integer", 4, true })

local figure = model:instance()
local function hand() return figure:node "hand".position end
near(hand(), { 0, 2, 0 })

-- Clips hold their ends, or loop.
near(figure:animate("bend", 1):node(3).position, { -HALF, 1 + HALF, 0 })
local HALFWAY = { -HALF, 1 + HALF, 0 }
for _, case in ipairs { { 5, false, { -1, 1, 0 } }, { -1, false, { 0, 2, 0 } }, { 5, true, HALFWAY }, { -1, true, HALFWAY } } do
	figure:animate(1, case[1], case[2])
	near(hand(), case[3])
end
near(model:instance():node "hand".position, { 0, 2, 0 })
figure:animate("bend", 2)
near(figure:corners():to_table "f", { -0.5, 0, 0, 0.5, 0, 0, -1, 1.5, 0, -0.5, 0, 0, -1, 1.5, 0, -1, 0.5, 0 })
figure:animate("slide", 0.5)
near(hand(), { 2, 2, 0 }) -- nothing is left of the clip before
near(figure:bounds(), { min = { 1.5, 0, 0.5 }, max = { 2.5, 2, 0.5 } })

-- A cross-fade moves all nodes, and a mask only some.
figure:animate("slide", 1):animate("bend", 2, false, 0.5)
near(hand(), { 2 - HALF, 1 + HALF, 0 })
near(figure:node "body".weights, { 0.5 })
for _ = 1, 2 do figure:animate("bend", 2, false, 0.5) end
near(hand(), { 2 - HALF, 1 + HALF, 0 })
figure:animate("slide", 1):animate("bend", 2, false, nil, "arm")
near(hand(), { 3, 1, 0 })

-- What is set wins over the clips until it is taken back.
figure:animate("slide", 1):set_node("arm", { r = { 0, 0, -math.pi / 2 }, s = 2 })
near(hand(), { 6, 1, 0 })
figure:set_node("hip", figure:node "hip"):set_node "arm":rest()
near(hand(), { 4, 2, 0 })
figure:set_node "hip"
figure:set_weights("body", { bulge = -2 })
near(figure:bounds().max, { 0.5, 2, -2 })
near(figure:set_weights("body", { 3 }):bounds().max, { 0.5, 2, 3 })
near(figure:set_weights "body":animate("slide", 0.25):node "body".weights, { 0.25 })
figure:rest()

near(figure:hide("prop", false):bounds().max, { 5.5, 2, 0 })
is(figure:hide "prop":hide "body":bounds(), nil)
is(#figure:corners(), 0)
figure:hide("body", false)

-- Places keep their digits.
figure:place(500000.125, 0, 4500000.001, math.pi / 2, 2):animate("bend", 2)
near(hand(), { 500000.125, 2, 4500002.001 }, 1e-12)
figure:place { t = { 500000.001, 0, 0 } }
near(hand(), { 499999.001, 1, 0 }, 1e-12)
figure:place(math3d.matrix())

local sword = mesh.box(0.1, 1, 0.1):instance():place(0, 0.5, 0):attach(figure, "hand")
near(sword:bounds(), { min = { -2, 0.95, -0.05 }, max = { -1, 1.05, 0.05 } })
refused("cannot hold itself", figure.attach, figure, sword, 1)
near(sword:attach():bounds().max, { 0.05, 1, 0.05 })

-- Rays meet the pose.
figure:animate("slide", 1)
local hit = figure:cast({ 3.75, 1.5, 10 }, { 0, 0, -2 })
near(hit, { instance = figure, node = 4, name = "body", material = "skin", triangle = 2 })
near(hit, { point = { 3.75, 1.5, 1 }, normal = { 0, 0, 1 }, distance = 9 })
is(figure:cast({ 3.75, 1.5, 10 }, { 0, 0, -1 }, 8), nil)
is(figure:rest():cast({ 3.75, 1.5, 10 }, { 0, 0, -1 }), nil)
near(figure:cast({ 0, 1, -3 }, { 0, 0, 1 }), { normal = { 0, 0, -1 }, distance = 3 })

refused('did you mean "bend"', figure.animate, figure, "Bend", 0)
refused("bad argument #2", figure.animate, figure, 3, 0)
refused("the weight comes after", figure.animate, figure, 1, 0, 0.5)
refused("the model has no clip", sword.animate, sword, 1, 0)
refused("unknown field", figure.set_node, figure, "arm", { position = { 1, 2, 3 } })
refused("morph targets 1 to 1, not 2", figure.set_weights, figure, "body", { 0, 1 })
refused("must be finite", figure.place, figure, 0 / 0, 0, 0)
refused('no material named "bone"', figure.set_material, figure, {}, "bone")

-- Instances have bytes of their own, and the script's are checked when they are taken.
local file = bgfx.memory_buffer(#files.rig())
file:copy(1, files.rig())
model = mesh.load(file)
figure = model:instance()
model.parts[1].indices:write("w", 1, 9999)
is(#figure:corners(), 72)
is(#model:instance():corners(), 72)
model:destroy()
refused("index 9999 is outside the 6 vertices", model.instance, model)
model.parts[1].indices:close()
refused("cannot make an instance of (mesh data)", model.instance, model)

return "ok"
