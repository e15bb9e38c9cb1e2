-- A recursive ray tracer, with vectors and shapes as objects.
local Vec = {}
Vec.__index = Vec
local function vec(x, y, z) return setmetatable({ x, y, z }, Vec) end
Vec.__add = function(a, b) return vec(a[1] + b[1], a[2] + b[2], a[3] + b[3]) end
Vec.__sub = function(a, b) return vec(a[1] - b[1], a[2] - b[2], a[3] - b[3]) end
Vec.__mul = function(a, b)
	if type(a) == "number" then return vec(a * b[1], a * b[2], a * b[3]) end
	return vec(a[1] * b[1], a[2] * b[2], a[3] * b[3])
end
function Vec:dot(b) return self[1] * b[1] + self[2] * b[2] + self[3] * b[3] end
function Vec:unit() return 1 / math.sqrt(self:dot(self)) * self end

local Sphere, Plane = {}, {}
Sphere.__index, Plane.__index = Sphere, Plane
function Sphere:hit(ray)
	local to = self.centre - ray.origin
	local along = to:dot(ray.direction)
	local gap = self.radius * self.radius - to:dot(to) + along * along
	if along < 0 or gap < 0 then return nil end
	return along - math.sqrt(gap)
end
function Sphere:normal(point) return (point - self.centre):unit() end
function Plane:hit(ray)
	local slope = self.up:dot(ray.direction)
	return slope < 0 and -self.up:dot(ray.origin) / slope or nil
end
function Plane:normal() return self.up end

local shapes = { setmetatable({ up = vec(0, 1, 0), color = vec(0.8, 0.8, 0.8), mirror = 0.2 }, Plane) }
for i = 1, 8 do
	local sphere = { centre = vec(i * 1.5 - 7, 1, i % 3 * 2), radius = 0.8, color = vec(i / 8, 0.5, 1 - i / 8), mirror = 0.5 }
	shapes[#shapes + 1] = setmetatable(sphere, Sphere)
end
local SUN = vec(1, 2, -1):unit()

local function nearest(ray)
	local best, shape = math.huge, nil
	for _, candidate in ipairs(shapes) do
		local distance = candidate:hit(ray)
		if distance and distance > 1e-6 and distance < best then best, shape = distance, candidate end
	end
	return shape, best
end

local function trace(ray, depth)
	local shape, distance = nearest(ray)
	if not shape then return vec(0.3, 0.5, 0.9) end
	local point = ray.origin + distance * ray.direction
	local normal = shape:normal(point)
	local light = nearest { origin = point, direction = SUN } and 0 or math.max(0, normal:dot(SUN))
	local color = (0.1 + light) * shape.color
	if depth == 0 then return color end
	local bounced = ray.direction - 2 * ray.direction:dot(normal) * normal
	return color + shape.mirror * trace({ origin = point, direction = bounced }, depth - 1)
end

local sum, SIZE = 0, 600
for y = 1, SIZE do
	for x = 1, SIZE do
		local color = trace({ origin = vec(0, 2, -9), direction = vec(x / SIZE - 0.5, 0.35 - y / SIZE, 1):unit() }, 3)
		sum = sum + color[1] + color[2] + color[3]
	end
end
print(("%.2f"):format(sum))
