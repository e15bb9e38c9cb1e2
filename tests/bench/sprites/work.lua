-- The frame that both programs draw: 20,000 moving sprites, and 200 lines of text that change.
local work = { width = 1280, height = 720, sprite_size = 2, text_size = 12 }

local SPRITES, LINES, WARM_UP, FRAMES = 20000, 200, 20, tonumber(os.getenv "FRAMES") or 200

work.sprites = {}
for i = 1, SPRITES do work.sprites[i] = { x = i * 37 % work.width, y = i * 91 % work.height, dx = i % 7 - 3.5, dy = i % 5 - 2.5 } end

local count, start = 0, 0

function work.move()
	local sprites, width, height = work.sprites, work.width, work.height
	for i = 1, #sprites do
		local s = sprites[i]
		s.x, s.y = (s.x + s.dx) % width, (s.y + s.dy) % height
	end
	return sprites
end

--- Draws a frame, and after the last prints the milliseconds that one took and returns true.
function work.frame(now, draw_sprites, draw_line)
	count = count + 1
	if count == WARM_UP then start = now() end
	if count == WARM_UP + FRAMES then
		print((now() - start) / FRAMES * 1000)
		return true
	end
	draw_sprites()
	for i = 1, LINES do
		local text = ("Unit %d at %.1f, %.1f, frame %d"):format(i, i * count * 0.37 % 1280, i * count * 0.91 % 720, count)
		draw_line(text, (i - 1) % 4 * 320, math.floor((i - 1) / 4) * 14)
	end
end

return work
