local check = require "check"
local gives, fails = check.gives, check.fails

local path = check.path("file")
local file = assert(io.open(path, "w+b"))
gives(io.type(file), io.type(path), getmetatable(file).__name)("file", nil, "FILE*")
gives(file:write("one\n", 2, " ", 0.5, " ", 3.0, "\r\nlast"))(file)
gives(file:seek(), file:seek("set"))(17, 0)
gives(file:read("L", "n", "*n", 2, "l", 0, "a", "a", 0, "a"))("one\n", 2, 0.5, " 3", "\r", "", "last", "", nil)
gives(file:read(), file:read(1))(nil, nil)
fails("invalid format", file.read, file, "x")
fails("string expected, got table", file.write, file, {})
fails("invalid option 'start'", file.seek, file, "start")
gives(file:seek("set", -1))(nil, "Invalid argument", 22)

-- Reading and writing take turns at one position, whatever was read ahead.
file:seek("set")
gives(file:read(1), file:seek("cur"), file:write("N"):seek("cur"), file:read(1), file:seek("end", -1))("o", 1, 2, "e", 16)
gives(file:close())(true)
gives(check.contents(path):sub(1, 3), io.type(file), tostring(file))("oNe", "closed file", "file (closed)")
fails("attempt to use a closed file", file.close, file)

gives(io.open(check.path("absent")))(nil, check.path("absent") .. ": No such file or directory", 2)
fails("invalid mode", io.open, path, "rw")
gives(io.open(path):write("x"))(nil, "Bad file descriptor", 9)
gives(io.open(path, "a"):read())(nil, "Bad file descriptor", 9)
do
  local folder <close> = io.open(check.path("."))
  gives(folder:read("a"))(nil, "Is a directory", 21)
end
gives(io.open(path, "a"):seek())(17)
gives(io.stdout:close())(nil, "cannot close standard file")

-- Pieces far larger than a file's buffer.
local long = ("0123456789"):rep(20000)
do
  local large <close> = io.open(check.save("large", long .. "\n" .. long .. "\n" .. long))
  gives(large:read("l") == long, large:read(#long + 1) == long .. "\n", large:read(5))(true, true, "01234")
  gives(large:read(1 << 20) == long:sub(6), large:seek())(true, 3 * #long + 2)
end

do
  local numbers <close> = io.open(check.save("numbers", " -0x1Fp1,.5e+1;1e;" .. ("9"):rep(201)))
  gives(numbers:read("n", 1, "n", 1, "n"))(-62.0, ",", 5.0, ";", nil)
  gives(numbers:read(1, "n"))(";", nil)
end

local lines = check.save("lines", "a\n\nb")
local iterator, _, _, opened = io.lines(lines)
gives(iterator(), iterator(), iterator(), io.type(opened), iterator())("a", "", "b", "file")
fails("file is already closed", iterator)
gives(io.lines(lines, 1, "L")())("a", "\n")
fails("No such file or directory", io.lines, check.path("absent"))
fails("Bad file descriptor", io.open(path, "a"):lines())

io.output(path)
gives(io.write("x\n", "y"), io.flush() and check.contents(path))(io.output(), "x\ny")
io.close()
fails("default output file is closed", io.write, "z")
io.output(io.stdout)
io.input(path)
gives(io.read(), io.lines()())("x", "y")
io.input():close()
fails("default input file is closed", io.read)
io.input(io.stdin)

for mode, visible in pairs { no = { "a", "ab\n" }, line = { "", "ab\n" }, full = { "", "" } } do
  local buffered <close> = io.open(path, "w")
  assert(buffered:setvbuf(mode))
  gives(buffered:write("a") and check.contents(path), buffered:write("b\n") and check.contents(path))(table.unpack(visible))
end
io.open(path, "w"):write("dropped")
collectgarbage()
gives(check.contents(path))("dropped")

local temporary <close> = io.tmpfile()
temporary:write("kept"):seek("set")
getmetatable(temporary).__index.shout = function(self) return self:read("a"):upper() end
gives(temporary:shout())("KEPT")

local pipe = io.popen(check.windows and "echo out& exit 3" or "echo out; exit 3")
gives(pipe:read("a"):gsub("\r", ""), pipe:close())("out\n", nil, "exit", 3)
local piped = check.path("piped")
gives(io.popen((check.windows and 'find "p" > "%s"' or "cat > '%s'"):format(piped), "w"):write("piped\n"):close())(true, "exit", 0)
gives(check.contents(piped):match "%a*")("piped")
fails("invalid mode", io.popen, "true", "rw")

return "done"
