-- The metatable of models: how they upload and draw themselves.
local bgfx = require "bgfx"
local math3d = require "math3d"

---@type string, string, fun(message: string)
local VERTEX_SHADER, FRAGMENT_SHADER, print_warning = ...

--- Files are right-handed and math3d is left-handed. Turning z round shows a model as its author saw it.
local TO_LEFT_HANDED = math3d.matrix { s = { 1, 1, -1 } }
--- The colour of a part that has none at all, in linear light.
local CLAY = { 0.56, 0.52, 0.47, 1 }
--- What has at least this alpha hides what is behind it, even in a blended material.
local SOLID = 0.99
--- Below and above any alpha.
local NO_LOWER, NO_UPPER = -1e30, 1e30

--- What all models draw with.
---@class (private) mesh.Kit
---@field program Program
---@field white Texture
---@field color Uniform
---@field vertices Uniform
---@field surface Uniform
---@field sampler Uniform

--- One submit of a part.
---@class (private) mesh.Pass
---@field surface MathValue the shader's u_meshSurface
---@field states table<boolean, string> by whether the part is mirrored
---@field blends boolean

---@class (private) mesh.Item
---@field vertices VertexBuffer
---@field indices? IndexBuffer
---@field texture Texture
---@field sampling? string
---@field color MathValue
---@field vertex_flags MathValue
---@field transform MathValue
---@field mirrored boolean
---@field center MathValue
---@field passes mesh.Pass[]

---@class (private) mesh.Upload
---@field kit mesh.Kit
---@field items mesh.Item[]
---@field buffers table<MemoryBuffer, table<VertexLayout|string, VertexBuffer|IndexBuffer|Texture>> by data, then by use
---@field handles (VertexBuffer|IndexBuffer|Texture)[]

---@type mesh.Kit?
local current_kit
---@type table<Model, mesh.Upload>
local uploads = setmetatable({}, { __mode = "k" })

--- The kit of the running renderer: a shutdown destroys the one before.
---@return mesh.Kit
local function get_kit()
	if current_kit and current_kit.program:valid() then return current_kit end
	current_kit = {
		program = bgfx.create_program(bgfx.create_shader(VERTEX_SHADER), bgfx.create_shader(FRAGMENT_SHADER), true),
		white = bgfx.create_texture2d(1, 1, false, 1, "RGBA8", "", "\xff\xff\xff\xff"),
		color = bgfx.create_uniform("u_meshColor", "v4"),
		vertices = bgfx.create_uniform("u_meshVertices", "v4"),
		surface = bgfx.create_uniform("u_meshSurface", "v4"),
		sampler = bgfx.create_uniform("s_meshTexture", "s"),
	}
	return current_kit
end

---@param matrix MathValue
---@return boolean
local function is_mirror(matrix)
	local x, y, z = math3d.index(matrix, 1, 2, 3)
	return math3d.dot(math3d.cross(math3d.normalize(x), math3d.normalize(y)), z) < 0
end

---@param bounds MeshBounds
---@return MathValue
local function center_of(bounds)
	return math3d.add(math3d.mul(math3d.vector(bounds.min), 0.5), math3d.mul(math3d.vector(bounds.max), 0.5))
end

--- An error message without the place in this file that raised it.
---@param failure any
---@return string
local function cause_of(failure)
	return (tostring(failure):gsub("^%[mesh%]:%d+: ", ""))
end

---@param value number
local function to_linear(value)
	return value < 0.04045 and value / 12.92 or ((value + 0.055) / 1.055) ^ 2.4
end

---@param model Model
---@param material MeshMaterial
---@param has_vertex_colors boolean
---@return number[]
local function color_of(model, material, has_vertex_colors)
	local r, g, b, a = table.unpack(material.color)
	if material.default and not has_vertex_colors and not material.texture and r == 1 and g == 1 and b == 1 then
		return { CLAY[1], CLAY[2], CLAY[3], a }
	end
	return model.linear_colors and { r, g, b, a } or { to_linear(r), to_linear(g), to_linear(b), a }
end

---@param part MeshPart
---@param lowest number the least alpha drawn
---@param above number an alpha that is too high
---@param blends boolean
---@return mesh.Pass
local function new_pass(part, lowest, above, blends)
	local state = {
		WRITE_MASK = blends and "RGBA" or "RGBAZ", DEPTH_TEST = "LEQUAL", MSAA = true, BLEND_FUNC = blends and "aA1A" or nil,
		PT = part.primitive ~= "triangles" and part.primitive:upper() or nil, POINT_SIZE = 3,
	}
	---@param backs string
	local function culling(backs)
		state.CULL = part.material.double_sided and "NONE" or backs
		return bgfx.make_state(state)
	end
	local states = { [false] = culling "CW", [true] = culling "CCW" }
	return { surface = math3d.vector(lowest, above, blends and 1 or 0, part.material.unlit and 0 or 1), states = states, blends = blends }
end

---@param part MeshPart
---@return mesh.Pass[]
local function passes_of(part)
	local material = part.material
	if material.alpha_mode ~= "blend" then
		return { new_pass(part, material.alpha_mode == "mask" and material.alpha_cutoff or NO_LOWER, NO_UPPER, false) }
	end
	-- Exporters mark whole objects as blended for the sake of a few texels. The rest must still hide each other.
	local passes = { new_pass(part, NO_LOWER, SOLID, true) }
	if material.color[4] >= SOLID then passes[2] = new_pass(part, SOLID, NO_UPPER, false) end
	return passes
end

--- Returns the resource for one use of some data, creating it the first time.
---@param upload mesh.Upload
---@param data MemoryBuffer
---@param use VertexLayout|string the second argument of create
---@param create function
---@return any
local function resource(upload, data, use, create)
	local uses = upload.buffers[data] or {}
	upload.buffers[data] = uses
	if not uses[use] then
		uses[use] = create(data, use)
		upload.handles[#upload.handles + 1] = uses[use] ~= upload.kit.white and uses[use] or nil
	end
	return uses[use]
end

--- An image that cannot be decoded is left out, as a missing one is.
---@param model Model
---@param upload mesh.Upload
---@param texture? MeshTexture
---@return Texture
local function texture_of(model, upload, texture)
	if not texture then return upload.kit.white end
	return resource(upload, texture.data, "Sgmg", function(data, flags)
		local ok, result = pcall(bgfx.create_texture, data, flags)
		if not ok then ok, result = pcall(bgfx.create_texture, data, "Sg") end -- compressed blocks cannot be given mips
		if ok then return result end
		local warning = ("%s: texture %q is left out: %s"):format(model.name, texture.name, result)
		for _, known in ipairs(model.warnings) do
			if known == warning then return upload.kit.white end
		end
		model.warnings[#model.warnings + 1] = warning
		if not model.quiet then print_warning(warning) end
		return upload.kit.white
	end)
end

---@param layout VertexLayout
local function has_colors(layout)
	for _, element in ipairs(bgfx.export_vertex_layout(layout)) do
		if element[1] == "COLOR0" then return true end
	end
	return false
end

---@param model Model
---@param upload mesh.Upload
local function fill(model, upload)
	---@type table<MeshMaterial, table<string, mesh.Pass[]>>
	local passes = {}
	for i, part in ipairs(model.parts) do
		local material, colored, transform = part.material, has_colors(part.layout), math3d.matrix(part.transform)
		local known = passes[material] or {}
		passes[material], known[part.primitive] = known, known[part.primitive] or passes_of(part)
		upload.items[i] = {
			vertices = resource(upload, part.vertices, part.layout, bgfx.create_vertex_buffer),
			indices = part.indices and resource(upload, part.indices, part.index32 and "d" or "", bgfx.create_index_buffer),
			texture = texture_of(model, upload, material.texture),
			sampling = material.texture and material.texture.flags,
			color = math3d.vector(color_of(model, material, colored)),
			vertex_flags = math3d.vector(part.packed_normals and 1 or 0, colored and 1 or 0, model.linear_colors and 0 or 1, 0),
			transform = math3d.mul(TO_LEFT_HANDED, transform),
			mirrored = is_mirror(transform),
			center = center_of(part.bounds),
			passes = known[part.primitive],
		}
	end
end

---@param upload? mesh.Upload
local function release(upload)
	for _, handle in ipairs(upload and upload.handles or {}) do
		if handle:valid() then bgfx.destroy(handle) end
	end
end

--- Replaces a model's upload, or fails and leaves it as it was.
---@param model Model
---@return mesh.Upload
local function upload_anew(model)
	local upload = { kit = get_kit(), items = {}, buffers = {}, handles = {} }
	local ok, failure = pcall(fill, model, upload)
	if not ok then
		release(upload)
		error(failure, 0)
	end
	release(uploads[model])
	upload.buffers = {} -- the renderer has the bytes, so the script may drop them
	uploads[model] = upload
	return upload
end

--- A sort key for `bgfx.submit` that puts far things first, at any scale.
---@param point MathValue
---@param eye MathValue|number[]
local function far_first(point, eye)
	local distance = math3d.length(point, eye)
	if not (distance > 0 and distance < math.huge) then return 0xffffffff end
	return math.floor(2 ^ 31 - 2 ^ 24 * math.log(distance))
end

---@param model Model
---@param view integer
---@param placement? MathValue|table
---@param eye? MathValue|number[]
local function draw(model, view, placement, eye)
	local upload = uploads[model]
	if not upload or not upload.kit.program:valid() then upload = upload_anew(model) end
	local kit, matrix = upload.kit, placement and math3d.matrix(placement)
	local placement_mirrors = matrix ~= nil and is_mirror(matrix)
	for _, item in ipairs(upload.items) do
		local world = matrix and math3d.mul(matrix, item.transform) or item.transform
		for _, pass in ipairs(item.passes) do
			bgfx.set_transform(world)
			bgfx.set_vertex_buffer(item.vertices)
			bgfx.set_index_buffer(item.indices)
			bgfx.set_texture(0, kit.sampler, item.texture, item.sampling)
			bgfx.set_uniform(kit.color, item.color)
			bgfx.set_uniform(kit.vertices, item.vertex_flags)
			bgfx.set_uniform(kit.surface, pass.surface)
			bgfx.set_state(pass.states[item.mirrored ~= placement_mirrors])
			bgfx.submit(view, kit.program, eye and pass.blends and far_first(math3d.transform(world, item.center, 1), eye) or 0)
		end
	end
end

---@param view any
local function is_view(view)
	view = math.tointeger(view)
	return view ~= nil and view >= 0 and view < 256
end

local methods = {}
local metatable = { __name = "Model", __index = methods }

---@param model Model
---@param method string
local function check_self(model, method)
	if getmetatable(model) ~= metatable then error(("call this as model:%s(...), with a colon"):format(method), 3) end
end

---@param self Model
function methods.upload(self)
	check_self(self, "upload")
	local ok, failure = pcall(upload_anew, self)
	if not ok then error(("cannot upload %s: %s"):format(self.name, cause_of(failure)), 2) end
	return self
end

---@param self Model
---@param view integer
---@param transform? MathValue|table
---@param eye? MathValue|number[]
function methods.draw(self, view, transform, eye)
	check_self(self, "draw")
	if not tonumber(view) then error(("bad argument #1 to 'draw' (view number expected, got %s)"):format(type(view)), 2) end
	local ok, failure = pcall(draw, self, view, transform, eye)
	if ok then return end
	pcall(bgfx.discard) -- the next draw must not inherit half of this one; there may be no renderer
	-- What refused it knows only its own arguments.
	local wrong = not is_view(view) and 1
		or transform and not pcall(math3d.matrix, transform) and 2
		or eye and not pcall(math3d.length, eye) and 3
	if wrong then error(("bad argument #%d to 'draw' (%s)"):format(wrong, cause_of(failure):match "%((.*)%)$" or failure), 2) end
	error(("cannot draw %s: %s"):format(self.name, cause_of(failure)), 2)
end

---@param self Model
---@param radius? number
function methods.fit(self, radius)
	check_self(self, "fit")
	if radius ~= nil and type(radius) ~= "number" then
		error(("bad argument #1 to 'fit' (number expected, got %s)"):format(type(radius)), 2)
	end
	local low, high = self.bounds.min, self.bounds.max
	local diagonal = math.sqrt((high[1] - low[1]) ^ 2 + (high[2] - low[2]) ^ 2 + (high[3] - low[3]) ^ 2)
	local scale = diagonal > 0 and 2 * (radius or 1) / diagonal or 1
	local x, y, z = (low[1] + high[1]) / 2, (low[2] + high[2]) / 2, (low[3] + high[3]) / 2
	return math3d.matrix { s = scale, t = { -x * scale, -y * scale, z * scale } }
end

---@param self Model
function methods.destroy(self)
	check_self(self, "destroy")
	release(uploads[self])
	uploads[self] = nil
end

metatable.__close = methods.destroy

return metatable
