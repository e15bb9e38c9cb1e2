-- The same for LÖVE.
-- luacheck: globals love
local work = require "work"

local image

local function draw_sprites()
	local sprites = work.move()
	for i = 1, #sprites do love.graphics.draw(image, sprites[i].x, sprites[i].y) end
end

function love.load()
	love.window.setMode(work.width, work.height, { vsync = 0 })
	local size, file = work.sprite_size, assert(io.open(os.getenv "FONT", "rb"))
	image = love.graphics.newImage(love.image.newImageData(size, size, "rgba8", ("\255"):rep(4 * size * size)))
	love.graphics.setNewFont(love.filesystem.newFileData(file:read "*a", "font.ttf"), work.text_size)
	file:close()
end

local draws

function love.draw()
	if work.frame(love.timer.getTime, draw_sprites, love.graphics.print) then
		print(draws)
		love.event.quit()
	end
	draws = love.graphics.getStats().drawcalls
end

-- The usual loop sleeps for a millisecond in each frame, which is not work.
function love.timer.sleep() end
