-- Builds small mesh files.
local files = {}

files.triangle = "v 0 0 0\nv 2 0 0\nv 0 1 3\nf 1 2 3\n"

local function glb(json, binary)
	return string.pack("<c4I4I4I4c4", "glTF", 2, 28 + #json + #binary, #json, "JSON") .. json .. string.pack("<I4c4", #binary, "BIN") .. binary
end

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
	return glb(json, binary)
end

--[[ A GLB of a strip that faces +z, 1 wide and 2 high. Its bottom follows the joint "hip", and its top "arm", 1 above.
"hand" is 1 above that. Its morph target "bulge" moves all by 1 along z. "prop" is the same strip at x = 5, hidden.
Clip "bend" turns the arm by a quarter turn about z in 2 s, and "slide" moves the hip to x = 4, and bulges, in 1 s. ]]
function files.rig()
	local binary, views, accessors = "", {}, {}
	local function add(type, numbers, format)
		local bytes = string.pack("<" .. (format or "f"):rep(#numbers), table.unpack(numbers))
		views[#views + 1] = ('{"byteOffset":%d,"byteLength":%d}'):format(#binary, #bytes)
		accessors[#views] = ('{"bufferView":%d,"type":"%s","componentType":%d,"count":%d}')
			:format(#views - 1, type, format and 5123 or 5126, #numbers // ({ SCALAR = 1, VEC3 = 3, VEC4 = 4, MAT4 = 16 })[type])
		binary = binary .. bytes
		return #views - 1
	end
	local half = math.sqrt(0.5)
	local json = ([[{"asset":{"version":"2.0"},"scenes":[{"nodes":[0,3,4,5]}],"extensionsUsed":["KHR_node_visibility","KHR_lights_punctual"],
		"extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","intensity":4,"spot":{}}]}},
		"cameras":[{"type":"perspective","perspective":{"yfov":1.5707963267949,"znear":0.5}}],
		"nodes":[{"name":"hip","children":[1],"extras":{"tags":["a",2,true],"mass":1.5}},{"name":"arm","translation":[0,1,0],"children":[2]},
			{"name":"hand","translation":[0,1,0]},{"name":"body","mesh":0,"skin":0},
			{"name":"prop","mesh":0,"translation":[5,0,0],"extensions":{"KHR_node_visibility":{"visible":false}}},
			{"name":"lamp","camera":0,"translation":[0,1,3],"extensions":{"KHR_lights_punctual":{"light":0}}}],
		"materials":[{"name":"skin","pbrMetallicRoughness":{"metallicFactor":0,"roughnessFactor":1}}],
		"meshes":[{"extras":{"targetNames":["bulge"]},"primitives":[{"material":0,"indices":%d,
			"attributes":{"POSITION":%d,"JOINTS_0":%d,"WEIGHTS_0":%d},"targets":[{"POSITION":%d}]}]}],
		"skins":[{"joints":[0,1],"inverseBindMatrices":%d}],
		"animations":[{"name":"bend","samplers":[{"input":%d,"output":%d}],"channels":[{"sampler":0,"target":{"node":1,"path":"rotation"}}]},
			{"name":"slide","samplers":[{"input":%d,"output":%d},{"input":%d,"output":%d}],
			"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}},{"sampler":1,"target":{"node":3,"path":"weights"}}]}],]]):format(
		add("SCALAR", { 0, 1, 2, 0, 2, 3 }, "I2"), add("VEC3", { -0.5, 0, 0, 0.5, 0, 0, 0.5, 2, 0, -0.5, 2, 0 }),
		add("VEC4", { 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 }, "I2"), add("VEC4", { 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 }),
		add("VEC3", { 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1 }),
		add("MAT4", { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1 }),
		add("SCALAR", { 0, 2 }), add("VEC4", { 0, 0, 0, 1, 0, 0, half, half }),
		add("SCALAR", { 0, 1 }), add("VEC3", { 0, 0, 0, 4, 0, 0 }), add("SCALAR", { 0, 1 }), add("SCALAR", { 0, 1 }))
	return glb(json .. ('"buffers":[{"byteLength":%d}],"bufferViews":[%s],"accessors":[%s]}')
		:format(#binary, table.concat(views, ","), table.concat(accessors, ",")), binary)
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
