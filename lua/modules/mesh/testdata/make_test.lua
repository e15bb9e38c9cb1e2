local bgfx, check, files, mesh = require "bgfx", require "check", require "files", require "mesh"
local is, near, refused = check.is, check.near, check.refused

near(mesh.box().bounds.max, { 0.5, 0.5, 0.5 })
near(mesh.box(2, 4, 6).bounds.min, { -1, -2, -3 })
near(mesh.plane(4).bounds.max, { 2, 0, 2 })
is(mesh.plane(1, 1, 3).triangles, 18)
near(mesh.sphere(2).bounds.max, { 2, 2, 2 })
near(mesh.cylinder(1, 6, 8).bounds.max, { 1, 3, 1 })
near(mesh.capsule(0.25).bounds.max, { 0.25, 0.5, 0.25 })
near(mesh.box(2, { color = 0xff000080, metallic = 1 }).materials,
	{ { color = { 1, 0, 0, 128 / 255 }, alpha_mode = "blend", metallic = 1 } })
is({ mesh.plane().materials[1], mesh.box({}).materials[1], mesh.sphere({ double_sided = true }).materials[1] },
	{ { double_sided = true }, { double_sided = false }, { double_sided = true } })
refused("bad argument #2", mesh.box, 1, -1)
refused('did you mean "color"', mesh.sphere, { colour = 0 })

local layout = bgfx.vertex_layout { { "POSITION", 3, "FLOAT" } }
local vertices = bgfx.memory_buffer("fff", { 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0 })
local made = mesh.new {
	vertices = vertices, layout = layout, indices = { 0, 1, 2, 0, 2, 3 }, name = "quad", transform = { t = { 4500000.001, 0, 0 } },
}
vertices:write("f", 1, -7)
near({ made.triangles, made.nodes[1].name, made.bounds.min[1], made.parts[1].layout:export()[2][1] },
	{ 2, "quad", 4500000.001, "NORMAL" }, 1e-12)
local function part(primitive) return { vertices = vertices, layout = layout, primitive = primitive } end
is(mesh.new { part "lines", part "points" }, { lines = 2, points = 4, triangles = 0 })
refused("index 4 is outside the 4 vertices", mesh.new, { vertices = vertices, layout = layout, indices = { 0, 1, 4 } })
refused("element 1: field 'layout'", mesh.new, { { vertices = vertices } })

-- What is saved is the model as the script has changed it.
made.parts[1].material.color = { 0.5, 1, 0 }
local again = mesh.load(made:glb())
near({ again.bounds, again.materials[1].color }, { made.bounds, { 0.214041, 1, 0, 1 } })

local rig, path = mesh.load(files.rig()), os.tmpname()
rig.materials[1].roughness = 0.25
rig:save(path .. ".glb")
again = mesh.load(path .. ".glb")
assert(os.remove(path) and os.remove(path .. ".glb"))
near({ again.materials[1].roughness, again.clips, again.nodes[1].extras }, { 0.25, rig.clips, rig.nodes[1].extras })
near(again:instance():animate("slide", 0.5):corners():to_table "f", rig:instance():animate("slide", 0.5):corners():to_table "f")
refused("must end in .glb", rig.save, rig, "model.obj")
is(mesh.new(rig.parts, true), { triangles = 2, linear_colors = true })

return "ok"
