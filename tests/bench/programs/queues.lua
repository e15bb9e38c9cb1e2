-- A simulation of a network: packets pass through queues, and routes are kept in an LRU cache.
local seed = 5
local function random(n) seed = seed * 16807 % 2147483647 return seed % n + 1 end

local Queue = {}
Queue.__index = Queue
function Queue.new() return setmetatable({ first = 1, last = 0 }, Queue) end
function Queue:push(v) self.last = self.last + 1 self[self.last] = v end
function Queue:size() return self.last - self.first + 1 end
function Queue:pop()
	local v = self[self.first]
	if v ~= nil then self[self.first], self.first = nil, self.first + 1 end
	return v
end

local function newCache(capacity)
	local map, count, head = {}, 0, {}
	head.next, head.prev = head, head
	local function unlink(entry) entry.prev.next, entry.next.prev = entry.next, entry.prev end
	local function front(entry) entry.next, entry.prev, head.next.prev, head.next = head.next, head, entry, entry end
	return function(key, compute)
		local entry = map[key]
		if entry then
			unlink(entry)
		else
			entry, count = { key = key, value = compute(key) }, count + 1
			map[key] = entry
			if count > capacity then
				map[head.prev.key], count = nil, count - 1
				unlink(head.prev)
			end
		end
		front(entry)
		return entry.value
	end
end

local NODES = 64
local routers, delivered, delay, dropped = {}, 0, 0, 0
for i = 1, NODES do routers[i] = { id = i, queue = Queue.new(), routes = newCache(48) } end
local function step(key)
	local from, to = math.floor(key / 1000), key % 1000
	return (from + math.min(7, (to - from) % NODES) - 1) % NODES + 1
end

for tick = 1, 30000 do
	for _ = 1, 10 do routers[random(NODES)].queue:push { to = random(NODES), born = tick } end
	for _, router in ipairs(routers) do
		local packet = router.queue:pop()
		if packet and packet.to == router.id then
			delivered, delay = delivered + 1, delay + (tick - packet.born) * 0.5
		elseif packet then
			local queue = routers[router.routes(router.id * 1000 + packet.to, step)].queue
			if queue:size() < 20 then queue:push(packet) else dropped = dropped + 1 end
		end
	end
end
print(delivered, dropped, ("%.1f"):format(delay))
