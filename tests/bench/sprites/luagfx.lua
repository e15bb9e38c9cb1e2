local app, bgfx, draw, window, work = require "app", require "bgfx", require "draw", require "window", require "work"

local texture
local style = { size = work.text_size, font = draw.font(app.read(os.getenv "FONT")) }

local function draw_sprites()
	local sprites = work.move()
	for i = 1, #sprites do draw.image(0, texture, sprites[i].x, sprites[i].y) end
end

if os.getenv "BUFFER" then
	local records = bgfx.memory_buffer(16 * #work.sprites)
	local x, y, dx, dy = records:view "4f"
	for i, s in ipairs(work.sprites) do x[i], y[i], dx[i], dy[i] = s.x, s.y, s.dx, s.dy end
	function draw_sprites()
		local width, height = work.width, work.height
		for i = 1, #x do x[i], y[i] = (x[i] + dx[i]) % width, (y[i] + dy[i]) % height end
		draw.images(0, texture, records, "x y _ _")
	end
end

local function draw_line(text, x, y) draw.text(0, text, x, y, style) end

app.run {
	width = work.width, height = work.height, reset = "",
	init = function()
		local size = work.sprite_size
		texture = bgfx.create_texture2d(size, size, false, 1, "RGBA8", "", ("\xff"):rep(4 * size * size))
	end,
	frame = function()
		if work.frame(window.time, draw_sprites, draw_line) then
			print(bgfx.get_stats "c".numDraw)
			app.quit()
		end
	end,
}
