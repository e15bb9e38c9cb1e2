-- One flock, steered with math3d's operators, with its functions, or with plain numbers, as arg[1] says.
local math3d = require "math3d"
local vector, add, sub, mul, dot, length = math3d.vector, math3d.add, math3d.sub, math3d.mul, math3d.dot, math3d.length
local COUNT, NEIGHBOURS, FRAMES = 2000, 6, 200

math.randomseed(1)
local birds = {}
for i = 1, COUNT do
	local x, y, z = math.random() * 20 - 10, math.random() * 20 - 10, math.random() * 20 - 10
	birds[i] = { position = vector(x, y, z), velocity = vector(y, z, x) * 0.1, x = x, y = y, z = z, vx = y * 0.1, vy = z * 0.1, vz = x * 0.1 }
end

local steps = {}

function steps.operators()
	for i = 1, COUNT do
		local bird, steer = birds[i], vector(0, 0, 0)
		for step = 1, NEIGHBOURS do
			local other = birds[(i + step * 17) % COUNT + 1]
			local offset = other.position - bird.position
			steer = steer + offset * (0.02 - 0.1 / (1 + dot(offset, offset))) + (other.velocity - bird.velocity) * 0.05
		end
		local velocity = bird.velocity + steer * 0.1
		if #velocity > 3 then velocity = velocity * (3 / #velocity) end
		bird.velocity, bird.position = velocity, bird.position + velocity / 60
	end
	return birds[1].position.x
end

function steps.functions()
	for i = 1, COUNT do
		local bird, steer = birds[i], vector(0, 0, 0)
		for step = 1, NEIGHBOURS do
			local other = birds[(i + step * 17) % COUNT + 1]
			local offset = sub(other.position, bird.position)
			steer = add(steer, mul(offset, 0.02 - 0.1 / (1 + dot(offset, offset))), mul(sub(other.velocity, bird.velocity), 0.05))
		end
		local velocity = add(bird.velocity, mul(steer, 0.1))
		if length(velocity) > 3 then velocity = mul(velocity, 3 / length(velocity)) end
		bird.velocity, bird.position = velocity, add(bird.position, mul(velocity, 1 / 60))
	end
	return birds[1].position.x
end

function steps.numbers()
	for i = 1, COUNT do
		local bird, sx, sy, sz = birds[i], 0.0, 0.0, 0.0
		for step = 1, NEIGHBOURS do
			local other = birds[(i + step * 17) % COUNT + 1]
			local x, y, z = other.x - bird.x, other.y - bird.y, other.z - bird.z
			local pull = 0.02 - 0.1 / (1 + x * x + y * y + z * z)
			sx = sx + x * pull + (other.vx - bird.vx) * 0.05
			sy = sy + y * pull + (other.vy - bird.vy) * 0.05
			sz = sz + z * pull + (other.vz - bird.vz) * 0.05
		end
		local vx, vy, vz = bird.vx + sx * 0.1, bird.vy + sy * 0.1, bird.vz + sz * 0.1
		local speed = math.sqrt(vx * vx + vy * vy + vz * vz)
		if speed > 3 then vx, vy, vz = vx * (3 / speed), vy * (3 / speed), vz * (3 / speed) end
		bird.vx, bird.vy, bird.vz, bird.x, bird.y, bird.z = vx, vy, vz, bird.x + vx / 60, bird.y + vy / 60, bird.z + vz / 60
	end
	return birds[1].x
end

local step, x, start = steps[arg[1]], 0, os.clock()
for _ = 1, FRAMES do x = step() end
print(("%.2f"):format(x), (os.clock() - start) / FRAMES * 1000)
