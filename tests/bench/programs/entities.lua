-- Entities of several classes, with inheritance, timers as closures, events and removal.
local seed = 7
local function random() seed = seed * 16807 % 2147483647 return seed / 2147483647 end

local function class(parent)
	local c = setmetatable({}, { __index = parent, __call = function(self, ...)
		local object = setmetatable({}, self)
		object:init(...)
		return object
	end })
	c.__index, c.super = c, parent
	return c
end

local listeners, entities, score = {}, {}, 0
local function on(name, fn)
	listeners[name] = listeners[name] or {}
	table.insert(listeners[name], fn)
end
local function emit(name, ...) for _, fn in ipairs(listeners[name]) do fn(...) end end

local Entity = class()
function Entity:init(x, y) self.x, self.y, self.vx, self.vy, self.timers = x, y, 0, 0, {} end
function Entity:after(delay, action) self.timers[#self.timers + 1] = { left = delay, action = action } end
function Entity:update(dt)
	self.x, self.y = self.x + self.vx * dt, self.y + self.vy * dt
	for i = #self.timers, 1, -1 do
		local timer = self.timers[i]
		timer.left = timer.left - dt
		if timer.left <= 0 then table.remove(self.timers, i).action(self) end
	end
end

local Bullet = class(Entity)
function Bullet:init(x, y, angle)
	Entity.init(self, x, y)
	self.vx, self.vy = 90 * angle, 90 * (1 - angle)
	self:after(0.5 + random(), function() self.dead = true emit("expired", self, 1) end)
end

local Turret = class(Entity)
function Turret:init(x, y)
	Entity.init(self, x, y)
	self.heat = 0
end
function Turret:update(dt)
	Turret.super.update(self, dt)
	self.heat = self.heat + dt
	if self.heat > 0.4 then
		self.heat = 0
		entities[#entities + 1] = Bullet(self.x, self.y, random())
	end
end

local Walker = class(Entity)
Walker.speed = 12
function Walker:init(x, y)
	Entity.init(self, x, y)
	self.state = "idle"
end
function Walker:update(dt)
	if self.state == "idle" then
		self.vx, self.vy, self.state = (random() - 0.5) * self.speed, (random() - 0.5) * self.speed, "walking"
		self:after(random() * 2, function(me) me.state = "idle" emit("arrived", me, 2) end)
	end
	Entity.update(self, dt)
end

on("expired", function(_, points) score = score + points end)
on("arrived", function(entity, points) if entity.x > 50 then score = score + points end end)
for i = 1, 1500 do entities[i] = (i % 3 == 0 and Turret or Walker)(random() * 100, random() * 100) end
for _ = 1, 1500 do
	for i = 1, #entities do entities[i]:update(1 / 60) end
	for i = #entities, 1, -1 do
		if entities[i].dead then
			entities[i] = entities[#entities]
			entities[#entities] = nil
		end
	end
end
print(score, #entities)
