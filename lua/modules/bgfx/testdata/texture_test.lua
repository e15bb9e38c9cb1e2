-- luacheck: read globals WINDOW
local bgfx, check, probe, scene = require "bgfx", require "check", require "probe", require "scene"
local is, refused, id = check.is, check.refused, probe.id
scene.start()
scene.frame()

-- Returns the driver's description of a new texture, and the frame's uploads.
local function made(texture)
	local uploads = scene.frame().Uploads
	return { probe.object(texture).Texture, uploads }
end

local function sampler_of(texture)
	bgfx.set_texture(0, bgfx.create_uniform("s_own", "s"), texture)
	return scene.drawn().Bindings[1].Sampler
end

is(sampler_of(bgfx.create_texture(scene.dds(true), "uc")), { U = 2, V = 0 })
local info = {}
is(made(bgfx.create_texture(scene.dds(true), "uc", 1, info)), {
	{ Width = 2, Height = 1, Mips = 2 }, { { Bytes = "bbbbbbbb" }, { Bytes = "cccc" } },
})
is(info, { format = "RGBA8", storageSize = 44, width = 4, height = 2, depth = 1, numLayers = 1, numMips = 3, bitsPerpixel = 32,
	cubeMap = false })
is(bgfx.create_texture(scene.dds(true), 9):info(), { width = 1, numMips = 1 })
is(bgfx.create_texture(scene.dds(), "ucmgvc", info):info().numMips, 3)
is(bgfx.create_texture(bgfx.memory_buffer(scene.dds()), info):info().numMips, 1)
is(info.numMips, 1)
refused("create texture", bgfx.create_texture, "not a texture")
refused("bad argument #2", bgfx.create_texture, scene.dds(), "umg")
scene.frame()

is(made(bgfx.create_texture2d(2, 1, false, 1, "RG8", nil, "abcd")), { { Width = 2, Height = 1, Format = "RG8" }, { { Bytes = "abcd" } } })
is(made(bgfx.create_texture2d(1, 1, false, 1, "RGBA8", "", bgfx.memory_texture { 0x64636261 }))[2], { { Bytes = "abcd" } })
is(made(bgfx.create_texture2d(8, 4, true, 3, "RGBA8", "Sg")), { { Mips = 4, Layers = 3, SRGB = true }, {} })
is(made(bgfx.create_texture3d(1, 2, 3, false, "R8", "", "abcdef")),
	{ { Width = 1, Height = 2, Depth = 3, Volume = true }, { { Bytes = "abcdef" } } })
is(made(bgfx.create_texturecube(1, false, 1, "R8", "", "abcdef"))[2][6], { Bytes = "f", Region = { Z = 5 } })
refused('unknown texture format "RBGA8"; did you mean "RGBA8"?', bgfx.create_texture2d, 1, 1, false, 1, "RBGA8")
refused("the data has 3 bytes", bgfx.create_texture2d, 2, 2, false, 1, "R8", "", "abc")
refused("bad argument #1 to 'bgfx.create_texture2d' (0 is out of range", bgfx.create_texture2d, 0, 1, false, 1, "R8")

local layered, cube = bgfx.create_texture2d(8, 8, true, 2, "R8"), bgfx.create_texturecube(4, true, 2, "R8")
bgfx.update_texture2d(layered, 1, 1, 2, 1, 2, 3, "ab.cd.ef", 3)
bgfx.update_texture2d(layered, 0, 0, 0, 0, 2, 2, "ghij", 65535)
bgfx.update_texturecube(cube, "-Y", 1, 1, 1, 0, 1, 2, "kl")
is(scene.frame().Uploads, {
	{ ID = id(layered), Bytes = "ab.cd.ef", Pitch = 3, Region = { Z = 1, Mip = 1, X = 2, Y = 1, Width = 2, Height = 3 } },
	{ Bytes = "ghij", Pitch = 2 },
	{ ID = id(cube), Bytes = "kl", Region = { Z = 6 + 3, Mip = 1, X = 1, Y = 0, Width = 1, Height = 2 } },
})
is({
	bgfx.is_texture_valid(0, false, 1, "RGBA8", "rt"), bgfx.is_texture_valid(2, true, 1, "RGBA8", ""),
	bgfx.is_texture_valid(0, false, 1, "RGBA8", "rtbr"), bgfx.is_texture_valid(0, false, 1, "BC1", "rt"),
}, { true, false, false, false })
refused("bad argument #5", bgfx.is_texture_valid, 0, false, 1, "RGBA8")

-- Frame buffers.
local plain, half = bgfx.create_frame_buffer(5, 6, "R16F"), bgfx.create_frame_buffer("1/2", "D16", "-p")
local following = bgfx.create_texture2d("2x", false, 1, "RGBA8", "rt")
is(made(plain:texture())[1], { Width = 5, Height = 6, Format = "R16F", Target = true })
is(sampler_of(plain:texture()), { U = 2, V = 2, Min = 0 })
is(sampler_of(half:texture()), { U = 0, Min = 1 })
bgfx.reset(100, 50)
is({ following:info().width, half:size() }, { 200, 50, 25 })

local color, depth = bgfx.create_texture2d(8, 8, true, 3, "RGBA8", "rt"), bgfx.create_texture2d(4, 4, false, 1, "D24S8", "rw")
local joined = bgfx.create_frame_buffer { depth, { handle = color, mip = 1, layer = 2 } }
local mipped, unmipped = bgfx.create_frame_buffer { { handle = color, numlayer = 3 } },
	bgfx.create_frame_buffer { { handle = color, resolve = "" } }
local window = bgfx.create_frame_buffer(WINDOW, 7, 9, "BGRA8", "D24S8")
scene.frame()
is(probe.object(joined).Targets, { { Texture = id(depth) }, { Texture = id(color), Mip = 1, Layer = 2, Layers = 1 } })
is({ probe.object(mipped).Targets, probe.object(unmipped).Targets },
	{ { { GenerateMips = true, Layers = 3 } }, { { GenerateMips = false } } })
is(probe.object(window).Surface, { Width = 7, Height = 9, Format = "BGRA8" })
is(bgfx.get_texture(joined, 1), color)
refused("the attachment is 2", bgfx.get_texture, joined, 2)
refused('element 1: unknown field "layers"; did you mean "layer"?', bgfx.create_frame_buffer, { { handle = color, layers = 1 } })
refused("element 2: Texture or table expected, got FrameBuffer", bgfx.create_frame_buffer, { color, plain })
refused("not a render target", bgfx.create_frame_buffer, { layered })

-- Copies.
local other = bgfx.create_texture2d(8, 8, true, 2, "R8", "br")
bgfx.blit(2, other, 1, 2, layered)
bgfx.blit(2, other, 1, 2, layered, 3, 4, 2, 1)
bgfx.blit(2, other, 1, 0, 1, 1, layered)
bgfx.blit(2, other, 0, 1, 2, 0, layered, 1, 2, 1, 1, 2, 3, 1)
is(scene.frame().Blits, {
	{ Destination = id(other), Source = id(layered), To = { X = 1, Y = 2, Width = 7, Height = 6, Depth = 1 }, From = { X = 0, Y = 0 } },
	{ To = { X = 1, Y = 2, Width = 2, Height = 1 }, From = { X = 3, Y = 4 } },
	{ To = { Mip = 1, X = 0, Y = 1, Z = 1, Width = 4, Height = 3, Depth = 1 }, From = { Mip = 0 } },
	{ To = { X = 1, Y = 2, Z = 0 }, From = { Mip = 1, X = 2, Y = 1, Z = 1, Width = 2, Height = 3, Depth = 1 } },
})
refused("expected 5, 7, 9 or 14 arguments, got 6", bgfx.blit, 2, other, 1, 2, layered, 3)

-- The driver reads zeros, which arrive in the frame promised.
local target, small = bgfx.memory_buffer("b", { 1, 1, 1 }), bgfx.memory_buffer(8)
local promised = bgfx.read_texture(other, target, 3)
is(other:read(small, 2), promised)
is({ bgfx.frame(), tostring(target) }, { promised - 1, "\1\1\1" })
is({ bgfx.frame(), tostring(target) }, { promised, "\0\0\1" })
refused("read", bgfx.read_texture, other, small)
refused("read-only", bgfx.read_texture, other, bgfx.memory_buffer "constant", 3)

return "ok"
