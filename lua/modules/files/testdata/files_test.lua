local bgfx, check, files, sweep = require "bgfx", require "check", require "files", require "sweep"

check.is(files.load "slots/one.txt", nil)
check.is(files.info "saves", nil) -- reading makes nothing
files.save("slots/one.txt", "a longer first version")
files.save("slots/one.txt", bgfx.memory_buffer("b", { 0, 255, 13, 10 }))
check.is(files.load "slots/one.txt", "\0\255\r\n")
check.is(files.list(files.save_path "slots"), { "one.txt" })
check.refused("not a regular file", files.load, "slots")
check.refused("not a regular file", files.save, "slots", "")
for _, name in ipairs { "../escape", "slots/../../escape", files.save_path "absolute", "" } do
	check.refused("within the save folder", files.save, name, "")
end

files.identify "Other Game"
check.is(files.load "slots/one.txt", nil)
files.save("score", "")
check.is(files.load "score", "")
check.refused("cannot name a folder", files.identify, "../x")

files.make_folder "a/b"
files.make_folder "a/b"
files.write("a/été.txt", "12345")
check.is(files.list "a", { "b", "été.txt" })
check.is(files.list "a/b", {})
check.is({ files.info("a").type, files.info("a/été.txt").type, files.info("a/été.txt").size }, { "folder", "file", 5 })
assert(math.abs(files.info("a/été.txt").modified - os.time()) < 600)
check.is(files.info("files_test.lua").type, "file") -- beside the script
check.refused("cannot list absent", files.list, "absent")
check.refused("not a folder", files.list, "a/été.txt")
check.refused("cannot write absent/x", files.write, "absent/x", "")
check.refused("cannot make", files.make_folder, "a/été.txt")

local good = { list = "a", make_folder = "a" }
sweep.run {
	find = function(form) return files[form.name] end,
	arguments = function(form) return table.pack(good[form.name] or "x", "contents") end,
	objects = function() return table.pack(bgfx.memory_buffer(1)) end,
	rest = function() files.identify "swept" end,
	refuses = {}, unnamed = {},
}
