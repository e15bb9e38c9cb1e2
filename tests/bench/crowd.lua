-- Poses and submits a crowd, each at its own time, and prints the best milliseconds a frame.   crowd.lua MODEL CLIP COUNT
local bgfx, mesh = require "bgfx", require "mesh"
local model, clip, count = mesh.load(arg[1]), tonumber(arg[2]), tonumber(arg[3])
local ROUNDS, FRAMES = 20, 10

bgfx.init { renderer = "NOOP", width = 1280, height = 720 }
bgfx.set_view_rect(0, 0, 0, 1280, 720)
local world, crowd, side = mesh.scene(), {}, math.ceil(math.sqrt(count))
local spacing = model.bounds.max[2] - model.bounds.min[2]
for i = 1, count do crowd[i] = world:add(model):place((i % side - side / 2) * spacing, 0, (i // side - side / 2) * spacing) end
world:look({ 0, 2 * side * spacing, side * spacing }, { 0, 0, 0 }) -- it sees all, so none is culled

local window, best, time = require "window", math.huge, 0
for _ = 1, ROUNDS do
	local start = window.time()
	for _ = 1, FRAMES do
		time = time + 1 / 60
		for i = 1, count do crowd[i]:animate(clip, time + i * 0.013, true) end
		world:draw(0)
		bgfx.frame()
	end
	best = math.min(best, window.time() - start)
end
print(best / FRAMES * 1000)
