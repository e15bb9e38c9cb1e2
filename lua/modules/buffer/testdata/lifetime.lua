-- Finalizers, anchors and read-backs, beyond what a scene shows.
local host, equal, holds, refused = ...
local buffer, stats = host.memory_buffer, host.buffer_stats
local function text(s) return buffer("b", { s:byte(1, -1) }) end
local function collect() for _ = 1, 3 do collectgarbage() end end
local function case(run)
	run()
	host.frame()
	host.frame()
	collect()
	equal(stats().live, 0)
	equal(stats().bytes, 0)
	equal(stats().in_flight, 0)
end
local function on_collection(f) return setmetatable({}, { __gc = f }) end

case(function() -- __gc and __close by hand, again and again, in flight
	local b = text "abcd"
	local meta = getmetatable(b)
	host.upload(b)
	for _ = 1, 2 do
		meta.__gc(b)
		meta.__close(b)
		collect()
		text "over"
	end
	host.frame()
	equal(host.frame(), "abcd")
	refused("MemoryBuffer expected", meta.__gc, {})
	refused("MemoryBuffer expected", meta.__close, io.stdout)
end)

case(function() -- more buffers dropped in flight than one temporary userdata holds
	local function hand_over(from, to)
		for byte = from, to do host.upload(buffer("b", { byte })) end
	end
	hand_over(1, 100)
	host.frame()
	hand_over(101, 200)
	collect()
	equal(stats().live, 200)
	equal(#host.frame(), 100)
	collect()
	equal(stats().live, 100)
	for position, byte in ipairs { host.frame():byte(1, -1) } do equal(byte, 100 + position) end
end)

case(function() -- bytes written around a range in flight, and then into it
	local b, moves = text "abcd", stats().moves
	host.upload(b:slice(2, 2))
	b[1], b[4] = 65, 68
	equal(stats().moves, moves)
	b[3], b[2] = 67, 66
	equal(stats().moves, moves + 1)
	holds(b, "ABCD")
	host.frame()
	equal(host.frame(), "bc")
end)

case(function() -- neither a metatable nor a user value is needed
	local b = text "abcd"
	host.upload(b)
	debug.setuservalue(b, text "other")
	debug.setmetatable(b, nil)
end)

case(function() -- a closed buffer is freed by its release, with no collection
	local b <close> = text "abcd"
	host.upload(b)
	b:close()
	host.frame()
	equal(stats().live, 1)
	host.frame()
	equal(stats().live, 0)
end)

case(function() -- a finalizer that runs after the buffer's gets an error
	local why
	local function leave_garbage()
		local older = on_collection(function(self) why = select(2, pcall(host.upload, self.buffer)) end)
		older.buffer = text "abcd"
	end
	leave_garbage()
	collect()
	assert(why:find "buffer was freed", why)
end)

case(function() -- one that runs before it may still hand it over
	local function leave_garbage()
		local b = text "abcd"
		on_collection(function() host.upload(b) end)
	end
	leave_garbage()
	collect()
	text "over"
	host.frame()
	equal(host.frame(), "abcd")
end)

case(function() -- a pointer keeps nothing alive
	local function dangling() return text("abcd"):pointer() end
	local pointer = dangling()
	collect()
	text "over"
	refused("#1 .*behind the pointer was freed", buffer, pointer, 1)
end)

for _, view in ipairs {
	function(b) return b end,
	function(b) return b:slice(2):slice(1) end,
	function(b) return buffer(b) end,
	function(b) return buffer(b:pointer(), 1, b) end,
} do
	case(function() -- an anchor outlasts the last handoff of any view, closed or not
		local finalized = false
		local function hand_over()
			local pointer = host.lend "abcd"
			local b <close> = view(buffer(pointer, 4, on_collection(function() finalized = true end)))
			collect()
			host.upload(b)
			host.frame()
			host.upload(b)
		end
		hand_over()
		for _ = 1, 2 do
			collect()
			equal(finalized, false)
			host.frame()
		end
		collect()
		equal(finalized, true)
	end)
end

case(function() -- per-frame memory is copied at the handoff
	local pointer = host.transient "abcd"
	local b = buffer(pointer, 4, nil)
	host.upload(b)
	b[1] = "X"
	refused("per%-frame memory ends before", host.read_back, b, "")
	host.frame()
	host.transient "next"
	refused("#1 .*after its frame ended", buffer, pointer, 1)
	equal(host.frame(), "abcd")
end)

case(function() -- a read-back keeps its target, and leaves bytes in flight alone
	local whole = text "abcd"
	host.read_back(whole:slice(2, 2), "XY")
	collect()
	host.frame()
	host.upload(whole)
	holds(whole, "abcd")
	host.frame()
	holds(whole, "aXYd")
	equal(host.frame(), "abcd")
	refused("read%-only", host.read_back, buffer "abcd", "")
end)

case(function() -- a read-back into a closed buffer reaches no other
	local b = text "abcd"
	host.read_back(b, "late")
	b:close()
	local other = text "mine"
	host.frame()
	host.frame()
	holds(other, "mine")
end)

case(function() -- a read-back that cannot be stored is reported
	local b = buffer(host.lend "abcd", 4, nil)
	host.read_back(b, "late")
	host.frame()
	host.upload(b)
	refused("read back: host memory cannot be written", host.frame)
	holds(b, "abcd")
end)

case(function() -- buffers, and strings in flight, count as the script's memory
	local before = collectgarbage "count"
	local function megabytes()
		collect()
		return (collectgarbage "count" - before + 512) // 1024
	end
	local b = buffer(2 << 20)
	host.upload(("x"):rep(1 << 20))
	equal(megabytes(), 3)
	b:close()
	host.frame()
	equal(megabytes(), 1)
	host.frame()
	equal(megabytes(), 0)
end)

case(function() -- lists and call arguments, as other modules pack them
	host.upload_list { 1, 2 }
	host.upload "!"
	refused("#1 .*element 1: 70000", host.upload_list, { 70000 })
	host.frame()
	equal(host.frame(), "\1\0\2\0!")
	equal(host.pack_args(65, nil, 66, "surplus"), "A....B")
	refused("#3 .*value expected", host.pack_args, 65, 0)
	equal(host.pack_list { 65, 66, 67 }, "A\0B\0")
	refused("#1 .*element 2: number expected, got nil", host.pack_list, { 65 })
end)
case(function() -- a closed buffer lets its anchor go, once the renderer has
	for i, use in ipairs { function() end, host.upload, function(b) host.read_back(b, "A") end } do
		local source, gone = text "a", false
		local b = buffer(source:pointer(), 1, on_collection(function() gone = true end))
		use(b)
		b:close()
		collect()
		equal(gone, i == 1)
		host.frame()
		host.frame()
		collect()
		equal(gone and not b:valid(), true)
	end
end)

case(function() -- rewriting a small slice in flight copies the whole only once
	local scratch, moves, want = buffer(1 << 16), stats().moves, ""
	for i = 65, 90 do
		scratch[1], want = i, want .. string.char(i)
		host.upload(scratch:slice(1, 1))
	end
	equal(stats().moves, moves + 1)
	equal(stats().bytes, (2 << 16) + 25)
	host.frame()
	equal(host.frame(), want)
end)

return "ok"
