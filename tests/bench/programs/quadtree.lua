-- A quadtree that is built again in every frame, and asked for each body's neighbours.
local seed = 99
local function random() seed = seed * 16807 % 2147483647 return seed / 2147483647 end

local Tree = {}
Tree.__index = Tree
local function tree(x, y, half) return setmetatable({ x = x, y = y, half = half, bodies = {} }, Tree) end

function Tree:child(body) return self.children[(body.x < self.x and 1 or 2) + (body.y < self.y and 0 or 2)] end

function Tree:insert(body)
	if self.children then return self:child(body):insert(body) end
	self.bodies[#self.bodies + 1] = body
	if #self.bodies > 6 then
		local h = self.half / 2
		self.children = {
			tree(self.x - h, self.y - h, h), tree(self.x + h, self.y - h, h), tree(self.x - h, self.y + h, h), tree(self.x + h, self.y + h, h),
		}
		for _, moved in ipairs(self.bodies) do self:child(moved):insert(moved) end
		self.bodies = nil
	end
end

function Tree:query(x, y, radius, visit)
	if math.abs(x - self.x) > self.half + radius or math.abs(y - self.y) > self.half + radius then return end
	if self.children then
		for i = 1, 4 do self.children[i]:query(x, y, radius, visit) end
	else
		for _, body in ipairs(self.bodies) do
			if (body.x - x) ^ 2 + (body.y - y) ^ 2 < radius ^ 2 then visit(body) end
		end
	end
end

local bodies, contacts = {}, 0
for i = 1, 3000 do bodies[i] = { x = random() * 1000, y = random() * 1000, vx = random() - 0.5, vy = random() - 0.5 } end
for _ = 1, 80 do
	local root = tree(500, 500, 500)
	for _, body in ipairs(bodies) do root:insert(body) end
	for _, body in ipairs(bodies) do
		root:query(body.x, body.y, 12, function(other) if other ~= body then contacts = contacts + 1 end end)
	end
	for _, body in ipairs(bodies) do body.x, body.y = (body.x + body.vx) % 1000, (body.y + body.vy) % 1000 end
end
print(contacts)
