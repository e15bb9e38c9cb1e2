-- A skinned character that walks under W, A, S and D or the arrows, runs with Shift and waves with Space.
local app = require "app"
local mesh = require "mesh"

local WALK, RUN = 1.5, 4.5 -- metres a second
local HAZE = 0xb4c4d6ff

local world = mesh.scene { fog = { color = HAZE, density = 0.015 } }
local hero = world:add(mesh.load(app.read "assets/walker.glb"))

world:add(mesh.plane(400, { color = 0x8c9a82ff, roughness = 1 })):set_shader [[
void surface(inout Surface s) {
	vec2 tile = floor(s.position.xz);
	s.color.rgb *= 1.0 - 0.15 * mod(tile.x + tile.y, 2.0) / (1.0 + 8.0 * length(fwidth(s.position.xz)));
}]]

local pillar, ball = mesh.cylinder(0.35, 1, 24), mesh.sphere(0.4, 24, { metallic = 1, roughness = 0.15 })
for i = 1, 40 do
	local x, z = (2 + i / 3) * math.sin(2.4 * i), (2 + i / 3) * math.cos(2.4 * i)
	world:add(pillar):place(x, 0.5, z)
	world:add(ball):place(x, 1.4, z):set_tint { 0.9 + 0.1 * math.sin(i), 0.8 + 0.15 * math.sin(2 * i), 0.7 + 0.3 * math.cos(3 * i) }
end

local x, z, heading, speed, stride, waving = 0, 0, 0.4, 0, 0, 0

--- 1 if any of the keys is held.
---@param ... string
local function held(...)
	for _, name in ipairs { ... } do
		if app.window():key(name) then return 1 end
	end
	return 0
end

app.run {
	title = "walker",
	clear = HAZE,

	---@param time number
	---@param dt number
	frame = function(time, dt)
		local ease = 1 - math.exp(-8 * dt)
		local right, back = held("d", "right") - held("a", "left"), held("s", "down") - held("w", "up")
		local goal = 0
		if right ~= 0 or back ~= 0 then
			goal = held("left_shift", "right_shift") == 1 and RUN or WALK
			heading = heading + ease * ((math.atan(right, back) - heading + math.pi) % (2 * math.pi) - math.pi)
		end
		speed, waving = speed + ease * (goal - speed), waving + ease * (held "space" - waving)
		x, z = x + speed * dt * math.sin(heading), z + speed * dt * math.cos(heading)
		stride = stride + dt * (0.75 + speed / 5)

		hero:place(x, 0, z, heading)
		hero:animate("idle", time / 3, true)
		hero:animate("walk", stride, true, speed / WALK) -- a weight is held between 0 and 1
		hero:animate("run", stride, true, (speed - WALK) / (RUN - WALK))
		hero:animate("wave", time, true, waving, "right arm")
		hero:set_weights("body", { blink = time % 3 > 2.85 and 1 or 0 })

		world:look({ x, 2.1, z + 4.6 }, { x, 0.95, z })
		world:draw(0)
	end,
}
