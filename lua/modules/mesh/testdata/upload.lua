local bgfx = require "bgfx"
local files = require "files"
local math3d = require "math3d"
local mesh = require "mesh"
local _, png = ...

local function settle()
	for _ = 1, 3 do
		collectgarbage()
		bgfx.frame()
	end
	return bgfx.get_stats "n"
end

local model = mesh.load(files.square(files.textured, '{"mesh":0},{"mesh":0}', png))
files.fails("cannot upload (mesh data): ", function() model:upload() end)
files.fails("cannot draw (mesh data): ", function() model:draw(0) end)

for _ = 1, 2 do -- a model outlives a renderer
	bgfx.init()
	model:draw(0)
	bgfx.frame()
	bgfx.frame()
	bgfx.shutdown()
end

bgfx.init()
model:upload():upload()
local stats = settle()
assert(stats.numVertexBuffers == 1 and stats.numIndexBuffers == 1, "instances share, and a second upload replaces the first")
local textures = stats.numTextures
model:destroy()
stats = settle()
assert(stats.numVertexBuffers == 0 and stats.numTextures == textures - 1)

do
	local scoped <close> = model:upload()
	scoped:draw(0, { s = 2 }, { 0, 0, -1 })
end
mesh.load(files.triangle):upload()
assert(settle().numVertexBuffers == 0, "closing and collecting both free")

do -- a failed upload leaves nothing behind
	local broken = mesh.load(files.triangle)
	broken.parts[1].indices:close()
	collectgarbage "stop"
	files.fails("cannot upload", function() broken:upload() end)
	bgfx.frame()
	bgfx.frame()
	assert(bgfx.get_stats("n").numVertexBuffers == 0)
	collectgarbage "restart"
end

do -- fit takes the corners of the box, with z turned round, to a sphere
	local corner = math3d.transform(mesh.load(files.triangle):fit(math.sqrt(14)), { 2, 1, -3 }, 1)
	assert(math3d.isequal(corner, math3d.vector(2, 1, -3)))
end

files.fails("with a colon", function() model.draw(0) end)
files.fails("bad argument #1 to 'draw'", function() model:draw() end)
files.fails("bad argument #1 to 'draw' (999 is out of range", function() model:draw(999) end)
files.fails("bad argument #2 to 'draw'", function() model:draw(0, { 1, 2 }) end)
files.fails("bad argument #1 to 'fit'", function() model:fit "big" end)

return "done"
