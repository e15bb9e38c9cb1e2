-- A scene graph with matrices, tweened through tables of properties, and scripted by coroutines.
local EASINGS = {
	linear = function(t) return t end,
	quad = function(t) return t * t end,
	back = function(t) return t * t * (2.7 * t - 1.7) end,
	smooth = function(t) return t * t * (3 - 2 * t) end,
	out = function(t) return 1 - (1 - t) * (1 - t) end,
}
local NAMES = { "linear", "quad", "back", "smooth", "out" }

local tweens = {}
local function tween(target, duration, goal, easing)
	local start = {}
	for key in pairs(goal) do start[key] = target[key] end
	tweens[#tweens + 1] = { target = target, start = start, goal = goal, time = 0, duration = duration, ease = EASINGS[easing] }
end
local function advance(dt)
	local kept = 0
	for i = 1, #tweens do
		local t = tweens[i]
		t.time, tweens[i] = math.min(t.time + dt, t.duration), nil
		local share = t.ease(t.time / t.duration)
		for key, goal in pairs(t.goal) do t.target[key] = t.start[key] + (goal - t.start[key]) * share end
		if t.time < t.duration then kept = kept + 1 tweens[kept] = t end
	end
end

local function multiply(a, b)
	local m = {}
	for row = 0, 2 do
		for column = 1, 3 do
			local sum = 0
			for k = 1, 3 do sum = sum + a[row * 3 + k] * b[(k - 1) * 3 + column] end
			m[row * 3 + column] = sum
		end
	end
	return m
end
local function draw(node, parent)
	local world = multiply(parent, { node.scale, -node.skew, node.x, node.skew, node.scale, node.y, 0, 0, 1 })
	local sum = world[3] + world[6]
	for _, child in ipairs(node.children) do sum = sum + draw(child, world) end
	return sum
end

local scripts = {}
local function wait(seconds) while seconds > 0 do seconds = seconds - coroutine.yield() end end
local function build(depth)
	local node, id = { x = 0, y = 0, scale = 1, skew = 0, children = {} }, #scripts + 1
	scripts[id] = coroutine.wrap(function()
		for i = id, math.huge do
			tween(node, 0.5, { x = i % 17, y = i % 5 * 0.5, skew = i % 3 / 10 }, NAMES[i % 5 + 1])
			wait(0.6 + id % 4 / 10)
		end
	end)
	for i = 1, depth > 0 and 4 or 0 do node.children[i] = build(depth - 1) end
	return node
end

local root, total = build(5), 0
for _ = 1, 400 do
	for _, script in ipairs(scripts) do script(1 / 60) end
	advance(1 / 60)
	total = total + draw(root, { 1, 0, 0, 0, 1, 0, 0, 0, 1 })
end
print(("%.4e"):format(total))
