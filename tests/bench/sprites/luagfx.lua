local app, bgfx, draw, window, work = require "app", require "bgfx", require "draw", require "window", require "work"

local texture
local style = { size = work.text_size, font = draw.font(app.read(os.getenv "FONT")) }

local function draw_sprites(sprites)
	for i = 1, #sprites do draw.image(0, texture, sprites[i].x, sprites[i].y) end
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
