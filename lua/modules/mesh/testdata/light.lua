-- What scenes look like, on OpenGL.
local bgfx, check, files, mesh = require "bgfx", require "check", require "files", require "mesh"
local _, png = ...

local SIZE = 64
local function start(flags)
	bgfx.init { width = SIZE, height = SIZE, reset = flags }
	bgfx.set_view_rect(0, 0, 0, SIZE, SIZE)
	bgfx.set_view_clear(0, "CD", 0x000000ff)
end
start ""

local function shot(world)
	world:draw()
	bgfx.request_screenshot()
	bgfx.frame()
	bgfx.frame()
	local _, _, _, pitch, pixels = bgfx.get_screenshot()
	return function(point)
		local x, y = world:project(point)
		local b, g, r = string.unpack("BBB", pixels, 1 + math.floor(y) * pitch + math.floor(x) * 4)
		return { r, g, b }
	end
end
local function expect(got, want)
	for i = 1, 3 do
		if math.abs(got[i] - want[i]) > 3 then error(("got %s, want %s"):format(table.concat(got, " "), table.concat(want, " ")), 2) end
	end
end
local function grey(light)
	local byte = 255 * (1.055 * light ^ (1 / 2.4) - 0.055)
	return { byte, byte, byte }
end
local BLACK, WHITE, ORIGIN, MATT = { 0, 0, 0 }, { 255, 255, 255 }, { 0, 0, 0 }, { specular = 0, roughness = 1 }

local function plain(eye)
	local sun = { direction = { 0, -1, 0 }, color = 0xffffffff, intensity = math.pi / 2 }
	return mesh.scene { ambient = 0, tone_mapping = "none", camera = { eye = eye }, sun = sun }
end

do -- light is linear, and encoded once
	local world = plain { 0, 10, 1 }
	local floor = world:add(mesh.plane(20, MATT))
	expect(shot(world)(ORIGIN), grey(0.5))
	bgfx.shutdown()
	start "s"
	expect(shot(world)(ORIGIN), grey(0.5))
	bgfx.shutdown()
	start ""
	expect(shot(world:set { exposure = 0.5 })(ORIGIN), grey(0.25))
	expect(shot(world:set { exposure = 4, tone_mapping = "neutral" })(ORIGIN), grey(0.96))
	world:set { exposure = 1, tone_mapping = "none" }
	floor:set_tint { 1, 0, 0 }
	expect(shot(world)(ORIGIN), { grey(0.5)[1], 0, 0 })
	floor:set_tint(0xffffffff):set_material { unlit = true, color = 0x4080c0ff }
	expect(shot(world)(ORIGIN), { 0x40, 0x80, 0xc0 })
	expect(shot(world:set { fog = { color = 0xff0000ff, density = 5 } })(ORIGIN), { 255, 0, 0 })
	floor:set_material()

	world:set { fog = false, sun = false, lights = { { position = { 0, 2, 0 }, intensity = math.pi } } }
	expect(shot(world)(ORIGIN), grey(0.25))
	local spot = { position = { 0, 2, 0 }, direction = { 0, -1, 0 }, intensity = math.pi, inner = 10, outer = 20 }
	local pixel = shot(world:set { lights = { spot } })
	expect(pixel(ORIGIN), grey(0.25))
	expect(pixel { 1.5, 0, 0 }, BLACK)
	expect(shot(world:set { lights = { { position = { 0, 2, 0 }, range = 1.9 } } })(ORIGIN), BLACK)

	-- An even environment leaves a white surface nearly as bright as itself.
	local even = mesh.environment("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n" .. ("\128\128\128\127"):rep(2))
	pixel = shot(world:set { lights = {}, environment = even, ambient = 1 })
	expect(pixel(ORIGIN), grey(0.25))
	world:remove(floor)
	expect(shot(world)(ORIGIN), BLACK)
	expect(shot(world:set { sky = true })(ORIGIN), grey(0.25))
end

do -- shadows follow the pose, and come from what is out of view
	local world = plain { 0, 10, 1 }
	world:add(mesh.plane(20, MATT))
	local roof = world:add(mesh.box()):place(2, 30, 0)
	local pixel = shot(world)
	expect(pixel { 2, 0, 0 }, BLACK)
	expect(pixel(ORIGIN), grey(0.5))
	roof:set_shadow(false)
	expect(shot(world) { 2, 0, 0 }, grey(0.5))
	world:add(mesh.load(files.rig())):place { r = { -math.pi / 2, 0, 0 }, t = { -2, 20, 1 } }:animate("slide", 1)
	pixel = shot(world:set { model_lights = false })
	expect(pixel { 2, 0, 0 }, BLACK)
	expect(pixel { -2, 0, 0 }, grey(0.5))
	bgfx.set_view_order { 1, 0 }
	expect(shot(world) { 2, 0, 0 }, BLACK)
	bgfx.set_view_order()
end

do -- shadows near the eye stay sharp in a large scene, and far ones stay
	local world = plain { 0, 0.6, 0.06 }
	world:set { sun = { shadow_distance = 40 } }
	world:add(mesh.plane(200, MATT))
	world:add(mesh.box(1, 1, 100)):place(0.5, 5, 0)
	local pixel = shot(world)
	expect(pixel { 0.022, 0, 0 }, BLACK)
	expect(pixel { -0.022, 0, 0 }, grey(0.5))
	pixel = shot(world:set { camera = { eye = { 0, 3, 25 }, fov = 10 } })
	expect(pixel { 0.5, 0, 0 }, BLACK)
	assert(pixel({ -0.5, 0, 0 })[1] > 150)
end

do -- the GPU poses as the processor does, far from the origin too
	for _, far in ipairs { 0, 4500000.3 } do
		local world = mesh.scene { tone_mapping = "none", camera = { eye = { far + 1, 1, 9 }, target = { far + 1, 1, 0 } } }
		local figure = world:add(mesh.load(files.rig())):place(far, 0, 0):set_material({ unlit = true }, "skin")
		figure:animate("slide", 0.5):animate("bend", 1.5, false, 1, "arm")
		local pixel, covered, wrong = shot(world), 0, 0
		for i = 0, SIZE * SIZE - 1 do
			local origin, direction = world:ray(i % SIZE + 0.5, i // SIZE + 0.5)
			local hit = world:cast(origin, direction) and 1 or 0
			local drawn = pixel { origin[1] + direction[1], origin[2] + direction[2], origin[3] + direction[3] }[1] // 255
			covered, wrong = covered + hit, wrong + math.abs(hit - drawn)
		end
		assert(covered > 80 and wrong <= 1, covered .. " " .. wrong)
	end
end

do -- a surface function gets the script's uniforms and textures, and keeps the light
	local world = plain { 0, 10, 1 }
	local floor = world:add(mesh.plane(20, MATT)):set_shader [[
		uniform vec4 u_glow;
		uniform sampler2D s_paint;
		void surface(inout Surface s) {
			if (s.position.x > 1.0) discard;
			s.color.rgb *= texture(s_paint, vec2(0.25)).rgb;
			s.emissive = u_glow.rgb;
		}]]
	bgfx.set_uniform(bgfx.create_uniform("u_glow", "v4"), { 0, 0, 1, 0 })
	bgfx.set_texture(12, bgfx.create_uniform("s_paint", "s"), bgfx.create_texture(png), "ap")
	local pixel = shot(world)
	expect(pixel(ORIGIN), { grey(0.5)[1], 0, 255 })
	expect(pixel { 2, 0, 0 }, BLACK)
	check.refused(":2", floor.set_shader, floor, "void surface(inout Surface s) {\n s.colour = 1; }")
end

do -- faded instances blend from far to near
	local world, square = plain { 0, 10, 1 }, mesh.plane(4, { unlit = true })
	world:add(square):place(0, 2, 0):set_tint { 1, 0, 0, 0.5 }
	world:add(square):place(0, 0, 0):set_tint { 0, 0, 1, 0.5 }
	world:add(square):place(0, 1, 0):set_tint { 0, 1, 0, 0.5 }
	expect(shot(world)(ORIGIN), { 128, 64, 32 })
	world:add(square):place(0, 3, 0)
	expect(shot(world)(ORIGIN), WHITE)
end

return "done"
