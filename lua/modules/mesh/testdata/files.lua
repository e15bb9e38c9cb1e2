-- Builds small mesh files.
local files = {}

files.triangle = "v 0 0 0\nv 2 0 0\nv 0 1 3\nf 1 2 3\n"

-- A GLB with one mesh: a square from -1 to 1 that faces +z, with a texture upright on it.
function files.square(material, nodes, png)
	local vertices = ""
	for _, corner in ipairs { { -1, -1, 0, 1 }, { 1, -1, 1, 1 }, { 1, 1, 1, 0 }, { -1, 1, 0, 0 } } do
		vertices = vertices .. string.pack("<ffffffff", corner[1], corner[2], 0, 0, 0, 1, corner[3], corner[4])
	end
	png = png or "none"
	local binary = vertices .. string.pack("<I2I2I2I2I2I2", 0, 1, 2, 0, 2, 3) .. png
	local json = ([[{"asset":{"version":"2.0"},"buffers":[{"byteLength":%d}],
		"bufferViews":[{"byteLength":128,"byteStride":32},{"byteOffset":128,"byteLength":12},{"byteOffset":140,"byteLength":%d}],
		"accessors":[{"bufferView":0,"type":"VEC3","componentType":5126,"count":4},
			{"bufferView":0,"byteOffset":12,"type":"VEC3","componentType":5126,"count":4},
			{"bufferView":0,"byteOffset":24,"type":"VEC2","componentType":5126,"count":4},
			{"bufferView":1,"type":"SCALAR","componentType":5123,"count":6}],
		"images":[{"bufferView":2}],"samplers":[{"magFilter":9728,"wrapS":33071}],"textures":[{"source":0,"sampler":0}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2},"indices":3,"material":0}]}],
		"materials":[{%s}],"nodes":[%s]}]]):format(#binary, #png, material or "", nodes or '{"mesh":0}')
	return string.pack("<c4I4I4I4c4", "glTF", 2, 28 + #json + #binary, #json, "JSON") .. json .. string.pack("<I4c4", #binary, "BIN") .. binary
end

files.textured = '"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}'

function files.write(path, contents)
	local file <close> = assert(io.open(path, "wb"))
	assert(file:write(contents))
	return path
end

-- Checks that fn fails at a line of the calling script, with a message that has the given text.
function files.fails(text, fn)
	local ok, message = pcall(fn)
	assert(not ok, "no error for: " .. text)
	assert(message:find(text, 1, true) and message:find "^testdata/%a+%.lua:%d+: ", message)
end

return files
