-- luacheck: read globals RENDERER
local app = require "app"
local bgfx = require "bgfx"
local math3d = require "math3d"

local function fails(want, f, ...)
	local ok, why = pcall(f, ...)
	assert(not ok, "accepted")
	assert(why:find(want, 1, true), why)
	return why
end

-- Callbacks come in order, on the fixed clock, and the loop can run again.
for _ = 1, 2 do
	local log = {}
	local function note(...) log[#log + 1] = string.format(...) end
	app.run {
		width = 64, height = 32,
		init = function() note("init %s", math3d.get_homogeneous_depth()) end,
		resize = function(width, height) note("resize %d %d", width, height) end,
		frame = function(time, dt)
			assert(time == app.time())
			note("frame %.0f %.0f", time * 60, dt * 60)
			if #log == 5 then app.quit() end
		end,
		shutdown = function() note("shutdown %d", bgfx.get_stats("s").width) end,
	}
	local got = table.concat(log, ", ")
	assert(got == "init true, resize 64 32, frame 0 0, frame 1 1, frame 2 1, shutdown 64", got)
end

-- An error in the middle of a frame passes through and leaves nothing running.
fails("mid-frame", app.run, {
	width = 8, height = 8,
	frame = function()
		bgfx.create_index_buffer(bgfx.memory_buffer("w", { 0, 1, 2 }))
		error "mid-frame"
	end,
	shutdown = function() error "shutdown ran" end,
})
assert(bgfx.buffer_stats().in_flight == 0)
fails("needs a running app", app.size)

fails("table expected, got nil", app.run)
fails("unknown field 'draw'; expected clear, debugTextScale, drop,", app.run, { draw = print })
fails("field 'frame': function expected, got number", app.run, { frame = 1 })
fails("field 'width': expected an integer from 1 to 16384, got 0", app.run, { width = 0 })
fails("already running", app.run, { width = 8, height = 8, init = function() app.run {} end })

-- The options of bgfx.init.
fails("transientVbSize", app.run, { transientVbSize = 0 })
fails("field 'icon': cannot read lua", app.run, { icon = "absent.png" })
fails("field 'icon': texture: ", app.run, { icon = "app_test.lua" })
app.run {
	width = 64, height = 64, icon = "../golden/cubes.png", transientVbSize = 16 << 20, transientIbSize = 1 << 10, debugTextScale = 2,
	init = function()
		local limits = bgfx.get_caps().limits
		assert(limits.transientVbSize == 16 << 20 and limits.transientIbSize == 1 << 10)
		assert(bgfx.get_stats("d").textWidth == 4)
		app.quit()
	end,
}

-- Files are found from the script's folder.
assert(app.read("app_test.lua"):find "Files are found")
fails("cannot read lua" .. package.config:sub(1, 1) .. "absent.txt: ", app.read, "absent.txt")
fails("not a regular file", app.read, ".")
fails("expected a file's path, got nil", app.read)

local broken = os.tmpname()
assert(io.open(broken, "wb")):write("\xef\xbb\xbf// line 1\r\nvoid main() {\r\n\tgl_FragColor = u_missing;\r\n}\r\n"):close()
app.run {
	width = 8, height = 8,
	init = function()
		assert(app.program("../../shaders/lit.vert", "../../shaders/lit.frag"):valid())
		fails("app_test.lua: ", app.program, "app_test.lua", "../../shaders/lit.frag")
		if RENDERER == "OPENGL" then
			local why = fails(broken, app.program, "../../shaders/lit.vert", broken)
			assert(why:find "0[:(]3[()][^\n]*u_missing", why)
		end
		app.quit()
	end,
}
os.remove(broken)

return "ok"
