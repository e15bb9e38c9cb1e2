local bgfx = require "bgfx"
local window = require "window"

local function fails(want, f, ...)
	local ok, why = pcall(f, ...)
	assert(not ok, "accepted")
	assert(why:find(want, 1, true), why)
end

local win = window.open { title = "a\0b\xff", width = 48, height = 24 }
bgfx.init { nwh = win }
local stats = bgfx.get_stats "s"
assert(stats.width == 48 and stats.height == 24)
assert(win:scale() == 1 and not win:key "w" and not win:button "left" and win:gamepad() == nil)
assert(select("#", win:mouse()) == 2)

assert(win:clipboard() == "" and not win:fullscreen())
win:set_clipboard "a\r\nb\xff"
win:set_fullscreen(true)
assert(win:clipboard() == "a\nb\u{fffd}" and win:fullscreen() and win:size() == 48)
win:set_cursor "hand"
win:set_icon()
fails('unknown cursor "finger" (expected arrow, text,', win.set_cursor, win, "finger")
fails("expected DDS", win.set_icon, win, "icon.png")
fails('line 2: "pad" is no gamepad mapping', win.add_gamepad_mappings, win, "# pads\npad")

local frames = 0
while win:poll() do
	for kind in win:events() do error(kind) end
	assert(window.time() == frames / 60)
	bgfx.frame()
	frames = frames + 1
	if frames == 3 then win:close() end
end
assert(frames == 3)
bgfx.frame() -- the renderer outlives its window
win:close()
bgfx.shutdown()

fails("the window is closed", bgfx.init, { nwh = win })
fails("expected a window from window.open, got table", bgfx.init, { nwh = {} })
fails("unknown field 'widht'", window.open, { widht = 1 })
fails("field 'height': expected an integer from 1 to 16384, got 1.5", window.open, { height = 1.5 })
fails("field 'title': string expected, got table", window.open, { title = {} })
fails('unknown key "W"', win.key, win, "W")
fails('unknown mouse button "1"', win.button, win, 1)
fails("expected 1 to 16", win.gamepad, win, 0)

for _ = 1, 100 do
	local _ <close> = window.open()
end
for _ = 1, 64 do window.open() end
fails("more than 64 windows", window.open)

return "ok"
