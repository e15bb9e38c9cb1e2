local app = require "app"
local gui = require "gui"
local test = require "test"

--- Runs a scene that describes its panels by a function, up to its first frame.
local function show(describe, scene)
	scene = scene or {}
	scene.frame = describe
	test.play(function() app.run(scene) end)
	test.frames()
	test.send("resize", 400, 400)
	test.frames()
end

local function point_at(label, dx, dy)
	local x, y = gui.find(label)
	test.send("mouse_move", assert(x, label) + (dx or 0), y + (dy or 0))
end

local function button(down) test.send("mouse_button", "left", down) end

local function click(label, dx)
	point_at(label, dx)
	button(true)
	button(false)
	test.frames()
end

--- Presses keys such as "tab" and "left_control+a", all within one frame.
local function press(...)
	for _, chord in ipairs { ... } do
		for name in chord:gmatch "[^+]+" do test.send("key", name, true) end
		for name in chord:gmatch "[^+]+" do test.send("key", name, false) end
	end
	test.frames()
end

test.case("a button is pressed once, by a click that ends on it", function()
	local presses, frame = { 0, 0 }, 0
	show(function()
		frame = frame + 1
		gui.panel(0, "Frame " .. frame)
		gui.row(2)
		for i, label in ipairs { "Go", "Go" } do
			if gui.button(label) then presses[i] = presses[i] + 1 end
		end
	end)
	click "Go"
	test.frames(2)
	click("Go", 130)
	click("Go", 130)
	point_at "Go"
	button(true)
	test.frames()
	point_at("Go", 130)
	button(false)
	test.frames()
	test.equal(presses, { 1, 2 })
end)

test.case("values follow the mouse and the keyboard", function()
	local v, changes = { on = false, level = 0.123456, count = 3, tenths = 0, clip = 1, tint = 0x102030ff }, 0
	local function keep(name, value, changed)
		v[name], changes = value, changes + (changed and 1 or 0)
	end
	show(function()
		gui.panel(0)
		keep("on", gui.checkbox("On", v.on))
		keep("level", gui.slider("Level", v.level, 0, 1))
		keep("count", gui.slider("Count", v.count, 1, 10, 2))
		keep("tenths", gui.slider("Tenths", v.tenths, 0, 1, 0.1))
		keep("clip", gui.choice("Clip", v.clip, { "Idle", "Walk", "Run" }))
		keep("tint", gui.color("Tint", v.tint))
	end)
	test.equal({ v.level, changes }, { 0.123456, 0 })
	click "On"
	click "Level"
	point_at "Count"
	button(true)
	test.send("mouse_move", 900, 900)
	button(false)
	test.frames()
	click "Clip"
	click "Run"
	test.equal(gui.find "Run", nil)
	click "Tint"
	click "Green"
	test.equal(v, { on = true, level = 0.5, count = 9, tenths = 0, clip = 3, tint = 0x108030ff })
	test.equal({ math.type(v.count), changes }, { "integer", 5 })

	press("escape", "tab", "space", "down", "home", "left_shift+right", "tab", "left", "tab", "right", "right", "right", "tab", "enter")
	press("down", "down", "enter")
	test.equal(v, { on = false, level = 0.1, count = 7, tenths = 0.3, clip = 2, tint = 0x108030ff })
	press("left", "left_shift+tab", "end")
	test.equal({ v.clip, v.tenths }, { 1, 1 })
end)

test.case("a text field edits by characters, with the clipboard", function()
	local text, entered = "old", nil
	show(function()
		gui.panel(0)
		local _, enter
		text, _, enter = gui.text_field("Name", text)
		entered = enter and text or entered
	end)
	press "tab"
	test.send("text", "one twe\u{301} x")
	press("backspace", "left", "backspace")
	test.equal(text, "one tw ")
	press("left_control+left_shift+left", "left_control+x", "home", "left_control+v", "delete", "enter")
	test.equal({ entered, app.window():clipboard() }, { "twne  ", "tw" })
	app.window():set_clipboard "a\r\nb\n"
	press("left_control+a", "left_control+v")
	test.equal(text, "a b")

	text = "" -- the program's own change, under the cursor
	press "backspace"
	text = "WWWW"
	press "escape"
	click("Name", -75) -- after the first letter
	test.send("text", "i")
	test.frames()
	test.equal(text, "WiWWW")
end)

test.case("it says when it has taken the input", function()
	local seen = {}
	show(function()
		gui.panel(0)
		gui.button "Go"
		gui.text_field("Name", "")
	end, { mouse_button = function() seen[#seen + 1] = gui.wants_mouse() end })
	click "Go"
	test.equal({ gui.wants_mouse(), gui.wants_keyboard() }, { true, false })
	test.send("mouse_move", 390, 390)
	button(true)
	test.frames()
	point_at "Go"
	test.frames()
	test.equal({ seen, gui.wants_mouse() }, { { true, true, false }, false }, "a drag from the scene")
	button(false)
	click "Name"
	test.equal(gui.wants_keyboard(), true)
	press "escape" -- leaves the field, and does not quit
	test.equal(gui.wants_keyboard(), false)
	press "escape"
	test.fails("the scene ended", test.frames)
end)

test.case("a long panel scrolls, folds and moves", function()
	local pressed
	show(function()
		gui.panel(0, "List", { x = -10, height = 150, width = 200 })
		for i = 1, 30 do
			if gui.button("Item " .. i) then pressed = i end
		end
	end)
	test.equal(gui.find "Item 6", nil)
	point_at "Item 1"
	test.send("wheel", 0, -2)
	test.frames()
	test.equal(gui.find "Item 1", nil)
	click "Item 6"
	test.equal(pressed, 6)
	press("escape", "left_shift+tab")
	click "Item 30"
	test.equal(pressed, 30)

	test.send("mouse_move", 386, 140) -- the scroll bar
	button(true)
	test.send("mouse_move", 386, 0)
	button(false)
	test.frames()
	local x, y = gui.find "Item 1"
	test.equal(x, 290)
	point_at "List"
	button(true)
	point_at("List", -100, 50)
	button(false)
	test.frames()
	test.equal({ gui.find "Item 1" }, { x - 100, y + 50 })
	click("List", -100)
	test.equal(gui.find "Item 1", nil)
end)

test.case("a menu keeps the keyboard when its button changes", function()
	local playing = false
	show(function()
		gui.panel(0, nil, { x = "center", y = "center" })
		gui.focus()
		gui.button "First"
		if gui.button(playing and "Pause" or "Play") then playing = not playing end
	end)
	test.equal(gui.find "First", 200)
	press("down", "enter")
	test.frames()
	press "enter"
	test.equal(playing, false)
	test.frames()
	press "enter"
	test.equal(playing, true)
end)

test.case("a camera ignores what a panel has taken", function()
	local eye = require "camera".fly { eye = { 0, 0, 5 } }
	show(function(_, dt)
		eye:update(dt)
		gui.panel(0)
		gui.text_field("Name", "")
	end)
	point_at "Name"
	button(true)
	point_at("Name", 0, 200)
	test.send("key", "w", true)
	test.frames(2)
	test.equal({ eye.eye, eye.target }, { { 0, 0, 5 }, { 0, 0, 0 } })
	button(false)
	press "escape"
	test.frames()
	assert(eye.eye[3] < 5)
end)
