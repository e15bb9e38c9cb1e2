-- The life of a memory buffer.
local bgfx, scene = require "bgfx", require "scene"
local case, equal, stats = scene.case, scene.equal, bgfx.buffer_stats

case("four ways to build one", function()
	equal(tostring(bgfx.memory_buffer("fwb", { 1.5, 258, 3 })), string.pack("<fI2B", 1.5, 258, 3), "layout and table")
	equal(tostring(bgfx.memory_buffer("abcdefgh", 3, 4)), "cdef", "string slice")
	local block = bgfx.memory_buffer(4)
	equal(tostring(block), "\0\0\0\0", "size")
	local pointer = block:pointer(2)
	local shared, copy = bgfx.memory_buffer(pointer, 2, block), bgfx.memory_buffer(pointer, 2)
	block[2] = "xy"
	equal(tostring(shared), "xy", "pointer with an anchor")
	equal(tostring(copy), "\0\0", "pointer without an anchor")
	scene.refused("extent is 3", bgfx.memory_buffer, pointer, 4, block)
end)

case("a string slice is not copied", function()
	local text = ("x"):rep(1 << 20)
	local before = stats().bytes
	local slice = bgfx.memory_buffer(text, 2, 1 << 19)
	equal(stats().bytes, before, "bytes owned")
	equal(#slice, 1 << 19, "length")
end)

case("a buffer that an error left unused is collected", function()
	local before = stats()
	pcall(function()
		local buffer = bgfx.memory_buffer(1024)
		error(#buffer)
	end)
	scene.collect()
	equal(stats().live, before.live, "live")
	equal(stats().handoffs, before.handoffs, "handoffs")
end)

case("each handoff is released in the second frame", function()
	local buffer = scene.triangle(scene.RED)
	scene.upload(buffer)
	scene.upload(buffer)
	equal(buffer:refs(), 2, "after two handoffs")
	bgfx.frame()
	scene.upload(buffer)
	equal(buffer:refs(), 3, "after one frame and a third handoff")
	bgfx.frame()
	equal(buffer:refs(), 1, "after two frames")
	bgfx.frame()
	equal(buffer:refs(), 0, "after three frames")
end)

case("a buffer dropped in flight is resurrected until released", function()
	local before = stats()
	scene.draw(scene.upload(scene.triangle(scene.GREEN)))
	for cycle = 1, 4 do
		collectgarbage()
		equal(stats().live, before.live + 1, "live")
		assert(stats().resurrections >= before.resurrections + cycle, "not resurrected in cycle " .. cycle)
	end
	for _ = 1, 100 do scene.triangle(scene.RED) end -- would reuse its bytes
	scene.shows "00ff00"
	scene.collect()
	equal(stats().live, before.live, "live after release")
	equal(stats().releases, before.releases + 1, "releases")
end)

case("an anchor is not finalized in flight", function()
	local finalized = 0
	local function hand_over()
		local anchor = setmetatable({ scene.triangle(scene.GREEN) }, { __gc = function() finalized = finalized + 1 end })
		scene.draw(scene.upload(bgfx.memory_buffer(anchor[1]:pointer(), 48, anchor)))
	end
	hand_over()
	scene.collect()
	for _ = 1, 100 do scene.triangle(scene.RED) end
	equal(finalized, 0, "finalized in flight")
	scene.shows "00ff00"
	scene.collect()
	equal(finalized, 1, "finalized after release")
end)

case("a slice in flight keeps its parent's bytes", function()
	scene.draw(scene.upload(scene.triangle(scene.GREEN):slice(1, 48)))
	scene.collect()
	for _ = 1, 100 do scene.triangle(scene.RED) end
	scene.shows "00ff00"
end)

case("a write in flight does not reach the renderer", function()
	local buffer = scene.triangle(scene.RED)
	scene.draw(scene.upload(buffer))
	for vertex = 0, 2 do buffer:write("d", vertex * 16 + 13, scene.GREEN) end
	scene.shows "ff0000"
	scene.draw(scene.upload(buffer))
	scene.shows "00ff00"
end)

case("a buffer made from a pointer shares its owner's count", function()
	local owner = scene.triangle(scene.RED)
	scene.draw(scene.upload(bgfx.memory_buffer(owner:pointer(), 48, owner)))
	equal(owner:refs(), 1, "refs")
	for vertex = 0, 2 do owner:write("d", vertex * 16 + 13, scene.GREEN) end
	scene.shows "ff0000"
end)

case("a write beside the bytes in flight copies nothing", function()
	local buffer = bgfx.memory_buffer(1 << 20)
	scene.upload(buffer:slice(1, 48))
	local before = stats().bytes
	buffer:write("d", 49, 1)
	equal(stats().bytes, before, "bytes owned")
end)

case("slices of a buffer that is always in flight do not pile up", function()
	local buffer, before = bgfx.memory_buffer(4800), stats().live
	for _ = 1, 100 do
		scene.upload(buffer:slice(1, 48))
		bgfx.frame()
		collectgarbage()
	end
	assert(buffer:refs() > 0 and stats().live <= before + 5, stats().live - before .. " slices live")
end)

case("a slice outlives its closed parent", function()
	local slice, closed
	do
		local parent <close> = scene.triangle(scene.GREEN)
		slice, closed = parent:slice(13, 4), parent
	end
	scene.refused("was closed", closed.slice, closed, 1, 4)
	scene.collect()
	for _ = 1, 100 do scene.triangle(scene.RED) end
	equal(string.unpack("<I4", tostring(slice)), scene.GREEN, "bytes")
end)

case("a refused call hands nothing over", function()
	local buffer = scene.triangle(scene.RED)
	scene.refused("#3", bgfx.create_vertex_buffer, buffer, scene.layout, "?")
	equal(buffer:refs(), 0, "refs")
end)

case("shutdown releases what is in flight", function()
	local buffer = scene.triangle(scene.RED)
	scene.upload(buffer)
	bgfx.shutdown()
	equal(buffer:refs(), 0, "refs")
	scene.init()
end)

case("buffer bytes drive the collector", function()
	local vb, peak = bgfx.create_dynamic_vertex_buffer(1 << 16, scene.layout), 0
	for _ = 1, 1000 do
		bgfx.update(vb, 0, bgfx.memory_buffer(1 << 20))
		bgfx.frame()
		peak = math.max(peak, stats().bytes)
	end
	assert(peak <= 64 << 20, "peak of " .. (peak >> 20) .. " MiB")
end)

case("a dropped buffer's bytes are not reused in flight", function()
	scene.draw(scene.upload(scene.triangle(scene.GREEN)))
	scene.collect()
	for _ = 1, 100 do scene.triangle(scene.RED) end
	scene.shows "00ff00"
end)

case("a closed buffer's bytes are not reused in flight", function()
	do
		local buffer <close> = scene.triangle(scene.GREEN)
		scene.draw(scene.upload(buffer))
	end
	for _ = 1, 100 do scene.triangle(scene.RED) end
	scene.shows "00ff00"
end)

case("slices written and handed over in turn never copy", function()
	local ring, before = bgfx.memory_buffer(3 * 48), stats().moves
	for frame = 0, 8 do
		local slice = ring:slice(frame % 3 * 48 + 1, 48)
		slice:copy(1, scene.triangle(frame == 8 and scene.GREEN or scene.RED))
		scene.draw(scene.upload(slice))
		if frame < 8 then bgfx.frame() end
	end
	scene.shows "00ff00"
	equal(stats().moves, before, "moves")
end)

case("per-frame memory is copied at the handoff, and expires", function()
	local pointer = bgfx.transient_buffer("fffd"):alloc(3, scene.layout)
	local buffer = bgfx.memory_buffer(pointer, 48, nil)
	buffer:copy(1, scene.triangle(scene.GREEN))
	scene.draw(scene.upload(buffer))
	buffer:copy(1, scene.triangle(scene.RED))
	scene.shows "00ff00"
	scene.refused("after its frame ended", tostring, buffer)
	scene.refused("after its frame ended", bgfx.memory_buffer, pointer, 1)
end)

case("a shutdown ends per-frame memory", function()
	local pointer = bgfx.transient_buffer("fffd"):alloc(3, scene.layout)
	bgfx.shutdown()
	scene.init()
	scene.refused("after its frame ended", bgfx.memory_buffer, pointer, 1)
end)

case("a read-back arrives in the frame promised, through a dropped view", function()
	local texture = bgfx.create_texture2d(1, 1, false, 1, "RGBA8", "br", "rgba")
	local whole = bgfx.memory_buffer(6)
	whole:fill "."
	local due = bgfx.read_texture(texture, whole:slice(2, 4))
	scene.collect()
	while bgfx.frame() < due do equal(tostring(whole), "......", "before it is due") end
	equal(tostring(whole), scene.gl and ".rgba." or ".\0\0\0\0.", "bytes")
end)

case("a read-back that is refused, or cut short by a shutdown, keeps nothing", function()
	local texture = bgfx.create_texture2d(2, 2, false, 1, "RGBA8", "br")
	scene.refused("16 bytes", bgfx.read_texture, texture, bgfx.memory_buffer(15))
	scene.refused("read%-only", bgfx.read_texture, texture, bgfx.memory_buffer(("x"):rep(16)))
	bgfx.read_texture(texture, bgfx.memory_buffer(16))
	bgfx.shutdown()
	scene.init()
end)

return scene.result()
